"""A lesson and its tasks. `docs/lessons.md` describes the file that they come from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from bearing_core.errors import SettingError
from bearing_core.lessons.controls import Control, Values
from bearing_core.lessons.exhibit import Exhibit, ExhibitFrame
from bearing_core.lessons.markup import Formula
from bearing_core.lessons.toml_tables import TomlTable


class Between(NamedTuple):
    """A closed range of numbers."""

    low: float
    high: float


# A range of numbers, or the texts that will do.
Wanted = Between | frozenset[str]


def meets(value: object, wanted: Wanted) -> bool:
    """Whether a value satisfies a task's condition."""
    if isinstance(wanted, Between):
        return isinstance(value, int | float) and wanted.low <= value <= wanted.high
    return isinstance(value, str) and value in wanted


@dataclass(frozen=True)
class Task:
    """One task: it is ticked once all of `expect` holds, or else it `asks` for a written answer.

    It sits `on` "tune" or "signal", or else in the lesson itself. `values` are what Show me sets,
    and `press` the button that it presses: "listen", "play" or none. One that is `safe` gives
    nothing away in a blind lab.
    """

    id: str
    do: str
    see: str
    asks: bool
    on: str
    recording: str
    values: Values | None
    expect: Mapping[str, Wanted]
    press: str
    safe: bool
    source: TomlTable

    def is_done(self, known: Values) -> bool:
        return not self.asks and not self.unmet(known)

    def unmet(self, known: Values) -> list[str]:
        """The names whose conditions do not hold."""
        return [name for name, wanted in self.expect.items() if not meets(known.get(name), wanted)]


@dataclass(frozen=True)
class Lesson:
    """A lesson: its texts, its tasks, and any exhibit with its controls.

    `defaults` has every value that the exhibit needs, and the reader can change only `controls`.
    `displayed` names the readouts under the pictures: the file's `readings`. A lesson without an
    exhibit is about the recordings that are served. One that is `own` is from the lecturer's
    folder.
    """

    key: str
    number: str
    name: str
    title: str
    text: str
    avoid: str
    exhibit: Exhibit | None
    extras: tuple[str, ...]
    controls: dict[str, Control]
    defaults: Values
    displayed: tuple[str, ...]
    formulas: tuple[Formula, ...]
    tasks: tuple[Task, ...]
    own: bool
    source: TomlTable

    def drawn(self, changes: Values) -> tuple[ExhibitFrame, dict[str, Any]]:
        """The exhibit's frame, and every setting and result that a condition can name."""
        if self.exhibit is None:
            raise SettingError("This lesson has changed. Reload the page.")
        values = {**self.defaults, **changes}
        frame = self.exhibit.show(values, self.extras)
        results = {name: readout.value for name, readout in frame.readouts.items()}
        return frame, {**values, **frame.forced, **results}
