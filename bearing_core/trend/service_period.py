"""A status for each reading of one series, from one repair to the next."""

from collections.abc import Sequence
from dataclasses import replace
from math import isnan, log
from statistics import median

from bearing_core.diagnosis.faults.verdict import Verdict
from bearing_core.errors import DataError, FileError
from bearing_core.recordings import Recording
from bearing_core.recordings.conditions import Conditions
from bearing_core.trend import severity, validity, wording
from bearing_core.trend.assessment import Assessment
from bearing_core.trend.baseline import Rise
from bearing_core.trend.duty import Duty
from bearing_core.trend.history import MachineHistory
from bearing_core.trend.indicators import Indicators
from bearing_core.trend.limits import Limits
from bearing_core.trend.reading import Reading, aligned_reading, channels_of
from bearing_core.trend.severity import Level, Severity
from bearing_core.trend.zones import MachineClass


class ServicePeriod:
    """Assesses the readings at `places`, against the baseline at `chosen` or one that it learns."""

    def __init__(
        self,
        history: MachineHistory,
        places: Sequence[int],
        chosen: Sequence[int],
        machine_class: MachineClass | None,
        limits: Limits,
    ) -> None:
        self._history, self._class, self._limits = history, machine_class, limits
        self._dated = all(history.recordings[place].recorded_at for place in places)
        self._all_duties: list[Duty] = []
        self._duties: dict[int, Duty] = {}
        self._readings: dict[int, Reading] = {}
        self._sort_by_duty(list(dict.fromkeys([*chosen, *places])))
        self._provisional: set[int] = set()
        self.assessments: dict[int, Assessment] = {}
        if chosen:
            self._adopt(chosen)
        for place in places:
            if chosen and place == chosen[0]:
                for duty in self._all_duties:
                    duty.forget()
            had_baseline = bool(self._ready)
            self.assessments[place] = self._with_alarm(self._assess(place))
            if self._ready and not had_baseline:
                self._complete_baseline()

    @property
    def baseline_places(self) -> list[int]:
        return sorted(member.place for duty in self._ready for member in duty.baseline.members)

    def _sort_by_duty(self, places: list[int]) -> None:
        history, limits = self._history, self._limits
        running = [
            (place, recording, indicators)
            for place in places
            if isinstance(indicators := history.indicators[place], Indicators)
            and not (recording := history.recordings[place]).conditions.stopped
        ]
        if not running:
            return
        channels = channels_of([each for _, each, _ in running], limits.least_baseline)
        first = len(running[0][1].channels)
        for place, recording, indicators in running:
            own = _conditions(recording, history.verdicts[place])
            duty = next((each for each in self._all_duties if each.conditions.same_duty(own)), None)
            if duty is None:
                self._all_duties.append(duty := Duty(own, first, len(channels), limits))
            reading = aligned_reading(
                place, recording, indicators, history.verdicts[place], channels
            )
            duty.join(own)
            duty.readings.append(reading)
            self._duties[place], self._readings[place] = duty, reading

    def _adopt(self, chosen: Sequence[int]) -> None:
        for duty in self._all_duties:
            own = [each for each in duty.readings if each.place in chosen and not self._lost(each)]
            if own:
                levels = sorted(each.total_db for each in own)
                quietest = median(levels[len(levels) // 2 :]) - self._limits.silent_db
                duty.baseline.adopt([each for each in own if not each.total_db < quietest])
        if not self._ready:
            count = max((len(duty.baseline.members) for duty in self._all_duties), default=0)
            raise DataError(
                f"A baseline needs {self._limits.least_baseline} readings of "
                f"{self._history.machine} running at one duty, and this one has {count}. Widen it."
            )

    @property
    def _ready(self) -> list[Duty]:
        return [duty for duty in self._all_duties if duty.baseline.ready]

    @property
    def _alarmed(self) -> Duty | None:
        worst = max(self._all_duties, key=lambda duty: duty.memory.held.level, default=None)
        return worst if worst and worst.memory.held.level >= Level.ALERT else None

    def _lost(self, reading: Reading) -> list[str]:
        """Why channels that a baseline has cannot be used."""
        return [
            f"Channel {reading.channels[row].name}, which the baseline has, is missing."
            for row in reading.missing
            if any(duty.expects(row) for duty in self._all_duties)
        ] + list(reading.unusable)

    def _assess(self, place: int) -> Assessment:
        """One reading's status: first whether it is valid, and then how severe it is."""
        history = self._history
        indicators, verdict = history.indicators[place], history.verdicts[place]
        if history.recordings[place].conditions.stopped:
            return replace(validity.stopped("Its speed is 0."), verdict=verdict)
        if isinstance(indicators, FileError):
            found = validity.unmeasured(indicators, verdict)
            return replace(found, verdict=verdict, excluded=(found.reason,))
        reading, duty = self._readings[place], self._duties[place]
        lost, rises = self._lost(reading), duty.rises(reading)
        least = min((rise.overall_grown for rise in rises), default=0.0)
        if not duty.baseline.ready and least > self._limits.surely_silent_db:
            self._was_at_rest(duty)
            rises = []
        doubt = validity.implausible(
            reading, rises, self._limits, ready=duty.baseline.ready, alarmed=bool(self._alarmed)
        )
        if doubt:
            found = replace(doubt, verdict=verdict)
        else:
            peers = history.peers.get(place) or duty.peers(reading)
            verdict = peers.judge(verdict, self._class.limits[1] if self._class else None)
            found = replace(self._judged(reading, duty, rises, verdict), verdict=verdict)
        return replace(
            found,
            rises=[] if doubt else rises,
            velocity=reading.velocity,
            excluded=() if found.status == "stopped" else tuple(lost),
        )

    def _judged(
        self, reading: Reading, duty: Duty, rises: list[Rise], verdict: Verdict
    ) -> Assessment:
        """A valid reading's status. The baseline and the held status learn from it."""
        limits, alarmed, lost = self._limits, self._alarmed, self._lost(reading)
        if duty.baseline.ready:
            lost += validity.quiet_channels(reading, rises, limits, alarmed=bool(alarmed))
        nearest = None if duty.baseline.ready else self._nearest(duty)
        borrowed = nearest.rises_from(reading, duty.conditions.rpm) if nearest else []
        grown = severity.worst(
            [duty.growth(rises), *(severity.judge_borrowed(each, limits) for each in borrowed)]
        )
        found = severity.together(
            severity.judge_bearing(verdict, from_the_start=duty.baseline.damaged),
            grown,
            severity.judge_velocity(reading.velocity, self._class),
            severity.judge_rotor(verdict, limits),
        )
        blind = self._blind(reading, duty, lost)
        if blind and alarmed and found.level < alarmed.memory.held.level:
            return blind
        if isnan(reading.total_db) and not found.level:
            short = validity.unsearched(reading) or validity.faulty("It is too short to judge.")
            return blind or short
        # A rise that comes with damage must not become usual, even if it passes.
        if grown.level < Level.DANGER and not (grown.level and found.damage):
            duty.learn(reading, raised=grown.level > Level.OK)
        reason = duty.settle(reading, found)
        held = duty.memory.held
        if held.level >= Level.ALERT or (held.level and not lost and not self._alarmed):
            return Assessment.of(held, " ".join([reason, *lost]))
        if doubt := self._doubt(reading, duty, lost, new_duty=nearest is not None):
            return doubt
        if alarmed := self._alarmed:
            held = alarmed.memory.held
            return Assessment.of(held, f"At {alarmed.name}: {held.words}")
        seen_hz = reading.top_hz if reading.top_hz < duty.top_hz else None
        reason = reason or wording.nothing_words(ready=duty.baseline.ready, seen_hz=seen_hz)
        return Assessment.of(held, reason)

    def _blind(self, reading: Reading, duty: Duty, lost: list[str]) -> Assessment | None:
        """Why a reading may miss what raised an alarm."""
        if lost or reading.flaws:
            return validity.faulty(*lost, *reading.flaws)
        unsearched = validity.unsearched(reading) if duty.alarm_searched else None
        return unsearched or validity.narrower(reading, duty.alarm_top_hz)

    def _doubt(
        self, reading: Reading, duty: Duty, lost: list[str], *, new_duty: bool
    ) -> Assessment | None:
        """Why a reading that shows nothing wrong is not `ok`."""
        if lost or reading.flaws:
            return validity.faulty(*lost, *reading.flaws)
        if slow := validity.too_slow(reading):
            return slow
        if duty.baseline.ready:
            return None
        self._provisional.add(reading.place)
        # Recordings with no time need not be a history, so their own evidence is enough.
        if not (self._dated or new_duty):
            return validity.unsearched(reading)
        count, least = len(duty.baseline.members), self._limits.least_baseline
        return validity.too_few(count, least, duty.name if new_duty else None)

    def _nearest(self, duty: Duty) -> Duty | None:
        """The duty with a baseline whose speed is nearest."""

        def distance(other: Duty) -> float:
            rpm, other_rpm = duty.conditions.rpm, other.conditions.rpm
            return abs(log(rpm / other_rpm)) if rpm and other_rpm else 0.0

        return min(self._ready, key=distance, default=None)

    def _was_at_rest(self, duty: Duty) -> None:
        """Restart a duty whose first readings turn out to be of a machine at rest."""
        stopped = validity.stopped("It is silent beside the readings that follow.")
        for member in duty.baseline.members:
            if not (self._ready or member.verdict.damaged) and member.place in self.assessments:
                self.assessments[member.place] = replace(stopped, verdict=member.verdict)
        duty.restart()

    def _complete_baseline(self) -> None:
        """Give the readings that made the first baseline their rise and status."""
        duty = self._ready[0]
        for member in duty.baseline.members:
            found = self.assessments[member.place]
            if member.place in self._provisional and not found.alarm:
                ok = Assessment.of(Severity(), "It is part of the baseline.")
                found = replace(ok, verdict=found.verdict, velocity=found.velocity)
            self.assessments[member.place] = replace(found, rises=duty.baseline.rises(member))

    def _with_alarm(self, found: Assessment) -> Assessment:
        if (alarmed := self._alarmed) is None:
            return found
        alarm = alarmed.memory.held
        if found.status in {"check", "stopped"}:
            stays = "The alert stays." if alarm.level == Level.ALERT else "The danger alert stays."
            found = replace(found, reason=f"{found.reason} {stays}")
        return replace(found, alarm=alarm)


def _conditions(recording: Recording, verdict: Verdict) -> Conditions:
    """A reading's conditions, with the speed that its signal confirms if none is stated."""
    own = recording.conditions
    unstated = own.rpm is None and not own.speed_setting
    return replace(own, rpm=verdict.rpm) if unstated and verdict.speed_confirmed else own
