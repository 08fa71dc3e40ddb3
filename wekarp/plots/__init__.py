"""Plots of results. Each draws on `ax`, or on a new figure, and returns the axes."""

from wekarp.plots._ranks import critical_difference
from wekarp.plots._scatter import accuracy_against_time, pairwise_scatter

__all__ = ["accuracy_against_time", "critical_difference", "pairwise_scatter"]
