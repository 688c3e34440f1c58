"""The user's own features. Each is a family of one, so that it is computed and cached alone."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from bearing_core import remedies
from bearing_core.arrays import Floats
from bearing_core.errors import DataError, PluginError, SettingError
from bearing_core.features.feature import Family, Feature
from bearing_core.features.windows.plan import WindowPlan
from bearing_core.plugins import registry
from bearing_core.plugins.declaration import Declaration

_PREFIX = "plugin:"
_LARGEST = float(np.finfo(np.float32).max)


def register_feature(name: str, function: Callable[[Floats, float], Any]) -> None:
    """Add the feature `name`: `function(window, fs)` gives one finite number.

    `window` has one channel's samples, less their mean, and `fs` is their rate in Hz.
    """
    if not callable(function):
        raise SettingError(f"The feature {name} must be a function of (window, fs).")
    registry.register(Declaration("feature", name), function)


def is_plugin(family: str) -> bool:
    return family.startswith(_PREFIX)


def feature_name(family: str) -> str:
    return family.removeprefix(_PREFIX)


def plugin_families() -> tuple[str, ...]:
    return tuple(_PREFIX + each.declared.name for each in registry.registered("feature"))


def plugin_of(family: str) -> registry.Plugin:
    if plugin := registry.find("feature", feature_name(family)):
        return plugin
    raise PluginError(
        f"This needs the feature “{feature_name(family)}” of a plugin that is not loaded. "
        f"{remedies.PLUGIN}"
    )


def plugin_family(family: str, recording: str = "") -> Family:
    """The family of one registered feature. `recording` is named if the feature fails."""
    plugin = plugin_of(family)
    describe, compute = partial(_describe, plugin.declared), partial(_compute, plugin, recording)
    return Family(plugin.declared.name, describe, compute)


def require_unchanged(feature: Feature) -> None:
    """Refuse a plugin's feature whose code was edited since: its values would not compare."""
    if (
        feature.plugin
        and registry.require(feature.plugin).declared.version != feature.plugin.version
    ):
        raise PluginError(
            f"This analysis was made with {feature.plugin.in_words}, which has been edited since. "
            "Use the plugin as it was, or make the analysis again from its recordings."
        )


def _describe(declared: Declaration, plan: WindowPlan, channel: str) -> list[Feature]:
    name = f"{declared.name}:{channel}" if channel else declared.name
    title = " · ".join(filter(None, [channel, declared.name]))
    return [Feature(name, title, _PREFIX + declared.name, channel, plugin=declared)]


def _compute(plugin: registry.Plugin, recording: str, windows: Floats, plan: WindowPlan) -> Floats:
    with plugin.blamed(recording):
        # A copy, since the function may change its window in place.
        values = [_number(plugin.code(each.astype(float), plan.fs), each) for each in windows]
    return np.array(values)[:, None]


def _number(given: Any, window: Floats) -> float:
    value = np.asarray(given)
    if value.size != 1 or value.dtype.kind not in "biuf":
        what = f"{value.size} values" if value.size != 1 else type(given).__name__
        raise DataError(f"It must return one real number, not {what}.")
    # Only `FeatureExtractor` passes on a flat window, and makes 0 of what is undefined there.
    if not abs(number := float(value.item())) <= _LARGEST and window.any():
        raise DataError(f"It must return a finite number, not {number:g}.")
    return number
