"""Verdicts judged beside their peers: other recordings of that machine at that speed."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.diagnosis.faults.verdict import Verdict
from bearing_core.diagnosis.rotor import UsualRotor, judge_rotor
from bearing_core.diagnosis.thresholds import THRESHOLDS, Thresholds
from bearing_core.recordings import Channel, Recording
from bearing_core.recordings.conditions import Conditions
from bearing_core.recordings.metadata.names import guess_healthy
from bearing_core.recordings.metadata.provenance import INFERRED, source_of
from bearing_core.recordings.units import METRES_PER_S2
from bearing_core.signal.vibration import Vibration

# More would not move a percentile, and a plant has thousands.
_MOST_PEERS = 100
# Speeds are rounded to steps of this factor, so that there are few duties to compare.
_SPEED_STEP = 1.01


@dataclass(frozen=True, eq=False)
class _Usual:
    high_rms: Floats
    rotor: UsualRotor | None


class Peers:
    """Recordings that show what is usual: their median if they are `sound`, else a low percentile.

    They are `earlier` if they are past readings of the same bearing.
    """

    def __init__(
        self,
        peers: Iterable[Verdict],
        thresholds: Thresholds = THRESHOLDS,
        *,
        sound: bool = False,
        earlier: bool = False,
    ) -> None:
        fit = list(filter(_is_fit, peers))
        levels = [each.vibration for each in fit if each.vibration]
        self._has_trace = earlier and any(each.weak for each in fit)
        self._peers, self._thresholds = levels[:: len(levels) // _MOST_PEERS + 1], thresholds
        self._share = 1 / 2 if sound else thresholds.quiet_share
        self._rise = thresholds.rotor_rise_over_sound if sound else thresholds.rotor_rise
        self._usual: dict[tuple[Channel, ...], tuple[list[Vibration], _Usual]] = {}

    @classmethod
    def of_baseline(cls, baseline: Iterable[Verdict]) -> "Peers":
        """The readings of a machine's baseline at one duty, as peers."""
        return cls(baseline, sound=True, earlier=True)

    def judge(self, verdict: Verdict, limit_mm_s: float | None = None) -> Verdict:
        """The verdict with weak damage either confirmed or made a trace, and the rotor judged.

        `limit_mm_s` is the velocity above which the rotor's faults need no peers.
        """
        own, thresholds = verdict.vibration, self._thresholds
        usual = self._usual_for(own) if own else None
        if own and usual and (verdict.weak or self._wavers(verdict, own)):
            # Each channel is compared over the widest band that both rates reach.
            ratios = [row[np.isfinite(row)] for row in own.high_rms / usual.high_rms]
            loudest = max((float(row[-1]) for row in ratios if len(row)), default=0.0)
            if loudest >= thresholds.louder:
                verdict = replace(verdict, louder=loudest)
            elif loudest:
                verdict = replace(verdict, damaged=False, faults=(), trace=True, weak=False)
        rotor = usual.rotor if usual else None
        found = judge_rotor(own, rotor, limit_mm_s, thresholds, damaged=verdict.damaged)
        return replace(verdict, rotor_verdict=found)

    def _wavers(self, verdict: Verdict, own: Vibration) -> bool:
        """Whether faint damage is only the baseline's own trace, come out a little stronger."""
        thresholds = self._thresholds
        is_faint = verdict.strength < thresholds.beyond_doubt and not is_impulsive(own, thresholds)
        return bool(self._has_trace and verdict.damaged and is_faint)

    def _usual_for(self, own: Vibration) -> _Usual | None:
        """The peers' levels on a recording's channels. None if it has no peer but itself."""
        if own.channels not in self._usual:
            self._usual[own.channels] = self._measure(own)
        peers, usual = self._usual[own.channels]
        return usual if any(each is not own for each in peers) else None

    def _measure(self, own: Vibration) -> tuple[list[Vibration], _Usual]:
        every = [(each, _rows_like(own.channels, each.channels)) for each in self._peers]
        matched = [(each, np.array(rows)) for each, rows in every if max(rows) >= 0]
        if not matched:
            return [], _Usual(np.empty(0), None)
        high = [np.where(rows[:, None] < 0, np.nan, each.high_rms[rows]) for each, rows in matched]
        # The rotor is judged on all channels together, so on those that every peer has.
        shared = np.all([rows >= 0 for _, rows in matched], axis=0)
        levels = self._quiet(
            [
                np.linalg.norm(np.c_[each.velocity, each.orders][rows[shared]], axis=0)
                for each, rows in matched
            ]
        )
        known = np.isfinite(levels).all() and levels[0] > 0
        rotor = UsualRotor(shared, float(levels[0]), levels[1:], self._rise) if known else None
        quiet = self._quiet(high)
        return [each for each, _ in matched], _Usual(np.where(quiet > 0, quiet, np.nan), rotor)

    def _quiet(self, levels: Sequence[Floats]) -> Floats:
        """The median or the low percentile of each level, over the peers that have it."""
        ordered = np.sort(levels, axis=0)
        last = np.maximum(np.isfinite(ordered).sum(axis=0, keepdims=True) - 1, 0)
        return np.take_along_axis(ordered, (self._share * last).astype(int), 0)[0]


