"""Seeded tables on which a search for neighbours is likely to go wrong."""

import numpy as np

from wekarp.data.table import Table
from wekarp.jvm import Attribute, Header

# Many classes make a wrong neighbour show.
CLASSES = tuple(f"c{number}" for number in range(40))


def duplicates(rng, X, test):
    X[:] = X[rng.integers(len(X) // 4, size=len(X))]


def ties(rng, X, test):
    X[:] = rng.integers(4, size=X.shape) * rng.choice([1, 0.1, 1 / 3])


def near_ties(rng, X, test):
    X[:] = rng.integers(3, size=X.shape) + X * 10.0 ** rng.integers(-16, -6)


def constant_columns(rng, X, test):
    X[:, ::2] = 3.7
    X[test[len(test) // 2], 0] = 3.8


def near_constant_columns(rng, X, test):
    X[:] = 5 + rng.random(X.shape) * rng.choice([1e-9, 0.99e-6, 1e-6, 1.01e-6, 2e-6], X.shape[1])
    X[test] += rng.random(X[test].shape) * 1e-7


def huge_offsets(rng, X, test):
    X += 10.0 ** rng.integers(6, 16, X.shape[1])


def rows_of_every_magnitude(rng, X, test):
    X[:] = (1 + X / 100) * 10 ** rng.uniform(-2, 6, (len(X), 1))


def outlying_test_rows(rng, X, test):
    X[test] *= np.where(rng.random(X[test].shape) < 0.02, 10 ** rng.uniform(0, 12, X.shape[1]), 1)


def ever_wider_test_rows(rng, X, test):
    X[test] *= np.linspace(1, 30, len(test))[:, None]


def vast_values(rng, X, test):
    X[:, 0] *= 1e300
    X[test[-5], -1] = 1.7e308


def missing_values(rng, X, test):
    X[rng.random(X.shape) < rng.choice([0.01, 0.3])] = np.nan


def missing_only_in_test_rows(rng, X, test):
    X[rng.choice(test, 30), rng.integers(X.shape[1], size=30)] = np.nan


def column_missing_in_training(rng, X, test):
    X[: test[0], 0] = np.nan


FAULTS = [
    duplicates,
    ties,
    near_ties,
    constant_columns,
    near_constant_columns,
    huge_offsets,
    rows_of_every_magnitude,
    outlying_test_rows,
    ever_wider_test_rows,
    vast_values,
    missing_values,
    missing_only_in_test_rows,
    column_missing_in_training,
]
UNSHARED = set(FAULTS[-4:])
# Rows, numeric and nominal features: for the tree, the scan in two blocks, and mixed columns.
SHAPES = [(1500, 3, 0), (1650, 13, 0), (150, 5, 4)]
WIDE_ENOUGH_FOR_BLAS = 1650, 49, 1


def generated(seed, faults, rows, numeric, nominal, queries=140):
    rng = np.random.default_rng(seed)
    test = np.arange(rows, rows + queries)  # By default, more than one tile.
    numbers = rng.normal(size=(test[-1] + 1, numeric))
    for fault in faults:
        with np.errstate(all="ignore"):
            fault(rng, numbers, test)
    labels = rng.choice([0, 1, 2, np.nan], (len(numbers), nominal), p=[0.5, 0.3, 0.15, 0.05])
    attributes = [Attribute(f"x{j}") for j in range(numeric)]
    attributes += [Attribute(f"n{j}", "nominal", ("a", "b", "c")) for j in range(nominal)]
    header = Header("made", (*attributes, Attribute("y", "nominal", CLASSES)), len(attributes))
    target = rng.integers(len(CLASSES), size=len(numbers)).astype(float)
    target[3:rows:50] = np.nan
    features = np.clip(np.hstack([numbers, labels]), -1.7e308, 1.7e308)
    table = Table(header, features, target)
    return table.take(np.arange(rows)), table.take(test)
