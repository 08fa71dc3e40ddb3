import sys
from types import SimpleNamespace

import pytest

from wekarp.cli import main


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
