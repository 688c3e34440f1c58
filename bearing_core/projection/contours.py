"""Lines of equal membership."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from contourpy import LineType, contour_generator

from bearing_core.arrays import Floats, Ints
from bearing_core.projection.plane import Plane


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
    return [
        (np.empty((0, 2), np.float32), np.zeros(1, np.uint32))
        if points is None
        else (points.astype(np.float32), offsets)
        for (points,), (offsets,) in traced
    ]
