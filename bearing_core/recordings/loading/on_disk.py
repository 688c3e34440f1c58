"""Recordings that leave their samples on disk, and read the file again when asked for them.

They are small, can be sent to another process, and thousands of them fit in memory.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from bearing_core.arrays import Floats, digest_of
from bearing_core.errors import FileError
from bearing_core.jobs.cache import MemoryCache
from bearing_core.recordings.limits import CHANGED
from bearing_core.recordings.loading.assemble import Assembled
from bearing_core.recordings.loading.file_parts import FilePart, parts_of
from bearing_core.recordings.loading.long_files import LongFile
from bearing_core.recordings.options import ReadOptions
from bearing_core.recordings.samples import Load
from bearing_core.recordings.sources import Source

RECENT_BYTES = 128 * 2**20

ByDigest = dict[str, Floats]


_recent: MemoryCache[ByDigest] = MemoryCache(
    RECENT_BYTES, lambda samples: sum(each.nbytes for each in samples.values())
)


@dataclass(frozen=True)
class OnDisk:
    """A file on disk, and the options that it was read with. `key` identifies its samples."""

    source: Source
    options: ReadOptions
    key: str

    @classmethod
    def of(cls, source: Source, options: ReadOptions, parts: Iterable[FilePart]) -> "OnDisk":
        return cls(source, options, _remember(_samples_in(parts)))

    def loader(self, found: Assembled, digest: str) -> Load:
        if found.stretches:
            return LongFile.of(self.source, found.stretches)
        return partial(self._load, digest)

    def _load(self, digest: str) -> Floats:
        samples = _recent.get(self.key)
        if samples is None:
            samples = _samples_in(parts_of(self.source, self.options))
            _remember(samples)
        if digest not in samples:
            raise FileError(self.source.name, *CHANGED)
        return samples[digest]


def _samples_in(parts: Iterable[FilePart]) -> ByDigest:
    assembled = (part.outcome for part in parts if isinstance(part.outcome, Assembled))
    held = (outcome for outcome in assembled if not outcome.stretches)
    return {each.digest: each.samples for outcome in held for each in outcome.recordings}


def _remember(samples: ByDigest) -> str:
    key = digest_of(*samples)
    _recent[key] = samples
    return key
