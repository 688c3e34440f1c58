"""Checks of the measurement itself: clipping, wrapping, a ski slope, spikes and a dead sensor."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, get_args

import numpy as np
from scipy import fft

from bearing_core.arrays import Floats
from bearing_core.recordings import Recording
from bearing_core.recordings.columns.wraparound import is_wrapped
from bearing_core.recordings.units import in_g

Flaw = Literal["clipped", "wrapped", "ski-slope", "spikes", "dead"]
FLAWS: tuple[Flaw, ...] = get_args(Flaw)
ADVICE: dict[Flaw, str] = {
    "clipped": "The signal is clipped, so its levels read low. Record again with a wider input "
    "range or a less sensitive sensor.",
    "wrapped": "The values wrap round between their extremes, which hides faults and inflates "
    "levels. Export them again as signed numbers.",
    "ski-slope": "The spectrum has a ski slope, so velocity reads high. Let the sensor settle, "
    "check its mounting and cable, and record again.",
    "spikes": "The signal has isolated spikes, which inflate peak levels and kurtosis. Check the "
    "cable and the grounding, and that nothing knocks the sensor.",
    "dead": "The sensor gives no signal. Check its cable and power, and that the machine runs.",
}

_PIECE_SECONDS = 8.0
_PIECE_SAMPLES = (2**14, 2**19)
_BLOCKS = 256
# A spike stands this far above the block with the eighth highest peak. Impacts come more often.
_SPIKE_RATIO, _SPIKE_RANK = 4.0, 8
_FEWEST_LEVELS = 6
# In g or volts. An accelerometer's own noise stays below this.
_FAINT = 1e-3


@dataclass(frozen=True)
class Quality:
    """The flaws of each channel, in the order of the recording's rows."""

    channels: tuple[tuple[Flaw, ...], ...] = ()

    @property
    def flaws(self) -> tuple[Flaw, ...]:
        return tuple(flaw for flaw in FLAWS if self.rows_with(flaw))

    @property
    def code(self) -> str:
        """`ok`, or the flaws joined by `+`."""
        return "+".join(self.flaws) or "ok"

    def rows_with(self, flaw: Flaw) -> list[int]:
        return [row for row, flaws in enumerate(self.channels) if flaw in flaws]

    def advice(self, names: Sequence[str] = ()) -> list[str]:
        """For each flaw, what it is and what to do. It names the channels, if there are several."""
        if len(names) < 2:
            return [ADVICE[flaw] for flaw in self.flaws]
        return [
            f"{', '.join(names[row] for row in self.rows_with(flaw))}: {ADVICE[flaw]}"
            for flaw in self.flaws
        ]


def quality_of(recording: Recording) -> Quality:
    """Check every channel, piece by piece. Without a rate, no ski slope is looked for."""
    fs, size = recording.fs, recording.n_samples
    length = np.clip(_PIECE_SECONDS * (fs or 0), *_PIECE_SAMPLES)
    edges = np.linspace(0, size, max(1, round(size / length)) + 1).astype(int)
    found: list[set[Flaw]] = [set() for _ in recording.channels]
    for span in pairwise(edges.tolist()):
        rows = recording.between(*span)
        for flaws, row, channel in zip(found, rows, recording.channels, strict=True):
            flaws.update(_flaws(row, fs, channel.unit))
    return Quality(tuple(tuple(flaw for flaw in FLAWS if flaw in own) for own in found))


def without_spikes(signal: Floats) -> Floats:
    """The signal with its rare, towering samples interpolated from their neighbours."""
    sizes = np.abs(signal - signal.mean())
    if (usual := _peak_below_spikes(sizes)) is None:
        return signal
    kept = np.flatnonzero(sizes <= usual)
    return np.interp(np.arange(len(signal)), kept, signal[kept])


