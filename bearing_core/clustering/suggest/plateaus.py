"""Whether two partitions are the same, and over which range of a parameter one stays so."""

from collections.abc import Callable, Sequence

import numpy as np

from bearing_core.arrays import Ints
from bearing_core.clustering.indices import ari_between

SAME_ARI = 0.95
# A walk along a slider tries this many places, and then closes in on the edge.
_STRIDES = 8


def same_clusters(first: Ints, second: Ints) -> bool:
    """Whether two partitions have as many clusters, with nearly the same windows in each."""
    counts = {np.count_nonzero(np.bincount(labels + 1)[1:]) for labels in (first, second)}
    return len(counts) == 1 and ari_between(first, second) >= SAME_ARI


def plateau(
    stops: Sequence[float], value: float, holds: Callable[[float], bool]
) -> tuple[float, float]:
    """The lowest and highest of the `stops` around `value` at which something still holds.

    The same stops are tried wherever the walk starts, so that a cache of their results is met.
    """
    ordered = sorted(stops)
    below = [place for place, stop in enumerate(ordered) if stop < value][::-1]
    above = [place for place, stop in enumerate(ordered) if stop > value]
    stride = max(1, len(ordered) // _STRIDES)

    def edge(way: list[int]) -> float:
        good, bad = -1, len(way)
        for step, place in enumerate(way):
            if place % stride == 0 or place == way[-1]:
                if not holds(ordered[place]):
                    bad = step
                    break
                good = step
        while bad - good > 1:
            middle = (good + bad) // 2
            good, bad = (middle, bad) if holds(ordered[way[middle]]) else (good, middle)
        return ordered[way[good]] if good >= 0 else value

    return edge(below), edge(above)
