"""Logarithms of positive features, then everything to [0, 1]."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from bearing_core.arrays import Floats, Mask
from bearing_core.errors import DataError

PRECISIONS = [np.float64, np.float32]


class LogScaler(TransformerMixin, BaseEstimator):
    """Scale each feature to [0, 1], and drop those that are constant.

    `positive` marks the features whose logarithm is taken first. By default they are those that
    are above 0 in every training row. New rows may fall outside [0, 1].
    """

    def __init__(self, positive: Sequence[bool] | None = None) -> None:
        self.positive = positive

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        values = validate_data(self, X, dtype=PRECISIONS)
        lowest, highest = values.min(axis=0), values.max(axis=0)
        positive = lowest > 0 if self.positive is None else np.asarray(self.positive, bool)
        self.logged_: Mask = positive & (highest > 0)
        # An exact 0 takes the smallest value that was seen, and not -inf.
        self.floor_: Floats = np.min(values, axis=0, where=values > 0, initial=np.inf)
        low, high = self._logarithms(np.vstack([lowest, highest]))
        rounding = 4 * np.finfo(values.dtype).eps * np.maximum(np.abs(lowest), np.abs(highest))
        self.varies_: Mask = (highest - lowest > rounding) & (high > low)
        if len(values) == 1:
            raise DataError(
                "The recordings give only one window (n_samples=1), which is too few to cluster. "
                "Load more or longer recordings, or use shorter windows."
            )
        if not self.varies_.any():
            raise DataError(
                "No feature varies among the windows. Load more recordings, or use shorter windows."
            )
        self.low_: Floats = low[self.varies_]
        self.span_: Floats = (high - low)[self.varies_]
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        values = validate_data(self, X, dtype=PRECISIONS, reset=False)
        scaled = self._logarithms(values)
        if not self.varies_.all():
            scaled = scaled[:, self.varies_]
        scaled -= self.low_
        scaled /= self.span_
        return scaled

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> np.ndarray:
        default = getattr(self, "feature_names_in_", [f"x{n}" for n in range(len(self.varies_))])
        names = np.asarray(default if input_features is None else input_features, object)
        return names[self.varies_]

    def _logarithms(self, values: Floats) -> Floats:
        floored = np.where(self.logged_ & (values <= 0), self.floor_, values)
        result = floored.astype(values.dtype, copy=False)
        return np.log(result, out=result, where=self.logged_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
