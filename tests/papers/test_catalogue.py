from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import ARFF

import wekarp
from wekarp.papers import ooi, schclar_rokach
from wekarp.papers.catalogue import cache_folder, catalogue
from wekarp.papers.fingerprint import Fingerprint
from wekarp.papers.paper import published


def difference(data, name="iris"):
    return Fingerprint.of(wekarp.load(data).table).difference_from(catalogue()[name].fingerprint)


@pytest.fixture
def iris():
    return wekarp.load(ARFF / "iris.arff").to_frame()


@pytest.mark.parametrize("name", ["ecoli", "glass", "ionosphere", "iris", "vehicle", "wine"])
def test_the_example_files_are_the_data_behind_the_figures(name):
    assert difference(ARFF / f"{name}.arff", name) is None


def test_names_of_columns_and_classes_make_no_difference(iris):
    iris.columns = list("abcde")
    iris["e"] = iris["e"].cat.rename_categories(["z", "y", "x"])
    assert difference(iris) is None


def test_each_kind_of_difference_is_told_apart(iris):
    kinds = iris["class"].cat.categories
    last_bit, other_class = iris.copy(), iris.copy()
    last_bit.iloc[7, 0] = np.nextafter(iris.iloc[7, 0], 9)
    other_class.iloc[0, -1] = kinds[1]
    redeclared = iris.assign(**{"class": iris["class"].cat.reorder_categories(kinds[::-1])})

    assert difference(iris.iloc[:, 1:]) == "3 features instead of 4"
    assert difference(iris.iloc[1:]) == "149 rows instead of 150"
    assert difference(iris.astype({"petalwidth": "category"})) == "1 nominal features instead of 0"
    assert difference(last_bit) == difference(other_class) == "the same shape, but other values"
    assert "same rows in another order" in difference(iris.iloc[[1, 0, *range(2, 150)]])
    assert "classes declared in another order" in difference(redeclared)


def test_wekas_glass_is_ucis_in_another_order():
    assert "same rows in another order" in difference(ARFF / "glass.arff", "glass-uci")


def test_the_declared_order_of_a_features_labels_makes_no_difference():
    vote = wekarp.load(ARFF / "vote.arff").to_frame()
    flipped = vote.assign(crime=vote["crime"].cat.reorder_categories(["y", "n"]))
    swapped = vote.assign(crime=vote["crime"].cat.rename_categories(["y", "n"]))
    first, second, third = (Fingerprint.of(wekarp.load(f).table) for f in (vote, flipped, swapped))
    assert first == second != third


def test_every_file_of_both_papers_is_listed_with_a_way_to_get_it():
    assert (len(schclar_rokach.PAPER.rows), len(ooi.PAPER.rows)) == (16, 30)
    for file in schclar_rokach.PAPER.files + ooi.PAPER.files:
        assert catalogue()[file].openml or catalogue()[file].uci
    wine = catalogue()["wine"]
    assert "wekarp fetch wine" in wine.where_to_get
    assert "wekarp fetch" not in replace(wine, openml=[]).where_to_get


def test_oois_figures_give_the_averages_and_ratios_that_it_prints():
    printed = [64.41, 64.51, 52.27, 58.30, 60.36, 65.30, 66.25, 65.49, 68.06, 67.64, 66.58]
    table = pd.DataFrame(published("ooi")).iloc[:, 2:].astype(float)
    assert table.mean().tolist() == pytest.approx(printed, abs=0.006)
    tallies = ooi._printed_tallies().values()
    assert {sum(tally) for tally in tallies} == {30}
    ratios = [1.35, 0.37, 0.74, 1.00, 1.00, 1.05, 1.09, 1.37, 1.30, 1.32]
    assert [tally.ratio for tally in tallies] == pytest.approx(ratios, abs=0.005)


def test_the_cache_follows_the_environment(monkeypatch, tmp_path):
    monkeypatch.delenv("WEKARP_CACHE", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert cache_folder() == tmp_path / "wekarp"
    monkeypatch.setenv("WEKARP_CACHE", str(tmp_path / "mine"))
    assert cache_folder() == tmp_path / "mine"
