"""Fuzzy c-means with a focal point."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from bearing_core.arrays import Floats
from bearing_core.clustering.algorithm import Algorithm
from bearing_core.clustering.base import (
    COLLAPSED,
    FuzzyClusterer,
    canonical_order,
    has_collapsed,
    require_above,
    require_enough_rows,
)
from bearing_core.clustering.estimators import fcm
from bearing_core.clustering.optimiser import annealing
from bearing_core.clustering.optimiser.alternation import Points, Rule, alternate, memberships
from bearing_core.clustering.optimiser.annealing import Stage
from bearing_core.clustering.optimiser.starts import Seed
from bearing_core.clustering.suggest import by_zeta
from bearing_core.errors import SettingError
from bearing_core.jobs.threads import one_thread


class FCMFP(FuzzyClusterer):
    """FCM with ζ Σ ‖P − v‖² added, for an observer P at `height` over `focal_point`.

    The fit anneals from FCM with `max_clusters`, along a fixed grid of ζ up to `zeta`. Weak
    prototypes rise toward P, lose their points and are dropped. The focal point is the data's
    mean by default. Weights count as if rescaled to a mean of 1.

    After `fit`: as `FCM`, and `n_clusters_`, `focal_point_`, `heights_` and `path_`. Each centre
    is where the line from P through its prototype meets the data.
    """

    def __init__(
        self,
        max_clusters: int = 12,
        m: float = 2.0,
        zeta: float = 0.1,
        focal_point: ArrayLike | None = None,
        height: float = 10.0,
        *,
        init: ArrayLike | None = None,
        n_init: int = 10,
        max_iter: int = 300,
        tol: float = 1e-6,
        random_state: Seed = 0,
    ) -> None:
        self.max_clusters = max_clusters
        self.m = m
        self.zeta = zeta
        self.focal_point = focal_point
        self.height = height
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    @property
    def n_clusters_(self) -> int:
        return len(self.prototypes_)

    @property
    def heights_(self) -> Floats:
        return self.prototypes_.heights

    def anneal(self, X: Floats, weights: Floats, known: Sequence[Stage] = ()) -> Iterator[Stage]:
        """The ζ path up to this model's ζ, beginning with plain FCM or with the `known` stages."""
        rule, points = self.rule(X, weights), Points(X, weights / weights.mean())
        tol = max(self.tol, annealing.STEP_TOL) if self.zeta else self.tol
        known = known or [Stage(0.0, fcm.best_fcm(self, points, self.max_clusters, tol).prototypes)]
        sample = points.sample(self.max_clusters, check_random_state(self.random_state))
        lowest = annealing.zeta_span(X, self.max_clusters, self.height)[0]
        yield from known
        yield from annealing.stages(sample, known[-1], rule, lowest)

    def _fit(self, X: Floats, weights: Floats) -> None:
        self.path_ = list(self.anneal(X, weights))
        self._finish(X, weights)
        self._warn_of_collapse(X)

    def fit_along(self, X: Floats, weights: Floats, path: list[Stage]) -> Self:
        """As `fit`, reusing the stages in `path`, which lie on the same grid for every ζ."""
        if not self.zeta:
            return self.fit(X, sample_weight=weights)
        with one_thread():
            self.path_ = list(self.anneal(X, weights, path.copy()))
            self._finish(X, weights)
        path[:] = self.path_
        return self

    def rule(self, X: Floats, weights: Floats) -> Rule:
        self._check_alternation()
        require_enough_rows(self.max_clusters, X)
        require_above("The pull ζ", self.zeta, 0, or_equal=True)
        require_above("The height", self.height, 0, or_equal=True)
        if self.focal_point is None:
            focus = np.average(X, axis=0, weights=weights)
        else:
            focus = np.array(self.focal_point, dtype=np.float64)
        if focus.shape != X.shape[1:] or not np.isfinite(focus).all():
            raise SettingError(
                f"The focal point needs {X.shape[1]} finite coordinates, not {focus.tolist()}."
            )
        return Rule(self.m, self.zeta, focus, self.height)

    def collapse_advice(self, X: Floats) -> str:
        unpulled = memberships(self.path_[0].prototypes.distances(X), self.m)
        if has_collapsed(unpulled.T):
            return super().collapse_advice(X)
        return f"{COLLAPSED} The pull has drawn the prototypes together: lower ζ."

    def _finish(self, X: Floats, weights: Floats) -> None:
        weights = weights / weights.mean()
        rule, points = self.rule(X, weights), Points(X, weights)
        below = [stage for stage in self.path_ if stage.zeta < self.zeta] or self.path_[:1]
        converge = annealing.settle if self.zeta else alternate
        run = converge(points, below[-1].prototypes, rule, self.max_iter, self.tol)
        self.focal_point_ = rule.focus
        ordered = run.prototypes.take(canonical_order(run.prototypes.centres))
        self._keep(X, weights, ordered, run.n_iter)


ALGORITHM = Algorithm(
    key="fcmfp",
    title="FCMFP",
    summary="FCM with a focal point: an observer sees detail nearby, and fewer clusters far away.",
    parameters=by_zeta.PARAMETERS,
    main="zeta",
    build=lambda problem, values: FCMFP(**by_zeta.arguments(problem, values)),
    suggest=by_zeta.suggesting_zeta(lambda problem: {}),
    follow=by_zeta.follow_height,
)
