"""Sparse rows give what the same rows give densely, and stay sparse."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB, MultinomialNB

import wekarp

SPARSE_ENSEMBLE = "RandomProjectionEnsemble -I 3 -D sparse -N auto"


@pytest.fixture(scope="module")
def counts():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=90)
    return rng.poisson(np.where(np.arange(400) % 3 == y[:, None], 0.1, 0.02)).astype(float), y


@pytest.fixture
def too_large_to_be_dense(monkeypatch):
    monkeypatch.setenv("WEKARP_MAX_VALUES", "25000")


def as_arff(path, X, y, sparse, labels="a,b,c", class_first=False):
    declared = [f"@attribute w{at} numeric" for at in range(X.shape[1])]
    declared.insert(0 if class_first else len(declared), f"@attribute class {{{labels}}}")
    lines = ["@relation words", *declared, "@data"]
    for row, label in zip(X, y, strict=True):
        cells = ["?" if np.isnan(value) else f"{value:g}" for value in row]
        cells.insert(0 if class_first else len(cells), "abc"[label])
        stored = [f"{at} {x}" for at, x in enumerate(cells) if x not in ("0", labels[0])]
        lines.append("{" + ",".join(stored) + "}" if sparse else ",".join(cells))
    path.write_text("\n".join(lines) + "\n")
    return path


@pytest.mark.parametrize(
    "scheme",
    [
        "NaiveBayesMultinomial",
        "IB1",
        SPARSE_ENSEMBLE,
        "RandomProjectionEnsemble -I 3 -vote average -W NaiveBayes",
        "RandomProjectionEnsemble -I 3 -D achlioptas -scale standard",
        "TopFeaturesClassifier -W RandomOracleEnsemble -- -I 2",
    ],
)
def test_every_form_gives_the_dense_answers(counts, scheme, tmp_path):
    X, y = counts[0].copy(), counts[1]
    if scheme != "NaiveBayesMultinomial":
        X[::7, 5] = np.nan
    labels = pd.Categorical.from_codes(y, list("abc"))
    expected = wekarp.evaluate(scheme, as_arff(tmp_path / "dense.arff", X, y, False), folds=3)
    for data in (
        wekarp.load(as_arff(tmp_path / "sparse.arff", X, y, True)),
        wekarp.Dataset(scipy.sparse.coo_matrix(X), labels),
    ):
        assert data.table.is_sparse
        assert wekarp.evaluate(scheme, data, folds=3).predictions.equals(expected.predictions)


@pytest.mark.parametrize("scheme", ["NaiveBayesMultinomial", SPARSE_ENSEMBLE])
def test_a_table_too_large_to_be_dense_is_learnt_and_predicted(
    counts, scheme, cli, tmp_path, request
):
    X, y = counts
    expected = wekarp.from_scheme(scheme).fit(X, y).predict_proba(X)
    request.getfixturevalue("too_large_to_be_dense")
    stored = scipy.sparse.csr_array(X)
    assert (wekarp.from_scheme(scheme).fit(stored, y).predict_proba(stored) == expected).all()

    train = as_arff(tmp_path / "train.arff", X, y, True)
    other = as_arff(tmp_path / "other.arff", X, y, True, "c,a,b", class_first=True)
    assert cli("train", train, "-W", scheme, "-o", tmp_path / "m.wekarp").status == 0
    assert cli("predict", tmp_path / "m.wekarp", other, "-o", tmp_path / "p.csv").status == 0
    written = np.loadtxt(tmp_path / "p.csv", delimiter=",", skiprows=1, usecols=(2, 3, 4))
    assert (written == expected).all()
    found = wekarp.evaluate(scheme, train, test=other).percent_correct
    assert found == pytest.approx(100 * (expected.argmax(axis=1) == y).mean())
    assert cli("compare", train, "-W", scheme, "--runs", 1, "-o", tmp_path / "out").status == 0


def test_scikit_learn_gets_the_sparse_array(counts, too_large_to_be_dense):
    X, y = scipy.sparse.csr_array(counts[0]), counts[1]
    found = wekarp.compare(MultinomialNB(), wekarp.Dataset(X, y), runs=1).means().iloc[0, 0]
    theirs = cross_val_score(MultinomialNB(), X, y, cv=wekarp.WekaKFold())
    assert found == pytest.approx(100 * theirs.mean())


@pytest.mark.parametrize(
    "scheme",
    [
        "Bagging -W IB1",
        f"{SPARSE_ENSEMBLE} -scale standard",
        "AdaptiveProjectionEnsemble",
        "RandomOracleEnsemble",
        "TopFeaturesClassifier",
        GaussianNB(),
    ],
    ids=str,
)
def test_a_step_that_needs_dense_rows_says_so_before_any_work(
    counts, scheme, too_large_to_be_dense
):
    data = wekarp.Dataset(scipy.sparse.csr_array(counts[0]), counts[1])
    with pytest.raises(
        wekarp.DataError, match="would have to make the sparse data dense"
    ) as caught:
        wekarp.compare(scheme, data)
    assert "max_values=" not in str(caught.value)


def test_the_limit_counts_stored_values(counts, tmp_path):
    path = as_arff(tmp_path / "sparse.arff", *counts, True)
    stored = np.count_nonzero(counts[0])
    assert len(wekarp.load(path, max_values=stored + 300)) == 90
    for source in path, scipy.sparse.csr_array(counts[0]):
        with pytest.raises(wekarp.DataError, match="stores at least"):
            wekarp.load(source, max_values=stored - 100)
