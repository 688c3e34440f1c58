"""The shaft speeds that one stretch may have had, and what speaks for each."""

from typing import Literal

import numpy as np

from bearing_core.arrays import Floats, Mask
from bearing_core.diagnosis.faults.harmonics import HarmonicSeries
from bearing_core.diagnosis.thresholds import Thresholds
from bearing_core.signal.lines import Lines, beyond_rivals, shaft_support
from bearing_core.signal.stretches import Stretch
from bearing_core.signal.tracking import SHAFT_RANGE_HZ, near, trial_speeds

# "pulses" is a tachometer whose pulses a turn nobody has stated.
Trust = Literal["measured", "pulses", "stated", "unknown"]

MAINS_HZ = (50.0, 60.0)
# Speeds that differ by less are one speed, as measured.
SAME_SHAFT = 0.02
# Most machines turn within these speeds, which need no lines where none is stated.
_USUAL_RANGE_HZ = (8.0, 65.0)
# Speeds are tried up to this factor from the given one, and for so many pulses a turn.
_FARTHEST, _MOST_PULSES = 1.75, 4
# A measured speed is right to about this share.
_MEASURED_SPREAD = 0.005


class Speeds:
    """A grid of trial shaft speeds, `hz`, and the `prior` score that the given speed lends each.

    Those that are `likely` need no lines to be believed.
    """

    def __init__(
        self,
        stretch: Stretch,
        trust: Trust,
        knocks: HarmonicSeries | None,
        thresholds: Thresholds,
        hint_hz: float | None = None,
    ) -> None:
        self.stretch, self.trust, self._thresholds = stretch, trust, thresholds
        # Where the speed is not known, they may be the shaft's own.
        self._knocks = None if trust == "unknown" else knocks
        self.hint_hz = hint_hz or stretch.shaft_hz
        self._supports: dict[float | None, Floats] = {}
        if trust == "unknown":
            self.hz = trial_speeds(*SHAFT_RANGE_HZ)
            self.likely = (self.hz > _USUAL_RANGE_HZ[0]) & (self.hz < _USUAL_RANGE_HZ[1])
            self._measured = self._around(self._own_speed() or np.inf, _MEASURED_SPREAD)
            self.prior = thresholds.measured_worth * self._measured
            return
        slowest = self.hint_hz / (
            _MOST_PULSES * (1 + SAME_SHAFT) if trust == "pulses" else _FARTHEST
        )
        self.hz = trial_speeds(slowest, self.hint_hz * _FARTHEST)
        low, high = near(self.hint_hz)
        self.likely = (self.hz > low) & (self.hz < high)
        if trust == "stated":
            self._measured = np.zeros(len(self.hz))
            gains = self._around(self.hint_hz, thresholds.stated_spread)
        else:
            pulses = range(1, _MOST_PULSES + 1 if trust == "pulses" else 2)
            peaks = [self._around(self.hint_hz / each, _MEASURED_SPREAD) for each in pulses]
            self._measured = np.sum(peaks, axis=0)
            self.likely |= self._measured > 1 / 2
            # One pulse a turn is the commonest.
            gains = thresholds.measured_worth * (peaks[0] + self._measured) / 2
        self.prior = np.where(self.likely, 0, -thresholds.far_off_cost) + gains

    def support(self, besides_hz: float | None = None) -> Floats:
        """How well the shaft's lines bear out each speed, leaving out one rate's multiples."""
        if besides_hz not in self._supports:
            lines = [self.stretch.signal_lines, self.without_knocks(self.stretch.envelope_lines)]
            if besides_hz:
                lines = [each.without_multiples(besides_hz) for each in lines]
            support = shaft_support(lines[0], lines[1], self.hz)
            if self.trust != "unknown":
                support = beyond_rivals(support, self.hz, self.likely)
            self._supports[besides_hz] = support
        return self._supports[besides_hz]

    def without_knocks(self, lines: Lines) -> Lines:
        """The lines less those of slow knocks, which could pass for any speed or sideband."""
        return lines.without_multiples(self._knocks.rate_hz) if self._knocks else lines

    def best(self, support: Floats) -> int:
        """The index of the likely speed with the best score."""
        return int(np.argmax(np.where(self.likely, self.prior + support, -np.inf)))

    def borne_out(self, support: Floats) -> Mask:
        """The speeds that were measured, or that have lines of their own."""
        return (self._measured > 1 / 2) | (support >= self._thresholds.confirming_support)

    def confirmed(self, support: Floats) -> Mask:
        """The speeds to rely on. With none given, lines are not enough: some fit by chance."""
        return self._measured > 1 / 2 if self.trust == "unknown" else self.borne_out(support)

    def _own_speed(self) -> float | None:
        """The speed of the strongest line in velocity, if that also has the best harmonics."""
        hz, sizes = self.stretch.velocity_lines
        usual = (hz > _USUAL_RANGE_HZ[0]) & (hz < _USUAL_RANGE_HZ[1])
        if not usual.any():
            return None
        line = int(np.argmax(sizes * usual))
        orders = self.hz / hz[line]
        related = np.abs(orders / np.maximum(np.rint(orders), 1) - 1) < 2 * SAME_SHAFT
        support = self.support()
        place = int(np.argmax(support * (np.abs(orders - 1) < _MEASURED_SPREAD)))
        rivals = ~related & (self.hz < _USUAL_RANGE_HZ[1])
        lead = support[place] - support.max(where=rivals, initial=0)
        slower = sizes[usual & (hz < hz[line] * (1 - 2 * SAME_SHAFT))].max(initial=0) / sizes[line]
        # Hum has harmonics too, but does not modulate the high band once a cycle.
        is_hum = any(abs(hz[line] / mains - 1) < _MEASURED_SPREAD for mains in MAINS_HZ) and (
            self.stretch.envelope_lines.weight_at(hz[line : line + 1])[0] < 1 / 2
        )
        thresholds = self._thresholds
        is_sure = support[place] >= thresholds.own_support and lead >= thresholds.own_lead
        is_shaft = is_sure and slower <= thresholds.own_slower and not is_hum
        return float(self.hz[place]) if is_shaft else None

    def _around(self, hz: float, share: float) -> Floats:
        return np.exp(-(((np.log(self.hz) - np.log(hz)) / share) ** 2) / 2)
