"""A project's report figures. Its preferences list them, and their images are stored files.

In a project file, and in projects from before version 2 of the database, the list has the images.
"""

import base64
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from bearing_core.errors import FileError
from bearing_core.projects.home import StorageError
from bearing_core.projects.records import FileRecord, ProjectRecord
from bearing_core.projects.stored_files import FileStore
from bearing_core.recordings.sources import blamed_on

KEY = "report figures"
MOST_FIGURES = 20
_NAME = "report-figure"
_IMAGE = r"\Adata:image/(png|jpeg);base64,[A-Za-z0-9+/]+=*\Z"
Title = Annotated[str, Meta(max_length=1000)]
# A data URL, which can fetch nothing.
Image = Annotated[str, Meta(pattern=_IMAGE)]


class Figure(Struct, frozen=True, omit_defaults=True):
    """A figure that was added to the report. It has either its `image` or its stored `file`."""

    title: Title
    image: Image | None = None
    file: FileRecord | None = None

    def stored(self, store: FileStore) -> "Figure":
        if self.image is None:
            return self
        kind, _, text = self.image.removeprefix("data:image/").partition(";base64,")
        try:
            content = base64.b64decode(f"{text}==")
        except ValueError as error:
            raise msgspec.ValidationError("A figure's image is cut off") from error
        file = store.put(f"{_NAME}.{kind}", content, released=True)
        return Figure(self.title, file=FileRecord(file.name, file.size, file.checksum))

    def loaded(self, store: FileStore) -> "Figure":
        """The figure with its image, or with none if its file is missing or damaged."""
        if (file := self.file) is None:
            return self
        source = store.get(file.name, str(file.checksum), file.size)
        with suppress(FileError), blamed_on(file.name), source.open() as stream:
            kind = "jpeg" if file.name.endswith("jpeg") else "png"
            text = base64.b64encode(stream.read()).decode()
            return Figure(self.title, f"data:image/{kind};base64,{text}")
        return Figure(self.title)


def is_figure(file: FileRecord) -> bool:
    return file.name in (f"{_NAME}.png", f"{_NAME}.jpeg")


def figures_in(preferences: Mapping[str, Any]) -> list[Figure]:
    """The report figures that a project's preferences list, without damaged entries."""
    figures, listed = [], preferences.get(KEY)
    for each in listed[:MOST_FIGURES] if isinstance(listed, list) else ():
        with suppress(msgspec.ValidationError):
            figures.append(msgspec.convert(each, Figure))
    return figures


def figure_files(preferences: Mapping[str, Any]) -> list[FileRecord]:
    return [each.file for each in figures_in(preferences) if each.file and each.file.checksum]


def stored_files_of(record: ProjectRecord) -> list[FileRecord]:
    """All that a project needs of the store: its uploads and its figures."""
    uploads = [file for file in record.files.all_files if file.checksum]
    return uploads + figure_files(record.tuning.preferences)


def with_images_stored(record: ProjectRecord, store: FileStore) -> ProjectRecord:
    """The record with its images moved to the store. On a full disk they stay in the record."""
    with suppress(StorageError, msgspec.ValidationError):
        return _changed(record, lambda figure: figure.stored(store))
    return record


def with_images_loaded(record: ProjectRecord, store: FileStore) -> ProjectRecord:
    return _changed(record, lambda figure: figure.loaded(store))


def _changed(record: ProjectRecord, change: Callable[[Figure], Figure]) -> ProjectRecord:
    if not (figures := figures_in(preferences := record.tuning.preferences)):
        return record
    preferences = preferences | {KEY: msgspec.to_builtins([*map(change, figures)])}
    return replace(record, tuning=replace(record.tuning, preferences=preferences))
