"""One speed and load of a machine: its baseline, and the status that its readings support."""

from collections import defaultdict, deque
from dataclasses import replace
from itertools import islice
from math import log10
from statistics import median

import numpy as np

from bearing_core.diagnosis.faults.peers import Peers
from bearing_core.recordings.conditions import Conditions
from bearing_core.trend.baseline import Baseline, Rise
from bearing_core.trend.limits import Limits
from bearing_core.trend.reading import Reading
from bearing_core.trend.severity import Level, Severity, judge_rise, worst


class StatusMemory:
    """The hysteresis of a status: it takes two readings of three to rise, and three to fall.

    `held` is the gravest of the last few severities, at the level that was confirmed.
    """

    def __init__(self, length: int) -> None:
        self._length = length
        self._seen: deque[Severity] = deque(maxlen=length - 1)
        self._confirmed: deque[Severity] = deque(maxlen=length)
        self.held = Severity()

    @property
    def damaged(self) -> bool:
        """Whether an alarm stands that points to the bearing."""
        return any(each.damage and each.level >= Level.ALERT for each in self._confirmed)

    def after(self, found: Severity) -> str:
        """Take the next reading's severity. Returns the reason for the status that then holds."""
        repeated = min(found.level, max((each.level for each in self._seen), default=found.level))
        suspected = Level.WATCH if found.level >= Level.ALERT else Level.OK
        level = max(repeated, found.sure, suspected)
        self._seen.append(found)
        self._confirmed.append(replace(found, level=level))
        self.held = worst(reversed(self._confirmed))
        if self.held.level > level:
            return (
                f"{self.held.words} The latest reading is lower; it takes {self._length} to "
                "lower the status."
            )
        if found.level > level:
            return f"{found.words} The next readings will show whether this lasts."
        return found.words


class Duty:
    """The readings at one speed and load, with their baseline and their status.

    `baseline` is of the series' first channels. A channel that joins later learns its own.

    `readings` are all that were taken at this duty. `alarm_top_hz` and `alarm_searched` are the
    most that a reading has shown during the standing alarm: one that shows less cannot clear it.
    """

    def __init__(self, conditions: Conditions, first: int, total: int, limits: Limits) -> None:
        self.conditions, self._limits = conditions, limits
        self.readings: list[Reading] = []
        late = np.eye(total, dtype=bool)[first:]
        self._rows = [np.arange(total) < first, *late]
        self.restart()

    def restart(self) -> None:
        self._baselines = [Baseline(rows, self._limits) for rows in self._rows]
        self.baseline = self._baselines[0]
        self._peers: tuple[list[Reading], Peers] | None = None
        self.forget()

    def forget(self) -> None:
        """Drop the status and the recent levels, and keep the baseline."""
        self.memory = StatusMemory(self._limits.memory)
        self.alarm_top_hz, self.alarm_searched = 0.0, False
        self._recent: dict[int, deque[float]] = defaultdict(
            lambda: deque(maxlen=self._limits.recent)
        )

    @property
    def name(self) -> str:
        return self.conditions.duty or "its usual duty"

    def join(self, conditions: Conditions) -> None:
        """Take over the speed or load that a later reading states and the first left out."""
        own = self.conditions
        self.conditions = replace(
            own,
            rpm=own.rpm or conditions.rpm,
            load=own.load or conditions.load,
            speed_setting=own.speed_setting or conditions.speed_setting,
        )

    def expects(self, row: int) -> bool:
        return bool(self._rows[0][row]) or any(
            each.ready and each.rows[row] for each in self._baselines
        )

    def rises(self, reading: Reading) -> list[Rise]:
        usable = [each for each in self._baselines[1:] if each.ready]
        usable[:0] = [self.baseline] if self.baseline.members else []
        return [rise for each in usable for rise in each.rises(reading)]

    def rises_from(self, reading: Reading, rpm: float | None) -> list[Rise]:
        """The rises of a reading at another duty, beyond what a sound machine may gain there."""
        own, limits = self.conditions.rpm, self._limits
        faster = limits.db_a_decade * log10(rpm / own) if rpm and own else 0.0
        return self.baseline.rises(reading, max(faster, 0.0) + limits.duty_db)

    def peers(self, reading: Reading) -> Peers:
        """A reading's peers: the baseline, or the first readings while there is none."""
        limits, members = self._limits, self.baseline.members
        if not self.baseline.ready:
            quietest = reading.total_db - limits.silent_db
            running = (each.verdict for each in self.readings if each.total_db > quietest)
            return Peers(islice(running, limits.least_baseline), earlier=True)
        if not self._peers or self._peers[0] is not members:
            self._peers = members, Peers.of_baseline(each.verdict for each in members)
        return self._peers[1]

    @property
    def top_hz(self) -> float:
        """The highest frequency that the baseline covers."""
        return max((each.top_hz for each in self.baseline.members), default=0.0)

    def growth(self, rises: list[Rise]) -> Severity:
        """The gravest of a reading's rises."""
        return worst([self._judge(rise) for rise in rises])

    def learn(self, reading: Reading, *, raised: bool) -> None:
        for baseline in self._baselines:
            baseline.offer(reading, raised=raised)

    def settle(self, reading: Reading, found: Severity) -> str:
        """Update the status with a reading's severity. Returns the reason for the status."""
        reason = self.memory.after(found)
        if self.memory.held.level < Level.ALERT:
            self.alarm_top_hz, self.alarm_searched = 0.0, False
        elif found.level >= Level.ALERT:
            self.alarm_top_hz = max(self.alarm_top_hz, reading.top_hz)
            self.alarm_searched |= not reading.verdict.obstacle
        return reason

    def _judge(self, rise: Rise) -> Severity:
        limits, recent = self._limits, self._recent[rise.channel]
        jump = rise.broadband_grown - median(recent) if recent else 0.0
        # A jump stays one for as long as the level stays up.
        if jump < limits.broadband_alert:
            recent.append(rise.broadband_grown)
        found = judge_rise(rise, jump, self.conditions.rpm, limits, damaged=self.memory.damaged)
        # A baseline that is incomplete can show only gross changes.
        return found if self.baseline.ready or found.level >= Level.ALERT else Severity()
