"""Warnings of degenerate partitions, each with its cause and remedy."""

from typing import NamedTuple

import numpy as np

from bearing_core.arrays import Floats, Ints
from bearing_core.clustering.algorithm import Algorithm
from bearing_core.clustering.base import Clusterer, FuzzyClusterer, has_collapsed

# Beyond this many, clusters are fragments and not states.
MOST_MEANINGFUL = 60
MOSTLY_NOISE = 0.5


class _Remedies(NamedTuple):
    """What to do about one cluster, about too many, and about noise."""

    merged: str
    shattered: str
    noisy: str = ""


# By the parameter that decides the number of clusters.
_REMEDIES = {
    "n_clusters": _Remedies("Ask for more clusters.", "Ask for fewer clusters."),
    "zeta": _Remedies(
        "The pull has merged them: lower ζ.", "The pull is too weak to merge them: raise ζ."
    ),
    "epsilon": _Remedies(
        "The radius r is so wide that all are neighbours: raise ε.",
        "The radius r is too narrow to join them: lower ε, or raise ν.",
        "Too few neighbours lie within the radius r: lower ε, or lower ν.",
    ),
    "radius": _Remedies(
        "The radius is so wide that all are neighbours: lower r.",
        "The radius is too narrow to join them: raise r, or raise k.",
        "Too few neighbours lie within the radius: raise r, or lower k.",
    ),
}


def _remedies(algorithm: Algorithm) -> _Remedies:
    """The remedies for an algorithm. They are vague for a plugin, whose parameters are unknown."""
    if not algorithm.plugin:
        return _REMEDIES[algorithm.main]
    other = "Try other settings." if algorithm.main else "Change its settings in the plugin."
    return _Remedies(other, other, other)


def degeneracy_warning(
    algorithm: Algorithm, model: Clusterer, X: Floats, labels: Ints, membership: Floats | None
) -> str | None:
    """A warning of noise, one cluster, fragments or collapse. `membership` is a fuzzy model's."""
    remedies, n_clusters = _remedies(algorithm), len(model.cluster_centers_)
    noise = float(np.mean(labels < 0))
    if not n_clusters:
        return f"Every window is noise. {remedies.noisy}"
    if noise > MOSTLY_NOISE:
        return f"{min(noise, 0.99):.0%} of the windows are noise. {remedies.noisy}"
    if n_clusters == 1:
        if not np.ptp(X, axis=0).any():
            return "All windows are alike in these features, so there is one cluster."
        return f"There is only one cluster, which tells no windows apart. {remedies.merged}"
    if n_clusters > MOST_MEANINGFUL:
        return f"{n_clusters:,} clusters are fragments, not states. {remedies.shattered}"
    if isinstance(model, FuzzyClusterer) and membership is not None and has_collapsed(membership):
        return model.collapse_advice(X)
    return None
