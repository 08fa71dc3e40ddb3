"""The WEKA package that puts FastIB1, FastNNSearch and the ensembles' Java twins in the GUI."""

import io
import os
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

from wekarp.errors import WekarpError
from wekarp.files import replacing
from wekarp.jvm.locate import JAR
from wekarp.version import __version__

NAME = "wekarp"
VERSION = ".".join([*re.findall(r"\d+", __version__), "0", "0"][:3])  # WEKA wants three integers.
FILE_NAME = f"{NAME}-{VERSION}.zip"

# The classifiers and what they use. The rest of our jar serves only the bridge to Python.
_PACKAGED = re.compile(
    r"weka/(classifiers/(lazy|meta)/|core/(neighboursearch/|Bulk|OrderedProjection|RandomMatrix))"
)
_DESCRIPTION = {
    "PackageName": NAME,
    "Version": VERSION,
    "Title": "Random-projection and random-oracle ensembles, a fast IB1 and a fast search for IBk",
    "Category": "Classification, Ensemble learning",
    "Author": "The wekarp project",
    "Maintainer": "The wekarp project",
    "License": "GPL 3 or later",
    "Description": "RandomProjectionEnsemble, RandomOracleEnsemble, TopFeaturesClassifier, "
    "FastIB1 and FastNNSearch. They give the same predictions as the Python package wekarp.",
    "PackageURL": f"file:{FILE_NAME}",
    "Depends": "weka (>=3.8.0)",
}


def write_package(path: Path) -> None:
    """Write the zip file that WEKA's package manager installs."""
    with replacing(path) as scratch:
        scratch.write_bytes(_zipped(_contents()))


def install_package(home: Path | None) -> Path:
    """Unpack the package where WEKA's package manager would, and return that folder."""
    home = home or Path(os.environ.get("WEKA_HOME") or Path.home() / "wekafiles")
    folder = home / "packages" / NAME
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WekarpError(f"Cannot make {folder}: {error.strerror}.") from error
    for name, content in _contents().items():
        with replacing(folder / name) as scratch:
            scratch.write_bytes(content)
    return folder


def _contents() -> dict[str, bytes]:
    with zipfile.ZipFile(JAR) as jar:
        classes = {name: jar.read(name) for name in jar.namelist() if _PACKAGED.match(name)}
    description = "".join(f"{key}={value}\n" for key, value in _DESCRIPTION.items())
    return {f"{NAME}.jar": _zipped(classes), "Description.props": description.encode("ascii")}


def _zipped(entries: Mapping[str, bytes]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, content in entries.items():
            entry = zipfile.ZipInfo(name)  # Its date is fixed, so the bytes are repeatable.
            entry.external_attr = 0o644 << 16
            zipped.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()
