"""A clusterer as a scikit-learn classifier."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import accuracy_score
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.clustering.base import FuzzyClusterer
from bearing_core.clustering.estimators.fcm import FCM
from bearing_core.clustering.estimators.regions import Regions, crisp_membership
from bearing_core.clustering.estimators.supervision import DEFAULT_LABEL_WEIGHT, steered
from bearing_core.clustering.indices import overlap_table
from bearing_core.errors import DataError


class ClusterClassifier(ClassifierMixin, BaseEstimator):
    """Clusters all the rows, and names each cluster from the labelled rows in it.

    A missing label is None, NaN, "" or, as in scikit-learn, -1 (but labels of only -1 and 1 are
    two classes). `clusterer` is by default FCM with a cluster for each class. The labels steer a
    fuzzy one by `label_weight`: at 1 a label pulls as hard as an average cluster, at 0 not at all.
    It may be a pipeline that ends in a clusterer; steps that need labels learn from the rows that
    have one. A clusterer that cannot place new rows gives each the cluster of its nearest row.

    A class's probability is the membership in each cluster times the class's share of the labels
    there. A cluster with no label speaks for all classes equally, as does noise.

    After `fit`: `classes_`, `clusterer_`, `class_shares_` (c, classes) and `cluster_names_`, which
    has None for a cluster with no label.
    """

    def __init__(self, clusterer: Any = None, label_weight: float = DEFAULT_LABEL_WEIGHT) -> None:
        self.clusterer = clusterer
        self.label_weight = label_weight

    @classmethod
    def from_fitted(cls, clusterer: Any, names: Sequence[str | None]) -> Self:
        """Ready to predict, with a name or None for each of a fitted clusterer's clusters."""
        self = cls(FrozenEstimator(clusterer))
        self.clusterer_, self.n_features_in_ = clusterer, clusterer.n_features_in_
        self._steps, self._regions = _parts(clusterer)[0], None
        self._n_clusters = len(names)
        codes = self._learn_classes(np.array(names, dtype=object), None)
        self._name(np.arange(len(names)), len(names), codes)
        return self

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Cluster all rows, with or without a label, and name the clusters."""
        if y is None:
            raise DataError("ClusterClassifier requires y to be passed, but the target y is None.")
        rows = self._checked(X, reset=True)
        codes = self._learn_classes(y, rows)
        whole = FCM(len(self.classes_)) if self.clusterer is None else clone(self.clusterer)
        self._steps, model = _parts(whole)
        for step in self._steps:
            if get_tags(step).target_tags.required:
                step.fit(_safe_indexing(rows, codes >= 0), self.classes_[codes[codes >= 0]])
                rows = step.transform(rows)
            else:
                rows = step.fit_transform(rows)
        model.fit(rows)
        if isinstance(model, FuzzyClusterer):
            values = np.asarray(rows, dtype=np.float64)
            model = steered(model, values, np.ones(len(codes)), codes, self.label_weight)
        self.clusterer_ = _ending_in(whole, model)
        places = any(hasattr(model, each) for each in ("membership", "predict_proba", "predict"))
        self._regions = None if places else Regions(np.asarray(rows), model.labels_)
        self._n_clusters = _count_of(model, rows)
        shares = self._memberships(rows)
        self._name(np.where(shares.any(axis=1), _best(shares), -1), shares.shape[1], codes)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's probability, shape (n, classes), in the order of `classes_`."""
        check_is_fitted(self)
        rows = self._checked(X, reset=False)
        for step in self._steps:
            rows = step.transform(rows)
        shares = self._memberships(rows)
        shares = shares / np.maximum(shares.sum(axis=1, keepdims=True), 1)
        named = shares @ self.class_shares_
        unknown = np.maximum(1 - named.sum(axis=1, keepdims=True), 0)
        return named + unknown / len(self.classes_)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy on the rows that have a label."""
        predicted = self.predict(X)
        check_consistent_length(predicted, y)
        labels, known = _given_labels(y, minus_one_is_class=-1 in self.classes_.tolist())
        weights = None if sample_weight is None else np.asarray(sample_weight)[known]
        return float(accuracy_score(labels, predicted[known], sample_weight=weights))

    def _checked(self, X: ArrayLike, *, reset: bool) -> Any:
        """The validated rows. A pipeline checks its own, which may be a DataFrame or windows."""
        if isinstance(self.clusterer, Pipeline):
            return validate_data(self, X, skip_check_array=True, reset=reset)
        return validate_data(self, X, dtype=np.float64, reset=reset)

    def _learn_classes(self, y: ArrayLike, rows: Floats | None) -> Ints:
        """Each row's place in `classes_`, or -1."""
        labels, known = _given_labels(y)
        check_consistent_length(rows, known)
        check_classification_targets(labels)
        codes = np.full(len(known), -1)
        self.classes_, codes[known] = np.unique(labels, return_inverse=True)
        return codes

    def _name(self, clusters: Ints, n_clusters: int, codes: Ints) -> None:
        counts = overlap_table(clusters, codes, n_clusters, len(self.classes_))
        self.class_shares_ = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        names = self.classes_.tolist()
        self.cluster_names_ = [names[row.argmax()] if row.any() else None for row in counts]

    def _memberships(self, rows: Floats) -> Floats:
        """Memberships (n, c), from a model's own, its probabilities, or its crisp clusters."""
        model = _parts(self.clusterer_)[1]
        if hasattr(model, "membership"):
            return model.membership(rows)
        if hasattr(model, "predict_proba"):
            return model.predict_proba(rows)
        labels = self._regions.predict(np.asarray(rows)) if self._regions else model.predict(rows)
        return crisp_membership(labels, self._n_clusters)


def _parts(model: Any) -> tuple[list[Any], Any]:
    """A pipeline's transformers, and its clusterer."""
    if not isinstance(model, Pipeline):
        return [], model
    inner, last = _parts(model[-1])
    steps = [step for _, step in model.steps[:-1] if step not in (None, "passthrough")]
    return steps + inner, last


def _ending_in(whole: Any, model: Any) -> Any:
    if not isinstance(whole, Pipeline):
        return model
    whole.steps[-1] = whole.steps[-1][0], _ending_in(whole[-1], model)
    return whole


def _count_of(model: Any, rows: Floats) -> int:
    """The number of a crisp model's clusters."""
    if hasattr(model, "cluster_centers_"):
        return len(model.cluster_centers_)
    if hasattr(model, "labels_"):
        return int(np.max(model.labels_)) + 1
    return int(np.max(model.predict(rows))) + 1 if hasattr(model, "predict") else 0


def _best(shares: Floats) -> Ints:
    return shares.argmax(axis=1) if shares.shape[1] else np.zeros(len(shares), int)


def _given_labels(
    y: ArrayLike, minus_one_is_class: bool | None = None
) -> tuple[NDArray[Any], Mask]:
    """The labels that are there, in their own type, and which rows have them."""
    # NumPy would turn the -1 or NaN in a list of texts into a text.
    given = np.array(y, dtype=object) if isinstance(y, list | tuple) else y
    labels = pd.Series(column_or_1d(given, warn=True), dtype=object)
    if minus_one_is_class is None:
        minus_one_is_class = set(labels) == {-1, 1}
    blanks = [""] if minus_one_is_class else ["", -1, "-1"]
    known = ~(labels.isna() | labels.isin(blanks)).to_numpy()
    if not known.any():
        raise DataError("No row has a label. Label a few, or use the clusterer by itself.")
    return np.array(labels[known].tolist()), known
