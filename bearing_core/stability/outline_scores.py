"""Scoring the outlines of a subset's clusters against those of all windows."""

from functools import cache, partial
from typing import NamedTuple

import numpy as np

from bearing_core.arrays import Ints, Mask, digest_of
from bearing_core.jobs.cache import MemoryCache
from bearing_core.stability.canvas import Canvas
from bearing_core.stability.fourier import FourierSeries, anchored_score, series_of, shape_score
from bearing_core.stability.outlines import trace
from bearing_core.stability.result import Repeat


class _Match(NamedTuple):
    series: FourierSeries | None
    shape: float
    anchored: float


_VANISHED, _ABSENT = _Match(None, 0.0, 0.0), _Match(None, np.nan, np.nan)
# Most clusters keep their windows when c, m or the algorithm changes. An entry is about 1 kB.
_MATCHES: MemoryCache[_Match] = MemoryCache(10_000)


class Outlines:
    """The outlines of the clusters of all windows, numbered from 0, on one canvas."""

    def __init__(self, canvas: Canvas, labels: Ints, harmonics: int) -> None:
        self.canvas, self.labels, self.harmonics = canvas, labels, harmonics
        cells = canvas.cells(np.arange(len(labels)), labels)
        members = [np.flatnonzero(labels == k) for k in range(labels.max() + 1)]
        self._tracings = [trace(canvas, cells == k, own) for k, own in enumerate(members)]
        self._keys = [digest_of(canvas.digest, harmonics, own) for own in members]
        self.series = tuple(series_of(each.outline, harmonics) for each in self._tracings)

    def repeat(self, rows: Ints, labels: Ints, absent: Mask) -> Repeat:
        """Outline and score the clusters of the subset `rows`, except the `absent` ones."""
        cells, subset = cache(partial(self.canvas.cells, rows, labels)), digest_of(rows)

        def matched(k: int) -> _Match:
            tracing = trace(self.canvas, cells() == k, rows[labels == k], self._tracings[k])
            whole, again = self.series[k], series_of(tracing.outline, self.harmonics)
            return _Match(again, shape_score(whole, again), anchored_score(whole, again))

        def match(k: int) -> _Match:
            if absent[k] or not (own := labels == k).any():
                return _ABSENT if absent[k] else _VANISHED
            return _MATCHES.once((self._keys[k], subset, digest_of(own)), partial(matched, k))

        series, shape, anchored = zip(*map(match, range(len(self.series))), strict=True)
        return Repeat(rows, labels, series, shape, anchored)
