"""Running an experiment: what is not yet stored is dealt to a pool, and stored as it returns."""

import queue
import sys
import warnings
from collections.abc import Mapping
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekarp.data import Dataset
from wekarp.errors import DataError
from wekarp.files import StrPath
from wekarp.jvm import versions
from wekarp.jvm.folds import Partition
from wekarp.learners.base import Learner
from wekarp.learners.core import (
    check_data,
    scheme_key,
    seeded,
)
from wekarp.learners.jobs import job_count
from wekarp.results import Failure, Results, write_results
from wekarp.results.folder import prepare_folder
from wekarp.running import store
from wekarp.running.batches import Batch, Outcome, Pair
from wekarp.running.cluster import ClusterPool
from wekarp.running.fold import Measures
from wekarp.running.machine import share_memory
from wekarp.running.pools import Pool, SerialPool, WorkerPool
from wekarp.running.progress import Meter
from wekarp.running.recipes import Recipe, SchemeRecipe, answers_version, describe_data
from wekarp.running.schedule import Schedule
from wekarp.running.scorers import Scorers
from wekarp.splits.caveats import facts_of
from wekarp.splits.protocol import Cell, Protocol
from wekarp.splits.splitters import digest, numbered
from wekarp.splits.weka import check_divisible

_TICK_SECONDS = 0.25


def run_experiment(
    learners: Mapping[str, Learner],
    datasets: Mapping[str, Dataset],
    protocol: Protocol,
    *,
    given: Mapping[str, list[Partition]] | None = None,
    in_files: bool = False,
    scorers: Scorers | None = None,
    output: StrPath | None = None,
    n_jobs: int | None = None,
    client: Any = None,
    progress: bool = False,
) -> Results:
    """Run every scheme on every data set. Both are keyed by the names to show in the table.

    Bad input raises before any work is done. A scheme that fails later becomes a `Failure`.
    """
    jobs = job_count(n_jobs)
    experiment = _Experiment(learners, datasets, protocol, given or {}, in_files, scorers or {})
    folder = None if output is None else Path(output)
    with ExitStack() as cleanup:
        if folder is not None:
            prepare_folder(folder, *(dataset.path for dataset in datasets.values()))
            experiment.resume_from(cleanup.enter_context(closing(store.Store(folder))))
        schedule = experiment.schedule()
        with closing(
            Meter(experiment.size, experiment.size - schedule.folds_left, progress)
        ) as meter:
            if schedule.waiting:
                with closing(_pool(datasets, min(jobs, schedule.folds_left), client)) as pool:
                    experiment.carry_out(schedule, pool, meter)
        results = experiment.results()
        if folder is not None:
            write_results(results, folder)
    return results


