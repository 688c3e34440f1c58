"""What separates the two sides of a fork: a band, the level, 1×, or perhaps only speed or load."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from bearing_core.analysis.explain.contrasts import NOTICEABLE_DB
from bearing_core.analysis.space import Space
from bearing_core.arrays import Floats, Ints
from bearing_core.features import Feature
from bearing_core.features.selection.block_weights import block_of
from bearing_core.words import listed

# A label, speed or load is usual on a side if this share of its windows have it.
_USUAL_SHARE = 0.1
_MOST_LISTED = 3
_LEVEL, _ONCE_A_TURN = "The level", "The 1× line"


class Difference(NamedTuple):
    """One difference as a sentence that lacks its last word: the side, 0 or 1, that is higher."""

    words: str
    side: int


class ForkDifferences(NamedTuple):
    """The differences, and in `doubt` a sentence if speed or load may be their only cause."""

    differences: tuple[Difference, ...]
    doubt: str


def fork_differences(space: Space, first: Ints, second: Ints) -> ForkDifferences:
    """The features that differ between two sets of rows, the largest share of distance first."""
    sources, loadings = space.selection.sources, space.selection.loadings
    steps = space.scaled[first].mean(axis=0) - space.scaled[second].mean(axis=0)
    shares = steps * (steps if loadings is None else loadings @ (steps @ loadings))
    kinds = pd.Series(map(_kind, sources))
    decibels = _decibels(space, steps)
    lead = pd.Series(shares).groupby(kinds).sum().idxmax()
    columns = [int(np.where(kinds == lead, shares, -np.inf).argmax())]
    # Hundreds of bands outweigh these two, which an engineer asks about first.
    plain = np.where(kinds.isin({_LEVEL, _ONCE_A_TURN} - {lead}), np.abs(decibels), 0)
    if np.nan_to_num(plain).max() >= NOTICEABLE_DB:
        columns.append(int(np.nanargmax(plain)))
    differences = (
        Difference(_words(sources[each], decibels[each]), int(steps[each] < 0)) for each in columns
    )
    return ForkDifferences(tuple(differences), _doubt(space, first, second))


def _kind(feature: Feature) -> str:
    if feature.family != "own" and not feature.plugin:
        if feature.name.startswith("time_rms"):
            return _LEVEL
        if feature.name.startswith("shaft_1x"):
            return _ONCE_A_TURN
        if feature.band_hz and feature.family != "line":
            return "A band"
    return ""


def _decibels(space: Space, steps: Floats) -> Floats:
    """Each feature's step in dB; NaN for one that is not the logarithm of an amplitude."""
    scaler, sources = space.selection.scaler, space.selection.sources
    if scaler is None:
        return np.full(len(steps), np.nan)
    amplitudes = [
        bool((block := block_of(each)) and block.db_per_decade == 20) for each in sources
    ] & scaler.logged_[scaler.varies_]
    return np.where(amplitudes, 20 / np.log(10) * steps * scaler.span_, np.nan)


def _words(feature: Feature, decibels: float) -> str:
    by = f"{abs(decibels):.0f} dB " if abs(decibels) >= 0.5 else ""
    kind, subject = _kind(feature), feature.title
    channel = f" of {feature.channel}" if feature.channel else ""
    if kind in (_LEVEL, _ONCE_A_TURN):
        subject = kind + channel
    elif kind and feature.band_hz:
        band = "band {:,.0f}–{:,.0f} Hz".format(*feature.band_hz) + channel
        statistic = feature.title.rpartition(" · ")[2]
        subject = f"The {band}" if feature.amplitude else f"In the {band}, the {statistic}"
    return f"{subject} is {by}higher in"


def _doubt(space: Space, first: Ints, second: Ints) -> str:
    table = space.table

    def usual(values: pd.Series) -> tuple[list[str], ...]:
        shares = (
            values.iloc[rows].value_counts(normalize=True, sort=False) for rows in (first, second)
        )
        return tuple([str(value) for value in each.index[each >= _USUAL_SHARE]] for each in shares)

    ours, theirs = usual(table.windows["label"])
    if ours and theirs and ours != theirs:
        return ""
    if set(table.file_codes[first]) == set(table.file_codes[second]) and table.plan:
        return "Both sides are windows of the same recordings."
    lead = "Only" if ours and theirs else "Perhaps only"
    for condition, values in (
        ("load", table.conditions["load"]),
        ("speed", space.groups.get("speed")),
    ):
        if values is not None and all(sides := usual(values)) and not {*sides[0]} & {*sides[1]}:
            one, other = (listed(side, _MOST_LISTED) for side in sides)
            return f"{lead} {condition}: {one} against {other}."
    return ""
