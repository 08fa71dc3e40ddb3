"""What it costs to keep each fold's predictions. For Linux.

    python benchmarks/predictions.py DATA_FOLDER [--only PART ...]

DATA_FOLDER must hold the first paper's data sets.
"""

import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import arguments, data_file, print_heading, print_row, process_cost
from memory import SCHEME_FLAGS

from wekarp.papers.schclar_rokach import PAPER

ARFF = Path(__file__).resolve().parent.parent / "arff"


def run(words):
    with tempfile.TemporaryDirectory() as folder:
        cost = process_cost("-m", "wekarp", "compare", *words, "--jobs", 1, "-o", folder)
        cost.megabytes = sum(path.stat().st_size for path in Path(folder).iterdir()) / 1e6
        return cost


def side_by_side(label, repeats, *words):
    """The two run at once, on a core each, so that the host's load is the same for both."""
    with ThreadPoolExecutor() as pool:
        pairs = [list(pool.map(run, [[*words, "--no-predictions"], words])) for _ in range(repeats)]
    for figure, unit in ("cpu_seconds", "CPU s"), ("megabytes", "MB on disk"):
        without, kept = (
            statistics.median(getattr(cost, figure) for cost in side)
            for side in zip(*pairs, strict=True)
        )
        print_row(f"{label}, {unit}", f"{without:.1f}", f"{kept:.1f}", f"{kept / without:.2f}")


def memory(folder):
    words = data_file(folder, "magic"), "-W", "ZeroR", "--runs"
    few, many = (run([*words, runs]).gigabytes for runs in (10, 100))
    print(f"Peak memory of ZeroR on magic: {few:.2f} GB for 10 runs, and {many:.2f} GB for 100.")


def main():
    parts = ["first-command", "paper", "memory"]
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    print_heading("Work", "Without predictions", "With", "Ratio")
    if "first-command" in options.only:
        side_by_side("`compare arff`", 3, ARFF)
    if "paper" in options.only:
        files = [data_file(options.folder, stem) for stem in PAPER.files]
        side_by_side("The first paper's experiment", 1, *files, *SCHEME_FLAGS)
    if "memory" in options.only:
        memory(options.folder)


if __name__ == "__main__":
    main()
