"""The time of describing a data set, beside that of loading it. For Linux.

    python benchmarks/describe.py FILE...

Each figure is the better of two, and the commands are whole processes.
"""

import argparse
import tempfile
from pathlib import Path

from common import print_heading, print_row, process_cost, seconds

import wekarp

LOAD = "import sys, wekarp; wekarp.load(sys.argv[1])"
REPEATS = 2


def measure(file, page):
    """Return the best seconds of each of the five ways, which take turns."""
    describe = "-m", "wekarp", "describe", file
    ways = [
        lambda: seconds(wekarp.load, file),
        lambda: seconds(lambda: wekarp.load(file).describe()),
        lambda: process_cost("-c", LOAD, file).seconds,
        lambda: process_cost(*describe).seconds,
        lambda: process_cost(*describe, "-o", page).seconds,
    ]
    rounds = [[way() for way in ways] for _ in range(REPEATS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+", type=Path, help="the data files")
    files = parser.parse_args().files
    in_python = "`load`, s", "With `describe()`, s"
    commands = "Process that loads, s", "`wekarp describe`, s", "With `-o`, s"
    print_heading("Data", "Rows × columns", *in_python, *commands, "Page, MB")
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch, "page.html")
        for file in files:
            data = wekarp.load(file)
            shape = f"{len(data):,} × {len(data.attribute_weights) + 1:,}"
            times = [f"{each:.2f}" for each in measure(file, page)]
            print_row(data.name, shape, *times, f"{page.stat().st_size / 1e6:.2f}")


if __name__ == "__main__":
    main()
