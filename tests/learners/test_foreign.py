"""scikit-learn's classifiers as schemes and as bases."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from support import ARFF

import wekarp
from wekarp.learners.foreign import as_learner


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
    keys = [as_learner(make_pipeline(SVC(C=c))).scheme_key() for c in (1, 1, 2)]
    assert keys[0] == keys[1] != keys[2]
    assert keys[0][0] == "sklearn.pipeline.Pipeline"
