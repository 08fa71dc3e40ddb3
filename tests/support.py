"""What several test modules share."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
ARFF = ROOT / "arff"
SAMPLES = ROOT / "tests" / "samples"


def require(available, what):
    """Skip a test whose oracle is not installed, except in CI, where it must be."""
    if not available:
        if os.environ.get("WEKARP_TEST_EVERYTHING"):
            pytest.fail(f"{what} is not installed")
        pytest.skip(f"needs {what}")


def posix_only(reason):
    return pytest.mark.skipif(os.name == "nt", reason=f"on Windows, {reason}")


def run_python(*arguments, env=None, cwd=None, timeout=240):
    """Run a new Python process, which has a JVM of its own."""
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})},
        cwd=cwd,
        timeout=timeout,
        check=False,
    )
