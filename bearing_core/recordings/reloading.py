"""Recordings that leave their samples on disk, and read the file again when asked for them.

They are small, can be sent to another process, and thousands of them fit in memory.
"""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from cachetools import LRUCache

from bearing_core.arrays import Floats, digest_of
from bearing_core.errors import FileError
from bearing_core.recordings.assemble import Assembled
from bearing_core.recordings.contents import Part, parts_of
from bearing_core.recordings.options import ReadOptions
from bearing_core.recordings.recording import Recording
from bearing_core.recordings.sources import Source

RECENT_BYTES = 128 * 2**20

ByDigest = dict[str, Floats]


def _weight(samples: ByDigest) -> int:
    """A file above the bound is kept alone, or each of its recordings would read it again."""
    return min(RECENT_BYTES, sum(each.nbytes for each in samples.values()))


_recent: LRUCache[str, ByDigest] = LRUCache(RECENT_BYTES, getsizeof=_weight)
_lock = threading.Lock()


@dataclass(frozen=True)
class OnDisk:
    """A file as it was read. `key` identifies the samples that it gave."""

    source: Source
    options: ReadOptions
    key: str

    @classmethod
    def of(cls, source: Source, options: ReadOptions, parts: Iterable[Part]) -> "OnDisk":
        return cls(source, options, _remember(_samples_in(parts)))

    def released(self, recording: Recording) -> Recording:
        return replace(recording, load=self.loader(recording.digest))

    def loader(self, digest: str) -> Callable[[], Floats]:
        return partial(self._load, digest)

    def _load(self, digest: str) -> Floats:
        with _lock:
            samples = _recent.get(self.key)
        if samples is None:
            samples = _samples_in(parts_of(self.source, self.options))
            _remember(samples)
        if digest not in samples:
            raise FileError(self.source.name, "It has changed since it was read.", "Load it again.")
        return samples[digest]


def _samples_in(parts: Iterable[Part]) -> ByDigest:
    assembled = (part.outcome for part in parts if isinstance(part.outcome, Assembled))
    return {each.digest: each.samples for outcome in assembled for each in outcome.recordings}


def _remember(samples: ByDigest) -> str:
    key = digest_of(*samples)
    with _lock:
        _recent[key] = samples
    return key
