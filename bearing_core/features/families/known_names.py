"""Features that were computed here, written to a table and read back, known by their names."""

import re
from functools import cache

from bearing_core.features.families.catalogue import FAMILIES, describe
from bearing_core.features.feature import Feature
from bearing_core.features.windows.plan import WindowPlan

_ANY_PLAN = WindowPlan(12_000.0, 2000, (), 6000.0, any_machine=True)
_BAND = re.compile(r"(band|node)\d+")


@cache
def _by_kind() -> dict[str, Feature]:
    return {_BAND.sub("", each.name): each for each in describe(_ANY_PLAN, list(FAMILIES))}


def of_its_kind(name: str) -> Feature | None:
    """The built-in feature with the same statistic, of some band and channel."""
    return _by_kind().get(_BAND.sub("", name.partition(":")[0]))


def subject_of(feature: Feature) -> str:
    """As `Feature.subject`. A table gives no frequencies, so there a band goes by its number."""
    if feature.band_hz or feature.plugin or not (kind := of_its_kind(feature.name)):
        return feature.subject
    name, _, channel = feature.name.partition(":")
    if kind.band_hz and (band := _BAND.search(name)):
        return f"{channel} {kind.family} {band[0]}"
    return f"{channel} level" if kind.amplitude else feature.name
