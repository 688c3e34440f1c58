"""Fuzzy-neighbourhood DBSCAN."""

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.clustering.algorithm import Algorithm, Parameter, Problem, Values
from bearing_core.clustering.base import require_above
from bearing_core.clustering.estimators.density import DensityClusterer
from bearing_core.clustering.suggest import by_radius
from bearing_core.errors import SettingError


class FNDBSCAN(DensityClusterer):
    """Fuzzy-neighbourhood DBSCAN, with the closeness N = exp(−‖x − y‖²).

    y is a neighbour of x when N ≥ `epsilon`, so within r = √(−ln ε). x is a core point when the sum
    of N over its neighbours, itself included, is at least `nu`. Membership in a cluster is (N* −
    ε)/(1 − ε), with N* the best N to one of its core points.
    """

    def __init__(self, epsilon: float = 0.99, nu: float = 5.0) -> None:
        self.epsilon = epsilon
        self.nu = nu

    @property
    def radius(self) -> float:
        if not 0 < self.epsilon < 1:
            raise SettingError(f"The closeness ε must lie between 0 and 1, not {self.epsilon}.")
        return float(np.sqrt(-np.log(self.epsilon)))

    def least_density(self) -> float:
        require_above("The density ν", self.nu, 0)
        return self.nu

    @staticmethod
    def contribution(distances: Floats) -> Floats:
        return np.exp(-(distances**2))

    def _closeness_at(self, distances: Floats) -> Floats:
        return 1 - np.expm1(-(distances**2)) / np.expm1(-(self.radius**2))


def _epsilon_at(radius: float) -> float:
    return float(np.clip(np.exp(-(radius**2)), 1e-300, 1 - 1e-15))


def _epsilon_span(problem: Problem, values: Values) -> tuple[float, float]:
    nearest, farthest = by_radius.radius_span(problem)
    return _epsilon_at(nearest), _epsilon_at(farthest)


_TUNING = by_radius.RadiusTuning("epsilon", "nu", _epsilon_at)

ALGORITHM = Algorithm(
    key="fn-dbscan",
    title="FN-DBSCAN",
    summary="Fuzzy-neighbourhood DBSCAN: dense regions of any shape, and noise between them.",
    parameters=(
        Parameter(
            "epsilon",
            "Closeness",
            "ε",
            "How alike two windows must be to count as neighbours: a lower ε is a wider radius r.",
            _epsilon_span,
            scale="radius",
        ),
        Parameter(
            "nu",
            "Density",
            "ν",
            "About how many neighbours a window needs to be a core point.",
            by_radius.density_span,
            scale="log",
            count=True,
        ),
    ),
    main="epsilon",
    build=lambda problem, values: FNDBSCAN(**values),
    suggest=_TUNING.suggest,
    weighted=False,
)
