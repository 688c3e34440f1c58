"""The answer for a set of recordings, as pages, commands, reports and Python all give it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from bearing_core.analysis.apply.metadata_defaults import Defaults
from bearing_core.analysis.apply.new_recordings import Applied, Applier, Placement
from bearing_core.analysis.apply.verdict_override import overridden
from bearing_core.analysis.fitted import FittedAnalysis
from bearing_core.analysis.settings import Settings
from bearing_core.diagnosis import Verdict
from bearing_core.features import FeatureTable
from bearing_core.recordings import Recording
from bearing_core.recordings.recording import as_recordings
from bearing_core.trend import ALARMS, STATUSES, Standing, Trend, judge_machines, standings_of


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """Each machine's statuses and verdicts. `applied` has the states, if an analysis gave any."""

    trends: Sequence[Trend]
    applied: Applied = field(default_factory=lambda: Applied(()))

    @cached_property
    def rows(self) -> list[Standing]:
        """A row for each machine with dated readings, and for each other recording; worst first."""

        def urgency(row: Standing) -> tuple[int, bool, float]:
            if row.name != row.recording.name:  # Machines keep the order that they have on Trend.
                return STATUSES.index(row.status), False, 0.0
            return STATUSES.index(row.status), True, -row.verdict.strength * row.verdict.damaged

        return sorted(standings_of(self.trends), key=urgency)

    @cached_property
    def standings(self) -> dict[str, Standing]:
        """The status of every recording, by name."""
        return {each.name: each for trend in self.trends for each in trend.standings}

    @cached_property
    def verdicts(self) -> dict[str, Verdict]:
        """Each recording's verdict by name, as judged beside its baseline or peers."""
        return {name: each.verdict for name, each in self.standings.items()}

    @property
    def subject(self) -> str:
        """What a row stands for: `machine`, `recording`, or `machine or recording`."""
        kinds = {"machine" if each.is_series else "recording" for each in self.trends}
        return " or ".join(sorted(kinds))

    @property
    def velocity_heading(self) -> str:
        return "mm/s, zone" if any(each.zone for each in self.rows) else "mm/s"

    @property
    def counts(self) -> dict[str, int]:
        """How many rows have each status, the most urgent first."""
        return dict(Counter(each.status for each in self.rows))

    @property
    def headline(self) -> str:
        total, counts = len(self.rows), self.counts
        if total == 1:
            return f"{self.rows[0].status.capitalize()}: {self.rows[0].cause.lower()}"
        nouns = " and ".join(f"{noun}s" for noun in self.subject.split(" or "))
        watched = counts.get("watch", 0)
        if urgent := sum(counts.get(status, 0) for status in ALARMS):
            need = f"{urgent:,} of {total:,} {nouns} {'need' if urgent > 1 else 'needs'} attention"
            return need + f", and {watched:,} more to watch" * (watched > 0)
        if watched:
            return f"No alerts; {watched:,} of {total:,} {nouns} to watch"
        if unsure := counts.get("check"):
            return f"{unsure:,} of {total:,} {nouns} could not be judged"
        if stopped := counts.get("stopped"):
            return f"No alerts; {stopped:,} of {total:,} {nouns} not running"
        return f"No fault found in {total:,} {nouns}"

    def with_states(self, applied: Applied, table: FeatureTable) -> "Diagnosis":
        """The diagnosis with a model's states, overridden where a signal contradicts them."""
        answers = [overridden(each, self.verdicts[each.file], table) for each in applied.placements]
        return replace(self, applied=replace(applied, placements=tuple(answers)))

    def to_frame(self, recordings: Iterable[Recording] | None = None) -> pd.DataFrame:
        """`recordings.csv`: a row for each of these recordings, or for all, machine by machine."""
        names = self.standings if recordings is None else [each.name for each in recordings]
        placed = {each.file: each for each in self.applied.placements}
        return pd.DataFrame([_row(self.standings[name], placed.get(name)) for name in names])


def diagnose(recordings: Iterable[Recording], analysis: FittedAnalysis | None = None) -> Diagnosis:
    """What the `diagnose` command says of these recordings, with `analysis` as its model."""
    given = as_recordings(recordings)
    if analysis is None:
        return Diagnosis(judge_machines(given) if given else ())
    applier, table = Applier(analysis), analysis.space.table
    given = Defaults.saved_in(table).given_to(given)
    return diagnose(given).with_states(applier.apply(given), table)


def diagnose_as_set(recordings: Sequence[Recording], settings: Settings) -> Diagnosis:
    """The diagnosis on the channels, and with the healthy class, that the settings choose."""
    channels, healthy = settings.channels, settings.healthy
    return Diagnosis(
        judge_machines(recordings, channels=channels, healthy=healthy) if recordings else ()
    )


def _row(standing: Standing, placed: Placement | None) -> dict[str, object]:
    verdict = standing.verdict
    return {
        "file": standing.name,
        "state": placed and placed.state,
        "membership": placed and placed.membership,
        "novel": placed and str(placed.novel).lower(),
        "fault": verdict.fault,
        "quality": verdict.quality.code,
        "new_speed": placed and str(placed.new_speed).lower(),
        "new_load": placed and str(placed.new_load).lower(),
        "trace": str(verdict.trace).lower(),
        "rotor": verdict.rotor,
        "status": standing.status,
        "velocity_mm_s": standing.velocity_mm_s,
        "zone": standing.zone,
        "action": standing.action,
    }


def velocity_words(standing: Standing) -> str:
    """The mm/s to two or three digits, or nothing if the unit is not known."""
    velocity = standing.velocity_mm_s
    return "" if velocity is None else f"{velocity:,.{2 if velocity < 1 else 1}f}"


def doubt_words(standing: Standing) -> str:
    """The caveats of a row's cause: its confidence, estimated orders and measurement flaws."""
    verdict = standing.verdict
    words = [f"{verdict.confidence} confidence"] if verdict.confidence else []
    words += ["estimated orders"] * bool(verdict.caveat and verdict.faults)
    if verdict.trace:
        words.append("weak bearing lines" if standing.cause == "Trace" else "also a bearing trace")
    elif standing.status in (*ALARMS, "watch") and not verdict.has_fault:
        words += ["from earlier readings"] * (standing.cause != "Not known")
    return ", ".join([*words, *verdict.quality.flaws])
