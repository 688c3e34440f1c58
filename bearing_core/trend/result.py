"""A machine's statuses as a table, and where it stands now."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from itertools import pairwise
from statistics import median

import numpy as np
import pandas as pd

from bearing_core.arrays import Floats
from bearing_core.recordings import Channel, Recording
from bearing_core.trend.assessment import Assessment, Standing
from bearing_core.trend.history import MachineHistory
from bearing_core.trend.indicators import PEAK, Indicators, unit_of
from bearing_core.trend.limits import OWN_GROWTH_DB, Limits
from bearing_core.trend.reading import channels_of
from bearing_core.trend.series import Series
from bearing_core.trend.wording import duration, measure_name
from bearing_core.trend.zones import MachineClass, zone_of
from bearing_core.words import listed

# The most urgent first.
STATUSES = ("danger", "alert", "watch", "check", "stopped", "ok")
ALARMS = STATUSES[:2]


@dataclass(frozen=True, eq=False)
class Trend:
    """One machine's statuses. `status`, `since` and `reason` are of its worst measuring point.

    `repairs` and `baseline_places` are places among the readings, a repair being at the first
    reading after it.
    """

    history: MachineHistory
    assessments: tuple[Assessment, ...]
    baseline_places: tuple[int, ...]
    repairs: tuple[int, ...]
    machine_class: MachineClass | None
    limits: Limits

    @property
    def machine(self) -> str:
        return self.history.machine

    @cached_property
    def dated(self) -> bool:
        return self.history.dated

    @property
    def is_series(self) -> bool:
        """Whether times make its readings a history. If not, each recording speaks for itself."""
        return any(each.dated for each in self.history.series)

    @cached_property
    def channels(self) -> tuple[Channel, ...]:
        """The channels of the present baseline or the first reading, then any that joined."""
        recordings = self.history.recordings[self.baseline[0] if self.baseline else 0 :]
        return channels_of(recordings, self.limits.least_baseline)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """A row for each reading, in time order: the columns of `trend.csv`."""
        recordings, found = self.history.recordings, self.assessments
        # One clock for all, so that the column keeps its order through a change of offset.
        zone = recordings[0].recorded_at and recordings[0].recorded_at.tzinfo
        times = [
            (time.astimezone(zone) if zone and time.tzinfo else time).replace(tzinfo=None)
            if (time := each.recorded_at)
            else pd.NaT
            for each in recordings
        ]
        statuses, baseline = [each.status for each in found], set(self.baseline_places)
        return pd.DataFrame(
            {
                "file": [each.name for each in recordings],
                "deviation": [_most(each, "deviation") for each in found],
                "alarm": [status in ALARMS for status in statuses],
                "stopped": [status == "stopped" for status in statuses],
                "machine": self.machine,
                "time": times,
                "status": statuses,
                "velocity_mm_s": np.array([each.velocity for each in found], float),
                "zone": [zone_of(each.velocity, self.machine_class) for each in found],
                "peak_g": list(map(_peak_g, recordings, self.history.indicators)),
                "rise_db": [_most(each, "overall_grown") for each in found],
                "fault": [each.verdict.fault for each in found],
                "baseline": [place in baseline for place in range(len(found))],
                "reason": [each.reason for each in found],
                "point": [each.conditions.point or "" for each in recordings],
                "trace": [each.verdict.trace for each in found],
                "rotor": [each.verdict.rotor for each in found],
                "action": [each.action for each in found],
            }
        )

    @cached_property
    def standings(self) -> tuple[Standing, ...]:
        """The status, cause and next step of each reading."""
        return tuple(map(self._standing, range(len(self.assessments))))

    @cached_property
    def standing(self) -> Standing:
        """The machine's status, shown by the worst point's last reading or last alarm."""
        places = self._present(self.worst) or self.worst.places
        alarmed = (n for n in reversed(places) if self.assessments[n].status in ALARMS)
        shown = next(alarmed) if self.status in ALARMS else places[-1]
        now = self._now(self.worst)
        return replace(
            self._standing(shown),
            name=self.machine,
            status=self.status,
            cause=now.cause,
            action=now.action,
            reason=self.reason,
        )

    @cached_property
    def worst(self) -> Series:
        """The measuring point, or other series, that gives the machine its status."""
        every = self.history.series
        counted = [each for each in every if each.dated or self._present(each)] or every
        return min(counted, key=self._urgency)

    @property
    def urgency(self) -> tuple[int, float]:
        return self._urgency(self.worst)

    def status_at(self, series: Series) -> str:
        return self._now(series).status

    def only(self, series: Series) -> "Trend":
        """The trend of one of `history.series`, with places counted among its own readings."""
        if len(self.history.series) == 1:
            return self
        places, baseline = series.places, set(self.baseline_places)
        repairs = {sum(place < repair for place in places) for repair in self.repairs} - {0}
        return replace(
            self,
            history=self.history.only(series),
            assessments=tuple(self.assessments[place] for place in places),
            baseline_places=tuple(n for n, place in enumerate(places) if place in baseline),
            repairs=tuple(sorted(repairs)),
        )

    @cached_property
    def at_worst(self) -> "Trend":
        return self.only(self.worst)

    @property
    def last_life(self) -> range:
        """The places of the readings since the last repair."""
        return range(max(self.repairs, default=0), len(self.assessments))

    @property
    def baseline(self) -> tuple[int, int] | None:
        """The present baseline's first place, and the one after its last."""
        places = [place for place in self.baseline_places if place in self.last_life]
        return (places[0], places[-1] + 1) if places else None

    @cached_property
    def status(self) -> str:
        """The last reading's status, unless an alarm stands through it or it is overdue."""
        return self.status_at(self.worst)

    @property
    def since(self) -> int:
        """The place where the present episode began. Alert and danger make one episode."""
        return self._start_of(ALARMS if self.status in ALARMS else (self.status,))

    @property
    def status_since(self) -> int:
        """The place where the present status began."""
        return self._start_of((self.status,))

    @cached_property
    def reason(self) -> str:
        name, reason = self.worst.name, self._now(self.worst).reason
        sentences = [f"At {name}: {reason}" if name and self.status != "ok" else reason]
        if self.since < self.status_since:
            at = "on" if self.worst.dated else "at"
            sentences.append(f"The alarm began {at} {self.when(self.since)}.")
        return " ".join(sentences)

    @property
    def has_past(self) -> bool:
        """Whether the status has a beginning to name. One recording with no time has none."""
        return self.worst.dated or len(self.worst.places) > 1

    @property
    def since_words(self) -> str:
        """Words to follow the status, such as ` since 2024-05-17`."""
        return f" since {self.when(self.status_since)}" if self.has_past else ""

    @property
    def reading(self) -> str:
        return f"{self.machine}: {self.status}{self.since_words}. {self.reason}"

    @cached_property
    def leading(self) -> tuple[str, Floats]:
        """What has grown most at the worst point, and its rise in dB at each reading there."""
        found = [self.assessments[place] for place in self.worst.places]
        last = next((each for each in reversed(found) if each.rises), None)
        if last and _held_status(last) in (*ALARMS, "watch"):
            rise = max(last.rises, key=lambda each: max(each.beyond))
            if rise.broadband < OWN_GROWTH_DB and (column := rise.leader) is not None:
                own = (
                    next((r.grown[column] for r in each.rises if r.channel == rise.channel), np.nan)
                    for each in found
                )
                return measure_name(column), np.fromiter(own, float)
        return measure_name(None), np.array([_most(each, "overall_grown") for each in found])

    @property
    def change(self) -> float:
        """The change in the `leading` measure since the reading before, as a share, or NaN."""
        if len(self._present(self.worst)) < 2:
            return np.nan
        before, last = self.leading[1][-2:]
        return float(10 ** ((last - before) / 20) - 1)

    @property
    def order_note(self) -> str:
        """A note on how readings without times were ordered. Empty if all have times."""
        every = self.history.series
        if self.dated or len(self.assessments) < 2:
            return ""
        if len(every) == 1:
            return (
                "No times, so the readings are taken in the order of their names. "
                "The status holds only if that is one machine's history."
            )
        undated = listed([each.name for each in every if not each.dated])
        return f"{undated}: no times, so each is judged apart. The machine takes the worst status."

    @property
    def notes(self) -> list[str]:
        recordings, notes = self.history.recordings, [*filter(None, [self.order_note])]
        unused: dict[str, list[str]] = {}
        for recording, found in zip(recordings, self.assessments, strict=True):
            for cause in found.excluded:
                unused.setdefault(cause, []).append(recording.name)
        notes += [f"{listed(files)}: {cause}" for cause, files in unused.items()]
        if any(each.orders is None or each.rpm is None for each in recordings):
            notes.append("Give the bearing and the speed, and a fault can be named.")
        return notes

    def when(self, place: int) -> str:
        """A reading's time, or else its file's name."""
        recording = self.history.recordings[place]
        if not recording.recorded_at:
            return recording.name.rpartition("/")[2]
        return recording.recorded_at.strftime(self._time_format)

    @cached_property
    def _time_format(self) -> str:
        dated = [each for each in self.history.recordings if each.recorded_at]
        days = {(each.point, each.recorded_at and each.recorded_at.date()) for each in dated}
        return "%Y-%m-%d" if len(days) == len(dated) else "%Y-%m-%d %H:%M"

    def _standing(self, place: int) -> Standing:
        recording, found = self.history.recordings[place], self.assessments[place]
        return Standing(
            name=recording.name,
            machine=self.machine,
            recording=recording,
            verdict=found.verdict,
            status=found.status,
            velocity_mm_s=found.velocity,
            zone=zone_of(found.velocity, self.machine_class),
            cause=found.cause,
            action=found.action,
            reason=found.reason,
        )

    def _present(self, series: Series) -> list[int]:
        """The places of a series' readings since the last repair."""
        start = self.last_life.start
        return [place for place in series.places if place >= start]

    def _now(self, series: Series) -> Assessment:
        """A series' present status, allowing for repairs, held alarms and overdue readings."""
        if series.places[-1] not in self.last_life:
            reason = "It has not been measured since its repair."
            return Assessment.check(reason, "Not measured", "Measure it.")
        now = self.assessments[series.places[-1]]
        if now.alarm and now.status != now.alarm.level.status:
            latest = f"Latest reading ({now.status}): {now.reason}"
            now = Assessment.of(now.alarm, f"{now.alarm.words} {latest}")
        if not (unmeasured := self._overdue(series)):
            return now
        overdue = f"It was last measured {duration(unmeasured)} before the latest reading here."
        if now.status in (*ALARMS, "watch"):
            return replace(now, reason=f"{now.reason} {overdue}")
        return Assessment.check(overdue, "Not measured for long", "Measure it again.")

    def _overdue(self, series: Series) -> timedelta | None:
        """How long a series has gone unmeasured while others were measured, if too long."""
        recordings, latest = self.history.recordings, self.history.latest
        if not (latest and (last := recordings[series.places[-1]].conditions.moment)):
            return None
        if (waited := latest - last) / timedelta(1) <= self.limits.overdue_days:
            return None
        moments = filter(None, (recordings[place].conditions.moment for place in series.places))
        usual = median([(b - a).total_seconds() for a, b in pairwise(moments)] or [0])
        return waited if waited.total_seconds() > self.limits.overdue_intervals * usual else None

    def _urgency(self, series: Series) -> tuple[int, float]:
        """A sort key: the gravest status first, and among equals the greatest rise."""
        found = (self.assessments[place] for place in reversed(series.places))
        risen = next((_most(each, "overall_grown") for each in found if each.rises), 0.0)
        return STATUSES.index(self.status_at(series)), -risen

    def _start_of(self, statuses: Sequence[str]) -> int:
        start = self.worst.places[-1]
        for place in reversed(self._present(self.worst)):
            if _held_status(self.assessments[place]) not in statuses:
                break
            start = place
        return start


def ranked(trends: Sequence[Trend]) -> list[Trend]:
    return sorted(trends, key=lambda each: each.urgency)


def standings_of(trends: Sequence[Trend]) -> list[Standing]:
    """A row for each machine, or for each recording that has no time; the most urgent first."""
    found = (
        row for each in trends for row in ([each.standing] if each.is_series else each.standings)
    )
    return sorted(found, key=lambda each: STATUSES.index(each.status))


def _held_status(assessment: Assessment) -> str:
    return assessment.alarm.level.status if assessment.alarm else assessment.status


def _most(assessment: Assessment, measure: str) -> float:
    return max((getattr(rise, measure) for rise in assessment.rises), default=np.nan)


def _peak_g(recording: Recording, indicators: Indicators | Exception) -> float:
    rows = [row for row, channel in enumerate(recording.channels) if unit_of(channel.unit) == "g"]
    if not (isinstance(indicators, Indicators) and rows):
        return np.nan
    return 10 ** (max(float(indicators.levels[row, PEAK]) for row in rows) / 20)
