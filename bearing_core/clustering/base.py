"""The base classes of the clusterers, and the checks of their parameters."""

import warnings
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from bearing_core.arrays import Floats, Ints
from bearing_core.clustering.optimiser.alternation import Prototypes, Rule, memberships
from bearing_core.clustering.optimiser.starts import ROUGH_TOL, Seed
from bearing_core.errors import CollapseWarning, DataError, SettingError
from bearing_core.jobs.threads import one_thread

COLLAPSED = "Every membership is near 1/c, so these clusters say nothing."


class Clusterer(ClusterMixin, BaseEstimator):
    """A scikit-learn clusterer with memberships.

    Clusters are numbered by where their centres lie, whatever the start or the order of the rows.
    """

    labels_: Ints
    cluster_centers_: Floats

    @property
    def fuzzy(self) -> bool:
        """Whether memberships are shared among the clusters, and sum to 1."""
        return False

    def require_repeatable(self) -> None:
        """Raises if a fit with the same settings would no longer give these clusters."""

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Cluster the rows of X, which is not rescaled."""
        values = validate_data(self, X, dtype=np.float64, order="C")
        with one_thread():
            self._fit(values, _checked_weights(sample_weight, len(values)))
        return self

    def fit_draft(self, X: Floats, weights: Floats) -> Self:
        """A quick, approximate fit, for drafts that the browser cannot compute."""
        return self.fit(X, sample_weight=weights)

    def fit_along(self, X: Floats, weights: Floats, path: list[Any]) -> Self:
        """As `fit`. Fits that differ only in their main parameter may share work through `path`."""
        return self.fit(X, sample_weight=weights)

    def _fit(self, X: Floats, weights: Floats) -> None:
        raise NotImplementedError

    def membership(self, X: ArrayLike) -> Floats:
        """Each row's membership in each cluster, shape (n, c)."""
        raise NotImplementedError

    def predict(self, X: ArrayLike) -> Ints:
        """The cluster of each row; -1 is noise."""
        return self.membership(X).argmax(axis=1)

    def closeness(self, X: ArrayLike, cluster: int | None = None) -> Floats:
        """What contours show, from 0 to 1: for one cluster, or for the best at each row."""
        shares = self.membership(X)
        return shares.max(axis=1) if cluster is None else shares[:, cluster]

    def _new_rows(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False)


class FuzzyClusterer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Clusterer):
    """A clusterer whose memberships follow from the distances to prototypes, and sum to 1."""

    m: float
    init: ArrayLike | None
    n_init: int
    max_iter: int
    tol: float
    random_state: Seed

    @property
    def fuzzy(self) -> bool:
        return True

    def fit_draft(self, X: Floats, weights: Floats) -> Self:
        return self.set_params(n_init=2, tol=max(self.tol, ROUGH_TOL)).fit(X, sample_weight=weights)

    def membership(self, X: ArrayLike) -> Floats:
        rows = self._new_rows(X)
        return memberships(self.prototypes_.distances(rows), self.m).T

    def predict(self, X: ArrayLike) -> Ints:
        rows = self._new_rows(X)
        return self.prototypes_.distances(rows).argmin(axis=0)

    def closeness(self, X: ArrayLike, cluster: int | None = None) -> Floats:
        """Memberships for every frame's picture: in single precision, and of unchecked rows."""
        distances = self.prototypes_.distances(np.asarray(X, dtype=float))
        distances += np.finfo(float).tiny
        shares = np.divide(distances.min(axis=0), distances, out=distances).astype(np.float32)
        np.log(np.maximum(shares, 1e-37, out=shares), out=shares)
        shares *= 1 / (self.m - 1)
        np.exp(np.maximum(shares, -80, out=shares), out=shares)  # subnormal numbers are slow
        return (1 if cluster is None else shares[cluster]) / shares.sum(axis=0, dtype=float)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The memberships, shape (n, c). They sum to 1, but are not calibrated probabilities."""
        return self.membership(X)

    def transform(self, X: ArrayLike) -> Floats:
        """The distance to each cluster, as `KMeans.transform`, in the algorithm's own metric."""
        rows = self._new_rows(X)
        return np.sqrt(self.prototypes_.distances(rows)).T

    @property
    def _n_features_out(self) -> int:
        return len(self.prototypes_)

    def rule(self, X: Floats, weights: Floats) -> Rule:
        """What a fit on X minimises, once the parameters are checked."""
        raise NotImplementedError

    def _check_alternation(self) -> None:
        require_above("The fuzzifier m", self.m, 1)
        require_count("n_init", self.n_init)
        require_count("max_iter", self.max_iter)

    def _keep(self, X: Floats, weights: Floats, prototypes: Prototypes, n_iter: int) -> None:
        self.n_features_in_ = X.shape[1]
        distances = prototypes.distances(X)
        shares = memberships(distances, self.m)
        self.prototypes_ = prototypes
        self.cluster_centers_ = prototypes.centres
        self.membership_: Floats = shares.T
        self.labels_ = shares.argmax(axis=0)
        # u^(m−1) D is the same for every cluster of a point, so its best one gives Σ uᵐ D.
        costs = shares.max(axis=0) ** (self.m - 1) * distances.min(axis=0)
        self.objective_ = float(costs @ weights)
        self.n_iter_ = n_iter

    def collapse_advice(self, X: Floats) -> str:
        """Why every membership of X is near 1/c, and what to do."""
        return f"{COLLAPSED} Lower the fuzzifier m, or use fewer features."

    def _warn_of_collapse(self, X: Floats) -> None:
        if has_collapsed(self.membership_):
            warnings.warn(self.collapse_advice(X), CollapseWarning, stacklevel=4)


class CrispClusterer(Clusterer):
    """A clusterer that gives each row wholly to its nearest centre."""

    def membership(self, X: ArrayLike) -> Floats:
        nearest = cdist(self._new_rows(X), self.cluster_centers_).argmin(axis=1)
        return np.eye(len(self.cluster_centers_))[nearest]

    def closeness(self, X: ArrayLike, cluster: int | None = None) -> Floats:
        """The margin: 1 at a centre, and 0 where another centre is as near."""
        distances = cdist(self._new_rows(X), self.cluster_centers_) + np.finfo(float).tiny
        if distances.shape[1] == 1:
            return np.ones(len(distances))
        first, second = np.partition(distances, 1, axis=1)[:, :2].T
        return 1 - np.minimum(first if cluster is None else distances[:, cluster], second) / second

    def _keep(self, X: Floats, centres: Floats) -> None:
        self.cluster_centers_ = centres[canonical_order(centres)]
        self.labels_ = cdist(X, self.cluster_centers_).argmin(axis=1)
        self.membership_: Floats = np.eye(len(centres))[self.labels_]


def canonical_order(centres: Floats) -> Ints:
    """The order that sorts centres (c, d) by their first feature, then their second, and so on."""
    return np.lexsort(centres.T[::-1])


def has_collapsed(membership: Floats) -> bool:
    """Whether the best memberships have come, on average, under a tenth of the way up from 1/c."""
    n_clusters = membership.shape[1]
    if n_clusters < 2:
        return False
    return bool(membership.max(axis=1).mean() * n_clusters - 1 < 0.1 * min(n_clusters - 1, 2))


def require_above(name: str, value: Any, low: float, *, or_equal: bool = False) -> None:
    if not (isinstance(value, Real) and np.isfinite(float(value))) or (
        value < low if or_equal else value <= low
    ):
        bound = f"{low} or more" if or_equal else f"above {low}"
        raise SettingError(f"{name} must be a number {bound}, not {value}.")


def require_count(name: str, value: Any) -> None:
    if not isinstance(value, Integral) or int(value) < 1:
        raise SettingError(f"{name} must be a whole number, 1 or more, not {value}.")


def require_enough_rows(n_clusters: int, X: Floats) -> None:
    require_count("The number of clusters", n_clusters)
    if n_clusters > len(X):
        raise DataError(
            f"There are more clusters ({n_clusters}) than windows (n_samples={len(X)}). "
            "Ask for fewer clusters, or use shorter windows."
        )


def _checked_weights(sample_weight: ArrayLike | None, n_rows: int) -> Floats:
    if sample_weight is None:
        return np.ones(n_rows)
    weights = check_array(sample_weight, ensure_2d=False, dtype=np.float64)
    if weights.shape != (n_rows,):
        raise SettingError(f"sample_weight must have shape ({n_rows},), not {weights.shape}.")
    if weights.min() < 0 or not weights.any():
        raise SettingError("sample_weight must not be negative, nor all zero.")
    return weights
