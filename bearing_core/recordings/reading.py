"""Reading many files: each on its own, then what they say as a set."""

import os
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from bearing_core.arrays import digest_of
from bearing_core.bearings import FaultOrders
from bearing_core.errors import DataError, FileError, SettingError
from bearing_core.recordings import cwru, limits
from bearing_core.recordings.assemble import assemble
from bearing_core.recordings.formats import read_sheets
from bearing_core.recordings.labels import FACTS, LabelsFile
from bearing_core.recordings.names import accept_proposals, folder_labels, time_in
from bearing_core.recordings.options import Layout, Question, ReadOptions
from bearing_core.recordings.recording import ReadyTable, Recording
from bearing_core.recordings.sheet import Sheet, distinct, listed
from bearing_core.recordings.sources import Finder, Source, blamed_on, from_path, printable

AnyPath = str | os.PathLike[str]
Progress = Callable[[int, int], object]
_PREVIEW_ROWS = 8
_PREVIEW_COLUMNS = 50


class ReadingWarning(UserWarning):
    """A file was skipped, or was read in a way that the user should confirm."""


@dataclass
class Reading:
    """`layouts` tells how the files of each shape were read, in doubt or not."""

    recordings: list[Recording] = field(default_factory=list)
    tables: list[ReadyTable] = field(default_factory=list)
    skipped: list[FileError] = field(default_factory=list)
    layouts: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def questions(self) -> list[Question]:
        return [question for question in self.layouts if question.asks]


def read(
    paths: AnyPath | Iterable[AnyPath],
    *,
    fs: float | None = None,
    rpm: float | None = None,
    orders: FaultOrders | None = None,
    labels: AnyPath | None = None,
    from_names: bool = False,
    decimal: str | None = None,
    layout: Layout | None = None,
) -> list[Recording]:
    """Read files, folders and zips. The keywords are those of `ReadOptions`.

    Gives a `ReadingWarning` for each skipped file, note and open question, and raises if no
    recording is left.
    """
    labels_path = Path(labels) if labels else None
    options = ReadOptions(
        fs, rpm, labels_path, from_names, decimal, layout or Layout(), orders=orders
    )
    reading = read_paths(paths, options)
    unused = reading.skipped + [
        FileError(table.name, "It is a table of features.", "`read_paths` returns it in `tables`.")
        for table in reading.tables
    ]
    if not reading.recordings:
        if len(unused) == 1:
            raise unused[0]
        raise DataError("\n".join(["No recording was found.", *map(str, unused[:10])]))
    skipped = [f"Skipped {error}" for error in unused]
    for message in [*skipped, *reading.notes, *map(str, reading.questions)]:
        warnings.warn(message, ReadingWarning, stacklevel=2)
    return reading.recordings


def read_paths(
    paths: AnyPath | Iterable[AnyPath],
    options: ReadOptions | None = None,
    progress: Progress | None = None,
) -> Reading:
    """Read files, folders and zips. A bad file is listed in `skipped` while the others load."""
    with Finder() as finder:
        finder.add_paths([paths] if isinstance(paths, str | os.PathLike) else paths)
        return _Reader(finder, options or ReadOptions()).read(progress)


def read_uploads(
    files: Iterable[tuple[str, bytes]],
    options: ReadOptions | None = None,
    progress: Progress | None = None,
) -> Reading:
    """Read names and contents. No name is ever used as a path."""
    if options and options.labels:
        raise SettingError("Upload the labels file along with the recordings.")
    with Finder() as finder:
        for name, content in files:
            finder.add_upload(name, content)
        return _Reader(finder, options or ReadOptions()).read(progress)


def _shape(sheet: Sheet) -> str:
    """Files of one shape have the same columns. A lone variable may go by any name."""
    names = [column.name for column in sheet.columns] if len(sheet.columns) > 1 else []
    return digest_of(sheet.source, names, sheet.fs is None)[:16]


def _unasked(shape: str, sheet: Sheet) -> Question:
    shown = sheet.columns[:_PREVIEW_COLUMNS]
    return Question(
        shape=shape,
        files=(),
        asks={},
        proposed=Layout(),
        columns=tuple(column.name for column in sheet.columns),
        numeric_columns=tuple(column.name for column in sheet.columns if column.numeric),
        first_rows={column.name: column.values[:_PREVIEW_ROWS].tolist() for column in shown},
    )