class _Experiment:
    def __init__(
        self,
        learners: Mapping[str, Learner],
        datasets: Mapping[str, Dataset],
        protocol: Protocol,
        given: Mapping[str, list[Partition]],
        in_files: bool,
        scorers: Scorers,
    ) -> None:
        self._given = {name: numbered(parts, protocol.runs) for name, parts in given.items()}
        self._scorers = scorers
        swept = {str(label): getattr(label, "parameters", None) for label in learners}
        self._swept = {label: values for label, values in swept.items() if values}
        learners = {str(label): learner for label, learner in learners.items()}
        self._learners = {label: seeded(learner) for label, learner in learners.items()}
        self._keys = {label: scheme_key(each) for label, each in self._learners.items()}
        for name, dataset in datasets.items():
            check_divisible(protocol, dataset.table, name)
            for learner in self._learners.values():
                try:
                    check_data(learner, dataset.table.outline)
                except DataError as error:
                    raise DataError(f"{name}: {error}") from error
        self._tables = {name: dataset.table for name, dataset in datasets.items()}
        self._datasets = {name: describe_data(name, dataset) for name, dataset in datasets.items()}
        self._protocol = protocol
        self._versions = versions()
        runs, folds = range(1, protocol.runs + 1), range(1, protocol.folds_per_run + 1)
        usual = [Cell(run, fold) for run in runs for fold in folds]
        self._cells = {name: list(self._given.get(name, usual)) for name in datasets}
        for name, own in self._given.items():
            table = self._tables[name]
            classes = np.zeros(len(table)) if table.header.is_numeric else table.target
            facts = facts_of(own, classes, table.groups is not None, in_files)
            self._datasets[name] |= {"folds": digest(own), **facts}
        self._done: dict[Pair, dict[Cell, Measures]] = {
            Pair(name, label): {} for name in datasets for label in learners
        }
        self._failures: dict[Pair, Failure] = {}
        self._store: store.Store | None = None
        self._recipes: dict[Pair, Recipe] = {}
        self.size = len(learners) * sum(map(len, self._cells.values()))

    def resume_from(self, stored: store.Store) -> None:
        """Take over the stored folds that are provably those that would be run, and say which."""
        self._store = stored
        answers = {name: answers_version(table) for name, table in self._tables.items()}
        reused: dict[str, int] = {}
        for label, learner in self._learners.items():
            scheme = SchemeRecipe(learner, self._scorers)
            if scheme.own_code:
                _tell(
                    f"{label} is always run afresh, as {scheme.own_code[0]} may have been edited."
                )
                continue
            for name, data in self._datasets.items():
                pair = Pair(name, label)
                self._recipes[pair] = scheme.on(data, answers[name], self._protocol)
                self._done[pair] = stored.read(self._recipes[pair])
                if count := len(self._done[pair].keys() & self._cells[name]):
                    reused[label] = reused.get(label, 0) + count
        if reused:
            each = ", ".join(f"{count:,} of {label}" for label, count in reused.items())
            _tell(f"{sum(reused.values()):,} of {self.size:,} folds are already stored: {each}.")

    def schedule(self) -> Schedule:
        missing = {
            pair: [cell for cell in self._cells[pair.dataset] if cell not in done]
            for pair, done in self._done.items()
        }
        sizes = {name: table.matrix.size + len(table) for name, table in self._tables.items()}
        return Schedule(missing, sizes)

    def carry_out(self, schedule: Schedule, pool: Pool, meter: Meter) -> None:
        replies: queue.SimpleQueue[tuple[int, Outcome]] = queue.SimpleQueue()
        latest: dict[int, Pair] = {}
        busy: set[int] = set()

        def reply(slot: int, outcome: Outcome) -> None:
            replies.put((slot, outcome))

        while schedule.folds_left:
            slots = pool.slots(schedule)
            for slot in slots:
                if slot not in busy and len(busy) < len(slots) and schedule.waiting:
                    pair, cells = schedule.deal(latest.get(slot), pool.batch_seconds)
                    latest[slot] = pair
                    busy.add(slot)
                    pool.submit(slot, self._batch(pair, cells), partial(reply, slot))
            with suppress(queue.Empty):
                slot, outcome = replies.get(timeout=_TICK_SECONDS)
                busy.remove(slot)
                self._record(latest[slot], outcome, schedule)
            if self._store:
                self._store.commit()
            meter.show(schedule.folds_left, schedule.seconds_left() / len(slots))
        if self._store:
            self._store.flush()

    def results(self) -> Results:
        # A pair that failed is left out whole: the mean of the folds that happened to work
        # would flatter it, and would depend on the order of the work.
        rows = [
            {**pair._asdict(), **cell._asdict(), **done[cell]}
            for pair, done in self._done.items()
            if pair not in self._failures
            for cell in self._cells[pair.dataset]
        ]
        frame = pd.DataFrame(rows, columns=None if rows else [*Pair._fields, *Cell._fields])
        if self._protocol.split is not None:
            frame = frame.drop(columns="fold")
        return Results(
            frame,
            self._keys,
            datasets=list(self._datasets),
            recipe={
                "protocol": self._protocol.record(),
                "datasets": list(self._datasets.values()),
                "versions": self._versions,
                **({"parameters": self._swept} if self._swept else {}),
                **({"scoring": list(self._scorers)} if self._scorers else {}),
            },
            failures=[self._failures[pair] for pair in self._done if pair in self._failures],
        )

    def _batch(self, pair: Pair, cells: list[Cell]) -> Batch:
        folds = self._given.get(pair.dataset)
        given = {cell: folds[cell] for cell in cells} if folds else {}
        return Batch(pair, self._learners[pair.scheme], self._protocol, cells, given, self._scorers)

    def _record(self, pair: Pair, outcome: Outcome, schedule: Schedule) -> None:
        self._done[pair].update(outcome.measures)
        if self._store and outcome.measures and pair in self._recipes:
            self._store.write(self._recipes[pair], outcome.measures)
        if outcome.failure is None:
            schedule.finish(pair, len(outcome.measures), outcome.seconds)
        else:
            self._failures.setdefault(pair, Failure(*pair, outcome.failure, outcome.traceback))
            schedule.abandon(pair)
        for message, category in outcome.warnings:
            warnings.warn(message, category, stacklevel=1)


def _tell(message: str) -> None:
    print(message, file=sys.stderr)


def _pool(datasets: Mapping[str, Dataset], jobs: int, client: Any) -> Pool:
    tables = {name: dataset.table for name, dataset in datasets.items()}
    if client is not None:
        return ClusterPool(tables, client)
    if jobs > 1:
        workers, jvm = share_memory(jobs)
        if workers > 1:
            return WorkerPool(tables, workers, jvm)
    return SerialPool(tables)
