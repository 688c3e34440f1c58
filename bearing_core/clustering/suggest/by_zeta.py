"""Tuning for the focal-point algorithms, whose number of clusters follows from ζ."""

import warnings
from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from bearing_core.arrays import Ints
from bearing_core.clustering.algorithm import (
    Algorithm,
    Parameter,
    Problem,
    Suggestion,
    Values,
    rounded,
)
from bearing_core.clustering.optimiser import annealing
from bearing_core.clustering.optimiser.annealing import Stage
from bearing_core.clustering.suggest import by_count
from bearing_core.clustering.suggest.ward_tree import ward_tree
from bearing_core.errors import CollapseWarning, SettingError
from bearing_core.progress import Progress

# Heights to try, in rms radii of the data. The first is low enough for the place to matter.
HEIGHTS = (0.15, 1.0, 3.0)
# The pull may lower the silhouette by this much, against as many clusters with no pull.
PULL_COST = 0.01
FEWEST_TO_START = 12
_DECADES_BELOW = 5


def _height_span(problem: Problem, values: Values) -> tuple[float, float]:
    return 0.02 * problem.spread, max(10.0, 10 * problem.spread)


def _zeta_span(problem: Problem, values: Values) -> tuple[float, float]:
    """The ends of ζ's slider: wide enough for every height, so they stay as the height moves."""
    low, high = _height_span(problem, values)
    spans = [annealing.zeta_span(problem.X, values["max_clusters"], each) for each in (high, low)]
    return spans[0][0], spans[1][1]


PARAMETERS = (
    Parameter(
        "zeta",
        "Pull",
        "ζ",
        "How strongly prototypes are drawn to the observer: more pull leaves fewer clusters.",
        _zeta_span,
        scale="log",
        count=True,
    ),
    by_count.FUZZIFIER,
    Parameter(
        "height",
        "Height",
        "H",
        "How far above the data the observer stands: from low down, near things show more detail.",
        _height_span,
        scale="log",
    ),
    Parameter(
        "focal_point",
        "Focal point",
        "p",
        "The place on the map that the observer stands over.",
        lambda problem, values: (-np.inf, np.inf),
        kind="place",
    ),
    Parameter(
        "max_clusters",
        "Clusters to start with",
        "Cmax",
        "How many prototypes there are before the pull removes any.",
        lambda problem, values: (min(2, len(problem.X)), min(len(problem.X), 40)),
        kind="integer",
        rare=True,
    ),
)


def arguments(problem: Problem, values: Values) -> dict[str, Any]:
    """A focal-point estimator's arguments, with the place turned into a feature vector."""
    place = values["focal_point"]
    if isinstance(place, str) and place in ("mean", "maxima"):
        focus = problem.mean if place == "mean" else problem.X.max(axis=0)
    elif np.shape(place) == (2,):
        focus = problem.lift(np.array([place], dtype=float))[0]
    else:
        raise SettingError(f"The focal point must be mean, maxima or X,Y on the map, not {place}.")
    # Ending as every stage does makes the fit agree with the ζ path. Annealing forgets most of
    # its start, so a few starts are enough.
    effort = {"n_init": 3, "max_iter": annealing.STEP_ITER, "tol": annealing.STEP_TOL}
    return {**values, **effort, "focal_point": focus, "random_state": problem.seed}


def follow_height(problem: Problem, before: Values, changes: Values) -> Values:
    """Changes with a ζ that keeps the count: ζ times the observer's distance stays the same."""
    if "height" not in changes or "zeta" in changes:
        return changes
    was, now = np.hypot([before["height"], changes["height"]], problem.spread)
    return {**changes, "zeta": float(before["zeta"] * was / now)}


class Plateau(NamedTuple):
    """A range of ζ that keeps one number of clusters: its middle, and the clusters there."""

    n_clusters: int
    zeta: float
    labels: Ints


