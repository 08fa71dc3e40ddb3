"""What each estimator stores of its fit. The keys here are part of the model file's format."""

from dataclasses import asdict
from typing import Any

import numpy as np

from wekarp import ensembles
from wekarp.ensembles.filtered import FilteredClassifier
from wekarp.learners.base import Learner
from wekarp.learners.in_java import JavaLearner
from wekarp.steps.oracles import KINDS
from wekarp.steps.projections import Projection, RandomProjection
from wekarp.steps.scalings import Scaling, Summary

State = dict[str, Any]

# Attributes that are stored as they are, under their names without the last underscore.
_PLAIN: dict[type, tuple[str, ...]] = {
    Learner: ("header", "class_counts", "labels", "has_names"),
    JavaLearner: ("model",),
    ensembles.RandomProjectionEnsemble: ("estimators",),
    ensembles.AdaptiveProjectionEnsemble: ("estimators", "sample_percent"),
    ensembles.AutoEnsemble: ("estimators", "scalings", "mixture", "columns"),
    ensembles.RandomOracleEnsemble: ("estimators",),
    FilteredClassifier: ("estimator", "filter"),
    ensembles.TopFeaturesClassifier: ("estimator", "ranking", "support", "percent"),
}


def state_of(model: Any) -> State:
    state = {key: getattr(model, f"{key}_") for key in _plain_keys(model)}
    if model.labels_ is not None and model.labels_.dtype == object:
        labels = (each.item() if isinstance(each, np.generic) else each for each in model.labels_)
        state["labels"] = [x if isinstance(x, str | int | float) else str(x) for x in labels]
    match model:
        case ensembles.RandomProjectionEnsemble():
            state["encoder"] = asdict(model.scaling_)
            state["matrices"] = [
                asdict(step) if isinstance(step, RandomProjection) else step.matrix
                for step in model.steps_
            ]
        case ensembles.AdaptiveProjectionEnsemble():
            state |= {"choices": model.winners_, "scaler": asdict(model.summary_)}
            state["matrices"] = [step.matrix for step in model.steps_]
            state["columns"] = [step.columns for step in model.steps_]
        case ensembles.AutoEnsemble():
            state["scaler"] = asdict(model.summary_)
            state["steps"] = [step and [step.matrix, step.columns] for step in model.steps_]
        case ensembles.RandomOracleEnsemble():
            names = {kind: name for name, kind in KINDS.items()}
            state["oracles"] = [
                each and [names[type(each)], asdict(each)] for each in model.oracles_
            ]
            state["scale"] = {"low": model.scaling_.shift, "span": model.scaling_.spread}
            state["scale"]["nominal"] = np.array(model.header_.label_counts) > 0
    return state


def restore(model: Learner, state: State) -> None:
    for key in _plain_keys(model):
        setattr(model, f"{key}_", state[key])
    if isinstance(state["labels"], list):
        model.labels_ = np.array(state["labels"], dtype=object)
    match model:
        case ensembles.RandomProjectionEnsemble():
            model.scaling_ = Scaling(**state["encoder"])
            # Format 1 holds each matrix, and format 2 its seed.
            model.steps_ = [
                RandomProjection(**each) if isinstance(each, dict) else Projection(each)
                for each in state["matrices"]
            ]
            for step, member in zip(model.steps_, model.estimators_, strict=True):
                inputs = len(state["encoder"]["mean"])
                if (step.outputs, getattr(step, "inputs", inputs)) != (
                    member.n_features_in_,
                    inputs,
                ):
                    raise ValueError("a projection does not fit its member")
        case ensembles.AdaptiveProjectionEnsemble():
            model.winners_, model.summary_ = state["choices"], Summary(**state["scaler"])
            model.steps_ = list(map(Projection, state["matrices"], state["columns"]))
        case ensembles.AutoEnsemble():
            model.summary_ = Summary(**state["scaler"])
            model.steps_ = [step and Projection(*step) for step in state["steps"]]
        case ensembles.RandomOracleEnsemble():
            model.fallback_ = None
            model.cuts_ = [each and KINDS[each[0]](**each[1]) for each in state["oracles"]]
            model.scaling_ = Scaling(None, state["scale"]["low"], state["scale"]["span"])


def _plain_keys(model: Learner) -> list[str]:
    return [key for kind, keys in _PLAIN.items() if isinstance(model, kind) for key in keys]
