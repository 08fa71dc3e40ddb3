"""ARFF files as people save them."""

import gzip
import json
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from support import ARFF, SAMPLES

import wekarp
from wekarp import DataError
from wekarp.data.table import Table
from wekarp.jvm.calls import java

CASES = SAMPLES / "arff-cases"
EXPECTED = json.loads((CASES / "expected.json").read_text("utf-8"))
ENCODINGS = {"utf16_bom.arff": "utf-16", "latin1_names.arff": "cp1252"}
CAUSES = {
    "utf16_bom.arff": "--encoding",
    "latin1_names.arff": "--encoding",
    "relational.arff": "'dips' is relational",
    "duplicate_names.arff": r"'depth' is declared twice \(lines 2 and 3\)",
    "undeclared_label.arff": "'Creek' is not a declared label of 'kind'",
    "unquoted_space_label.arff": "'still pond' has a space.*quotes",
    "unquoted_space_name.arff": "name with a space needs quotes",
    "unknown_type.arff": "unknown type 'unknown'",
    "short_row.arff": "2 values where 3 attributes",
    "extra_value.arff": "4 values where 3 attributes",
    "empty_field.arff": "'flow' is empty",
    "text_in_numeric.arff": "'n/a' is not a number.*'flow'",
    "unclosed_quote.arff": "quote is not closed",
    "no_data_keyword.arff": "no @data line",
    "csv_named_arff.arff": "looks like CSV",
    "zero_bytes.arff": "is empty",
}
HEADER = "@relation r\n@attribute x numeric\n@attribute kind {a,b}\n@data\n"


def as_expected(kind, value):
    if value is None or kind in ("nominal", "string"):
        return value
    return datetime.fromisoformat(value) if kind == "date" else float(value)


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if "data" in case])
def test_a_readable_case_gives_its_rows(name):
    case = EXPECTED[name]
    data = wekarp.load(CASES / name, encoding=ENCODINGS.get(name))
    assert [
        (each.name, each.kind, list(each.labels) if each.kind == "nominal" else None, each.weight)
        for each in data.table.header.attributes
    ] == [(a["name"], a["type"], a.get("labels"), a.get("weight", 1)) for a in case["attributes"]]
    kinds = [attribute["type"] for attribute in case["attributes"]]
    rows = data.to_frame().astype(object).to_numpy().tolist()
    assert [[None if pd.isna(value) else value for value in row] for row in rows] == [
        list(map(as_expected, kinds, row)) for row in case["data"]
    ]
    assert data.weights.tolist() == case["weights"]


@pytest.mark.parametrize("name", [n for n, case in EXPECTED.items() if case["expect"] == "refuse"])
def test_a_refused_case_names_file_line_and_cause(name):
    line = EXPECTED[name].get("line", r"\d+")
    with pytest.raises(DataError, match=rf"{name}, line {line}: .*{CAUSES[name]}"):
        wekarp.load(CASES / name)


@pytest.mark.parametrize("path", sorted(ARFF.glob("*.arff")), ids=lambda path: path.stem)
def test_what_weka_reads_is_read_identically(path):
    theirs = Table.from_instances(
        java("weka.core.Instances")(java("java.io.FileReader")(str(path)))
    )
    ours = wekarp.load(path).table
    assert ours.header == theirs.header
    np.testing.assert_array_equal(ours.features, theirs.features)
    np.testing.assert_array_equal(ours.target, theirs.target)


@pytest.mark.parametrize(
    ("row", "cause"),
    [("1,a,b", "3 values where 2"), ("1,'a", "not closed"), ("{0 1,5 b}", "sparse row")],
)
def test_a_fault_far_into_a_file_has_its_line(tmp_path, row, cause):
    path = tmp_path / "long.arff"
    path.write_text(HEADER + "0.123456789,a\n% note\n" * 80_000 + f"{row}\n2,b\n")
    with pytest.raises(DataError, match=f"line 160005: .*{cause}"):
        wekarp.load(path)


def test_keel_outputs_name_the_class(tmp_path):
    path = tmp_path / "keel.dat"
    path.write_text(
        "@relation r\n@attribute kind {a,b}\n@attribute x real[0,1]\n"
        "@inputs x\n@outputs kind\n@data\nb,0.5\n"
    )
    assert wekarp.load(path).y.tolist() == ["b"]


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("string_attribute.arff", "--ignore 'site'"),
        ("nan_infinity.arff", "line 7: 'depth' is infinite"),
        ("empty_data.arff", "no data rows"),
    ],
)
def test_data_that_loads_but_cannot_be_learnt_gets_advice(cli, name, advice):
    run = cli("evaluate", CASES / name, "-W", "NaiveBayes", "--folds", 2)
    assert (run.status, run.out) == (2, "")
    assert advice in run.err


def test_ignore_and_target_choose_columns():
    data = wekarp.load(CASES / "string_attribute.arff", ignore="site")
    assert list(data.X) == ["flow"]
    assert list(wekarp.load(CASES / "class_first.arff", target="kind").X) == ["depth", "flow"]
    with pytest.raises(DataError, match=r"no column 'sight' for --ignore.*'site'"):
        wekarp.load(CASES / "string_attribute.arff", ignore="sight")


def test_a_truncated_gzip_file_is_refused(tmp_path):
    path = tmp_path / "cut.arff.gz"
    path.write_bytes(gzip.compress((ARFF / "wine.arff").read_bytes())[:-200])
    with pytest.raises(DataError, match="cut short"):
        wekarp.load(path)


def test_a_small_sparse_file_that_would_expand_hugely_stays_sparse(tmp_path):
    columns = "".join(f"@attribute x{number} numeric\n" for number in range(5000))
    path = tmp_path / "vast.arff.gz"
    path.write_bytes(gzip.compress((f"@relation r\n{columns}@data\n" + "{}\n" * 10**5).encode()))
    data = wekarp.load(path)
    assert (data.X.shape, data.X.nnz) == ((10**5, 4999), 0)
    with pytest.raises(DataError, match=r"dense.*WEKARP_MAX_VALUES"):
        data.to_frame()


def test_the_limit_can_be_moved(monkeypatch):
    monkeypatch.setenv("WEKARP_MAX_VALUES", "2000")
    with pytest.raises(DataError, match="too large"):
        wekarp.load(ARFF / "wine.arff")
    assert len(wekarp.load(ARFF / "wine.arff", max_values=1e4)) == 178
