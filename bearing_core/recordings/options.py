"""What the user can say about files, and what the reader asks."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from bearing_core.bearings import FaultOrders, OtherFrequency, require_positive
from bearing_core.errors import SettingError
from bearing_core.recordings.dates import DATE_ORDERS
from bearing_core.recordings.limits import MAX_TOTAL_VALUES
from bearing_core.recordings.metadata.patterns import Pattern
from bearing_core.recordings.recording import Role
from bearing_core.recordings.sheet import Along, file_of
from bearing_core.recordings.units import SECONDS, SPEED_UNITS
from bearing_core.words import listed

if TYPE_CHECKING:
    import pandas as pd

Kind = Literal["channels", "pieces", "recordings", "features"]
KINDS: tuple[Kind, ...] = get_args(Kind)
TIME_UNITS = tuple(SECONDS)
NO_COLUMN = "none"
# Stands for the shape of any labels file, among a file's own answers.
LABELS_SHAPE = "labels"
# Files of one shape may come from several rigs, which differ in these.
OF_THE_RIG = ("tach", "pulses", "speed_unit", "sensitivity", "encoding")
ROLE_FIELDS: dict[str, Role] = {
    "signals": "feature",
    "label": "label",
    "group": "group",
    "tags": "tag",
    "ignore": "ignored",
}


def _check_positive(name: str, value: float | None) -> None:
    if value is not None:
        require_positive(name, value)


def _check_choice(name: str, value: str | None, choices: tuple[str, ...]) -> None:
    if value is not None and value not in choices:
        raise SettingError(f"The {name} must be one of {' '.join(choices)}, not {value!r}.")


def _check_encoding(name: str | None) -> None:
    try:
        "a".encode(name or "ascii")
    except (LookupError, ValueError):
        raise SettingError(
            f"The encoding must be one such as utf-8, cp1252, gbk or shift_jis, not {name!r}."
        ) from None


@dataclass(frozen=True)
class Layout:
    """How to read a table or a set of variables. `None` leaves the choice to the reader.

    `kind` says what the `signals` are: channels recorded together, pieces of one signal, separate
    recordings, or ready features. Columns go by name or by number from 1, and `time` and `label`
    may be `NO_COLUMN`. `along` says which way a signal runs in a matrix. `fs` replaces the rate.

    `tach` is the column of pulses, pulse times or speeds, or `NO_COLUMN`. It gives `pulses` a turn,
    or is in `speed_unit`. `sensitivity`, in mV/g, turns volts into g. `encoding` is that of text
    files, and `dates` the order of day, month and year in names. `interleaved` is the number
    of channels that take turns along each signal, as in x, y, z, x, y, z.

    In a table of features, `group` is the column that says which rows belong together, or
    `NO_COLUMN` if they are independent. `tags` are metadata, and `ignore` takes no part.
    """

    kind: Kind | None = None
    signals: tuple[str, ...] | None = None
    time: str | None = None
    time_unit: str | None = None
    label: str | None = None
    along: Along | None = None
    fs: float | None = None
    tach: str | None = None
    pulses: int | None = None
    speed_unit: str | None = None
    sensitivity: float | None = None
    encoding: str | None = None
    dates: str | None = None
    interleaved: int | None = None
    group: str | None = None
    tags: tuple[str, ...] | None = None
    ignore: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        _check_choice("kind of columns", self.kind, KINDS)
        _check_choice("time unit", self.time_unit, TIME_UNITS)
        _check_choice("direction of signals", self.along, get_args(Along))
        _check_choice("unit of speed", self.speed_unit, tuple(SPEED_UNITS))
        _check_choice("order of dates", self.dates, DATE_ORDERS)
        _check_encoding(self.encoding)
        _check_positive("sampling rate", self.fs)
        _check_positive("number of pulses a turn", self.pulses)
        _check_positive("sensitivity", self.sensitivity)
        _check_positive("number of interleaved channels", self.interleaved)

    def over(self, other: "Layout") -> "Layout":
        """These choices, and the other's where these leave one open."""
        given = {f.name: getattr(self, f.name) for f in fields(self)}
        stated = {name: value for name, value in given.items() if value is not None}
        return replace(other._without({name for name, _ in self.roles}), **stated)

    @property
    def roles(self) -> list[tuple[str, Role]]:
        """Each column that is named, with the role that it has in a table of features."""
        stated = ((getattr(self, name) or (), role) for name, role in ROLE_FIELDS.items())
        return [
            (name, role)
            for names, role in stated
            for name in ([names] if isinstance(names, str) else names)
            if names != NO_COLUMN
        ]

    def _without(self, columns: set[str]) -> "Layout":
        """This layout without any role for those columns, since a column has only one."""
        changes: dict[str, Any] = {}
        for name in ROLE_FIELDS:
            if isinstance(value := getattr(self, name), str):
                changes[name] = None if value in columns else value
            elif value:
                changes[name] = tuple(each for each in value if each not in columns) or None
        return replace(self, **changes) if columns else self


