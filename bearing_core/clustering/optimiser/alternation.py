"""The alternating optimisation behind FCM, GK and their focal-point forms.

Arrays here have a row for each cluster and a column for each point, which keeps every
reduction on contiguous memory.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from bearing_core.arrays import Floats, Ints, Mask, content_order
from bearing_core.clustering.optimiser.acceleration import Anderson

# Blocks of this many distances stay in the processor's cache.
BLOCK = 48_000
MOST_PRODUCTS_KEPT = 10_000_000
# Over twice this many points, starts are compared on a sample of this size.
SAMPLE_SIZE, SAMPLED_PER_CLUSTER = 3000, 150
# In the data's typical radii: steps shorter than the first are extrapolated, and single precision
# is trusted down to the second.
SLOW_SHIFT, SINGLE_TOL = 5e-3, 1e-4
# What a change of shape counts for in that extrapolation, beside a change of place.
SHAPE_WEIGHT = 0.1


@dataclass(frozen=True)
class Rule:
    """The objective's parameters. With no `max_ratio` clusters are round; `zeta` 0 is no pull."""

    m: float
    zeta: float = 0.0
    focus: Floats | None = None
    height: float = 0.0
    max_ratio: float | None = None
    volumes: Floats | None = None


@dataclass(frozen=True)
class Prototypes:
    """The clusters' prototypes: `centres` and `positions` (c, d), and `heights` (c,).

    Centres are the weighted means; positions and heights are where the focal point's pull holds
    them. A GK distance is ‖(x − v) @ whitening‖², and `covariances` (c, d, d) are the bounded ones
    that it came from.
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
        """Squared distances to rows (n, d), shape (c, n): exactly 0 on a prototype of height 0."""
        if self.whitening is None:
            flat = cdist(self.positions, X, "sqeuclidean")
        else:
            shapes = zip(self.positions, self.whitening, strict=True)
            whitened = ((X - position) @ matrix for position, matrix in shapes)
            flat = np.array([np.vecdot(each, each) for each in whitened])
        flat += self.heights[:, None] ** 2
        return flat


class Run(NamedTuple):
    """The outcome of one optimisation from one start."""

    prototypes: Prototypes
    objective: float
    n_iter: int


class Points:
    """Weighted points, laid out so that a round distance is one matrix product.

    `barred` has a row for each cluster, and is true for the points that may not join it.
    """

    weight_unit = 1.0

    def __init__(self, X: Floats, weights: Floats, barred: Mask | None = None) -> None:
        order = content_order(X, weights)  # so that no result depends on the order of the rows
        X = self.X = X.take(order, axis=0)
        self.weights, self.barred = weights[order], None if barred is None else barred[:, order]
        # About the median, one far outlier costs the other points no precision.
        few = slice(None, None, max(1, len(X) // 250))
        self.origin = _median(X[few])
        self.columns = np.empty((X.shape[1] + 2, len(X)))
        shifted, norms = self.columns[:-2], self.columns[-1]
        np.subtract(X.T, self.origin[:, None], out=shifted)
        np.einsum("ij,ij->j", shifted, shifted, out=norms)
        self.columns[-2] = 1
        self.scale = float(np.sqrt(_median(norms) or norms.mean() or 1.0))

    def sample(self, n_clusters: int, random: np.random.RandomState) -> "Points":
        """A weighted sample of many points. Half are drawn by distance, so far ones are kept."""
        size = max(SAMPLE_SIZE, SAMPLED_PER_CLUSTER * n_clusters)
        if len(self.X) <= 2 * size:
            return self
        far = self.weights * (self.columns[-1] + 1e-9 * self.scale**2)
        expected = size * (self.weights / self.weights.sum() + far / far.sum()) / 2
        rows = np.flatnonzero(random.random_sample(len(far)) < expected)
        if len(rows) < SAMPLED_PER_CLUSTER * n_clusters / 4:  # a few points have all the weight
            return self
        return Points(self.X[rows], self.weights[rows] / np.minimum(expected[rows], 1))

    def rough_near(self, centres: Floats) -> "Points":
        """These points in single precision, unless that would blur the distances to `centres`."""
        few = slice(None, None, max(1, len(self.X) // 100))
        typical = cdist(centres, self.X[few], "sqeuclidean").min(axis=0).mean()
        largest = self.columns[-1].max()
        safe = 1e-12 < largest < min(1e12, 1e4 * typical) and self.barred is None
        return self._single if safe else self

    @cached_property
    def _single(self) -> "Points":
        twin = copy(self)
        vars(twin).pop("_products", None)
        twin.columns = self.columns.astype(np.float32)
        twin.weights = (self.weights / self.weights.max()).astype(np.float32)
        twin.weight_unit = float(self.weights.max())
        return twin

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


def _median(values: Floats) -> Floats:
    """The upper median down the first axis, several times quicker than `np.median`."""
    return np.partition(values, len(values) // 2, axis=0)[len(values) // 2]


def memberships(distances: Floats, m: float) -> Floats:
    """Memberships u = 1 / Σ_k (D / D_k)^(1/(m−1)), from squared distances D of shape (c, n)."""
    shares = np.maximum(distances, np.finfo(distances.dtype).tiny)
    np.divide(shares.min(axis=0), shares, out=shares)
    shares **= 1 / (m - 1)
    shares /= shares.sum(axis=0)
    return shares


def steps(points: Points, start: Prototypes, rule: Rule) -> Iterator[tuple[Prototypes, float]]:
    """Each iteration's new prototypes, with the objective of those that it started from."""
    while True:
        start, objective = _step(points, start, rule)
        yield start, objective


