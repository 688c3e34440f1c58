"""Tuning for algorithms that are told how many clusters to find."""

from collections.abc import Callable
from typing import Any

from bearing_core.clustering.algorithm import Algorithm, Parameter, Problem, Suggestion, Values
from bearing_core.clustering.suggest.ward_tree import FINEST, ward_tree
from bearing_core.progress import Progress

MOST_CLUSTERS = 40


def _count_span(problem: Problem, values: Values) -> tuple[float, float]:
    levels = ward_tree(problem).levels() if problem.suggests else (FINEST,)
    most = max(16, 2 * (problem.n_classes or 0), *levels)
    return min(2, len(problem.X)), min(len(problem.X), most)


N_CLUSTERS = Parameter(
    "n_clusters",
    "Clusters",
    "c",
    "How many clusters to look for.",
    _count_span,
    kind="integer",
)
FUZZIFIER = Parameter(
    "m",
    "Fuzzifier",
    "m",
    "Near 1 each window belongs to one cluster; higher values share it among several.",
    lambda problem, values: (1.05, 4.0),
    scale="log",
    portable=True,
)
DEFAULT_M = 2.0


def why_default(problem: Problem) -> str:
    """A sentence on why Ward's tree suggests its number of clusters."""
    tree = ward_tree(problem)
    leaves = "recordings" if tree.of_recordings else "windows"
    if tree.default == 1:
        return f"No split stands out, so the {leaves} look like one state."
    if tree.of_recordings and tree.default == len(tree.points):
        return (
            f"The {tree.default} recordings all differ, so each is a cluster. "
            "If some are of one state, take a coarser level."
        )
    return f"The {leaves} fall into {tree.default} groups, and further splits gain little."


def suggesting_count(
    defaults: Callable[[Problem], dict[str, Any]],
) -> Callable[[Algorithm, Problem, Values, Progress], Suggestion]:
    """A `suggest` that takes `defaults`, and c from the tree."""

    def suggest(
        algorithm: Algorithm, problem: Problem, given: Values, progress: Progress
    ) -> Suggestion:
        values = {**defaults(problem), **given}
        if "n_clusters" in values:
            return Suggestion(values)
        count, *others = ward_tree(problem).levels()
        runners_up = tuple((f"{each} clusters", {"n_clusters": each}) for each in others)
        return Suggestion({**values, "n_clusters": count}, why_default(problem), runners_up)

    return suggest
