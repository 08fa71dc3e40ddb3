from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.feature_selection import SelectPercentile, f_classif
from sklearn.model_selection import cross_val_predict
from support import ARFF

import wekarp
from wekarp import TopFeaturesClassifier, t_test_scores
from wekarp.ensembles.top_features import count_kept
from wekarp.jvm.calls import java
from wekarp.jvm.options import make


@pytest.fixture(scope="module")
def wine():
    return wekarp.load(ARFF / "wine.arff")


def ranking(X, y, ranker="t-test"):
    return list(TopFeaturesClassifier(wekarp.NaiveBayes(), ranker=ranker).fit(X, y).ranking_)


def test_p_values_equal_scipy_with_holes_and_a_class_of_one_row(wine):
    X = wine.X.mask(np.random.default_rng(0).random(wine.X.shape) < 0.1).to_numpy()
    y = np.array(["lone", *wine.y[1:].astype(str)])
    tests = [
        stats.ttest_ind(X[y == a], X[y == b], equal_var=False, nan_policy="omit").pvalue
        for a, b in combinations(set(y[1:]), 2)
    ]
    expected = np.mean(tests, axis=0)
    np.testing.assert_allclose(t_test_scores(X, y)[1], expected, rtol=1e-9)
    assert ranking(X, y) == list(np.argsort(expected))


def test_constant_samples_ties_and_labels():
    X = pd.DataFrame(
        {
            "equal": [0.1] * 6,
            "weak": [1, 2, 3, 2, 3, 4],
            "weak again": [1, 2, 3, 2, 3, 4],
            "apart": [0.1] * 3 + [0.7] * 3,
            "label": pd.Categorical(list("xxxyzy")),
            "empty": [np.nan] * 6,
        }
    )
    weak = stats.ttest_ind([1, 2, 3], [2, 3, 4], equal_var=False).pvalue
    np.testing.assert_allclose(t_test_scores(X, list("aaabbb"))[1], [1, weak, weak, 0, 0, 1])
    assert ranking(X, list("aaabbb")) == [3, 4, 1, 2, 0, 5]


def test_t_decides_where_p_underflows():
    y = np.arange(2000) % 2
    X = np.random.default_rng(0).normal(size=(2000, 3)) + y[:, None] * [10, 30, 20]
    assert not t_test_scores(X, y)[1].any()
    assert ranking(X, y) == [1, 2, 0]
    assert list(SelectPercentile(t_test_scores, percentile=33).fit(X, y).get_support()) == [0, 1, 0]


def test_anova_equals_scikit_learn(wine):
    assert ranking(wine.X, wine.y, "anova") == list(np.argsort(-f_classif(wine.X, wine.y)[0]))


@pytest.mark.parametrize("ranker", ["InfoGainAttributeEval", "ReliefFAttributeEval -K 5"])
def test_evaluators_equal_the_ranker_of_weka(wine, ranker):
    selection = java("weka.attributeSelection.AttributeSelection")()
    selection.setEvaluator(make("evaluator", ranker))
    selection.setSearch(java("weka.attributeSelection.Ranker")())
    selection.SelectAttributes(wine.table.instances())
    expected = [int(pair[0]) for pair in selection.rankedAttributes()]
    assert ranking(wine.X, wine.y, ranker.replace("AttributeEval", "")) == expected


@pytest.mark.parametrize(
    ("width", "percent", "kept"),
    [(10, 70, 7), (5, 50, 3), (5, 70, 4), (4, 10, 1), (4, 90, 3), (4, 100, 4), (1, 50, 1)],
)
def test_count_kept(width, percent, kept):
    assert count_kept(width, percent) == kept


def test_the_base_sees_the_kept_features_alone(wine):
    model = TopFeaturesClassifier(wekarp.NaiveBayes(), percent=30).fit(wine.X, wine.y)
    kept = wine.X.iloc[:, np.sort(np.argsort(t_test_scores(wine.X, wine.y)[1])[:4])]
    expected = wekarp.NaiveBayes().fit(kept, wine.y).predict_proba(kept)
    assert (model.predict_proba(wine.X) == expected).all()


def test_auto_picks_the_share_that_cross_validation_prefers(wine):
    folds = list(wekarp.WekaKFold(5).split(wine.X, wine.y))
    correct = {}
    for share in range(10, 101, 10):
        model = TopFeaturesClassifier(wekarp.IB1(), percent=share)
        correct[share] = (cross_val_predict(model, wine.X, wine.y, cv=folds) == wine.y).sum()
    auto = TopFeaturesClassifier(wekarp.IB1(), percent="auto").fit(wine.X, wine.y)
    assert auto.percent_ == max(correct, key=correct.get)


def test_rank_command(cli, wine):
    f, _ = f_classif(wine.X, wine.y)
    lines = cli("rank", ARFF / "wine.arff", "-R", "anova", "--format", "csv").out.splitlines()
    assert f"1,{wine.X.columns[f.argmax()]},{f.max():.4g}," in "\n".join(lines)
    assert cli("rank", ARFF / "wine.arff", "-R", "gini").status == 2
