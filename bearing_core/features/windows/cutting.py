"""Cutting one recording into windows, as a plan says, and a chunk at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.features.windows.plan import WindowPlan
from bearing_core.features.windows.resampling import Resampled
from bearing_core.recordings.recording import Recording

# A window is clipped when this share of its samples sits at the recording's extremes.
CLIPPED_SHARE = 0.01


@dataclass(frozen=True)
class Windows:
    """The windows of one recording. `numbers` are the usable ones among those of `signal`."""

    signal: Resampled
    numbers: Ints
    clipped: Mask
    n_unusable: int

    def blocks(self, size: int) -> Iterator[Floats]:
        """The usable windows, each about its own mean: (n_channels, at most `size`, length)."""
        for span in self.signal.spans:
            first, last = np.searchsorted(self.numbers, [span.start, span.stop])
            places = self.numbers[first:last] - span.start
            for start in range(0, len(places), size):
                block = self.signal.chunk(span).windows[:, places[start : start + size]]
                block -= block.mean(axis=2, keepdims=True)
                yield block


class _Extremes(NamedTuple):
    """Each window's extremes, and how many of its samples are at them: (n_channels, n_windows)."""

    high: Floats
    low: Floats
    n_high: Ints
    n_low: Ints


def cut_windows(recording: Recording, plan: WindowPlan) -> Windows:
    """Windows that don't overlap. Those that are flat or hold a gap are counted and left out."""
    signal = Resampled(recording, plan)
    if not signal.spans:
        return Windows(signal, np.zeros(0, int), np.zeros(0, bool), 0)
    finite, extremes = [], []
    for span in signal.spans:
        chunk = signal.chunk(span)
        finite.append(np.isfinite(chunk.windows).all(axis=(0, 2)))
        # Judged before resampling, whose filter would hide both flatness and clipping.
        edges = signal.edges[span.start : span.stop + 1]
        extremes.append(_extremes(chunk.original, edges - edges[0]))
    high, low, n_high, n_low = map(np.hstack, zip(*extremes, strict=True))
    counts = n_high * (high == np.fmax.reduce(high, axis=1, keepdims=True))
    counts += n_low * (low == np.fmin.reduce(low, axis=1, keepdims=True))
    clipped = np.any(counts >= np.maximum(4, CLIPPED_SHARE * np.diff(signal.edges)), axis=0)
    usable = np.all(high > low, axis=0) & np.concatenate(finite)
    return Windows(signal, np.flatnonzero(usable), clipped[usable], int((~usable).sum()))


def _extremes(signal: Floats, edges: Ints) -> _Extremes:
    starts, sizes = edges[:-1], np.diff(edges)
    ends = [extreme.reduceat(signal, starts, axis=1) for extreme in (np.fmax, np.fmin)]
    at_ends = (signal == np.repeat(end, sizes, axis=1) for end in ends)
    counts = [np.add.reduceat(each, starts, axis=1, dtype=np.int32) for each in at_ends]
    return _Extremes(*ends, *counts)
