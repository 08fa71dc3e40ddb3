"""`wekarp fetch`, against a stand-in for OpenML on loopback."""

import gzip
import json
import time
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlparse

import numpy as np
import pandas as pd
import pytest
import sklearn.datasets
from openml_stand_in import standing_in
from support import ARFF, require

import wekarp
from wekarp.papers import download
from wekarp.papers.catalogue import catalogue
from wekarp.papers.fingerprint import Fingerprint

EQUAL = "equal to the data behind the documented figures"


@pytest.fixture(autouse=True)
def openml(monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: None)  # fetch_openml waits between its tries.
    with standing_in() as server:
        yield server


def example(name):
    return wekarp.load(ARFF / f"{name}.arff").to_frame()


def saved(folder, name):
    return wekarp.load(folder / f"{name}.arff").to_frame()


def pretend(monkeypatch, name, frame):
    """Keep an entry's sources and cuts, but let it stand for this smaller data."""
    fingerprint = Fingerprint.of(wekarp.load(frame).table)
    monkeypatch.setitem(catalogue(), name, replace(catalogue()[name], fingerprint=fingerprint))


def test_a_download_keeps_every_value_and_the_declared_order_of_classes(cli, openml, cache):
    openml.offer(39, example("ecoli"))
    run = cli("fetch", "Ecoli")
    assert (run.status, run.err) == (0, "")
    assert run.out == f"{cache / 'ecoli.arff'}: {EQUAL}.\n"
    pd.testing.assert_frame_equal(saved(cache, "ecoli"), example("ecoli"), check_exact=True)


@pytest.mark.parametrize(("name", "number"), [("iris", 61), ("zoo", 62)])
def test_openmls_real_answers_as_scikit_learn_recorded_them(cli, openml, name, number):
    folder = Path(sklearn.datasets.__file__).parent / "tests" / "data" / "openml" / f"id_{number}"
    require(folder.is_dir(), "scikit-learn's test data")

    def recorded(pattern):
        return gzip.decompress(next(folder.glob(pattern)).read_bytes())

    openml.describe(number, *(recorded(f"api-v1-{part}-*") for part in ("jd", "jdf", "jdq")))
    address = json.loads(recorded("api-v1-jd-*"))["data_set_description"]["url"]
    openml.pages[urlparse(address).path] = recorded("data-*")
    assert EQUAL in cli("fetch", name).out


def test_the_class_moves_last_and_gets_its_usual_labels(cli, openml, cache):
    wine = example("wine")
    kind = wine.columns[-1]
    theirs = wine[[kind, *wine.columns[:-1]]].copy()
    theirs[kind] = theirs[kind].cat.rename_categories(["c", "a", "b"])
    openml.offer(187, theirs, target=kind)
    assert EQUAL in cli("fetch", "wine").out
    pd.testing.assert_frame_equal(saved(cache, "wine"), wine, check_exact=True)


def test_glass_is_put_in_ucis_order(cli, openml, cache):
    openml.offer(41, example("glass"))
    assert EQUAL in cli("fetch", "glass-uci").out
    glass = saved(cache, "glass-uci")
    assert glass.iloc[0].tolist() == [1.52101, 13.64, 4.49, 1.1, 71.78, 0.06, 8.75, 0, 0, "1"]
    assert glass.iloc[:, -1].is_monotonic_increasing


@pytest.mark.parametrize("hidden", [(), ("split",)])
def test_leading_columns_and_later_rows_are_cut(cli, openml, cache, monkeypatch, hidden):
    iris = example("iris")
    pretend(monkeypatch, "vowel", iris.iloc[:120])
    extras = pd.DataFrame({name: ["a", "b"] * 75 for name in ("split", "speaker", "sex")})
    openml.offer(307, pd.concat([extras.astype("category"), iris], axis=1), hidden=hidden)
    assert EQUAL in cli("fetch", "vowel").out
    pd.testing.assert_frame_equal(saved(cache, "vowel"), iris.iloc[:120])


def test_trailing_columns_are_cut(cli, openml, cache, monkeypatch):
    iris = example("iris")
    pretend(monkeypatch, "wall-robot-2", iris.iloc[:, [0, 1, 4]])
    openml.offer(1526, iris)
    assert EQUAL in cli("fetch", "wall-robot-2").out
    assert list(saved(cache, "wall-robot-2")) == ["sepallength", "sepalwidth", "class"]


def test_six_entries_are_joined_side_by_side_if_their_rows_match(cli, openml, cache, monkeypatch):
    glass = example("glass").iloc[:, [0, 1, 2, 3, 4, 5, 9]]
    pretend(monkeypatch, "multiple-features", glass)
    for column, number in enumerate([14, 12, 16, 40979, 22, 18]):
        openml.offer(number, glass.iloc[:, [column, 6]].set_axis(["att1", "class"], axis=1))
    assert EQUAL in cli("fetch", "multiple-features").out
    np.testing.assert_array_equal(saved(cache, "multiple-features"), glass)

    openml.offer(18, glass.iloc[::-1, [5, 6]])
    run = cli("fetch", "multiple-features", "--force")
    assert run.status == 1
    assert "do not hold the same rows" in run.err


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda frame: frame.iloc[::-1], "the same rows in another order"),
        (lambda frame: frame.iloc[5:], "331 rows instead of 336"),
        (lambda frame: frame.assign(mcg=frame["mcg"] * 2), "other values"),
    ],
)
def test_other_rows_are_kept_and_called_so(cli, openml, cache, change, words):
    theirs = change(example("ecoli")).reset_index(drop=True)
    openml.offer(39, theirs)
    run = cli("fetch", "ecoli")
    assert run.status == 0
    assert "NOT the data" in run.out
    assert words in run.out
    pd.testing.assert_frame_equal(saved(cache, "ecoli"), theirs)


