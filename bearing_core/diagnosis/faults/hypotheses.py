"""The possible causes of a series of impacts, each scored at the shaft speed that suits it.

A hypothesis is a cause at a shaft speed. Its score works like a log-likelihood: what speaks for
that speed, apart from the series itself, less what the cause leaves unexplained.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.bearings import Fault, FaultOrders, OtherFrequency
from bearing_core.diagnosis.faults.harmonics import HarmonicSeries
from bearing_core.diagnosis.faults.speeds import MAINS_HZ, SAME_SHAFT, Speeds, Trust
from bearing_core.diagnosis.thresholds import Thresholds
from bearing_core.signal.envelope import Spectrum
from bearing_core.signal.lines import Lines

Harmless = Literal["shaft", "mains", "belt", "listed"]
ImpactCause = Fault | Literal["bearing"] | Harmless

# Rolling bearings' fault orders lie between these. A slower series is of a belt or another shaft.
_ANY_BEARING_ORDERS = (2.2, 25.0)
# Under this order, a belt has the first of `belt_costs`.
_SLOW_BELT_ORDER = 0.9
# A line's frequency is known to this share of itself, plus this share of the resolution.
_BLUR = 0.0015, 0.1
# The mains, the beat of a motor's magnetic pull, and a rectifier's ripple.
_ELECTRICAL_HZ = np.outer(MAINS_HZ, [1, 2, 6])


@dataclass(frozen=True)
class Kinematics:
    """A machine's fault orders and other frequencies, and how far its speed is trusted."""

    trust: Trust
    orders: FaultOrders | None = None
    other_frequencies: tuple[OtherFrequency, ...] = ()


@dataclass(frozen=True)
class Hypothesis:
    """One cause of impacts at `rate_hz`, with the shaft speed at which it fits best.

    `confirmed` says that a tachometer, or lines other than the series, give this speed. A
    `tentative` one rests on a speed too doubtful to name a part by. `name` is that of a listed
    frequency.
    """

    cause: ImpactCause
    rate_hz: float
    shaft_hz: float
    confirmed: bool = False
    score: float = 0.0
    name: str = ""
    tentative: bool = False

    @property
    def order(self) -> float:
        return self.rate_hz / self.shaft_hz

    @property
    def is_damage(self) -> bool:
        return self.cause not in get_args(Harmless)


def hypotheses_on(
    series: HarmonicSeries, speeds: Speeds, kinematics: Kinematics, thresholds: Thresholds
) -> list[Hypothesis]:
    """Every cause that could make this series, the best score first."""
    scorer = _Scorer(series, speeds, kinematics, thresholds)
    found = [*scorer.parts(), *scorer.other_bearing(), *scorer.machinery()]
    return sorted(found, key=lambda each: -each.score)


