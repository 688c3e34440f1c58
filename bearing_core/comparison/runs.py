"""Each algorithm from the same seeds, one start a run."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from bearing_core.analysis import Analysis, Settings, Space
from bearing_core.analysis.errands import Check, Errands
from bearing_core.analysis.pipeline import Report
from bearing_core.arrays import digest_of
from bearing_core.caching import MemoryCache
from bearing_core.clustering import Clusterer, Suggestion
from bearing_core.clustering.partition_choice import comparison_score
from bearing_core.comparison.cases import Case, for_share
from bearing_core.errors import BearingLensError

Memory = MemoryCache[Any]
SCORES = {"ari": "ARI", "rand": "Rand index", "silhouette": "silhouette"}
# For each window of each run. It only decides whether workers are started at once.
_SECONDS = 1e-5


@dataclass(frozen=True, eq=False)
class Runs:
    """One algorithm's `table`, indexed by seed, and its `model` as `analyze` fits it.

    A `fixed` algorithm has no random start: it is fitted once, and its row repeated.
    """

    settings: Settings
    table: pd.DataFrame
    model: Clusterer
    fixed: bool

    @property
    def title(self) -> str:
        return self.settings.method.title


def run_all(
    case: Case,
    requests: Sequence[Settings],
    seeds: tuple[int, ...],
    jobs: int | None,
    report: Report,
    memory: Memory,
) -> Iterator[tuple[Settings, Runs | str]]:
    """Each request with its runs, or with why it has none. What `memory` holds comes first."""
    space, done = case.space, 0

    def check(*_: int) -> None:
        report(f"{case.title}: running the algorithms", done, len(requests))

    seconds = _SECONDS * len(space.X) * len(seeds)
    errands = Errands(partial(_runs, seeds), space, memory, ("runs", seeds), seconds, jobs)
    with closing(errands.results(requests, check)) as found:
        for result in found:
            done += 1
            yield result


def _runs(seeds: tuple[int, ...], space: Space, request: Settings, check: Check) -> Runs | str:
    method, problem = request.method, space.problem(request)
    try:
        suggestion = method.suggest(method, problem, request.given, check)
        settings = replace(request, n_clusters=None).tuned(suggestion.values)
        table, fixed = _table(space, settings, seeds, check)
        return Runs(settings, table, method.fit(problem, settings.given), fixed)
    except BearingLensError as error:
        return str(error)


def _table(
    space: Space, settings: Settings, seeds: tuple[int, ...], check: Check
) -> tuple[pd.DataFrame, bool]:
    """From a single start each, so that runs show how much the start matters."""
    problem, method = space.problem(settings), settings.method
    rows = problem.sweep_rows
    blank = method.build(problem, for_share(settings, len(rows) / len(space.X)).given)
    weights = problem.weights[rows] if method.weighted else np.ones(len(rows))
    fixed = "random_state" not in blank.get_params()
    scored: dict[str, dict[str, float]] = {}

    def run(seed: int) -> dict[str, float]:
        check()
        model = clone(blank) if fixed else clone(blank).set_params(random_state=seed, n_init=1)
        started = time.perf_counter()
        model.fit(space.X[rows], sample_weight=weights / weights.mean())
        seconds = time.perf_counter() - started
        found = Analysis(space, settings, model, Suggestion(settings.given))
        if (partition := digest_of(found.labels)) not in scored:
            scored[partition] = scores_of(found)
        return {**scored[partition], "n_clusters": found.n_clusters, "seconds": seconds}

    table = [run(seeds[0])] * len(seeds) if fixed else [*map(run, seeds)]
    return pd.DataFrame(table, pd.Index(seeds, name="seed")), fixed


def scores_of(run: Analysis) -> dict[str, float]:
    if run.agreement:
        return {"rand": run.agreement.rand, "ari": run.agreement.ari}
    return {"silhouette": comparison_score(run.problem, run.labels)}
