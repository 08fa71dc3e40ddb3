"""Imbalanced data in KEEL's folds, to a LaTeX table and a critical-difference plot."""

from pathlib import Path

import pandas as pd

import wekarp

# KEEL's downloads come as such files. Here they are made by setting one class against the rest.
RARE = {"ecoli": "imU", "glass": "headlamps", "vehicle": "van", "wine": "3"}
folder = Path("keel")
folder.mkdir(exist_ok=True)
for name, label in RARE.items():
    data = wekarp.load(Path(__file__).parent.parent / "arff" / f"{name}.arff")
    table = data.X.assign(
        Class=pd.Series(data.y == label).map({True: "positive", False: "negative"})
    )
    header = f"@relation {name}\n" + "".join(f"@attribute '{x}' real\n" for x in data.X)
    header += "@attribute Class {negative, positive}\n@data\n"
    for fold, parts in enumerate(wekarp.WekaKFold(5).split(table, table["Class"]), start=1):
        for rows, part in zip(parts, ("tra", "tst"), strict=True):
            text = header + table.iloc[rows].to_csv(header=False, index=False)
            (folder / f"{name}-5-{fold}{part}.dat").write_text(text)

schemes = {
    "NaiveBayes": "NaiveBayes",
    "Oracle": "RandomOracleEnsemble",
    "IB1": "IB1",
    "Projection": "RandomProjectionEnsemble -scale standard",
}
results = wekarp.compare(schemes, folder, presplit=True, output="imbalanced")
print(results.analyse("f1", positive="minority"))
wekarp.save_report(results, "imbalanced.tex", "f1", positive="minority")
plot = wekarp.plots.critical_difference(results, "f1", positive="minority")
plot.figure.savefig("imbalanced.pdf")
