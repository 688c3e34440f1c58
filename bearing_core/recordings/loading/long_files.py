"""Long WAV, FLAC and NPY files, which are never held whole: each stretch is read when needed."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.recordings.formats import read_rows
from bearing_core.recordings.limits import CHANGED, UnreadableError
from bearing_core.recordings.samples import Seekable, as_measured
from bearing_core.recordings.sources import Source, blamed_on

_BLOCK_ROWS = 2**18


@dataclass(frozen=True)
class Stretches:
    """Which of a file's columns a recording has, and which of their rows."""

    columns: tuple[int, ...]
    n_rows: int
    first_row: int = 0


@dataclass(frozen=True)
class LongFile(Seekable):
    """The samples of a long file, read on demand. It refuses once the file has changed."""

    source: Source
    stretches: Stretches
    changed_ns: int

    @classmethod
    def of(cls, source: Source, stretches: Stretches) -> "LongFile":
        return cls(source, stretches, _changed_ns(source))

    def __call__(self) -> Floats:
        return self.between(0, self.stretches.n_rows)

    def between(self, start: int, stop: int) -> Floats:
        samples = np.empty((len(self.stretches.columns), max(0, stop - start)))
        for first, block in self._blocks(start, stop):
            samples[:, first - start : first - start + block.shape[1]] = block
        return samples

    def digest(self) -> str:
        """The samples' digest, equal to what `digest_of` gives for them when held whole."""
        shape = (len(self.stretches.columns), self.stretches.n_rows)
        digest = hashlib.sha256(f"float64{shape}".encode())
        for row in range(shape[0]):
            for _, block in self._blocks(0, shape[1], slice(row, row + 1)):
                digest.update(np.ascontiguousarray(block).data)
        digest.update(b"\0")
        return digest.hexdigest()

    def _blocks(
        self, start: int, stop: int, rows: slice = slice(None)
    ) -> Iterator[tuple[int, Floats]]:
        with blamed_on(self.source.name):
            if _changed_ns(self.source) != self.changed_ns:
                raise UnreadableError(*CHANGED)
            for first in range(start, stop, _BLOCK_ROWS):
                last, skipped = min(stop, first + _BLOCK_ROWS), self.stretches.first_row
                block = read_rows(self.source, skipped + first, skipped + last)
                yield first, as_measured(block[list(self.stretches.columns[rows])])


def _changed_ns(source: Source) -> int:
    return source.path.stat().st_mtime_ns if source.path else 0
