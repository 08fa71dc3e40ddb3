"""Build wekarp/jvm/wekarp.jar, or the jar that is named: ``python java/build.py [JAR]``."""

import hashlib
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from wekarp.files import replacing
from wekarp.jvm.locate import class_path

FOLDER = Path(__file__).resolve().parent
JAR = FOLDER.parent / "wekarp" / "jvm" / "wekarp.jar"
HASH_ENTRY = "META-INF/sources.sha256"
# From JDK 18, "serial" refuses any field of WEKA's Classifier type, which is not Serializable
# itself. Such fields are part of the model format.
LINT = "-Xlint:all,-serial"


def sources() -> list[Path]:
    return sorted(FOLDER.glob("weka/**/*.java"), key=Path.as_posix)


def sources_hash() -> str:
    digest = hashlib.sha256()
    for source in sources():
        digest.update(source.relative_to(FOLDER).as_posix().encode() + b"\0" + source.read_bytes())
    return digest.hexdigest()


def build(target: Path) -> int:
    entries = {HASH_ENTRY: sources_hash().encode()}
    with tempfile.TemporaryDirectory() as classes:
        flags = ["--release", "11", LINT, "-Werror", "-encoding", "UTF-8", "-d", classes]
        weka = os.pathsep.join(map(str, class_path()))
        if status := subprocess.call(["javac", *flags, "-cp", weka, *map(str, sources())]):
            return status
        for compiled in Path(classes).rglob("*.class"):
            entries[compiled.relative_to(classes).as_posix()] = compiled.read_bytes()
    with replacing(target) as scratch, zipfile.ZipFile(scratch, "w") as jar:
        for name, content in sorted(entries.items()):
            # A ZipInfo has a fixed date, so the same compiler gives the same bytes.
            jar.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return 0


if __name__ == "__main__":
    sys.exit(build(Path(sys.argv[1]) if sys.argv[1:] else JAR))
