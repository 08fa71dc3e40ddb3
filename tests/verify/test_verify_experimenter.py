"""`wekarp verify` on files that the real Experimenter wrote."""

import re

import pytest
from support import ARFF, SAMPLES

import wekarp

CV = SAMPLES / "gui" / "experimenter-cv.arff"
SPLIT = SAMPLES / "gui" / "experimenter-split.csv"


def wine_rows(tmp_path, change=str):
    """Return the split's results for wine alone."""
    lines = SPLIT.read_text().splitlines()
    path = tmp_path / "results.csv"
    path.write_text(change("\n".join(line for line in lines if line.startswith(("Key", "wine")))))
    return path


@pytest.mark.slow
def test_cross_validation_agrees_in_every_fold(cli):
    outcome = cli("verify", CV, ARFF)
    assert outcome.status == 0
    assert len(re.findall(r"AGREE: all 5\d measures match in all 100 folds", outcome.out)) == 9
    assert "Not checked" not in outcome.out


def test_the_percentage_of_a_split_is_inferred(cli):
    outcome = cli("verify", SPLIT, ARFF)
    assert outcome.status == 0
    assert outcome.out.count("a split of 60%") == 6


def test_a_percentage_that_is_given_is_not_searched(cli, tmp_path):
    assert cli("verify", wine_rows(tmp_path), ARFF, "--split", 60).status == 0
    outcome = cli("verify", wine_rows(tmp_path), ARFF, "--split", 66)
    assert outcome.status == 1
    assert "the folds have other sizes" in outcome.out


def test_one_changed_measure_is_traced_to_its_fold(cli, tmp_path):
    saved = wine_rows(tmp_path, lambda text: text.replace("0.0212567883169", "0.0212568883169"))
    outcome = cli("verify", saved, ARFF / "wine.arff")
    assert outcome.status == 1
    assert "2 1 Mean_absolute_error 0.0212568883169 0.0212567883169" in " ".join(
        outcome.out.split()
    )
    assert "DIFFERENT: 1 of 5 folds differ." in outcome.out
    assert "Of 2: 1 agree, 1 differ, 0 not checked." in outcome.out


@pytest.mark.parametrize(("last_digit_off_by", "status"), [(0, 0), (1, 1)])
def test_an_arff_is_held_to_its_six_decimals(cli, tmp_path, last_digit_off_by, status):
    head, _, rows = CV.read_text().partition("@data\n")
    own = [row for row in rows.splitlines() if re.match(r"wine,1,\d+,\S+NaiveBayes", row)]
    error = own[3].split(",")[16]
    own[3] = own[3].replace(error, f"{float(error) + last_digit_off_by * 1e-6:.6f}")
    (tmp_path / "one.arff").write_text(f"{head}@data\n" + "\n".join(own))
    assert cli("verify", tmp_path / "one.arff", ARFF).status == status


def test_data_that_is_not_given_is_not_passed_as_agreeing(cli):
    outcome = cli("verify", SPLIT, ARFF / "wine.arff")
    assert outcome.status == 2
    assert "Of 6: 2 agree, 0 differ, 4 not checked." in outcome.out
    assert "holds the relation 'Glass'" in outcome.err


def test_other_data_under_the_same_name(cli, tmp_path):
    head, _, rows = (ARFF / "wine.arff").read_text().partition("@data\n")
    (tmp_path / "wine.arff").write_text(f"{head}@data\n" + "\n".join(rows.splitlines()[::-1]))
    outcome = cli("verify", wine_rows(tmp_path), tmp_path / "wine.arff")
    assert outcome.status == 1
    assert "Likely cause: the file's values or the order of its rows" in outcome.out


def test_a_folder_of_ours_is_rerun_by_its_recipe(cli, tmp_path):
    schemes = ["RandomOracleEnsemble -I 2"]
    options = {"runs": 2, "folds": 3, "reseed": True, "target": "crime"}
    wekarp.compare(schemes, [ARFF / "vote.arff"], output=tmp_path / "out", **options)
    assert "match in all 6 folds" in cli("verify", tmp_path / "out", ARFF).out


def test_flags_of_the_other_kind_of_file_are_refused(cli):
    assert "--seed and --test are for Explorer" in cli("verify", SPLIT, ARFF, "--seed", 2).err
    buffer = SAMPLES / "gui" / "explorer-naivebayes-ionosphere-cv.txt"
    assert "--split is for the Experimenter" in cli("verify", buffer, ARFF, "--split", 60).err
