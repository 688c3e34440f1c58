"""Any scikit-learn clusterer, with the memberships and cluster numbers of the others here."""

import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from sklearn.base import clone

from bearing_core.arrays import Floats, Ints, content_order
from bearing_core.clustering.base import Clusterer, canonical_order, require_enough_rows
from bearing_core.clustering.estimators.regions import Regions, crisp_membership
from bearing_core.clustering.indices import cluster_means
from bearing_core.errors import DataError, PluginError
from bearing_core.plugins import registry
from bearing_core.plugins.declaration import Declaration

# A point this near to a saved one, as a share of the windows' extent, is that point.
_SAME_POINT = 1e-5


class Answers(NamedTuple):
    """Some points' clusters, and their memberships if the estimator has `predict_proba`."""

    labels: Ints
    membership: Floats | None = None


class _Fit(NamedTuple):
    """A plugin's fitted estimator. `own_labels` has its label for each of our clusters."""

    plugin: registry.Plugin
    estimator: Any
    own_labels: Ints


class PluginClusterer(Clusterer):
    """A plugin's estimator, with its `predict_proba` as memberships, or else crisp ones.

    New points are placed by its `predict`, or else by the nearest fitted row. A cluster's centre
    is the mean of its rows, and a component that gets no row is no cluster.
    """

    def __init__(
        self,
        declared: Declaration,
        values: Mapping[str, Any],
        random_state: int | None = None,
        n_init: int | None = None,
    ) -> None:
        self.declared = declared
        self.values = values
        self.random_state = random_state
        self.n_init = n_init

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters, with `random_state` only if the estimator has a random start."""
        params = super().get_params(deep)
        if not self.declared.seeded:
            del params["random_state"]
        return params

    @property
    def fuzzy(self) -> bool:
        return self._of_rows.membership is not None

    @property
    def membership_(self) -> Floats:
        return self._membership(self._of_rows)

    def membership(self, X: ArrayLike) -> Floats:
        return self._membership(self.answers(X))

    def predict(self, X: ArrayLike) -> Ints:
        return self.answers(X).labels

    def closeness(self, X: ArrayLike, cluster: int | None = None) -> Floats:
        if self.fuzzy:
            return super().closeness(X, cluster)
        given = self.predict(X) if self.places_points else None
        labels, margin = self._regions.margin(self._new_rows(X), given)
        return margin if cluster is None else margin * (labels == cluster)

    def answers(self, X: ArrayLike) -> Answers:
        rows = self._new_rows(X)
        if not self.places_points:
            return Answers(self._regions.predict(rows))
        if self._saved:
            tree, (labels, membership) = self._saved
            reach = _SAME_POINT * (np.ptp(self._rows, axis=0).max() or 1)
            if (found := tree.query(rows, distance_upper_bound=reach)[1]).max() < tree.n:
                return Answers(labels[found], None if membership is None else membership[found])
        if self._fitted is None:
            self.require_repeatable()  # which fits it again
        assert self._fitted
        return _asked(self._fitted, rows, self.fuzzy)

    def require_repeatable(self) -> None:
        """Raises unless the plugin, as it is loaded now, gives these clusters."""
        plugin = registry.require(self.declared)
        if self._fitted and self._fitted.plugin.declared == plugin.declared:
            return
        again = clone(self).fit(self._rows, sample_weight=self._weights)
        if again.fuzzy != self.fuzzy or not np.array_equal(again.labels_, self.labels_):
            raise PluginError(
                f"These clusters were made by {self.declared.in_words}, which now gives others. "
                "Use the plugin as it was, or cluster again with the present one."
            )
        self._fitted: _Fit | None = again._fitted

    def restored(
        self,
        X: Floats,
        weights: Floats,
        centres: Floats,
        labels: Ints,
        saved: tuple[Floats, Answers] | None,
    ) -> Self:
        """This model as a saved fit to X left it, with no call to the plugin.

        `saved` has the estimator's answers for some points, of which the rows of X come first.
        """
        self._rows, self._weights, self._fitted = X, weights, None
        self.n_features_in_, self.cluster_centers_, self.labels_ = X.shape[1], centres, labels
        self.places_points, self._regions = saved is not None, Regions(X, labels)
        self._saved = saved and (KDTree(saved[0]), saved[1])
        shares = saved[1].membership if saved else None
        self._of_rows = Answers(labels, None if shares is None else shares[: len(X)])
        return self

    def _fit(self, X: Floats, weights: Floats) -> None:
        plugin = registry.require(self.declared)
        if self.declared.clusters:
            require_enough_rows(self.values["n_clusters"], X)
        order = content_order(X, weights)
        # Hundreds of fits would each repeat scikit-learn's notice of a coming default.
        with plugin.blamed(), warnings.catch_warnings(action="ignore", category=FutureWarning):
            estimator = self._configured(plugin.code)
            given = {"sample_weight": weights[order]} if plugin.declared.weighted else {}
            found = _checked_labels(_labels_of(estimator, X[order], given), len(X))
        found = found[np.argsort(order)]
        own_labels = np.unique(found[found >= 0])
        centres = cluster_means(X, _numbered(found, own_labels), weights)
        by_place = canonical_order(centres)
        fit = _Fit(plugin, estimator, own_labels[by_place])
        fuzzy = hasattr(estimator, "predict_proba") and len(own_labels) > 0
        self._rows, self._weights, self._fitted, self._saved = X, weights, fit, None
        self.cluster_centers_, self.labels_ = centres[by_place], _numbered(found, fit.own_labels)
        self.places_points = fuzzy or hasattr(estimator, "predict")
        self._of_rows = Answers(self.labels_, _asked(fit, X, fuzzy).membership if fuzzy else None)
        self._regions = Regions(X, self.labels_)

    def _configured(self, registered: Any) -> Any:
        estimator = clone(registered)
        starts = {"random_state": self.random_state, "n_init": self.n_init}
        params: dict[str, float] = {
            name: value
            for name in estimator.get_params()
            if (value := starts.get(name.rpartition("__")[2])) is not None
        }
        whole = {each.name for each in self.declared.sliders if each.whole}
        for name, value in self.values.items():
            if name == "n_clusters" and self.declared.clusters:
                params[self.declared.clusters] = int(value)
            else:
                params[name] = round(value) if name in whole else float(value)
        estimator.set_params(**params)
        return estimator

    def _membership(self, answers: Answers) -> Floats:
        if answers.membership is None:
            return crisp_membership(answers.labels, len(self.cluster_centers_))
        return answers.membership


def _labels_of(estimator: Any, X: Floats, given: Mapping[str, Floats]) -> Any:
    """The labels from a fit. It calls `fit`, since a mixin's `fit_predict` assumes `labels_`."""
    estimator.fit(X.copy(), **given)
    last = estimator.steps[-1][1] if hasattr(estimator, "steps") else estimator
    if hasattr(last, "labels_"):
        return last.labels_
    if hasattr(estimator, "predict"):
        return estimator.predict(X)
    if hasattr(estimator, "predict_proba"):
        return np.argmax(estimator.predict_proba(X), axis=1)
    if hasattr(estimator, "fit_predict"):
        return estimator.fit_predict(X, **given)
    raise DataError("After fit it has no labels_, predict or predict_proba. Give it one of them.")


