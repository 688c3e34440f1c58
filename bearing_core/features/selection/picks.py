"""Features picked by hand keep their frequencies when the window or the rate changes.

A band's number depends on both, so a pick carries its band: `spectrum_band17_rms:DE@1200-1275`.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bearing_core.errors import SettingError
from bearing_core.features.families.spectrum import holds_band, regular_bands
from bearing_core.features.feature import Feature
from bearing_core.features.table import FeatureTable
from bearing_core.features.windows.plan import WindowPlan

Band = tuple[float, float]
_PINNED = re.compile(r"(.+)@(\d+(?:\.\d+)?)-(\d+(?:\.\d+)?)")
_PLACE = re.compile(r"^([^:]*?)_(?:band\d+|node\d+|[\d.]+-[\d.]+Hz)_")


class Pick(NamedTuple):
    """A feature's name, and the band that it had when it was picked."""

    name: str
    band_hz: Band | None = None

    @classmethod
    def parse(cls, text: str) -> "Pick":
        found = _PINNED.fullmatch(text)
        return cls(found[1], (float(found[2]), float(found[3]))) if found else cls(text)

    @property
    def family(self) -> str:
        return self.name.partition("_")[0]

    @property
    def channel(self) -> str:
        return self.name.partition(":")[2]


def pinned(feature: Feature) -> str:
    """The feature as a pick: its name, with its band if the name alone does not place it."""
    if feature.band_hz and _PLACE.match(feature.name):
        low, high = (np.format_float_positional(hz, 3, trim="-") for hz in feature.band_hz)
        return f"{feature.name}@{low}-{high}"
    return feature.name


def extra_bands(picks: Sequence[str], plan: WindowPlan) -> tuple[Band, ...]:
    """The picked spectral bands that are not among the plan's own, and that it can resolve."""
    bands = {pick.band_hz for pick in map(Pick.parse, picks) if pick.family == "spectrum"}
    own = regular_bands(plan)
    return tuple(
        band
        for band in sorted(filter(None, bands))
        if holds_band(plan, band) and not any(_same(band, other) for other in own)
    )


def picked(table: FeatureTable, picks: Sequence[str]) -> tuple[dict[str, Feature], list[str]]:
    """The feature for each pick that has one, and a note on each that has moved or is missing."""
    found, notes, names = {}, [], set(table.names)
    for text in picks:
        pick = Pick(text) if text in names else Pick.parse(text)
        if pick.band_hz is None:
            found[text] = table.features[table.columns_of([pick.name])[0]]
            continue
        low, high = pick.band_hz
        if (feature := _nearest(table.features, pick.name, pick.band_hz)) is None:
            notes.append(
                f"The feature {pick.name}, picked at {low:,.0f}–{high:,.0f} Hz, is excluded: "
                "this rate and these channels do not have it."
            )
            continue
        found[text] = feature
        if not _same(pick.band_hz, feature.band_hz):
            notes.append(
                f"{feature.title} stands in for {low:,.0f}–{high:,.0f} Hz, "
                "which is no band at this window and rate."
            )
    if not found:
        raise SettingError(" ".join([*notes[:1], "Add a feature, or choose another method."]))
    return found, notes


def still_offered(picks: Sequence[str], features: Sequence[Feature]) -> tuple[str, ...]:
    """The picks that these features can serve. If any can, also those that only lack their band."""
    names, kinds = {each.name for each in features}, {_kind(each.name) for each in features}
    parsed = {text: Pick(text) if text in names else Pick.parse(text) for text in picks}
    kept = {
        text: pick
        for text, pick in parsed.items()
        if (_kind(pick.name) in kinds if pick.band_hz else pick.name in names)
    }
    served = (not band or _nearest(features, name, band) for name, band in kept.values())
    return tuple(kept) if any(served) else ()


def _kind(name: str) -> str:
    return _PLACE.sub(r"\1_*_", name)


def _nearest(features: Sequence[Feature], name: str, band: Band) -> Feature | None:
    """The same statistic of the same channel, in the band that best covers this one."""
    gaps = {
        feature: abs(feature.band_hz[0] - band[0]) + abs(feature.band_hz[1] - band[1])
        for feature in features
        if feature.band_hz
        and feature.band_hz[0] <= sum(band) / 2 <= feature.band_hz[1]
        and _kind(feature.name) == _kind(name)
    }
    return min(gaps, key=gaps.__getitem__, default=None)


def _same(band: Band, other: Band | None) -> bool:
    return other is not None and max(abs(band[0] - other[0]), abs(band[1] - other[1])) < 0.01
