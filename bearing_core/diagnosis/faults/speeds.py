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
_USUAL_SHAFT_HZ = (8.0, 65.0)
_FARTHEST, _MOST_PULSES = 1.75, 4
_MEASURED_SPREAD = 0.005


class Speeds:
    """`hz` are the speeds tried. Those that are `likely` need no lines to be believed.

    `own_hz` is the speed that the signal shows by itself, where none is stated.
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
        self.own_hz: float | None = None
        self._supports: dict[float | None, Floats] = {}
        if trust == "unknown":
            self.hz = trial_speeds(*SHAFT_RANGE_HZ)
            self.likely = (self.hz > _USUAL_SHAFT_HZ[0]) & (self.hz < _USUAL_SHAFT_HZ[1])
            self.own_hz = self._own_speed()
            self._measured = self._around(self.own_hz or np.inf, _MEASURED_SPREAD)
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
        """From the shaft's own lines, leaving out the multiples of one rate."""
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
        """Slow knocks put lines everywhere, which could pass for any speed or sideband."""
        return lines.without_multiples(self._knocks.rate_hz) if self._knocks else lines

    def best(self, support: Floats) -> int:
        return int(np.argmax(np.where(self.likely, self.prior + support, -np.inf)))

    def borne_out(self, support: Floats) -> Mask:
        """The speeds that were measured, or that have lines of their own."""
        return (self._measured > 1 / 2) | (support >= self._thresholds.confirming_support)

    def confirmed(self, support: Floats) -> Mask:
        """Among all possible speeds some have lines by chance, so there that is not enough."""
        return self._measured > 1 / 2 if self.trust == "unknown" else self.borne_out(support)

    def _own_speed(self) -> float | None:
        """The strongest line in velocity, if it also has the best set of harmonics."""
        hz, sizes = self.stretch.velocity_lines
        usual = (hz > _USUAL_SHAFT_HZ[0]) & (hz < _USUAL_SHAFT_HZ[1])
        if not usual.any():
            return None
        line = int(np.argmax(sizes * usual))
        orders = self.hz / hz[line]
        related = np.abs(orders / np.maximum(np.rint(orders), 1) - 1) < 2 * SAME_SHAFT
        support = self.support()
        place = int(np.argmax(support * (np.abs(orders - 1) < _MEASURED_SPREAD)))
        rivals = ~related & (self.hz < _USUAL_SHAFT_HZ[1])
        lead = support[place] - support.max(where=rivals, initial=0)
        slower = sizes[usual & (hz < hz[line] * (1 - 2 * SAME_SHAFT))].max(initial=0) / sizes[line]
        # Hum has harmonics too, but does not modulate the high band once a cycle.
        is_hum = any(abs(hz[line] / mains - 1) < _MEASURED_SPREAD for mains in MAINS_HZ) and (
            self.stretch.envelope_lines.weight_at(hz[line : line + 1])[0] < 1 / 2
        )
        limits = self._thresholds
        is_sure = support[place] >= limits.own_support and lead >= limits.own_lead
        is_shaft = is_sure and slower <= limits.own_slower and not is_hum
        return float(self.hz[place]) if is_shaft else None

    def _around(self, hz: float, share: float) -> Floats:
        return np.exp(-(((np.log(self.hz) - np.log(hz)) / share) ** 2) / 2)
