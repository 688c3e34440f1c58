"""Where a machine or a recording stands, and what to do next."""

from dataclasses import dataclass

from bearing_core.diagnosis.faults.verdict import Verdict
from bearing_core.recordings import Recording


@dataclass(frozen=True, eq=False)
class Standing:
    """`name` is the machine's or the file's, and `recording` the reading that shows its status.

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
