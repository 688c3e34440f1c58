"""A first look at one file: all that is known of it but its samples, which stay on disk."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any, TypedDict, cast

from bearing_core.arrays import digest_of
from bearing_core.jobs.cache import DiskCache
from bearing_core.recordings import limits
from bearing_core.recordings.loading.assemble import Assembled
from bearing_core.recordings.loading.file_parts import FilePart, parts_of
from bearing_core.recordings.loading.on_disk import OnDisk
from bearing_core.recordings.options import Question, ReadOptions
from bearing_core.recordings.recording import Recording
from bearing_core.recordings.sources import Source, blamed_on

_METADATA = {name: kind for name, kind in Recording.__annotations__.items() if name != "load"}
_Metadata = TypedDict("_Metadata", _METADATA)  # type: ignore[misc]


@dataclass(frozen=True)
class Outline:
    """A file of signals as the cache keeps it: each part without recordings, and their metadata."""

    key: str
    parts: list[tuple[str, Question, Assembled, list[_Metadata]]]


def scan(
    source: Source, options: ReadOptions, cache: DiskCache[Outline] | None = None
) -> list[FilePart]:
    """The file's parts, with its checksum. One that the cache knows is not parsed again."""
    options = options.for_file(source.name)
    with blamed_on(source.name), limits.at_most(options.most_values):
        limits.check_bytes(source.size)
        with source.open() as stream:
            checksum = hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
    key = digest_of(checksum, source.name, options)
    if cache and (outline := cache.get(key)):
        return _restored(outline, OnDisk(source, options, outline.key))
    parts = parts_of(source, options)
    on_disk = OnDisk.of(source, options, parts) if source.on_disk else None
    for part in parts:
        if isinstance(found := part.outcome, Assembled):
            found.recordings = [
                replace(each, checksum=checksum, load=on_disk.loader(found, each.digest))
                if on_disk
                else replace(each, checksum=checksum)
                for each in found.recordings
            ]
            found.table = found.table and replace(found.table, checksum=checksum)
    if cache and on_disk and (outline := _outline(parts, on_disk.key)):
        cache[key] = outline
    return parts


def _outline(parts: list[FilePart], key: str) -> Outline | None:
    outline = Outline(key, [])
    for part in parts:
        found = part.outcome
        if part.listing or not isinstance(found, Assembled) or found.table:
            return None
        metadata: list = [
            {name: getattr(each, name) for name in _METADATA} for each in found.recordings
        ]
        preview = replace(part.preview, first_rows={})
        outline.parts.append((part.name, preview, replace(found, recordings=[]), metadata))
    return outline


def _restored(outline: Outline, on_disk: OnDisk) -> list[FilePart]:
    parts = []
    for name, preview, found, metadata in outline.parts:
        rows = cast("list[dict[str, Any]]", metadata)
        found.recordings = [
            Recording(**each, load=on_disk.loader(found, each["digest"])) for each in rows
        ]
        parts.append(FilePart(name, preview, found, None))
    return parts