@pytest.mark.parametrize("other", ["iris", "wine"])
def test_another_data_set_under_the_same_number_is_refused(cli, openml, cache, other):
    openml.offer(39, example(other))
    run = cli("fetch", "ecoli")
    assert run.status == 1
    assert "cannot be cut to the 7 expected" in run.err
    assert not cache.exists()


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (503, "OpenML answered 503 (Service Unavailable) for entry 39. Try later."),
        (404, "OpenML answered 404 (Not Found) for entry 39. Get Ecoli from"),
        (403, "Check HTTPS_PROXY"),
        ("truncated", "did not arrive whole"),
        ("corrupt", "its checksum is wrong"),
    ],
)
def test_a_bad_download_saves_nothing_and_spoils_nothing(cli, openml, cache, fault, words):
    openml.offer(61, example("iris"))
    openml.faults[openml.offer(39, example("ecoli"))] = fault
    run = cli("fetch", "ecoli", "iris")
    assert run.status == 1
    assert words in run.err
    assert [file.name for file in cache.iterdir()] == ["iris.arff"]

    faults, openml.faults = openml.faults, {}
    assert EQUAL in cli("fetch", "ecoli").out
    openml.faults = faults
    assert cli("fetch", "ecoli", "--force").status == 1
    pd.testing.assert_frame_equal(saved(cache, "ecoli"), example("ecoli"))


def test_an_entry_that_openml_lacks_is_called_so(cli):
    run = cli("fetch", "wine")
    assert run.status == 1
    assert "OpenML has no entry 187. Get Wine from https://archive.ics.uci.edu" in run.err
    assert "later" not in run.err


@pytest.mark.parametrize("number", [21, 40975])
def test_car_comes_from_whichever_entry_is_served(cli, openml, monkeypatch, number):
    pretend(monkeypatch, "car", example("iris"))
    assert "no entry 21. OpenML has no entry 40975." in cli("fetch", "car").err
    openml.offer(number, example("iris"))
    assert EQUAL in cli("fetch", "car").out


def test_sat_is_expected_to_lack_five_rows(cli, openml):
    frame = pd.DataFrame(np.arange(6430 * 36).reshape(6430, 36) % 7).add_prefix("a")
    openml.offer(182, frame.assign(kind=pd.Categorical(["1", "2"] * 3215)))
    run = cli("fetch", "sat")
    assert (run.status, "6,430 rows as expected, but NOT the paper's data" in run.out) == (0, True)


def test_a_server_that_falls_silent_is_given_up(cli, openml, monkeypatch):
    monkeypatch.setattr(download, "_SILENCE_SECONDS", 0.5)
    openml.faults[openml.offer(39, example("ecoli"))] = "silent"
    run = cli("fetch", "ecoli")
    assert run.status == 1
    assert "cannot be reached (timed out)" in run.err


def test_without_a_connection_only_one_set_is_tried(cli, openml, cache):
    cache.mkdir()
    (cache / "wine.arff").write_bytes((ARFF / "wine.arff").read_bytes())
    openml.shutdown()
    openml.server_close()
    run = cli("fetch", "ooi")
    assert run.status == 1
    assert run.err.count("cannot be reached") == 1
    assert "Not tried: balance-scale, blood" in run.err
    assert f"wine.arff: {EQUAL}" in run.out


def test_a_file_that_is_there_is_checked_but_never_replaced_unasked(cli, openml, tmp_path):
    openml.offer(61, example("iris"))
    mine = tmp_path / "iris.arff"
    mine.write_bytes((ARFF / "wine.arff").read_bytes())
    assert "13 features instead of 4" in cli("fetch", "iris", "-o", tmp_path).out
    mine.write_text("@relation cut\n@attribute a numeric\n")
    assert "give --force" in cli("fetch", "iris", "-o", tmp_path).err
    assert openml.requests == []
    assert EQUAL in cli("fetch", "iris", "-o", tmp_path, "--force").out


def test_a_set_that_is_not_on_openml_is_pointed_out_at_uci(cli, openml):
    run = cli("fetch", "poker-train")
    assert (run.status, openml.requests) == (1, [])
    assert "archive.ics.uci.edu/dataset/158" in run.err


def test_an_unknown_name_is_refused_before_any_download(cli, openml):
    run = cli("fetch", "iris", "../wine")
    assert (run.status, openml.requests) == (2, [])
    assert "Choose from schclar-rokach, ooi, abalone" in run.err


def test_reproduce_finds_what_was_fetched(cli, openml):
    openml.offer(61, example("iris"))
    cli("fetch", "iris")
    run = cli("reproduce", "ooi", "--only", "iris", "--format", "csv", "--jobs", 1)
    assert "Iris,NB,NB,93.67,,94.67," in run.out
