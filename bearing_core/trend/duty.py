"""One way of running a machine: its baseline, and the status that its readings support."""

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
from bearing_core.trend.status import Status


class Duty:
    """`baseline` is of the series' first channels. One that joins later learns its own.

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
        self._reference: tuple[list[Reading], Peers] | None = None
        self.forget()

    def forget(self) -> None:
        """Keep only the baseline."""
        self.status = Status(self._limits.memory)
        self.alarm_top_hz, self.alarm_searched = 0.0, False
        self._recent: dict[int, deque[float]] = defaultdict(
            lambda: deque(maxlen=self._limits.recent)
        )

    @property
    def name(self) -> str:
        return self.conditions.duty or "its usual duty"

    def join(self, conditions: Conditions) -> None:
        """A later reading may state what the first left out."""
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
        """Of a reading at another duty, beyond what a sound machine may gain there."""
        own, limits = self.conditions.rpm, self._limits
        faster = limits.db_a_decade * log10(rpm / own) if rpm and own else 0.0
        return self.baseline.rises(reading, max(faster, 0.0) + limits.duty_db)

    def reference(self, reading: Reading) -> Peers:
        """What its verdict is judged beside: the baseline, or the readings that are to make it."""
        limits, members = self._limits, self.baseline.members
        if not self.baseline.ready:
            quietest = reading.total_db - limits.silent_db
            running = (each.verdict for each in self.readings if each.total_db > quietest)
            return Peers(islice(running, limits.least_baseline), earlier=True)
        if not self._reference or self._reference[0] is not members:
            self._reference = members, Peers.of(each.verdict for each in members)
        return self._reference[1]

    @property
    def top_hz(self) -> float:
        """How far up its baseline reaches."""
        return max((each.top_hz for each in self.baseline.members), default=0.0)

    def growth(self, rises: list[Rise]) -> Severity:
        """The gravest of a reading's rises."""
        return worst([self._judge(rise) for rise in rises])

    def learn(self, reading: Reading, *, raised: bool) -> None:
        for baseline in self._baselines:
            baseline.offer(reading, raised=raised)

    def settle(self, reading: Reading, found: Severity) -> str:
        """Returns the reason for the status that stands after this reading."""
        reason = self.status.after(found)
        if self.status.standing.level < Level.ALERT:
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
        found = judge_rise(rise, jump, self.conditions.rpm, limits, damaged=self.status.damaged)
        # A baseline that is incomplete can show only gross changes.
        return found if self.baseline.ready or found.level >= Level.ALERT else Severity()
