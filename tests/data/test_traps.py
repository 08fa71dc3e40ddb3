"""Traps, and one message for all of a file's faults."""

import json
import shlex
import warnings

import numpy as np
import pandas as pd
import pytest
from support import ARFF

import wekarp
from wekarp import DataError, WekarpWarning
from wekarp.data import as_dataset


def passengers(count=300):
    """A made-up passenger list, with an id, names, mixed tickets and mostly empty cabins."""
    draw = np.random.default_rng(0)
    sex, deck = draw.choice(["male", "female"], count), draw.integers(1, 4, count)
    tickets = [
        f"{draw.choice(['', '', '', 'PC ', 'A/5 '])}{n}" for n in draw.integers(9999, size=count)
    ]
    cabins = [f"C{n}" for n in draw.integers(150, size=count)]
    return pd.DataFrame(
        {
            "PassengerId": np.arange(1, count + 1),
            "Survived": 1 * (draw.random(count) < np.where(sex == "male", 0.4, 1.1) - deck / 8),
            "Pclass": deck,
            "Name": [f"Family{n}, Mx. Given" for n in range(count)],
            "Sex": sex,
            "Age": np.where(draw.random(count) < 0.2, np.nan, draw.integers(1, 70, count)),
            "Ticket": tickets,
            "Cabin": np.where(draw.random(count) < 0.77, "", cabins),
        }
    )


def closing_flags(message):
    return shlex.split(message.rpartition("keywords): ")[2])


@pytest.mark.parametrize("absent", [[], ["Ticket"]])
def test_a_raw_table_takes_two_commands(cli, recwarn, tmp_path, absent):
    frame = passengers().drop(columns=absent)
    frame.to_csv(tmp_path / "raw.csv", index=False)
    line = ["evaluate", tmp_path / "raw.csv", "-W", "J48", "--class", "Survived", "--json"]
    refused = cli(*line)
    recwarn.clear()
    settled = cli(*line, *closing_flags(refused.err))
    assert (refused.status, settled.status, len(recwarn)) == (2, 0, 0)
    frame[["Pclass", "Sex", "Age", "Survived"]].to_csv(tmp_path / "clean.csv", index=False)
    expected = wekarp.evaluate("J48", tmp_path / "clean.csv").percent_correct
    assert f'"percent_correct": {json.dumps(expected)}' in settled.out


def test_the_flags_keep_what_can_be_learnt_from(cli, tmp_path):
    rows = [f"{n / 4},{n % 4},{n / 8},{'ab'[n % 3 % 2]}" for n in range(30)]
    rows += ["it's lost,4+,inf,a", "NA,1,2,b"]
    (tmp_path / "t.csv").write_text("\n".join(["my age,children,ratio,kind", *rows]))
    with pytest.raises(DataError, match="3 columns to settle") as caught:
        wekarp.load(tmp_path / "t.csv")
    flags = closing_flags(str(caught.value))
    assert "--ignore" not in flags
    assert not cli("convert", tmp_path / "t.csv", tmp_path / "t.arff", *flags).status
    found = as_dataset(tmp_path / "t.arff").describe()
    assert found["type"].tolist() == ["numeric", "nominal", "numeric", "nominal"]
    assert found["missing"].tolist() == [2, 0, 1, 0]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda y, draw: np.arange(150), "row number"),
        (lambda y, draw: draw.permutation(150) + 1000, "row number"),
        (lambda y, draw: [f"n{n}" for n in draw.integers(200, size=150)], "label for most rows"),
        (lambda y, draw: y.cat.codes * 10 + draw.random(150), "gives the class away"),
        (lambda y, draw: y.astype(str) + draw.choice(["1", "2"], 150), "gives the class away"),
    ],
)
def test_a_trap_is_named_with_its_flag(make, words):
    frame = wekarp.load(ARFF / "iris.arff").to_frame()
    frame.insert(0, "extra", make(frame.iloc[:, -1], np.random.default_rng(0)))
    with pytest.warns(WekarpWarning, match=f"{words}.*--ignore 'extra'$"):
        found = as_dataset(frame).describe()
    assert words in found["note"]["extra"]
    assert found.attrs["flags"] == "--ignore 'extra'"


def test_a_copy_of_a_numeric_class_is_a_trap():
    y, noise = np.random.default_rng(0).normal(size=(2, 200))
    with pytest.warns(WekarpWarning, match="'cents' gives the class away"):
        as_dataset(pd.DataFrame({"cents": 100 * y, "related": y + noise, "price": y}))


def test_the_sample_sets_have_no_traps():
    with warnings.catch_warnings(action="error"):
        assert len([as_dataset(path) for path in ARFF.glob("*.arff")]) == 8


def test_values_in_another_form_are_not_advised_away(tmp_path):
    rows = "".join(f"{f'({n / 7})' if n % 3 == 0 else n / 7},{n % 2}\n" for n in range(40))
    (tmp_path / "t.csv").write_text("profit,kind\n" + rows)
    with pytest.raises(DataError, match="Correct them") as caught:
        wekarp.load(tmp_path / "t.csv")
    assert "To go on" not in str(caught.value)
