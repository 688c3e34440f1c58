"""The families of features by name: the built-in ones, and those of plugins."""

from collections.abc import Collection, Sequence

from bearing_core.errors import SettingError
from bearing_core.features.families.impacts import IMPACTS, SIGNATURE
from bearing_core.features.families.noise_floor import BAND_KURTOSIS, NOISE_FLOOR, RESONANCES
from bearing_core.features.families.plugin import (
    feature_name,
    is_plugin,
    plugin_families,
    plugin_family,
    plugin_of,
)
from bearing_core.features.families.shaft_orders import LOW_LINE, SHAFT
from bearing_core.features.families.shape import ORDER_BANDS, SHAPE
from bearing_core.features.families.spectrum import SPECTRUM
from bearing_core.features.families.time_domain import POWER, TIME
from bearing_core.features.families.wavelets import WAVELET
from bearing_core.features.feature import Family, Feature
from bearing_core.features.windows.plan import WindowPlan

FAMILIES = {
    "time": TIME,
    "spectrum": SPECTRUM,
    "wavelet": WAVELET,
    "power": POWER,
    "floor": NOISE_FLOOR,
    "resonance": RESONANCES,
    "bursts": BAND_KURTOSIS,
    "shaft": SHAFT,
    "line": LOW_LINE,
    "shape": SHAPE,
    "orders": ORDER_BANDS,
    "impacts": IMPACTS,
    "signature": SIGNATURE,
}
# The 817 features of Li et al. (2018).
PUBLISHED_FAMILIES = ("time", "spectrum", "wavelet")
# Those, and the one that the EFDSE study adds.
STANDARD_FAMILIES = (*PUBLISHED_FAMILIES, "power")


def every_family() -> tuple[str, ...]:
    return (*FAMILIES, *plugin_families())


def family_named(family: str) -> Family:
    return plugin_family(family) if is_plugin(family) else FAMILIES[family]


def family_title(family: str) -> str:
    """Its name for people. A plugin's has one even where the plugin is not loaded."""
    return feature_name(family) if is_plugin(family) else FAMILIES[family].title


def require_families(families: Sequence[str]) -> None:
    """Refuse an unknown family. A plugin's passes, so that settings stay whole without it."""
    if unknown := [each for each in families if each not in FAMILIES and not is_plugin(each)]:
        raise SettingError(
            f"A family must be one of {', '.join(every_family())}, not {unknown[0]}."
        )


def split_plugins(families: Sequence[str]) -> tuple[list[str], list[str]]:
    """The built-in families, and the plugins', whose columns come after all the others."""
    return [each for each in families if not is_plugin(each)], list(filter(is_plugin, families))


def families_of(features: Sequence[Feature]) -> tuple[str, ...]:
    return in_order({feature.family for feature in features})


def in_order(families: Collection[str]) -> tuple[str, ...]:
    """These families in the catalogue's order, and then the plugins' by name."""
    own = sorted(filter(is_plugin, families))
    return (*(family for family in FAMILIES if family in families), *own)


def describe(plan: WindowPlan, families: Sequence[str]) -> tuple[Feature, ...]:
    """The features that these families give under a plan, in the order of their columns.

    Features for any machine belong to no channel: each is the highest among the channels.
    """
    channels = [""] if plan.any_machine else [channel.name for channel in plan.channels]
    built_in, own = split_plugins(families)
    parts = [(family, channel) for channel in channels for family in built_in]
    parts += [(family, channel) for family in own for channel in channels]
    features: dict[str, Feature] = {}
    for family, channel in parts:
        for feature in family_named(family).describe(plan, channel):
            if feature.plugin and feature.name in features:
                with plugin_of(family).blamed():
                    raise SettingError("A built-in feature has its name. Choose another.")
            features[feature.name] = feature
    return tuple(features.values())
