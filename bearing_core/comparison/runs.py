"""Each algorithm from the same seeds, one start a run."""

import warnings
from collections.abc import Hashable, MutableMapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from bearing_core.analysis import Analysis, Settings, Space
from bearing_core.analysis.pipeline import Report
from bearing_core.arrays import digest_of
from bearing_core.clustering import Suggestion
from bearing_core.comparison.cases import Case, for_share
from bearing_core.comparison.fitting import Fit, Task, fit_once, fit_rounds
from bearing_core.errors import BearingLensError, CollapseWarning
from bearing_core.threads import one_thread

Memory = MutableMapping[Hashable, Any]
SCORES = {"ari": "ARI", "rand": "Rand index", "silhouette": "silhouette"}


@dataclass(frozen=True, eq=False)
class Runs:
    """One algorithm's `table`, indexed by seed, and its `best` run by each score.

    A `fixed` algorithm has no random start: it is fitted once, and its row repeated.
    """

    settings: Settings
    table: pd.DataFrame
    best: dict[str, Analysis]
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
) -> list[Runs | BearingLensError]:
    """For each request its runs, or why it has none. What `memory` holds is not run again."""
    space, keys = case.space, [(case.space.digest, request, seeds) for request in requests]
    found: dict[Hashable, Any] = {key: memory.get(key) for key in keys}
    tallies: dict[Hashable, _Tally] = {}
    with one_thread(), warnings.catch_warnings(action="ignore", category=CollapseWarning):
        for done, (key, request) in enumerate(zip(keys, requests, strict=True)):
            if found[key] is None:
                step = partial(report, f"{case.title}: finding settings", done, len(requests))
                step()
                try:
                    settings = _completed(space, request, step)
                    tallies[key] = _Tally(space, settings, seeds[0])
                except BearingLensError as error:
                    found[key] = error
        random = [tally for tally in tallies.values() if tally.task.random]

        def running() -> None:
            report(f"{case.title}: running the algorithms", len(random[0].rows), len(seeds))

        seconds = sum(tally.rows[seeds[0]]["seconds"] for tally in random)
        tasks = [tally.task for tally in random]
        for seed, fits in fit_rounds(tasks, seeds[1:], seconds, jobs, running):
            for tally, fit in zip(random, fits, strict=True):
                tally.add(seed, fit)
    found |= {key: tally.runs(seeds) for key, tally in tallies.items()}
    memory.update({key: runs for key, runs in found.items() if isinstance(runs, Runs)})
    return [found[key] for key in keys]


def _completed(space: Space, request: Settings, step: partial[None]) -> Settings:
    method = request.method
    suggestion = method.suggest(method, space.problem(request), request.given, lambda *_: step())
    return replace(request, n_clusters=None).tuned(suggestion.values)


class _Tally:
    """One algorithm's runs so far, from its first. Only the best models are kept."""

    def __init__(self, space: Space, settings: Settings, first_seed: int) -> None:
        self.space, self.settings = space, settings
        problem, method = space.problem(settings), settings.method
        rows = problem.survey_rows
        values = for_share(settings, len(rows) / len(space.X)).given
        weights = problem.weights[rows] if method.weighted else np.ones(len(rows))
        self.task = Task(method.build(problem, values), space.X[rows], weights / weights.mean())
        self.rows: dict[int, dict[str, float]] = {}
        self._best: dict[str, tuple[tuple[float, int], Analysis]] = {}
        self._scored: dict[str, dict[str, float]] = {}
        self.add(first_seed, fit_once(self.task, first_seed))

    def add(self, seed: int, fit: Fit) -> None:
        run = Analysis(self.space, self.settings, fit.model, Suggestion(self.settings.given))
        if (partition := digest_of(run.labels)) not in self._scored:
            self._scored[partition] = scores_of(run)
        scores = self._scored[partition]
        self.rows[seed] = {**scores, "n_clusters": run.n_clusters, "seconds": fit.seconds}
        for name, value in scores.items():
            if name not in self._best or (value, -seed) > self._best[name][0]:
                self._best[name] = (value, -seed), run

    def runs(self, seeds: Sequence[int]) -> Runs:
        fixed = not self.task.random
        rows = [self.rows[seeds[0] if fixed else seed] for seed in seeds]
        best = {name: run for name, (_, run) in self._best.items()}
        return Runs(self.settings, pd.DataFrame(rows, pd.Index(seeds, name="seed")), best, fixed)


def scores_of(run: Analysis) -> dict[str, float]:
    """Without classes: the silhouette, with 0 for each noise window and for a single cluster."""
    if run.agreement:
        return {"rand": run.agreement.rand, "ari": run.agreement.ari}
    silhouette = run.problem.separation.silhouette(run.labels) or 0.0
    return {"silhouette": silhouette * float(np.mean(run.labels >= 0))}
