"""Statuses on the public runs to failure, on sound machines, and on what happens in a plant."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from bearing_core.jobs.cache import MemoryCache
from bearing_core.trend import MachineHistory, Upkeep, judge_history, measure_histories
from bearing_core.trend.limits import LIMITS, Limits
from benchmarks.measuring import report
from harness.histories import RIGS, Case, cases_of

Measured = list[tuple[Case, MachineHistory]]


class Score(NamedTuple):
    """Of one rig. `runs` has each run's first alarm and first danger, as readings."""

    sound: int
    false_alarms: int
    false_watches: int
    steps: int
    steps_alarmed: int
    steps_watched: int
    patterns: int
    wrong: tuple[str, ...]
    runs: tuple[tuple[int, int], ...]

    @property
    def words(self) -> str:
        parts = [f"{self.false_alarms} alarms, {self.false_watches} watch in {self.sound} sound"]
        if self.steps:
            parts.append(
                f"{self.steps_alarmed} alarms, {self.steps_watched} watch in {self.steps} faults"
            )
        return "; ".join([*parts, f"{self.patterns - len(self.wrong)} of {self.patterns} right"])


def measured(rig: str) -> Measured:
    caches: dict[str, Any] = {"cache": MemoryCache(10_000), "verdicts": MemoryCache(10_000)}
    return [(case, measure_histories(case.readings, **caches)[0]) for case in cases_of(rig)]


def letters(history: MachineHistory, limits: Limits = LIMITS) -> str:
    return "".join(each.status[0] for each in judge_history(history, Upkeep(), limits).assessments)


def score(cases: Measured, limits: Limits = LIMITS) -> Score:
    found = [(case, letters(history, limits)) for case, history in cases]
    sound = "".join(
        own if case.kind == "sound" else own[: case.onset]
        for case, own in found
        if "no bearing" not in case.name
    )
    steps = [own[-1] for case, own in found if case.kind == "step"]
    patterned = [(case, own) for case, own in found if case.expected]
    return Score(
        sound=len(sound),
        false_alarms=sound.count("a") + sound.count("d"),
        false_watches=sound.count("w"),
        steps=len(steps),
        steps_alarmed=steps.count("a") + steps.count("d"),
        steps_watched=steps.count("w"),
        patterns=len(patterned),
        wrong=tuple(case.name for case, own in patterned if not case.fits(own)),
        runs=tuple(
            (own.replace("d", "a").find("a"), own.find("d"))
            for case, own in found
            if case.kind == "run"
        ),
    )


def show(rig: str, cases: Measured, found: Score) -> None:
    report(rig, found.words)
    runs = [case for case, _ in cases if case.kind == "run"]
    for case, places in zip(runs, found.runs, strict=True):
        alarm, danger = (f"at {n / len(case.readings):.0%}" if n >= 0 else "never" for n in places)
        report(
            f"  {case.name}", f"alarm {alarm}, danger {danger}", "", case.name not in found.wrong
        )
    if found.wrong:
        report("  Wrong", "; ".join(found.wrong))


def total(scores: Sequence[Score]) -> Score:
    return Score(*(sum(column[1:], column[0]) for column in zip(*scores, strict=True)))


def main() -> None:
    scores = []
    for rig in RIGS:
        scores.append(score(cases := measured(rig)))
        show(rig, cases, scores[-1])
    report("All rigs", total(scores).words)


if __name__ == "__main__":
    main()
