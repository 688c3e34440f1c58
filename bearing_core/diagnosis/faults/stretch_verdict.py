"""The verdict on one stretch: which impacts are strong enough, and which hypothesis holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.bearings import FAULTS, Fault, FaultOrders
from bearing_core.diagnosis.faults.harmonics import HARMONICS, HarmonicSeries, depth_at, find_series
from bearing_core.diagnosis.faults.hypotheses import Hypothesis, Kinematics, hypotheses_on
from bearing_core.diagnosis.faults.knocks import Bursts, find_knocks
from bearing_core.diagnosis.faults.speeds import SAME_SHAFT, Speeds
from bearing_core.diagnosis.faults.verdict import Cause, Evidence, Verdict
from bearing_core.diagnosis.thresholds import HIGH, MEDIUM, Thresholds
from bearing_core.signal.envelope import EnvelopeSpectrum
from bearing_core.signal.stretches import Stretch

# Two rates are one line within this share of the resolution, plus this share of the rate.
_SAME_LINE = 0.4, 0.003
# A series' sidebands are looked for this many shaft orders, and cage orders, to each side.
_SHAFT_SIDEBANDS, _CAGE_SIDEBANDS = np.arange(-6, 7), np.arange(-3, 4)
# A strength that is capped stays under its cap when a page rounds it to one decimal.
_ROUNDING = 0.06


@dataclass(frozen=True, eq=False)
class Impacts:
    """The harmonic series, knocks and bursts of one stretch, whatever its bearing is."""

    stretch: Stretch
    series: list[HarmonicSeries]
    knocks: HarmonicSeries | None
    bursts: Bursts | None

    @classmethod
    def of(cls, stretch: Stretch, thresholds: Thresholds) -> "Impacts":
        return cls(stretch, find_series(stretch, thresholds), *find_knocks(stretch, thresholds))


def judge_stretch(impacts: Impacts, kinematics: Kinematics, thresholds: Thresholds) -> Verdict:
    return _Judge(impacts, kinematics, thresholds).verdict()


@dataclass(frozen=True)
class _Explained:
    """A series, and the hypotheses that fit it, the best first."""

    series: HarmonicSeries
    strength: float
    fits: list[Hypothesis]

    @property
    def is_contested(self) -> bool:
        return not all(each.is_damage for each in self.fits)

    @property
    def part(self) -> Fault | None:
        """The best hypothesis's part, if nothing else fits but a bearing that nobody listed."""
        best, *rest = self.fits
        settled = not best.tentative and all(each.cause == "bearing" for each in rest)
        return next((part for part in FAULTS if settled and part == best.cause), None)


