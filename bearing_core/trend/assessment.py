"""A status with its reason, its likely cause and the next step."""

from dataclasses import dataclass, field

from bearing_core.diagnosis.faults.verdict import Verdict
from bearing_core.recordings import Recording
from bearing_core.trend import wording
from bearing_core.trend.baseline import Rise
from bearing_core.trend.severity import Severity


@dataclass(frozen=True)
class Assessment:
    """One reading's status, with its reason, its likely cause and the next step.

    `alarm` is the alert or danger that stands, even through a stop or a doubtful reading. `verdict`
    is as judged beside the baseline or the peers. `excluded` says why the reading, or a channel of
    it, could not be used.
    """

    status: str
    reason: str
    cause: str
    action: str
    verdict: Verdict = field(default_factory=Verdict)
    alarm: Severity | None = None
    rises: list[Rise] = field(default_factory=list)
    velocity: float | None = None
    excluded: tuple[str, ...] = ()

    @classmethod
    def check(cls, reason: str, cause: str, action: str) -> "Assessment":
        """The status `check`, of a reading that cannot clear its machine."""
        return cls("check", reason, cause, action)

    @classmethod
    def of(cls, severity: Severity, reason: str) -> "Assessment":
        status, causes = severity.level.status, severity.causes if severity.level else ()
        return cls(status, reason, wording.cause(status, causes), wording.action(status, causes))


@dataclass(frozen=True, eq=False)
class Standing:
    """A row of Diagnose's table: the status of a machine or a recording, and what to do next.

    `name` is the machine's or the file's, and `recording` the reading that shows its status.
    `verdict` is that reading's, as judged beside its baseline or its peers. `cause` is the likely
    cause in a few words, `reason` the grounds, and `action` the next step.
    """

    name: str
    machine: str
    recording: Recording
    verdict: Verdict
    status: str
    velocity_mm_s: float | None
    zone: str
    cause: str
    action: str
    reason: str
