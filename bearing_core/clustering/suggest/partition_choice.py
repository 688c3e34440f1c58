"""The score by which partitions are ranked without labels."""

import numpy as np

from bearing_core.arrays import Ints
from bearing_core.clustering.algorithm import Problem

# A cluster under this part of an equal share is a few outliers, and no side of a split.
OUTLIERS = 0.1


def comparison_score(problem: Problem, labels: Ints) -> float:
    """The silhouette times the share of windows in clusters; 0 for a single cluster.

    A few outliers lie far from everything, and would give any split that isolates them the best
    silhouette. So they count as noise.
    """
    totals = np.bincount(labels + 1, problem.weights)[1:]
    real = np.flatnonzero(totals >= OUTLIERS * totals.sum() / max(np.count_nonzero(totals), 1))
    kept = np.isin(labels, real)
    return (problem.separation.silhouette(np.where(kept, labels, -1)) or 0.0) * float(kept.mean())
