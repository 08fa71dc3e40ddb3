import numpy as np
import pandas as pd
import pytest
from support import ARFF

import wekarp
from wekarp import RandomOracleEnsemble
from wekarp.steps.oracles import LinearOracle, SphericalOracle, squared_distances


@pytest.fixture(scope="module")
def vehicle():
    data = wekarp.load(ARFF / "vehicle.arff")
    return data.X.to_numpy(), data.y.cat.codes.to_numpy()


def is_on_first_side(oracle, rows, scaled_train):
    if isinstance(oracle, LinearOracle):
        first, second = (np.linalg.norm(rows - scaled_train[row], axis=1) for row in oracle.rows)
        return first <= second
    gaps = rows[:, oracle.features] - oracle.centre
    return (gaps**2).sum(axis=1) <= oracle.squared_radius * (1 + 1e-12)


@pytest.mark.parametrize("kind", ["linear", "spherical", "mixed"])
def test_votes_equal_separate_classifiers_on_each_side(vehicle, kind):
    X, y = vehicle
    scaled = (X - X[::2].min(axis=0)) / np.ptp(X[::2], axis=0)
    model = RandomOracleEnsemble(oracle=kind).fit(X[::2], y[::2])
    is_train = np.arange(len(X)) % 2 == 0
    votes = np.zeros((len(X), 4))
    for oracle in model.oracles_:
        first = is_on_first_side(oracle, scaled, scaled[::2])
        for side in first, ~first:
            learnt = wekarp.NaiveBayes().fit(X[side & is_train], y[side & is_train])
            votes[side] += np.eye(4)[learnt.predict(X[side])]
    assert (model.predict_proba(X) == votes / 10).all()


def test_mixed_draws_both_kinds_and_spheres_use_half_the_features(vehicle):
    oracles = RandomOracleEnsemble(oracle="mixed", n_estimators=30).fit(*vehicle).oracles_
    assert {type(oracle) for oracle in oracles} == {LinearOracle, SphericalOracle}
    sizes = {len(set(each.features)) for each in oracles if isinstance(each, SphericalOracle)}
    assert len(sizes) > 1
    assert sizes <= set(range(9, 19))


def test_distance_treats_labels_and_holes_as_ib1_does():
    nan = np.nan
    rows = np.array([[0.2, 0.5, 1], [nan, nan, 2], [0.7, 0.9, nan]])
    distances = squared_distances(rows.T, np.array([0.2, nan, 1]), np.array([False, False, True]))
    np.testing.assert_allclose(distances, [0 + 0.25 + 0, 0.64 + 1 + 1, 0.25 + 0.81 + 1])


def test_a_tie_goes_to_the_first_row():
    model = RandomOracleEnsemble(n_estimators=1).fit([[0], [2]], [0, 1])
    assert model.predict([[1]])[0] == model.oracles_[0].rows[0]


def test_identical_rows_make_one_classifier():
    model = RandomOracleEnsemble().fit([[1, 2]] * 3, list("abb"))
    assert model.oracles_ == [None] * 10
    assert model.predict([[0, 0]])[0] == "b"


def test_a_side_cannot_vote_for_a_class_that_it_has_not_seen():
    X = np.arange(10.0, 22)[:, None]
    y = pd.Series(pd.Categorical(list("ab" * 6), categories=["never", "a", "b"]))
    assert wekarp.NaiveBayes().fit(X, y).predict([[0]])[0] == "never"
    assert RandomOracleEnsemble().fit(X, y).predict([[0]])[0] in ("a", "b")


def test_it_beats_naive_bayes_on_vehicle_by_eight_points():
    oracle, plain = (
        wekarp.evaluate(scheme, ARFF / "vehicle.arff").percent_correct
        for scheme in ("RandomOracleEnsemble", "NaiveBayes")
    )
    assert oracle >= plain + 8
