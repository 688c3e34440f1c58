"""A project as it is written, in the database and in a project file.

These structs are a released format. A new field needs a default, and any other change a migration.
Settings, reading options and metadata go under the names that the public API has for them.
An unknown field is damage: passing over it would empty the field that it was.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from bearing_core.plugins.declaration import Declaration

Checksum = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
Size = Annotated[int, Meta(ge=0)]
Kind = Literal["rig", "files", "analysis"]
Named = dict[str, Any]


class FileRecord(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A file of a project: an upload with its `checksum`, or one read in place with its `path`.

    The path may be that of its zip. It is percent-encoded, since it need not be valid text.
    """

    name: str
    size: Size
    checksum: Checksum | None = None
    path: str | None = None


class StoredRecord(Struct, array_like=True):
    """A recording's metadata as it was taken in: each value, and where it came from."""

    id: str
    values: Named
    sources: dict[str, str]


class SetRecord(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A `RecordingSet` as saved. `machines` go by id. With files and no `basis`, it is format 1."""

    files: list[FileRecord] = []
    options: Named = {}
    edits: dict[str, Named] = {}
    removed: list[str] = []
    prefers_tables: bool = False
    given: list[str] = []
    fills: Named = {}
    stored: dict[str, StoredRecord] = {}
    basis: dict[str, str] = {}
    machines: dict[str, Named] = {}
    held_out: list[str] = []


class ResultRecord(Struct):
    """A saved analysis that `plugins` made, at these `settings`, of the data with this digest."""

    file: FileRecord
    plugins: list[Declaration]
    settings: Named
    data: str


class FilesRecord(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """All of a project's files.

    `sets` and `arriving`, which are uploads that have not been read yet, go by their role.
    `command` identifies the reading options that the command line last gave, and `folders` are its
    paths, percent-encoded.
    """

    sets: dict[str, SetRecord] = {}
    arriving: dict[str, list[FileRecord]] = {}
    analysis: FileRecord | None = None
    command: str = ""
    folders: list[str] = []
    result: ResultRecord | None = None

    @property
    def all_files(self) -> list[FileRecord]:
        groups = [*(each.files for each in self.sets.values()), *self.arriving.values()]
        single = self.analysis, self.result.file if self.result else None
        return [file for group in groups for file in group] + [*filter(None, single)]


class TuningRecord(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A project's settings, cluster names, preferences and `progress` in lessons.

    `names` has the start, end and name of time spans, by their recording's checksum.
    """

    settings: Named = {}
    names: dict[str, list[tuple[float, float | None, str]]] = {}
    pinned: Named | None = None
    last_tuned: list[Named] = []
    preferences: Named = {}
    progress: Named = {}


class ProjectRecord(Struct):
    title: str
    kind: Kind
    files: FilesRecord
    tuning: TuningRecord
