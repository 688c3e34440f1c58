"""The clusters over a grid of two parameters, worked out from coarse to fine."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import product
from typing import Any, NamedTuple

import pandas as pd

from bearing_core.analysis.result import Analysis
from bearing_core.analysis.settings import Settings
from bearing_core.analysis.space import Space
from bearing_core.analysis.sweeps.axes import SweepAxis, axes_of, go_together, moved, slider_values
from bearing_core.analysis.sweeps.shared_jobs import jobs_on
from bearing_core.analysis.sweeps.trials import Trial, trial, tried_rows
from bearing_core.clustering.indices import ari_between
from bearing_core.clustering.suggest.by_count import MOST_CLUSTERS
from bearing_core.clustering.suggest.plateaus import same_clusters
from bearing_core.errors import SettingError
from bearing_core.jobs.cache import MemoryCache
from bearing_core.jobs.workers import SharedJobs
from bearing_core.progress import Check


class Measure(NamedTuple):
    title: str
    help: str


SUBSETS = 4
MEASURES = {
    "n_clusters": Measure("Number of clusters", "How many clusters these settings give."),
    "silhouette": Measure("Separation", "The silhouette: how well the clusters stand apart."),
    "stability": Measure("Stability", f"EFDSE, estimated from {SUBSETS} subsets of the data."),
    "agreement": Measure(
        "Agreement with this result", "The adjusted Rand index against the marked result."
    ),
    "ari": Measure("Agreement with labels (ARI)", "The adjusted Rand index against the labels."),
}
# Along the parameter that sets the number of clusters, and along any other. Every c is tried.
MAIN_STEPS, OTHER_STEPS = 25, 13
_FIRST_STEPS = 4
_BATCH = 4
# For each window of a cell. It only decides whether workers are started at once.
_SECONDS = 1.5e-5

Place = tuple[int, int]
Batch = tuple[Settings, ...]


def trial_memory() -> MemoryCache[list[Trial]]:
    return MemoryCache(24_000_000, lambda found: sum(each.labels.nbytes + 1000 for each in found))


@dataclass(frozen=True, eq=False)
class ParameterMap:
    """The clusters at each pair of values of `x` and `y`, or along `x` alone.

    The other parameters stay as in `analysis`. The grid is the same wherever on it the sliders
    stand, so the cells in `memory` serve again.
    """

    analysis: Analysis
    x: SweepAxis
    y: SweepAxis | None = None
    memory: MemoryCache[list[Trial]] = field(default_factory=trial_memory)
    steps: int | None = None

    def __post_init__(self) -> None:
        if self.y and not go_together(self.x, self.y):
            raise SettingError(
                f"{self.x.title} cannot be swept against {self.y.title}. Choose another pair."
            )

    @property
    def axes(self) -> list[SweepAxis]:
        return [self.x, self.y] if self.y else [self.x]

    @cached_property
    def stops(self) -> list[list[float]]:
        """The values along each axis."""
        problem, settings = self.analysis.problem, self.analysis.settings
        # The ends of ζ depend on Cmax, which may be the other axis.
        whole = (axis for axis in self.axes if axis.parameter.kind == "integer")
        values = settings.given | {axis.name: axis.span[1] for axis in whole}

        def along(axis: SweepAxis) -> list[float]:
            if axis.part is None:
                axis = replace(axis, span=axis.parameter.span(problem, values))
            main = axis.name == settings.method.main
            usual = MOST_CLUSTERS if axis.name == "n_clusters" else MAIN_STEPS
            return axis.stops(self.steps or (usual if main else OTHER_STEPS))

        return list(map(along, self.axes))

    @property
    def shape(self) -> Place:
        """How many columns and rows."""
        return len(self.stops[0]), len(self.stops[1]) if self.y else 1

    @cached_property
    def held(self) -> dict[str, Any]:
        """The values to set along with a cell's own, so that no other slider follows them."""
        names = {self.analysis.settings.method.main, *(axis.parameter.name for axis in self.axes)}
        return {name: each for name, each in slider_values(self.analysis).items() if name in names}

    def settings_at(self, place: Place) -> Settings:
        changes = dict(self.held)
        for axis, stops, step in zip(self.axes, self.stops, place, strict=False):
            changes |= axis.changed(changes, stops[step])
        return moved(self.analysis.space, self.analysis.settings, changes)

    def known(self) -> dict[Place, tuple[Trial, bool]]:
        """The cells worked out so far, each with whether its stability has been scored."""
        cells: dict[Place, tuple[Trial, bool]] = {}
        for stability in (False, True):
            jobs = self._jobs(stability)
            for batch, places in self._batches.items():
                found = jobs.known(batch) or []
                cells |= {at: (each, stability) for at, each in zip(places, found, strict=False)}
        return cells

    def filling(self, check: Check, *, stability: bool) -> Generator[int, None, None]:
        """Work out the missing cells, and yield how many are left. It may be closed early."""
        done = {at for at, (_, scored) in self.known().items() if scored or not stability}
        missing = [batch for batch, places in self._batches.items() if places[0] not in done]
        left = sum(map(len, missing))
        with closing(self._jobs(stability).results(missing, check)) as results:
            for batch, _ in results:
                left -= len(batch)
                yield left

    def cells(self) -> list[dict[str, Any]]:
        """For each known cell its `column` and `row`, its measures, and if it is the `same`.

        A measure is None where it is not defined. Stability is left out until it is worked out.
        """
        present, cells = self.analysis.labels[tried_rows(self.analysis.space)], []
        for (column, row), (found, scored) in sorted(self.known().items()):
            fits = found.n_clusters is not None
            cell = {
                "column": column,
                "row": row,
                "n_clusters": found.n_clusters,
                "silhouette": found.silhouette,
                "agreement": ari_between(present, found.labels) if fits else None,
                "ari": found.ari,
                "same": fits and same_clusters(present, found.labels),
            }
            cells.append(cell | ({"stability": found.stability} if scored else {}))
        return cells

    @property
    def measures(self) -> list[str]:
        return [name for name in MEASURES if name != "ari" or self.analysis.agreement]

    def to_frame(self) -> pd.DataFrame:
        """A row for each known cell: the parameters, the measures, and `same`."""
        cells = pd.DataFrame(self.cells()).reindex(columns=["column", "row", *MEASURES, "same"])
        for axis, stops, place in zip(self.axes, self.stops, ("column", "row"), strict=False):
            cells[axis.name] = [stops[step] for step in cells[place]]
        names = dict.fromkeys([*(axis.name for axis in self.axes), *self.measures, "same"])
        kinds = dict.fromkeys(self.measures, "float") | {"n_clusters": "Int64"}
        return cells[list(names)].astype(kinds)

    @cached_property
    def _batches(self) -> dict[Batch, Sequence[Place]]:
        columns, rows = map(_refinements, self.shape)
        # Lines run along the main parameter, where fits share their work.
        upright = self.y is not None and self.y.name == self.analysis.settings.method.main
        places = sorted(
            product(range(len(columns)), range(len(rows))),
            key=lambda at: (max(columns[at[0]], rows[at[1]]), at if upright else at[::-1]),
        )
        groups = [places[start : start + _BATCH] for start in range(0, len(places), _BATCH)]
        return {tuple(map(self.settings_at, group)): group for group in groups}

    def _jobs(self, stability: bool) -> SharedJobs[Batch, list[Trial]]:
        space, n_subsets = self.analysis.space, SUBSETS * stability
        seconds = _SECONDS * len(tried_rows(space)) * _BATCH * (1 + n_subsets)
        return jobs_on(space, partial(_trials, n_subsets), self.memory, ("map", n_subsets), seconds)


def axes_for(
    analysis: Analysis, x: SweepAxis | None = None, y: SweepAxis | None = None
) -> tuple[SweepAxis, SweepAxis | None]:
    """The two axes of a map. One not given is the first that suits, the main parameter first."""
    if not (axes := axes_of(analysis)):
        raise SettingError(
            f"{analysis.settings.method.title} has no parameter to sweep. "
            "Give it sliders where it is registered."
        )

    def beside(other: SweepAxis | None) -> SweepAxis | None:
        ordered = axes[analysis.settings.method.main], *axes.values()
        return next((each for each in ordered if not other or go_together(other, each)), None)

    if x := x or beside(y):
        return x, y or beside(x)
    return axes[analysis.settings.method.main], None


def _refinements(count: int) -> list[int]:
    """For each step of an axis, how often the first coarse grid must be halved to reach it."""
    stride = 1
    while (count - 1) // stride >= _FIRST_STEPS:
        stride *= 2
    halvings = range(stride.bit_length())
    return [next(k for k in halvings if step % (stride >> k) == 0) for step in range(count)]


def _trials(n_subsets: int, space: Space, batch: Batch, check: Check) -> list[Trial]:
    return [trial(space, settings, check, n_subsets) for settings in batch]
