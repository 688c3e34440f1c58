"""Stability at other settings: other c, other values, other algorithms and other images."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from bearing_core.analysis.labels.semi_supervised import fitted
from bearing_core.analysis.levels import levels_of
from bearing_core.analysis.result import Analysis
from bearing_core.analysis.settings import Settings
from bearing_core.analysis.space import Space
from bearing_core.analysis.sweeps.shared_jobs import jobs_on, quickest_first
from bearing_core.analysis.sweeps.stability_results import (
    Ranking,
    Scores,
    Sensitivity,
    Sweep,
    SweepPoint,
)
from bearing_core.clustering import ALGORITHMS, Parameter, Suggestion
from bearing_core.clustering.suggest.by_count import MOST_CLUSTERS, N_CLUSTERS
from bearing_core.errors import BearingLensError
from bearing_core.jobs.cache import MemoryCache
from bearing_core.jobs.workers import SharedJobs
from bearing_core.progress import Check, Progress, Report, silent
from bearing_core.stability import redrawn
from bearing_core.stability.scoring import CLIP, IMAGE_SIZE

STEPS = 8
COUNTS_ALWAYS_TRIED, COUNTS_BEYOND, MOST_COUNTS = 10, 3, 14
IMAGE_SIZES = (IMAGE_SIZE // 2, IMAGE_SIZE, IMAGE_SIZE * 2)
CLIPS = (CLIP / 2, CLIP, CLIP * 2)
STEPS_REMEMBERED = 1000
# For each window of each setting. It only decides whether workers are started at once.
_SECONDS = 3e-4


@dataclass(frozen=True, eq=False)
class Sweeps:
    """An analysis's stability at other settings, each scored as `Analysis.stability` would.

    Every finished step goes into `memory`, which may be shared among visitors, so work that is
    abandoned by raising from `report` goes on later from where it stopped.
    """

    analysis: Analysis
    by_recording: bool = True
    memory: MemoryCache[Any] = field(default_factory=lambda: MemoryCache(STEPS_REMEMBERED))

    def against_count(self, report: Report = silent) -> Sweep:
        """Stability at each c. An algorithm that is not told c gets a ζ or radius that gives it."""
        analysis, present = self.analysis, self.analysis.n_clusters
        levels = levels_of(analysis.space, analysis.settings, partial(report, "Finding the levels"))
        counts = sorted({*self._counts(), *(each for each in levels if each <= MOST_CLUSTERS)})
        requests = [self._at(N_CLUSTERS, count) for count in counts]
        points = self._points(requests, [f"c = {count}" for count in counts], report)
        reached = {c: point for c, point in zip(counts, points, strict=True) if point.count == c}
        at = present if present in reached else None
        return Sweep(N_CLUSTERS, tuple(reached), tuple(reached.values()), at, levels)

    @property
    def parameter(self) -> Parameter | None:
        """The parameter to sweep beside c: the main one or the next, if there is one."""
        method = self.analysis.settings.method
        ordered = sorted(method.parameters, key=lambda each: each.name != method.main)
        return next((each for each in ordered if each.name != N_CLUSTERS.name), None)

    def against_parameter(self, report: Report = silent) -> Sweep | None:
        """Stability along the slider of `parameter`, if the algorithm has one."""
        if (parameter := self.parameter) is None:
            return None
        present = self.analysis.settings.given[parameter.name]
        values = self._values(parameter, present)
        requests = [self._at(parameter, value) for value in values]
        points = self._points(requests, [f"{parameter.symbol} = {v:.6g}" for v in values], report)
        return Sweep(parameter, tuple(values), points, present if present in values else None)

    def ranking(self, report: Report = silent, entries: Sequence[Settings] = ()) -> Ranking:
        """The `entries` by stability: by default the present algorithm, and the others at its c."""
        requests = entries or self._each_algorithm()
        return Ranking.of(self._points(requests, [each.method.title for each in requests], report))

    def ranking_begun(self) -> AbstractContextManager[None]:
        """A block in which workers start on the ranking, which takes longest."""
        return self._jobs.begun(self._others(self._each_algorithm()))

    def sensitivity(self, report: Report = silent) -> Sensitivity:
        """The present subsets, outlined at half and twice the image size and clipping distance."""
        analysis = self.analysis
        result = analysis.stability(
            by_recording=self.by_recording, progress=partial(report, "Clustering subsets")
        )
        images = [(size, CLIP) for size in IMAGE_SIZES] + [(IMAGE_SIZE, clip) for clip in CLIPS]

        def scored(step: int, size: int, clip: float) -> Scores:
            if (size, clip) == (IMAGE_SIZE, CLIP):
                return Scores.of(result)
            progress = _part(report, "Drawing the outlines again", step, len(images))
            points = analysis.space.plane.points
            return Scores.of(redrawn(result, points, image_size=size, clip=clip, progress=progress))

        key = self._jobs.key(analysis.settings)
        scores = tuple(
            self.memory.once((key, image), partial(scored, step, *image))
            for step, image in enumerate(images)
        )
        by_size, by_clip = scores[: len(IMAGE_SIZES)], scores[len(IMAGE_SIZES) :]
        return Sensitivity(
            Scores.of(result),
            dict(zip(IMAGE_SIZES, by_size, strict=True)),
            dict(zip(CLIPS, by_clip, strict=True)),
        )

    def _each_algorithm(self) -> list[Settings]:
        present, count = self.analysis.settings, self.analysis.n_clusters
        same_count = {"n_clusters": count} if 2 <= count <= MOST_CLUSTERS else {}
        return [
            present if key == present.algorithm else present.untuned(key).tuned(same_count)
            for key in ALGORITHMS
        ]

    def _counts(self) -> list[int]:
        """The counts to try: to a few past the classes and the present, thinned out if many."""
        problem, n_classes = self.analysis.problem, self.analysis.problem.n_classes or 0
        present = self.analysis.n_clusters if self.analysis.n_clusters <= MOST_CLUSTERS else 0
        wanted = max(COUNTS_ALWAYS_TRIED, max(n_classes, present) + COUNTS_BEYOND)
        most = min(wanted, MOST_CLUSTERS, max(2, len(problem.X) // 2))
        counts = set(range(2, most + 1))
        if len(counts) > MOST_COUNTS:
            spaced = np.geomspace(2, most, STEPS).round().astype(int).tolist()
            counts &= {*spaced, present - 1, present + 1, n_classes}
        return sorted((counts | {present}) - {0})

    def _values(self, parameter: Parameter, present: float) -> list[float]:
        """Even steps along the parameter's slider. The present value replaces the nearest."""
        problem, settings = self.analysis.problem, self.analysis.settings
        values = set(parameter.stops(parameter.span(problem, settings.given), STEPS))
        if present > 0:  # A ζ of 0 has no place on a logarithmic axis.
            if values and min(values) <= present <= max(values):
                values.remove(min(values, key=lambda value: abs(value - present)))
            values.add(present)
        return sorted(values)

    def _at(self, parameter: Parameter, value: float) -> Settings:
        """The settings with this parameter at this value. For c, it may have to be searched for."""
        settings = self.analysis.settings
        method, changes = settings.method, {parameter.name: value}
        if parameter in method.parameters:
            if settings.given[parameter.name] == value:
                return settings
            return settings.tuned(method.follow(self.analysis.problem, settings.given, changes))
        if value == self.analysis.n_clusters:
            return settings
        others = {name: each for name, each in settings.parameters.items() if name != method.main}
        return replace(settings, parameters=others).tuned(changes)

    def _points(
        self, requests: Sequence[Settings], names: Sequence[str], report: Report
    ) -> tuple[SweepPoint, ...]:
        jobs, present = self._jobs, self.analysis.settings
        found: dict[Settings, SweepPoint] = {}

        def check(*_: int) -> None:
            waiting = (
                name for name, each in zip(names, requests, strict=True) if each not in found
            )
            report(f"Scoring {next(waiting, names[-1])}", len(found), len(requests))

        if present in requests:
            own = partial(SweepPoint.of, self.analysis, self.by_recording, check)
            found[present] = self.memory.once(jobs.key(present), own, check)
        with closing(jobs.results(self._others(requests), check)) as new:
            for request, point in new:
                found[request] = point
        return tuple(found[request] for request in requests)

    def _others(self, requests: Sequence[Settings]) -> list[Settings]:
        """The requests besides the present settings, which need no new fit."""
        return quickest_first(each for each in requests if each != self.analysis.settings)

    @property
    def _jobs(self) -> SharedJobs[Settings, SweepPoint]:
        space, work = self.analysis.space, partial(_point, self.by_recording)
        kind = "stability", self.by_recording
        return jobs_on(space, work, self.memory, kind, _SECONDS * len(space.X))


def _point(by_recording: bool, space: Space, request: Settings, check: Check) -> SweepPoint:
    method, problem = request.method, space.problem(request)
    try:
        suggestion = method.completed(problem, request.given, check)
        settings = replace(request, n_clusters=None).tuned(suggestion.values)
        model = fitted(space, settings)
    except BearingLensError as error:
        return SweepPoint(request, problem=str(error))
    analysis = Analysis(space, settings, model, Suggestion(settings.given))
    return SweepPoint.of(analysis, by_recording, check)


def _part(report: Report, stage: str, step: int, steps: int) -> Progress:
    """The progress of one step, reported in hundredths of a step of the whole."""
    return lambda done, total: report(stage, 100 * step + 100 * done // total, 100 * steps)
