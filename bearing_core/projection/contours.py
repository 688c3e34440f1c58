"""Lines of equal membership."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from contourpy import LineType, contour_generator

from bearing_core.arrays import Floats, Ints
from bearing_core.projection.plane import Plane

_BEAD_CELLS = 2.5


def contour_lines(
    plane: Plane, field: Floats, levels: Iterable[float]
) -> list[tuple[Floats, Ints]]:
    """For each level of `field` (ny, nx): float32 points (k, 2) and uint32 offsets.

    Line i is `points[offsets[i]:offsets[i + 1]]`, and a closed line ends on its first point.
    A level that is never reached has no points and the offsets [0].
    """
    generator = contour_generator(
        plane.grid_x, plane.grid_y, field, line_type=LineType.ChunkCombinedOffset
    )
    traced: list[Any] = [generator.lines(level) for level in levels]
    bead = _BEAD_CELLS * (plane.grid_x[1] - plane.grid_x[0]) * (plane.grid_y[1] - plane.grid_y[0])
    return [
        (np.empty((0, 2), np.float32), np.zeros(1, np.uint32))
        if points is None
        else _without_beads(points, offsets, bead)
        for (points,), (offsets,) in traced
    ]


def _without_beads(points: Floats, offsets: Ints, bead: float) -> tuple[Floats, Ints]:
    """Drop the tiny hollows into which a grid breaks the sharp valley between two clusters.

    Lines keep higher ground on their left, so a hollow's area is negative, and peaks stay.
    """
    starts, lengths = offsets[:-1], np.diff(offsets)
    x, y = (points - np.repeat(points[starts], lengths, axis=0)).T
    areas = np.add.reduceat(x * np.roll(y, -1) - y * np.roll(x, -1), starts) / 2
    closed = (points[starts] == points[offsets[1:] - 1]).all(axis=1)
    kept = ~(closed & (areas < 0) & (areas > -bead))
    ends = np.append(0, np.cumsum(lengths[kept])).astype(np.uint32)
    return points[np.repeat(kept, lengths)].astype(np.float32), ends