def _asked(fit: _Fit, X: Floats, fuzzy: bool) -> Answers:
    estimator, own_labels = fit.estimator, fit.own_labels
    with fit.plugin.blamed():
        shares = (
            _checked_shares(estimator.predict_proba(X.copy()), X, own_labels) if fuzzy else None
        )
        if shares is not None and not hasattr(estimator, "predict"):
            return Answers(shares.argmax(axis=1), shares)
        found = _checked_labels(estimator.predict(X.copy()), len(X))
    return Answers(_numbered(found, own_labels), shares)


def _numbered(found: Ints, own_labels: Ints) -> Ints:
    """Each label's place among `own_labels`, or -1."""
    distinct, places = np.unique(found, return_inverse=True)
    numbers = {label: number for number, label in enumerate(own_labels.tolist())}
    return np.array([numbers.get(label, -1) for label in distinct.tolist()])[places]


def _checked_labels(given: Any, n_rows: int) -> Ints:
    labels = np.asarray(given)
    if labels.shape != (n_rows,):
        raise DataError(f"Its labels must have shape ({n_rows},), not {labels.shape}.")
    if labels.dtype.kind not in "biuf" or not np.all(np.isfinite(labels) & (labels % 1 == 0)):
        raise DataError("Its labels must be whole numbers, with -1 for noise.")
    return labels.astype(np.int64)


def _checked_shares(given: Any, X: Floats, own_labels: Ints) -> Floats:
    """The columns of our clusters, summing to 1. Label k has column k, or labels go in order."""
    shares = np.asarray(given, dtype=float)
    n_clusters = len(own_labels)
    if shares.ndim != 2 or len(shares) != len(X):
        raise DataError(f"predict_proba must give shape ({len(X)}, c), not {shares.shape}.")
    if shares.shape[1] != n_clusters and shares.shape[1] <= own_labels.max():
        raise DataError(f"predict_proba gives {shares.shape[1]} columns for {n_clusters} clusters.")
    if not np.all(np.isfinite(shares) & (shares >= 0)):
        raise DataError("predict_proba must give finite numbers, none below 0.")
    in_order = shares.shape[1] == n_clusters
    shares = shares[:, own_labels.argsort().argsort() if in_order else own_labels]
    shares += np.finfo(float).tiny
    return shares / shares.sum(axis=1, keepdims=True)