def _flaws(row: Floats, fs: float | None, unit: str | None) -> set[Flaw]:
    finite = np.isfinite(row)
    signal = np.asarray(row if finite.all() else row[finite], np.float64)
    if not len(signal) or signal.min() == signal.max():
        return {"dead"}
    centred = signal - signal.mean()
    if _is_dead(centred, unit):
        return {"dead"}
    found: dict[Flaw, bool] = {
        "clipped": _is_clipped(signal),
        "wrapped": is_wrapped(signal),
        "ski-slope": fs is not None and _has_ski_slope(centred, fs),
        "spikes": _peak_below_spikes(np.abs(centred)) is not None,
    }
    return {flaw for flaw, present in found.items() if present}


def _blocks(signal: Floats, count: int) -> Floats:
    length = max(1, len(signal) // count)
    return signal[: len(signal) // length * length].reshape(-1, length)


def _peak_below_spikes(sizes: Floats) -> float | None:
    """The size that the signal's own peaks reach, if there are spikes above it."""
    peaks = _blocks(sizes, _BLOCKS).max(axis=1)
    if len(peaks) < 4 * _SPIKE_RANK:
        return None
    usual = float(np.sort(peaks)[-_SPIKE_RANK])
    # Knocks that come evenly are the machine's own.
    gaps = np.diff(np.flatnonzero(np.diff(peaks > peaks.max() / 2, prepend=False))[::2])
    even = len(gaps) >= 3 and np.ptp(gaps) <= 2
    return usual if sizes.max() > _SPIKE_RATIO * usual > 0 and not even else None


def _is_dead(centred: Floats, unit: str | None) -> bool:
    """Whether a channel is often stuck, flickers in its last bits, or is only a faint hiss."""
    if np.mean(np.ptp(_blocks(centred, 16), axis=1) == 0) >= 0.25:
        return True
    sample = centred[:4096]
    levels = np.unique(sample)
    if 1 < len(levels) <= _FEWEST_LEVELS and _is_white(sample):
        return True
    return bool(centred.std() * in_g(unit) < _FAINT and _is_white(centred[:16_384]))


def _is_white(signal: Floats) -> bool:
    """Whether it has no resonance and no tone, below where a recorder's filter sets in."""
    frames = _blocks(signal, 16)
    if frames.shape[1] < 32:
        return False
    power = np.mean(np.abs(fft.rfft(frames * np.hanning(frames.shape[1]))) ** 2, axis=0)
    power = power[2 : int(0.75 * len(power))]
    # The mean of 16 frames of white noise exceeds three times its median about once in 10⁷.
    return bool(power.max() < 3 * np.median(power))


def _is_clipped(signal: Floats) -> bool:
    """Whether more samples lie on an extreme than just inside it."""
    for gaps in (signal.max() - signal, signal - signal.min()):
        span = gaps.max()
        if (on_rail := np.count_nonzero(gaps <= 1e-5 * span)) < 8:
            continue
        # A tone whose period is a few samples also repeats its extremes, but little else.
        if len(levels := np.unique((gaps[:8192] / span).round(6))) < 40:
            continue
        inside = span * max(0.01, 1.5 * float(np.diff(levels).min()))
        if on_rail > 2 * (np.count_nonzero(gaps <= inside) - on_rail):
            return True
    return False


def _has_ski_slope(centred: Floats, fs: float) -> bool:
    """Whether the spectrum falls from its very start, with a good share of the power there."""
    seconds = len(centred) / fs
    if seconds < 0.25 or fs < 200:
        return False
    # The cosine transform takes a slope from start to end without leaking it everywhere.
    means = _blocks(centred, int(200 * seconds)).mean(axis=1)
    power = fft.dct(means, norm="ortho") ** 2 / len(means)
    n_low = max(4, round(2 * 2.0 * seconds))
    low, rest = power[1:n_low], power[5 * n_low :]
    falling = low[: len(low) // 2 + 1].sum() > low[len(low) // 2 + 1 :].sum()
    return bool(falling and low.mean() > 100 * np.median(rest) and low.sum() > 0.1 * centred.var())
