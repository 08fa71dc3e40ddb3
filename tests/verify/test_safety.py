"""A saved file names classes, which must do no more than learn from the data."""

import random
import re
from collections import Counter

import pytest
from support import ARFF, SAMPLES

import wekarp
from wekarp import SchemeError, WekarpError
from wekarp.jvm.calls import java
from wekarp.jvm.classes import classes_containing, is_a
from wekarp.jvm.model import JavaModel
from wekarp.jvm.options import command_line, join_options, make
from wekarp.verify import safety
from wekarp.verify.filters import recover_filters, split_relation
from wekarp.verify.safety import check_harmless

BUFFER = (SAMPLES / "gui" / "explorer-naivebayes-iris-predictions.txt").read_text()
RESULTS = (SAMPLES / "gui" / "experimenter-split.csv").read_text()
NAIVE_BAYES = "weka.classifiers.bayes.NaiveBayes"
META = "weka.classifiers.meta"
FILTERS = "weka.filters.unsupervised.attribute"


@pytest.mark.parametrize(
    ("scheme", "named"),
    [
        ("weka.classifiers.misc.SerializedClassifier -model m", "SerializedClassifier"),
        ("Bagging -W SerializedClassifier -- -model m", "SerializedClassifier"),
        ('Stacking -B "izedClassifier -model m"', "SerializedClassifier"),
        ("InputMappedClassifier -L m -W J48", "InputMappedClassifier -L"),
        ("Bagging -P 100 -W Vote -- -P m", "Vote -P"),
        ('Stacking -B "Bagging -W Vote -- -P m"', "Vote -P"),
        ('CVParameterSelection -P "P 1 2 2" -W Vote', "Vote -P"),
        ("CostSensitiveClassifier -C costs", "CostSensitiveClassifier -C"),
        ("BayesNet -B net.xml", "BayesNet -B"),
        ("MultilayerPerceptron -G", "MultilayerPerceptron -G"),
        ('SMO -K "PrecomputedKernelMatrixKernel -M m"', "PrecomputedKernelMatrixKernel"),
        ('FilteredClassifier -F "AddClassification -serialized m"', "AddClassification"),
        ('FilteredClassifier -F "StringToWordVector -dictionary out"', "StringToWordVector"),
        ('FilteredClassifier -F "MathExpression -E \\"java (A)\\""', "java"),
        ('TopFeaturesClassifier -R "ClassifierAttributeEval -B Vote -- -P m"', "Vote -P"),
        ("Bagging -W weka.core.converters.ArffSaver", "ArffSaver"),
    ],
)
def test_schemes_that_reach_outside_are_refused(scheme, named):
    with pytest.raises(SchemeError, match=f"it uses .*{named}"):
        check_harmless(scheme)


@pytest.mark.parametrize(
    "scheme",
    [
        'Bagging -P 100 -W Vote -- -B "Bagging -P 50"',
        'CostSensitiveClassifier -cost-matrix "[0 1; 2 0]" -W J48 -- -C 0.25',
        "InputMappedClassifier -I -trim -W MultilayerPerceptron -- -L 0.3",
        "Vote -B J48 -B OneR",
    ],
)
def test_a_flag_of_the_same_name_elsewhere_is_allowed(scheme):
    check_harmless(command_line(make("classifier", scheme)))


def everything_in_the_gui(kind, base):
    names = sorted(set(classes_containing(base.rpartition(".")[0])))
    names = [name for name in names if is_a(name, base) and "$" not in name]
    parts = [make(kind, name) for name in names if ".pmml." not in name and has_no_arguments(name)]
    assert len(parts) > 50
    return parts


def has_no_arguments(name):
    return any(not each.getParameterCount() for each in java(name).class_.getConstructors())


def test_wekas_defaults_are_allowed_but_for_those_that_can_reach_outside():
    refused = set()
    for part in [
        *everything_in_the_gui("classifier", "weka.classifiers.Classifier"),
        *everything_in_the_gui("filter", "weka.filters.Filter"),
    ]:
        try:
            check_harmless(command_line(part))
        except SchemeError:
            refused.add(str(part.getClass().getSimpleName()))
    assert refused == {
        "AddUserFields",
        "BIFReader",
        "BayesNetGenerator",
        "CostSensitiveClassifier",
        "FixedDictionaryStringToWordVector",
        "OrdinalToNumeric",
        "ReplaceMissingWithUserConstant",
        "SerializedClassifier",
    }


@pytest.mark.slow
def test_a_filters_default_options_are_recovered_from_a_relation_or_it_is_refused():
    refused = set()
    for step in everything_in_the_gui("filter", "weka.filters.Filter"):
        name = str(step.getClass().getName())
        suffix = name + "".join(str(option).strip() for option in step.getOptions())
        try:
            (recovered,) = recover_filters(split_relation(f"data-{suffix}")[1])
        except WekarpError:
            refused.add(name.rpartition(".")[2])
        else:
            assert command_line(make("filter", recovered)) == command_line(step)
    assert refused == {
        "AddUserFields",
        "ClusterMembership",
        "FixedDictionaryStringToWordVector",
        "OrdinalToNumeric",
        "PartitionMembership",
        "ReplaceMissingWithUserConstant",
    }


