"""The recordings that the command line gave, which every user of the server starts from."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from bearing_core.arrays import digest_of
from bearing_core.errors import FileError
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.recordings import Layout, LoadedFiles, Question, ReadOptions
from bearing_core.recordings.sources import Finder, from_path, stamp_of


@dataclass(frozen=True, eq=False)
class Given:
    """The command line's recordings, as a project.

    The same paths give the same `id`. `command` identifies the reading options.
    """

    id: str
    title: str
    files: RecordingSet
    command: str
    folders: tuple[Path, ...] = ()

    @classmethod
    def of(cls, loaded: LoadedFiles, paths: Sequence[Path], options: ReadOptions) -> "Given":
        places = sorted(path.expanduser().resolve() for path in paths)
        more = f" and {len(places) - 1} more" if len(places) > 1 else ""
        id = digest_of(*map(str, places))[:32]
        folders = tuple(Path(os.path.normpath(path.expanduser().absolute())) for path in paths)
        files = _set_of(loaded, paths, options)
        return cls(id, places[0].name + more, files, digest_of(options), folders)

    @cached_property
    def paths(self) -> set[Path | None]:
        return {source.path for source in self.files.files.values()}

    def with_changes(self, saved: RecordingSet, command: str) -> RecordingSet:
        """Today's files with the user's saved changes, not yet read.

        New files join, those that the user removed stay out, and missing ones keep their edits.
        """
        now = self.files
        files = {name: file for name, file in now.files.items() if name not in saved.given}
        files |= {
            name: now.files.get(name, file) if name in saved.given else file
            for name, file in saved.files.items()
        }
        # In the command's order, where the labels file that it names has the last word.
        files = {name: files[name] for name in now.files if name in files} | files
        options, answers = saved.options, {**now.options.answers, **saved.options.answers}
        by_file = {**now.options.file_answers, **saved.options.file_answers}
        if command != self.command:
            options = replace(now.options, pattern=now.options.pattern or options.pattern)
            by_file |= options.file_answers
            answers |= {shape: each.over(answers[shape]) for shape, each in options.answers.items()}
        stated = {name: value for name, value in now.fills.items() if value}
        return replace(
            saved,
            files=files,
            options=replace(options, answers=answers, file_answers=by_file),
            given=saved.given | (now.given - saved.files.keys()),
            fills={**saved.fills, **stated},
        )


def _set_of(loaded: LoadedFiles, paths: Sequence[Path], options: ReadOptions) -> RecordingSet:
    """The given files as a set, with the command's options bound to them alone.

    A rate that was given for them says nothing of a later upload. The files are listed once, so
    visitors never reach one that is put beside them later.
    """
    finder = Finder()
    finder.add_paths(paths)
    files = {source.name: source for source in finder.sources}
    if options.labels:
        name = options.labels.name
        files.pop(name, None)  # The last labels file has the last word.
        files[name] = from_path(options.labels.absolute(), name)
    for_all = replace(
        options,
        fs=None,
        rpm=None,
        orders=None,
        other_frequencies=(),
        labels=None,
        layout=Layout(along=options.layout.along),
    )
    for question in loaded.layouts:
        for_all = for_all.answering_for_files(question, _answer(question, options))
    fills = {name: getattr(options, name) for name in ("fs", "rpm", "orders", "other_frequencies")}
    loaded = _without_paths(loaded, options.labels)
    if options.layout.encoding:
        for name in loaded.labels_encodings:
            for_all = for_all.with_labels_encoding(name, options.layout.encoding)
    given = RecordingSet(files, for_all, given=frozenset(files), fills=fills).with_loaded(loaded)
    return given.knowing(options.bearings, in_use_only=True)


def _answer(question: Question, options: ReadOptions) -> Layout:
    kind_follows_rate = options.fs and "kind" not in question.asks
    return (
        replace(options.layout, kind=question.proposed.kind)
        if kind_follows_rate
        else options.layout
    )


def _without_paths(loaded: LoadedFiles, labels: Path | None) -> LoadedFiles:
    """The loaded files with no mention of the server's paths, which visitors must not see."""
    skipped = [
        FileError(Path(error.file).name, error.cause, error.remedy)
        if Path(error.file).is_absolute()
        else error
        for error in loaded.skipped
    ]
    notes = [note.replace(str(labels), labels.name) if labels else note for note in loaded.notes]
    loaded = replace(loaded, skipped=skipped, notes=notes)
    if not labels:
        return loaded
    names = {str(labels): labels.name}
    return replace(
        loaded,
        recordings=[
            replace(each, provenance={k: names.get(v, v) for k, v in each.provenance.items()})
            for each in loaded.recordings
        ],
        labels_digests={names.get(k, k): v for k, v in loaded.labels_digests.items()},
        labels_encodings={names.get(k, k): v for k, v in loaded.labels_encodings.items()},
        stamps={**loaded.stamps, labels.absolute(): stamp_of(labels)},
    )
