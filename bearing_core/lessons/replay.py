"""A fit, step by step: the estimators' own iterations, from a given start."""

import warnings
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.exceptions import ConvergenceWarning

from bearing_core.arrays import Floats, Ints
from bearing_core.clustering import FCMFP, Clusterer, GustafsonKessel, KMeans
from bearing_core.clustering.base import CrispClusterer, FuzzyClusterer
from bearing_core.clustering.estimators.density import DensityClusterer
from bearing_core.clustering.optimiser.alternation import Points, Prototypes, Rule, steps
from bearing_core.clustering.optimiser.starts import ROUGH_TOL

# Later iterations would move nothing by as much as a pixel.
TOL = 1e-3
MOST_ITERATIONS = 300


@dataclass(frozen=True)
class FitStep:
    """The prototypes and the objective at one step of a fit.

    `names` tells which of the first prototypes each one is, as some may be dropped.
    """

    prototypes: Prototypes
    objective: float
    names: Ints
    phase: str


class _PausedFuzzy(FuzzyClusterer):
    def __init__(self, X: Floats, prototypes: Prototypes, m: float) -> None:
        self.m = m
        self.covariances_ = prototypes.covariances
        self._keep(X, np.ones(len(X)), prototypes, 0)


class _PausedCrisp(CrispClusterer):
    def __init__(self, X: Floats, centres: Floats) -> None:
        self.n_features_in_ = X.shape[1]
        self.cluster_centers_ = centres
        self.labels_ = cdist(X, centres).argmin(axis=1)


def paused(model: Clusterer, X: Floats, step: FitStep) -> Clusterer:
    """The model as it stood at one step."""
    if isinstance(model, FuzzyClusterer):
        return _PausedFuzzy(X, step.prototypes, model.m)
    return _PausedCrisp(X, step.prototypes.centres)


def replay(model: Any, X: Floats, starts: Floats) -> list[FitStep]:
    """Every step of a prototype model's fit. The first is the start itself."""
    if isinstance(model, KMeans):
        return _lloyd(X, starts)
    points, first = Points(X, np.ones(len(X))), Prototypes.at(starts)
    if isinstance(model, FCMFP):
        return _annealed(model, X, points, starts)
    if isinstance(model, GustafsonKessel):
        round_ones = _iterations(points, first, Rule(model.m), ROUGH_TOL, "round clusters first")
        last = round_ones[-1].prototypes
        rule = model.rule(X, points.weights)
        return round_ones + _iterations(points, last, rule, TOL, "fitting shapes")[1:]
    return _iterations(points, first, Rule(model.m), TOL, "")


def _iterations(
    points: Points, start: Prototypes, rule: Rule, tol: float, phase: str
) -> list[FitStep]:
    """Plain iterations of a fit, without the extrapolation by which it skips some of them."""
    history, shown, arrived = [], start, False
    for moved, objective in islice(steps(points, start, rule), MOST_ITERATIONS + 1):
        history.append(FitStep(shown, objective, np.arange(len(start)), phase))
        if arrived:
            break
        shaped = rule.max_ratio is None or shown.covariances is not None
        arrived = shaped and np.abs(moved.positions - shown.positions).max() < tol * points.scale
        shown = moved
    return history


def _annealed(model: FCMFP, X: Floats, points: Points, starts: Floats) -> list[FitStep]:
    """Plain FCM, then a step for each ζ on the way up. All are scored at the ζ asked for."""
    model.set_params(init=starts).fit(X)
    rule = model.rule(X, np.ones(len(X)))
    plain = _iterations(points, Prototypes.at(starts), Rule(model.m), model.tol, "")
    stages = [(step.prototypes, "no pull yet") for step in plain]
    stages += [
        (prototypes, f"ζ = {zeta:g}")
        for zeta, prototypes in (*model.path_[1:], (model.zeta, model.prototypes_))
    ]
    history: list[FitStep] = []
    for prototypes, phase in stages:
        names = np.arange(len(starts))
        if len(history) >= len(plain):
            apart = cdist(prototypes.centres, history[-1].prototypes.centres, "sqeuclidean")
            names = history[-1].names[linear_sum_assignment(apart)[1]]
        history.append(FitStep(prototypes, next(steps(points, prototypes, rule))[1], names, phase))
    return history


def _lloyd(X: Floats, centres: Floats) -> list[FitStep]:
    """The iterations of k-means by Lloyd's algorithm."""
    history = []
    for _ in range(MOST_ITERATIONS):
        objective = float(cdist(X, centres, "sqeuclidean").min(axis=1).sum())
        history.append(FitStep(Prototypes.at(centres), objective, np.arange(len(centres)), ""))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            once = cluster.KMeans(len(centres), init=centres, n_init=1, max_iter=1).fit(X)
        if np.allclose(once.cluster_centers_, centres):
            break
        centres = once.cluster_centers_
    return history


def growth(model: DensityClusterer, X: Floats) -> Ints:
    """The step at which each point joins its cluster; 0 for noise, which never does.

    Clusters grow in turn from one core point, a radius at a time, and only core points pass it on.
    """
    core = np.isin(np.arange(len(X)), model.core_sample_indices_)
    joins = np.zeros(len(X), int)
    for label in range(len(model.cluster_centers_)):
        rows = np.flatnonzero(model.labels_ == label)
        reaches = (cdist(X[rows], X[rows]) <= model.radius) & core[rows, None]
        hops = shortest_path(reaches, method="D", unweighted=True, indices=core[rows].argmax())
        joins[rows] = joins.max() + 1 + hops
    return joins
