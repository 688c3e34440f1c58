"""The one image on which every repeat's Voronoi cells are drawn."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import distance_transform_edt

from bearing_core.arrays import Floats, Ints, Mask, digest_of
from bearing_core.jobs.cache import MemoryCache

MARGIN = 8  # Blank pixels around any region, so that Canny sees its whole edge.
_TAIL = 0.025
# Every setting that is tried on one set of data draws the same subsets.
_NEAREST: MemoryCache[Ints] = MemoryCache(24_000_000, lambda image: image.nbytes)


@dataclass(frozen=True, eq=False)
class Canvas:
    """Square pixels over the plane. Images are indexed [y, x], and pixel [0, 0] is at `origin`."""

    points: Floats  # (n, 2) in the plane, far outliers brought in to the border.
    pixels: Ints  # (n, 2): each window's row and column.
    origin: Floats
    pixel_size: float
    shape: tuple[int, int]
    reach: float  # The clipping distance, in pixels.

    def to_plane(self, pixels: Floats | Ints) -> Floats:
        """Rows and columns (k, 2) as x and y."""
        return self.origin + pixels[:, ::-1] * self.pixel_size

    @cached_property
    def digest(self) -> str:
        return digest_of(self.points, self.pixel_size, self.reach)

    def cells(self, rows: Ints, labels: Ints) -> Ints:
        """The label of the nearest of these windows at each pixel, or −1 beyond their reach."""
        nearest = _NEAREST.once(digest_of(self.digest, rows), lambda: self._nearest(rows))
        return np.append(labels, -1).astype(np.int32).take(nearest)

    def _nearest(self, rows: Ints) -> Ints:
        # The last window in a pixel stands for all, so their order must not be the files'.
        order = np.lexsort(self.points[rows].T)
        y, x = self.pixels[rows[order]].T
        sites = np.full(self.shape, -2, dtype=np.int32)
        sites[y, x] = order
        near_y, near_x = distance_transform_edt(
            sites == -2, return_distances=False, return_indices=True
        )
        here_y, here_x = np.indices(self.shape, dtype=np.int32, sparse=True)
        within = (near_y - here_y) ** 2 + (near_x - here_x) ** 2 <= self.reach**2
        return np.where(within, sites.take(near_y * self.shape[1] + near_x), -1)


def canvas_of(points: Floats, image_size: int, clip: float) -> Canvas:
    """The image for points (n, 2). `image_size` pixels span their longer side.

    Voronoi cells reach `clip` of that side.
    """
    bulk = points[_in_bulk(points)]
    side = float(np.ptp(bulk, axis=0).max()) or 1.0
    apart = 2.5 * clip * side  # An outlier's cell stays clear of the others'.
    points = points.clip(bulk.min(axis=0) - apart, bulk.max(axis=0) + apart)
    pixel_size, reach = side / image_size, clip * image_size
    padding = int(reach) + MARGIN + 1
    corner = points.min(axis=0)
    pixels = np.rint((points - corner) / pixel_size).astype(np.intp)[:, ::-1] + padding
    height, width = (pixels.max(axis=0) + padding + 1).tolist()
    return Canvas(points, pixels, corner - padding * pixel_size, pixel_size, (height, width), reach)


def _in_bulk(points: Floats) -> Mask:
    """Which windows set the image's scale: all but the few that would shrink the rest to a spot."""
    distinct = np.unique(points, axis=0)
    low = np.quantile(distinct, _TAIL, axis=0, method="higher")
    high = np.quantile(distinct, 1 - _TAIL, axis=0, method="lower")
    span = (high - low).max()
    inside = ((points >= low - span) & (points <= high + span)).all(axis=1)
    return inside if span > 0 and inside.any() else np.ones(len(points), dtype=bool)
