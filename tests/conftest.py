import sys
from types import SimpleNamespace

import pytest
from threadpoolctl import threadpool_limits

from wekarp.cli import main
from wekarp.learners import provenance


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    """Each core has a process of tests already, and BLAS's idle threads would spin beside them."""
    with threadpool_limits(1):
        yield


@pytest.fixture
def probe_is_released(monkeypatch):
    """Let the tests' own classifier pass for a library's, whose folds are stored."""
    real = provenance.library_version
    monkeypatch.setattr(
        provenance,
        "library_version",
        lambda name: "1" if name == "experiment_support" else real(name),
    )


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command line in this process, which saves starting a JVM for every test."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["wekarp", *map(str, arguments)])
        with pytest.raises(SystemExit) as leaving:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=leaving.value.code or 0, out=out, err=err)

    return run
