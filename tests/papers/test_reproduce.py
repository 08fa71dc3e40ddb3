"""`wekarp reproduce` with real learners, on the example files."""

import csv
import io
import shutil

import pytest
from support import ARFF

import wekarp
from wekarp.errors import WekarpWarning

ONE_JOB = "--jobs", 1


def cells(text):
    return {(row["dataset"], row["scheme"]): row for row in csv.DictReader(io.StringIO(text))}


@pytest.fixture
def folder(tmp_path):
    """A folder with iris alone."""
    (tmp_path / "data").mkdir()
    shutil.copy(ARFF / "iris.arff", tmp_path / "data")
    return tmp_path / "data"


def test_schclar_rokach_on_wine(cli, tmp_path):
    command = "reproduce", "schclar-rokach", "--data", ARFF, "--only", "wine", "-o", tmp_path
    run = cli(*command, *ONE_JOB, "--format", "csv")
    assert run.status == 0
    found = cells(run.out)
    ib1, projection = found["Wine", "IB1"], found["Wine", "Projection"]
    assert (ib1["column"], ib1["ours"], ib1["ours sd"]) == ("Random subspaces", "95.12", "4.34")
    assert float(projection["ours"]) == pytest.approx(76.96, abs=3.5)
    assert float(projection["difference"]) == pytest.approx(float(projection["ours"]) - 76.96)

    results = wekarp.load_results(tmp_path)
    assert len(results.to_frame()) == 4 * 10 * 10
    assert results.recipe["protocol"]["reseed"]

    again = cli(*command, *ONE_JOB)
    assert "IB1 equals that column on 1 of 1 rows" in " ".join(again.out.split())
    assert (tmp_path / "schclar-rokach.txt").read_text(encoding="utf-8") == again.out
    # The times would differ had any fold been run again.
    assert wekarp.load_results(tmp_path).to_frame().equals(results.to_frame())


def test_oois_naive_bayes_is_the_explorers(cli, tmp_path):
    only = "--only", "Ecoli, wine"
    run = cli(
        "reproduce", "ooi", "--data", ARFF, *only, "-o", tmp_path, "--format", "csv", *ONE_JOB
    )
    found = cells(run.out)
    assert (run.status, len(found)) == (0, 2 * 11)
    # The means of WEKA 3.9.7's own percentage splits with seeds 1 to 5.
    assert (found["Ecoli", "NB"]["ours"], found["Wine", "NB"]["ours"]) == ("82.69", "98.31")
    assert (tmp_path / "ooi-shares.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "ooi-shares.png").read_bytes().startswith(b"\x89PNG")


def test_a_missing_file_is_named_and_the_rest_runs(cli, folder):
    with pytest.warns(WekarpWarning, match="Not found, and left out: abalone, balance-scale"):
        run = cli("reproduce", "ooi", "--data", folder, *ONE_JOB)
    assert run.status == 0
    assert "Only 1 of the paper's 30 rows" in run.out
    assert (
        "Run `wekarp fetch zoo`, or get Zoo from https://archive.ics.uci.edu/dataset/111" in run.out
    )


def test_a_broken_file_is_named_and_the_rest_runs(cli, folder):
    (folder / "wine.arff").write_text("@relation wine\n")
    with pytest.warns(WekarpWarning, match="Left out: .*wine.arff"):
        run = cli("reproduce", "ooi", "--data", folder, "--only", "iris,wine", *ONE_JOB)
    assert run.status == 1
    assert "Iris" in run.out
    assert "unusable" in run.out


def test_the_given_folder_beats_the_cache_and_other_data_is_called_so(cli, folder, cache):
    cache.mkdir()
    (folder / "iris.arff").rename(cache / "iris.arff")
    backwards = wekarp.load(ARFF / "iris.arff").to_frame().iloc[::-1]
    backwards.to_csv(folder / "Iris.csv", index=False)
    with pytest.warns(WekarpWarning, match="Iris.csv has the same rows in another order"):
        run = cli("reproduce", "ooi", "--data", folder, "--only", "iris", *ONE_JOB)
    assert "Iris.csv has the same rows in another order" in run.out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["ooi"], "Run `wekarp fetch ooi`, or give --data"),
        (["ooi", "--only", "zoo"], "zoo is missing. Run `wekarp fetch zoo`"),
        (["schclar-rokach", "--only", "iris"], "no data set 'iris'. Choose from hill-valley-clean"),
        (["ooi", "--data", ARFF / "iris.arff"], "--data takes a folder"),
        (["ooi", "--data", ARFF, "-o", ARFF], "holds the data"),
    ],
)
def test_bad_input_is_refused_with_its_cure(cli, arguments, words):
    run = cli("reproduce", *arguments)
    assert (run.status, run.out) == (2, "")
    assert words in run.err


def test_half_of_a_row_is_not_run(cli, folder):
    (folder / "iris.arff").rename(folder / "hill-valley-clean.arff")
    run = cli("reproduce", "schclar-rokach", "--data", folder, "--only", "hill-valley-clean")
    assert run.status == 2
    assert "hill-valley-noisy is missing" in run.err
