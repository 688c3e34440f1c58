"""Raising ζ step by step, and dropping the prototypes that lose their points on the way."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from bearing_core.arrays import Floats
from bearing_core.clustering.optimiser.alternation import Points, Prototypes, Rule, Run, alternate

STEPS_PER_DECADE = 10
STEP_ITER, STEP_TOL = 50, 5e-3
# Prototypes nearer than this share of the data's typical radius are one.
COINCIDENT = 0.01


class Stage(NamedTuple):
    """The prototypes that are left at one ζ of the path."""

    zeta: float
    prototypes: Prototypes


def zeta_span(X: Floats, max_clusters: int, height: float) -> tuple[float, float]:
    """The useful range of ζ: from where the pull begins to matter to where one cluster is left."""
    spread = float(np.sqrt(X.var(axis=0).sum())) or 1.0
    full_pull = len(X) * spread / np.hypot(height, spread)
    return full_pull / max_clusters / 100, full_pull


def stages(points: Points, start: Stage, rule: Rule, lowest: float) -> Iterator[Stage]:
    """The stages after `start` on the fixed grid of ζ, up to the rule's, while clusters last."""
    prototypes = start.prototypes
    for step in count(int(np.floor(STEPS_PER_DECADE * np.log10(lowest)))):
        zeta = float(f"{10 ** (step / STEPS_PER_DECADE):.3g}")  # as a person would type it
        if zeta >= rule.zeta or len(prototypes) < 2:
            return
        if zeta > start.zeta:
            pulled = replace(rule, zeta=zeta)
            prototypes = settle(points, prototypes, pulled, STEP_ITER, STEP_TOL).prototypes
            yield Stage(zeta, prototypes)


def settle(points: Points, start: Prototypes, rule: Rule, max_iter: int, tol: float) -> Run:
    """Alternate at one ζ, and again whenever a prototype is dropped or merged."""
    while True:
        run = alternate(points, start, rule, max_iter, tol)
        start = _survivors(points, run.prototypes)
        if len(start) == len(run.prototypes):
            return run


def _survivors(points: Points, prototypes: Prototypes) -> Prototypes:
    """The prototypes that are nearest to some point, and coincide with no earlier one."""
    lifted = np.column_stack([prototypes.positions, prototypes.heights])
    # Measured by centres too, since a strong pull crowds distinct prototypes around the observer.
    apart = np.maximum(cdist(lifted, lifted), cdist(prototypes.centres, prototypes.centres))
    twins = np.tril(apart < COINCIDENT * points.scale, k=-1).any(axis=1)
    distinct = prototypes.take(~twins) if twins.any() else prototypes
    best_for_some = np.zeros(len(distinct), bool)
    for block in points.blocks(len(distinct), distinct.whitening is not None):
        distances = points.distances(distinct, block)
        best_for_some |= (distances == distances.min(axis=0)).any(axis=1)
    return distinct if best_for_some.all() else distinct.take(best_for_some)
