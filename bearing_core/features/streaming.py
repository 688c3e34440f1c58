"""A feature table in pieces, for sets of recordings whose whole table need not fit in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from bearing_core.errors import FileError
from bearing_core.features.extract import Cache, Measured, measure_once, table_from
from bearing_core.features.selection.generalisation import contest_rows
from bearing_core.features.table import FeatureTable
from bearing_core.features.windows.plan import Planned
from bearing_core.jobs.workers import spread
from bearing_core.progress import Progress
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


def extract_contest_rows(
    planned: Planned,
    families: Sequence[str],
    *,
    cache: Cache | None = None,
    progress: Progress | None = None,
) -> FeatureTable:
    """The rows of `extract_planned` that the contest scores, without holding all the others.

    Which rows those are depends on every recording's usable windows, so it takes two passes.
    """
    work = partial(measure_once, plan=planned.plan, families=families, cache=cache)
    results = (
        each._replace(values=np.empty((len(each.values), 0)))
        if isinstance(each, Measured)
        else each
        for each in spread(work, planned.recordings, progress)
    )
    found = list(zip(planned.recordings, results, strict=True))
    outline = table_from(planned, families, found).canonical()[0]
    sample = outline.take(outline.windows.index.isin(contest_rows(outline)))
    wanted = pd.MultiIndex.from_frame(sample.windows[["file", "start_s"]])
    needed = tuple(each for each in planned.recordings if each.name in sample.metadata.index)
    values = np.empty((len(wanted), len(sample.features)), np.float32)
    for piece in extract_in_pieces(replace(planned, recordings=needed), families, cache=cache):
        rows = wanted.get_indexer(pd.MultiIndex.from_frame(piece.windows[["file", "start_s"]]))
        values[rows[rows >= 0]] = piece.values[rows >= 0]
    return replace(sample, values=values)
