"""From a table's many features to the few coordinates that are clustered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bearing_core.analysis.contest import Shortlist, has_resonances, mostly_labelled, shortlist
from bearing_core.analysis.settings import PUBLISHED_SELECTIONS, SELECTIONS, Settings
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
from bearing_core.features.feature import suits_logarithm
from bearing_core.features.selection.block_weights import (
    agreement_weights,
    block_of,
    block_weights,
    plugin_weights,
    prominence_weights,
)
from bearing_core.features.selection.compensation import (
    Compensation,
    Contrasts,
    between_matches,
    varying_terms,
    within_classes,
)
from bearing_core.features.selection.picks import picked

N_COMPONENTS = 10
PRESETS = {
    "comparison-pair": ("time_rms", "spectrum_band04_rms"),
    "efdse-pair": ("power_par", "time_kurtosis"),
}
SELECTORS = ("separation", "information-gain")


@dataclass(frozen=True, eq=False)
class Selection:
    """Scale the `sources`, compensate them, and under PCA mix them by `loadings`, to give `axes`.

    `offered` are the axes before a pair was taken from them. `reason` says how the sources were
    narrowed down and compensated, if they were.
    """

    method: str
    sources: tuple[Feature, ...]
    scaler: LogScaler | None
    axes: tuple[Feature, ...]
    offered: tuple[Feature, ...]
    loadings: Floats | None = None
    offset: Floats | None = None
    reason: str = ""
    compensation: Compensation | None = None

    @property
    def used_labels(self) -> bool:
        return self.method in SELECTORS

    def scaled(self, table: FeatureTable) -> Floats:
        values = table.values[:, table.columns_of([source.name for source in self.sources])]
        scaled = values if self.scaler is None else self.scaler.transform(values)
        if self.compensation:
            scaled -= self.compensation.effect(table.conditions)
        return scaled

    def transform(self, table: FeatureTable) -> Floats:
        scaled = self.scaled(table)
        if self.loadings is not None and self.offset is not None:
            scaled = scaled @ self.loadings.astype(scaled.dtype) + self.offset
        return np.ascontiguousarray(scaled, dtype=np.float64)


def fit_selection(table: FeatureTable, settings: Settings) -> Selection:
    """Fit scaling, compensation and selection on this table alone."""
    contrasts, compensated = _contrasts(table, settings)
    method = settings.selection
    notes: list[str] = []
    listed = Shortlist(_in_families(table, settings.families), "")
    if method == "by-hand" or (method == "auto" and settings.features):
        method, (found, notes) = "by-hand", _by_hand(table, settings.features)
        listed = Shortlist(list(dict.fromkeys(found)), "")
    elif method in PRESETS:
        listed = Shortlist(_preset(table, method), "")
    elif method == "auto":
        listed = listed if settings.families else shortlist(table, settings.n_features)
        method = "separation" if mostly_labelled(table) else "pca"
        if len(listed.features) <= settings.n_features and (method == "pca" or not listed.reason):
            method = "all"
    selection = _scaled(table, listed.features, settings, contrasts, method)
    if method == "pca":
        selection = _components(table, settings, selection)
    else:
        offered = _chosen(table, settings, selection)
        axes = [offered[column] for column in _paired(offered, settings)]
        selection = replace(_scaled(table, axes, settings, contrasts, method), offered=offered)
    return replace(selection, reason=" ".join(filter(None, [listed.reason, compensated, *notes])))


def _contrasts(table: FeatureTable, settings: Settings) -> tuple[Contrasts | None, str]:
    """How the effect of speed and load is found, if it is to be taken out; and that in words."""
    as_it_is = settings.selection in PUBLISHED_SELECTIONS or settings.scaling == "none"
    if as_it_is or not settings.compensate or table.plan is None or table.plan.any_machine:
        return None, ""
    # With labels, the selection passes over what follows the load, so new recordings need none.
    labelled = mostly_labelled(table)
    if not (terms := varying_terms(table, ["speed"] if labelled else ["speed", "load"])):
        return None, ""
    named = " and ".join(term.condition for term in terms)
    if contrasts := (within_classes if labelled else between_matches)(table, terms):
        at = [f", which are as at {t.reference:,.0f} rpm" for t in terms if t.condition == "speed"]
        return contrasts, f"The effect of {named} is taken out of the features{''.join(at)}."
    return None, (
        f"The effect of {named} is not taken out: it cannot be told from a change of state here, "
        f"so clusters may follow it. Add recordings of two states at the same {named}."
    )


def _in_families(table: FeatureTable, families: Sequence[str]) -> Sequence[Feature]:
    if not families:
        return table.features
    if found := [feature for feature in table.features if feature.family in families]:
        return found
    raise SettingError(f"This data has no {families[0]} features. Choose other families.")


def _by_hand(table: FeatureTable, picks: Sequence[str]) -> tuple[list[Feature], list[str]]:
    if not picks:
        raise SettingError("No feature is chosen. Add one, or choose another method.")
    found, notes = picked(table, picks)
    return list(found.values()), notes


def _preset(table: FeatureTable, method: str) -> list[Feature]:
    if table.plan is None:
        raise SettingError("The studies' pairs need recordings. Choose another method.")
    if table.plan.any_machine:
        raise SettingError(
            "The studies' pairs do not generalise to other machines. Choose another method, "
            "or the purpose of telling these recordings apart."
        )
    names = [f"{name}:{table.plan.channels[0].name}" for name in PRESETS[method]]
    return [table.features[column] for column in table.columns_of(names)]


def _scaled(
    table: FeatureTable,
    features: Sequence[Feature],
    settings: Settings,
    contrasts: Contrasts | None,
    method: str,
) -> Selection:
    """All of these features that vary."""
    scaler, varying = _scaler_for(table, features, settings.scaling)
    if len(varying) < len(features):
        scaler = _scaler_for(table, varying, settings.scaling)[0]
    plain = Selection(method, varying, scaler, varying, varying)
    return replace(plain, compensation=contrasts.fit(plain.scaled(table))) if contrasts else plain


def _chosen(table: FeatureTable, settings: Settings, every: Selection) -> tuple[Feature, ...]:
    if every.method not in SELECTORS:
        return every.axes
    labelled = table.class_codes >= 0
    if not labelled.any():
        raise DataError(
            f"{SELECTIONS[every.method]} needs labels, and there are none. "
            "Label the recordings, or choose PCA."
        )
    selector: SeparationSelector | InformationGainSelector
    if every.method == "separation":
        selector = Shortlist(every.axes, "").selector(settings.n_features)
    else:
        selector = InformationGainSelector(settings.n_features)
    selector.fit(every.scaled(table)[labelled], table.class_codes[labelled])
    return tuple(every.axes[column] for column in selector.chosen_)


def _scaler_for(
    table: FeatureTable, features: Sequence[Feature], scaling: str
) -> tuple[LogScaler | None, tuple[Feature, ...]]:
    """A fitted scaler, and those of the features that it keeps."""
    if scaling == "none":
        return None, tuple(features)
    values = table.values[:, table.columns_of([feature.name for feature in features])]
    positive = [
        each.positive or bool(each.plugin and suits_logarithm(column))
        for each, column in zip(features, values.T, strict=True)
    ]
    scaler = LogScaler([each and scaling == "log" for each in positive]).fit(values)
    return scaler, tuple(each for each, keep in zip(features, scaler.varies_, strict=True) if keep)


def _components(table: FeatureTable, settings: Settings, every: Selection) -> Selection:
    scaled, in_time = every.scaled(table), table.plan or table.varies_within_files("start_s")
    pca = PCAReducer(min(N_COMPONENTS, settings.n_features)).fit(
        scaled,
        groups=table.file_codes if in_time else None,
        feature_weights=_balance(table, settings, every, scaled),
    )
    offered = tuple(
        Feature(f"pca_{number}", f"Component {number} ({share:.0%} of the variance)", "pca")
        for number, share in enumerate(pca.explained_variance_ratio_, start=1)
    )
    kept = _paired(offered, settings)
    axes = tuple(offered[column] for column in kept)
    loadings, offset = pca.loadings_[:, kept], pca.offset_[kept]
    return replace(every, axes=axes, offered=offered, loadings=loadings, offset=offset)


def _balance(
    table: FeatureTable, settings: Settings, every: Selection, scaled: Floats
) -> Floats | None:
    """A weight for each scaled feature, if they are logarithms and all belong to blocks."""
    in_blocks = has_resonances(table) and all(
        each.plugin or block_of(each) for each in every.sources
    )
    if not (in_blocks and settings.scaling == "log" and every.scaler):
        return None
    weights = every.scaler.span_ * block_weights(every.sources, scaled * every.scaler.span_)
    weights *= prominence_weights(every.sources, table.logarithms(every.sources))
    weights *= plugin_weights(every.sources, table)
    recordings = table.recording_means(scaled)[table.some_recordings]
    return weights * agreement_weights(every.sources, recordings * weights)


def _paired(offered: Sequence[Feature], settings: Settings) -> Ints:
    names = [feature.name for feature in offered]
    if missing := [name for name in settings.pair if name not in names]:
        raise SettingError(
            f"{missing[0]} is not among the chosen features. "
            f"Take the pair from: {', '.join(names[:12])}."
        )
    return np.array([names.index(name) for name in settings.pair or names])
