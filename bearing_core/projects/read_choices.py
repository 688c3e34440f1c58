"""The user's choices of how a set's files are read: answers, rates, patterns and column roles."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from bearing_core.errors import FileError, SettingError
from bearing_core.progress import Progress
from bearing_core.projects.edits import AS_READ
from bearing_core.projects.part_names import origins
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.projects.stored_metadata import Stored
from bearing_core.recordings import NO_COLUMN, Layout, Question, ReadOptions
from bearing_core.recordings.loading.ready_tables import layout_of
from bearing_core.recordings.metadata.provenance import ANSWER, source_of, stating
from bearing_core.recordings.options import ROLE_FIELDS
from bearing_core.recordings.recording import ReadyTable, Role


def with_answer(
    files: RecordingSet, question: Question, answer: Layout, progress: Progress | None = None
) -> RecordingSet:
    """The set read again with this answer to a question.

    A rate or a sensitivity holds for the question's files only: later ones may be another rig's.
    """
    if (options := files.options.answering_for_files(question, answer)) != files.options:
        files = replace(files, options=options).read(progress)
    meant, corrected = set(question.files), "fs" not in question.asks
    rates = {
        each.name: answer.fs
        for each in files.all_recordings
        if answer.fs and meant & origins(each.name) and (corrected or each.fs is None)
    }
    return with_rates(files, rates)


def with_rates(files: RecordingSet, rates: Mapping[str, float]) -> RecordingSet:
    """The set with these sampling rates, by recording.

    A rate that a file lacks is stored as an answer. One that corrects the file's own is an edit.
    """
    answers = {
        each.name: stating(each, ANSWER, fs=rates[each.name])
        for each in files.loaded.recordings
        if each.name in rates and (each.fs is None or source_of(each, "fs") == ANSWER)
    }
    recordings = [answers.get(each.name, each) for each in files.loaded.recordings]
    return replace(
        files,
        loaded=replace(files.loaded, recordings=recordings),
        stored={**files.stored, **{name: Stored.of(each) for name, each in answers.items()}},
    ).editing({name: {"fs": AS_READ if name in answers else fs} for name, fs in rates.items()})


def with_pattern(
    files: RecordingSet, pattern: str | None, progress: Progress | None = None
) -> RecordingSet:
    return replace(files, options=replace(files.options, pattern=pattern)).read(progress)


def with_labels_encoding(
    files: RecordingSet, name: str, encoding: str, progress: Progress | None = None
) -> RecordingSet:
    read = replace(files, options=files.options.with_labels_encoding(name, encoding)).read(progress)
    if name not in read.labels_encodings:
        raise FileError(name, f"It is not written in {encoding}.", "Choose another encoding.")
    return read


def without_labels_file(
    files: RecordingSet, name: str, progress: Progress | None = None
) -> RecordingSet:
    rest = {each: file for each, file in files.files.items() if each != name}
    return replace(files, files=rest).read(progress, dropped={name})


def with_roles(
    files: RecordingSet, changes: Mapping[str, Role], progress: Progress | None = None
) -> RecordingSet:
    """The set with new roles for its tables' columns. A former label or group becomes a tag."""
    return _read_as(files, lambda table: _with_roles(table, changes), progress)


def with_rows_independent(
    files: RecordingSet, independent: bool, progress: Progress | None = None
) -> RecordingSet:
    """The set with its tables' rows taken as independent, or with each table as one group."""
    return _read_as(files, lambda table: replace(table, independent=independent), progress)


def _read_as(
    files: RecordingSet, change: Callable[[ReadyTable], ReadyTable], progress: Progress | None
) -> RecordingSet:
    """Read the tables again with every role stated, so that no later guess can change one."""
    options, tables = files.options, {table.name: table for table in files.tables_in_use}
    for question in files.layouts:
        if table := next(filter(None, map(tables.get, question.files)), None):
            table = change(table)
            layout = layout_of(table, Layout(group=NO_COLUMN if table.independent else None))
            options = stating_roles(options, question, layout)
    changed = replace(files, options=options).read(progress)
    if failed := [error for error in changed.skipped if error.file in tables]:
        raise failed[0]
    return changed


def stating_roles(options: ReadOptions, question: Question, layout: Layout) -> ReadOptions:
    """The options with these roles for every file of the question's shape."""
    roles = {name: getattr(layout, name) for name in ("kind", *ROLE_FIELDS)}
    by_file = {
        file: {
            shape: replace(own, **dict.fromkeys(roles)) if shape == question.shape else own
            for shape, own in shapes.items()
        }
        for file, shapes in options.file_answers.items()
    }
    answer = replace(options.answers.get(question.shape, Layout()), **roles)
    return replace(options.answering(question, answer), file_answers=by_file)


def _with_roles(table: ReadyTable, changes: Mapping[str, Role]) -> ReadyTable:
    roles = dict(table.roles)
    for name, role in changes.items():
        if name in roles:
            if role in ("label", "group"):
                roles |= {other: "tag" for other, own in roles.items() if own == role}
            roles[name] = role
    if "feature" not in roles.values():
        raise SettingError("A table needs a feature. Make another column one first.")
    return replace(table, roles=roles, independent=table.independent or bool(table.groups))
