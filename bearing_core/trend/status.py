"""When a status changes: it takes two readings of three to rise, and three to fall."""

from collections import deque
from dataclasses import replace

from bearing_core.trend.severity import Level, Severity, worst


class Status:
    """`standing` is the gravest of the last few findings, at the level that was confirmed."""

    def __init__(self, memory: int) -> None:
        self._memory = memory
        self._seen: deque[Severity] = deque(maxlen=memory - 1)
        self._confirmed: deque[Severity] = deque(maxlen=memory)
        self.standing = Severity()

    @property
    def damaged(self) -> bool:
        """Whether an alarm stands that points to the bearing."""
        return any(each.damage and each.level >= Level.ALERT for each in self._confirmed)

    def after(self, found: Severity) -> str:
        """Take the next reading's finding. Returns the reason for the status that then stands."""
        repeated = min(found.level, max((each.level for each in self._seen), default=found.level))
        suspected = Level.WATCH if found.level >= Level.ALERT else Level.OK
        level = max(repeated, found.sure, suspected)
        self._seen.append(found)
        self._confirmed.append(replace(found, level=level))
        self.standing = worst(reversed(self._confirmed))
        if self.standing.level > level:
            return (
                f"{self.standing.words} The latest reading is lower; it takes {self._memory} to "
                "lower the status."
            )
        if found.level > level:
            return f"{found.words} The next readings will show whether this lasts."
        return found.words
