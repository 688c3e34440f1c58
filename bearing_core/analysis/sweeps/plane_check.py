"""Checks of whether outlines in the plane mislead about the clusters in feature space."""

import numpy as np
from scipy.spatial.distance import cdist

from bearing_core.analysis.result import Analysis
from bearing_core.analysis.sweeps.stability_results import clusters_named
from bearing_core.arrays import Floats, Ints
from bearing_core.stability import Stability

# The share of a cluster's windows that only the plane puts next to another cluster's.
MIXED_SHARE = 0.15
HIGH_STRESS = 0.1


def mixed_by_plane(analysis: Analysis) -> Ints:
    """The clusters that mingle with others in the plane much more than they do in the features."""
    separation = analysis.problem.separation
    labels, points = analysis.labels[separation.rows], analysis.space.plane.points[separation.rows]

    def beside_another(distances: Floats) -> Floats:
        nearest = np.where(np.eye(len(labels), dtype=bool), np.inf, distances).argmin(axis=1)
        return ((labels[nearest] != labels) & (labels[nearest] >= 0)).astype(float)

    excess = beside_another(cdist(points, points)) - beside_another(separation.distances)
    clusters = np.unique(labels[labels >= 0])
    return clusters[[excess[labels == cluster].mean() > MIXED_SHARE for cluster in clusters]]


def hidden_by_plane(analysis: Analysis, result: Stability) -> list[str]:
    """A sentence for each thing that the plane hides. A plane of two features hides none."""
    if (stress := analysis.space.plane.stress) is None:
        return []
    found = []
    if len(mixed := mixed_by_plane(analysis)):
        found.append(
            f"It mixes {clusters_named(mixed)} with points that lie elsewhere in feature space."
        )
    if len(result.misdrawn):
        found.append(f"The outline and the members disagree for {clusters_named(result.misdrawn)}.")
    if stress > HIGH_STRESS:
        found.append(f"It distorts distances (Sammon stress {stress:.2f}).")
    return found
