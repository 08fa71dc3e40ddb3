import math

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.naive_bayes import GaussianNB
from sklearn.random_projection import johnson_lindenstrauss_min_dim
from support import ARFF

import wekarp
from wekarp import RandomProjectionEnsemble
from wekarp.inspection.members import opened
from wekarp.jvm.calls import java
from wekarp.jvm.random import JavaRandom
from wekarp.learners.base import table_of
from wekarp.learners.core import check_data
from wekarp.steps.projections import Projection


class Recorder(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.trained_on_, self.classes_ = X, np.unique(y)
        return self

    def predict(self, X):
        self.asked_ = X
        return np.repeat(self.classes_[0], len(X))


@pytest.fixture(scope="module")
def wine():
    return wekarp.load(ARFF / "wine.arff")


@pytest.mark.parametrize("distribution", ["gaussian", "bernoulli"])
def test_matrices_are_java_draws_with_unit_columns(wine, distribution):
    model = RandomProjectionEnsemble(distribution=distribution, random_state=5).fit(wine.X, wine.y)
    seeds = java("java.util.Random")(5)
    for matrix in model.components_:
        random = java("java.util.Random")(seeds.nextInt())
        random.nextInt()  # The base's seed.
        draws = [
            random.nextGaussian() if distribution == "gaussian" else 2 * random.nextBoolean() - 1
            for _ in range(6 * 13)
        ]
        drawn = np.reshape(draws, (6, 13))
        np.testing.assert_allclose(matrix, drawn / np.linalg.norm(drawn, axis=0), rtol=1e-14)


@pytest.mark.parametrize(
    ("parameters", "outputs"),
    [({"percent": 1}, 1), ({"percent": 99}, 12), ({"n_components": 20}, 20)],
)
def test_dimension(wine, parameters, outputs):
    model = RandomProjectionEnsemble(**parameters).fit(wine.X, wine.y)
    assert model.components_[0].shape == (outputs, 13)


def test_sums_run_from_left_to_right_like_scipy(wine):
    model = RandomProjectionEnsemble(Recorder(), percent=100).fit(wine.X, wine.y)
    for matrix, member in zip(model.components_, model.estimators_, strict=True):
        expected = scipy.sparse.csr_array(wine.X.to_numpy()) @ matrix.T
        assert (member.estimator_.trained_on_ == expected).all()


@pytest.mark.parametrize("outputs", [3, 40, 300])
@pytest.mark.parametrize("columns", [None, np.array([0, 2, 3, 7, 8, 10])])
def test_sums_are_the_same_for_any_shape_and_any_zeros(outputs, columns):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(530, 11))  # A long block of rows, and a short one.
    frame = pd.DataFrame(X)
    frame.insert(3, "class", rng.choice(["a", "b"], len(X)))
    table = wekarp.load(frame, target="class").table
    used = X if columns is None else X[:, columns]
    shape = outputs, used.shape[1]
    matrix = rng.normal(size=shape) * (rng.random(shape) < 0.4)
    projected = Projection(matrix, columns).apply(table)
    assert (projected.features == scipy.sparse.csr_array(used) @ matrix.T).all()


@pytest.mark.parametrize(
    ("scale", "asked"),
    [
        ("none", [[3, 2 / 3, 1 / 3], [9, 0, 1]]),
        ("minmax", [[0.5, 2 / 3, 1 / 3], [2, 0, 1]]),
        ("standard", [[0, 0, 0], [6 / math.sqrt(2), -4 / math.sqrt(6), 4 / math.sqrt(6)]]),
    ],
)
def test_labels_holes_and_scales_worked_out(scale, asked):
    colour = pd.CategoricalDtype(["red", "blue"])
    train = pd.DataFrame({"x": [1, 5, None, 3], "c": pd.Series(["red", "red", "blue", None])})
    test = pd.DataFrame({"x": [None, 9], "c": [None, "blue"]})
    model = RandomProjectionEnsemble(Recorder(), n_estimators=1, n_components=3, scale=scale)
    model.fit(train.astype({"c": colour}), list("abab")).predict(test.astype({"c": colour}))
    expected = np.array(asked) @ model.components_[0].T
    np.testing.assert_allclose(model.estimators_[0].estimator_.asked_, expected, atol=1e-12)


def test_votes_equal_a_plain_nearest_neighbour_search(wine):
    X, y = wine.X.to_numpy(), wine.y.cat.codes.to_numpy()
    model = RandomProjectionEnsemble(wekarp.IB1(frozen_ranges=True)).fit(X[::2], y[::2])
    votes = np.zeros((len(X[1::2]), 3))
    for matrix in model.components_:
        train, test = X[::2] @ matrix.T, X[1::2] @ matrix.T
        distances = (((test[:, None] - train) / np.ptp(train, axis=0)) ** 2).sum(axis=2)
        votes += np.eye(3)[y[::2][distances.argmin(axis=1)]]
    assert (model.predict_proba(X[1::2]) == votes / 10).all()


