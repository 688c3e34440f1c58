"""The colour of each cluster, kept steady from one result to the next. It is never saved."""

from itertools import count

import numpy as np
from scipy.optimize import linear_sum_assignment

from bearing_core.analysis.result import Analysis
from bearing_core.arrays import Ints
from bearing_core.clustering.indices import overlap_table, sizes_of

MOST_MATCHED = 200
# What a class's colour counts for beside the previous frame's. Above 1, a colour that left with a
# small fragment returns; near 1, colours seldom swap.
HOME_PULL = 2

# Each window's cluster, and each cluster's slot: its index in the palette.
Colouring = tuple[Ints, list[int]]


def colour_slots(
    analysis: Analysis, previous: Colouring | None = None, home: Colouring | None = None
) -> list[int]:
    """A palette index for each cluster: the one that most of its windows had, or a free one.

    Both `previous` and the classes count, class k having colour k. With no classes, `home` stands
    in for them.
    """
    n_clusters, table = analysis.n_clusters, analysis.space.table
    if n_clusters > MOST_MATCHED:
        return list(range(n_clusters))
    pull: float = HOME_PULL
    if table.classes:
        home = table.class_codes, list(range(len(table.classes)))
        # However few windows have a label, their cluster wears its colour.
        pull *= len(table.class_codes) if (table.class_codes < 0).any() else 1
    sources = [
        (*source, weight)
        for source, weight in ((previous, 1), (home, pull))
        if source and len(source[0]) == len(analysis.labels)
    ]
    n_slots = 1 + max((slot for _, offered, _ in sources for slot in offered), default=-1)
    worn = np.zeros((n_clusters, n_slots))
    for codes, offered, weight in sources:
        worn[:, offered] += weight * overlap_table(analysis.labels, codes, n_clusters, len(offered))
    pairs = zip(*linear_sum_assignment(-worn), strict=True)
    slots = {int(cluster): int(slot) for cluster, slot in pairs if worn[cluster, slot]}
    free = (slot for slot in count(len(table.classes)) if slot not in slots.values())
    return [slots[cluster] if cluster in slots else next(free) for cluster in range(n_clusters)]


def origins(now: Colouring, before: Colouring) -> dict[int, int]:
    """For each slot, the slot that more than half of its windows had before, if there is one."""
    (labels, slots), (old_labels, old_slots) = now, before
    if len(labels) != len(old_labels) or max(len(slots), len(old_slots)) > MOST_MATCHED:
        return {}
    overlap = overlap_table(labels, old_labels, len(slots), len(old_slots))
    sizes = sizes_of(labels, len(slots))[:, None]
    return {slots[new]: old_slots[old] for new, old in np.argwhere(2 * overlap > sizes)}
