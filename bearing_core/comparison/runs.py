"""One algorithm's runs. All algorithms get the same seeds and recordings, and one start a run."""

import time
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from bearing_core.analysis import Analysis, Settings, Space
from bearing_core.analysis.scores import Agreement
from bearing_core.analysis.sweeps.shared_jobs import jobs_on
from bearing_core.arrays import Ints, digest_of
from bearing_core.clustering import Clusterer, Suggestion
from bearing_core.clustering.algorithm import Problem
from bearing_core.clustering.suggest.partition_choice import comparison_score
from bearing_core.comparison.cases import for_share
from bearing_core.comparison.samples import HalfSamples
from bearing_core.errors import BearingLensError
from bearing_core.jobs.cache import MemoryCache
from bearing_core.jobs.workers import SharedJobs
from bearing_core.progress import Check

Memory = MemoryCache[Any]
SCORES = {"ari": "ARI", "rand": "Rand index", "silhouette": "silhouette"}
# For each window of each run. It only decides whether workers are started at once.
_SECONDS = 1e-5


@dataclass(frozen=True, eq=False)
class Runs:
    """One algorithm's `table`, indexed by seed, and its `model` as `analyze` fits it.

    A `fixed` algorithm has no random start: on the same windows, one fit stands for all.
    """

    settings: Settings
    table: pd.DataFrame
    model: Clusterer
    fixed: bool

    @property
    def title(self) -> str:
        return self.settings.method.title


def jobs_of_runs(
    space: Space, seeds: tuple[int, ...], resampled: bool, memory: Memory
) -> SharedJobs[Settings, Runs | str]:
    """A job for each algorithm's settings. It gives their runs, or the reason for having none."""
    work, seconds = partial(_runs, seeds, resampled), _SECONDS * len(space.X) * len(seeds)
    return jobs_on(space, work, memory, ("runs", seeds, resampled), seconds)


def _runs(
    seeds: tuple[int, ...], resampled: bool, space: Space, request: Settings, check: Check
) -> Runs | str:
    method, problem = request.method, space.problem(request)
    try:
        suggestion = method.completed(problem, request.given, check)
        settings = replace(request, n_clusters=None).tuned(suggestion.values)
        table, fixed = (_over_samples if resampled else _over_starts)(space, settings, seeds, check)
        return Runs(settings, table, method.fit(problem, settings.given), fixed)
    except BearingLensError as error:
        return str(error)


def _over_samples(
    space: Space, settings: Settings, seeds: tuple[int, ...], check: Check
) -> tuple[pd.DataFrame, bool]:
    """The scores of runs that are each fitted to, and scored on, half of the recordings."""
    problem, table, samples = space.problem(settings), space.table, HalfSamples.of(space.table)
    runs = []
    for seed in seeds:
        check()
        rows = problem.sweep_rows[samples.drawn(seed)[problem.sweep_rows]]
        model, seconds = _fitted(space, settings, rows, seed)
        labels = model.labels_
        if len(table.classes) > 1:
            found = Agreement(table.classes, table.class_codes[rows], labels, labels.max() + 1)
            scores = {"rand": found.rand, "ari": found.ari}
        else:
            part = Problem(problem.X[rows], problem.weights[rows])
            scores = {"silhouette": comparison_score(part, labels)}
        runs.append({**scores, "n_clusters": len(set(labels) - {-1}), "seconds": seconds})
    return pd.DataFrame(runs, pd.Index(seeds, name="seed")), not _has_start(model)


def _over_starts(
    space: Space, settings: Settings, seeds: tuple[int, ...], check: Check
) -> tuple[pd.DataFrame, bool]:
    """The scores of runs on all the recordings, which show how much the start matters."""
    scored: dict[str, dict[str, float]] = {}
    runs: list[dict[str, float]] = []
    for seed in seeds:
        check()
        model, seconds = _fitted(space, settings, space.problem(settings).sweep_rows, seed)
        found = Analysis(space, settings, model, Suggestion(settings.given))
        if (partition := digest_of(found.labels)) not in scored:
            scored[partition] = scores_of(found)
        runs.append({**scored[partition], "n_clusters": found.n_clusters, "seconds": seconds})
        if not _has_start(model):
            runs *= len(seeds)
            break
    return pd.DataFrame(runs, pd.Index(seeds, name="seed")), not _has_start(model)


def _fitted(space: Space, settings: Settings, rows: Ints, seed: int) -> tuple[Clusterer, float]:
    """A model fitted from one start, and the seconds that it took."""
    problem, method = space.problem(settings), settings.method
    model = method.build(problem, for_share(settings, len(rows) / len(space.X)).given)
    once = {"random_state": seed, "n_init": 1}
    model.set_params(**{name: once[name] for name in once.keys() & model.get_params()})
    weights = problem.weights[rows] if method.weighted else np.ones(len(rows))
    started = time.perf_counter()
    model.fit(space.X[rows], sample_weight=weights / weights.mean())
    return model, time.perf_counter() - started


def _has_start(model: Clusterer) -> bool:
    return "random_state" in model.get_params()


def scores_of(run: Analysis) -> dict[str, float]:
    if run.agreement:
        return {"rand": run.agreement.rand, "ari": run.agreement.ari}
    return {"silhouette": comparison_score(run.problem, run.labels)}
