"""Tuning for the focal-point algorithms, whose number of clusters follows from ζ."""

import warnings
from collections.abc import Callable
from itertools import groupby
from typing import Any

import numpy as np

from bearing_core.clustering import annealing, by_count, fcm
from bearing_core.clustering.algorithm import (
    Algorithm,
    Parameter,
    ParameterSweep,
    Problem,
    Progress,
    Suggestion,
    Values,
    rounded,
)
from bearing_core.clustering.alternation import memberships
from bearing_core.clustering.annealing import Stage
from bearing_core.clustering.indices import xie_beni
from bearing_core.clustering.partition_choice import (
    NEARLY_BEST,
    SCORE,
    WEAKEST,
    Candidate,
    choice_first,
    cohesion_of,
    score_of,
    suggested,
    tie_margin,
    why_first,
)
from bearing_core.errors import CollapseWarning, SettingError

# Heights to try, in rms radii of the data. The first is low enough for the place to matter.
HEIGHTS = (0.15, 1.0, 3.0)
# A cluster split in two under the observer lowers the silhouette by up to this much.
DETAIL_COST = 0.05
FEWEST_TO_START = 12
_DECADES_BELOW = 5


def _height_span(problem: Problem, values: Values) -> tuple[float, float]:
    return 0.02 * problem.spread, max(10.0, 10 * problem.spread)


def _zeta_span(problem: Problem, values: Values) -> tuple[float, float]:
    """Wide enough for every height, so that the ends stand still while the height moves."""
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
    """Keep ζ times the observer's distance from the data, which sets the number of clusters."""
    if "height" not in changes or "zeta" in changes:
        return changes
    was, now = np.hypot([before["height"], changes["height"]], problem.spread)
    return {**changes, "zeta": float(before["zeta"] * was / now)}


def chart_path(
    algorithm: Algorithm, problem: Problem, values: Values, progress: Progress
) -> ParameterSweep:
    """Clusters, Xie-Beni and silhouette along the ζ path."""
    path, found = _path(algorithm, problem, values, progress), []
    for zeta, prototypes in path:
        progress(len(path), len(path))  # so that the caller can pause or abandon the work
        shares = memberships(prototypes.distances(problem.X), values["m"]).T
        score = xie_beni(problem.X, prototypes.centres, shares, values["m"], problem.weights)
        held = cohesion_of(problem, shares.argmax(axis=1))
        found.append((zeta, len(prototypes), score, *held))
    zetas, *columns = np.array(found, dtype=float).reshape(-1, 5).T
    series = dict(zip(("Clusters", "Xie-Beni", SCORE, WEAKEST), columns, strict=True))
    return ParameterSweep("The ζ path", "zeta", zetas, series)


def _path(
    algorithm: Algorithm, problem: Problem, values: Values, progress: Progress
) -> list[Stage]:
    """Every stage with a pull, until one cluster is left. The chart and `suggest` share it."""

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

    return problem.remembered(("path", *algorithm.sweep_key(values)), annealed)


def suggesting_zeta(
    defaults: Callable[[Problem], dict[str, Any]],
) -> Callable[[Algorithm, Problem, Values, Progress], Suggestion]:
    """A `suggest` that takes `defaults`, and ζ from the best plateau or the one asked for."""

    def suggest(
        algorithm: Algorithm, problem: Problem, given: Values, progress: Progress
    ) -> Suggestion:
        wanted = given.get("n_clusters")
        values = {
            "m": by_count.DEFAULT_M,
            "height": rounded(HEIGHTS[0] * problem.spread),
            "focal_point": "mean",
            "max_clusters": min(len(problem.X), max(FEWEST_TO_START, 2 * (wanted or 0))),
            **defaults(problem),
            **{name: value for name, value in given.items() if name != "n_clusters"},
        }
        if "zeta" in values:
            return Suggestion(values)
        if not wanted and "max_clusters" not in given:
            values["max_clusters"] = _enough_prototypes(problem, progress)
        count = wanted or _count_by_fcm(problem, progress)
        found, plateau = _from_paths(algorithm, problem, values, given, count, progress)
        if "max_clusters" not in given:
            values["max_clusters"] = min(max(count, 2), len(problem.X))
        elif found:
            return found
        if found and plateau:
            # At a high m, or with few groups, the first pull can merge states that FCM parts.
            share = 1 if plateau.n_clusters < count and not wanted else NEARLY_BEST
            plain = {"n_clusters": min(count, len(problem.X)), "m": by_count.DEFAULT_M}
            least = share * _candidate(fcm.ALGORITHM, problem, plain).score
            # On its way the pull can also bend the clusters that survive it.
            if plateau.n_clusters == count:
                least = max(least, _least_merit(algorithm, problem, values))
            if plateau.score >= least:
                return found
        return _slight_pull(algorithm, problem, values)

    return suggest


