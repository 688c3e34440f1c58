"""From a set of recordings to its record, and back."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import IO, Any, get_type_hints
from urllib.parse import quote, unquote_to_bytes
from weakref import WeakKeyDictionary

import msgspec

from bearing_core.errors import FileError
from bearing_core.export.listed_files import outer_name
from bearing_core.projects.machine_records import Machine, Machines
from bearing_core.projects.recording_set import MISSING, RecordingSet
from bearing_core.projects.records import FileRecord, Named, SetRecord, StoredRecord
from bearing_core.projects.stored_files import FileStore, StoredFile
from bearing_core.projects.stored_metadata import Stored
from bearing_core.recordings import ReadOptions, Recording, Source
from bearing_core.recordings.limits import UnreadableError
from bearing_core.recordings.sources import Finder, from_path

# A labels file is one of the set's files, and the limit is the server's to choose.
_OPTIONS = [each.name for each in fields(ReadOptions) if each.name not in ("labels", "most_values")]
_KINDS = get_type_hints(Recording)
_records = WeakKeyDictionary[RecordingSet, SetRecord]()


def file_record(source: Source) -> FileRecord:
    if isinstance(source, StoredFile):
        return FileRecord(source.name, source.size, checksum=source.checksum)
    path = path_text(source.path) if source.path else None
    return FileRecord(source.name, source.size, path=path)


def path_text(path: Path) -> str:
    return quote(os.fsencode(path), safe="/\\: ")


def path_from(text: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(text)))


def set_record(files: RecordingSet) -> SetRecord:
    """The set's record. It is cached, since every autosave asks and a set never changes."""
    if files not in _records:
        _records[files] = _record_of(files)
    return _records[files]


def _record_of(files: RecordingSet) -> SetRecord:
    options = {name: getattr(files.options, name) for name in _OPTIONS}
    return SetRecord(
        files=[file_record(source) for source in files.files.values()],
        options=msgspec.to_builtins(options),
        edits=msgspec.to_builtins(files.edits),
        removed=sorted(files.removed),
        prefers_tables=files.prefers_tables,
        given=sorted(files.given),
        fills=msgspec.to_builtins(files.fills),
        stored={
            name: StoredRecord(each.id, msgspec.to_builtins(each.values), each.sources)
            for name, each in files.stored.items()
        },
        basis=dict(files.basis),
        machines=msgspec.to_builtins(files.machines.records),
        held_out=sorted(files.held_out),
    )


def unread_set(
    record: SetRecord, store: FileStore, may_read: Callable[[Path], bool]
) -> RecordingSet:
    """The set with all that the user said of it. `read` then gives it its recordings."""
    options = {name: value for name, value in record.options.items() if name in _OPTIONS}
    return RecordingSet(
        files={each.name: each for each in sources_of(record.files, store, may_read)},
        options=msgspec.convert(options, ReadOptions),
        edits={name: _metadata(values) for name, values in record.edits.items()},
        removed=frozenset(record.removed),
        prefers_tables=record.prefers_tables,
        given=frozenset(record.given),
        fills=_metadata(record.fills),
        stored={
            name: Stored(each.id, _metadata(each.values), each.sources)
            for name, each in record.stored.items()
        },
        basis=record.basis,
        machines=Machines(msgspec.convert(record.machines, dict[str, Machine])),
        held_out=frozenset(record.held_out),
    )


def sources_of(
    files: Iterable[FileRecord], store: FileStore, may_read: Callable[[Path], bool]
) -> list[Source]:
    """The sources for files' records. A missing file stays listed, so that it keeps its edits."""
    members = cache(_members)

    def source(file: FileRecord) -> Source:
        if file.checksum:
            return store.get(file.name, file.checksum, file.size)
        path = path_from(file.path or "")
        found = members(path, outer_name(file.name)) if may_read(path) else {}
        return found.get(file.name) or Source(file.name, file.size, _gone, on_disk=True, path=path)

    return [source(file) for file in files]


def _members(path: Path, name: str) -> Mapping[str, Source]:
    finder = Finder()
    try:
        finder.add_source(from_path(path, name))
    except FileError:
        return {}
    return {source.name: source for source in finder.sources}


def _gone() -> IO[bytes]:
    raise UnreadableError(MISSING, "Put it back and start the app again: its edits are kept.")


def _metadata(values: Named) -> dict[str, Any]:
    return {name: msgspec.convert(value, _KINDS[name]) for name, value in values.items()}