def _step(points: Points, prototypes: Prototypes, rule: Rule) -> tuple[Prototypes, float]:
    sums, scatter, objective = _accumulate(points, prototypes, rule)
    if rule.focus is not None:
        objective += rule.zeta * float(
            np.sum((prototypes.positions - rule.focus) ** 2)
            + np.sum((prototypes.heights - rule.height) ** 2)
        )
    return _updated(points, prototypes, sums, scatter, rule), objective


def round_step(points: Points, centres: Floats, m: float) -> tuple[Floats, Floats]:
    """One FCM iteration from each of a stack of starts, and the objective of each before it."""
    n_starts, n_clusters, n_features = centres.shape
    positions = centres - points.origin
    factors = np.ones((n_starts, n_clusters, n_features + 2), points.columns.dtype)
    factors[..., :-2], factors[..., -2] = -2 * positions, np.vecdot(positions, positions)
    sums, objectives = np.zeros((n_starts, n_clusters, n_features + 1)), np.zeros(n_starts)
    together = max(1, BLOCK // (n_clusters * len(points.X)))
    for block in points.blocks(n_clusters, shaped=False):
        columns = points.columns[:, block]
        for some in (slice(first, first + together) for first in range(0, n_starts, together)):
            # One flat product is far quicker than a stack of them.
            flat = factors[some].reshape(-1, n_features + 2) @ columns
            distances = flat.reshape(-1, n_clusters, flat.shape[1])
            pulls, costs = _pulls(distances, points.weights[block], m, points.scale)
            moments = pulls.reshape(flat.shape) @ columns[:-1].T
            sums[some] += moments.reshape(-1, n_clusters, n_features + 1)
            objectives[some] += costs
    means = sums[..., :-1] / np.maximum(sums[..., -1:], np.finfo(float).tiny)
    return means + points.origin, objectives * points.weight_unit


def alternate(points: Points, start: Prototypes, rule: Rule, max_iter: int, tol: float) -> Run:
    """Iterate until no prototype moves by `tol` times the data's typical radius.

    It runs in single precision with Anderson acceleration, and meets a finer tolerance in double.
    """
    rough = points.rough_near(start.centres)
    if rough is points or tol >= SINGLE_TOL:
        return _converge(rough, start, rule, max_iter, tol)
    most = _converge(rough, start, rule, max_iter - 1, tol)
    rest = _converge(points, most.prototypes, rule, max_iter - most.n_iter, tol)
    return rest._replace(n_iter=most.n_iter + rest.n_iter)


def _converge(points: Points, start: Prototypes, rule: Rule, max_iter: int, tol: float) -> Run:
    run, tried, last_shift = Run(start, np.inf, 0), start, np.inf
    anderson, rounding = Anderson(), 8 * np.finfo(points.columns.dtype).eps
    single = points.columns.dtype == np.float32
    for n_iter in range(1, max_iter + 1):
        moved, objective = _step(points, tried, rule)
        shift = np.abs(moved.positions - tried.positions).max() / points.scale
        if rule.zeta:
            shift = max(shift, np.abs(moved.heights - tried.heights).max() / points.scale)
        # GK's objective may rise while its bound is at work, so there the shift is the judge.
        worse = (
            shift > 2 * last_shift if rule.max_ratio else objective > run.objective * (1 + rounding)
        )
        if tried is not run.prototypes and worse:
            run, tried, anderson = run._replace(n_iter=n_iter), run.prototypes, Anderson()
            continue
        run = Run(moved, objective, n_iter)
        # The first step has not tried the shapes that it found, however little it moved.
        shaped = rule.max_ratio is None or tried.covariances is not None
        if shaped and (shift < tol or (single and last_shift <= shift < SINGLE_TOL / 30)):
            break
        guess = None
        if shaped and shift < SLOW_SHIFT:
            guess = anderson.guess(_packed(tried, points.scale), _packed(moved, points.scale))
        tried, last_shift = moved if guess is None else _unpacked(guess, moved, points.scale), shift
    return run


def _packed(prototypes: Prototypes, scale: float) -> Floats:
    """All that distances depend on, as one vector with no unit."""
    shapes = () if prototypes.whitening is None else (prototypes.whitening.ravel() * SHAPE_WEIGHT,)
    return np.concatenate(
        [prototypes.positions.ravel() / scale, prototypes.heights / scale, *shapes]
    )


def _unpacked(vector: Floats, like: Prototypes, scale: float) -> Prototypes:
    first, second = like.positions.size, like.positions.size + len(like)
    positions, heights = vector[:first].reshape(like.positions.shape), vector[first:second]
    whitening = like.whitening
    if whitening is not None:
        whitening = vector[second:].reshape(whitening.shape) / SHAPE_WEIGHT
    return Prototypes(like.centres, positions * scale, heights * scale, whitening, like.covariances)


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
        if points.barred is not None:
            distances[points.barred[:, block]] = 1e40 * points.scale**2
        pulls, cost = _pulls(distances, points.weights[block], rule.m, points.scale)
        sums += pulls @ points.columns[:-1, block].T
        if scatter is not None:
            scatter[:, points.pairs[1], points.pairs[0]] += pulls @ points.products(block).T
        objective += float(cost)
    unit = points.weight_unit
    return sums * unit, None if scatter is None else scatter * unit, objective * unit


def _pulls(distances: Floats, weights: Floats, m: float, scale: float) -> tuple[Floats, Floats]:
    """w uᵐ with one power and not two: for R = D_min / D and P = R^(1/(m−1)), uᵐ = P R / (ΣP)ᵐ."""
    precision = np.finfo(distances.dtype)
    floor = precision.eps * scale**2  # the product's rounding error
    nearest = distances.min(axis=-2, keepdims=True)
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
    total = shares.sum(axis=-2, keepdims=True)
    scaled = weights * np.exp(-m * np.log(total)) if m != 2 else weights / (total * total)
    shares *= ratios
    shares *= scaled
    return shares, np.vecdot(scaled * total, nearest)[..., 0]


def _updated(
    points: Points, previous: Prototypes, sums: Floats, scatter: Floats | None, rule: Rule
) -> Prototypes:
    """The prototypes that minimise the objective, given the sums of `_accumulate`."""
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
    # The symmetric root, unlike the axes, changes smoothly from one step to the next.
    whitening = (axes * np.sqrt(metric)[:, None, :]) @ axes.transpose(0, 2, 1)
    return Prototypes(centres, positions, heights, whitening, bounded)


def _bounded_axes(covariances: Floats, rule: Rule, scale: float) -> tuple[Floats, Floats]:
    spreads, axes = np.linalg.eigh(covariances)
    widest = np.maximum(spreads[:, -1:], 1e-12 * scale**2)
    return np.maximum(spreads, widest / (rule.max_ratio or 1)), axes
