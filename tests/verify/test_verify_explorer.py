"""`wekarp verify` on buffers that were saved from the real Explorer, and on altered copies."""

import itertools
import re
import shutil

import pytest
from support import ARFF, SAMPLES

import wekarp

GUI = SAMPLES / "gui"
IRIS = "naivebayes-iris-predictions"
SEED_7 = "bagging-ibk-glass-cv-seed7"


def sample(name):
    return GUI / f"explorer-{name}.txt"


@pytest.fixture
def altered(tmp_path):
    def write(name, *replacements, encoding="utf-8", newline="\n"):
        text = sample(name).read_text(encoding="utf-8")
        for pattern, replacement in replacements:
            text, count = re.subn(pattern, replacement, text)
            assert count, pattern
        path = tmp_path / "saved.txt"
        path.write_text(text, encoding=encoding, newline=newline)
        return path

    return write


@pytest.fixture
def balance(tmp_path):
    """UCI's Balance Scale, which is every setting of two weights and two distances."""
    names = ["left-weight", "left-distance", "right-weight", "right-distance"]
    lines = ["@relation balance-scale", *(f"@attribute {name} numeric" for name in names)]
    lines += ["@attribute class {L,B,R}", "@data"]
    for a, b, c, d in itertools.product(range(1, 6), repeat=4):
        lines.append(f"{a},{b},{c},{d},{'L' if a * b > c * d else 'R' if a * b < c * d else 'B'}")
    path = tmp_path / "scale.arff"
    path.write_text("\n".join(lines))
    return path


def iris_with(tmp_path, change, encoding="utf-8"):
    path = tmp_path / "iris.arff"
    path.write_text(change((ARFF / "iris.arff").read_text()), encoding=encoding)
    return path


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("bagging-ibk-glass-cv-seed1", "Inferred: class 'Type', seed 1."),
        (SEED_7, "Inferred: class 'Type', seed 7."),
        ("ibk-ecoli-filtered-cv", "Replayed from the relation's name: Remove -R 4."),
        ("naivebayes-ionosphere-cv", "AGREE: all 38 figures"),
        (IRIS, "150 of 150 agree, in class and in probability to 3 decimals."),
        ("j48-vote-class4-seed2", "Inferred: class 'physician-fee-freeze', seed 2."),
        ("j48-vote-class4-split-seed777", "'physician-fee-freeze', seed 777, order not preserved"),
        ("j48-iris-four-filters", "-Z 80.0 -no-replacement, then MultiFilter -F"),
        ("oner-labor-german-csv-seed3", "57 of 57 agree"),
        ("logistic-labor-training", "57 of 57 agree, in class and in probability to 5 decimals."),
    ],
)
def test_real_buffers_agree(cli, name, said):
    outcome = cli("verify", sample(name), ARFF)
    assert outcome.status == 0
    assert said in outcome.out
    assert "Not checked" not in outcome.out
    assert "differs" not in outcome.out


def test_the_figures_stand_side_by_side(cli):
    out = " ".join(cli("verify", sample(IRIS), ARFF / "iris.arff").out.split())
    assert "Root relative squared error (%) 32.8794 32.8794" in out
    assert (
        "Iris-versicolor WEKA 0.960 0.040 0.923 0.960 0.941 0.911 0.992 0.983 wekarp 0.960" in out
    )
    assert "3 = Iris-virginica 0 4 46 | 0 4 46" in out


@pytest.mark.parametrize(
    ("name", "flags", "status", "said"),
    [
        ("split", [], 0, "seed 1, order not preserved"),
        ("split-preserve-order", [], 0, "Inferred: class 'class', order preserved."),
        ("split-preserve-order", ["--preserve-order"], 0, "Given: order preserved."),
        ("split", ["--preserve-order"], 1, 'cause: the choice of "Preserve order"'),
        ("split-preserve-order", ["--no-preserve-order"], 1, "DIFFERENT"),
        ("split", ["--seed", 2], 1, "cause: the seed was not 2"),
    ],
)
def test_splits(cli, balance, name, flags, status, said):
    outcome = cli("verify", sample(f"naivebayes-balance-{name}"), balance, *flags)
    assert outcome.status == status
    assert said in outcome.out


