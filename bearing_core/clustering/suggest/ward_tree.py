"""Ward's tree of the recordings, and the numbers of clusters that it offers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.cluster.hierarchy import linkage, to_tree
from scipy.special import softmax

from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.clustering.algorithm import Problem
from bearing_core.clustering.indices import PAIRWISE_SIZE, cluster_means, sample_rows

MOST_LEVELS, FINEST = 4, 30
# A split counts for little below this many times the scatter of one recording's windows, or below
# this share of the second split. The first may dwarf all others, as healthy against faulty does.
SCATTERS, SHARE_OF_SPLIT = 2.5, 0.2
# c clusters cost this times √c, against the log height of the highest split that they leave.
PRICE = 0.45
# Counts whose costs are about this close are averaged, so that one file cannot tip the default far.
TIE = 0.03
_TINY = np.finfo(float).tiny


@dataclass(frozen=True, eq=False)
class WardTree:
    """Ward's hierarchical clustering of `points`, which are recordings' means or windows.

    `leaves` has each window's row in `points`, or -1 if a large set's sample left it out. `scatter`
    is the rms distance of windows from their recording's mean.
    """

    points: Floats
    leaves: Ints
    scatter: float
    of_recordings: bool

    @cached_property
    def _merges(self) -> Floats:
        return linkage(self.points, "ward") if len(self.points) > 1 else np.empty((0, 4))

    @property
    def heights(self) -> Floats:
        """Entry c − 1 is the height of the highest split that c clusters leave unmade."""
        return np.append(self._merges[::-1, 2], 0)[:FINEST]

    @property
    def default(self) -> int:
        """The elbow of the heights h(c): the count after which no split is worth its price.

        A count costs ln √(h(c)² + floor²) + PRICE √c. Counts that nearly tie are averaged.
        """
        heights = self.heights
        # Windows have no scatter to set a floor, so theirs goes by the first split.
        split = heights[:2][-1] if self.of_recordings else heights[0]
        floor = max(np.hypot(SCATTERS * self.scatter, SHARE_OF_SPLIT * split), _TINY)
        counts = np.arange(1, len(heights) + 1)
        costs = np.log(np.hypot(heights, floor)) + PRICE * np.sqrt(counts)
        return round(float(softmax(-costs / TIE) @ counts))

    def levels(self, first: int | None = None) -> tuple[int, ...]:
        """The default, or else `first`, and then the counts that live longest.

        A count's lifetime is the log ratio of the heights at its two ends, each added in
        quadrature to the scatter.
        """
        ends = np.log(np.maximum(np.hypot(self.heights, self.scatter), _TINY))
        lifetimes = ends[:-1] - ends[1:]
        longest = [2 + int(at) for at in np.argsort(-lifetimes, kind="stable") if lifetimes[at] > 0]
        counts = dict.fromkeys([first or self.default, self.default, *longest])
        return tuple(counts)[:MOST_LEVELS]

    def forks(self) -> Iterator[tuple[Mask, Mask]]:
        """The windows on the two sides of each of the highest forks, from the top."""
        if len(self._merges):
            for node in to_tree(self._merges, rd=True)[1][::-1][: len(self.heights) - 1]:
                left, right = (side.pre_order() for side in (node.left, node.right))
                yield np.isin(self.leaves, left), np.isin(self.leaves, right)


def ward_tree(problem: Problem) -> WardTree:
    """Ward's tree of the recordings' means, or of the windows if those vary more than the means.

    Copies of a file, and pieces of one run, are one recording.
    """
    return problem.remembered("Ward's tree", lambda: _tree_of(problem))


def _tree_of(problem: Problem) -> WardTree:
    distinct, rows, twins = np.unique(problem.X, axis=0, return_index=True, return_inverse=True)
    if problem.recordings is not None:
        runs = np.unique(problem.recordings[rows], return_inverse=True)[1]
        means = cluster_means(distinct, runs)
        squares = np.bincount(runs, np.sum((distinct - means[runs]) ** 2, axis=1))
        scatter = float(np.sqrt(np.mean(squares / np.maximum(np.bincount(runs) - 1, 1))))
        if scatter**2 < means.var(axis=0).sum():
            return WardTree(*_sampled(means, runs[twins]), scatter, of_recordings=True)
    return WardTree(*_sampled(distinct, twins), 0.0, of_recordings=False)


def _sampled(points: Floats, leaves: Ints) -> tuple[Floats, Ints]:
    kept, places = sample_rows(len(points), PAIRWISE_SIZE), np.full(len(points), -1)
    places[kept] = np.arange(len(kept))
    return points[kept], places[leaves]
