"""A reading brought into line with the channels and units of its machine's other readings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bearing_core import remedies
from bearing_core.arrays import Floats, Mask
from bearing_core.diagnosis.faults.verdict import Verdict
from bearing_core.recordings import Channel, Recording
from bearing_core.signal.quality import ADVICE, FLAWS
from bearing_core.trend.indicators import (
    BAND_EDGES_HZ,
    BANDS,
    HARMONICS,
    ONCE_A_TURN,
    PEAK,
    SILENCE_DB,
    Indicators,
    unit_of,
)

_SPOILT_BY_SKI_SLOPE = [*np.flatnonzero(BAND_EDGES_HZ < 160), ONCE_A_TURN, HARMONICS, PEAK]


@dataclass(frozen=True, eq=False)
class Reading:
    """One reading's `Indicators`, with a row for each of the series' `channels`.

    It does not have the rows in `missing`. `unusable` says why it loses others, and `flaws` why
    some are in doubt. A `dead` reading has only the sensors' own hiss, as at rest, and keeps its
    levels. `verdict` is what its signal shows, not yet judged beside any other.
    """

    place: int
    channels: tuple[Channel, ...]
    levels: Floats
    lines: Floats
    lines_hz: Floats
    whitened_peak: Floats
    velocity: float | None
    verdict: Verdict
    missing: tuple[int, ...]
    unusable: tuple[str, ...]
    flaws: tuple[str, ...]
    dead: bool

    @cached_property
    def power(self) -> Floats:
        return 10 ** (self.levels[:, BANDS].astype(float) / 10)

    @cached_property
    def total_db(self) -> float:
        return float(10 * np.log10(np.nansum(self.power) or np.nan))

    @cached_property
    def top_hz(self) -> float:
        """The upper edge of the highest band that its sampling rate shows."""
        shown = np.isfinite(self.levels[:, BANDS]).any(axis=0)
        return float(BAND_EDGES_HZ[1:][shown].max(initial=0))

    def only(self, rows: Mask) -> "Reading":
        if rows.all():
            return self
        return replace(self, levels=np.where(rows[:, None], self.levels, np.nan))


def channels_of(recordings: Sequence[Recording], least: int) -> tuple[Channel, ...]:
    """A series' channels: those of the first reading, then any that `least` readings have."""
    first = recordings[0].channels
    known = {channel.name.casefold() for channel in first}
    others = [
        channel
        for each in recordings
        if not len(each.channels) == len(first) == 1
        for channel in each.channels
        if channel.name.casefold() not in known
    ]
    counts = Counter(channel.name.casefold() for channel in others)
    return first + tuple(each for each in others if counts.pop(each.name.casefold(), 0) >= least)


def aligned_reading(
    place: int,
    recording: Recording,
    indicators: Indicators,
    verdict: Verdict,
    channels: tuple[Channel, ...],
) -> Reading:
    """A reading on the series' channels, with NaN for those that it lacks or cannot use."""
    rows = rows_of(recording, channels)
    picked = [row or 0 for row in rows]
    levels, lines = indicators.levels[picked], indicators.lines[picked]
    quality = verdict.quality.channels
    dead = set(quality) == {("dead",)} and bool((indicators.levels[:, PEAK] > SILENCE_DB).all())
    unusable, flaws = [], []
    for number, (row, channel) in enumerate(zip(rows, channels, strict=True)):
        if row is None:
            levels[number], lines[number] = np.nan, 0
            continue
        name = f"{channel.name}: " if len(recording.channels) > 1 else ""
        if cause := _unusable(channel, recording.channels[row], quality[row]):
            unusable.append(name + cause)
            if not dead:
                levels[number], lines[number] = np.nan, 0
            continue
        flaws += [name + ADVICE[flaw] for flaw in FLAWS if flaw in quality[row]]
        if "ski-slope" in quality[row]:
            levels[number, _SPOILT_BY_SKI_SLOPE] = np.nan
    return Reading(
        place=place,
        channels=channels,
        levels=levels,
        lines=lines,
        lines_hz=indicators.lines_hz[picked],
        whitened_peak=indicators.whitened_peak[picked],
        velocity=_velocity(verdict),
        verdict=verdict,
        missing=tuple(number for number, row in enumerate(rows) if row is None),
        unusable=tuple(dict.fromkeys(unusable)),
        flaws=tuple(flaws),
        dead=dead,
    )


def rows_of(recording: Recording, channels: Sequence[Channel]) -> Sequence[int | None]:
    """The recording's row for each channel, by name. A lone channel matches whatever its name."""
    rows = [recording.row_of(channel.name) for channel in channels]
    return [0, *rows[1:]] if len(recording.channels) == len(channels) == 1 else rows


def _velocity(verdict: Verdict) -> float | None:
    """The mm/s of the roughest channel that can be trusted, whether it has a baseline or not."""
    if (vibration := verdict.vibration) is None:
        return None
    channels = zip(vibration.velocity, vibration.in_mm_s, verdict.quality.channels, strict=True)
    return max(
        (
            float(velocity)
            for velocity, in_mm_s, flaws in channels
            if in_mm_s and velocity >= 0 and not {"dead", "ski-slope"} & set(flaws)
        ),
        default=None,
    )


def _unusable(usual: Channel, own: Channel, flaws: Sequence[str]) -> str:
    if "dead" in flaws:
        return ADVICE["dead"]
    unit, usual_unit = unit_of(own.unit), unit_of(usual.unit)
    if unit and usual_unit and unit != usual_unit:
        return (
            f"Excluded: it is in {own.unit}, and the baseline in {usual.unit}. "
            f"{remedies.SENSITIVITY} Or move the baseline."
        )
    return ""
