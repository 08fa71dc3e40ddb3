"""Saying what a table means. The percentages are WEKA's, for the table that its author meant."""

import numpy as np
import pandas as pd
import pytest
from support import SAMPLES, posix_only, run_python

import wekarp
from wekarp import DataError, WekarpWarning

CASES = SAMPLES / "cases"


@pytest.mark.parametrize(
    ("name", "flags", "percent"),
    [
        ("na-label-a.csv", ["--missing", "?"], "63.3333"),
        ("keel-inputs-a.dat", [], "75"),
        ("keel-null-a.dat", [], "75"),
        ("open-ended-a.csv", ["--nominal", "children"], "80.5556"),
        ("forced-string-a.csv", ["--nominal", "discount"], "79.1667"),
        ("numeric-class-a.arff", ["--nominal", "buggy"], "83.3333"),
    ],
)
def test_a_table_gives_wekas_figure(cli, recwarn, name, flags, percent):
    outcome = cli("evaluate", CASES / name, "-W", "NaiveBayes", *flags)
    line = next(x for x in outcome.out.splitlines() if x.startswith("Correctly"))
    assert line.split()[-2] == percent
    assert not recwarn


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("na-label-a.csv", ["'NA' in 10 rows", "--missing"]),
        ("trailing-semicolon-a.csv", ["closing ';'", "--delimiter"]),
        ("open-ended-a.csv", ["--nominal"]),
        ("forced-string-a.csv", ["--nominal"]),
        ("numeric-class-a.arff", ["--nominal 'buggy'"]),
    ],
)
def test_a_doubtful_table_gets_the_flag_that_settles_it(cli, recwarn, name, words):
    err = cli("evaluate", CASES / name, "-W", "NaiveBayes").err
    err += "".join(str(each.message) for each in recwarn)
    assert all(word in err for word in words), err


def test_test_rows_do_not_vanish_in_silence_either(tmp_path):
    (tmp_path / "train.csv").write_text("x,c\n1,EU\n2,APAC\n")
    (tmp_path / "test.csv").write_text("x,c\n1,EU\n2,null\n")
    with pytest.warns(WekarpWarning, match="'null' in 1 row,"):
        wekarp.evaluate("IB1", tmp_path / "train.csv", test=tmp_path / "test.csv")


def test_several_outputs_are_named_and_never_learnt_from(tmp_path):
    text = (CASES / "keel-inputs-a.dat").read_text().replace("@inputs flow\n", "")
    (tmp_path / "two.dat").write_text(text.replace("@outputs", "@outputs repaired,"))
    with pytest.warns(WekarpWarning, match="'repaired'.*'fails'.*--class"):
        assert list(wekarp.load(tmp_path / "two.dat").X) == ["flow"]


@pytest.mark.parametrize("kind", ["csv", "arff", "frame"])
def test_missing_and_nominal_mean_the_same_in_every_source(tmp_path, kind):
    rows = "10,-999,a\n9,2.5,b\n-999,-999.0,a\n10,1,b\n"
    arff = "@relation r\n@attribute n real\n@attribute x real\n@attribute c {a,b}\n@data\n"
    path = tmp_path / ("t.arff" if kind == "arff" else "t.csv")
    path.write_text((arff if kind == "arff" else "n,x,c\n") + rows)
    X = wekarp.load(pd.read_csv(path) if kind == "frame" else path, nominal="n", missing=-999).X
    assert list(X["n"].cat.categories) == ["9", "10"]
    assert list(X["n"].cat.codes) == [1, 0, -1, 1]
    np.testing.assert_array_equal(X["x"], [np.nan, 2.5, np.nan, 1])


def test_the_delimiter_and_the_header_can_be_said(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("1:2:3\n4:5:0\n7:8:1\n")
    assert list(wekarp.load(path, delimiter=":", header=True).X["2"]) == [5, 8]
    assert list(wekarp.load(path, delimiter=":", header=False).X["att2"]) == [2, 5, 8]
    with pytest.raises(DataError, match="one character"):
        wekarp.load(path, delimiter="::")


@pytest.mark.parametrize("name", ["m.wekarp", "m.model"])
def test_a_model_remembers_how_its_table_was_read(cli, tmp_path, name):
    (tmp_path / "train.csv").write_text("1:0:NA\n2:0:EU\n3:50:EU\n")
    (tmp_path / "new.csv").write_text("1:0\n3:-\n")
    flags = ["--delimiter", ":", "--no-header", "--missing", "-", "--nominal", "att1"]
    assert not cli(
        "train", tmp_path / "train.csv", "-W", "IB1", "-o", tmp_path / name, *flags
    ).status
    lines = cli("predict", tmp_path / name, tmp_path / "new.csv").out.splitlines()
    assert [line.split(",")[1] for line in lines] == ["predicted", "NA", "EU"]


def test_an_arff_test_set_follows_a_nominal_column():
    path = CASES / "numeric-class-a.arff"
    assert wekarp.evaluate("IB1", path, test=path, nominal="buggy").percent_correct == 100


@posix_only("TZ does not set the time zone")
def test_a_time_that_the_clocks_skipped_is_refused(tmp_path):
    arff = tmp_path / "t.arff"
    arff.write_text(
        "@relation r\n@attribute at date 'yyyy-MM-dd HH:mm:ss'\n@attribute c {a}\n@data\n"
        "'2022-03-27 02:30:00',a\n"
    )
    script = (
        "import sys, wekarp\nfor path in sys.argv[1:]:\n"
        " try: wekarp.load(path)\n except wekarp.DataError as error: print(error)"
    )
    done = run_python("-c", script, CASES / "clock-change-a.csv", arff, env={"TZ": "Europe/Berlin"})
    assert done.stdout.count("a clock change skipped") == 2
