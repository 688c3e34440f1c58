"""The verdict on a recording: its faults, their evidence, and the same in words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from bearing_core.bearings import PART_NAMES, Fault
from bearing_core.diagnosis.faults.hypotheses import Hypothesis
from bearing_core.diagnosis.faults.speeds import SAME_SHAFT
from bearing_core.diagnosis.faults.wording import may_be
from bearing_core.diagnosis.rotor import RotorFault, RotorVerdict
from bearing_core.diagnosis.thresholds import HIGH, MEDIUM
from bearing_core.signal.envelope import Band, EnvelopeSpectrum
from bearing_core.signal.quality import ADVICE, Quality
from bearing_core.signal.speed import NOTABLE_DRIFT, SpeedProfile
from bearing_core.signal.vibration import Vibration
from bearing_core.words import listed

# A part; "bearing" for damage whose part is undecided; "other" for impacts that are not damage.
Cause = Literal["inner", "outer", "ball", "cage", "bearing", "other"]
Span = tuple[float, float]

NOT_HEALTHY = "That does not prove the bearing healthy."
UNDECIDED = "Bearing damage"
TITLES: dict[str, str] = {**PART_NAMES, "bearing": UNDECIDED.lower(), "other": "other impacts"}  # type: ignore[dict-item]
_MOST_SPANS_LISTED = 3
# From this strength, lines that are not damage are worth a sentence.
_FAINT = 0.7
# A fault order within this share of a whole number could be vanes or teeth.
_NEAR_WHOLE = 0.025


def grade(strength: float) -> str:
    """The confidence that a strength of 1 or more gives. It says nothing of severity."""
    return "high" if strength >= HIGH else "medium" if strength >= MEDIUM else "low"


def named(faults: Sequence[Fault], damaged: bool, rotor_faults: Sequence[RotorFault]) -> str:
    """The causes in a few words, or nothing if there are none."""
    parts = " and ".join(PART_NAMES[fault] for fault in faults) or UNDECIDED * damaged
    return ", ".join(filter(None, [parts, " and ".join(rotor_faults)])).capitalize()


def fault_code(faults: Sequence[Fault], damaged: bool, searched: bool) -> str:
    return "+".join(faults) or ("bearing" if damaged else "none" if searched else "unknown")


@dataclass(frozen=True, eq=False)
class Evidence:
    """The lines of one cause, in the envelope spectrum that shows them best.

    `channel` is a row of the samples, and `profile` the speed by which they were resampled.
    `height` is the peak-to-noise ratio and `depth` the modulation depth. Where no lines were found,
    `strength` is 0 and the marks show where they would be. Impacts that are not `steady` have no
    lines: `height` is then their envelope's noise over a Gaussian signal's. `strength` is
    `signal_strength`, held down where the cause or the speed is in doubt.
    """

    fault: Cause
    channel: int
    spectrum: EnvelopeSpectrum
    profile: SpeedProfile | None
    harmonics_hz: tuple[float, ...]
    sidebands_hz: tuple[float, ...]
    height: float
    depth: float
    strength: float
    signal_strength: float
    steady: bool = True

    @property
    def title(self) -> str:
        return TITLES[self.fault].capitalize()


@dataclass(frozen=True, eq=False)
class Verdict:
    """What a recording shows of its bearing, its rotor and the measurement itself.

    `damaged` says that bearing damage is evident, and `faults` names the parts that are decided.

    `evidence` begins with what was found, and goes on with every other part of a known bearing. It
    is from the stretch `span_s`. `found_s` says when the damage shows, if not throughout.
    `impact_hz` is the rate of the leading impacts there, and `alternatives` are the hypotheses that
    fit them, where no part is named. `rpm` is the mean speed: from a tachometer or the shaft's
    lines if `speed_confirmed`. `drift` is its change as a share, negative if it fell.

    `obstacle` says why nothing is known of the bearing, and `known` is false if that is for lack of
    metadata. `needed_fs` is the sampling rate that it would take, if its own is too slow.

    Damage is `weak` if it has low confidence and is not impulsive. Beside peers it is then either
    so many times `louder` in the high band, or only a `trace`.
    """

    faults: tuple[Fault, ...] = ()
    damaged: bool = False
    evidence: tuple[Evidence, ...] = ()
    impact_hz: float | None = None
    impact_order: float | None = None
    alternatives: tuple[Hypothesis, ...] = ()
    rpm: float | None = None
    stated_rpm: float | None = None
    speed_confirmed: bool = False
    drift: float = 0.0
    span_s: Span | None = None
    found_s: tuple[Span, ...] = ()
    quality: Quality = field(default_factory=Quality)
    obstacle: str | None = None
    known: bool = True
    needed_fs: float | None = None
    weak: bool = False
    louder: float | None = None
    trace: bool = False
    caveat: str | None = None  # that the bearing's orders are estimated
    vibration: Vibration | None = None
    rotor_verdict: RotorVerdict = field(default_factory=RotorVerdict)

    @property
    def fault(self) -> str:
        """`inner`, `outer`, `ball`, `cage`, several joined by +, `bearing`, `none`, `unknown`."""
        return fault_code(self.faults, self.damaged, not self.obstacle)

    @property
    def damage(self) -> tuple[Cause, ...]:
        """The damaged parts, or `bearing` if the part is undecided. Empty without damage."""
        return self.faults or (("bearing",) if self.damaged else ())

    @property
    def name(self) -> str:
        if causes := named(self.faults, self.damaged, self.rotor_faults):
            return causes
        if self.obstacle:
            return "Dead sensor" if "dead" in self.quality.flaws else "Not searched"
        return "Trace" if self.trace else "No fault found"

    @property
    def rotor(self) -> str:
        """`unbalance`, `misalignment`, `looseness`, several joined by +, `none`, `unknown`."""
        return self.rotor_verdict.code

    @property
    def rotor_faults(self) -> tuple[RotorFault, ...]:
        return self.rotor_verdict.faults

    @property
    def has_fault(self) -> bool:
        return self.damaged or bool(self.rotor_faults)

    @property
    def velocity_mm_s(self) -> float | None:
        """The rms of the roughest channel. None without a unit that gives it."""
        return self.vibration.velocity_mm_s if self.vibration else None

    @property
    def strength(self) -> float:
        """The leading evidence, as a multiple of what reporting damage takes."""
        return self.evidence[0].strength if self.evidence else 0.0

    @property
    def confidence(self) -> str | None:
        """`low`, `medium` or `high`, where there is damage."""
        return grade(self.strength) if self.damaged else None

    @property
    def band_hz(self) -> Band | None:
        """The band whose envelope shows the damage."""
        return self.evidence[0].spectrum.band_hz if self.damaged else None

    def without_spectra(self) -> "Verdict":
        """A copy without the curves, small enough to keep for thousands of recordings."""
        bare = [
            replace(each, spectrum=replace(each.spectrum, amplitudes=np.empty(0)), profile=None)
            for each in self.evidence
        ]
        return replace(self, evidence=tuple(bare))

    @property
    def reading(self) -> str:
        """The answer and its grounds in words. `quality.advice()` has the measurement's flaws."""
        bearing = [self.obstacle] if self.obstacle else [*self._bearing(), *self._when()]
        rotor = [self.rotor_verdict.reading] if self.rotor_faults else []
        first = [*bearing, *rotor] if self.damaged else [*rotor, *bearing]
        remarks = [] if self.obstacle else [*self._speed(), *filter(None, [self.caveat])]
        return " ".join([*first, *remarks])

    def _bearing(self) -> list[str]:
        if self.trace:
            return [self._trace()]
        if self.damaged:
            return [*self._damage_sentences(), *self._beside_peers()]
        # An unbalance or a misalignment itself modulates the signal once or twice a turn.
        if self.alternatives and not (self.rotor_faults and self.alternatives[0].cause == "shaft"):
            strikes = f"Something strikes at {self.impact_hz:,.1f} Hz."
            causes = may_be(self.alternatives, self.rpm)
            return ["No bearing fault is named.", strikes, *causes, NOT_HEALTHY]
        what = "bearing fault" if self.rotor_faults else "fault"
        sentences = [f"No {what} signature found. {NOT_HEALTHY}"]
        if self.strength >= _FAINT:
            part = self.evidence[0].title.lower()
            sentences.append(f"Faint {part} lines are there, as in many sound bearings.")
        return sentences

    def _damage_sentences(self) -> list[str]:
        if self.faults:
            return [_lines(each) for each in self.evidence[: len(self.faults)]]
        first, head = self.evidence[0], f"{UNDECIDED}, part undecided"
        if first.steady:
            return [_lines(first, head), *may_be(self.alternatives, self.rpm)]
        return [
            f"{head}: {self.confidence} confidence. Irregular impacts come in bursts, most of all "
            f"at {self.impact_hz:,.1f} Hz. A damaged ball or dirt does that, and so can knocks "
            "from outside."
        ]

    def _beside_peers(self) -> list[str]:
        if self.louder:
            return [f"Above 1 kHz it is {self.louder:,.1f} times as loud as its peers."]
        doubt = "Sound bearings can show as much: compare another recording at this speed."
        return [doubt] if self.weak else []

    def _trace(self) -> str:
        first = self.evidence[0]
        what = f"weak {first.title.lower()} lines" if first.fault in PART_NAMES else "weak lines"
        return (
            f"A trace: {what if first.steady else 'weak, irregular impacts'} at "
            f"{self.impact_hz:,.1f} Hz, as many sound bearings have. The signal is neither "
            "impulsive nor louder than its peers. Watch whether they grow."
        )

    def _when(self) -> list[str]:
        spans = [f"from {start:,.0f} to {stop:,.0f} s" for start, stop in self.found_s]
        if (more := len(spans) - _MOST_SPANS_LISTED) > 1:
            spans[_MOST_SPANS_LISTED:] = [f"{more} more times"]
        return [f"It shows {' and '.join(spans)}."] if spans else []

    def _speed(self) -> list[str]:
        sentences = []
        if abs(self.drift) >= NOTABLE_DRIFT:
            change = "rose" if self.drift > 0 else "fell"
            sentences.append(f"The speed {change} by {abs(self.drift):.1%}, which was allowed for.")
        if self.rpm is None:
            return [*sentences, "The speed is not known. Give it, and more can be said."]
        if self.stated_rpm is None:
            sentences.append(f"The signal suggests a speed of {self.rpm:,.0f} rpm.")
        elif abs(self.rpm / self.stated_rpm - 1) > SAME_SHAFT:
            basis = "The signal gives" if self.speed_confirmed else "This takes"
            stated = f"not the stated {self.stated_rpm:,.0f}"
            sentences.append(f"{basis} a speed of {self.rpm:,.0f} rpm, {stated}.")
        if not self.speed_confirmed:
            sentences.append("The shaft's own lines do not confirm the speed, so check it.")
            order = self.impact_order
            if self.faults and order and abs(round(order) / order - 1) < _NEAR_WHOLE:
                sentences.append(
                    f"Anything that strikes {round(order)} times a turn could look the same."
                )
        return sentences


def damage_in(verdicts: Iterable[Verdict]) -> list[str]:
    """The names of all the damage that any of the verdicts has."""
    found = {cause for verdict in verdicts for cause in verdict.damage}
    return [title for cause, title in TITLES.items() if cause in found]


def measurement_warnings(verdicts: Mapping[str, Verdict]) -> list[str]:
    """For each flaw, the recordings that have it and what to do."""
    return [
        f"{listed(files)}: {advice}"
        for flaw, advice in ADVICE.items()
        if (files := [file for file, each in verdicts.items() if flaw in each.quality.flaws])
    ]


def _lines(evidence: Evidence, head: str | None = None) -> str:
    return (
        f"{head or evidence.title}: {grade(evidence.strength)} confidence. Lines at "
        f"{evidence.harmonics_hz[0]:,.1f} Hz and its harmonics stand {evidence.height:,.0f} times "
        "above the noise."
    )
