"""Which colour each cluster wears. This is display state, and never part of a result."""

from itertools import count

import numpy as np
from scipy.optimize import linear_sum_assignment

from bearing_core.analysis.result import Analysis
from bearing_core.arrays import Ints
from bearing_core.clustering.indices import overlap_table

MOST_MATCHED = 200


def colour_slots(analysis: Analysis, previous: tuple[Ints, list[int]] | None = None) -> list[int]:
    """A palette slot for each cluster.

    A cluster keeps the slot of the one that it overlaps most in `previous` (labels and slots).
    Failing that it takes its class's slot, which is the class's place, or else a free one.
    """
    n_clusters, table = analysis.n_clusters, analysis.space.table
    if n_clusters > MOST_MATCHED:
        return list(range(n_clusters))
    sources = [(table.class_codes, list(range(len(table.classes))))]
    if previous is not None and len(previous[0]) == len(analysis.labels):
        sources.insert(0, previous)
    slots: dict[int, int] = {}
    for codes, offered in sources:
        overlap = overlap_table(analysis.labels, codes, n_clusters, len(offered))
        overlap[list(slots)] = 0
        overlap[:, np.isin(offered, list(slots.values()))] = 0
        for cluster, source in zip(*linear_sum_assignment(-overlap), strict=True):
            if overlap[cluster, source]:
                slots[int(cluster)] = offered[source]
    free = (slot for slot in count(len(table.classes)) if slot not in slots.values())
    return [slots[cluster] if cluster in slots else next(free) for cluster in range(n_clusters)]
