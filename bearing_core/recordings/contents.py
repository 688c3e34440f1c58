"""What one file holds, under the user's options. It depends on no other file."""

from dataclasses import dataclass

import numpy as np

from bearing_core.arrays import digest_of
from bearing_core.errors import FileError
from bearing_core.recordings import cwru, limits
from bearing_core.recordings.assemble import Assembled, assemble
from bearing_core.recordings.formats import read_sheets
from bearing_core.recordings.labels import LabelsFile
from bearing_core.recordings.options import Layout, Question, ReadOptions
from bearing_core.recordings.sheet import Sheet, printable
from bearing_core.recordings.sources import Source, blamed_on

_PREVIEW_ROWS = 8
_PREVIEW_COLUMNS = 50


@dataclass(frozen=True)
class Part:
    """One sheet of a file, and what came of it. A sheet that lists files also has a `listing`."""

    name: str
    question: Question
    outcome: Assembled | FileError
    listing: LabelsFile | None


def parts_of(source: Source, options: ReadOptions) -> list[Part]:
    with blamed_on(source.name), limits.at_most(options.most_values), np.errstate(all="ignore"):
        parts = []
        by_direction = {options.layout.along: _sheets(source, options.layout, options)}
        sheets = by_direction[options.layout.along]
        for place, sheet in enumerate(sheets):
            name = f"{source.name} [{printable(sheet.part)}]" if len(sheets) > 1 else source.name
            shape = _shape(sheet)
            layout = options.answers.get(shape, Layout()).over(options.layout)
            if layout.along not in {None, sheet.along}:
                if layout.along not in by_direction:
                    by_direction[layout.along] = _sheets(source, layout, options)
                sheet = by_direction[layout.along][place]
            listing = LabelsFile(source.name, sheet.file_list) if sheet.file_list else None
            outcome = _outcome(name, sheet, layout, options)
            parts.append(Part(name, _unasked(shape, sheet), outcome, listing))
        return parts


def _sheets(source: Source, layout: Layout, options: ReadOptions) -> list[Sheet]:
    sheets = read_sheets(source, layout, options.decimal)
    return [record for sheet in sheets for record in cwru.recognise(sheet)]


def _outcome(
    name: str, sheet: Sheet, layout: Layout, options: ReadOptions
) -> Assembled | FileError:
    try:
        with blamed_on(name):
            return assemble(name, sheet, layout, rate_given=options.fs is not None)
    except FileError as error:
        return without_traceback(error)


def without_traceback(error: FileError) -> FileError:
    """The traceback would keep the file's arrays alive."""
    return FileError(error.file, error.cause, error.remedy)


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
