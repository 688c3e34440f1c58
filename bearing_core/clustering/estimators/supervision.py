"""Partly supervised fuzzy clustering: labelled rows draw their label's clusters towards them.

Each labelled row enters the objective a second time, free to join only its own label's clusters:

    J = Σ_j w_j Σ_i u_ijᵐ D_ij + Σ_{j labelled} a_j Σ_{i of j's label} f_ijᵐ D_ij

The a_j of one label sum to `label_weight` times the weight of an average cluster, for each cluster
that the label has. Memberships still follow from the prototypes alone, so a labelled row is placed
like any other, and may be found in another label's cluster.
"""

from copy import copy
from typing import TypeVar

import numpy as np
from scipy.optimize import linear_sum_assignment

from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.clustering.base import FuzzyClusterer, require_above
from bearing_core.clustering.estimators.fcmfp import FCMFP
from bearing_core.clustering.optimiser.alternation import Points, Prototypes, alternate
from bearing_core.jobs.threads import one_thread

Fuzzy = TypeVar("Fuzzy", bound=FuzzyClusterer)
DEFAULT_LABEL_WEIGHT = 1.0
# A label has a claim to a cluster that holds this share of it, or of which it makes this share.
CLAIM = 0.25


def steered(model: Fuzzy, X: Floats, weights: Floats, codes: Ints, label_weight: float) -> Fuzzy:
    """A fitted model, run on under the labels. `codes` numbers them, with -1 for none.

    A label that has no cluster to itself takes the prototype that is missed least. Under a focal
    point, where the count is open, it gets a new one.
    """
    require_above("The weight of the labels", label_weight, 0, or_equal=True)
    known = (codes >= 0) & (weights > 0)
    if not label_weight or not known.any():
        return model
    codes = _renumbered(codes, known)
    with one_thread():
        start, owners = _one_for_each_label(
            model.prototypes_, X, weights, codes, isinstance(model, FCMFP)
        )
        rows = np.flatnonzero(known & np.isin(codes, owners))
        allowed = owners[:, None] == codes[rows]
        of_label = weights[rows] / np.bincount(codes[rows], weights[rows])[codes[rows]]
        pulls = label_weight * weights.sum() / len(start) * allowed.sum(axis=0) * of_label
        barred = np.hstack([np.zeros((len(start), len(X)), bool), ~allowed])
        points = Points(np.vstack([X, X[rows]]), np.concatenate([weights, pulls]), barred)
        run = alternate(points, start, model.rule(X, weights), model.max_iter, model.tol)
        moved = copy(model)
        moved._keep(X, weights, run.prototypes, run.n_iter)
    return moved


def count_without_cluster(clusters: Ints, n_clusters: int, weights: Floats, codes: Ints) -> int:
    """How many labels have no cluster to themselves in this partition."""
    known = (codes >= 0) & (weights > 0)
    if not known.any():
        return 0
    masses = _masses(clusters, n_clusters, weights, _renumbered(codes, known))
    return len(masses) - int(np.sum(_first_owners(masses) >= 0))


def _renumbered(codes: Ints, known: Mask) -> Ints:
    dense = np.full(len(codes), -1)
    dense[known] = np.unique(codes[known], return_inverse=True)[1]
    return dense


def _masses(clusters: Ints, n_clusters: int, weights: Floats, codes: Ints) -> Floats:
    """The weight of each label (row) in each cluster (column)."""
    known, shape = codes >= 0, (codes.max() + 1, n_clusters)
    cells = codes[known] * n_clusters + clusters[known]
    return np.bincount(cells, weights[known], shape[0] * shape[1]).reshape(shape).astype(float)


def _first_owners(masses: Floats) -> Ints:
    """Each cluster's label or -1, with at most one cluster to a label."""
    shares = masses / masses.sum(axis=1, keepdims=True)
    claims = shares >= np.minimum(CLAIM, shares.max(axis=1, keepdims=True))
    # Of two labels that lie wholly in one cluster, the heavier keeps it.
    labels, clusters = linear_sum_assignment(-(shares + 0.1 * masses / masses.max()) * claims)
    owners = np.full(masses.shape[1], -1)
    owners[clusters] = np.where(claims[labels, clusters], labels, -1)
    return owners


def _one_for_each_label(
    prototypes: Prototypes, X: Floats, weights: Floats, codes: Ints, may_grow: bool
) -> tuple[Prototypes, Ints]:
    """Prototypes with one for every label, as far as they go round, and the label of each."""
    nearest = prototypes.distances(X).argmin(axis=0)
    masses = _masses(nearest, len(prototypes), weights, codes)
    owners = _first_owners(masses)
    for label in np.setdiff1d(np.arange(len(masses)), owners):
        host, kept = masses[label].argmax(), np.arange(len(prototypes))
        if may_grow:
            kept, owners, place = np.append(kept, host), np.append(owners, -1), len(kept)
        elif (spare := np.flatnonzero(owners < 0)).size:
            place = spare[_losses(prototypes, X, weights)[spare].argmin()]
            kept[place] = host
        else:
            break
        prototypes, owners[place] = prototypes.take(kept), label
        mean = np.average(X, axis=0, weights=weights * (codes == label))
        prototypes.centres[place] = prototypes.positions[place] = mean
    return prototypes, _with_further_clusters(owners, prototypes, X, weights, codes)


def _losses(prototypes: Prototypes, X: Floats, weights: Floats) -> Floats:
    """For each prototype, how much its rows' squared distances would grow without it."""
    distances = prototypes.distances(X)
    first, second = np.partition(distances, 1, axis=0)[:2]
    losses = np.bincount(distances.argmin(axis=0), weights * (second - first), len(prototypes))
    return losses.astype(float)


def _with_further_clusters(
    owners: Ints, prototypes: Prototypes, X: Floats, weights: Floats, codes: Ints
) -> Ints:
    """Each cluster's label, once labels have claimed further clusters, as at several loads."""
    nearest = prototypes.distances(X).argmin(axis=0)
    masses = _masses(nearest, len(prototypes), weights, codes)
    sizes = np.bincount(nearest, weights, len(prototypes))
    claimed = masses * (masses >= CLAIM * np.minimum(masses.sum(axis=1, keepdims=True), sizes))
    return np.where((owners < 0) & claimed.any(axis=0), claimed.argmax(axis=0), owners)