@dataclass(frozen=True)
class ReadOptions:
    """What the user says about a set of files.

    `fs`, `rpm` and `orders` fill in what files leave unknown; a `labels` file overrides them.
    `layout` holds for every file, and `answers` for the files of one `Question.shape`.
    `file_answers`, by file and then by shape, overrule both. `decimal` is the decimal mark of text
    tables. `from_names` accepts what `propose_from_names` finds.
    `pattern`, such as `{label}_{rpm}_{run}`, takes metadata from names, and overrules folders.
    `other_frequencies` go to every recording. A labels file may name the user's own `bearings`.
    `most_values` bounds what is held in memory: uploads together, and any one file.
    """

    fs: float | None = None
    rpm: float | None = None
    labels: Path | None = None
    from_names: bool = False
    decimal: str | None = None
    layout: Layout = field(default_factory=Layout)
    answers: Mapping[str, Layout] = field(default_factory=dict)
    orders: FaultOrders | None = None
    most_values: int = MAX_TOTAL_VALUES
    pattern: str | None = None
    file_answers: Mapping[str, Mapping[str, Layout]] = field(default_factory=dict)
    other_frequencies: tuple[OtherFrequency, ...] = ()
    bearings: Mapping[str, FaultOrders] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _check_positive("sampling rate", self.fs)
        _check_positive("speed", self.rpm)
        _check_choice("decimal mark", self.decimal, (".", ","))
        if self.pattern:
            Pattern(self.pattern)

    def layout_for(self, shape: str) -> Layout:
        answer = self.answers.get(shape)
        return answer.over(self.layout) if answer else self.layout

    def for_file(self, name: str) -> "ReadOptions":
        """The options for one file: with its own answers, and no other file's."""
        if not self.file_answers:
            return self
        own = self.file_answers.get(name, {})
        answers = {shape: each.over(self.layout_for(shape)) for shape, each in own.items()}
        return replace(self, answers={**self.answers, **answers}, file_answers={})

    def answer_to(self, question: "Question") -> Layout:
        """What has been said of all the question's files alike."""
        own = [self._own_answer(name, question) for name in question.sources]
        values = {key: {getattr(each, key) for each in own} for key in OF_THE_RIG}
        alike = {key: said.pop() for key, said in values.items() if len(said) == 1}
        return Layout(**alike).over(self.answers.get(question.shape, Layout()))

    def answering_for_files(self, question: "Question", answer: Layout) -> "ReadOptions":
        """The options with an answer whose `OF_THE_RIG` fields hold only for the question's files.

        Where such a field was asked for, a file that has an answer already keeps it. The rate is
        left to the caller.
        """
        earlier, by_file = self.answer_to(question), dict(self.file_answers)
        for name in question.sources:
            own = self._own_answer(name, question) if answer != Layout() else answer
            changes = {
                key: getattr(answer, key)
                for key in OF_THE_RIG
                if (getattr(answer, key) or getattr(earlier, key))
                and not (key in question.asks and getattr(own, key))
            }
            shapes = {**by_file.pop(name, {}), question.shape: replace(own, **changes)}
            if shapes := {shape: each for shape, each in shapes.items() if each != Layout()}:
                by_file[name] = shapes
        shared = replace(answer, fs=None, **dict.fromkeys(OF_THE_RIG))
        changed = shared != self.answers.get(question.shape, Layout())
        return replace(self.answering(question, shared) if changed else self, file_answers=by_file)

    def with_labels_encoding(self, file: str, encoding: str) -> "ReadOptions":
        own = {**self.file_answers.get(file, {}), LABELS_SHAPE: Layout(encoding=encoding)}
        return replace(self, file_answers={**self.file_answers, file: own})

    def _own_answer(self, file: str, question: "Question") -> Layout:
        return self.file_answers.get(file, {}).get(question.shape, Layout())

    def answering(self, question: "Question", answer: Layout) -> "ReadOptions":
        """The options with an answer for every file of the question's shape, later ones too."""
        return replace(self, answers={**self.answers, question.shape: answer})


@dataclass(frozen=True, eq=False)
class Question:
    """How the files of one shape were read, and what about that is in doubt.

    `asks` maps each `Layout` field in doubt to a question in words. Until it is answered, the
    files are read as `proposed`, except that an unknown rate stays unknown. `columns` are the
    choices for `time` and `label`, and `numeric_columns` those for `signals` and `tach`. `remarks`
    say what else was decided: the encoding, where the speed is from, and what is not vibration.
    """

    shape: str
    files: tuple[str, ...]
    asks: Mapping[str, str]
    proposed: Layout
    columns: tuple[str, ...]
    numeric_columns: tuple[str, ...]
    first_rows: Mapping[str, list[object]] = field(repr=False)
    remarks: tuple[str, ...] = ()

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(map(file_of, self.files)))

    @property
    def preview(self) -> "pd.DataFrame":
        """The first rows of the first file."""
        import pandas as pd

        return pd.DataFrame({name: pd.Series(rows) for name, rows in self.first_rows.items()})

    def __str__(self) -> str:
        return f"{listed(self.files)}: {' '.join(self.asks.values())}"
