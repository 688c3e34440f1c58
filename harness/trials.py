"""Naming under many sets of thresholds, with each recording demodulated once."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from bearing_core.diagnosis.faults.peers import peers_of
from bearing_core.diagnosis.faults.search import Search
from bearing_core.diagnosis.faults.stretch_verdict import Impacts
from bearing_core.diagnosis.thresholds import THRESHOLDS
from bearing_core.recordings import Recording
from harness import naming as cases

# A wrong answer costs far more than an undecided one.
WORTH = {
    **{"right": 1.0, "undecided": 0.5, "missed": 0.0, "wrong": -5.0, "accused": -5.0},
    **{"speed right": 0.25, "speed wrong": -5.0, "false drift": -1.0},
    **{"rotor right": 1.0, "rotor wrong": -5.0, "cleared unseen": -1.0, "sound unknown": -1.0},
}
_OF_PEERS = {"louder", "quiet_share", "healthy_peers", "rotor_rise", "rotor_rise_over_sound"}
# A stated speed is a nominal one, and a motor slips.
_SPEED_DOUBT = 0.04
# Its inner race's line falls from 1,690 to 1,490 rpm, quarter by quarter, whatever CWRU states.
_COASTING = "174.mat"


@dataclass(frozen=True)
class Case:
    """A recording as it is searched, and its true speed, `steady` unless it was made to drift."""

    recording: Recording
    rpm: float | None
    steady: bool = True
    seen: dict = field(default_factory=dict, compare=False)


class _Watched:
    """The product's thresholds, noting which are asked for."""

    def __init__(self):
        self.asked = set()

    def __getattr__(self, name):
        self.asked.add(name)
        return getattr(THRESHOLDS, name)


