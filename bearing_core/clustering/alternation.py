"""The alternating optimisation behind FCM, GK and their focal-point forms.

Arrays here have a row for each cluster and a column for each point, which keeps every
reduction on contiguous memory.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike
from scipy.spatial.distance import cdist

from bearing_core.arrays import Floats, Ints, Mask

# Blocks of this many distances stay in the processor's cache.
BLOCK = 48_000
MOST_PRODUCTS_KEPT = 10_000_000


@dataclass(frozen=True)
class Rule:
    """What is minimised. With no `max_ratio` clusters are round; with `zeta` 0 nothing pulls."""

    m: float
    zeta: float = 0.0
    focus: Floats | None = None
    height: float = 0.0
    max_ratio: float | None = None
    volumes: Floats | None = None


@dataclass(frozen=True)
class Prototypes:
    """`centres` are the weighted means; `positions` and `heights` are where the pull holds them.

    A GK distance is ‖(x − v) @ whitening‖². `covariances` are the bounded ones that it came from.
    """

    centres: Floats
    positions: Floats
    heights: Floats
    whitening: Floats | None = None
    covariances: Floats | None = None

    @classmethod
    def at(cls, centres: Floats) -> "Prototypes":
        return cls(centres, centres, np.zeros(len(centres)))

    def __len__(self) -> int:
        return len(self.centres)

    def take(self, which: Ints | Mask) -> "Prototypes":
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        return replace(self, **{name: a[which] for name, a in arrays.items() if a is not None})

    def distances(self, X: Floats) -> Floats:
        """Squared distances, exactly 0 for a point on a grounded prototype."""
        if self.whitening is None:
            flat = cdist(self.positions, X, "sqeuclidean")
        else:
            shapes = zip(self.positions, self.whitening, strict=True)
            whitened = ((X - position) @ matrix for position, matrix in shapes)
            flat = np.array([np.vecdot(each, each) for each in whitened])
        return flat + self.heights[:, None] ** 2


class Run(NamedTuple):
    prototypes: Prototypes
    objective: float
    n_iter: int


class Points:
    """Weighted points, laid out so that a round distance is one matrix product."""

    def __init__(self, X: Floats, weights: Floats, dtype: DTypeLike = np.float64) -> None:
        # About the median, one far outlier costs the other points no precision.
        self.origin = np.median(X[:: max(1, len(X) // 500)], axis=0)
        shifted = X - self.origin
        norms = np.vecdot(shifted, shifted)
        self.scale = float(np.sqrt(np.median(norms) or norms.mean() or 1.0))
        self.columns = np.empty((X.shape[1] + 2, len(X)), dtype)
        self.columns[:-2], self.columns[-2], self.columns[-1] = shifted.T, 1, norms
        self.weights = weights.astype(dtype)

    def distances(self, prototypes: Prototypes, block: slice) -> Floats:
        columns = self.columns[:, block]
        positions = prototypes.positions - self.origin
        lifts = prototypes.heights**2
        factors = np.ones((len(positions), len(columns)), columns.dtype)
        if prototypes.whitening is None:
            factors[:, :-2], factors[:, -2] = (
                -2 * positions,
                np.vecdot(positions, positions) + lifts,
            )
            return factors @ columns
        metrics = prototypes.whitening @ prototypes.whitening.transpose(0, 2, 1)
        leaning = np.vecdot(metrics, positions[:, None])
        factors[:, :-2], factors[:, -2] = -2 * leaning, np.vecdot(leaning, positions) + lifts
        first, second = self.pairs
        quadratic = metrics[:, first, second] * np.where(first == second, 1, 2)
        distances = quadratic.astype(columns.dtype) @ self.products(block)
        distances += factors[:, :-1] @ columns[:-1]
        return distances

    @cached_property
    def pairs(self) -> tuple[Ints, ...]:
        return np.triu_indices(len(self.origin))

    def products(self, block: slice) -> Floats:
        """The product of each pair of features, with which GK's sums are matrix products too."""
        if len(self.pairs[0]) * len(self.weights) <= MOST_PRODUCTS_KEPT:
            return self._products[:, block]
        return self.columns[self.pairs[0], block] * self.columns[self.pairs[1], block]

    @cached_property
    def _products(self) -> Floats:
        return self.columns[self.pairs[0]] * self.columns[self.pairs[1]]

    def blocks(self, n_clusters: int, shaped: bool) -> list[slice]:
        width = max(256, BLOCK // n_clusters)
        if shaped:
            width = min(width, max(1, MOST_PRODUCTS_KEPT // len(self.pairs[0])))
        return [slice(start, start + width) for start in range(0, len(self.weights), width)]


def memberships(distances: Floats, m: float) -> Floats:
    """u = 1 / Σ_k (D / D_k)^(1/(m−1)), from ratios in [0, 1], so that nothing overflows."""
    distances = np.maximum(distances, np.finfo(distances.dtype).tiny)
    shares = (distances.min(axis=0) / distances) ** (1 / (m - 1))
    return shares / shares.sum(axis=0)


def steps(points: Points, start: Prototypes, rule: Rule) -> Iterator[tuple[Prototypes, float]]:
    """Each iteration's new prototypes, with the objective of those that it started from."""
    prototypes = start
    while True:
        sums, scatter, objective = _accumulate(points, prototypes, rule)
        if rule.focus is not None:
            objective += rule.zeta * float(
                np.sum((prototypes.positions - rule.focus) ** 2)
                + np.sum((prototypes.heights - rule.height) ** 2)
            )
        prototypes = _updated(points, prototypes, sums, scatter, rule)
        yield prototypes, objective


def alternate(points: Points, start: Prototypes, rule: Rule, max_iter: int, tol: float) -> Run:
    """Iterate until no prototype moves by `tol` times the data's typical radius."""
    run = Run(start, np.inf, 0)
    for n_iter, (moved, objective) in zip(
        range(1, max_iter + 1), steps(points, start, rule), strict=False
    ):
        before, run = run.prototypes, Run(moved, objective, n_iter)
        shift = np.abs(moved.positions - before.positions).max()
        if rule.zeta:
            shift = max(shift, np.abs(moved.heights - before.heights).max())
        # The first step has not tried the shapes that it found, however little it moved.
        if shift < tol * points.scale and (n_iter > 1 or rule.max_ratio is None):
            break
    return run


def _accumulate(
    points: Points, prototypes: Prototypes, rule: Rule
) -> tuple[Floats, Floats | None, float]:
    """Σ w uᵐ (x, 1) for each cluster, Σ w uᵐ x xᵀ if shapes are fitted, and Σ w uᵐ D.

    Only the lower triangle of the second is filled, which is all that `eigh` reads.
    """
    n_features = len(points.origin)
    sums = np.zeros((len(prototypes), n_features + 1))
    scatter = np.zeros((len(prototypes), n_features, n_features)) if rule.max_ratio else None
    objective = 0.0
    for block in points.blocks(len(prototypes), scatter is not None):
        distances = points.distances(prototypes, block)
        pulls, cost = _pulls(distances, points.weights[block], rule.m, points.scale)
        sums += pulls @ points.columns[:-1, block].T
        if scatter is not None:
            scatter[:, points.pairs[1], points.pairs[0]] += pulls @ points.products(block).T
        objective += cost
    return sums, scatter, objective


def _pulls(distances: Floats, weights: Floats, m: float, scale: float) -> tuple[Floats, float]:
    """w uᵐ with one power and not two: for R = D_min / D and P = R^(1/(m−1)), uᵐ = P R / (ΣP)ᵐ."""
    precision = np.finfo(distances.dtype)
    floor = precision.eps * scale**2  # the product's rounding error
    nearest = distances.min(axis=0)
    if nearest.min() < floor:
        np.maximum(distances, floor, out=distances)
        np.maximum(nearest, floor, out=nearest)
    shares = ratios = np.divide(nearest, distances, out=distances)
    if m != 2:
        shares = np.log(ratios)
        shares *= 1 / (m - 1)
        if m < 1.5:  # subnormal numbers are very slow, and an empty cluster must keep some mass
            np.maximum(shares, np.log(precision.tiny) / 2, out=shares)
        np.exp(shares, out=shares)
    total = shares.sum(axis=0)
    scaled = weights * total**-m if m != 2 else weights / (total * total)
    shares *= ratios
    shares *= scaled
    return shares, float((scaled * total) @ nearest)


def _updated(
    points: Points, previous: Prototypes, sums: Floats, scatter: Floats | None, rule: Rule
) -> Prototypes:
    mass = np.maximum(sums[:, -1:], np.finfo(float).tiny)
    means = sums[:, :-1] / mass
    centres = means + points.origin
    risen = rule.zeta / (mass + rule.zeta)
    toward = 0.0 if rule.focus is None else rule.focus - centres
    heights = risen[:, 0] * rule.height
    if scatter is None:
        return Prototypes(centres, centres + risen * toward, heights)
    covariances = scatter / mass[:, :, None] - means[:, :, None] * means[:, None, :]
    if rule.zeta:
        offset = centres - previous.positions  # the scatter is about the prototype
        covariances += offset[:, :, None] * offset[:, None, :]
    spreads, axes = _bounded_axes(covariances, rule, points.scale)
    volumes = np.ones(len(means)) if rule.volumes is None else rule.volumes
    log_size = np.log(volumes)[:, None] / spreads.shape[1] + np.log(spreads).mean(1, keepdims=True)
    metric = np.exp(log_size) / spreads
    positions = centres
    if rule.zeta:  # (s M + ζ I)⁻¹ is diagonal along the cluster's own axes
        along = np.einsum("cij,ci->cj", axes, toward) * rule.zeta / (mass * metric + rule.zeta)
        positions = centres + np.einsum("cij,cj->ci", axes, along)
    bounded = (axes * spreads[:, None, :]) @ axes.transpose(0, 2, 1)
    return Prototypes(centres, positions, heights, axes * np.sqrt(metric)[:, None, :], bounded)


def _bounded_axes(covariances: Floats, rule: Rule, scale: float) -> tuple[Floats, Floats]:
    spreads, axes = np.linalg.eigh(covariances)
    widest = np.maximum(spreads[:, -1:], 1e-12 * scale**2)
    return np.maximum(spreads, widest / (rule.max_ratio or 1)), axes
