"""The shaft's speed over time, as a file's tachometer or speed channel measured it."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from bearing_core.arrays import Floats, digest_of
from bearing_core.recordings.units import FASTEST_RPM, SPEED_UNITS, SURELY_RPM, speed_unit_of

SpeedKind = Literal["pulses", "pulse times", "speed"]
_USUAL_PULSES = (*range(1, 9), 10, 12, 16, 20, 24, 30, 32, 36, 48, 50, 60, 64, 100, 120, 128, 200)
_USUAL_PULSES += (250, 256, 360, 400, 500, 512, 600, 720, 1000, 1024, 2000, 2048, 2500, 3600, 4096)
_STATED_WITHIN = 0.13


@dataclass(frozen=True, eq=False)
class MeasuredSpeed:
    """The shaft's angle over a recording: it has made `turns[i]` turns at `times_s[i]`."""

    times_s: Floats
    turns: Floats

    @property
    def mean_rpm(self) -> float:
        return float(60 * self.turns[-1] / self.times_s[-1])

    @property
    def rpm_range(self) -> tuple[float, float]:
        """The lowest and highest mean speed over a fortieth of the recording."""
        times = np.linspace(0, self.times_s[-1], 41)
        speeds = 60 * np.diff(self.turns_at(times)) / np.diff(times)
        return float(speeds.min()), float(speeds.max())

    def turns_at(self, times_s: ArrayLike) -> Floats:
        return np.interp(np.asarray(times_s, np.float64), self.times_s, self.turns)

    def rpm_at(self, times_s: ArrayLike) -> Floats:
        middles = (self.times_s[1:] + self.times_s[:-1]) / 2
        speeds = 60 * np.diff(self.turns) / np.diff(self.times_s)
        return np.interp(np.asarray(times_s, np.float64), middles, speeds)


@dataclass(frozen=True, eq=False, repr=False)
class Tachometer:
    """A speed channel, in terms that need no sampling rate, which the user may give later.

    `counts` are the pulses so far, or the sum of the speed's samples so far. They stand `at`
    sample numbers, or at seconds for pulse times. `per_turn` is the pulses a turn, or the value
    at one turn a second, and is `None` where nobody has said. `mean_rpm` is what the recording
    last took from it.
    """

    channel: str
    kind: SpeedKind
    at: Floats
    counts: Floats
    per_turn: float | None = None
    mean_rpm: float | None = None

    def __repr__(self) -> str:
        """A digest of the content, since cache keys are made from it."""
        content = digest_of(self.at, self.counts, self.per_turn)[:16]
        return f"Tachometer({self.channel!r}, {self.kind!r}, {content})"

    @property
    def scale(self) -> str:
        """Its scale in words: `in rpm`, or `at 2 pulses a turn`."""
        if self.kind == "speed":
            return f"in {speed_unit_of(self.per_turn) or 'rpm'}"
        count = self.per_turn or 1
        return f"at {count:,g} pulse{'s' * (count != 1)} a turn"

    def speed(self, fs: float, n_samples: int, mean_rpm: float) -> MeasuredSpeed:
        times, counts = self._over(fs, n_samples)
        return MeasuredSpeed(times, counts * (mean_rpm / 60 * times[-1] / counts[-1]))

    def rpm(self, fs: float | None, n_samples: int) -> float | None:
        """The mean speed. One pulse a turn, or rpm, is assumed only where that is believable."""
        if not (rate := self._rate(fs, n_samples)):
            return None
        if self.per_turn:
            return float(f"{60 * rate / self.per_turn:.6g}")
        if self.kind == "speed":
            return float(f"{rate:.6g}") if rate > SURELY_RPM else None
        return float(f"{60 * rate:.6g}") if 60 * rate < FASTEST_RPM else None

    def calibrated(self, fs: float | None, n_samples: int, stated_rpm: float) -> "Tachometer":
        """A copy with the usual pulse count or unit that agrees with a stated speed, if any."""
        if self.per_turn or not (rate := self._rate(fs, n_samples)):
            return self
        usual = SPEED_UNITS.values() if self.kind == "speed" else _USUAL_PULSES
        off, nearest = min((abs(np.log(60 * rate / each / stated_rpm)), each) for each in usual)
        return replace(self, per_turn=float(nearest)) if off < _STATED_WITHIN else self

    def _rate(self, fs: float | None, n_samples: int) -> float | None:
        """Counts a second."""
        if fs is None:
            whole = float(np.ptp(self.counts) / np.ptp(self.at))
            return None if self.kind == "pulses" else whole
        times, counts = self._over(fs, n_samples)
        return float(counts[-1] / times[-1])

    def _over(self, fs: float, n_samples: int) -> tuple[Floats, Floats]:
        """Seconds and counts from the first sample to the last, at an even pace past the ends."""
        times = self.at if self.kind == "pulse times" else self.at / fs
        counts = self.counts / fs if self.kind == "speed" else self.counts
        end = (n_samples - 1) / fs
        wanted = np.concatenate([[0], times[(times > 0.5 / fs) & (times < end - 0.5 / fs)], [end]])
        before = np.clip(np.searchsorted(times, wanted) - 1, 0, len(times) - 2)
        paces = np.diff(counts) / np.diff(times)
        found = counts[before] + paces[before] * (wanted - times[before])
        return wanted, found - found[0]
