"""How severe one valid reading is, whatever the status was before it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from math import log10

from bearing_core.diagnosis.faults.verdict import Verdict
from bearing_core.diagnosis.rotor import ROTOR_FAULTS
from bearing_core.trend import wording
from bearing_core.trend.baseline import Rise
from bearing_core.trend.limits import Limits
from bearing_core.trend.zones import MachineClass, zone_of


class Level(IntEnum):
    OK = 0
    WATCH = 1
    ALERT = 2
    DANGER = 3

    @property
    def status(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Severity:
    """How grave a reading is, and why. `sure` is the level that needs no second reading.

    `causes` are the likely ones: a bearing's parts, `bearing`, `trace`, or the rotor's faults.
    `impacts` is a further clause, if new ones repeat.
    """

    level: Level = Level.OK
    clauses: tuple[str, ...] = ()
    causes: tuple[str, ...] = ()
    sure: Level = Level.OK
    impacts: str = ""

    @property
    def damage(self) -> bool:
        """Whether it points to a damaged bearing."""
        return bool(self.impacts or wording.BEARING_CAUSES & set(self.causes))

    @property
    def words(self) -> str:
        named = (wording.BEARING_CAUSES - {"bearing"}) & set(self.causes)  # That says as much.
        said = " ".join(self.clauses)
        rotor = " and ".join(c for c in self.causes if c in ROTOR_FAULTS and c not in said)
        likely = f"likely {rotor}" if rotor else ""
        return wording.sentence([*self.clauses, "" if named else self.impacts, likely])


def worst(severities: Iterable[Severity]) -> Severity:
    return max(severities, key=lambda each: each.level, default=Severity())


def together(*severities: Severity) -> Severity:
    return Severity(
        level=max(each.level for each in severities),
        clauses=tuple(clause for each in severities for clause in each.clauses),
        causes=tuple(cause for each in severities for cause in each.causes),
        sure=max(each.sure for each in severities),
        impacts=max(each.impacts for each in severities),
    )


def judge_rise(
    rise: Rise, jump: float, rpm: float | None, limits: Limits, *, damaged: bool
) -> Severity:
    """The severity of one channel's rise over its baseline.

    `jump` is the broadband rise over recent readings, and `damaged` says that a bearing fault is
    established.
    """
    hertz, ratio, multiple = rise.line
    impacts = ratio >= limits.line and multiple >= limits.new_line
    band = rise.beyond[rise.band]
    fast = rise.broadband >= limits.band_watch and jump >= limits.jump_danger
    if (
        fast
        or rise.overall >= limits.overall_danger
        or rise.broadband >= limits.broadband_danger
        or (damaged and rise.broadband >= limits.damaged_danger)
    ):
        level = Level.DANGER
    elif (
        (impacts and band > 0)
        or rise.broadband >= limits.broadband_alert
        or rise.overall >= limits.overall_alert
        or rise.shaft_lines >= limits.shaft_alert
    ):
        level = Level.ALERT
    elif impacts or band >= limits.band_watch:
        level = Level.WATCH
    else:
        return Severity()
    return Severity(
        level,
        (*wording.rise_clauses(rise, limits), "it is rising fast" if fast else ""),
        sure=level if level == Level.DANGER else Level.OK,
        impacts=wording.impacts_words(hertz, rpm) if impacts else "",
    )


def judge_borrowed(rise: Rise, limits: Limits) -> Severity:
    """The severity of a rise over another duty's baseline, which can show only a collapse."""
    if judge_rise(rise, 0.0, None, limits, damaged=False).level < Level.DANGER:
        return Severity()
    grown = wording.growth(max(rise.overall_grown, rise.broadband_grown))
    clause = f"levels have grown {grown} beyond what its new duty explains"
    return Severity(Level.DANGER, (clause,), sure=Level.DANGER)


def judge_bearing(verdict: Verdict, *, from_the_start: bool) -> Severity:
    """`alert` for damage; `watch` for a trace, and for weak lines that no peer decides."""
    if verdict.trace:
        return Severity(Level.WATCH, (wording.trace_words(verdict),), ("trace",))
    if not verdict.damaged:
        return Severity()
    clauses = [wording.fault_words(verdict.damage)]
    if verdict.weak and not verdict.louder:
        # With no peer, the public rigs have as many sound bearings that show this as faulty ones.
        doubt = "the lines are weak, and there is no other recording to compare them with"
        return Severity(Level.WATCH, (*clauses, doubt), verdict.damage)
    clauses += ["no sound baseline: it was there from the start"] * from_the_start
    # Impacts that fit no part may be a passing knock from outside.
    sure = Level.ALERT if verdict.faults else Level.OK
    return Severity(Level.ALERT, tuple(clauses), verdict.damage, sure)


def judge_rotor(verdict: Verdict, limits: Limits) -> Severity:
    """`watch` for a rotor's fault, or `alert` if it has grown far beyond its peers."""
    if not (faults := verdict.rotor_faults):
        return Severity()
    grave = 20 * log10(verdict.rotor_verdict.times or 1) >= limits.shaft_alert
    return Severity(Level.ALERT if grave else Level.WATCH, causes=faults)


def judge_velocity(velocity: float | None, machine_class: MachineClass | None) -> Severity:
    """`alert` in ISO zone C, and `danger` in D. Zone A clears no bearing."""
    zone = zone_of(velocity, machine_class)
    if not (level := {"C": Level.ALERT, "D": Level.DANGER}.get(zone)):
        return Severity()
    clause = f"{velocity:.1f} mm/s is in ISO zone {zone}{'' if machine_class else ' for any class'}"
    return Severity(level, (clause,), sure=level if level == Level.DANGER else Level.OK)
