"""How many processes or threads an ``n_jobs`` stands for."""

import warnings
from numbers import Integral

import joblib

from wekarp.errors import DataError, WekarpWarning
from wekarp.learners.base import Learner, with_bases
from wekarp.learners.foreign import SklearnLearner
from wekarp.learners.parameters import is_plug_in


def job_count(n_jobs: object) -> int:
    """Return the number of workers that `n_jobs` means, as in scikit-learn."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise DataError(
            f"The number of jobs must be at least 1, or -1 for one on each core; got {n_jobs!r}."
        )
    jobs = int(n_jobs)
    return jobs if jobs > 0 else max(1, int(joblib.cpu_count()) + 1 + jobs)


def thread_count(n_jobs: object, learner: Learner) -> int:
    """Other libraries' code gets one thread, as it may draw from a generator that threads share."""
    if (jobs := job_count(n_jobs)) == 1 or all(map(_is_ours, with_bases(learner))):
        return jobs
    warnings.warn(
        "A scheme with code from scikit-learn or of your own runs on one thread, so that its "
        "answers can be repeated. compare spreads any scheme over processes.",
        WekarpWarning,
        stacklevel=2,
    )
    return 1


def _is_ours(learner: Learner) -> bool:
    parts = (getattr(learner, option.name) for option in learner.scheme_options)
    return (
        type(learner).__module__.startswith("wekarp.")
        and not isinstance(learner, SklearnLearner)
        and not any(map(is_plug_in, parts))
    )
