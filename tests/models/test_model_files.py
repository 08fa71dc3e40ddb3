"""Saving and opening models."""

import gzip
import io
import json
import pickle
import zipfile
from importlib.util import find_spec

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier
from support import ARFF, SAMPLES, require, run_python

import wekarp
from wekarp import DataError, SchemeError
from wekarp.jvm.calls import java
from wekarp.learners.strings import as_regressor
from wekarp.models.files import FORMAT_VERSION

# Each released format has a folder of models, and of what they predicted when they were made.
STORED = SAMPLES / "models"
SCHEMES = {
    "ib1": "IB1",
    "naive-bayes": "NaiveBayes -K",
    "bagging": "Bagging -I 2 -W IB1",
    "subspace": "RandomSubSpace -I 2 -W IB1",
    "j48": "J48",
    "projection": "RandomProjectionEnsemble -I 3 -scale standard",
    "oracle": "RandomOracleEnsemble -I 4 -O mixed -vote average",
    "top-features": "TopFeaturesClassifier -P 50 -W RandomOracleEnsemble -- -I 2",
    "adaptive": "AdaptiveProjectionEnsemble -I 3 -C 2",
    "twins": "Bagging -I 2 -W TopFeaturesClassifier -- -W RandomProjectionEnsemble -- -I 2 "
    "-W RandomOracleEnsemble -- -I 2 -O mixed",
}
# From format 3 on. Those with a class named here predict that number.
LATER_SCHEMES = {
    "ibk": ("IBk -K 3", None),
    "boosted": ("AutoEnsemble -boost", None),
    "m5p": ("M5P", "duration"),
    "projection-regressor": ("RandomProjectionEnsemble -I 2 -W IBk", "duration"),
    "oracle-regressor": ("RandomOracleEnsemble -I 2 -W REPTree", "duration"),
    "top-features-regressor": ("TopFeaturesClassifier -R ReliefF -W IBk", "duration"),
    "twins-regressor": (
        "Bagging -I 2 -W RandomOracleEnsemble -- -I 2 -W RandomProjectionEnsemble -- -I 2 -W IBk",
        "duration",
    ),
}
OTHER_SCHEMES = ["SMO", "Logistic", "RandomForest -I 3", "JRip", "IBk -K 3", "AdaBoostM1", "PART"]


@pytest.fixture(scope="module")
def labor():
    return wekarp.load(ARFF / "labor.arff")


def fitted(scheme, data):
    return wekarp.from_scheme(scheme).fit(data.X[:40], data.y[:40])


@pytest.mark.slow
def test_a_new_process_predicts_exactly_as_before(labor, tmp_path):
    expected = {}
    for number, scheme in enumerate([*SCHEMES.values(), *OTHER_SCHEMES]):
        model = fitted(scheme, labor)
        expected[str(number)] = [wekarp.to_scheme(model), model.predict_proba(labor.X).tolist()]
        wekarp.save_model(model, tmp_path / f"{number}.wekarp")
    script = (
        "import json, pathlib, sys, wekarp\n"
        "X = wekarp.load(sys.argv[1]).X\n"
        "models = {p.stem: wekarp.load_model(p) for p in pathlib.Path().iterdir()}\n"
        "print(json.dumps({name: [wekarp.to_scheme(m), m.predict_proba(X).tolist()]"
        " for name, m in models.items()}))"
    )
    run = run_python("-c", script, ARFF / "labor.arff", cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout) == expected


@pytest.mark.parametrize("name", SCHEMES)
@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_models_of_every_released_format_open(labor, version, name):
    folder = STORED / f"format-{version}"
    expected = json.loads((folder / "probabilities.json").read_text())[name]
    found = wekarp.load_model(folder / f"{name}.wekarp").predict_proba(labor.X)
    # Java's exp may differ in its last digit between processors.
    np.testing.assert_allclose(found, expected, rtol=1e-12)


def later_answers(model, target):
    X = wekarp.load(ARFF / "labor.arff", target=target).X
    return model.predict_proba(X) if target is None else model.predict(X)


@pytest.mark.parametrize("name", LATER_SCHEMES)
@pytest.mark.parametrize("version", range(3, FORMAT_VERSION + 1))
def test_regressors_and_other_later_models_open(version, name):
    require(name != "boosted" or find_spec("lightgbm"), "the extra boost")
    folder = STORED / f"format-{version}"
    expected = json.loads((folder / "probabilities.json").read_text())[name]
    found = later_answers(wekarp.load_model(folder / f"{name}.wekarp"), LATER_SCHEMES[name][1])
    np.testing.assert_allclose(found, expected, rtol=1e-12, atol=1e-12)


def test_labels_keep_their_type(tmp_path):
    wekarp.save_model(wekarp.IB1().fit([[0], [9]], [7, 3]), tmp_path / "m.wekarp")
    assert wekarp.load_model(tmp_path / "m.wekarp").predict([[1], [8]]).tolist() == [7, 3]


