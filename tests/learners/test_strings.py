import pytest

import wekarp
from wekarp import from_scheme, to_scheme
from wekarp.learners.walks import shifted

META = "weka.classifiers.meta."
IB1 = "weka.classifiers.lazy.FastIB1"
BAYES = "weka.classifiers.bayes.NaiveBayes"


@pytest.mark.parametrize(
    ("estimator", "scheme"),
    [
        (wekarp.IB1(frozen_ranges=True), f"{IB1} -frozen-ranges"),
        (wekarp.WekaClassifier("J48"), "weka.classifiers.trees.J48 -C 0.25 -M 2"),
        (wekarp.Bagging(wekarp.IB1()), f"{META}Bagging -P 100 -S 1 -num-slots 1 -I 10 -W {IB1}"),
        (
            wekarp.RandomSubSpace(wekarp.NaiveBayes(discretize=True), max_features=50),
            f"{META}RandomSubSpace -P 50.0 -S 1 -num-slots 1 -I 10 -W {BAYES} -- -D",
        ),
        (
            wekarp.RandomProjectionEnsemble(),
            f"{META}RandomProjectionEnsemble -I 10 -P 50 -D gaussian -scale none -S 1 -W {IB1}",
        ),
        (
            wekarp.TopFeaturesClassifier(),
            f"{META}TopFeaturesClassifier -P 70 -R t-test -W {META}RandomOracleEnsemble -- "
            f"-I 10 -O linear -S 1 -W {BAYES}",
        ),
    ],
)
def test_an_estimator_spells_itself_and_reads_back(estimator, scheme):
    assert to_scheme(estimator) == scheme
    assert type(from_scheme(scheme)) is type(estimator)
    assert to_scheme(from_scheme(scheme)) == scheme


def test_every_option_survives_nesting():
    projection = wekarp.RandomProjectionEnsemble(
        wekarp.Bagging(wekarp.IB1(frozen_ranges=True), n_estimators=2, bag_percent=80),
        percent=12.5,
        n_components=3,
        distribution="bernoulli",
        scale="minmax",
        voting="average",
        random_state=-7,
    )
    oracle = wekarp.RandomOracleEnsemble(projection, oracle="mixed", n_estimators=4)
    adaptive = wekarp.AdaptiveProjectionEnsemble(oracle, n_candidates=2)
    model = wekarp.TopFeaturesClassifier(adaptive, percent="auto", ranker="anova")
    assert repr(from_scheme(to_scheme(model))) == repr(model)


@pytest.mark.parametrize(
    ("short", "part"),
    [
        ("Logistic", "weka.classifiers.functions.Logistic -R"),
        ("weka.classifiers.lazy.IB1", IB1),
        ("Bagging -W FilteredClassifier -- -W Logistic", "-W weka.classifiers.functions.Logistic"),
        ('Vote -B IB1 -B "Bagging -W IB1"', f'-I 10 -W {IB1}"'),
        ("RandomOracleEnsemble -- -K", f"-W {BAYES} -- -K"),
        ("RandomOracleEnsemble -batch-size 7 -I 3", "-I 3 -O linear"),
        ('TopFeaturesClassifier -R "ReliefF -K 5"', 'ReliefFAttributeEval -M -1 -D 1 -K 5" -W'),
    ],
)
def test_short_names_resolve_at_any_depth(short, part):
    assert part in to_scheme(from_scheme(short))


def test_options_that_no_parameter_holds_are_kept():
    model = from_scheme("Bagging -O -W IB1")
    assert isinstance(model, wekarp.WekaClassifier)
    assert " -O " in to_scheme(model)


@pytest.mark.parametrize(
    ("scheme", "message"),
    [
        ("", "empty"),
        ("NaiveBays", "Did you mean NaiveBayes"),
        ("Bagging -W Nothing", "no classifier named 'Nothing'"),
        ("J48 -Z", "unknown option -Z.*takes"),
        ("J48 -C much", "expected a number"),
        ('Vote -B "IB1', "quotation mark"),
        ("java.lang.Thread", "no classifier named"),
        ("RandomProjectionEnsemble -K", "no option -K.*follow --"),
        ("RandomProjectionEnsemble -I 0", r"n_estimators \(-I\).*at least 1 and.*; got 0"),
        ("RandomProjectionEnsemble -I", "needs a value"),
        ("RandomProjectionEnsemble -I 2 -I 3", "twice"),
        ("RandomProjectionEnsemble -P nan", "percentage"),
        ("RandomOracleEnsemble -O round", "'linear', 'spherical' or 'mixed', .*; got 'round'"),
        ("TopFeaturesClassifier -R gini", "t-test, anova"),
        ("TopFeaturesClassifier -R PrincipalComponents", "makes new features"),
        ("Bagging -W AdaptiveProjectionEnsemble", "exists in Java"),
    ],
)
def test_a_bad_scheme_names_its_fault(scheme, message):
    with pytest.raises(wekarp.SchemeError, match=message):
        from_scheme(scheme)


def test_a_whole_fraction_of_features_is_refused_as_ambiguous():
    with pytest.raises(wekarp.SchemeError, match="ambiguous"):
        to_scheme(wekarp.RandomSubSpace(max_features=1.0))


def test_reseeding_reaches_the_seed_wherever_it_is():
    for scheme in "RandomForest", "Bagging", "TopFeaturesClassifier", "RandomProjectionEnsemble":
        assert "-S 1001" in to_scheme(shifted(from_scheme(scheme), 1000))