class _Judge:
    """Explains a stretch's series from the loudest down, and stops at the first that is damage."""

    def __init__(self, impacts: Impacts, kinematics: Kinematics, thresholds: Thresholds) -> None:
        self._impacts, self._stretch = impacts, impacts.stretch
        self._kinematics, self._thresholds = kinematics, thresholds
        self._speeds = Speeds(self._stretch, kinematics.trust, impacts.knocks, thresholds)
        self._doubt = thresholds.unknown_speed_factor if kinematics.trust == "unknown" else 1.0
        self._strong = self._strong_series()

    def verdict(self) -> Verdict:
        harmless: list[_Explained] = []
        for series, strength in self._strong:
            if any(self._is_sideband(series, each) for each in harmless):
                continue
            if (found := self._explain(series, strength, self._speeds)) is None:
                continue
            if damage := self._as_damage(found):
                return self._damaged(found, damage)
            if series.whitened:
                harmless.append(found)
        return self._unexplained(harmless) or self._from_bursts() or self._without_damage(harmless)

    def _strength(self, series: HarmonicSeries) -> float:
        """The least of a series' measures over their thresholds. Damage takes 1 or more."""
        thresholds = self._thresholds
        return min(
            series.height / thresholds.height,
            series.depth / (thresholds.depth if series.whitened else thresholds.raw_depth),
            series.loudness / (thresholds.loudness * self._doubt**0.5),
            1 + MEDIUM * (series.contrast - thresholds.contrast),
        )

    def _strong_series(self) -> list[tuple[HarmonicSeries, float]]:
        """Each rate that is strong enough, once: in its loudest envelope, at its best strength."""
        found: list[tuple[HarmonicSeries, float]] = []
        passing = [(each, self._strength(each)) for each in self._impacts.series]
        passing = [(each, own) for each, own in passing if own >= 1 and not self._is_knocks(each)]
        for series, _ in passing:
            if not any(self._same(series.rate_hz, known.rate_hz) for known, _ in found):
                alike = [own for each, own in passing if self._same(each.rate_hz, series.rate_hz)]
                found.append((series, max(alike)))
        return found

    def _is_knocks(self, series: HarmonicSeries) -> bool:
        """Whether a series is only a harmonic of slow knocks that stands a little higher."""
        knocks = self._impacts.knocks
        if not knocks or series.contrast >= self._thresholds.contrast_among_knocks:
            return False
        count = round(series.rate_hz / knocks.rate_hz)
        return count > 1 and self._same(series.rate_hz, count * knocks.rate_hz)

    def _same(self, one_hz: float, other_hz: float | Floats) -> bool:
        reach = _SAME_LINE[0] * self._stretch.envelopes.resolution_hz + _SAME_LINE[1] * one_hz
        return bool(np.any(np.abs(one_hz - other_hz) < reach))

    def _explain(
        self, series: HarmonicSeries, strength: float, speeds: Speeds
    ) -> _Explained | None:
        thresholds = self._thresholds
        if not (found := hypotheses_on(series, speeds, self._kinematics, thresholds)):
            return None
        fits = [each for each in found if each.score >= found[0].score - thresholds.margin]
        return _Explained(series, strength, fits)

    def _as_damage(self, found: _Explained) -> Hypothesis | None:
        """The best hypothesis of damage, unless a harmless one is clearly better, or it is weak."""
        first = found.fits[0]
        if not found.series.whitened:
            # A raw envelope cannot tell impacts from beats, so only a race's exact rate will do.
            return first if first.cause in {"inner", "outer"} and not found.is_contested else None
        if found.is_contested and found.strength < MEDIUM:
            return None
        least = first.score - self._thresholds.harmless_lead
        return next((each for each in found.fits if each.is_damage and each.score >= least), None)

    def _is_sideband(self, series: HarmonicSeries, of: _Explained) -> bool:
        """Whether a series lies on a louder one's harmonics or their sidebands."""
        best, bearing = of.fits[0], self._kinematics.orders
        if best.cause == "belt":
            return False
        orders = _SHAFT_SIDEBANDS
        if bearing and best.is_damage:
            orders = np.r_[orders, bearing.cage * _CAGE_SIDEBANDS]
        family = np.add.outer(best.rate_hz * np.arange(1, 3), best.shaft_hz * orders)
        own = depth_at(self._stretch.envelopes, series.envelope, best.rate_hz)
        is_related = self._same(series.rate_hz, np.abs(family))
        return is_related and series.depth < self._thresholds.sideband_limit * own

    def _damaged(self, first: _Explained, at: Hypothesis) -> Verdict:
        part = first.part
        named: dict[Cause, _Explained] = (
            self._with_second(first, part, at) if part else {"bearing": first}
        )
        fits = [each for each in first.fits if each.cause != "bearing" or each is at]
        if not part:
            # A speed that is one of several, or that only a part's rate suggests, is a guess.
            agreed = all(abs(each.shaft_hz / at.shaft_hz - 1) < SAME_SHAFT for each in fits)
            at = at if agreed and self._kinematics.trust != "unknown" else self._shaft(first.series)
        # Confidence is no higher than what the answer rests on.
        most = MEDIUM if first.is_contested else HIGH if part and not at.confirmed else np.inf
        evidence = [
            self._evidence(name, each.series, each.strength, at, most)
            for name, each in named.items()
        ]
        return replace(
            self._verdict(at, evidence, first.series.rate_hz),
            faults=tuple(each for each in FAULTS if each in named),
            damaged=True,
            alternatives=() if part else tuple(fits),
        )

    def _with_second(
        self, first: _Explained, part: Fault, at: Hypothesis
    ) -> dict[Cause, _Explained]:
        """The first part, and any other whose series fits at the same speed."""
        named: dict[Cause, _Explained] = {part: first}
        thresholds, least = self._thresholds, self._thresholds.second_strength
        settled = Speeds(self._stretch, "measured", self._impacts.knocks, thresholds, at.shaft_hz)
        for series, strength in self._strong:
            if not series.whitened or any(self._is_sideband(series, e) for e in named.values()):
                continue
            found = self._explain(series, strength, settled) if strength >= least else None
            if found and (other := found.part):
                named.setdefault(other, found)
        return named

    def _unexplained(self, harmless: Sequence[_Explained]) -> Verdict | None:
        """Undecided damage, for strong impacts whose harmless cause rests on a guessed speed."""
        if self._kinematics.trust != "unknown":
            return None
        for found in harmless:
            best, rate_hz = found.fits[0], found.series.rate_hz
            if best.confirmed or best.cause in {"mains", "listed"} or found.strength < MEDIUM:
                continue
            at = replace(self._shaft(found.series), confirmed=False)
            evidence = self._evidence("bearing", found.series, found.strength, at, MEDIUM)
            fits = [
                replace(best, cause="bearing"),
                *(e for e in found.fits if e.cause != "bearing"),
            ]
            verdict = self._verdict(at, [evidence], rate_hz)
            return replace(verdict, damaged=True, alternatives=tuple(fits))
        return None

    def _from_bursts(self) -> Verdict | None:
        """Undecided damage, if irregular impacts come in strong enough bursts."""
        if (bursts := self._impacts.bursts) is None:
            return None
        thresholds = self._thresholds
        strength = min(bursts.excess / thresholds.excess, bursts.bunching / thresholds.bunching)
        if strength < 1:
            return None
        at, series = self._shaft(), HarmonicSeries(bursts.envelope, bursts.rate_hz, bursts.excess)
        evidence = replace(self._evidence("bearing", series, strength, at, MEDIUM), steady=False)
        return replace(self._verdict(at, [evidence], bursts.rate_hz), damaged=True)

    def _without_damage(self, harmless: list[_Explained]) -> Verdict:
        """The verdict where no series is damage. Slow knocks may still be the cage."""
        at, knocks = self._shaft(), self._impacts.knocks
        if knocks and (strength := self._strength(knocks)) >= 1:
            found = self._explain(knocks, strength, self._speeds)
            harmless = [found, *harmless] if found else harmless
        if not harmless:
            return self._verdict(at, [], None)
        first, orders, slip = harmless[0], self._kinematics.orders, self._thresholds.slip
        fits, rate_hz = first.fits, first.series.rate_hz
        off = abs(fits[0].order / orders.cage - 1) if orders and fits[0].cause == "belt" else np.inf
        # Nothing in the signal tells a cage from a belt, but a list that has no such belt does.
        if off < slip and self._kinematics.other_frequencies:
            evidence = self._evidence("cage", first.series, first.strength, at, HIGH)
            return replace(self._verdict(at, [evidence], rate_hz), faults=("cage",), damaged=True)
        if off < 2 * slip:
            fits = [*fits, replace(fits[0], cause="cage")]
        shown = self._evidence("other", first.series, 0.0, at)
        return replace(self._verdict(at, [shown], rate_hz), alternatives=tuple(fits))

    def _shaft(self, besides: HarmonicSeries | None = None) -> Hypothesis:
        """The speed that the shaft's lines give, whatever makes the impacts."""
        speeds = self._speeds
        support = speeds.support(besides.rate_hz if besides else None)
        best = speeds.best(support)
        return Hypothesis(
            "shaft", 0.0, float(speeds.hz[best]), bool(speeds.confirmed(support)[best])
        )

    def _verdict(self, at: Hypothesis, leading: list[Evidence], impact_hz: float | None) -> Verdict:
        """A verdict with the speed, the leading evidence, and then that for every other part."""
        shaft_hz, orders, rest = self._speed(at), self._kinematics.orders, []
        if orders and shaft_hz:
            at = replace(at, shaft_hz=shaft_hz)
            for part in (part for part in FAULTS if part not in [each.fault for each in leading]):
                series, strength = self._faint(orders.of(part) * shaft_hz)
                rest.append(self._evidence(part, series, strength, at, 1))
        profile = self._stretch.profile
        return Verdict(
            evidence=(*leading, *sorted(rest, key=lambda each: -each.strength)),
            impact_hz=impact_hz,
            impact_order=impact_hz / shaft_hz if impact_hz and shaft_hz else None,
            rpm=60 * shaft_hz if shaft_hz else None,
            speed_confirmed=at.confirmed,
            drift=profile.drift if profile.varies else 0.0,
            span_s=self._stretch.span_s,
        )

    def _speed(self, at: Hypothesis) -> float | None:
        """The measured or stated speed, unless lines or the named part call for another."""
        trust, hint_hz = self._speeds.trust, self._speeds.hint_hz
        off = abs(at.shaft_hz / hint_hz - 1)
        if trust == "unknown":
            return at.shaft_hz if at.confirmed else None
        if trust != "stated" and off < SAME_SHAFT / 2:
            return hint_hz
        return at.shaft_hz if at.confirmed or (at.cause in FAULTS and off > SAME_SHAFT) else hint_hz

    def _faint(self, hz: float) -> tuple[HarmonicSeries, float]:
        """The best series near a fault frequency and its strength, or else an empty one."""
        every = self._impacts.series
        if not (
            near := [each for each in every if abs(each.rate_hz / hz - 1) < self._thresholds.slip]
        ):
            return HarmonicSeries(every[0].envelope if every else 0, hz), 0.0
        best = max(near, key=self._strength)
        return best, max(self._strength(best), 0)

    def _evidence(
        self,
        cause: Cause,
        series: HarmonicSeries,
        strength: float,
        at: Hypothesis,
        cap: float = np.inf,
    ) -> Evidence:
        stretch, harmonics = self._stretch, series.rate_hz * HARMONICS
        row, band_hz, whitened = stretch.demodulated.sources[series.envelope]
        # A copy of one row, since thousands of verdicts may be kept.
        amplitudes = stretch.envelopes.amplitudes[series.envelope].copy()
        offsets = at.shaft_hz * _sideband_orders(cause, self._kinematics.orders)
        return Evidence(
            fault=cause,
            channel=stretch.rows[row],
            spectrum=EnvelopeSpectrum(amplitudes, stretch.envelopes.step_hz, band_hz, whitened),
            profile=stretch.profile,
            harmonics_hz=tuple(harmonics.tolist()),
            sidebands_hz=tuple(np.add.outer(harmonics, offsets).ravel().tolist()),
            height=series.height,
            depth=series.depth,
            strength=min(strength, cap - _ROUNDING),
            signal_strength=strength,
        )


def _sideband_orders(cause: Cause, orders: FaultOrders | None) -> Floats:
    spacing = orders and next((orders.modulation(part) for part in FAULTS if part == cause), None)
    return np.array([-spacing, spacing] if spacing else [])