@pytest.mark.parametrize(
    "name", ["java.lang.ProcessBuilder", "weka.core.converters.ArffSaver", f"{FILTERS}.Remove"]
)
def test_a_scheme_must_be_a_classifier(cli, tmp_path, name):
    for text in BUFFER, RESULTS:
        (tmp_path / "saved").write_text(text.replace(NAIVE_BAYES, name))
        outcome = cli("verify", tmp_path / "saved", ARFF)
        assert outcome.status == 2
        assert name.rpartition(".")[2] in outcome.err


def test_a_saved_file_writes_nothing(cli, tmp_path):
    written = tmp_path / "words"
    in_relation = f"Relation: iris-{FILTERS}.StringToWordVector-Rfirst-dictionary{written}"
    in_scheme = f'{META}.FilteredClassifier -F "{FILTERS}.StringToWordVector -dictionary {written}"'
    for text in (
        BUFFER.replace("Relation:     iris", in_relation),
        BUFFER.replace(NAIVE_BAYES, in_scheme),
    ):
        (tmp_path / "saved.txt").write_text(text)
        outcome = cli("verify", tmp_path / "saved.txt", ARFF)
        assert outcome.status == 2
        assert "StringToWordVector -dictionary, which would read or write a file" in outcome.err
    assert not written.exists()


def test_a_double_dash_as_a_value_hides_nothing(cli, tmp_path):
    victim, cases = tmp_path / "victim.txt", SAMPLES / "cases"
    victim.write_text("mine")
    text = (cases / "writes-a-file-a.txt").read_text().replace("victim.txt", victim.as_posix())
    (tmp_path / "saved.txt").write_text(text)
    outcome = cli("verify", tmp_path / "saved.txt", cases / "verify-csv-na-a.csv")
    assert (outcome.status, victim.read_text()) == (2, "mine")


@pytest.mark.parametrize("word", ["or", "file", "reader"])
def test_a_word_that_ends_a_class_name_is_harmless(word):
    configuration = f"{FILTERS}.Add -N {word}"
    check_harmless(configuration)
    assert make("filter", configuration).getAttributeName() == word


@pytest.mark.parametrize("screened", [True, False])
def test_no_mutation_of_the_options_touches_a_file(tmp_path, monkeypatch, screened):
    """The built object is a guard by itself, even if the screen of the text were to fail."""
    if not screened:
        monkeypatch.setattr(safety, "_screen", lambda configuration: None)
    victim, rng = tmp_path / "victim.txt", random.Random(1)
    victim.write_text("mine")
    rows = wekarp.load(SAMPLES / "cases" / "text-a.arff").table.instances()
    noise = ["--", "-P", "-P --", "-L", "-C", '""', "-P or", "-stopwords-handler Null", "-P -W"]
    fates = Counter()
    for _ in range(120):
        words = [*rng.choices(noise, k=rng.randrange(4)), f'-dictionary "{victim.as_posix()}"']
        rng.shuffle(words)
        name = rng.choice(["StringToWordVector", f"{FILTERS}.StringToWordVector", "ToWordVector"])
        step = " ".join([name, *words[rng.random() < 0.2 :]])
        if rng.random() < 0.3:
            step = join_options(["weka.filters.MultiFilter", "-F", step])
        scheme = join_options(["FilteredClassifier", "-F", step, "-W", "ZeroR"])
        scheme = rng.choice([scheme, join_options(["Vote", "-B", scheme])])
        try:
            check_harmless(scheme)
            JavaModel.fit(scheme, rows)
            fates["trained"] += 1
        except WekarpError as error:
            fates["refused" if "it uses" in str(error) else "invalid"] += 1
        assert (list(tmp_path.iterdir()), victim.read_text()) == ([victim], "mine"), scheme
    assert min(fates["trained"], fates["refused"]) > 0


def test_a_file_that_is_too_long_to_be_output_is_refused(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("WEKARP_MAX_VALUES", "100000")
    (tmp_path / "long.txt").write_text(BUFFER + " " * 100_000)
    outcome = cli("verify", tmp_path / "long.txt", ARFF / "iris.arff")
    assert (outcome.status, "more than 100,000 characters" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(Relation: +iris)", r"\1" + f"-{FILTERS}.Normalize-S1.0-T0.0" * 2000),
        (NAIVE_BAYES, f'FilteredClassifier -F "MultiFilter{" -F Normalize" * 1998}"'),
    ],
    ids=["relation", "scheme"],
)
def test_thousands_of_filters_are_refused(cli, tmp_path, old, new):
    (tmp_path / "b.txt").write_text(re.sub(old, new, BUFFER))
    outcome = cli("verify", tmp_path / "b.txt", ARFF / "iris.arff")
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert "2,000" in outcome.err