def is_impulsive(vibration: Vibration, thresholds: Thresholds) -> bool:
    """Whether the kurtosis of any channel's high band shows impacts."""
    return bool(vibration.kurtosis.max() >= thresholds.impulsive)


def judge_together(
    recordings: Sequence[Recording],
    verdicts: Sequence[Verdict],
    *,
    healthy: str | None = None,
) -> list[Verdict]:
    """Each recording's verdict from `verdict_on`, judged beside its peers among the others.

    Weak lines become a `trace` unless the recording is louder than its peers, and the rotor is
    judged against them. `healthy` is the label of the sound recordings, where its name does not say
    so.
    """
    peers = peers_of(recordings, verdicts, healthy=healthy)
    return [own.judge(verdict) for own, verdict in zip(peers, verdicts, strict=True)]


def peers_of(
    recordings: Sequence[Recording],
    verdicts: Sequence[Verdict],
    *,
    healthy: str | None = None,
    thresholds: Thresholds = THRESHOLDS,
) -> list[Peers]:
    """For each recording, its peers: those of its machine and point, at its speed.

    The healthy class comes before the rest, and the same load before any other.
    """
    healthy = healthy or guess_healthy(each.label for each in recordings)
    duties = [_duty(*pair) for pair in zip(recordings, verdicts, strict=True)]
    sites = [(_machine(each, healthy), each.conditions.point) for each in recordings]
    groups: dict[Hashable, dict[Conditions, list[int]]] = defaultdict(lambda: defaultdict(list))
    for place, verdict in enumerate(verdicts):
        if _is_fit(verdict):
            groups[sites[place]][duties[place]].append(place)

    @cache
    def choices(site: Hashable, duty: Conditions) -> list[tuple[list[int], Peers]]:
        # A recording of unknown speed is no measure for one whose speed is known.
        known = [each for each in groups[site] if duty.rpm is None or each.rpm is not None]
        at_speed = [each for each in known if duty.same_speed(each)]
        at_duty = [each for each in at_speed if duty.same_load(each)]
        sets = [[at for each in some for at in groups[site][each]] for some in (at_duty, at_speed)]
        sound = [[at for at in each if recordings[at].label == healthy] for each in sets]
        sound = [each for each in sound if healthy and len(each) >= thresholds.healthy_peers]
        return [
            (places, Peers((verdicts[at] for at in places), thresholds, sound=is_sound))
            for some, is_sound in ((sound, True), (sets, False))
            for places in some
        ]

    alone = Peers([], thresholds)
    return [
        next((found for places, found in choices(*key) if places not in ([], [place])), alone)
        for place, key in enumerate(zip(sites, duties, strict=True))
    ]


def _machine(recording: Recording, healthy: str | None) -> Hashable:
    """What peers share: the machine if it is stated or has dated readings, else the folders.

    Names of undated files mostly tell states apart, and not machines. So does the folder that names
    a recording's class, which is left out if there is a healthy class.
    """
    if source_of(recording, "machine") not in INFERRED or (
        recording.machine and recording.recorded_at
    ):
        return recording.machine
    label = (recording.label or "").casefold() if healthy else ""
    folders = recording.name.casefold().split("/")[:-1]
    return tuple(each for each in folders if not (label and (each in label or label in each)))


def _duty(recording: Recording, verdict: Verdict) -> Conditions:
    """A recording's speed and load, with the speed that the signal shows if none is stated."""
    own = recording.conditions
    rpm = verdict.rpm if own.rpm is None and not own.speed_setting else own.rpm
    rpm = rpm and float(_SPEED_STEP ** np.rint(np.log(rpm) / np.log(_SPEED_STEP)))
    return Conditions(rpm, own.load, speed_setting=own.speed_setting)


def _is_fit(verdict: Verdict) -> bool:
    """Whether it can be a peer. A dead sensor or a stopped shaft would be too quiet."""
    return (
        bool(verdict.vibration) and "dead" not in verdict.quality.flaws and verdict.stated_rpm != 0
    )


@cache
def _rows_like(own: tuple[Channel, ...], theirs: tuple[Channel, ...]) -> tuple[int, ...]:
    """A peer's row for each of our channels, or -1. Where no name is shared, the order counts."""
    names = [each.name.casefold() for each in theirs]
    rows = [names.index(name) if (name := each.name.casefold()) in names else -1 for each in own]
    if max(rows) < 0 and len(own) == len(theirs):
        rows = list(range(len(own)))
    units = [{each.unit, theirs[row].unit} for each, row in zip(own, rows, strict=True)]
    alike = [len(pair) == 1 or pair <= set(METRES_PER_S2) for pair in units]
    return tuple(row if fits else -1 for row, fits in zip(rows, alike, strict=True))