def plateaus(
    algorithm: Algorithm, problem: Problem, values: Values, progress: Progress
) -> list[Plateau]:
    """The plateaus along the ζ path, from the most clusters to one."""
    found = []
    for n_clusters, run in groupby(
        _path(algorithm, problem, values, progress), lambda stage: len(stage.prototypes)
    ):
        steps = list(run)
        zeta, prototypes = steps[(len(steps) - 1) // 2]
        labels = prototypes.distances(problem.X).argmin(axis=0)
        found.append(Plateau(n_clusters, float(zeta), labels))
    return found


def _path(
    algorithm: Algorithm, problem: Problem, values: Values, progress: Progress
) -> list[Stage]:
    """Every stage with a pull, until one cluster is left. The tree and `suggest` share it."""

    def annealed() -> list[Stage]:
        lowest, highest = annealing.zeta_span(problem.X, values["max_clusters"], values["height"])
        n_steps = int(annealing.STEPS_PER_DECADE * np.log10(highest / lowest)) + 2
        rows, path = problem.sweep_rows, []
        share = len(rows) / len(problem.X)
        model: Any = algorithm.build(problem, {**values, "zeta": highest * share})
        for done, stage in enumerate(model.anneal(problem.X[rows], problem.weights[rows])):
            progress(min(done, n_steps), n_steps)
            if stage.zeta:
                path.append(stage._replace(zeta=stage.zeta / share))
        return path

    fixed = (values[each.name] for each in algorithm.parameters if each.name != "zeta")
    return problem.remembered(("path", algorithm.key, *fixed), annealed)


def suggesting_zeta(
    defaults: Callable[[Problem], dict[str, Any]],
) -> Callable[[Algorithm, Problem, Values, Progress], Suggestion]:
    """A `suggest` that takes `defaults`, and a ζ that leaves the count asked for, or the tree's."""

    def suggest(
        algorithm: Algorithm, problem: Problem, given: Values, progress: Progress
    ) -> Suggestion:
        wanted = given.get("n_clusters")
        count = wanted or ward_tree(problem).default
        values = {
            "m": by_count.DEFAULT_M,
            "height": rounded(HEIGHTS[0] * problem.spread),
            "focal_point": "mean",
            "max_clusters": min(len(problem.X), max(FEWEST_TO_START, 2 * count)),
            **defaults(problem),
            **{name: value for name, value in given.items() if name != "n_clusters"},
        }
        if "zeta" in values:
            return Suggestion(values)
        found = _zeta_for_count(count, algorithm, problem, values, given, progress)
        if wanted:
            return found
        return found._replace(reason=f"{by_count.why_default(problem)} {found.reason}")

    return suggest


def _zeta_for_count(
    count: int,
    algorithm: Algorithm,
    problem: Problem,
    values: Values,
    given: Values,
    progress: Progress,
) -> Suggestion:
    """The lowest height with a plateau of `count` clusters that the pull has not harmed.

    Failing that, it starts from `count` prototypes and pulls them only slightly.
    """
    unpulled = {**values, "max_clusters": min(count, len(problem.X)), "zeta": 0.0}
    plain = _clusters(algorithm, problem, unpulled)

    def unharmed(labels: Ints) -> bool:
        pulled, free = (problem.separation.silhouette(each) or 0.0 for each in (labels, plain))
        return labels.max() == plain.max() and pulled >= free - PULL_COST

    heights = [rounded(share * problem.spread) for share in HEIGHTS]
    offered = []
    for height in [given["height"]] if "height" in given else heights:
        raised = {**values, "height": height}
        for each in plateaus(algorithm, problem, raised, progress):
            suggestion = Suggestion(
                {**raised, "zeta": each.zeta},
                f"ζ = {each.zeta:g} is in the middle of the range that leaves {each.n_clusters}.",
            )
            if each.n_clusters == count and unharmed(each.labels):
                return suggestion
            offered.append((abs(each.n_clusters - count), suggestion))
    if "max_clusters" in given and offered:
        return min(offered, key=lambda each: each[0])[1]
    values = {**values, "max_clusters": given.get("max_clusters", unpulled["max_clusters"])}
    lowest = annealing.zeta_span(problem.X, values["max_clusters"], values["height"])[0]
    for decade in range(_DECADES_BELOW):
        slight = {**values, "zeta": rounded(lowest / 10**decade)}
        if unharmed(_clusters(algorithm, problem, slight)):
            break
    return Suggestion(slight, "The pull is slight, as a stronger one would merge or bend them.")


def _clusters(algorithm: Algorithm, problem: Problem, values: Values) -> Ints:
    with warnings.catch_warnings(action="ignore", category=CollapseWarning):
        return algorithm.fit(problem, values, problem.sweep_rows).predict(problem.X)
