"""Answer a reviewer's questions from a saved folder alone, with no rerun."""

from pathlib import Path

import pandas as pd

import wekarp

# Weeks ago, the experiment for the paper was saved.
schemes = {"J48": "J48", "Bayes": "NaiveBayes", "Forest": "RandomForest -I 30"}
data = Path(__file__).parent.parent / "arff" / "ionosphere.arff"
wekarp.compare(schemes, data, runs=2, output="paper-results")

results = wekarp.load_results("paper-results")

# "How good are the probabilities?"
print(results.analyse("log_loss"))
evaluations = {name: results.evaluation(name, "ionosphere", run=1) for name in results.schemes}
wekarp.plots.calibration(evaluations).figure.savefig("reliability.png")

# "Do the forest and the tree differ on the same rows?"
print(results.mcnemar("Forest", "J48", "ionosphere", run=1))

# "Which rows does every scheme miss, in every run?"
rows = pd.concat(results.predictions(name, "ionosphere") for name in results.schemes)
always_missed = (rows["actual"] != rows["predicted"]).groupby(rows["row"]).all()
print("Rows that every scheme misses:", always_missed.index[always_missed].tolist())