def verdicts(recording, trials, *, screened=False):
    """The product's verdict, and then that with each trial's changes to the thresholds.

    If `screened`, trials that change nothing when made together are not made one by one.
    """
    search, finding, judging = Search(recording), _Watched(), _Watched()
    stretches = list(search.stretches())
    found = [Impacts.of(each, finding) for each in stretches]
    usual = search.verdicts(found, [recording.orders], judging)[0].without_spectra()

    def tried(changes):
        thresholds, own = replace(THRESHOLDS, **changes), found
        if finding.asked & changes.keys():
            own = [Impacts.of(each, thresholds) for each in stretches]
        same = all(
            (a.series, a.knocks, a.bursts) == (b.series, b.knocks, b.bursts)
            for a, b in zip(own, found, strict=True)
        )
        if same and not judging.asked & changes.keys():
            return usual
        return search.verdicts(own, [recording.orders], thresholds)[0].without_spectra()

    def by_halves(some):
        verdict = tried({name: value for each in some for name, value in each.items()})
        if len(some) < 2:
            return [verdict] * len(some)
        if _gist(verdict) == _gist(usual):
            return [usual] * len(some)
        return by_halves(some[: len(some) // 2]) + by_halves(some[len(some) // 2 :])

    return [usual, *(by_halves(trials) if screened else map(tried, trials))]


def _gist(verdict):
    speed = verdict.speed_confirmed and round(np.log(verdict.rpm) / _SPEED_DOUBT)
    return verdict.fault, verdict.rotor, verdict.weak, speed, round(verdict.drift, 2)


def judged(group, trials=(), *, screened=False):
    """For the product and for each trial, the verdicts on a set of cases beside their peers."""
    recordings = [as_given(each.recording) for each in group]
    by_case = [_kept(each, trials, screened) for each in group]
    by_trial = zip(*by_case, strict=True)
    return [
        together(recordings, found, replace(THRESHOLDS, **changes))
        for changes, found in zip([{}, *trials], by_trial, strict=True)
    ]


def _kept(case, trials, screened):
    """The same as `verdicts`, with none worked out twice."""
    keys = [
        frozenset(
            (name, value)
            for name, value in changes.items()
            if name not in _OF_PEERS and value != getattr(THRESHOLDS, name)
        )
        for changes in [{}, *trials]
    ]
    if new := [key for key in dict.fromkeys(keys) if key not in case.seen]:
        changed = [key for key in new if key]
        found = verdicts(case.recording, [dict(key) for key in changed], screened=screened)
        case.seen.update(zip([frozenset(), *changed], found, strict=True))
    return [case.seen[key] for key in keys]


def as_given(recording):
    """Without its true fault, which would tell the healthy class."""
    return replace(recording, label=recording.tags.get("class"))


def together(recordings, found, thresholds=THRESHOLDS):
    references = peers_of(recordings, found, thresholds=thresholds)
    return [each.judge(verdict) for each, verdict in zip(references, found, strict=True)]


def outcomes(case, verdict):
    """All that is right and wrong in a verdict, in the words of `WORTH`."""
    recording = case.recording
    if recording.label != "none":
        yield cases.outcome(recording.label, verdict.fault)
        if verdict.fault == "none" and recording.tags.get("resampled"):
            yield "cleared unseen"
    else:
        yield "accused" if verdict.damaged else "sound unknown" if verdict.obstacle else "sound"
    if verdict.trace:
        yield "trace"
    if verdict.speed_confirmed and case.rpm:
        yield "speed right" if abs(verdict.rpm / case.rpm - 1) < _SPEED_DOUBT else "speed wrong"
    if case.steady and "The speed rose" in verdict.reading.replace("fell", "rose"):
        yield "false drift"
    if (truth := recording.tags.get("rotor", "none")) != "none":
        yield "rotor right" if verdict.rotor == truth else "rotor missed"
    if not set(verdict.rotor_faults) <= set(truth.split("+")):
        yield "rotor wrong"


def tally(group, found):
    return Counter(each for pair in zip(group, found, strict=True) for each in outcomes(*pair))


def worth(counts):
    return sum(WORTH.get(outcome, 0) * count for outcome, count in counts.items())


def rows():
    """By title: the true faults that a case is about, and what is done to each recording."""
    every, races = None, (*cases.RACES, "bearing", "none")

    def seeded(each):
        return np.random.default_rng(list(each.name.encode()))

    def scaled(factor):
        return lambda each: replace(each, rpm=factor * each.rpm)

    def on_three(each):
        found = verdicts(each, ())[0]
        return cases.on_order_three(each, found.impact_hz) if found.faults else None

    def drifting(each):
        rng = seeded(each)
        return cases.drifting(each, rng.choice([-1, 1]) * rng.uniform(0.05, 0.1))

    def labelled(each):
        is_healthy = each.tags["state"] in {"none", "healthy", "normal"}
        return replace(each, tags={**each.tags, "class": "healthy"}) if is_healthy else each

    return {
        "As recorded": (every, lambda each: each),
        "No speed": (every, lambda each: replace(each, rpm=None)),
        "Healthy ones labelled": (every, labelled),
        "No bearing": (races, lambda each: replace(each, orders=None)),
        "Neither": (races, lambda each: replace(each, orders=None, rpm=None)),
        "Speed stated 10% high": (every, scaled(1.1)),
        "Speed stated 10% low": (every, scaled(0.9)),
        "Drift of 5-10%": (races, drifting),
        "Outer order on 3.00": (["outer"], on_three),
        "Inverter tones": (["none"], lambda each: cases.with_inverter(each, seeded(each))),
        "Belt knocks": (["none"], lambda each: cases.with_belt(each, seeded(each))),
        "Belt at the cage rate": (["none"], lambda e: cases.with_belt(e, seeded(e), e.orders.cage)),
        "At 1,600 Hz": (races, lambda each: cases.resampled(each, 1600)),
        "At 6,400 Hz": (races, lambda each: cases.resampled(each, 6400)),
    }


def group_of(title, recordings):
    truths, change = rows()[title]
    changed = ((each, change(each)) for each in recordings if not truths or each.label in truths)
    # Moving an order gives the shaft a new speed.
    return [
        Case(made, None, steady=False)
        if each.name == _COASTING
        else Case(made, made.rpm if "3.00" in title else each.rpm, steady="Drift" not in title)
        for each, made in changed
        if made
    ]
