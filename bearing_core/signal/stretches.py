"""A recording in stretches of about a hundred turns, each demodulated and resampled by angle."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.signal.drift import SURE_LINE_POWER, follow_drift
from bearing_core.signal.envelope import Demodulated, Spectrum, demodulate, interpolated
from bearing_core.signal.lines import Lines, above_leakage
from bearing_core.signal.quality import without_spikes
from bearing_core.signal.speed import SpeedProfile

MIN_TURNS = 4
# Long enough to part a 6203's orders from the shaft's, short enough for slip to blur little.
_TURNS = 100
_MOST_SAMPLES = 2**19
# Envelope spectra are many, so the highest of their noise stands higher.
_ENVELOPE_LINE_HEIGHT = 4.5


@dataclass(frozen=True, eq=False)
class Stretch:
    """About a hundred turns of a recording, demodulated.

    `rows` are the recording's channels that have a signal here. Frequencies are those at the mean
    speed of `profile`, whose times count from this start.
    """

    span_s: tuple[float, float]
    rows: tuple[int, ...]
    profile: SpeedProfile
    demodulated: Demodulated

    @property
    def shaft_hz(self) -> float:
        return self.profile.mean_rpm / 60

    @property
    def turns(self) -> float:
        return self.shaft_hz * self.demodulated.envelopes.seconds

    @cached_property
    def widths(self) -> Floats:
        """The width of each envelope's band, in shaft orders."""
        return self.demodulated.widths_hz / self.shaft_hz

    @cached_property
    def envelopes(self) -> Spectrum:
        return self.demodulated.envelopes.spectra(self.profile)

    @cached_property
    def _signals(self) -> Spectrum:
        return self.demodulated.signals.spectra(self.profile)

    @cached_property
    def signal_lines(self) -> Lines:
        return Lines.of(self._signals, above_leakage(self._signals))

    @cached_property
    def velocity_lines(self) -> tuple[Floats, Floats]:
        """The frequencies of the lines that noise cannot make, and their sizes once integrated."""
        hz = self.signal_lines.frequencies[self.signal_lines.heights**2 > SURE_LINE_POWER]
        amplitudes = interpolated(self._signals.amplitudes, hz / self._signals.step_hz)
        return hz, np.linalg.norm(amplitudes, axis=0) / hz

    @cached_property
    def envelope_lines(self) -> Lines:
        whitened = self.demodulated.is_whitened[:, None]
        return Lines.of(self.envelopes, np.where(whitened, _ENVELOPE_LINE_HEIGHT, np.inf))


def stretches_of(
    between: Callable[[int, int], Floats],
    n_samples: int,
    fs: float,
    profile: SpeedProfile,
    top_order: float,
) -> Iterator[Stretch]:
    """A recording's stretches, each cut to its longest part without gaps and cleared of spikes.

    Unless `profile` is a tachometer's, changes of speed are followed from the signal.
    """
    for start, stop in pairwise(_edges(n_samples, fs, profile)):
        samples = between(start, stop)
        whole = _longest_without_gaps(samples)
        samples = samples[:, whole]
        span_s = (start + whole.start) / fs, (start + whole.stop) / fs
        if samples.shape[1] < 16 or np.ptp(profile.turns_at(span_s)) < MIN_TURNS:
            continue
        ranges = samples.max(axis=1).astype(float) - samples.min(axis=1)
        if not (rows := np.flatnonzero(np.isfinite(ranges) & (ranges > 0)).tolist()):
            continue
        own = profile.between(*span_s)
        shaft_hz = own.mean_rpm / 60
        channels = [without_spikes(samples[row]) for row in rows]
        top_hz = min(top_order * shaft_hz, fs / 2)
        found = demodulate(channels, fs, top_hz=top_hz, shaft_hz=shaft_hz)
        if own.source != "tachometer":
            own = follow_drift(found, shaft_hz)
        yield Stretch(span_s, tuple(rows), own, found)


def _edges(n_samples: int, fs: float, profile: SpeedProfile) -> list[int]:
    """The stretches' bounds, even in time, so that a pause in turning makes none endless."""
    turn = 60 * fs / profile.mean_rpm
    wanted = max(min(_TURNS * turn, _MOST_SAMPLES), 3 * MIN_TURNS * turn)
    return np.linspace(0, n_samples, max(1, round(n_samples / wanted)) + 1).astype(int).tolist()


def _longest_without_gaps(samples: Floats) -> slice:
    finite = np.isfinite(samples)
    if finite.all():
        return slice(0, samples.shape[1])
    # A channel that is mostly gaps would leave nothing of the others.
    whole = finite[finite.mean(axis=1) >= 0.9 * finite.mean(axis=1).max()].all(axis=0)
    edges = np.flatnonzero(np.r_[True, ~whole, True])
    widest = np.diff(edges).argmax()
    return slice(int(edges[widest]), int(edges[widest + 1]) - 1)
