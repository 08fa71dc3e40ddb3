"""What the benchmarks share."""

import argparse
import time
from pathlib import Path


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


def print_row(*cells):
    """Print a row of a Markdown table."""
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_heading(first, *others):
    print_row(first, *others)
    print(f"|---|{'--:|' * len(others)}")
