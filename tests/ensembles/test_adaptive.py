"""The adaptive ensemble and its parts, against numpy, scipy and scikit-learn."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import minmax_scale, scale
from sklearn.tree import DecisionTreeClassifier
from support import ARFF

import wekarp
from wekarp import AdaptiveProjectionEnsemble
from wekarp.data import table_for_fit
from wekarp.jvm.calls import java
from wekarp.jvm.instances import to_java
from wekarp.jvm.projections import nearest_labels
from wekarp.steps.scalings import Summary


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_leave_one_out_equals_a_plain_search(rng):
    X, y = rng.normal(size=(1500, 5)) * [1, 1e4, 1e-3, 7, 1] + 50, rng.integers(30, size=1500)
    queries, references, sizes = np.arange(100), rng.permutation(1500), [40, 1300, 1500]
    distances = cdist(minmax_scale(X)[queries], minmax_scale(X)[references])
    distances[queries[:, None] == references] = np.inf
    expected = [y[references[distances[:, :size].argmin(axis=1)]] for size in sizes]
    found = nearest_labels(table_for_fit(X, y).instances(), queries, references, sizes)
    np.testing.assert_array_equal(found, expected)


def test_whitening_equals_linear_algebra(rng):
    y, columns = rng.integers(3, size=201), np.array([9, 0, 4, 2, 11, 5, 1, 7, 3])
    X = rng.normal(size=(201, 12)) @ rng.normal(size=(12, 12)) + rng.normal(size=(3, 12))[y]
    chosen = X[:, columns]
    centres = np.array([chosen[y == label].mean(axis=0) for label in range(3)])
    covariance = np.cov((chosen - centres[y]).T, bias=True) + 0.1 * np.diag(chosen.var(axis=0))
    whitening = java("weka.core.Whitening")(table_for_fit(X, y).instances(), to_java(columns), 0.1)
    expected = np.linalg.inv(np.linalg.cholesky(covariance))
    np.testing.assert_allclose(np.reshape(whitening.matrix(), (9, 9)), expected, atol=1e-12)
    fisher = np.linalg.solve(covariance, centres[0] - centres[2])
    np.testing.assert_allclose(whitening.discriminants(to_java(np.array([1.0, 0, -1]))), fisher)


def test_scalings(rng):
    X = np.column_stack([rng.lognormal(size=65), rng.integers(3, size=65), np.full(65, 0.1)])
    table = table_for_fit(X, rng.integers(2, size=65))
    scaler = Summary.fit(table)
    ranks = (rankdata(X, axis=0) - 1) / 32 - 1
    np.testing.assert_allclose(scaler.scaled(table, "rank").features, ranks, atol=1e-12)
    np.testing.assert_allclose(scaler.scaled(table, "standard").features, scale(X), atol=1e-12)


def test_it_votes_as_nearest_neighbours_on_the_projections_that_it_exposes(rng):
    X, y, rows = rng.normal(size=(65, 6)), rng.integers(3, size=65), rng.normal(size=(40, 6))
    base = wekarp.IB1(frozen_ranges=True)
    model = AdaptiveProjectionEnsemble(base, n_estimators=12, sample_percent=100).fit(X, y)
    both, grid = np.vstack([X, rows]), np.linspace(-1, 1, 65)
    scaled = {
        "none": both,
        "standard": both / X.std(axis=0),
        "rank": np.transpose([np.interp(x, np.sort(x[:65]), grid) for x in both.T]),
    }
    votes = np.zeros((40, 3))
    for matrix, scaling in zip(model.components_, model.choices_["scaling"], strict=True):
        projected = scaled[scaling] @ matrix.T
        projected /= np.ptp(projected[:65], axis=0)
        votes[
            range(40), KNeighborsClassifier(1).fit(projected[:65], y).predict(projected[65:])
        ] += 1
    np.testing.assert_allclose(model.predict_proba(rows), votes / 12)


@pytest.mark.parametrize(
    "base", [None, wekarp.NaiveBayes(), DecisionTreeClassifier(random_state=0)], ids=repr
)
def test_it_finds_small_features_among_large_noise(rng, base):
    y = rng.integers(4, size=400)
    X = rng.normal(size=(400, 60)) * 100
    X[:, [7, 31]] = np.column_stack([y % 2, y // 2]) + rng.normal(size=(400, 2)) / 10
    model = AdaptiveProjectionEnsemble(base, n_estimators=10).fit(X[:200], y[:200])
    assert model.score(X[200:], y[200:]) > 0.95
    assert wekarp.RandomProjectionEnsemble(base).fit(X[:200], y[:200]).score(X[200:], y[200:]) < 0.5


def test_members_hold_few_rows_only_where_classes_overlap(rng):
    X = rng.random((1000, 2))
    chessboard, noisy = (
        (X * 8).astype(int).sum(axis=1) % 2,
        (X[:, 0] > 0.5) ^ (rng.random(1000) < 0.3),
    )
    assert AdaptiveProjectionEnsemble().fit(X, chessboard).sample_percent_ >= 50
    assert AdaptiveProjectionEnsemble().fit(X, noisy).sample_percent_ <= 25


@pytest.mark.parametrize("factor", [2.0**-600, 2.0**600])
def test_the_unit_of_the_data_changes_nothing(factor):
    wine = wekarp.load(ARFF / "wine.arff")
    shares = [
        AdaptiveProjectionEnsemble(n_estimators=8).fit(X[::2], wine.y[::2]).predict_proba(X)
        for X in (wine.X, wine.X * factor)
    ]
    np.testing.assert_array_equal(*shares)


def test_constant_and_missing_columns_and_two_rows():
    X = [[1, np.nan, 0], [1, np.nan, 5]]
    assert AdaptiveProjectionEnsemble().fit(X, ["a", "b"]).predict(X).tolist() == ["a", "b"]
    assert AdaptiveProjectionEnsemble().fit(np.ones((5, 3)), list("aaaab")).predict(X)[0] == "a"
