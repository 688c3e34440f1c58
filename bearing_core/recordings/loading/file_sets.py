"""Reading many files: each on its own, then what they say as a set."""

import os
import warnings
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from bearing_core.arrays import digest_of
from bearing_core.bearings import Bearing
from bearing_core.errors import DataError, FileError
from bearing_core.jobs.cache import DiskCache
from bearing_core.jobs.workers import spread
from bearing_core.progress import Progress
from bearing_core.recordings import limits
from bearing_core.recordings.formats import Hints, read_sheets
from bearing_core.recordings.loading.assemble import Assembled
from bearing_core.recordings.loading.bearing_lists import owners_bearings
from bearing_core.recordings.loading.file_parts import FilePart
from bearing_core.recordings.loading.file_scan import Outline, scan
from bearing_core.recordings.loading.metadata_merge import FileRecording, MetadataMerger
from bearing_core.recordings.metadata.labels import COLUMNS, LabelsFile
from bearing_core.recordings.metadata.orders import orders_given
from bearing_core.recordings.options import Layout, Question, ReadOptions
from bearing_core.recordings.questions import Shapes
from bearing_core.recordings.recording import ReadyTable, Recording
from bearing_core.recordings.sources import (
    Finder,
    Source,
    Stamp,
    blamed_on,
    from_path,
    stamp_of,
)
from bearing_core.words import listed, printable

AnyPath = str | os.PathLike[str]


class FileWarning(UserWarning):
    """A file was skipped, or was read in a way that the user should confirm."""


@dataclass
class LoadedFiles:
    """The recordings and tables in a set of files, with what was skipped, noted and asked.

    `layouts` tells how the files of each shape were read, in doubt or not.
    `labels_files` names those that were found among the files and applied, and `labels_digests`
    identifies what each of them and each JSON file says. `stamps` are those of the files on disk,
    and `parsed` keeps the files that need not be read again.
    """

    recordings: list[Recording] = field(default_factory=list)
    tables: list[ReadyTable] = field(default_factory=list)
    skipped: list[FileError] = field(default_factory=list)
    layouts: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    labels_files: list[str] = field(default_factory=list)
    labels_digests: dict[str, str] = field(default_factory=dict)
    labels_encodings: dict[str, str] = field(default_factory=dict)  # of those that are in doubt
    stamps: dict[Path, Stamp | None] = field(default_factory=dict, repr=False)
    parsed: dict[object, list[FilePart]] = field(default_factory=dict, repr=False)

    @property
    def questions(self) -> list[Question]:
        return [question for question in self.layouts if question.asks]


def read(
    paths: AnyPath | Iterable[AnyPath],
    *,
    fs: float | None = None,
    rpm: float | None = None,
    orders: Bearing | None = None,
    labels: AnyPath | None = None,
    from_names: bool = False,
    decimal: str | None = None,
    layout: Layout | None = None,
    pattern: str | None = None,
) -> list[Recording]:
    """Read files, folders and zips. The keywords are those of `ReadOptions`.

    `orders` may also be a `Geometry`; BPFI, BPFO and 2 × BSF; or a bearing's number or name, such
    as one of your own list. Gives a `FileWarning` for each skipped file, note and open question,
    and raises if no recording is left.
    """
    labels_path = Path(labels) if labels else None
    own = owners_bearings()
    orders = None if orders is None else orders_given(orders, rpm, own)
    options = ReadOptions(
        fs,
        rpm,
        labels_path,
        from_names,
        decimal,
        layout or Layout(),
        orders=orders,
        pattern=pattern,
        bearings=own,
    )
    loaded = read_paths(paths, options)
    remedy = "Read it with pandas, and give the DataFrame to `analyze` or `compare`."
    unused = loaded.skipped + [
        FileError(table.name, "It is a table of features.", remedy) for table in loaded.tables
    ]
    if not loaded.recordings:
        if len(unused) == 1:
            raise unused[0]
        raise DataError("\n".join(["No recording was found.", *map(str, unused[:10])]))
    skipped = [f"Skipped {error}" for error in unused]
    for message in [*skipped, *loaded.notes, *map(str, loaded.questions)]:
        warnings.warn(message, FileWarning, stacklevel=2)
    return loaded.recordings


