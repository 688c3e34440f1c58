"""What one file holds, under the user's options. It depends on no other file."""

from dataclasses import dataclass, replace

import numpy as np

from bearing_core.errors import FileError
from bearing_core.recordings import limits
from bearing_core.recordings.columns import interleaved
from bearing_core.recordings.columns.long_format import unstack
from bearing_core.recordings.columns.speed_channels import speed_channel
from bearing_core.recordings.encodings import is_unicode
from bearing_core.recordings.formats import Hints, read_sheets
from bearing_core.recordings.loading.assemble import Assembled, assemble
from bearing_core.recordings.loading.long_files import LongFile, Stretches
from bearing_core.recordings.metadata import cwru
from bearing_core.recordings.metadata.labels import LabelsFile
from bearing_core.recordings.options import LABELS_SHAPE, NO_COLUMN, Layout, Question, ReadOptions
from bearing_core.recordings.questions import preview_of, shape_of
from bearing_core.recordings.sheet import Column, Sheet
from bearing_core.recordings.sources import Source, blamed_on
from bearing_core.words import printable

_FEW_CELLS = 8
_CELLS_QUESTION = "Is each cell a recording, or a channel of one? Read as recordings."


@dataclass(frozen=True)
class FilePart:
    """One sheet of a file, and what came of it. A sheet that lists files also has a `listing`."""

    name: str
    preview: Question
    outcome: Assembled | FileError
    listing: LabelsFile | None


def parts_of(source: Source, options: ReadOptions) -> list[FilePart]:
    """Read one file: a part for each of its sheets or captures."""
    with blamed_on(source.name), limits.at_most(options.most_values), np.errstate(all="ignore"):
        return _File(source, options).parts()


class _File:
    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.source, self.options = source, options
        self._read: dict[Hints, list[Sheet]] = {}

    def parts(self) -> list[FilePart]:
        given = self.options.layout
        first = Hints(given.along, self.options.decimal, given.encoding, self.source.on_disk)
        sheets = self._sheets(first)
        parts = []
        for place, sheet in enumerate(sheets):
            name = self._name(sheet) if len(sheets) > 1 else self.source.name
            shape = shape_of(sheet)
            layout = self.options.layout_for(shape)
            along = first.along if layout.along == sheet.along else layout.along
            hints = replace(first, along=along, encoding=self._encoding(sheet, layout))
            sheet = self._sheets(hints)[place]
            if (layout.interleaved or 1) > 1:
                whole = self._sheets(replace(hints, head_only=False))[place]
                parts += self._interleaved(name, whole, preview_of(shape, sheet), layout)
                continue
            if sheet.captures and layout.kind in {None, "recordings"}:
                parts += self._captures(sheet, shape, layout)
                continue
            outcome = _outcome(name, sheet, layout, self.options)
            if sheet.whole_length and not self._lengthen(sheet, layout, outcome):
                sheet = self._sheets(replace(hints, head_only=False))[place]
                outcome = _outcome(name, sheet, layout, self.options)
            parts.append(FilePart(name, preview_of(shape, sheet), outcome, self._listing(sheet)))
        return parts

    def _encoding(self, sheet: Sheet, layout: Layout) -> str | None:
        """The encoding to read in. A labels file since saved as Unicode ignores its old answer."""
        if sheet.file_list and not is_unicode(sheet.encoding):
            return self.options.layout_for(LABELS_SHAPE).encoding or layout.encoding
        return layout.encoding

    def _name(self, sheet: Sheet) -> str:
        return f"{self.source.name} [{printable(sheet.part)}]"

    def _sheets(self, hints: Hints) -> list[Sheet]:
        if hints not in self._read:
            sheets = read_sheets(self.source, hints)
            if self.options.layout.kind != "features":
                sheets = [channels for sheet in sheets for channels in unstack(sheet)]
            self._read[hints] = [record for sheet in sheets for record in cwru.recognise(sheet)]
        return self._read[hints]

    def _listing(self, sheet: Sheet) -> LabelsFile | None:
        name = self.source.name
        if sheet.sidecar is not None:
            namesake = name.rpartition("/")[2].rpartition(".")[0]
            return LabelsFile(name, [{**sheet.sidecar, "file": namesake}], is_sidecar=True)
        if sheet.file_list:
            return LabelsFile(name, sheet.file_list, encoding=sheet.encoding)
        return None

    def _captures(self, sheet: Sheet, shape: str, layout: Layout) -> list[FilePart]:
        """A part for each cell. A few of one length could also be channels, so that is asked."""
        lengths = {len(column.values) for column in sheet.columns}
        in_doubt = not layout.kind and len(lengths) == 1 and len(sheet.columns) <= _FEW_CELLS
        parts = []
        for capture in sheet.captures:
            name = self._name(capture)
            outcome = _outcome(name, capture, replace(layout, kind="channels"), self.options)
            if isinstance(outcome, Assembled):
                outcome.layout = replace(outcome.layout, kind="recordings", signals=None)
                outcome.asks |= {"kind": _CELLS_QUESTION} if in_doubt else {}
            parts.append(FilePart(name, preview_of(shape, capture), outcome, None))
        return parts

    def _interleaved(
        self, name: str, sheet: Sheet, preview: Question, layout: Layout
    ) -> list[FilePart]:
        try:
            with blamed_on(name):
                captures = interleaved.captures_of(sheet, layout)
        except FileError as error:
            return [FilePart(name, preview, _without_traceback(error), None)]
        own = replace(layout, kind="channels", time=None, label=None)
        parts = []
        for capture in captures:
            part = f"{name} [{capture.part}]" if len(captures) > 1 else name
            outcome = _outcome(part, capture, own, self.options)
            if isinstance(outcome, Assembled):
                outcome.layout = replace(outcome.layout, signals=layout.signals)
            parts.append(FilePart(part, preview, outcome, None))
        return parts

    def _lengthen(self, head: Sheet, layout: Layout, outcome: Assembled | FileError) -> bool:
        """Extend the recording of a long file's start to all of it. Returns whether that worked."""
        if not (isinstance(outcome, Assembled) and head.whole_length and outcome.as_written):
            return False
        used, names = outcome.layout, [column.name for column in head.columns]
        if used.kind != "channels" or {used.time, used.label} != {NO_COLUMN}:
            return False
        (start,) = outcome.recordings
        # A channel that was silent so far may come to life later.
        if not layout.signals and len(start.channels) + len(start.excluded) < len(names):
            return False
        n_rows = head.whole_length - outcome.first_row
        columns = tuple(map(names.index, used.signals or ()))
        outcome.stretches = Stretches(columns, n_rows, outcome.first_row)
        load = LongFile.of(self.source, outcome.stretches)
        tachometer = None
        if used.tach in names:
            whole = replace(outcome.stretches, columns=(names.index(used.tach),))
            column = Column(used.tach, LongFile.of(self.source, whole)()[0])
            channel = speed_channel(column, head, layout, n_rows, None)
            tachometer = channel.tachometer(np.asarray, 0) if channel else None
        recording = replace(start, n_samples=n_rows, tachometer=tachometer, rpm=None)
        outcome.recordings = [replace(recording, load=load, digest=load.digest())]
        return True


def _outcome(
    name: str, sheet: Sheet, layout: Layout, options: ReadOptions
) -> Assembled | FileError:
    try:
        with blamed_on(name):
            return assemble(name, sheet, layout, options.fs)
    except FileError as error:
        return _without_traceback(error)


def _without_traceback(error: FileError) -> FileError:
    """A copy of an error without its traceback, which would keep the file's arrays alive."""
    return FileError(error.file, error.cause, error.remedy)
