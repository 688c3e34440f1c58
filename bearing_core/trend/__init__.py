"""Machines over time: a status for each reading, with its reason.

`history` measures each reading's `indicators` and verdict. `service_period` then takes them in time
order, and asks `validity` whether each counts, `baseline` how far it has risen, `severity` how
grave that is, and `duty` whether the status changes. `result` holds the outcome.

A place is the index of a reading among its machine's, in time order.
"""

from bearing_core.trend.assessment import Standing
from bearing_core.trend.history import MachineHistory, measure_histories, require_measured
from bearing_core.trend.indicators import Indicators
from bearing_core.trend.machines import (
    Upkeep,
    follow_machines,
    follow_trend,
    judge_history,
    judge_machines,
)
from bearing_core.trend.result import ALARMS, STATUSES, Trend, ranked, standings_of
from bearing_core.trend.zones import MACHINE_CLASSES

__all__ = [
    "ALARMS",
    "MACHINE_CLASSES",
    "STATUSES",
    "Indicators",
    "MachineHistory",
    "Standing",
    "Trend",
    "Upkeep",
    "follow_machines",
    "follow_trend",
    "judge_history",
    "judge_machines",
    "measure_histories",
    "ranked",
    "require_measured",
    "standings_of",
]
