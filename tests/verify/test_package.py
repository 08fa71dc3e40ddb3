"""The WEKA package, in a WEKA that has nothing else of ours: its command line and its Explorer."""

import os
import shutil
import signal
import subprocess
import zipfile
from pathlib import Path

import pytest
from support import ARFF, require, run_python

import wekarp
from wekarp.jvm.locate import class_path, find_runtime

PREDICTIONS = "weka.classifiers.evaluation.output.prediction"
TOP_FEATURES = "TopFeaturesClassifier -R anova -W RandomOracleEnsemble -- -I 3 -O mixed"


def weka_flags(home):
    return [
        *("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dweka.packageManager.offline=true"),
        *(f"-DWEKA_HOME={home}", "-cp", os.pathsep.join(map(str, class_path()))),
    ]


def run_weka(home, *arguments):
    command = [find_runtime().home / "bin" / "java", *weka_flags(home), *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_wekas_package_manager_installs_what_install_does(cli, tmp_path):
    package, theirs, ours = tmp_path / "p.zip", tmp_path / "theirs", tmp_path / "ours"
    assert cli("weka-package", "-o", package, "--install", "--weka-home", ours).status == 0
    run_weka(theirs, "weka.core.WekaPackageManager", "-offline", "-install-package", package)
    assert files_in(theirs / "packages" / "wekarp") == files_in(ours / "packages" / "wekarp")

    name, *options = wekarp.to_scheme(wekarp.from_scheme(TOP_FEATURES)).split()
    printed = run_weka(theirs, "weka.Run", name, "-t", ARFF / "glass.arff", *options)
    expected = wekarp.evaluate(TOP_FEATURES, ARFF / "glass.arff").statistics_text
    assert expected[expected.index("Correctly") :].split() == (
        printed[printed.rindex("Correctly") :].split()
    )


def test_the_package_offers_ibk_a_search_that_changes_no_prediction(cli, tmp_path):
    cli("weka-package", "--install", "--weka-home", tmp_path)
    output = "-classifications", f"{PREDICTIONS}.CSV -distribution -decimals 17"
    command = "weka.Run", "weka.classifiers.lazy.IBk", "-t", ARFF / "labor.arff", *output
    stock, fast = (
        run_weka(tmp_path, *command, "-K", "5", "-X", "-I", "-A", search)
        for search in ("LinearNNSearch", "FastNNSearch")
    )
    assert stock.count("\n") > 57
    assert fast == stock


def test_the_package_goes_to_the_usual_places(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WEKA_HOME", str(tmp_path / "home"))
    assert cli("weka-package").status == 0
    with zipfile.ZipFile(f"wekarp-{wekarp.__version__}.zip") as package:
        assert sorted(package.namelist()) == ["Description.props", "wekarp.jar"]
    assert [cli("weka-package", "--install").status for _ in range(2)] == [0, 0]
    assert len(files_in(tmp_path / "home" / "packages" / "wekarp")) == 2


def test_places_that_cannot_take_it(cli, tmp_path):
    data = tmp_path / "data.arff"
    data.write_text("precious")
    for flags, message in [
        (["-o", data], "must end in .zip"),
        (["-o", tmp_path / "none" / "p.zip"], "there is no folder"),
        (["--install", "--weka-home", data], "Cannot make"),
        (["--weka-home", tmp_path], "Add --install"),
    ]:
        outcome = cli("weka-package", *flags)
        assert outcome.status == 2
        assert message in outcome.err
    assert data.read_text() == "precious"


def test_wekarp_runs_with_its_own_package_loaded(cli, tmp_path):
    cli("weka-package", "--install", "--weka-home", tmp_path)
    command = [
        "evaluate",
        ARFF / "iris.arff",
        "-W",
        "Bagging -I 2 -W RandomOracleEnsemble",
        "--json",
    ]
    loaded = run_python("-m", "wekarp", *command, env={"WEKARP_PACKAGES": str(tmp_path)})
    assert (loaded.stdout, loaded.stderr) == (cli(*command).out, "")


@pytest.mark.slow
def test_the_real_explorer_agrees_with_python(cli, tmp_path):
    require(shutil.which("xvfb-run") and shutil.which("javac"), "xvfb-run and a JDK")
    jdk = Path(shutil.which("javac")).resolve().parent.parent
    require((jdk / "lib" / "libawt_xawt.so").exists(), "a JDK that is not headless")
    home = tmp_path / "home"
    cli("weka-package", "--install", "--weka-home", home)
    runs = {
        "RandomProjectionEnsemble": [f"predictions={PREDICTIONS}.PlainText -distribution"],
        TOP_FEATURES: ["seed=5", "click=m_PercentBut", "click=m_OutputEntropyBut"],
        "Bagging -I 2 -W RandomOracleEnsemble -- -I 2 -W IB1": [
            "filter=weka.filters.supervised.instance.Resample -Z 50 -B 1"
        ],
    }
    steps = []
    for number, (scheme, settings) in enumerate(runs.items()):
        configuration = wekarp.to_scheme(wekarp.from_scheme(scheme))
        steps += [*settings, f"scheme={configuration}", f"save={tmp_path / f'{number}.txt'}"]
    driver = [Path(__file__).with_name("DriveExplorer.java"), ARFF / "ionosphere.arff", *steps]
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1280x900x24 -nolisten tcp"]
    command = [*screen, jdk / "bin" / "java", *weka_flags(home), *driver]
    with subprocess.Popen(command, start_new_session=True) as explorer:
        try:
            assert explorer.wait(timeout=180) == 0
        finally:
            if explorer.poll() is None:
                os.killpg(explorer.pid, signal.SIGKILL)

    projection, features, bagged = (cli("verify", tmp_path / f"{n}.txt", ARFF) for n in range(3))
    assert [projection.status, features.status, bagged.status] == [0, 0, 0]
    assert "meta.RandomProjectionEnsemble" in projection.out
    assert "351 of 351 agree" in projection.out
    assert "seed 5" in features.out
    assert "Replayed from the relation's name: Resample" in bagged.out
