"""A feature table in pieces, for sets of recordings whose whole table need not fit in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from bearing_core.errors import FileError
from bearing_core.features.extract import Cache, Measured, Progress, measure_once, table_from
from bearing_core.features.table import FeatureTable
from bearing_core.features.windows.plan import Planned
from bearing_core.jobs.workers import spread
from bearing_core.recordings import Recording

PIECE_BYTES = 16 * 2**20


def extract_in_pieces(
    planned: Planned,
    families: Sequence[str],
    *,
    cache: Cache | None = None,
    progress: Progress | None = None,
) -> Iterator[FeatureTable]:
    """The rows of `extract_planned`, in order. What is excluded is listed in one piece each."""
    work = partial(measure_once, plan=planned.plan, families=families, cache=cache)
    results = spread(work, planned.recordings, progress)
    found: list[tuple[Recording, Measured | FileError]] = []
    n_bytes = 0
    for recording, result in zip(planned.recordings, results, strict=True):
        if isinstance(result, Measured):
            # A piece ends only before a usable recording, so the last piece has one too.
            if n_bytes >= PIECE_BYTES:
                yield table_from(planned, families, found)
                planned, found, n_bytes = replace(planned, excluded=()), [], 0
            n_bytes += result.values.nbytes
        found.append((recording, result))
    yield table_from(planned, families, found)
