"""Weighting `AutoEnsemble`'s kinds of member by what they say of rows that they left out."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from wekarp.data.table import Table
from wekarp.ensembles.meta import normalised
from wekarp.jvm.instances import Floats
from wekarp.steps.columns import ordered_sums

# Every kind is charged this many more mistakes, so that a few rows decide little.
_HANDICAP = 5
# Penalties on the squared logarithms of each weight's change and of the temperature.
_WEIGHT_PENALTY = 2
_TEMPERATURE_PENALTY = 5
# This is added to each probability, since a class that no member voted for is still possible.
_FLOOR = 1e-4


def weights_by_mistakes(mistakes: NDArray[np.intp], priors: Sequence[float]) -> Floats:
    weights = np.array(priors) / (mistakes + _HANDICAP) ** 2
    return np.asarray(weights / ordered_sums(weights[:, None]))


def weights_by_log_loss(
    tallies: Sequence[Floats], start: Floats, rows: Table, occurs: NDArray[np.bool_]
) -> tuple[Floats, float]:
    """Return the weights and the temperature that give these rows the least penalised log loss.

    The penalty does not grow with the rows, so on few of them the weights stay near `start`.
    """
    shares = np.array([normalised(tally)[:, occurs] for tally in tallies])
    actual = rows.target[:, None] == np.flatnonzero(occurs)
    row_weights = (rows.weights / rows.weights.mean())[:, None]
    penalties = np.array([*[_WEIGHT_PENALTY] * len(shares), _TEMPERATURE_PENALTY])

    def loss_and_gradient(logs: Floats) -> tuple[float, Floats]:
        weights, power = softmax(np.log(start) + logs[:-1]), np.exp(logs[-1])
        # Unlike BLAS, einsum adds in the same order on any number of threads.
        mixed = np.einsum("k,krc->rc", weights, shares) + _FLOOR
        logged = log_softmax(power * np.log(mixed), axis=1)
        excess = power * row_weights * (np.exp(logged) - actual)
        by_weight = np.einsum("krc,rc->k", shares, excess / mixed)
        by_log = weights * (by_weight - (weights * by_weight).sum())
        loss = (penalties * logs**2).sum() - (row_weights * logged)[actual].sum()
        return loss, np.append(by_log, (excess * np.log(mixed)).sum()) + 2 * penalties * logs

    logs = minimize(loss_and_gradient, np.zeros(len(penalties)), jac=True, method="L-BFGS-B").x
    return softmax(np.log(start) + logs[:-1]), float(np.exp(-logs[-1]))


def tempered(shares: Floats, temperature: float, occurs: NDArray[np.bool_]) -> Floats:
    """Sharpen probabilities with a temperature below 1, or flatten them with one above."""
    return normalised(np.where(occurs, (shares + _FLOOR) ** (1 / temperature), 0))