def test_average_voting_averages_probabilities(wine):
    X, y = wine.X.to_numpy(), wine.y.astype(str)
    model = RandomProjectionEnsemble(GaussianNB(), voting="average").fit(X, y)
    each = [GaussianNB().fit(X @ m.T, y).predict_proba(X @ m.T) for m in model.components_]
    np.testing.assert_allclose(model.predict_proba(X), np.mean(each, axis=0), atol=1e-9)


def test_distances_are_kept_on_average():
    X = np.random.default_rng(0).normal(size=(30, 400))
    model = RandomProjectionEnsemble().fit(X, np.arange(30) % 2)
    ratios = wekarp.diagnostics.distance_distortion(model, X).to_numpy()
    # The ratio's deviation is about 1 / sqrt(2 q), which is 0.05 here.
    assert abs(ratios.mean() - 1) < 0.02
    assert abs(ratios - 1).max() < 0.25


def test_a_matrix_too_large_is_refused(wine):
    with pytest.raises(wekarp.SchemeError, match="fewer dimensions"):
        RandomProjectionEnsemble(n_components=10**9).fit(wine.X, wine.y)


@pytest.mark.parametrize("distribution", ["gaussian", "bernoulli"])
def test_a_matrix_too_large_to_keep_is_the_same_in_blocks(distribution):
    X = np.random.default_rng(0).normal(size=(5, 2101))
    model = RandomProjectionEnsemble(n_estimators=1, distribution=distribution, random_state=3)
    model.fit(X, list("ababa"))
    random = JavaRandom(JavaRandom(3).seed())
    random.seed()
    draws = (random.gaussians if distribution == "gaussian" else random.signs)(1050 * 2101)
    matrix = draws.reshape(1050, 2101)
    matrix /= np.sqrt(np.add.reduce(matrix * matrix))
    assert (model.components_[0] == matrix).all()
    for rows in X, scipy.sparse.csr_array(X):
        ((_, projected),) = opened(model, rows).spaces(table_of(model, rows))
        assert (projected.features == scipy.sparse.csr_array(X) @ matrix.T).all()


@pytest.mark.parametrize(("distribution", "density"), [("sparse", 1 / 100), ("achlioptas", 1 / 3)])
def test_sparse_matrices_have_their_density_and_keep_distances(distribution, density):
    X = np.random.default_rng(0).normal(size=(40, 10_000))
    model = RandomProjectionEnsemble(n_estimators=1, distribution=distribution, n_components=400)
    (matrix,) = model.fit(X, np.arange(40) % 2).components_
    assert matrix.nnz == pytest.approx(density * 400 * 10_000, rel=0.02)
    assert (matrix.data > 0).mean() == pytest.approx(0.5, abs=0.01)
    np.testing.assert_allclose(abs(matrix.data), 1 / np.sqrt(density * 400))
    ((_, projected),) = opened(model, X).spaces(table_of(model, X))
    np.testing.assert_allclose(projected.features, X @ matrix.T, atol=1e-12)
    assert (abs(wekarp.diagnostics.distance_distortion(model, X) - 1) < 0.2).all(axis=None)


@pytest.mark.parametrize(("rows", "columns"), [(2, 90), (50, 1000), (50, 100), (700, 900)])
def test_auto_is_the_johnson_lindenstrauss_dimension_in_the_twin_too(rows, columns):
    X, y = np.random.default_rng(0).normal(size=(rows, columns)), np.arange(rows) % 2
    expected = min(columns // 2, johnson_lindenstrauss_min_dim(rows, eps=0.5))
    scheme = "RandomProjectionEnsemble -I 2 -D sparse -N auto -W NaiveBayes"
    python, twin = (make(scheme).fit(X, y) for make in (wekarp.from_scheme, wekarp.WekaClassifier))
    assert python.components_[0].shape == (expected, columns)
    assert (python.predict_proba(X + 1) == twin.predict_proba(X + 1)).all()
    assert wekarp.to_scheme(python) == wekarp.to_scheme(twin)


def test_slow_dense_projections_bring_a_hint():
    outline = wekarp.Dataset(np.eye(2, 5000), ["a", "b"]).table.outline
    with pytest.warns(wekarp.WekarpWarning, match="-D sparse -N auto"):
        check_data(RandomProjectionEnsemble(), outline)
