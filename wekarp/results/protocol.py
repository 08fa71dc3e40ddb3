"""The protocol of an experiment: saying it in words, and telling whether two are the same."""

from collections.abc import Mapping
from typing import Any

Protocol = Mapping[str, Any]

# The Experimenter rounds each class's share of a split at random, and records only the sizes.
_SPLIT_SLACK = 2.0


def describe(protocol: Protocol) -> str:
    """Return a phrase such as "10 runs of 10-fold cross-validation"."""
    if not protocol:
        return "an unrecorded protocol"
    if protocol.get("kind") == "cross-validation":
        design = f"{protocol.get('folds')}-fold cross-validation"
    else:
        panel = "Explorer" if protocol.get("kind") == "explorer-split" else "Experimenter"
        design = f"the {panel}'s percentage split"
        if protocol.get("split"):
            design += f" at {protocol['split']:g}%"
        elif protocol.get("observed_split"):
            design += f" at about {protocol['observed_split']:.0f}%"
    runs = protocol.get("runs")
    return (
        f"{runs} {'run' if runs == 1 else 'runs'} of {design}"
        + (", order preserved" if protocol.get("preserve_order") else "")
        + (", schemes reseeded in each run" if protocol.get("reseed") else "")
    )


def same_folds(one: Protocol, other: Protocol) -> bool:
    """Whether run r of both would cut a data set in the same way, as far as they record it."""
    if one.get("kind") != other.get("kind"):
        return False
    if one.get("kind") == "cross-validation":
        return one.get("folds") == other.get("folds")
    if bool(one.get("preserve_order")) != bool(other.get("preserve_order")):
        # The Experimenter's files do not record it, but it allows no more than one run.
        unrecorded = other if one.get("preserve_order") else one
        if "preserve_order" in unrecorded or unrecorded.get("runs") != 1:
            return False
    if one.get("split") and other.get("split"):
        return bool(one["split"] == other["split"])
    first, second = (own.get("split") or own.get("observed_split") for own in (one, other))
    return not (first and second) or abs(first - second) <= _SPLIT_SLACK