def test_what_is_given_is_not_searched(cli):
    assert "Given: seed 7." in cli("verify", sample(SEED_7), ARFF, "--seed", 7).out
    assert cli("verify", sample(SEED_7), ARFF, "--seed", 1).status == 1
    vote = sample("j48-vote-class4-seed2")
    assert cli("verify", vote, ARFF, "--class", 4, "--seed", 2).status == 0
    wrong = cli("verify", vote, ARFF, "--class", "last")
    assert wrong.status == 1
    assert "Leave out --class" in wrong.out
    misspelt = cli("verify", vote, ARFF, "--class", "physician-fee")
    assert misspelt.status == 2
    assert "Did you mean 'physician-fee-freeze'" in misspelt.err


def test_each_run_of_a_file_finds_its_own_data(cli, balance):
    saved = sample("two-runs-appended")
    both = cli("verify", saved, ARFF / "iris.arff", balance)
    assert (both.status, both.out.count("AGREE")) == (0, 2)
    one = cli("verify", saved, ARFF)
    assert (one.status, one.out.count("AGREE")) == (2, 1)
    assert "none of the data files holds the relation 'balance-scale'" in one.err


@pytest.mark.parametrize(
    ("pattern", "replacement", "line"),
    [
        ("32.8794", "32.8795", "Root relative squared error (%) 32.8795 32.8794 <- differs"),
        ("0.992     0.983", "0.992     0.984", "0.911 0.992 0.983 <- differs"),
        (" 0  4 46 ", " 1  3 46 ", "1 3 46 | 0 4 46 <- differs"),
        ("0.938 ?\n", "0.939\n", "Iris-virginica 0.939 Iris-virginica 0.938 <- differs"),
        ("color       0.59", "color\n", "The buffer has 149 and wekarp has 150."),
        ("Total N", "UnClassified Instances  1  0.6667 %\nTotal N", "Instances 1 0 <- differs"),
    ],
)
def test_one_changed_figure_is_found(cli, altered, pattern, replacement, line):
    outcome = cli("verify", altered(IRIS, (pattern, replacement)), ARFF / "iris.arff", "--seed", 1)
    assert outcome.status == 1
    assert line in " ".join(outcome.out.split())


def test_the_closest_seed_is_shown(cli, altered):
    saved = altered("oner-labor-german-csv-seed3", (r"(Kappa statistic +)\S+", r"\g<1>0.5"))
    outcome = cli("verify", saved, ARFF / "labor.arff")
    assert "Assumed: class 'class', seed 3." in outcome.out
    assert "DIFFERENT: 1 of 104 figures differ." in outcome.out


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig"])
def test_windows_and_decimal_commas(cli, altered, tmp_path, encoding):
    changes = ("setosa", "sétosa"), (r"(\d)\.(\d)", r"\1,\2")
    saved = altered(IRIS, *changes, encoding=encoding, newline="\r\n")
    outcome = cli("verify", saved, iris_with(tmp_path, lambda t: t.replace("setosa", "sétosa")))
    assert outcome.status == 0
    assert "AGREE: all 201 figures" in outcome.out


def test_labels_with_spaces_commas_and_digits(cli, altered, tmp_path):
    label = "2:a, b + 0.5"
    # WEKA quotes the actual label of a prediction, and no other.
    saved = altered(IRIS, (r"(\d 1:)Iris-setosa", rf"\1'{label}'"), ("Iris-setosa", label))
    data = iris_with(tmp_path, lambda text: text.replace("Iris-setosa", f"'{label}'"))
    assert "AGREE: all 201 figures" in cli("verify", saved, data).out


def reversed_rows(text):
    head, _, rows = text.partition("@DATA")
    return f"{head}@DATA\n" + "\n".join(rows.splitlines()[::-1])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (reversed_rows, "the order of its rows"),
        (lambda t: t.replace("5.1,3.5,1.4,0.2,Iris-setosa", ""), "has 149 and 5"),
        (
            lambda t: t.replace("3.5,1.4,0.2,Iris-setosa", "3.5,1.4,0.2,Iris-virginica"),
            "other data",
        ),
        (lambda t: t.replace("setosa,Iris-versicolor", "versicolor,Iris-setosa"), "Their order"),
    ],
)
def test_other_data_is_named_as_the_cause(cli, tmp_path, change, cause):
    outcome = cli("verify", sample(IRIS), iris_with(tmp_path, change), "--seed", 1)
    assert outcome.status == 1
    assert re.search(f"Likely cause: .*{cause}", outcome.out)


