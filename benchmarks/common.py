"""What the benchmarks share."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace


def arguments(doc):
    parser = argparse.ArgumentParser(description=doc.splitlines()[0])
    parser.add_argument("folder", type=Path, help="the data sets, as .arff or .arff.gz files")
    return parser


def data_file(folder, stem):
    for path in folder.glob(f"{stem}.arff*"):
        return path
    raise SystemExit(f"{folder} has no {stem}.arff. `wekarp fetch {stem}` may get it.")


def seconds(work, *arguments, clock=time.perf_counter, **options):
    start = clock()
    work(*arguments, **options)
    return clock() - start


def process_cost(*arguments, environment=None, folder=None):
    """Run Python, and return its time, CPU time, peak memory and output. For Linux."""
    start = time.perf_counter()
    line = [sys.executable, *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(
            line, env=os.environ | (environment or {}), cwd=folder, stdout=output
        )
        # A child's ru_maxrss starts from its parent's, so read the kernel's own high-water mark.
        status, peak = Path(f"/proc/{process.pid}/status"), 0
        # wait4 gives this child's CPU time alone, though others may end in the meantime.
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            for entry in status.read_text().splitlines():
                peak = int(entry.split()[1]) if entry.startswith("VmHWM") else peak
            time.sleep(0.02)
        _, exit_status, usage = ended
        process.returncode = os.waitstatus_to_exitcode(exit_status)
        if process.returncode:
            raise SystemExit(f"{' '.join(line)} failed.")
        output.seek(0)
        return SimpleNamespace(
            seconds=time.perf_counter() - start,
            cpu_seconds=usage.ru_utime + usage.ru_stime,
            gigabytes=peak / 2**20,
            output=output.read().strip(),
        )


def print_row(*cells):
    """Print a row of a Markdown table."""
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_heading(first, *others):
    print_row(first, *others)
    print(f"|---|{'--:|' * len(others)}")
