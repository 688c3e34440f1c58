"""Gustafson-Kessel: fuzzy clusters that may be stretched."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from bearing_core.arrays import Floats
from bearing_core.clustering.algorithm import Algorithm, Parameter, Problem, Values
from bearing_core.clustering.base import (
    FuzzyClusterer,
    canonical_order,
    require_above,
    require_enough_rows,
)
from bearing_core.clustering.estimators import fcm
from bearing_core.clustering.optimiser.alternation import Points, Prototypes, Rule, alternate
from bearing_core.clustering.optimiser.starts import ROUGH_ITER, ROUGH_TOL, Seed
from bearing_core.clustering.suggest import by_count
from bearing_core.errors import DataError, SettingError

MOST_FEATURES = 200
# In more features, evening out the spread of the whole set mostly magnifies its noise.
MOST_FEATURES_EVENED = 3
CLEAR_GAIN = 0.9


class GustafsonKessel(FuzzyClusterer):
    """FCM with a distance for each cluster: (x − v)ᵀ (ρ det F)^(1/d) F⁻¹ (x − v).

    F is the cluster's fuzzy covariance, with the ratio of its eigenvalues held to `max_ratio`:
    by default 1,000 for two features, falling to 10 for six or more. `volumes` gives ρ for each
    cluster. The fit starts from the best FCM. With up to three features and several starts it also
    tries FCM on whitened data, which parts thin clusters that lie side by side.

    After `fit`: as `FCM`, and `covariances_` (c, d, d).
    """

    def __init__(
        self,
        n_clusters: int = 3,
        m: float = 2.0,
        volumes: Sequence[float] | None = None,
        *,
        max_ratio: float | None = None,
        init: ArrayLike | None = None,
        n_init: int = 10,
        max_iter: int = 300,
        tol: float = 1e-6,
        random_state: Seed = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.m = m
        self.volumes = volumes
        self.max_ratio = max_ratio
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    @property
    def covariances_(self) -> Floats | None:
        return self.prototypes_.covariances

    def _fit(self, X: Floats, weights: Floats) -> None:
        rule, points = self.rule(X, weights), Points(X, weights)
        sample = points.sample(self.n_clusters, check_random_state(self.random_state))
        start = fcm.best_fcm(self, points, self.n_clusters, max(self.tol, ROUGH_TOL))
        first = self._better_start(sample, rule, start.prototypes)
        if sample is not points and self.init is None:
            first = alternate(sample, first, rule, ROUGH_ITER, ROUGH_TOL).prototypes
        run = alternate(points, first, rule, self.max_iter, self.tol)
        self._keep(X, weights, run.prototypes, run.n_iter)
        self._warn_of_collapse(X)

    def _better_start(self, points: Points, rule: Rule, round_start: Prototypes) -> Prototypes:
        """The round start, unless one from whitened data leads to a clearly lower objective."""
        X, weights = points.X, points.weights
        if self.init is not None or self.n_init == 1 or not 1 < X.shape[1] <= MOST_FEATURES_EVENED:
            return round_start
        shifted = X - points.origin
        spreads, axes = np.linalg.eigh(np.cov(shifted.T, aweights=weights, bias=True))
        if not spreads[-1] > 0:
            return round_start
        whitening = axes / np.sqrt(np.maximum(spreads, spreads[-1] / (rule.max_ratio or 1)))
        evened = fcm.brief_fcm(
            Points(shifted @ whitening, weights), self.n_clusters, self.m, self.random_state
        )
        centres = evened.prototypes.centres @ np.linalg.inv(whitening) + points.origin
        shaped_start = replace(
            Prototypes.at(centres[canonical_order(centres)]),
            whitening=np.array([whitening] * self.n_clusters),
        )
        # Judged without the volumes, so that moving one never renumbers the clusters.
        even = replace(rule, volumes=None)
        from_round, from_shaped = (
            alternate(points, start, even, fcm.BRIEF_ITER, ROUGH_TOL).objective
            for start in (round_start, shaped_start)
        )
        return shaped_start if from_shaped < CLEAR_GAIN * from_round else round_start

    def rule(self, X: Floats, weights: Floats) -> Rule:
        self._check_alternation()
        require_enough_rows(self.n_clusters, X)
        volumes = (
            np.ones(self.n_clusters) if self.volumes is None else np.array(self.volumes, float)
        )
        if volumes.shape != (self.n_clusters,) or not np.all((volumes > 0) & (volumes < np.inf)):
            raise SettingError(
                f"The volumes ρ must be {self.n_clusters} numbers above 0, one for each cluster, "
                f"not {self.volumes}."
            )
        return Rule(self.m, max_ratio=checked_ratio(self.max_ratio, X), volumes=volumes)


def checked_ratio(max_ratio: float | None, X: Floats) -> float:
    """The bound on a covariance's eigenvalue ratio. More features need a tighter one."""
    if X.shape[1] > MOST_FEATURES:
        raise DataError(
            f"Cluster shapes can be fitted in at most {MOST_FEATURES} features, not "
            f"{X.shape[1]:,}. Select fewer features."
        )
    if max_ratio is None:
        return float(round(np.clip(10 ** (6 / X.shape[1]), 10, 1000)))
    require_above("The stretch limit", max_ratio, 1, or_equal=True)
    return max_ratio


def _follow(problem: Problem, before: Values, changes: Values) -> Values:
    """Changes that also reset the volumes if c changes, as each belongs to one cluster."""
    if changes.get("n_clusters", before["n_clusters"]) != before["n_clusters"]:
        return {"volumes": None, **changes}
    return changes


MAX_RATIO = Parameter(
    "max_ratio",
    "Stretch limit",
    "λ₁/λₙ",
    "The most that a cluster's variance along one axis may exceed that along another.",
    lambda problem, values: (1.0, 10_000.0),
    scale="log",
    rare=True,
)
VOLUMES = Parameter(
    "volumes",
    "Volume",
    "ρ",
    "Scales one cluster's distances: with a larger ρ it reaches less far.",
    # ρ acts through its d-th root, so the ends widen with the number of features.
    lambda problem, values: (
        3.0 ** -min(problem.X.shape[1], 12),
        3.0 ** min(problem.X.shape[1], 12),
    ),
    kind="each",
    scale="log",
    rare=True,
)

ALGORITHM = Algorithm(
    key="gk",
    title="GK",
    summary="Gustafson-Kessel: each cluster takes the shape of an ellipsoid.",
    parameters=(by_count.N_CLUSTERS, by_count.FUZZIFIER, MAX_RATIO, VOLUMES),
    main="n_clusters",
    build=lambda problem, values: GustafsonKessel(**values, tol=1e-4, random_state=problem.seed),
    suggest=by_count.suggesting_count(
        lambda problem: {
            "m": by_count.DEFAULT_M,
            "max_ratio": checked_ratio(None, problem.X),
            "volumes": None,
        }
    ),
    follow=_follow,
)
