"""Downloading a catalogue's data set from OpenML, and cutting it as the papers used it."""

import socket
import ssl
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.error import HTTPError, URLError

import numpy as np
import pandas as pd
from sklearn.datasets import fetch_openml

from wekarp.data import Dataset, load, table_for_fit
from wekarp.data.table import Table
from wekarp.data.writing import write
from wekarp.errors import DataError, WekarpError
from wekarp.papers.catalogue import Entry
from wekarp.papers.fingerprint import Fingerprint

Part = tuple[pd.DataFrame, "pd.Series[Any]"]

_SILENCE_SECONDS = 60
_NOT_SERVED = (404, 410, 412)


class UnreachableError(WekarpError):
    """OpenML does not answer at all, so there is no point in asking for another data set."""


class _WithdrawnError(WekarpError):
    """OpenML answers, but does not serve an entry; asking again later would not help."""


def save(entry: Entry, path: Path) -> None:
    """Download and cut a data set. The file appears only once it is whole."""
    table = _cut(entry, _parts(entry))
    path.parent.mkdir(parents=True, exist_ok=True)
    write(Dataset.of_table(table), path)


def verdict(entry: Entry, path: Path) -> str:
    """Read a saved file, and say whether it is the catalogue's data set."""
    try:
        found = Fingerprint.of(load(path).table)
    except DataError as error:
        raise DataError(f"{error} To replace the file, give --force.") from error
    difference = found.difference_from(entry.fingerprint)
    if difference is None:
        return "equal to the data behind the documented figures."
    if (found.rows, found.features) == (entry.openml_rows, entry.fingerprint.features):
        return f"OpenML's {found.rows:,} rows as expected, but NOT the paper's data. {entry.remark}"
    return (
        f"NOT the data behind the documented figures: it has {difference}. {entry.remark}".strip()
    )


def _parts(entry: Entry) -> list[Part]:
    sources = [entry.openml, *([[entry.successor]] if entry.successor else [])]
    refusals: list[WekarpError] = []
    for numbers in sources:
        try:
            return [_download(number) for number in numbers]
        except UnreachableError:
            raise
        except WekarpError as error:
            refusals.append(error)
    is_gone = all(isinstance(error, _WithdrawnError) for error in refusals)
    raise WekarpError(" ".join([*map(str, refusals), entry.by_hand if is_gone else ""]).strip())


def _download(number: int) -> Part:
    # With no folder of its own, fetch_openml checks one download and then parses another.
    with tempfile.TemporaryDirectory() as scratch, _timeout(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "A network error|Invalid cache|Version .* is inactive")
        try:
            # The default parser, pandas's, can be wrong in a number's last bit.
            found = fetch_openml(
                data_id=number, data_home=scratch, as_frame=True, parser="liac-arff"
            )
        except HTTPError as error:
            answer = f"OpenML answered {error.code} ({error.reason}) for entry {number}."
            if error.code in _NOT_SERVED:
                raise _WithdrawnError(answer) from error
            is_passing = error.code >= 500 or error.code in (408, 429)
            advice = "Try later." if is_passing else "Check HTTPS_PROXY, if you are behind a proxy."
            raise WekarpError(f"{answer} {advice}") from error
        except (URLError, TimeoutError) as error:
            reason = getattr(error, "reason", error)
            advice = "Check the connection, and HTTPS_PROXY if you need a proxy."
            if isinstance(reason, ssl.SSLCertVerificationError):
                advice = (
                    'Python does not trust its certificate. On a Mac, run "Install Certificates" '
                    "in Python's folder; behind a proxy, set SSL_CERT_FILE."
                )
            raise UnreachableError(f"OpenML cannot be reached ({reason}). {advice}") from error
        except Exception as error:  # Each of http, gzip, json and the parser has its own kinds.
            if "not found" in str(error):
                raise _WithdrawnError(f"OpenML has no entry {number}.") from error
            cause = "its checksum is wrong" if "md5" in str(error) else str(error).rstrip(".")
            raise WekarpError(
                f"OpenML's entry {number} did not arrive whole ({cause}). Try again."
            ) from error
    if not isinstance(found.target, pd.Series):
        raise DataError(f"OpenML's entry {number} does not name one column as its class.")
    return found.data, found.target.astype("category")


@contextmanager
def _timeout() -> Iterator[None]:
    """Set a timeout, without which fetch_openml would wait for ever on a silent server."""
    before = socket.getdefaulttimeout()
    socket.setdefaulttimeout(_SILENCE_SECONDS)
    try:
        yield
    finally:
        socket.setdefaulttimeout(before)


def _cut(entry: Entry, parts: list[Part]) -> Table:
    ours = entry.fingerprint
    features, target = parts[0]
    if len(parts) > 1:
        groupings = [pd.factorize(own)[0] for _, own in parts]
        if not all(np.array_equal(groupings[0], other) for other in groupings):
            raise DataError("The parts on OpenML do not hold the same rows in the same order.")
        features = pd.concat([own for own, _ in parts], axis=1)
        features.columns = pd.Index([f"att{n}" for n in range(1, features.shape[1] + 1)])
    end = features.shape[1] - entry.skip_last
    if not ours.features <= end <= ours.features + entry.extra_columns:
        raise DataError(
            f"OpenML's copy has {features.shape[1]} features, which cannot be cut to the "
            f"{ours.features} expected. Nothing was saved."
        )
    rows = slice(ours.rows if entry.first_rows else None)
    table = table_for_fit(
        features.iloc[rows, end - ours.features : end], target.iloc[rows], relation=entry.name
    )
    found = Fingerprint.of(table)
    if not found.has_rows_of(ours):
        return _in_declared_order(table, {label: label for label in found.classes}, ours)
    if entry.reorder and found.order != ours.order:
        table = table.take(entry.reorder)
    our_label = {digest: label for label, digest in ours.classes.items()}
    names = {label: our_label[digest] for label, digest in found.classes.items() if digest}
    return _in_declared_order(table, names, ours)


def _in_declared_order(table: Table, names: dict[str, str], ours: Fingerprint) -> Table:
    """Rename the classes and declare them as the catalogue does, if it knows the new names.

    fetch_openml sorts the labels, and a tie goes to the class that is declared first.
    """
    labels, header = tuple(ours.classes), table.header
    if not set(names.values()) <= set(labels) or np.isnan(table.target).any():
        return table
    codes = np.array([labels.index(names[old]) if old in names else -1 for old in header.classes])
    attributes = (*header.features, replace(header.target, labels=labels))
    header = replace(header, attributes=attributes)
    return Table(header, table.features, codes[table.target.astype(int)])