class _Reader:
    def __init__(self, finder: Finder, options: ReadOptions) -> None:
        self.options = options
        self.sources = finder.sources
        self.reading = Reading(skipped=finder.skipped)
        self.origins: list[tuple[str, str]] = []  # Each recording's file and shape.
        self.shapes: dict[str, Question] = {}
        self.files_of_shape: dict[str, list[str]] = defaultdict(list)
        self.noted: dict[str, list[str]] = defaultdict(list)
        self.labels_files: list[LabelsFile] = []
        self.n_values = 0

    def read(self, progress: Progress | None) -> Reading:
        named_labels = self._named_labels()
        for done, source in enumerate(self.sources, 1):
            try:
                with blamed_on(source.name), np.errstate(all="ignore"):
                    self._read_file(source)
            except FileError as error:
                # Without its traceback, which would keep the file's arrays alive.
                self.reading.skipped.append(FileError(error.file, error.cause, error.remedy))
            if progress:
                progress(done, len(self.sources))
        self._label(named_labels)
        self._fill_in("fs", "Hz", self.options.fs)
        self._fill_in("rpm", "rpm", self.options.rpm)
        self.reading.recordings = [
            replace(recording, orders=recording.orders or self.options.orders)
            for recording in self.reading.recordings
        ]
        self.reading.notes += [f"{listed(names)}: {note}" for note, names in self.noted.items()]
        self.reading.layouts = self._questions()
        return self.reading

    def _named_labels(self) -> LabelsFile | None:
        if self.options.labels is None:
            return None
        name = str(self.options.labels)
        with blamed_on(name):
            source = from_path(Path(name), name)
            sheets = []
            with suppress(limits.UnreadableError):
                sheets = read_sheets(source, Layout(), None)
        for sheet in sheets:
            if sheet.file_list:
                return LabelsFile(name, sheet.file_list)
        raise FileError(
            name,
            "It is not a labels file.",
            "Give it the columns file and any of label, fs, rpm, bearing, orders.",
        )

    def _read_file(self, source: Source) -> None:
        if self.n_values > limits.MAX_TOTAL_VALUES:
            raise limits.UnreadableError(
                f"The files before it reach the limit of {limits.MAX_TOTAL_VALUES:,} values.",
                "Load fewer recordings at a time.",
            )
        sheets = self._sheets(source, self.options.layout)
        for place, sheet in enumerate(sheets):
            name = f"{source.name} [{printable(sheet.part)}]" if len(sheets) > 1 else source.name
            if sheet.file_list and self._is_labels_file(source, sheet):
                self.labels_files.append(LabelsFile(source.name, sheet.file_list))
                continue
            shape = _shape(sheet)
            layout = self.options.answers.get(shape, Layout()).over(self.options.layout)
            if layout.along not in {None, sheet.along}:
                sheet = self._sheets(source, layout)[place]
            if shape not in self.shapes:
                self.shapes[shape] = _unasked(shape, sheet)
            self.files_of_shape[shape].append(name)
            try:
                with blamed_on(name):
                    self._add(source.name, name, shape, sheet, layout)
            except FileError as error:
                self.reading.skipped.append(FileError(error.file, error.cause, error.remedy))

    def _sheets(self, source: Source, layout: Layout) -> list[Sheet]:
        sheets = read_sheets(source, layout, self.options.decimal)
        return [record for sheet in sheets for record in cwru.recognise(sheet)]

    def _is_labels_file(self, source: Source, sheet: Sheet) -> bool:
        """A table of features may also have `file` and `label` columns."""
        others = (other.name for other in self.sources if other is not source)
        has_features = len(sheet.file_list[0].keys() - {"file", *FACTS}) > 1
        return not has_features or LabelsFile(source.name, sheet.file_list).mentions(others)

    def _add(self, file: str, name: str, shape: str, sheet: Sheet, layout: Layout) -> None:
        result = assemble(name, sheet, layout, rate_given=self.options.fs is not None)
        self.n_values += sum(len(column.values) for column in sheet.columns)
        self.reading.recordings += result.recordings
        self.origins += [(file, shape)] * len(result.recordings)
        if result.table:
            self.reading.tables.append(result.table)
        for note in dict.fromkeys(result.notes):
            self.noted[printable(note)].append(name)
        known = self.shapes[shape]
        proposed = result.layout if known.proposed == Layout() else known.proposed
        self.shapes[shape] = replace(known, asks={**result.asks, **known.asks}, proposed=proposed)

    def _label(self, named: LabelsFile | None) -> None:
        files = [file for file, _ in self.origins]
        names = distinct(recording.name for recording in self.reading.recordings)
        recordings = [
            replace(
                recording,
                name=name,
                label=recording.label or label,
                recorded_at=recording.recorded_at or time_in(file),
            )
            for recording, name, file, label in zip(
                cwru.separate_classes(self.reading.recordings),
                names,
                files,
                folder_labels(files),
                strict=True,
            )
        ]
        if self.options.from_names:
            recordings = accept_proposals(recordings)
        if named:
            recordings, notes = named.apply(recordings, files)
            self.reading.notes += notes
        for found in [] if named else self.labels_files:
            folder = found.name[: found.name.rfind("/") + 1]
            beside = any(file.startswith(folder) for file in files)
            try:
                recordings, notes = found.apply(recordings, files, folder if beside else "")
                self.reading.notes += [f"{found.name}: Used as a labels file.", *notes]
            except FileError as error:
                self.reading.skipped.append(error)
        self.reading.recordings = recordings

    def _fill_in(self, fact: str, unit: str, value: float | None) -> None:
        if value is None:
            return
        for place, recording in enumerate(self.reading.recordings):
            own = getattr(recording, fact)
            if own is None:
                self.reading.recordings[place] = replace(recording, **{fact: float(value)})  # type: ignore[arg-type]
            elif abs(own / value - 1) > 0.005:
                note = (
                    f"Kept the known {own:g} {unit}: the {value:g} {unit} given only fills in what "
                    "is unknown. A labels file overrides it."
                )
                self.noted[note].append(recording.name)

    def _questions(self) -> list[Question]:
        pairs = zip(self.reading.recordings, self.origins, strict=True)
        without_rate = {shape for recording, (_, shape) in pairs if recording.fs is None}
        questions = []
        for shape, question in self.shapes.items():
            asks = dict(question.asks)
            if shape not in without_rate:
                asks.pop("time_unit", None)
            elif "time_unit" not in asks:
                asks["fs"] = "What is the sampling rate?"
            questions.append(replace(question, files=tuple(self.files_of_shape[shape]), asks=asks))
        return questions
