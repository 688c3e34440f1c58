"""From a table's many features to the few coordinates that are clustered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bearing_core.analysis.settings import SELECTIONS, Settings
from bearing_core.analysis.shortlist import mostly_labelled, shortlist
from bearing_core.arrays import Floats, Ints
from bearing_core.errors import DataError, SettingError
from bearing_core.features import (
    Feature,
    FeatureTable,
    InformationGainSelector,
    LogScaler,
    PCAReducer,
    SeparationSelector,
)

N_COMPONENTS = 10
PRESETS = {
    "comparison-pair": ("time_rms", "spectrum_band04_rms"),
    "efdse-pair": ("power_par", "time_kurtosis"),
}
SELECTORS = {"separation": SeparationSelector, "information-gain": InformationGainSelector}


@dataclass(frozen=True, eq=False)
class Selection:
    """Scale the `sources`, then under PCA mix them by `loadings`. `axes` are the result.

    `offered` are the axes before a pair was taken from them. `reason` says how the sources were
    narrowed down, if they were.
    """

    method: str
    sources: tuple[Feature, ...]
    scaler: LogScaler | None
    axes: tuple[Feature, ...]
    offered: tuple[Feature, ...]
    loadings: Floats | None = None
    offset: Floats | None = None
    reason: str = ""

    @property
    def used_labels(self) -> bool:
        return self.method in SELECTORS

    def scaled(self, table: FeatureTable) -> Floats:
        values = table.values[:, table.columns_of([source.name for source in self.sources])]
        return values if self.scaler is None else self.scaler.transform(values)

    def transform(self, table: FeatureTable) -> Floats:
        scaled = self.scaled(table)
        if self.loadings is not None and self.offset is not None:
            scaled = scaled @ self.loadings.astype(scaled.dtype) + self.offset
        return np.ascontiguousarray(scaled, dtype=np.float64)


def fit_selection(table: FeatureTable, settings: Settings) -> Selection:
    """Fit scaling and selection on this table alone."""
    if settings.selection != "auto" or settings.features:
        method = "by-hand" if settings.selection == "auto" else settings.selection
        columns = table.columns_of(_named(table, settings, method))
        return _fit(table, settings, method, [table.features[column] for column in columns])
    listed = shortlist(table, settings.n_features)
    method = "separation" if mostly_labelled(table) else "pca"
    if len(listed.features) <= settings.n_features and (method == "pca" or not listed.reason):
        method = "all"
    return replace(
        _fit(table, settings, method, listed.features, listed.selector(settings.n_features)),
        reason=listed.reason,
    )


def _fit(
    table: FeatureTable,
    settings: Settings,
    method: str,
    candidates: Sequence[Feature],
    selector: SeparationSelector | InformationGainSelector | None = None,
) -> Selection:
    scaler, varying = _scaler_for(table, candidates, settings.scaling)
    if method in SELECTORS or method == "pca":
        everything = Selection(method, tuple(candidates), scaler, varying, varying)
        scaled = everything.scaled(table)
        if method == "pca":
            return _components(table, settings, varying, scaled)
        labelled = table.class_codes >= 0
        if not labelled.any():
            raise DataError(
                f"{SELECTIONS[method]} needs labels, and there are none. "
                "Label the recordings, or choose PCA."
            )
        selector = selector or SELECTORS[method](settings.n_features)
        selector.fit(scaled[labelled], table.class_codes[labelled])
        varying = tuple(varying[column] for column in selector.chosen_)
    axes = tuple(varying[column] for column in _paired(varying, settings))
    return Selection(method, axes, _scaler_for(table, axes, settings.scaling)[0], axes, varying)


def _named(table: FeatureTable, settings: Settings, method: str) -> Sequence[str]:
    if method == "by-hand":
        if not settings.features:
            raise SettingError("No feature is chosen. Add one, or choose another method.")
        return list(dict.fromkeys(settings.features))
    if method in PRESETS:
        if table.plan is None:
            raise SettingError("The studies' pairs need recordings. Choose another method.")
        if table.plan.any_machine:
            raise SettingError(
                "The studies' pairs do not carry over to other machines. Choose another method, "
                "or the purpose of telling these recordings apart."
            )
        return [f"{name}:{table.plan.channels[0].name}" for name in PRESETS[method]]
    return table.names


def _scaler_for(
    table: FeatureTable, features: Sequence[Feature], scaling: str
) -> tuple[LogScaler | None, tuple[Feature, ...]]:
    """A fitted scaler, and those of the features that it keeps."""
    if scaling == "none":
        return None, tuple(features)
    values = table.values[:, table.columns_of([feature.name for feature in features])]
    scaler = LogScaler([feature.positive and scaling == "log" for feature in features]).fit(values)
    return scaler, tuple(each for each, keep in zip(features, scaler.varies_, strict=True) if keep)


def _components(
    table: FeatureTable, settings: Settings, sources: tuple[Feature, ...], scaled: Floats
) -> Selection:
    pca = PCAReducer(min(N_COMPONENTS, settings.n_features)).fit(
        scaled, groups=table.file_codes if table.plan else None
    )
    offered = tuple(
        Feature(f"pca_{number}", f"Component {number} ({share:.0%} of the variance)", "pca")
        for number, share in enumerate(pca.explained_variance_ratio_, start=1)
    )
    kept = _paired(offered, settings)
    axes = tuple(offered[column] for column in kept)
    scaler = _scaler_for(table, sources, settings.scaling)[0]
    return Selection(
        "pca", sources, scaler, axes, offered, pca.loadings_[:, kept], pca.offset_[kept]
    )


def _paired(offered: Sequence[Feature], settings: Settings) -> Ints:
    names = [feature.name for feature in offered]
    if missing := [name for name in settings.pair if name not in names]:
        raise SettingError(
            f"{missing[0]} is not among the chosen features. "
            f"Take the pair from: {', '.join(names[:12])}."
        )
    return np.array([names.index(name) for name in settings.pair or names])
