"""Choosing a few features out of many, with labels or without."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectorMixin
from sklearn.preprocessing import normalize
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.errors import DataError, SettingError
from bearing_core.features.selection.scaling import PRECISIONS

_FEWEST_PAIRS, _MOST_PAIRS = 8, 4000
# A feature whose neighbouring windows correlate less than this is mostly noise.
_STEADY = 0.25
# Features say one thing if they correlate this closely within the groups, and this closely overall.
SAME_WITHIN, SAME_OVERALL = 0.5, 0.7
_FEWEST_TO_CORRELATE = 20


class Repeats:
    """Finds the features that only repeat another, as variance does rms.

    Any two features that part the same groups correlate overall, so their scatter within the
    groups must agree too. With too few windows for that, only exact repeats are found.
    """

    def __init__(self, values: Floats, codes: Ints) -> None:
        step = len(values) // _MOST_PAIRS + 1
        overall, codes = values[::step].astype(np.float32), codes[::step]
        overall -= overall.mean(axis=0)
        within, groups = overall.copy(), np.unique(codes)
        for code in groups:
            within[codes == code] -= within[codes == code].mean(axis=0)
        enough = len(codes) - len(groups) >= _FEWEST_TO_CORRELATE
        tests = (
            [(overall, SAME_OVERALL), (within, SAME_WITHIN)] if enough else [(overall, 1 - 1e-6)]
        )
        self._tests = [(normalize(each, axis=0), least) for each, least in tests]

    def of(self, column: int) -> Mask:
        passed = [np.abs(each[:, column] @ each) > least for each, least in self._tests]
        return np.logical_and.reduce(passed)


class _LabelSelector(SelectorMixin, BaseEstimator):
    """Keeps at most `n_features` columns. `chosen_` lists them, the most useful first."""

    def __init__(self, n_features: int = 12) -> None:
        self.n_features = n_features

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if self.n_features < 1:
            raise SettingError(f"The number of features must be 1 or more, not {self.n_features}.")
        values, labels = validate_data(self, X, y, dtype=PRECISIONS)
        classes, codes = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise DataError(
                "This selection needs two classes or more, and there is only 1 class. "
                "Label more recordings, or choose PCA."
            )
        self.chosen_ = np.array(self._choose(values, codes))
        return self

    def _choose(self, values: Floats, codes: Ints) -> list[int]:
        raise NotImplementedError

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.chosen_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class SeparationSelector(_LabelSelector):
    """Add, one at a time, the feature that most lowers Σ exp(−r) over pairs of classes.

    r² is the squared distance between the pair's means over the sum of its variances. If `pooled`,
    every class takes the mean of their variances: among few recordings, a class's own can be
    small by chance. If `distinct`, a feature that repeats a chosen one is passed over: one
    that correlates with it within the classes, or has the same entry in `subjects`.
    """

    def __init__(
        self,
        n_features: int = 12,
        *,
        pooled: bool = False,
        distinct: bool = True,
        subjects: Sequence[str] | None = None,
    ) -> None:
        super().__init__(n_features)
        self.pooled = pooled
        self.distinct = distinct
        self.subjects = subjects

    def _choose(self, values: Floats, codes: Ints) -> list[int]:
        groups = [values[codes == code] for code in range(codes.max() + 1)]
        means = np.array([group.mean(axis=0, dtype=np.float64) for group in groups])
        variances = np.array([group.var(axis=0, dtype=np.float64) for group in groups])
        if self.pooled:
            variances[:] = variances.mean(axis=0)
        first, second = np.triu_indices(len(groups), k=1)
        gaps = (means[first] - means[second]) ** 2
        spreads = variances[first] + variances[second] + 1e-12
        gap, spread = np.zeros((2, len(first), 1))
        chosen: list[int] = []
        repeats, used = Repeats(values, codes), np.zeros(values.shape[1], bool)
        subjects = np.asarray(range(len(used)) if self.subjects is None else self.subjects)
        while len(chosen) < self.n_features and not used.all():
            overlap = logsumexp(-np.sqrt((gap + gaps) / (spread + spreads)), axis=0)
            chosen.append(int(np.where(used, np.inf, overlap).argmin()))
            if self.distinct:
                used |= repeats.of(chosen[-1]) | (subjects == subjects[chosen[-1]])
            used[chosen] = True
            gap, spread = gap + gaps[:, chosen[-1:]], spread + spreads[:, chosen[-1:]]
        return chosen


class InformationGainSelector(_LabelSelector):
    """The method of Li et al. (2018): the features that an entropy decision tree splits on."""

    def _choose(self, values: Floats, codes: Ints) -> list[int]:
        tree = DecisionTreeClassifier(criterion="entropy", random_state=0).fit(values, codes)
        gains = tree.feature_importances_
        ranked = np.argsort(-gains, kind="stable")[: max(1, np.count_nonzero(gains))]
        return ranked[: self.n_features].tolist()


class PCAReducer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Principal components of the standardised features, the widest rescaled to span 1.

    One common factor keeps weak components weak. The result is `X @ loadings_ + offset_`.

    `groups` gives each row's recording, with rows in order of time. If most features are then found
    to be noise, each is weighted by its correlation between neighbouring windows, so that hundreds
    of them do not drown a few that follow the machine's state.
    `feature_weights` replaces both steps: each feature is multiplied by its own.
    """

    def __init__(self, n_components: int = 10) -> None:
        self.n_components = n_components

    def fit(
        self,
        X: ArrayLike,
        y: object = None,
        groups: ArrayLike | None = None,
        feature_weights: Floats | None = None,
    ) -> Self:
        values = validate_data(self, X, dtype=PRECISIONS, ensure_min_samples=2)
        mean, deviation = values.mean(axis=0), values.std(axis=0)
        deviation[deviation == 0] = 1
        standardised = values - mean
        standardised /= deviation
        if feature_weights is None:
            weights = _steadiness(standardised, groups)
        else:
            weights = (feature_weights * deviation).astype(values.dtype)
        standardised *= weights
        n_components = min(self.n_components, len(values) - 1, values.shape[1])
        pca = PCA(n_components, svd_solver="randomized", random_state=0, copy=False)
        scores = pca.fit_transform(standardised)
        span = float(np.ptp(scores, axis=0).max()) or 1.0
        self.loadings_: Floats = (pca.components_ * weights / deviation).T.astype(np.float64) / span
        self.offset_: Floats = -mean @ self.loadings_
        self.explained_variance_ratio_: Floats = pca.explained_variance_ratio_
        self._n_features_out = n_components
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        values = validate_data(self, X, dtype=PRECISIONS, reset=False)
        return values @ self.loadings_.astype(values.dtype) + self.offset_


def _steadiness(standardised: Floats, groups: ArrayLike | None) -> Floats:
    """Each feature's correlation between neighbours in a group, or 1 if no weights are due."""
    equal = np.ones(standardised.shape[1], standardised.dtype)
    if groups is None:
        return equal
    groups = np.asarray(groups)
    pairs = np.flatnonzero(groups[:-1] == groups[1:])
    if len(pairs) < max(_FEWEST_PAIRS, len(groups) / 4):
        return equal
    pairs = pairs[:: len(pairs) // _MOST_PAIRS + 1]
    correlation = 1 - np.mean((standardised[pairs + 1] - standardised[pairs]) ** 2, axis=0) / 2
    if np.median(correlation) >= _STEADY:
        return equal
    # Where nothing is steady, this floor leaves all features alike.
    return np.maximum(correlation, 0.01)
