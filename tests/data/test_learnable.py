"""Which kind the class is, and the classes that cannot be learnt."""

import warnings

import numpy as np
import pandas as pd
import pytest
from support import SAMPLES

import wekarp
from wekarp import DataError, WekarpWarning
from wekarp.data import as_dataset, as_test_table, table_for_fit
from wekarp.data.learnable import check_learnable
from wekarp.data.predictions import heading, prediction_lines
from wekarp.jvm.answers import Answers

LENGTHS = pd.DataFrame({"mass": np.arange(90) % 7 / 2, "length": 170 + np.arange(90) * 7 % 30})


@pytest.fixture(params=["csv", "frame", "dataset"])
def lengths(request, tmp_path):
    LENGTHS.to_csv(tmp_path / "lengths.csv", index=False)
    dataset = wekarp.Dataset(LENGTHS[["mass"]], LENGTHS["length"])
    return {"csv": tmp_path / "lengths.csv", "frame": LENGTHS, "dataset": dataset}[request.param]


def test_many_whole_numbers_are_labels_with_a_warning(lengths):
    with pytest.warns(WekarpWarning, match="30 different numbers.*--numeric"):
        assert len(as_dataset(lengths).table.header.classes) == 30


def test_what_is_said_holds_without_a_warning_and_for_test_rows(lengths):
    with warnings.catch_warnings(action="error"):
        assert len(as_dataset(lengths, nominal="length").table.header.classes) == 30
        table = as_dataset(lengths, numeric="length").table
    assert (table.header.is_numeric, table.header.classes) == (True, ())
    assert table.target.tolist() == LENGTHS["length"].tolist()
    assert as_test_table(lengths, table.header).target.tolist() == LENGTHS["length"].tolist()


def test_a_declared_numeric_class_of_two_values_stays_numeric_with_a_warning():
    with pytest.warns(WekarpWarning, match="only the values.*--nominal"):
        assert as_dataset(SAMPLES / "cases" / "numeric-class-a.arff").table.header.is_numeric


@pytest.mark.parametrize(
    ("y", "message"),
    [([2.5, 2.5], "is constant"), ([1.5, np.inf], "infinite in row 2"), ([np.nan] * 2, "missing")],
)
def test_a_target_with_nothing_to_learn_is_refused(y, message):
    with pytest.raises(DataError, match=message):
        check_learnable(table_for_fit([[1], [2]], y, numeric=True))


def test_only_a_whole_data_set_needs_a_target_that_varies():
    table = table_for_fit([[1], [2]], [3, 3], numeric=True)
    assert check_learnable(table, whole=False) is None


def test_predictions_of_numbers_have_no_probabilities():
    header = table_for_fit([[1], [2]], [3, 4], numeric=True).header
    lines = prediction_lines(np.arange(2), [], header, Answers(np.array([[-1.5], [0]])), ",")
    assert heading([], header, ",") + lines == "row,predicted\n1,-1.5\n2,0\n"


def test_a_filter_takes_a_continuous_target():
    y = np.random.default_rng(0).normal(size=40)
    X = np.column_stack([np.arange(40) % 2, 2 * y])
    scheme = 'AttributeSelection -E CorrelationAttributeEval -S "Ranker -N 1"'
    kept = wekarp.WekaFilter(scheme).fit_transform(X, y)
    np.testing.assert_array_equal(kept, X[:, 1:])


def test_a_row_of_totals_is_pointed_out():
    with pytest.warns(WekarpWarning, match="that row is a total"):
        as_dataset(pd.DataFrame({"x": [3, 1, 2, 6], "price": [1.5, 2.25, 4, 7.75]}))
