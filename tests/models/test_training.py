"""What train writes, predict opens; or else train says so before the work."""

import gzip
import io
import shutil
import subprocess
import zipfile

import pandas as pd
import pytest
from support import ARFF, SAMPLES, require, run_python

import wekarp
from wekarp.jvm.calls import java
from wekarp.jvm.locate import class_path
from wekarp.models import training

CASES = SAMPLES / "cases"
CALLS_JAVA = 'FilteredClassifier -F "NumericTransform -C weka.core.Utils -M log2 -R 1" -W J48'
WRAPPER = """package weka.classifiers.functions;
public class %s extends weka.classifiers.rules.ZeroR {
  private Object model;
  public void buildClassifier(weka.core.Instances rows) throws Exception {
    super.buildClassifier(rows);
    model = new %s();
  }
}"""
LIBRARY = "package %s; public class %s implements java.io.Serializable {}"


@pytest.mark.parametrize("name", ["m.model", "m.wekarp"])
@pytest.mark.parametrize("handler", ["WordsFromFile", "RegExpFromFile"])
def test_a_model_keeps_its_stop_words_and_needs_their_file_no_more(cli, tmp_path, name, handler):
    words, data = tmp_path / "words.txt", CASES / "stop-words-a.arff"
    shutil.copy(CASES / "stop-words-a.txt", words)
    vectors = f'StringToWordVector -stopwords-handler \\"{handler} -stopwords {words.as_posix()}\\"'
    scheme = f'FilteredClassifier -F "{vectors}" -W NaiveBayesMultinomial'
    assert cli("train", data, "-W", scheme, "-o", tmp_path / name).status == 0
    words.write_text("other\n")
    found = pd.read_csv(io.StringIO(cli("predict", tmp_path / name, data).out))
    assert found["p_liked"][0] == pytest.approx(0.65394, abs=5e-6)  # As WEKA's -l with -T gives.


def test_a_compressed_model_goes_both_ways(cli, tmp_path, monkeypatch):
    path = tmp_path / "m.model.gz"
    assert cli("train", ARFF / "iris.arff", "-W", "J48", "-o", path).status == 0
    stream = java("java.io.ByteArrayInputStream")(gzip.decompress(path.read_bytes()))
    # python-weka-wrapper3 takes two objects and no more.
    tree, header = java("weka.core.SerializationHelper").readAll(stream)
    assert (tree.measureNumLeaves(), header.numClasses()) == (5, 3)
    iris = wekarp.load(ARFF / "iris.arff")
    assert wekarp.load_model(path).score(iris.X, iris.y) == 0.98
    monkeypatch.setattr("wekarp.data.limits.Limit.text", path.stat().st_size)
    with pytest.raises(wekarp.DataError, match="too large"):
        wekarp.load_model(path)


def test_what_predict_would_refuse_is_known_before_the_work(cli, tmp_path, monkeypatch):
    sizes, fit = [], training.fit_table
    monkeypatch.setattr(training, "fit_table", lambda x, y: sizes.append(len(y)) or fit(x, y))
    outcome = cli("train", ARFF / "iris.arff", "-W", CALLS_JAVA, "-o", tmp_path / "m.wekarp")
    assert (outcome.status, list(tmp_path.iterdir())) == (2, [])
    assert ("the Java class weka.core.Utils" in outcome.err, max(sizes) <= 50) == (True, True)
    with pytest.warns(wekarp.WekarpWarning, match="for WEKA alone") as caught:
        cli("train", ARFF / "iris.arff", "-W", CALLS_JAVA, "-o", tmp_path / "m.model")
    assert len(caught) == 1
    assert "use it in WEKA" in cli("predict", tmp_path / "m.model", ARFF / "iris.arff").err


@pytest.mark.slow
def test_schemes_from_a_weka_package(tmp_path):
    """The package stands in for LibSVM: a classifier whose model is of its library's class."""
    require(shutil.which("javac"), "a JDK")
    sources = {
        "LibSVM": WRAPPER % ("LibSVM", "libsvm.svm_model"),
        "Other": WRAPPER % ("Other", "elsewhere.Engine"),
        "svm_model": LIBRARY % ("libsvm", "svm_model"),
        "Engine": LIBRARY % ("elsewhere", "Engine"),
    }
    for name, text in sources.items():
        (tmp_path / f"{name}.java").write_text(text)
    weka = next(jar for jar in class_path() if jar.name == "weka.jar")
    line = ["javac", "--release", "11", "-cp", weka, "-d", "built", *tmp_path.glob("*.java")]
    subprocess.run(line, cwd=tmp_path, check=True)
    package = tmp_path / "home" / "packages" / "LibSVM"
    (package / "lib").mkdir(parents=True)
    (package / "Description.props").write_text("PackageName=LibSVM\nVersion=1.0.0\n")
    for file in (tmp_path / "built").rglob("*.class"):
        name = file.relative_to(tmp_path / "built")
        jar = package / ("LibSVM.jar" if name.parts[0] == "weka" else "lib/library.jar")
        with zipfile.ZipFile(jar, "a") as archive:
            archive.write(file, name)
    script = (
        "import sys, wekarp.cli\n"
        "for line in 'train D -W LibSVM -o m.model', 'predict m.model D',"
        " 'train D -W Other -o o':\n"
        "    words = [sys.argv[1] if word == 'D' else word for word in line.split()]\n"
        "    wekarp.cli.app(words, standalone_mode=False)"
    )
    env = {"WEKARP_PACKAGES": str(tmp_path / "home")}
    run = run_python("-c", script, ARFF / "iris.arff", env=env, cwd=tmp_path)
    assert "150,Iris-setosa,0.333" in run.stdout, run.stderr
    assert "cannot be saved: it holds elsewhere.Engine" in run.stderr
    assert not (tmp_path / "o").exists()