def _from_paths(
    algorithm: Algorithm,
    problem: Problem,
    values: Values,
    given: Values,
    count: int,
    progress: Progress,
) -> tuple[Suggestion | None, Candidate | None]:
    """The best plateau, if there is any. One with the `count` that FCM finds comes first."""
    wanted = given.get("n_clusters")

    def path_at(height: float) -> list[Candidate]:
        path = _plateaus(algorithm, problem, {**values, "height": height}, wanted, progress)
        good = NEARLY_BEST * max((each.score for each in path), default=0)
        return sorted(path, key=lambda each: each.n_clusters != count or each.score < good)

    low, middle, high = (rounded(share * problem.spread) for share in HEIGHTS)
    if "height" in given:
        ranked = path_at(given["height"])
    elif wanted:
        ranked = _lowest_good_path(problem, list(map(path_at, (low, middle, high))), wanted)
    elif (ranked := path_at(high)) and (lower := _kept_from_below(ranked[0], path_at(low))):
        reason = (
            f"Seen from high up, {ranked[0].n_clusters} clusters do best by silhouette; "
            f"this low observer sees {lower.n_clusters}, and more where you drag it. A compact "
            "cluster splits only under less pull."
        )
        return suggested(values, [lower, *ranked], reason), ranked[0]
    if not ranked:
        return None, None
    reason = (
        f"ζ = {ranked[0].values['zeta']:g} lies on the plateau of {ranked[0].n_clusters} "
        f"clusters, which {why_first(ranked, wanted)}."
    )
    return suggested(values, ranked, reason), ranked[0]


def _candidate(algorithm: Algorithm, problem: Problem, values: Values) -> Candidate:
    with warnings.catch_warnings(action="ignore", category=CollapseWarning):
        model = algorithm.fit(problem, values, problem.sweep_rows)
    score = score_of(problem, model.predict(problem.X)) or 0.0
    return Candidate(len(model.cluster_centers_), score, dict(values))


def _least_merit(algorithm: Algorithm, problem: Problem, values: Values) -> float:
    """A pull that leaves as many clusters as no pull must leave them nearly as good."""
    return _candidate(algorithm, problem, {**values, "zeta": 0.0}).score - DETAIL_COST


def _slight_pull(algorithm: Algorithm, problem: Problem, values: Values) -> Suggestion:
    """The strongest pull below the path that all the clusters survive unharmed."""
    count, least = values["max_clusters"], _least_merit(algorithm, problem, values)
    zeta = annealing.zeta_span(problem.X, count, values["height"])[0]
    for _ in range(_DECADES_BELOW):
        tried = _candidate(algorithm, problem, {**values, "zeta": rounded(zeta)})
        if tried.n_clusters == count and tried.score >= least:
            break
        zeta /= 10
    return Suggestion(
        tried.values,
        f"At m = {values['m']:g} no plateau of the ζ path is as good as no pull, so it starts "
        f"from {count} prototypes and pulls only slightly.",
    )


def _kept_from_below(from_above: Candidate, path: list[Candidate]) -> Candidate | None:
    """The low observer's best plateau among those that only add a little detail."""
    fewest = from_above.n_clusters
    alike = [
        each
        for each in path
        if fewest <= each.n_clusters <= 1.25 * fewest + 1
        and each.score >= from_above.score - DETAIL_COST
    ]
    return max(alike, key=lambda each: each.score, default=None)


def _enough_prototypes(problem: Problem, progress: Progress) -> int:
    """Twice as many as FCM would look for."""
    twice = 2 * _count_by_fcm(problem, progress)
    return min(max(FEWEST_TO_START, twice), by_count.MOST_CLUSTERS, len(problem.X))


def _count_by_fcm(problem: Problem, progress: Progress) -> int:
    return int(fcm.ALGORITHM.suggest(fcm.ALGORITHM, problem, {}, progress).values["n_clusters"])


def _plateaus(
    algorithm: Algorithm, problem: Problem, values: Values, wanted: int | None, progress: Progress
) -> list[Candidate]:
    """Each stretch of ζ that keeps one number of clusters; the choice first.

    A plateau is judged a third of the way along: settled, yet near enough to more detail for the
    focal point to bring it out.
    """
    found = []
    for n_clusters, run in groupby(
        _path(algorithm, problem, values, progress), lambda stage: len(stage.prototypes)
    ):
        steps = list(run)
        zeta, prototypes = steps[(len(steps) - 1) // 3]
        score, weakest = cohesion_of(problem, prototypes.distances(problem.X).argmin(axis=0))
        place = {"zeta": float(zeta), "height": values["height"]}
        found.append(Candidate(n_clusters, float(score), place, float(weakest)))
    # On the first stretch the pull has done nothing yet.
    return choice_first(problem, found if wanted else found[1:] or found, wanted)


def _lowest_good_path(
    problem: Problem, paths: list[list[Candidate]], wanted: int
) -> list[Candidate]:
    """A higher observer is taken only for a clearly better result."""

    def worth(path: list[Candidate]) -> float:
        return path[0].score - abs(path[0].n_clusters - wanted)

    paths = [path for path in paths if path]
    enough = max(map(worth, paths), default=0) - tie_margin(problem)
    return next((path for path in paths if worth(path) >= enough), [])
