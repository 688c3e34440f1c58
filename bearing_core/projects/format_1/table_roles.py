"""In projects of format 1, nearly every column of numbers in a table was a feature.

Opening one decides that once more and keeps it as an answer, so that its clusters stay.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bearing_core.analysis.names import WindowNames
from bearing_core.arrays import digest_of
from bearing_core.errors import FileError
from bearing_core.projects.read_choices import stating_roles
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.recordings import NO_COLUMN, Layout, Question, ReadOptions, ReadyTable
from bearing_core.recordings.columns.axes import key_of
from bearing_core.recordings.columns.roles import assign_roles
from bearing_core.recordings.columns.table_roles import roles_of
from bearing_core.recordings.formats import Hints, read_sheets
from bearing_core.recordings.questions import shape_of
from bearing_core.recordings.sources import Finder, Source, blamed_on

_NO_FEATURES = {"starts", "rpm", "fs", "cluster"}


def with_roles_kept(files: RecordingSet) -> RecordingSet:
    """The set with format 1's roles as answers, also for tables that would be skipped today."""
    finder, options = Finder(), files.options
    for file in files.files.values():
        finder.add_source(file)
    sources = {source.name: source for source in finder.sources}
    for question in files.layouts:
        if question.proposed.kind in ("features", None) and question.sources[0] in sources:
            source = sources[question.sources[0]]
            with suppress(FileError), blamed_on(source.name):
                if layout := _as_first_read(source, question, options.for_file(source.name)):
                    options = stating_roles(options, question, layout)
    return files if options is files.options else replace(files, options=options).read()


def _as_first_read(source: Source, question: Question, options: ReadOptions) -> Layout | None:
    given = options.layout_for(question.shape)
    sheets = read_sheets(source, Hints(given.along, options.decimal, given.encoding))
    sheet = next((each for each in sheets if shape_of(each) == question.shape), sheets[0])
    then = assign_roles(sheet, given, has_rate=bool(options.fs or given.fs or sheet.fs))
    if then.kind != "features":
        return None
    features = [c.name for c in then.signals if given.signals or key_of(c) not in _NO_FEATURES]
    label = then.label.name if then.label else NO_COLUMN
    layout = replace(given, signals=tuple(features), label=label)
    # There were no groups, and clusters were named by the rows of a whole table.
    rest = roles_of(sheet, replace(layout, group=NO_COLUMN)).items()
    return replace(layout, tags=tuple(column.name for column, role in rest if role == "tag"))


def with_rows_renumbered(names: WindowNames, tables: Sequence[ReadyTable]) -> WindowNames:
    """The names of rows under today's numbers, which count excluded rows too."""
    spans = dict(names.spans)
    for table in tables:
        if table.rows is not None and (key := digest_of(table.values)) in spans:
            numbers, count = [*map(float, table.rows), math.inf], len(table.rows)
            spans[key] = tuple(
                (numbers[int(min(start, count))], numbers[int(min(end, count))], name)
                for start, end, name in spans[key]
            )
    return WindowNames(spans)