class _Scorer:
    """Scores the causes of one series at all trial speeds at once."""

    def __init__(
        self, series: HarmonicSeries, speeds: Speeds, kinematics: Kinematics, thresholds: Thresholds
    ) -> None:
        self._series, self._speeds, self._kinematics = series, speeds, kinematics
        self._thresholds = thresholds
        self._support = speeds.support(series.rate_hz)
        self._scores = speeds.prior + self._support
        self._borne_out = speeds.borne_out(self._support)
        self._orders = series.rate_hz / speeds.hz
        self._best = speeds.best(self._support)

    def parts(self) -> Iterator[Hypothesis]:
        """The races and the ball. With estimated orders, each in the design that fits it best."""
        designs = self._kinematics.orders.candidates if self._kinematics.orders else ()
        found = [each for orders in designs for each in self._parts_of(orders)]
        yield from {each.cause: each for each in sorted(found, key=lambda r: r.score)}.values()

    def _parts_of(self, orders: FaultOrders) -> Iterator[Hypothesis]:
        parts: tuple[Fault, ...] = ("inner", "outer", "ball")
        thresholds = self._thresholds
        for part in parts:
            misfit = np.log(self._orders / orders.of(part)) / thresholds.slip
            if not len(places := np.flatnonzero(np.abs(misfit) < 2)):
                continue
            gains = -(misfit[places] ** 2)
            sidebands: Floats = np.zeros(len(places))
            if modulation := orders.modulation(part):
                cost, worth = (
                    thresholds.inner_sidebands if part == "inner" else thresholds.ball_sidebands
                )
                sidebands = self._sidebands(modulation * self._speeds.hz[places])
                gains += worth * sidebands - cost
            at = int(np.argmax(self._scores[places] + gains))
            spaced = part == "inner" and sidebands[at] > thresholds.spacing_sidebands
            confirmed = bool(spaced or self._borne_out[places[at]])
            yield self._hypothesis(part, places[at], gains[at], confirmed=confirmed)

    def other_bearing(self) -> Iterator[Hypothesis]:
        """A bearing that is not known, or not the one that was given."""
        (low, high), thresholds = _ANY_BEARING_ORDERS, self._thresholds
        cost = (
            thresholds.unlisted_cost if self._kinematics.orders else thresholds.unknown_bearing_cost
        )
        fitting = self._speeds.likely & (self._orders > low) & (self._orders < high)
        yield from self._best_of("bearing", np.where(fitting, -cost, -np.inf))

    def machinery(self) -> Iterator[Hypothesis]:
        """The harmless causes: a belt, a whole order, the mains and the listed frequencies."""
        rate_hz, likely, thresholds = self._series.rate_hz, self._speeds.likely, self._thresholds
        slower = likely & (self._orders < _ANY_BEARING_ORDERS[0])
        costs = np.where(self._orders < _SLOW_BELT_ORDER, *thresholds.belt_costs)
        yield from self._best_of("belt", np.where(slower, -costs, -np.inf))
        yield from self._whole_orders()
        if np.any(np.abs(rate_hz / _ELECTRICAL_HZ - 1) < self._blur(rate_hz)):
            yield self._hypothesis("mains", self._best, thresholds.mains_gain)
        borne_out = likely & self._borne_out
        for other in self._kinematics.other_frequencies:
            # Vanes and teeth are counted. Anything else is known as well as a speed is.
            exact = other.unit == "orders" and float(other.value).is_integer()
            share = 2 * self._blur(rate_hz) + (0 if exact else SAME_SHAFT)
            listed = other.value * (self._speeds.hz if other.unit == "orders" else 1.0)
            fits = np.any([np.abs(rate_hz / (k * listed) - 1) < share for k in (1, 2)], axis=0)
            fits = fits & (borne_out if borne_out.any() else likely)
            gains = np.where(fits, thresholds.listed_gain, -np.inf)
            yield from self._best_of("listed", gains, other.name)

    def _blur(self, hz: float) -> float:
        """How well a line's frequency is known, as a share of it."""
        return _BLUR[0] + _BLUR[1] * self._speeds.stretch.envelopes.resolution_hz / hz

    def _whole_orders(self) -> Iterator[Hypothesis]:
        """Whatever strikes a whole number of times a turn: a loose part, vanes, teeth, poles."""
        speeds, rate_hz, thresholds = self._speeds, self._series.rate_hz, self._thresholds
        gains = np.full(len(speeds.hz), -np.inf)
        counts = np.arange(1, int(self._orders[0]) + 1)
        places = np.searchsorted(speeds.hz, rate_hz / counts)
        inside = places < len(speeds.hz)
        gains[places[inside]] = np.where(counts[inside] > 2, -thresholds.unlocked_cost, 0)
        if len(counts) and inside[0]:
            # If it is the shaft itself, its own lines are no more than should be there.
            own = speeds.support()[places[0]]
            gains[places[0]] = min(own, 2) if speeds.trust == "unknown" else own
        witnessed = self._borne_out[self._best] or speeds.trust != "stated"
        shaft_hz = speeds.hz[self._best] if witnessed else speeds.hint_hz
        count = round(rate_hz / shaft_hz)
        known = speeds.trust != "unknown" or self._borne_out[self._best]
        precision = self._blur(shaft_hz if witnessed else np.inf)
        if known and count > 2 and abs(rate_hz / (count * shaft_hz) - 1) < precision:
            gains[self._best] = thresholds.locked_gains[count > 5]
        yield from self._best_of("shaft", np.where(speeds.likely, gains, -np.inf))

    @cached_property
    def _own_lines(self) -> Lines:
        """The lines of the series' own envelope spectrum, among which are its sidebands."""
        spectra, envelope = self._speeds.stretch.envelopes, self._series.envelope
        top = int(3 * self._series.rate_hz / spectra.step_hz)
        lines = Lines.of(
            Spectrum(spectra.amplitudes[envelope : envelope + 1, :top], spectra.step_hz)
        )
        return self._speeds.without_knocks(lines)

    def _sidebands(self, spacings_hz: Floats) -> Floats:
        """For each spacing, how fully two harmonics have their sidebands, from 0 to 1."""
        carriers = self._series.rate_hz * np.array([1, 1, 2, 2])
        offsets = np.multiply.outer(np.outer(spacings_hz, [1, 2]), [-1, 1, -1, 1])
        present = np.minimum(self._own_lines.weight_at(carriers + offsets) / np.log(2), 1)
        return np.clip((present.sum(axis=-1).max(axis=-1) - 1) / 2, 0, 1)

    def _best_of(self, cause: ImpactCause, gains: Floats, name: str = "") -> Iterator[Hypothesis]:
        place = int(np.argmax(self._scores + gains))
        if np.isfinite(gains[place]):
            yield self._hypothesis(cause, place, gains[place], name)

    def _hypothesis(
        self,
        cause: ImpactCause,
        place: int,
        gain: float,
        name: str = "",
        *,
        confirmed: bool = False,
    ) -> Hypothesis:
        speeds = self._speeds
        confirmed = confirmed or bool(speeds.confirmed(self._support)[place])
        tentative = not (confirmed if speeds.trust == "unknown" else speeds.likely[place])
        shaft_hz, score = float(speeds.hz[place]), float(self._scores[place] + gain)
        return Hypothesis(cause, self._series.rate_hz, shaft_hz, confirmed, score, name, tentative)
