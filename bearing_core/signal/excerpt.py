"""A part of one channel of one recording, and its spectrum, which is computed once."""

import threading
from dataclasses import dataclass, replace

import numpy as np

from bearing_core import remedies
from bearing_core.arrays import Floats
from bearing_core.errors import FileError
from bearing_core.jobs.cache import MemoryCache
from bearing_core.recordings import Recording
from bearing_core.recordings.units import METRES_PER_S2
from bearing_core.signal.spectra import AmplitudeSpectrum, Window, amplitude_spectrum

FEWEST_SAMPLES = 64
_BLOCK = 2**19

_spectra = MemoryCache[AmplitudeSpectrum](64 * 2**20, lambda spectrum: spectrum.amplitudes.nbytes)
_channels = MemoryCache[Floats](128 * 2**20, lambda samples: samples.nbytes)
_loading = threading.Lock()


@dataclass(frozen=True)
class Excerpt:
    """The samples from `start` to before `stop`, of the channel in `row`."""

    recording: Recording
    row: int
    start: int
    stop: int

    @classmethod
    def of(
        cls, recording: Recording, row: int, span_s: tuple[float, float] | None = None
    ) -> "Excerpt":
        """A span, cut to lie within the recording. Without a sampling rate, it counts samples."""
        count, rate = recording.n_samples, recording.fs or 1.0
        start, stop = (round(min(each * rate, count)) for each in span_s or (0, np.inf))
        start = max(0, min(start, count - FEWEST_SAMPLES))
        return cls(recording, row, start, min(count, max(stop, start + FEWEST_SAMPLES)))

    def __len__(self) -> int:
        return self.stop - self.start

    @property
    def fs(self) -> float:
        if self.recording.fs is None:
            cause = "Its sampling rate is not known."
            raise FileError(self.recording.name, cause, remedies.SAMPLING_RATE)
        return self.recording.fs

    @property
    def seconds(self) -> float:
        return len(self) / self.fs

    @property
    def span_s(self) -> tuple[float, float]:
        return self.start / self.fs, self.stop / self.fs

    @property
    def unit(self) -> str | None:
        return self.recording.channels[self.row].unit

    @property
    def samples(self) -> Floats:
        """The samples. A long excerpt's are float32, from a channel that is read once and kept."""
        if len(self) <= 4 * _BLOCK:
            return self.recording.between(self.start, self.stop)[self.row]
        with _loading:  # Several views ask at once, and would each read the file.
            channel = _channels.once((self.recording.digest, self.row), self._whole_channel)
        return channel[self.start : self.stop]

    def _whole_channel(self) -> Floats:
        samples = np.empty(self.recording.n_samples, np.float32)
        for start in range(0, len(samples), _BLOCK):
            stop = start + _BLOCK
            samples[start:stop] = self.recording.between(start, stop)[self.row]
        return samples

    @property
    def key(self) -> tuple[object, ...]:
        return self.recording.digest, self.recording.fs, self.row, self.start, self.stop

    def resized(self, count: int, middle: int | None = None) -> "Excerpt":
        """An excerpt of `count` samples about its middle or another, within the recording."""
        count = min(count, self.recording.n_samples)
        middle = (self.start + self.stop) // 2 if middle is None else middle
        start = max(0, min(middle - count // 2, self.recording.n_samples - count))
        return replace(self, start=start, stop=start + count)

    def at_most(self, count: int) -> "Excerpt":
        return self.resized(count) if count < len(self) else self

    def spectrum(self, resolution_hz: float, window: Window = "hann") -> AmplitudeSpectrum:
        length = min(len(self), max(FEWEST_SAMPLES, round(self.fs / resolution_hz)))
        return _spectra.once(
            (self.key, length, window),
            lambda: amplitude_spectrum(self.samples, self.fs, length=length, window=window),
        )

    def factor_to(self, unit: str | None) -> float | None:
        """The factor that converts its samples into another unit, or None if there is none."""
        if self.unit in METRES_PER_S2 and unit in METRES_PER_S2:
            return METRES_PER_S2[self.unit] / METRES_PER_S2[unit]
        return 1.0 if self.unit == unit or None in (self.unit, unit) else None


def row_like(recording: Recording, channel: str) -> int | None:
    """The row of the channel of that name, or of the only channel."""
    return 0 if len(recording.channels) == 1 else recording.row_of(channel)