def test_an_older_wekas_zeros_are_recognised(cli, altered):
    saved = altered("ibk-ecoli-filtered-cv", (r" \?    ", " 0.000"))
    outcome = cli("verify", saved, ARFF, "--seed", 1)
    assert outcome.status == 0
    assert "which an older WEKA took for 0" in outcome.out


def test_data_that_was_saved_after_filtering_is_not_filtered_again(cli, tmp_path):
    text = (ARFF / "ecoli.arff").read_text()
    text = re.sub(r"(?im)^@attribute chg.*\n", "", text)
    text = re.sub(r"(?m)^((?:[\d. ]+,){3})[^,]+,", r"\1", text)
    relation = "@relation ecoli-weka.filters.unsupervised.attribute.Remove-R4"
    (tmp_path / "kept.arff").write_text(text.replace("@relation ecoli", relation))
    outcome = cli("verify", sample("ibk-ecoli-filtered-cv"), tmp_path)
    assert outcome.status == 0
    assert "Replayed" not in outcome.out


def test_a_supplied_test_set(cli, altered, tmp_path):
    mode = "user supplied test set:  size unknown (reading incrementally)"
    saved = altered("logistic-labor-training", ("evaluate on training data", mode))
    missing = cli("verify", saved, ARFF)
    assert missing.status == 2
    assert "--test" in missing.err
    assert cli("verify", saved, ARFF, "--test", ARFF / "labor.arff").status == 0
    lines = (ARFF / "labor.arff").read_text().partition("@data")
    (tmp_path / "few.arff").write_text("".join(lines[:2]) + "\n".join(lines[2].split("\n")[:20]))
    assert cli("verify", saved, ARFF, "--test", tmp_path / "few.arff").status == 1


def test_our_own_text_is_a_buffer_too(cli, tmp_path):
    result = wekarp.evaluate("RandomOracleEnsemble -I 2", ARFF / "wine.arff", split=70, seed=42)
    (tmp_path / "ours.txt").write_text(str(result))
    assert "seed 42" in cli("verify", tmp_path / "ours.txt", ARFF / "wine.arff").out


def test_what_is_left_out_is_said(cli, altered):
    cost = ("Mean absolute", "Total Cost   6\nMean absolute")
    outcome = cli("verify", altered(IRIS, cost, ("    inst#.*", "<html>")), ARFF)
    assert "Not checked: Total Cost; the predictions" in outcome.out


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        (r"(?s)=== Summary.*", "", "has no summary"),
        (r"(?s)Kappa statistic.*", "Kappa stat", "cannot be read"),
        (r"(?s)Weighted Avg.*", "", "accuracy by class is damaged or cut short"),
        (r"(?s)  0  4 46.*", "", "confusion matrix is damaged or cut short"),
        ("Instances: +150", "Instances: many", "no readable line 'Instances:'"),
        ("10-fold cross-validation", "by magic", "not one of the Explorer's four"),
        ("10-fold", "1000-fold", "too few for 1000 folds"),
        ("bayes.NaiveBayes", "trees.Nonesuch", "no classifier named"),
        ("=== Run information ===", "", "Give it with -W"),
    ],
)
def test_a_buffer_that_cannot_be_checked(cli, altered, pattern, replacement, message):
    outcome = cli("verify", altered(IRIS, (pattern, replacement)), ARFF / "iris.arff")
    assert outcome.status == 2
    assert message in outcome.err
    assert "AGREE" not in outcome.out


def test_files_that_are_missing_or_swapped(cli, tmp_path):
    assert "Cannot read" in cli("verify", tmp_path / "none.txt", ARFF).err
    assert "WEKA's output first" in cli("verify", ARFF / "iris.arff", sample(IRIS)).err
    assert cli("verify", sample(IRIS), tmp_path / "none.arff").status == 2
    assert cli("verify", sample(IRIS), tmp_path).status == 2


def test_a_damaged_file_in_a_folder_is_passed_over(cli, tmp_path):
    (tmp_path / "iris.arff").write_text("@relation iris\n@attribute")
    shutil.copy(ARFF / "iris.arff", tmp_path / "flowers.arff")
    with pytest.warns(wekarp.WekarpWarning, match="Skipped"):
        assert cli("verify", sample(IRIS), tmp_path).status == 0
