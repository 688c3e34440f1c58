"""A recording in a plan's channels, units and rate. A long one is never held whole."""

from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.errors import FileError
from bearing_core.features.windows.plan import WindowPlan, rate_of, same_rate
from bearing_core.recordings.recording import Recording
from bearing_core.recordings.units import METRES_PER_S2

CHUNK_VALUES = 2**22
# How far resample_poly's filter reaches to each side, in samples at the lower rate.
_FILTER_REACH = 10


class _Chunk(NamedTuple):
    """Consecutive `windows`, (n_channels, n_windows, length), and their samples before resampling.

    Both may be views of the recording, so they are never written to.
    """

    windows: Floats
    original: Floats


class Resampled:
    """A recording at a plan's rate, read in chunks.

    `spans` number each chunk's windows. `edges` are the windows', in the original samples.
    """

    def __init__(self, recording: Recording, plan: WindowPlan) -> None:
        self._recording, self._length = recording, plan.length
        self._rows, self._factors = _channels(recording, plan)
        rate, n_samples = rate_of(recording), recording.n_samples
        ratio = Fraction(1 if same_rate(rate, plan.fs) else rate / plan.fs).limit_denominator(1000)
        self._down, self._up = ratio.numerator, ratio.denominator
        n_resampled = -(-n_samples * self._up // self._down)
        n_windows, step = n_resampled // plan.length, plan.length * n_samples / max(n_resampled, 1)
        self.edges = np.round(np.arange(n_windows + 1) * step).astype(int)
        most = max(1, CHUNK_VALUES // len(recording.channels) // int(max(step, plan.length)))
        self.spans = [range(at, min(at + most, n_windows)) for at in range(0, n_windows, most)]
        self._latest: tuple[range, _Chunk] | None = None

    def chunk(self, span: range) -> _Chunk:
        if self._latest is None or self._latest[0] != span:
            self._latest = span, self._read(span)
        return self._latest[1]

    def _read(self, span: range) -> _Chunk:
        first, last = self.edges[[span.start, span.stop]].tolist()
        shape = len(self._rows), len(span), self._length
        if self._up == self._down:
            original = self._between(first, last)
            return _Chunk(original.reshape(shape), original)
        from scipy.signal import resample_poly  # slow to import, and most sets have one rate

        # With margins, and from a sample that both rates share, it is as if resampled whole.
        margin = (_FILTER_REACH + 2) * -(-self._down // self._up)
        shared = max(0, first - margin) // self._down
        start = shared * self._down
        wider = self._between(start, last + margin)
        resampled = resample_poly(wider - self._offsets, self._up, self._down, axis=1)
        windows = resampled[:, span.start * self._length - shared * self._up :]
        original = wider[:, first - start : last - start]
        return _Chunk(windows[:, : len(span) * self._length].reshape(shape), original)

    @cached_property
    def _offsets(self) -> Floats:
        """Each channel's mean, which the filter's ripple would otherwise turn into a tone."""
        sums, counts = np.zeros((2, len(self._rows), 1))
        step = CHUNK_VALUES // len(self._recording.channels)
        for start in range(0, self._recording.n_samples, step):
            finite = np.isfinite(samples := self._between(start, start + step))
            sums += samples.sum(axis=1, where=finite, keepdims=True)
            counts += finite.sum(axis=1, keepdims=True)
        return sums / np.maximum(counts, 1)

    def _between(self, start: int, stop: int) -> Floats:
        signal = self._recording.between(start, stop)
        if self._rows != list(range(len(signal))):
            signal = signal[self._rows]
        unscaled = np.all(self._factors == 1)
        return signal.astype(np.float64, copy=False) if unscaled else signal * self._factors


def _channels(recording: Recording, plan: WindowPlan) -> tuple[list[int], Floats]:
    """Where the plan's channels are in the recording, and what brings each to the plan's unit."""
    rows = plan.rows_in(recording)
    if rows is None:
        wanted = ", ".join(channel.name for channel in plan.channels)
        raise FileError(
            recording.name,
            f"It lacks the channels of the analysis ({wanted}).",
            "Use a recording from the same sensors.",
        )
    factors = np.ones((len(rows), 1))
    for position, (row, channel) in enumerate(zip(rows, plan.channels, strict=True)):
        unit = recording.channels[row].unit
        if unit in METRES_PER_S2 and channel.unit in METRES_PER_S2:
            factors[position] = METRES_PER_S2[unit] / METRES_PER_S2[channel.unit]
    return rows, factors
