"""From a table's many features to the few coordinates that are clustered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bearing_core.analysis.contest import selector_for, shortlist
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
from bearing_core.features.recipes import recipe_of
from bearing_core.features.selection.block_weights import (
    agreement_weights,
    block_of,
    block_weights,
    own_weights,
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
    """The fitted steps from a table's features to the coordinates that are clustered.

    The `sources` are scaled, compensated, and under PCA mixed by `loadings`, to give `axes`.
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
        values = table.values_of(self.sources)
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
    method, candidates, notes = _candidates(table, settings)
    selection = _scaled(table, candidates, settings, contrasts, method)
    if method == "pca":
        selection = _components(table, settings, selection)
    else:
        offered = _chosen(table, settings, selection)
        axes = [offered[column] for column in _paired(offered, settings)]
        selection = replace(_scaled(table, axes, settings, contrasts, method), offered=offered)
    return replace(selection, reason=" ".join(filter(None, [*notes, compensated])))


def _candidates(
    table: FeatureTable, settings: Settings
) -> tuple[str, Sequence[Feature], list[str]]:
    """The method that the settings come to, the features that it starts from, and notes on them."""
    method, features = settings.selection, _in_families(table, settings.families)
    if method == "by-hand" or (method == "auto" and settings.features):
        if not settings.features:
            raise SettingError("No feature is chosen. Add one, or choose another method.")
        found, notes = picked(table, settings.features)
        return "by-hand", list(dict.fromkeys(found.values())), notes
    if method in PRESETS:
        return method, _preset(table, method), []
    if method != "auto":
        return method, features, []
    features, reason = (
        (features, "") if settings.families else shortlist(table, settings.n_features)
    )
    method = "separation" if table.mostly_labelled else "pca"
    # A few features are all kept, unless they won a contest in which they were selected from.
    if len(features) <= settings.n_features and (method == "pca" or not reason):
        method = "all"
    return method, features, [reason]


def _contrasts(table: FeatureTable, settings: Settings) -> tuple[Contrasts | None, str]:
    """How the effect of speed and load is found, if it is to be taken out; and that in words."""
    as_it_is = settings.selection in PUBLISHED_SELECTIONS or settings.scaling == "none"
    # Nothing is known of how a user's own table follows the speed, which may be its very subject.
    ours = table.plan or recipe_of(table)
    if as_it_is or not settings.compensate or not ours or table.any_machine:
        return None, ""
    # With labels, the selection passes over what follows the load, so new recordings need none.
    labelled = table.mostly_labelled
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
    """A selection of all of these features that vary, scaled and compensated."""
    scaler, varying = _scaler_for(table, features, settings.scaling)
    if len(varying) < len(features):
        scaler = _scaler_for(table, varying, settings.scaling)[0]
    plain = Selection(method, varying, scaler, varying, varying)
    return replace(plain, compensation=contrasts.fit(plain.scaled(table))) if contrasts else plain


def _chosen(table: FeatureTable, settings: Settings, every: Selection) -> tuple[Feature, ...]:
    """The axes that the method's selector keeps, or all if it has none."""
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
        selector = selector_for(table, every.axes, settings.n_features)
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
    values = table.values_of(features)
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
        feature_weights=_block_weights(table, settings, every, scaled),
    )
    offered = tuple(
        Feature(f"pca_{number}", f"Component {number} ({share:.0%} of the variance)", "pca")
        for number, share in enumerate(pca.explained_variance_ratio_, start=1)
    )
    kept = _paired(offered, settings)
    axes = tuple(offered[column] for column in kept)
    loadings, offset = pca.loadings_[:, kept], pca.offset_[kept]
    return replace(every, axes=axes, offered=offered, loadings=loadings, offset=offset)


def _block_weights(
    table: FeatureTable, settings: Settings, every: Selection, scaled: Floats
) -> Floats | None:
    """A weight for each scaled feature, if they are logarithms and all belong to blocks."""
    in_blocks = "resonance" in table.families and all(
        each.is_own or block_of(each) for each in every.sources
    )
    if not (in_blocks and settings.scaling == "log" and every.scaler):
        return None
    weights = every.scaler.span_ * block_weights(every.sources, scaled * every.scaler.span_)
    weights *= prominence_weights(every.sources, table.logarithms(every.sources))
    weights *= own_weights(every.sources, table)
    recordings = table.recording_means(scaled)[table.some_recordings]
    return weights * agreement_weights(every.sources, recordings * weights)


def _paired(offered: Sequence[Feature], settings: Settings) -> Ints:
    """The places of the settings' pair among the axes, or of all if there is no pair."""
    names = [feature.name for feature in offered]
    if missing := [name for name in settings.pair if name not in names]:
        raise SettingError(
            f"{missing[0]} is not among the chosen features. "
            f"Take the pair from: {', '.join(names[:12])}."
        )
    return np.array([names.index(name) for name in settings.pair or names])
