"""wekarp train and wekarp predict."""

import io

import numpy as np
import pandas as pd
import pytest
from support import ARFF

import wekarp
from wekarp.data import predictions
from wekarp.data.sheets import reader as sheets


@pytest.fixture
def survey(cli, tmp_path):
    """Train IB1 on a file with an id column, and return a function that predicts for some text."""
    rows = "".join(f"s{n},{n},{'pond' if n < 6 else 'creek'}\n" for n in range(12))
    (tmp_path / "train.csv").write_text(f"id,depth,kind\n{rows}")
    model = tmp_path / "m.wekarp"
    assert (
        cli("train", tmp_path / "train.csv", "-W", "IB1", "--ignore", "id", "-o", model).status == 0
    )

    def predict(text, *flags):
        (tmp_path / "new.csv").write_text(text)
        return cli("predict", model, tmp_path / "new.csv", *flags)

    return predict


def test_predictions_keep_order_and_ids_and_need_no_class(survey):
    assert survey("depth,id\n9,007\n1,=A1\n").out.splitlines() == [
        "row,id,predicted,p_pond,p_creek",
        "1,007,creek,0,1",
        '2,"\'=A1",pond,1,0',
    ]


def test_a_failure_leaves_the_old_output_whole(survey, tmp_path):
    output = tmp_path / "out.csv"
    output.write_text("earlier")
    run = survey("id,depth\na,1\nb,deep\n", "-o", output)
    assert run.status == 2
    assert "line 3: 'deep' is not a number" in run.err
    assert output.read_text() == "earlier"
    assert not list(tmp_path.glob(".*"))


def test_inputs_are_never_overwritten(survey, tmp_path):
    for name in "new.csv", "m.wekarp":
        assert "also an input" in survey("depth\n1\n", "-o", tmp_path / name).err


def test_a_missing_column_is_named(survey):
    run = survey("id,height\na,1\n")
    assert (run.status, run.out) == (2, "")
    assert "lacks the column 'depth'" in run.err


@pytest.mark.parametrize(
    "scheme",
    ["IB1", "Bagging -W IB1", "RandomProjectionEnsemble", "AdaptiveProjectionEnsemble -I 5"],
)
def test_blocks_give_the_answers_of_a_single_pass(cli, tmp_path, monkeypatch, scheme):
    wine = wekarp.load(ARFF / "wine.arff")
    # Early outliers widen IB1's ranges, which changes the answers in all later blocks.
    rows = wine.X * np.random.default_rng(0).uniform(0.7, 1.3, wine.X.shape)
    rows.iloc[0, :6] *= 50
    rows.to_csv(tmp_path / "new.csv", index=False)
    model = wekarp.from_scheme(scheme).fit(wine.X, wine.y)
    wekarp.save_model(model, tmp_path / "m.wekarp")
    monkeypatch.setattr(sheets, "VALUES_PER_BLOCK", 500)
    monkeypatch.setattr(predictions, "VALUES_PER_BLOCK", 100)
    text = cli("predict", tmp_path / "m.wekarp", tmp_path / "new.csv").out
    found = pd.read_csv(io.StringIO(text), dtype=object).filter(like="p_").map(float)
    np.testing.assert_array_equal(found, model.predict_proba(rows))
    assert (model.predict_proba(rows[1:]) != found[1:]).any(axis=None)


def test_dates_count_as_numbers(cli, tmp_path):
    rows = "".join(
        f"2024-{month:02}-01,{'early' if month < 7 else 'late'}\n" for month in range(1, 13)
    )
    (tmp_path / "train.csv").write_text(f"seen,kind\n{rows}")
    (tmp_path / "new.csv").write_text("seen\n2024-11-15\n2024-02-15\n")
    cli("train", tmp_path / "train.csv", "-W", "NaiveBayes", "-o", tmp_path / "m.wekarp")
    text = cli("predict", tmp_path / "m.wekarp", tmp_path / "new.csv").out
    assert pd.read_csv(io.StringIO(text))["predicted"].tolist() == ["late", "early"]
