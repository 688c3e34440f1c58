"""The shaft's speed as a profile over time, and resampling by its angle."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.ndimage import map_coordinates

from bearing_core.arrays import Floats
from bearing_core.recordings.speed.measured import MeasuredSpeed

SpeedSource = Literal["tachometer", "signal", "stated"]
# Where no speed is known, lengths and bandwidths are laid out for this one.
USUAL_SHAFT_HZ = 25.0
# A shaft that strays by fewer turns than this from an even pace blurs no line that is used.
_STEADY_TURNS = 0.004
# A change of speed by this share or more is mentioned and drawn.
NOTABLE_DRIFT = 0.005


@dataclass(frozen=True, eq=False)
class SpeedProfile(MeasuredSpeed):
    """Shaft turns over time. `source` says where its changes come from: a stated speed has none."""

    source: SpeedSource = "stated"

    @classmethod
    def steady(cls, rpm: float, seconds: float) -> "SpeedProfile":
        return cls(np.array([0, seconds]), np.array([0, rpm / 60 * seconds]))

    @property
    def varies(self) -> bool:
        even = self.times_s * (self.mean_rpm / 60)
        return bool(np.abs(self.turns - even).max() > _STEADY_TURNS)

    @property
    def drift(self) -> float:
        """The range of the speed, as a share of its mean. Negative if it falls."""
        low, high = self.rpm_range
        first_half = self.turns_at(self.times_s[-1] / 2) / self.turns[-1]
        return (high - low) / self.mean_rpm * (1 if first_half <= 0.5 else -1)

    def between(self, start_s: float, stop_s: float) -> "SpeedProfile":
        """A part of it, with times and turns counted from `start_s`."""
        stop_s = min(stop_s, self.times_s[-1])
        inside = self.times_s[(self.times_s > start_s) & (self.times_s < stop_s)]
        times = np.r_[start_s, inside, stop_s]
        turns = self.turns_at(times)
        return SpeedProfile(times - start_s, turns - turns[0], self.source)

    def at_mean(self, rpm: float) -> "SpeedProfile":
        return SpeedProfile(self.times_s, self.turns * (rpm / self.mean_rpm), self.source)

    def times_of(self, even_s: Floats) -> Floats:
        """When the shaft reaches the angles that its mean speed would reach at `even_s`."""
        times = np.interp(even_s * (self.mean_rpm / 60), self.turns, self.times_s)
        return times + np.maximum(even_s - self.times_s[-1], 0)


def resample_by_angle(samples: Floats, fs: float, profile: SpeedProfile) -> Floats:
    """Order tracking: the samples as they would be had the shaft held its mean speed.

    Shape (n_samples,) or (n_channels, n_samples), and as many come back, at equal steps of angle.
    Lines that follow the shaft become sharp, and fixed tones smear. Gaps stay NaN.
    """
    if not profile.varies:
        return samples
    places = fs * profile.times_of(np.arange(samples.shape[-1]) / fs)
    nearest = np.minimum(np.rint(places).astype(int), len(places) - 1)
    rows = np.empty(np.atleast_2d(samples).shape)
    for row, given in zip(rows, np.atleast_2d(samples), strict=True):
        gaps = ~np.isfinite(given)
        map_coordinates(np.where(gaps, 0.0, given), [places], row, order=5, mode="nearest")
        row[gaps[nearest]] = np.nan
    return rows.reshape(samples.shape)
