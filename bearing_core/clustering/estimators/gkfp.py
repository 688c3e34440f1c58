"""Gustafson-Kessel with a focal point."""

from dataclasses import replace

from numpy.typing import ArrayLike

from bearing_core.arrays import Floats
from bearing_core.clustering.estimators import fcmfp, gk
from bearing_core.clustering.optimiser.alternation import Rule
from bearing_core.clustering.optimiser.starts import Seed
from bearing_core.clustering.suggest import by_zeta

# A low observer draws clusters that may stretch further into needles that point at it.
LOOSEST_SUGGESTED = 20.0


class GKFP(fcmfp.FCMFP):
    """`FCMFP` with the distances of `GustafsonKessel`. Its centres are the weighted means."""

    def __init__(
        self,
        max_clusters: int = 12,
        m: float = 2.0,
        zeta: float = 0.1,
        focal_point: ArrayLike | None = None,
        height: float = 10.0,
        *,
        max_ratio: float | None = None,
        init: ArrayLike | None = None,
        n_init: int = 10,
        max_iter: int = 300,
        tol: float = 1e-6,
        random_state: Seed = 0,
    ) -> None:
        super().__init__(
            max_clusters,
            m,
            zeta,
            focal_point,
            height,
            init=init,
            n_init=n_init,
            max_iter=max_iter,
            tol=tol,
            random_state=random_state,
        )
        self.max_ratio = max_ratio

    @property
    def covariances_(self) -> Floats | None:
        return self.prototypes_.covariances

    def rule(self, X: Floats, weights: Floats) -> Rule:
        return replace(super().rule(X, weights), max_ratio=gk.checked_ratio(self.max_ratio, X))


ALGORITHM = replace(
    fcmfp.ALGORITHM,
    key="gkfp",
    title="GKFP",
    summary="GK with a focal point: ellipsoids, seen by an observer.",
    parameters=(*by_zeta.PARAMETERS, gk.MAX_RATIO),
    build=lambda problem, values: GKFP(**by_zeta.arguments(problem, values)),
    suggest=by_zeta.suggesting_zeta(
        lambda problem: {"max_ratio": min(gk.checked_ratio(None, problem.X), LOOSEST_SUGGESTED)}
    ),
)
