"""One verdict on a recording, from those on its stretches."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.bearings import FAULTS
from bearing_core.diagnosis.faults.hypotheses import Hypothesis
from bearing_core.diagnosis.faults.speeds import SAME_SHAFT
from bearing_core.diagnosis.faults.verdict import Span, Verdict
from bearing_core.diagnosis.thresholds import Thresholds


class VerdictTally:
    """The verdicts on a recording's stretches, added in time order and then combined.

    Only the most informative verdict for each fault keeps its spectra.
    """

    def __init__(self, stated_rpm: float | None, measured: bool, thresholds: Thresholds) -> None:
        self._stated_rpm, self._measured, self._thresholds = stated_rpm, measured, thresholds
        self._found: list[Verdict] = []
        self._examples: dict[str, Verdict] = {}

    def add(self, verdict: Verdict) -> None:
        self._found.append(verdict.without_spectra())
        rival = self._examples.get(verdict.fault, verdict)
        self._examples[verdict.fault] = max(verdict, rival, key=_informativeness)

    def verdict(self) -> Verdict | None:
        """The damage that lasts, with the parts that half of the damaged stretches name."""
        if not self._found:
            return None
        if not self._is_lasting():
            return self._with_speed(self._examples["none"])
        damaged = [each for each in self._found if each.damaged]
        examples = [each for each in self._examples.values() if each.damaged]
        votes = Counter(part for each in damaged for part in each.faults)
        parts = tuple(part for part in FAULTS if 2 * votes[part] >= len(damaged))
        fitting = [each for each in examples if set(each.faults) <= set(parts)]
        if len(parts) > 1 and not any(each.faults == parts for each in fitting):
            fitting = []  # they were never seen together, so one thing was taken in two ways
        if fitting:
            best = max(fitting, key=lambda each: (len(each.faults), each.strength))
        else:
            best = _undecided(examples)
        return replace(self._with_speed(best), found_s=_spans(self._found))

    def _is_lasting(self) -> bool:
        """Whether damage is too strong or too frequent to be chance."""
        thresholds, hits = self._thresholds, [each.damaged for each in self._found]
        if not any(hits):
            return False
        runs = np.convolve(hits, np.ones(thresholds.lasting_run))
        clear = any(
            each.damaged and each.strength >= thresholds.beyond_doubt for each in self._found
        )
        return bool(
            clear
            or np.mean(hits) >= thresholds.lasting_share
            or runs.max() >= thresholds.lasting_run
        )

    def _with_speed(self, verdict: Verdict) -> Verdict:
        """The verdict with the recording's mean speed and drift, where the stretches agree."""
        alike = [each for each in self._found if each.fault == verdict.fault or self._measured]
        alike = alike or [verdict]
        confirmed = [each for each in alike if each.speed_confirmed]
        if len(confirmed) == len(alike) and (self._measured or _join_up(confirmed)):
            ends = _ends(confirmed)
            rpm = float(np.mean([each.rpm or 0 for each in confirmed]))
            return _at_speed(verdict, rpm, float(ends[-1, 1] - ends[0, 0]) / rpm)
        if len(alike) == 1:
            return verdict
        # A speed that jumps between stretches was mistaken in some of them.
        agreeing = [each.rpm or 0 for each in confirmed if _agree(each.rpm, verdict.rpm)]
        if 2 * len(agreeing) > len(alike):
            return _at_speed(verdict, float(np.mean(agreeing)), 0.0)
        # A part's rate gives a speed of its own, which is then said to be assumed.
        assumed = verdict.rpm if verdict.faults else self._stated_rpm
        order = verdict.impact_order if _agree(assumed, verdict.rpm) else None
        return replace(verdict, rpm=assumed, speed_confirmed=False, drift=0.0, impact_order=order)


def _informativeness(verdict: Verdict) -> tuple[bool, bool, float]:
    """A sort key: strength, and without damage first a confirmed speed and other impacts."""
    if verdict.damaged:
        return True, True, verdict.strength
    return verdict.speed_confirmed, bool(verdict.alternatives), verdict.strength


def _agree(rpm: float | None, other: float | None) -> bool:
    return bool(rpm and other and abs(rpm / other - 1) < SAME_SHAFT)


def _ends(verdicts: Sequence[Verdict]) -> Floats:
    """The speed at the start and at the end of each stretch: (n_stretches, 2)."""
    speeds, drifts = np.array([(each.rpm, each.drift) for each in verdicts]).T
    return speeds[:, None] * (1 + np.outer(drifts, [-1 / 2, 1 / 2]))


def _join_up(verdicts: Sequence[Verdict]) -> bool:
    ends = _ends(verdicts)
    return all(map(_agree, ends[:-1, 1], ends[1:, 0]))


def _at_speed(verdict: Verdict, rpm: float, drift: float) -> Verdict:
    """The verdict at the recording's confirmed speed. Its hypotheses keep their orders."""
    scale = rpm / (verdict.rpm or rpm)
    alternatives = tuple(
        replace(each, rate_hz=scale * each.rate_hz, shaft_hz=scale * each.shaft_hz)
        for each in verdict.alternatives
    )
    return replace(verdict, rpm=rpm, drift=drift, speed_confirmed=True, alternatives=alternatives)


def _undecided(examples: Sequence[Verdict]) -> Verdict:
    """Damage with no part named, because different stretches named different parts."""
    verdict = max(examples, key=lambda each: each.strength)
    first = replace(verdict.evidence[0], fault="bearing", sidebands_hz=())
    named = {
        part: Hypothesis(part, each.impact_hz or 0, (each.rpm or 0) / 60)
        for each in examples
        for part in each.faults
    }
    return replace(
        verdict,
        faults=(),
        evidence=(first, *verdict.evidence[max(1, len(verdict.faults)) :]),
        alternatives=tuple(named.values()),
    )


def _spans(found: Sequence[Verdict]) -> tuple[Span, ...]:
    """The spans of time that show damage, or none if all of the recording does."""
    spans: list[Span] = []
    for before, each in zip([None, *found], found, strict=False):
        if each.damaged and each.span_s:
            start = spans.pop()[0] if before and before.damaged else each.span_s[0]
            spans.append((start, each.span_s[1]))
    return () if all(each.damaged for each in found) else tuple(spans)