def test_what_has_no_configuration_string_or_is_not_fitted_is_refused(labor, tmp_path):
    foreign = wekarp.RandomProjectionEnsemble(DecisionTreeClassifier()).fit(labor.X, labor.y)
    for model, cause in (foreign, "pickle instead"), (wekarp.IB1(), "not fitted"):
        with pytest.raises(SchemeError, match=cause):
            wekarp.save_model(model, tmp_path / "m.wekarp")
    assert not list(tmp_path.iterdir())


def altered(name, suffix, change):
    """Return a stored model in which the parts with a suffix are changed."""
    content = io.BytesIO()
    with (
        zipfile.ZipFile(STORED / "format-1" / f"{name}.wekarp") as source,
        zipfile.ZipFile(content, "w") as target,
    ):
        for part in source.namelist():
            stored = source.read(part)
            target.writestr(part, change(stored) if part.endswith(suffix) else stored)
    return content.getvalue()


def serialised(name):
    return bytes(java("weka.classifiers.FittedModel").serialise(java(name)()))


def pickled_array(_):
    content = io.BytesIO()
    np.save(content, np.array([{}], dtype=object))
    return content.getvalue()


def boastful_array(_):
    content = io.BytesIO()
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**13,)}
    np.lib.format.write_array_header_1_0(content, header)
    return content.getvalue()


def nested_sets():
    """Each pair of sets holds the next pair, so that hashing the first visits 2**60 of them."""
    root = first = java("java.util.HashSet")()
    second = java("java.util.HashSet")()
    for _ in range(60):
        pair = java("java.util.HashSet")(), java("java.util.HashSet")()
        pair[0].add("x")
        for inner in pair:
            first.add(inner)
            second.add(inner)
        first, second = pair
    return bytes(java("weka.classifiers.FittedModel").serialise(root))


def other_ranges(manifest):
    ranges = dict.fromkeys(["min", "max", "low", "high", "missing"], (0,))
    return json.dumps(json.loads(manifest) | {"ranges": ranges})


def too_new(manifest):
    return json.dumps(json.loads(manifest) | {"format_version": FORMAT_VERSION + 1})


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: (STORED / "format-1" / "j48.wekarp").read_bytes()[:-99], "cut short"),
        (lambda: b"", "not a wekarp model"),
        (lambda: pickle.dumps([1]), "looks like a pickle"),
        (lambda: serialised("weka.classifiers.trees.J48"), "no training header"),
        (lambda: altered("j48", ".json", too_new), "Upgrade wekarp"),
        (lambda: altered("j48", ".npy", pickled_array), "damaged"),
        (lambda: altered("j48", ".npy", boastful_array), "claims the shape"),
        (lambda: altered("j48", ".json", other_ranges), "ranges do not fit"),
        (nested_sets, "collections that are nested"),
        (lambda: altered("j48", ".ser", lambda _: nested_sets()), "collections that are nested"),
        (lambda: gzip.compress(b"text"), "holds no WEKA model"),
        (lambda: gzip.compress(serialised("weka.classifiers.trees.J48"))[:-9], "cut short"),
        ((SAMPLES / "cases" / "old-model-a.model").read_bytes, "older WEKA.*Train it again"),
        ((SAMPLES / "cases" / "package-model-a.model").read_bytes, "needs LibSVM.*WEKA package"),
        (
            lambda: altered("j48", ".ser", lambda _: serialised("java.util.PriorityQueue")),
            "holds java.util.PriorityQueue",
        ),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, make, cause):
    (tmp_path / "m.wekarp").write_bytes(make())
    with pytest.raises(DataError, match=cause):
        wekarp.load_model(tmp_path / "m.wekarp")


if __name__ == "__main__":
    # For a new format, once: PYTHONPATH=tests python tests/models/test_model_files.py
    rows, folder = wekarp.load(ARFF / "labor.arff"), STORED / f"format-{FORMAT_VERSION}"
    folder.mkdir()
    models = {name: fitted(scheme, rows) for name, scheme in SCHEMES.items()}
    for name, model in models.items():
        wekarp.save_model(model, folder / f"{name}.wekarp")
    shares = {name: model.predict_proba(rows.X).tolist() for name, model in models.items()}
    for name, (scheme, target) in LATER_SCHEMES.items():
        rows, model = wekarp.load(ARFF / "labor.arff", target=target), wekarp.from_scheme(scheme)
        model = (as_regressor(model) if target else model).fit(rows.X[:40], rows.y[:40])
        wekarp.save_model(model, folder / f"{name}.wekarp")
        shares[name] = later_answers(model, target).tolist()
    (folder / "probabilities.json").write_text(json.dumps(shares) + "\n")