def read_paths(
    paths: AnyPath | Iterable[AnyPath],
    options: ReadOptions | None = None,
    progress: Progress | None = None,
    cache: DiskCache[Outline] | None = None,
) -> LoadedFiles:
    """Read files, folders and zips. A bad file is listed in `skipped` while the others load.

    The recordings hold no samples: each use of `samples` may read the file again.
    """
    finder = Finder()
    finder.add_paths([paths] if isinstance(paths, str | os.PathLike) else paths)
    return _Reader(finder, options or ReadOptions()).read(progress, cache)


def read_sources(
    sources: Iterable[Source],
    options: ReadOptions | None = None,
    progress: Progress | None = None,
    earlier: LoadedFiles | None = None,
) -> LoadedFiles:
    """Read uploads and files on disk as one set, which may have been read `earlier`."""
    options = options or ReadOptions()
    finder = Finder()
    with limits.at_most(options.most_values):
        for source in sources:
            finder.add_source(source)
    return _Reader(finder, options, earlier).read(progress)


class _Reader:
    def __init__(
        self, finder: Finder, options: ReadOptions, earlier: LoadedFiles | None = None
    ) -> None:
        self.options, self.earlier, self.title = options, earlier, finder.title
        self.sources = finder.sources
        paths = {source.path for source in self.sources if source.path}
        self.loaded = LoadedFiles(skipped=finder.skipped, stamps={p: stamp_of(p) for p in paths})
        self.entries: list[FileRecording] = []
        self.shapes = Shapes()
        self.tables: list[tuple[FilePart, Assembled, ReadyTable]] = []
        self.noted: dict[str, list[str]] = defaultdict(list)
        self.labels_files: list[LabelsFile] = []
        self.sidecars: list[LabelsFile] = []
        self.values_held = 0

    def read(
        self, progress: Progress | None, cache: DiskCache[Outline] | None = None
    ) -> LoadedFiles:
        named_labels = self._named_labels()
        known = self.earlier.parsed if self.earlier else {}
        keys = [self._key(source) for source in self.sources]
        unknown = [each for each, key in zip(self.sources, keys, strict=True) if key not in known]
        scans = spread(partial(scan, options=self.options, cache=cache), unknown)
        for done, (source, key) in enumerate(zip(self.sources, keys, strict=True), 1):
            parts = self._past_limit(source) or (known[key] if key in known else next(scans))
            if isinstance(parts, FileError):
                self.loaded.skipped.append(parts)
            else:
                self._add_file(source, parts)
                self.loaded.parsed |= {key: parts} if key else {}
            if progress:
                progress(done, len(self.sources))
        self._add_tables()
        own_rates = [entry.recording.fs for entry in self.entries]
        self._merge_metadata(named_labels)
        self.loaded.notes += [f"{listed(names)}: {note}" for note, names in self.noted.items()]
        self.loaded.layouts = self.shapes.questions(
            without_rate={entry.shape for entry in self.entries if entry.recording.fs is None},
            rate_unsaid={
                entry.shape
                for entry, own in zip(self.entries, own_rates, strict=True)
                if entry.recording.fs == own
            },
        )
        return self.loaded

    def _key(self, source: Source) -> object:
        """The key in `parsed` of a file's content and options, or `None` if it is not kept."""
        content = (
            self.loaded.stamps[source.path] if source.path else getattr(source, "checksum", "")
        )
        if not (self.earlier and content):
            return None
        options = replace(self.options.for_file(source.name), bearings={}, pattern=None)
        return source.name, content, repr(options)

    def _named_labels(self) -> LabelsFile | None:
        if self.options.labels is None:
            return None
        name = str(self.options.labels)
        with blamed_on(name):
            source = from_path(Path(name), name)
            sheets = []
            with suppress(limits.UnreadableError):
                sheets = read_sheets(source, Hints(encoding=self.options.layout.encoding))
        for sheet in sheets:
            if sheet.file_list:
                return LabelsFile(name, sheet.file_list, encoding=sheet.encoding)
        raise FileError(
            name,
            "It is not a labels file.",
            f"Give it the columns file and any of {', '.join(COLUMNS)}.",
        )

    def _past_limit(self, source: Source) -> FileError | None:
        if self.values_held > (most := self.options.most_values):
            return FileError(
                source.name,
                f"The files before it reach the limit of {most:,} values.",
                "Load fewer at a time.",
            )
        return None

    def _add_file(self, source: Source, parts: list[FilePart]) -> None:
        for part in parts:
            if part.listing and part.listing.is_sidecar:
                self.sidecars.append(part.listing)
                continue
            if part.listing and self._is_labels_file(source, part.listing):
                self.labels_files.append(part.listing)
                continue
            self.shapes.add(part.name, part.preview)
            if isinstance(part.outcome, FileError):
                self.loaded.skipped.append(part.outcome)
            elif part.outcome.table:
                self.tables.append((part, part.outcome, part.outcome.table))
                self.values_held += part.outcome.table.values.size
            else:
                self._add_recordings(source, part, part.outcome)

    def _is_labels_file(self, source: Source, listing: LabelsFile) -> bool:
        """Whether a list of files is labels, and not a table of features with a `file` column."""
        others = (other.name for other in self.sources if other is not source)
        has_features = len(listing.rows[0].keys() - {"file", *COLUMNS}) > 1
        return not has_features or listing.mentions(others)

    def _add_recordings(self, source: Source, part: FilePart, result: Assembled) -> None:
        self.entries += [
            FileRecording(r, source.name, part.preview.shape) for r in result.recordings
        ]
        if not source.on_disk:
            self.values_held += sum(each.samples.size for each in result.recordings)
        self._tell_of(part, result)

    def _add_tables(self) -> None:
        """Add the tables. Among recordings, a doubtful one is skipped as a recording cut short."""
        for part, result, table in self.tables:
            if self.entries and "kind" in result.asks:
                cause = f"Its {len(table.values):,} rows do not look like the signals beside it."
                remedy = "If it is a table of features, load it on its own."
                self.loaded.skipped.append(FileError(part.name, cause, remedy))
            else:
                self.loaded.tables.append(table)
                self._tell_of(part, result)

    def _tell_of(self, part: FilePart, result: Assembled) -> None:
        for note in dict.fromkeys(result.notes):
            self.noted[printable(note)].append(part.name)
        self.shapes.was_read(part.preview.shape, result.layout, result.asks, result.remarks)

    def _merge_metadata(self, named: LabelsFile | None) -> None:
        merger = MetadataMerger(self.entries, self.options, self.shapes, self.noted)
        merger.from_names()
        files = [entry.file for entry in self.entries]
        for sidecar in self.sidecars:
            try:
                merger.from_sidecar(sidecar)
            except FileError as error:
                self.loaded.skipped.append(error)
        if named:
            self.loaded.notes += [*merger.from_labels_file(named), *named.encoding_notes]
        for found in [] if named else self.labels_files:
            folder = found.name[: found.name.rfind("/") + 1]
            beside = any(file.startswith(folder) for file in files)
            try:
                notes = merger.from_labels_file(found, folder if beside else "")
            except FileError as error:
                self.loaded.skipped.append(error)
                continue
            used = f"{found.name}: Used as a labels file."
            self.loaded.notes += [used, *notes, *found.encoding_notes]
            self.loaded.labels_files.append(found.name)
        listings = [*self.sidecars, *self.labels_files, *filter(None, [named])]
        self.loaded.labels_encodings = {
            each.name: each.encoding for each in listings if each.encoding and each.encoding_notes
        }
        self.loaded.labels_digests = {each.name: digest_of(each.rows)[:16] for each in listings}
        merger.finish(self.title)
        self.loaded.recordings = merger.recordings
        self.loaded.notes += merger.notes
