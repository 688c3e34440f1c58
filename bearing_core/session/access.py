"""What a user starts from and may use, and what a blind lab withholds from a student."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from bearing_core.analysis import Pipeline
from bearing_core.errors import BearingLensError
from bearing_core.projects.given_files import Given
from bearing_core.session.rig import RIG
from bearing_core.storage import cache_folder

NO_DIAGNOSIS = "The diagnosis is hidden until your lecturer reveals it."
NO_SUGGESTIONS = "Suggestions are hidden until your lecturer reveals them."
NO_LABELLED_DATA = "Labelled examples are hidden until your lecturer reveals the truth."


class WithheldError(BearingLensError):
    """Nothing is wrong: the lecturer has not revealed this yet."""


@dataclass(frozen=True)
class Withheld:
    """What is hidden from a student. It holds in all their projects, saved copies included."""

    diagnosis: bool = False
    suggestions: bool = False
    truth: bool = False

    def require_diagnosis(self) -> None:
        if self.diagnosis:
            raise WithheldError(NO_DIAGNOSIS)

    def require_suggestions(self) -> None:
        if self.suggestions:
            raise WithheldError(NO_SUGGESTIONS)

    def require_truth(self) -> None:
        if self.truth:
            raise WithheldError(NO_LABELLED_DATA)


NOTHING, EVERYTHING = Withheld(), Withheld(diagnosis=True, suggestions=True, truth=True)


@dataclass(frozen=True)
class Access:
    """What a user starts from, and may use.

    Only the `owner` reopens files anywhere on this computer. `memory_bytes` bounds the samples
    that one set of uploads gives, and `quota_bytes` all uploads on disk. The `pipelines` are
    shared among users.

    A student in a blind lab is `given` neutral copies, and has no rig. Once the truth is out, the
    same copies are on offer `with_truth`, as they are to the owner. `name_shown` gives this user's
    name for one of the lecturer's recordings.
    """

    owner: bool = True
    given: Given | None = None
    pipelines: tuple[Pipeline, ...] = field(default=(), repr=False)
    memory_bytes: int = 2**62
    quota_bytes: int | None = None
    has_rig: bool = True
    withheld: Withheld = NOTHING
    with_truth: Given | None = None
    name_shown: Callable[[str], str] = str

    @property
    def first_project(self) -> str:
        """The id of the project that everybody starts from."""
        return self.given.id if self.given else RIG

    @property
    def fallback_project(self) -> str:
        """The id of the project that is on show while the selected one has no recordings."""
        return RIG if self.has_rig else self.first_project

    def given_as(self, id: str) -> Given | None:
        return next((each for each in self._offered if each.id == id), None)

    @property
    def _offered(self) -> list[Given]:
        return [*filter(None, (self.given, self.with_truth))]

    def may_read(self, path: Path) -> bool:
        offered = any(path in each.paths for each in self._offered)
        return self.owner or offered or path.is_relative_to(cache_folder())
