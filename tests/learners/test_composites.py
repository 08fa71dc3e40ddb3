"""Weights, groups and texts on their way into scikit-learn's models, and choices on the way out."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import AdaBoostClassifier, VotingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import LinearSVC
from support import ARFF, SAMPLES

import wekarp

WINE = wekarp.load(ARFF / "wine.arff")
WEIGHTED = wekarp.Dataset(WINE.X, WINE.y, weights=np.where(WINE.y.cat.codes == 1, 500, 0.5))


def shares(model):
    return wekarp.evaluate(model, WEIGHTED, folds=2).predictions.iloc[:, 4:].to_numpy()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "wrap",
    [
        lambda model: make_pipeline(FunctionTransformer(), model),
        lambda model: GridSearchCV(model, {}, cv=2),
        lambda model: GridSearchCV(make_pipeline(model), {}, cv=2, scoring="balanced_accuracy"),
        lambda model: VotingClassifier([("only", model)], voting="soft"),
    ],
    ids=["pipeline", "search", "both", "vote"],
)
@pytest.mark.parametrize("model", [wekarp.NaiveBayes(), GaussianNB()], ids=repr)
def test_weights_reach_a_wrapped_model(wrap, model):
    np.testing.assert_allclose(shares(wrap(model)), shares(model), atol=1e-9)


@pytest.mark.parametrize(
    "model",
    [KNeighborsClassifier(), make_pipeline(StandardScaler(), KNeighborsClassifier())],
    ids=repr,
)
def test_weights_that_cannot_reach_a_model_are_reported(model):
    with pytest.warns(wekarp.WekarpWarning, match="cannot reach KNeighborsClassifier"):
        shares(model)


def test_a_model_that_cannot_route_still_runs():
    model = make_pipeline(AdaBoostClassifier(n_estimators=2, random_state=0))
    with pytest.warns(wekarp.WekarpWarning, match="cannot reach"):
        assert shares(model).shape == (178, 3)


def test_groups_reach_an_inner_search_and_its_choices_are_kept():
    groups, outer = np.arange(178) % 9, GroupKFold(3)
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 5, 15]}, cv=GroupKFold(2))
    results = wekarp.compare({"tuned": search}, WINE, cv=outer, groups=groups)
    X, y = WINE.X.to_numpy(), WINE.y.astype(int).to_numpy()
    best, right = [], []
    for train, test in outer.split(X, y, groups):
        search.fit(X[train], y[train], groups=groups[train])
        best.append(search.best_params_["n_neighbors"])
        right.append(search.score(X[test], y[test]) * len(test))
    assert list(results.chosen("tuned")["n_neighbors"]) == best
    pooled = wekarp.evaluate(search, WINE, cv=outer, groups=groups)
    assert pooled.statistics["correct"] == pytest.approx(sum(right))


def test_selected_features_are_kept_by_name():
    schemes = {
        "sklearn": make_pipeline(StandardScaler(), SelectKBest(k=3), GaussianNB()),
        "ours": "TopFeaturesClassifier -N 3 -R anova -W NaiveBayes",
        "weka": 'AttributeSelectedClassifier -E InfoGainAttributeEval -S "Ranker -N 3" -W ZeroR',
        "twin": "TopFeaturesClassifier -N 3 -R InfoGain -W ZeroR",
    }
    results = wekarp.compare(schemes, WINE, runs=1, folds=2)
    found = {name: list(map(set, results.chosen(name)["features"])) for name in schemes}
    expected = [
        set(SelectKBest(k=3).fit(WINE.X.iloc[rows], WINE.y.iloc[rows]).get_feature_names_out())
        for rows, _ in wekarp.WekaKFold(2).split(WINE.X, WINE.y)
    ]
    assert found["sklearn"] == found["ours"] == expected
    assert found["weka"] == found["twin"]


def test_a_vectoriser_gets_the_one_column_of_text():
    data = wekarp.load(SAMPLES / "cases" / "text-a.arff")
    model, texts = make_pipeline(TfidfVectorizer(), LinearSVC()), list(data.X.iloc[:, 0])
    expected = cross_val_score(model, texts, data.y, cv=wekarp.WekaKFold(3)).mean()
    assert wekarp.compare(model, data, runs=1, folds=3).means().iloc[0, 0] == pytest.approx(
        100 * expected
    )
    wider = pd.concat([pd.Series(1.0, data.X.index, name="size"), data.to_frame()], axis=1)
    with pytest.raises(wekarp.DataError, match=r"also has 'size'.*--ignore"):
        wekarp.compare(model, wider, text=[data.X.columns[0]])
