"""Clustering subsets with any scikit-learn clusterer, and matching the clusters."""

from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from bearing_core.arrays import Floats, Ints
from bearing_core.errors import DataError

# The share of its labels that a model predicts again on the data it was fitted to.
_SAME_DATA = 0.9


def own_labels(model: Any, X: Floats) -> Ints | None:
    """A fitted model's labels, unless they can be seen to belong to other data."""
    labels = getattr(model[-1] if isinstance(model, Pipeline) else model, "labels_", None)
    if labels is None or (len(labels), getattr(model, "n_features_in_", X.shape[1])) != X.shape:
        return None
    if hasattr(model, "predict") and np.mean(model.predict(X) == labels) < _SAME_DATA:
        return None
    return np.asarray(labels)


def fit_clone(
    model: Any, X: Floats, weights: Floats | None, seed: int, *, reseed: bool, fewer: int = 0
) -> Ints:
    """The labels (n,) from a fresh copy of a model. It keeps its own seed unless told to `reseed`.

    It is asked for `fewer` clusters, unless it holds arrays that may have a row for each.
    """
    copy = clone(model)
    for name, value in copy.get_params().items():
        if name.rpartition("__")[2] == "random_state" and (reseed or value is None):
            copy.set_params(**{name: seed})
    step, last = copy.steps[-1] if isinstance(copy, Pipeline) else ("", copy)
    own = last.get_params()
    if fewer and not any(isinstance(each, list | tuple | np.ndarray) for each in own.values()):
        counts = [name for name in ("n_clusters", "n_components") if own.get(name)]
        last.set_params(**{name: max(1, own[name] - fewer) for name in counts[:1]})
    weighted = weights is not None and has_fit_parameter(last, "sample_weight")
    keyword = f"{step}__sample_weight" if step else "sample_weight"
    try:
        return np.asarray(copy.fit_predict(X, **({keyword: weights} if weighted else {})))
    except ValueError as error:
        raise DataError(
            f"Stability cannot be scored, as {type(last).__name__} could not be fitted to "
            f"{len(X)} of the windows: {str(error).rstrip('.')}. "
            "Change its settings or add recordings."
        ) from error


def numbered(labels: Ints) -> tuple[Ints, Ints]:
    """The clusters' labels in order, and each window's place in that list; noise is −1."""
    clusters = np.unique(labels[labels >= 0])
    return clusters, np.where(labels >= 0, np.searchsorted(clusters, labels), -1).astype(np.int32)


def match(full: Ints, subset: Ints, n_clusters: int) -> tuple[Ints, Floats]:
    """Pair two numberings of the same windows one to one, for the greatest Jaccard overlap.

    Returns the subset's labels in the full numbering, where a cluster with no partner gets a
    number from `n_clusters` up, and each full cluster's overlap with its partner.
    """
    table = np.zeros((n_clusters + 1, subset.max() + 2))  # Noise falls in the last row and column.
    np.add.at(table, (full, subset), 1)
    union = table.sum(axis=1, keepdims=True) + table.sum(axis=0) - table
    overlap = (table / np.maximum(union, 1))[:-1, :-1]
    ours, theirs = linear_sum_assignment(overlap, maximize=True)
    jaccard = np.zeros(n_clusters)
    jaccard[ours] = overlap[ours, theirs]
    renamed = np.append(n_clusters + np.arange(overlap.shape[1]), -1).astype(np.int32)
    met = jaccard[ours] > 0
    renamed[theirs[met]] = ours[met]
    return renamed[subset], jaccard
