"""Accuracy against dimension and ensemble size, which Schclar and Rokach left open."""

from pathlib import Path

import wekarp

folder = Path(__file__).parent.parent / "arff"
model = wekarp.RandomProjectionEnsemble(scale="standard")
grid = wekarp.sweep(model, n_estimators=[1, 5, 25], percent=[10, 25, 50, 100])
files = [folder / f"{name}.arff" for name in ("ionosphere", "vehicle", "wine")]
results = wekarp.compare([grid, "IB1"], files, runs=1, output="dimensions")

frame = results.to_frame()
print(frame.pivot_table("Percent_correct", "n_estimators", "percent").round(1))
wekarp.plots.sweep(results, "percent").figure.savefig("dimensions.pdf")
