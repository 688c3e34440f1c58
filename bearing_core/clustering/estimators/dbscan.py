"""DBSCAN, as a baseline."""

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.clustering.algorithm import Algorithm, Parameter
from bearing_core.clustering.base import require_above
from bearing_core.clustering.estimators.density import DensityClusterer
from bearing_core.clustering.suggest import by_radius


class DBSCAN(DensityClusterer):
    """DBSCAN: a core point has `min_samples` points within `eps`, itself included.

    The core points are scikit-learn's. Unlike it, this one places new points, does not depend on
    row order, and needs little memory at a large `eps`.
    """

    def __init__(self, eps: float = 0.5, min_samples: float = 5) -> None:
        self.eps = eps
        self.min_samples = min_samples

    @property
    def radius(self) -> float:
        require_above("The radius", self.eps, 0)
        return self.eps

    def least_density(self) -> float:
        require_above("The number of neighbours", self.min_samples, 0)
        return self.min_samples

    @staticmethod
    def contribution(distances: Floats) -> Floats:
        return np.ones_like(distances)

    def _closeness_at(self, distances: Floats) -> Floats:
        return 1 - (distances / self.eps) ** 2


_TUNING = by_radius.RadiusTuning("radius", "min_samples", float)

ALGORITHM = Algorithm(
    key="dbscan",
    title="DBSCAN",
    summary="DBSCAN: dense regions, with every neighbour counting the same.",
    parameters=(
        Parameter(
            "radius",
            "Radius",
            "r",
            "How near two windows must be to count as neighbours.",
            lambda problem, values: by_radius.radius_span(problem),
            scale="log",
        ),
        Parameter(
            "min_samples",
            "Neighbours",
            "k",
            "How many windows within the radius, itself included, make a window a core point.",
            by_radius.density_span,
            kind="integer",
            scale="log",
            count=True,
        ),
    ),
    main="radius",
    build=lambda problem, values: DBSCAN(values["radius"], values["min_samples"]),
    suggest=_TUNING.suggest,
    contours="Closeness",
    weighted=False,
)
