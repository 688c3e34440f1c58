"""The cluster tree: an algorithm's partitions as c rises, or as ζ or the radius falls."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from bearing_core.analysis.labels.semi_supervised import fitted
from bearing_core.analysis.levels import levels_of
from bearing_core.analysis.result import Analysis
from bearing_core.arrays import Ints
from bearing_core.clustering import Suggestion
from bearing_core.clustering.indices import overlap_table, sizes_of
from bearing_core.clustering.suggest import by_zeta
from bearing_core.clustering.suggest.ward_tree import FINEST
from bearing_core.errors import BearingLensError, CollapseWarning
from bearing_core.progress import Progress, silent

# Every count is drawn up to the eighth, and this far past the default.
FEWEST_CUTS, PAST_DEFAULT = 8, 3
CUTS_WITHOUT_LEVELS = 12
RADII_TRIED = 30
# The cuts of a larger set are fitted on a sample.
MOST_WINDOWS = 10_000


class Descent(NamedTuple):
    """How one cut's clusters come from those of the coarser cut above it.

    `flows` (below, above) counts the windows that each pair shares. `sizes` are those below.
    """

    flows: Ints
    sizes: Ints

    @property
    def parents(self) -> Ints:
        """For each cluster, the cluster above that most of it came from."""
        return self.flows.argmax(axis=1)

    def forks(self) -> Iterator[tuple[int, int]]:
        """Each split, as the largest child of a parent and one of its other children."""
        for parent in np.unique(self.parents):
            children = np.flatnonzero((self.parents == parent) & (self.sizes > 0))
            by_size = children[np.argsort(-self.sizes[children], kind="stable")].tolist()
            yield from ((by_size[0], other) for other in by_size[1:])


def descent(above: Analysis, below: Analysis) -> Descent:
    flows = overlap_table(below.labels, above.labels, below.n_clusters, above.n_clusters)
    return Descent(flows, sizes_of(below.labels, below.n_clusters))


def cuts_of(analysis: Analysis, progress: Progress = silent) -> list[Analysis]:
    """A result for each count that the main parameter gives, the coarsest first.

    The other parameters stay as they are in `analysis`.
    """
    space, settings, problem = analysis.space, analysis.settings, analysis.problem
    method, cuts = settings.method, []
    rows = problem.sweep_rows if len(space.X) > MOST_WINDOWS else None
    values, path = _values(analysis, progress), list[Any]()
    for done, value in enumerate(values):
        progress(done, len(values))
        moved = settings.tuned(method.follow(problem, settings.given, {method.main: value}))
        try:
            with warnings.catch_warnings(action="ignore", category=CollapseWarning):
                model = fitted(space, moved, rows, path=path)
        except BearingLensError:  # There are too few windows for this count.
            continue
        cuts.append(Analysis(space, moved, model, Suggestion(moved.given)))
    if method.plugin:  # Which way its parameter works is not known.
        cuts.sort(key=lambda each: each.n_clusters)
    return _ever_finer(cuts[::-1] if method.anneals else cuts)


def with_present(cuts: Sequence[Analysis], present: Analysis) -> list[Analysis]:
    """The cuts, with the result on show in place of the one that has its count."""
    by_count = {each.n_clusters: each for each in (*cuts, present)}
    return [by_count[count] for count in sorted(by_count) if 0 < count <= FINEST]


def _values(analysis: Analysis, progress: Progress) -> Sequence[float]:
    """The main parameter's values, from coarse to fine. ζ rises, so each fit extends the last."""
    settings, problem = analysis.settings, analysis.problem
    method = settings.method
    if not method.main or settings.lacks_plugin:
        return []
    main = method.parameter(method.main)
    if method.anneals:
        return [each.zeta for each in by_zeta.plateaus(method, problem, settings.given, progress)]
    if main.name == "n_clusters":
        levels = levels_of(analysis.space, settings)
        wanted = max(FEWEST_CUTS, levels[0] + PAST_DEFAULT) if levels else CUTS_WITHOUT_LEVELS
        most = min(wanted, FINEST, len(problem.X))
        return sorted({*range(1, most + 1), *levels})
    return main.stops(main.span(problem, settings.given), RADII_TRIED)[::-1]


def _ever_finer(cuts: Sequence[Analysis]) -> list[Analysis]:
    """One cut for each count that is a new high, from the middle of its plateau.

    The count can also fall, since a small radius turns clusters into noise.
    """
    kept: list[Analysis] = []
    for count, run in groupby(cuts, lambda each: each.n_clusters):
        if (kept[-1].n_clusters if kept else 0) < count <= FINEST:
            alike = list(run)
            kept.append(alike[len(alike) // 2])
    return kept
