"""Why projections help IB1 on ionosphere and bagging hardly does: their members disagree more."""

from pathlib import Path

import matplotlib.pyplot as plt
from sklearn.model_selection import train_test_split

import wekarp

data = wekarp.load(Path(__file__).parent.parent / "arff" / "ionosphere.arff")
X, test_X, y, test_y = train_test_split(data.X, data.y, stratify=data.y, random_state=1)
models = {
    "Bagging": wekarp.Bagging(wekarp.IB1(), n_estimators=20),
    "Projections": wekarp.RandomProjectionEnsemble(wekarp.IB1(), n_estimators=20),
}

figure, axes = plt.subplots(1, 2, figsize=(9, 3.5), sharex=True, sharey=True, layout="constrained")
for (name, model), ax in zip(models.items(), axes, strict=True):
    model.fit(X, y)
    pairs = wekarp.diagnostics.kappa_error(model, test_X, test_y)
    print(
        f"{name}: the members agree with kappa {pairs['kappa'].mean():.2f} and err on "
        f"{pairs['error'].mean():.1%}; their vote errs on {1 - model.score(test_X, test_y):.1%}."
    )
    wekarp.plots.kappa_error(model, test_X, test_y, ax=ax).set_title(name)
figure.savefig("diversity.png", dpi=110)
