"""scikit-learn's classifiers as schemes and as bases."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    RandomForestClassifier,
    VotingClassifier,
)
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import FixedThresholdClassifier, cross_val_predict, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from support import ARFF

import wekarp
from wekarp.learners.core import scheme_key
from wekarp.learners.strings import as_learner


@pytest.mark.parametrize(
    ("name", "classifier", "prepare"),
    [
        ("glass", RandomForestClassifier(5, random_state=0), np.asarray),
        ("wine", SVC(), np.asarray),
        ("vote", DecisionTreeClassifier(random_state=0), pd.get_dummies),
        ("vote", make_pipeline(OneHotEncoder(), LogisticRegression()), pd.DataFrame),
    ],
)
def test_evaluate_equals_scikit_learn_on_the_same_folds(name, classifier, prepare):
    data = wekarp.load(ARFF / f"{name}.arff")
    folds = list(wekarp.WekaKFold(3).split(data.X, data.y))
    expected = cross_val_predict(classifier, prepare(data.X), data.y.astype(str), cv=folds)
    result = wekarp.evaluate(classifier, data, folds=3)
    assert list(result.predictions["predicted"]) == list(expected)


@pytest.mark.parametrize(
    "kind",
    [
        wekarp.RandomProjectionEnsemble,
        wekarp.RandomOracleEnsemble,
        wekarp.TopFeaturesClassifier,
        wekarp.AdaptiveProjectionEnsemble,
    ],
)
def test_a_base_from_scikit_learn_learns_but_has_no_scheme(kind):
    model = kind(DecisionTreeClassifier())
    assert wekarp.evaluate(model, ARFF / "iris.arff", split=66).percent_correct > 85
    with pytest.raises(wekarp.SchemeError, match="scikit-learn"):
        wekarp.to_scheme(model)


def test_members_reseed_a_random_base():
    iris = wekarp.load(ARFF / "iris.arff")
    model = wekarp.RandomProjectionEnsemble(DecisionTreeClassifier()).fit(iris.X, iris.y)
    assert len({member.estimator_.random_state for member in model.estimators_}) == 10


def test_weka_meta_classifiers_refuse_a_base_that_java_lacks():
    for base in SVC(), wekarp.RandomOracleEnsemble(SVC()), wekarp.AdaptiveProjectionEnsemble():
        with pytest.raises(wekarp.SchemeError, match="exists in Java"):
            wekarp.Bagging(base).fit([[0], [1]], ["a", "b"])


def test_results_name_a_classifier_by_class_and_parameters():
    keys = [scheme_key(as_learner(make_pipeline(SVC(C=c)))) for c in (1, 1, 2)]
    assert keys[0] == keys[1] != keys[2]
    assert keys[0][0] == "sklearn.pipeline.Pipeline"


def test_a_subclass_gets_its_own_answers():
    class Stubborn(wekarp.IB1):
        def predict(self, X):
            return np.repeat(self.classes_[1], len(X))

    class Sure(wekarp.NaiveBayes):
        def predict_proba(self, X):
            return np.tile([0.1, 0.2, 0.7], (len(X), 1))

    class Renamed(wekarp.IB1):
        pass

    wine = wekarp.load(ARFF / "wine.arff")
    share = 100 * wine.y.value_counts(normalize=True, sort=False)
    for model, expected in (Stubborn(), share.iloc[1]), (Sure(), share.iloc[2]):
        for scheme in model, wekarp.RandomProjectionEnsemble(model, n_estimators=2):
            assert wekarp.evaluate(scheme, wine).percent_correct == pytest.approx(expected)
        assert scheme_key(as_learner(model)).name.endswith(type(model).__name__)
        with pytest.raises(wekarp.SchemeError, match="exists in Java"):
            wekarp.evaluate(wekarp.Bagging(model), wine)
    assert wekarp.to_scheme(Renamed()) == wekarp.to_scheme(wekarp.IB1())


@pytest.mark.parametrize(
    ("name", "classifier", "area"),
    [
        ("ionosphere", SVC(C=0.1), "roc_auc"),
        ("ionosphere", FixedThresholdClassifier(LogisticRegression(), threshold=0.9), "roc_auc"),
        ("vehicle", RidgeClassifier(), None),
    ],
)
def test_labels_come_from_predict_and_areas_from_scores(name, classifier, area):
    data = wekarp.load(ARFF / f"{name}.arff")
    X, y, folds = data.X.to_numpy(), data.y.to_numpy(object), wekarp.WekaKFold(3)
    theirs = cross_validate(classifier, X, y, cv=folds, scoring=["accuracy", area or "f1_macro"])
    ours = wekarp.compare(classifier, data, runs=1, folds=3).to_frame()
    np.testing.assert_allclose(ours["Percent_correct"], 100 * theirs["test_accuracy"])
    if area:
        np.testing.assert_allclose(ours["Area_under_ROC"], theirs["test_roc_auc"])

    method = "predict_proba" if hasattr(classifier, "predict_proba") else "decision_function"
    scores = cross_val_predict(classifier, X, y, cv=list(folds.split(X, y)), method=method)
    labels = cross_val_predict(classifier, X, y, cv=list(folds.split(X, y)))
    last, pooled = max(y), wekarp.evaluate(classifier, data, folds=3)
    expected = roc_auc_score(y == last, scores.reshape(len(y), -1)[:, -1])
    assert pooled.per_class.loc[last, "roc_area"] == pytest.approx(expected)
    assert pooled.percent_correct == pytest.approx(100 * (labels == y).mean())
    assert list(pooled.predictions["predicted"]) == list(labels)


def test_boosting_gives_weights_as_shares():
    glass = wekarp.load(ARFF / "glass.arff")
    tree, shares = wekarp.WekaClassifier("J48"), np.full(len(glass), 1 / len(glass))
    plain = tree.fit(glass.X, glass.y).model_text()
    assert tree.fit(glass.X, glass.y, shares).model_text() == plain
    alone, boosted = (
        wekarp.evaluate(model, glass, folds=5).percent_correct
        for model in (tree, AdaBoostClassifier(tree, n_estimators=10, random_state=0))
    )
    assert boosted >= alone > 60


def test_bagging_leaves_rows_out_by_a_weight_of_zero():
    glass = wekarp.load(ARFF / "glass.arff")
    X, y = glass.X.to_numpy(), glass.y.to_numpy(str)
    bag = BaggingClassifier(wekarp.IB1(frozen_ranges=True), 25, oob_score=True, random_state=0)
    assert 0.6 < bag.fit(X, y).oob_score_ < 0.8
    rows = np.unique(bag.estimators_samples_[0])
    alone = wekarp.IB1(frozen_ranges=True).fit(X[rows], y[rows])
    assert list(bag.classes_[bag.estimators_[0].predict(X)]) == list(alone.predict(X))


@pytest.mark.parametrize(
    ("model", "prepare"),
    [
        (make_pipeline(StandardScaler(), wekarp.IB1()), lambda X: pd.get_dummies(X, dtype=float)),
        (
            VotingClassifier(
                [("a", wekarp.NaiveBayes()), ("b", LogisticRegression())], voting="soft"
            ),
            lambda X: pd.get_dummies(X, dtype=float),
        ),
        (make_pipeline(FunctionTransformer(lambda X: X[["crime"]]), wekarp.IB1()), pd.DataFrame),
    ],
)
def test_labels_reach_a_model_only_if_it_can_read_them(model, prepare):
    vote = wekarp.load(ARFF / "vote.arff")
    folds = list(wekarp.WekaKFold(3).split(vote.X, vote.y))
    expected = cross_val_predict(model, prepare(vote.X), vote.y.astype(str), cv=folds)
    assert list(wekarp.evaluate(model, vote, folds=3).predictions["predicted"]) == list(expected)
