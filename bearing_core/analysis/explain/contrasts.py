"""How each cluster's spectrum differs from the healthy class's, or from the other clusters'."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from bearing_core.analysis.explain.typical_members import Member, typical_members
from bearing_core.analysis.fitted import FittedAnalysis
from bearing_core.arrays import Floats
from bearing_core.errors import FileError
from bearing_core.features.windows.plan import WindowPlan
from bearing_core.recordings import Channel, Recording
from bearing_core.signal.excerpt import Excerpt, row_like

N_BANDS = 96
# Twice the power. Less is within what two recordings of one state differ by.
NOTICEABLE_DB = 3.0
_MOST_CHANNELS, _MOST_SAMPLES = 4, 2**16
_LINES_A_BAND = 8


@dataclass(frozen=True, eq=False)
class Contrast:
    """A cluster's median band spectrum and its reference's, in dB, on the most telling channel.

    The bands are equal, up to `top_hz`. `example` is a typical member of the cluster.
    """

    own_db: Floats
    other_db: Floats
    top_hz: float
    channel: str
    against_healthy: bool
    example: Member

    @property
    def other(self) -> str:
        return "healthy" if self.against_healthy else "the other clusters"

    @property
    def difference_db(self) -> Floats:
        return self.own_db - self.other_db

    @property
    def peak_db(self) -> float:
        """The largest difference. Damage adds vibration, so a fall counts at half its size."""
        rise, fall = self.difference_db.max(), self.difference_db.min()
        return float(rise if 2 * rise >= -fall and rise >= min(NOTICEABLE_DB, -fall) else fall)

    @property
    def band_hz(self) -> tuple[float, float]:
        """The band around the peak in which the difference is at least 3/4 of the peak's."""
        shares = self.difference_db / (self.peak_db or 1.0)
        peak = int(shares.argmax())
        outside = np.flatnonzero(np.r_[True, shares < min(0.75, shares[peak]), True]) - 1
        low, high = outside[outside < peak].max() + 1, outside[outside > peak].min()
        return float(low * self.top_hz / N_BANDS), float(high * self.top_hz / N_BANDS)

    @property
    def reading(self) -> str:
        peak, overall = self.peak_db, float(np.median(self.difference_db))
        if abs(peak) < NOTICEABLE_DB:
            return f"Within {NOTICEABLE_DB:g} dB of {self.other} at every frequency."
        low, high = (float(f"{each:.3g}") for each in self.band_hz)
        where = f"at {low:,g}–{high:,g} Hz" if low else f"under {high:,g} Hz"
        if abs(overall) < NOTICEABLE_DB:
            return f"Up to {_decibels(peak)} {self.other}, {where}."
        return f"{_decibels(overall)} {self.other} overall, and up to {_decibels(peak)} {where}."


def _decibels(value: float) -> str:
    return f"{abs(value):.0f} dB {'above' if value > 0 else 'below'}"


def contrast_of(
    analysis: FittedAnalysis, cluster: int, recordings: Mapping[str, Recording]
) -> Contrast | None:
    """A cluster's spectrum against the healthy class's, or else against the other clusters'.

    A cluster that is itself mostly healthy is set against the others. It is None without signals,
    or with nothing to set the cluster against.
    """
    table, inside = analysis.space.table, analysis.labels == cluster
    if table.plan is None or not inside.any():
        return None
    healthy = (table.windows["label"] == table.healthy).to_numpy(bool, na_value=False)
    against_healthy = bool(healthy.any() and healthy[inside].mean() <= 0.5)
    others = healthy if against_healthy else ~inside & (analysis.labels >= 0)
    own, other = (typical_members(table, rows, recordings) for rows in (inside, others))
    if not own or not other:
        return None
    top_hz = min(table.plan.top_hz, *((each.recording.fs or 0) / 2 for each in own + other))
    contrasts = []
    for channel in table.plan.channels[:_MOST_CHANNELS]:
        ours, theirs = (_levels(each, channel, table.plan, top_hz) for each in (own, other))
        if ours and theirs:
            own_db, other_db = (np.median(list(each.values()), axis=0) for each in (ours, theirs))
            example = min(ours, key=lambda member: np.abs(ours[member] - own_db).mean())
            contrasts.append(
                Contrast(own_db, other_db, top_hz, channel.name, against_healthy, example)
            )
    return max(contrasts, key=lambda contrast: abs(contrast.peak_db), default=None)


def _levels(
    members: Sequence[Member], channel: Channel, plan: WindowPlan, top_hz: float
) -> dict[Member, Floats]:
    """Each member's rms in every band, in dB, which does not depend on the signal's length."""
    levels = {}
    for member in members:
        if (row := row_like(member.recording, channel.name)) is None:
            continue
        excerpt = Excerpt.of(member.recording, row, member.span_s).at_most(_MOST_SAMPLES)
        if (factor := excerpt.factor_to(channel.unit)) is None:
            continue
        with suppress(FileError):  # A file that has gone is reported where it is opened.
            spectrum = excerpt.spectrum(plan.fs / 2 / N_BANDS / _LINES_A_BAND)
            rms = factor * spectrum.band_rms(np.linspace(0, top_hz, N_BANDS + 1))
            levels[member] = 20 * np.log10(np.maximum(rms, 1e-6 * rms.max() or 1e-30))
    return levels
