"""Configuration strings as trees."""

import pytest

from wekarp.jvm.model import full_scheme
from wekarp.schemes.tree import parse

NESTED = [
    "BayesNet",
    "SMO -K RBFKernel",
    "NaiveBayesMultinomialText",
    "IterativeClassifierOptimizer",
    "RegressionByDiscretization",
    'CVParameterSelection -P "C 0.1 0.5 5" -W J48',
    'AttributeSelectedClassifier -E "WrapperSubsetEval -B RandomTree" -W IBk',
    'FilteredClassifier -F "MultiFilter -F Standardize -F \\"AddNoise -P 5\\"" -W Bagging',
]


@pytest.mark.parametrize("scheme", NESTED)
def test_a_tree_prints_as_weka_printed_it(scheme):
    assert str(parse(full_scheme(scheme))) == full_scheme(scheme)


def test_options_after_the_dashes_belong_to_the_base():
    tree = parse('Meta -S -7 -F "Sieve -Z 5" -W Outer -- -I 2 -W Inner -- -K')
    assert [node.name for node in tree.walk()] == ["Meta", "Sieve", "Outer", "Inner"]
    assert [node.words() for node in tree.walk()][1::2] == [["-Z", "5"], ["-K"]]
    assert tree.get("-S").value == "-7"
