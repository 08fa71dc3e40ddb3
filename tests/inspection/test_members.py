import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn import ensemble
from sklearn.decomposition import PCA
from sklearn.metrics import cohen_kappa_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from support import ARFF

import wekarp
from wekarp import diagnostics
from wekarp.plots.style import detached_axes


@pytest.fixture(scope="module")
def halves():
    data = wekarp.load(ARFF / "glass.arff")
    return (data.X[::2], data.y[::2]), (data.X[1::2], data.y[1::2])


def test_members_predictions_kappas_and_distances(halves):
    (X, y), (test, actual) = halves
    model = wekarp.RandomProjectionEnsemble(n_estimators=4).fit(X, y)
    alone = [
        wekarp.IB1().fit(X.to_numpy() @ m.T, y).predict(test.to_numpy() @ m.T)
        for m in model.components_
    ]
    assert (alone == diagnostics.member_predictions(model, test).to_numpy().T).all()
    points = diagnostics.kappa_error(model, test, actual)
    assert len(points) == 6
    for a, b, kappa, error in points.itertuples(index=False):
        assert kappa == pytest.approx(cohen_kappa_score(alone[a], alone[b]))
        assert error == pytest.approx(np.mean([alone[a] != actual, alone[b] != actual]))
    before, after = pdist(test), pdist(test @ model.components_[2].T)
    ratios = diagnostics.distance_distortion(model, test)[2]
    np.testing.assert_allclose(ratios, after[before > 0] / before[before > 0])
    drawn = wekarp.plots.kappa_error(model, test, actual, ax=detached_axes()).collections[0]
    np.testing.assert_allclose(drawn.get_offsets(), points[["kappa", "error"]] * [1, 100])


@pytest.mark.parametrize(
    "scheme",
    [
        "RandomProjectionEnsemble -I {}",
        "Bagging -I {} -W IB1",
        "RandomSubSpace -I {} -W NaiveBayes",
        "TopFeaturesClassifier -W RandomOracleEnsemble -- -I {} -vote average",
    ],
)
def test_accuracy_by_size_equals_smaller_ensembles(halves, scheme):
    train, test = halves
    models = [wekarp.from_scheme(scheme.format(size)).fit(*train) for size in range(1, 6)]
    curve = diagnostics.accuracy_by_size(models[-1], *test)["ensemble"]
    assert list(curve) == pytest.approx([100 * model.score(*test) for model in models])


@pytest.mark.parametrize(
    ("scheme", "own"),
    [
        ("J48", {"tree"}),
        ("RandomOracleEnsemble", {"accuracy-by-size", "kappa-error"}),
        ("RandomProjectionEnsemble", {"accuracy-by-size", "kappa-error", "distance-distortion"}),
        (
            "FilteredClassifier -W AdaptiveProjectionEnsemble -- -I 3",
            {"accuracy-by-size", "kappa-error", "distance-distortion"},
        ),
    ],
)
@pytest.mark.slow
def test_evaluate_saves_the_plots(cli, tmp_path, scheme, own):
    run = cli(
        "evaluate", ARFF / "labor.arff", "-W", scheme, "--split", 66, "--plots", tmp_path / "p"
    )
    assert run.status == 0
    found = {path.stem: path.read_bytes()[:4] for path in tmp_path.glob("p/*.pdf")}
    usual = {"calibration", "confusion-matrix", "precision-recall", "roc"}
    assert found == dict.fromkeys(usual | own, b"%PDF")


def test_a_classifier_without_members_is_refused(halves):
    with pytest.raises(wekarp.SchemeError, match="J48 has no members"):
        diagnostics.member_predictions(wekarp.WekaClassifier("J48").fit(*halves[0]), halves[1][0])


@pytest.mark.parametrize(
    "model",
    [
        ensemble.RandomForestClassifier(7, max_depth=3, random_state=0),
        ensemble.BaggingClassifier(
            GaussianNB(), 7, max_features=0.5, max_samples=20, random_state=0
        ),
        ensemble.BaggingClassifier(wekarp.IB1(), 3, max_features=4, random_state=0),
        ensemble.AdaBoostClassifier(n_estimators=7, random_state=0),
        ensemble.VotingClassifier([("a", GaussianNB()), ("b", wekarp.IB1())], weights=[1, 2]),
        make_pipeline(PCA(3), ensemble.ExtraTreesClassifier(7, max_depth=4, random_state=0)),
        wekarp.TopFeaturesClassifier(ensemble.RandomForestClassifier(7, max_depth=3)),
    ],
    ids=lambda model: type(model).__name__,
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_other_libraries_ensembles_end_at_their_own_accuracy(halves, model):
    (X, y), (test, actual) = halves
    y, actual = (labels.cat.codes + 1 for labels in (y, actual))  # Not their positions.
    model.fit(X, y)
    curve = diagnostics.accuracy_by_size(model, test, actual)
    assert curve["ensemble"].iloc[-1] == pytest.approx(100 * model.score(test, actual))
    members = diagnostics.member_predictions(model, test)
    assert list(curve["member"]) == pytest.approx(
        list(100 * members.eq(list(actual), axis=0).mean())
    )
    kappa = diagnostics.kappa_error(model, test, actual)["kappa"][0]
    assert kappa == pytest.approx(cohen_kappa_score(members[0], members[1]))


@pytest.mark.parametrize(
    "model",
    [OneVsRestClassifier(GaussianNB()), ensemble.GradientBoostingClassifier(n_estimators=2)],
)
def test_members_that_answer_another_question_are_refused(halves, model):
    with pytest.raises(wekarp.SchemeError, match="has no members"):
        diagnostics.member_predictions(model.fit(*halves[0]), halves[1][0])
