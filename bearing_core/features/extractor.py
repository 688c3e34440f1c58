"""Features of raw windows, as a scikit-learn transformer."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from bearing_core.arrays import Floats
from bearing_core.bearings import FaultOrders
from bearing_core.errors import DataError, SettingError
from bearing_core.features.extract import BLOCK_SAMPLES, features_of
from bearing_core.features.families.catalogue import (
    describe,
    every_family,
    families_of,
    family_named,
    require_families,
)
from bearing_core.features.windows.plan import SHORTEST_WINDOW, WindowPlan
from bearing_core.recordings.recording import Channel

DEFAULT_FAMILIES = ("resonance", "bursts")


class FeatureExtractor(TransformerMixin, BaseEstimator):
    """From windows, (n, length) or (n, channels, length), to features, (n, n_features).

    `fs` is the sampling rate in Hz. The default `families` hold at other speeds; Li et al.'s 817
    are `("time", "spectrum", "wavelet")`. Those at the shaft's or the faults' orders need `rpm`,
    or also `orders`. `features` names the ones to give, of any family, registered ones too.
    `plan` is an analysis's own, and gives the bands and channels that it used.

    Each window loses its mean, and one under 128 samples is padded with zeros. What a flat window
    leaves undefined is 0.
    """

    def __init__(
        self,
        fs: float | None = None,
        *,
        families: Sequence[str] = DEFAULT_FAMILIES,
        rpm: float | None = None,
        orders: FaultOrders | None = None,
        features: Sequence[str] | np.ndarray | None = None,
        plan: WindowPlan | None = None,
    ) -> None:
        self.fs = fs
        self.families = families
        self.rpm = rpm
        self.orders = orders
        self.features = features
        self.plan = plan

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn the windows' shape, and nothing from their values."""
        if self.fs is None or not 0 < self.fs < np.inf:
            raise SettingError(f"fs must be the sampling rate, above 0 Hz, not {self.fs}.")
        require_families(self.families)
        self.window_shape_ = self._windows(X, reset=True).shape[1:]
        n_channels, length = self.window_shape_
        names = [f"channel {number + 1}" for number in range(n_channels)]
        channels = tuple(map(Channel, names if n_channels > 1 else [""]))
        own = WindowPlan(float(self.fs), max(length, SHORTEST_WINDOW), channels, self.fs / 2)
        self.plan_ = self.plan or own
        wanted = [] if self.features is None else [str(each) for each in np.ravel(self.features)]
        self.families_ = self._families_with(wanted) if wanted else tuple(self.families)
        for family in self.families_:
            if missing := [need for need in family_named(family).needs if not getattr(self, need)]:
                raise SettingError(f"The {family} features need {' and '.join(missing)}.")
        offered = [feature.name for feature in describe(self.plan_, self.families_)]
        places = {name: place for place, name in enumerate(offered)}
        self.names_ = wanted or offered
        self.columns_ = [places[name] for name in self.names_]
        return self

    def _families_with(self, names: Sequence[str]) -> tuple[str, ...]:
        families = list(dict.fromkeys([*self.families, *every_family()]))
        known = {feature.name: feature for feature in describe(self.plan_, families)}
        if unknown := [name for name in names if name not in known]:
            example = next(iter(known))
            raise SettingError(f"There is no feature {unknown[0]}. Names look like {example}.")
        return families_of([known[name] for name in names])

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        windows = self._windows(X, reset=False)
        if windows.shape[1:] != self.window_shape_:
            raise DataError(
                f"Windows must have {self.window_shape_} channels and samples, "
                f"not {windows.shape[1:]}."
            )
        padding = (0, 0), (0, 0), (0, self.plan_.length - windows.shape[2])
        step, blocks = max(1, BLOCK_SAMPLES // self.plan_.length), []
        metadata = {"rpm": self.rpm, "orders": self.orders}
        for start in range(0, len(windows), step):
            block = windows[start : start + step]
            block = np.pad(block - block.mean(axis=2, keepdims=True), padding).swapaxes(0, 1)
            with np.errstate(invalid="ignore", divide="ignore"):
                values = features_of(
                    block, self.plan_, self.families_, metadata, self.plan_.any_machine
                )
            blocks.append(values[:, self.columns_])
        return np.nan_to_num(np.vstack(blocks).astype(np.float64), posinf=0, neginf=0)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array(self.names_, dtype=object)

    def _windows(self, X: ArrayLike, *, reset: bool) -> Floats:
        windows = validate_data(self, X, dtype=np.float64, allow_nd=True, reset=reset)
        if windows.ndim > 3:
            raise DataError(f"Windows must have 2 or 3 dimensions, not {windows.ndim}.")
        return windows if windows.ndim == 3 else windows[:, None]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags
