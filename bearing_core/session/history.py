"""The steps that Undo takes back, whichever page made them."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from bearing_core.analysis import Settings
from bearing_core.analysis.names import WindowNames
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.session.revisions import Revisions

UNDO_DEPTH = 100


@dataclass(frozen=True)
class Step:
    """How things stood before a change. `sets` and `preferences` hold only what it changed."""

    about: str
    settings: Settings
    window_names: WindowNames
    sets: Mapping[str, RecordingSet] = field(default_factory=dict)
    preferences: Mapping[str, Any] = field(default_factory=dict)
    pinned: Settings | None = None


class History:
    """A project's Undo steps, the latest last."""

    def __init__(self, revisions: Revisions | None = None) -> None:
        self.revisions = revisions or Revisions()
        self._steps: deque[Step] = deque(maxlen=UNDO_DEPTH)

    def __len__(self) -> int:
        return len(self._steps)

    def __iter__(self) -> Iterator[Step]:
        return iter(list(self._steps))

    @property
    def last(self) -> Step | None:
        return self._steps[-1] if self._steps else None

    def add(self, step: Step) -> None:
        self._steps.append(step)

    def pop(self) -> Step:
        return self._steps.pop()

    def clear(self) -> None:
        self._steps.clear()
