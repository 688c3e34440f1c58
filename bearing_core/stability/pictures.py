"""EFDSE as a sequence of pictures, drawn again from a result by the code that scored it."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import Voronoi

from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.stability.canvas import Canvas
from bearing_core.stability.fourier import FourierSeries, curve_of, descriptors_of
from bearing_core.stability.outlines import Tracing, trace
from bearing_core.stability.result import Stability

_FAR_CORNERS = 100.0 * np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])


@dataclass(frozen=True, eq=False)
class Drawing:
    """One cluster in one clustering. Images are (ny, nx); all else is in the plane's units.

    Where the cluster vanished, `mask` and `edges` are blank and its lines and numbers empty.
    """

    rows: Ints  # The windows that were clustered.
    labels: Ints  # Their places in `Stability.clusters`; −1 is noise, c and up a new cluster.
    delaunay: Floats  # (k, 2, 2): segments, each two points.
    voronoi: Floats  # (k, 2, 2); the outermost run far out of the picture.
    cells: Ints  # The label at each pixel, or −1.
    mask: Mask
    edges: Mask
    outline: Floats
    series: FourierSeries | None

    @property
    def descriptors(self) -> Floats:
        return np.empty(0) if self.series is None else descriptors_of(self.series)

    def curve(self, harmonics: int | None = None) -> Floats:
        """The outline as its first `harmonics` draw it, (k, 2)."""
        return np.empty((0, 2)) if self.series is None else curve_of(self.series, harmonics)


@dataclass(frozen=True, eq=False)
class Pictures:
    points: Floats  # (n, 2): every window, far outliers brought in to the border.
    image_x: Floats
    image_y: Floats
    full: Drawing
    subset: Drawing


def pictures_of(result: Stability, repeat: int, cluster: int) -> Pictures:
    """Every step for one repeat and one cluster, given by its place in `result.clusters`."""
    canvas, drawn = result.canvas, result.repeats[repeat]
    everything = np.arange(len(result.labels))
    full, tracing = _draw(canvas, everything, result.labels, cluster, result.series[cluster], None)
    subset, _ = _draw(canvas, drawn.rows, drawn.labels, cluster, drawn.series[cluster], tracing)
    x, y = (canvas.origin[k] + canvas.pixel_size * np.arange(canvas.shape[1 - k]) for k in (0, 1))
    return Pictures(canvas.points, x, y, full, subset)


def repeat_outlines(
    result: Stability, cluster: int, harmonics: int | None = None
) -> tuple[Floats, list[Floats]]:
    """A cluster's outline on all windows, and its outline in each repeat where it came back."""
    again = (repeat.series[cluster] for repeat in result.repeats)
    curves = [curve_of(series, harmonics) for series in again if series is not None]
    return curve_of(result.series[cluster], harmonics), curves


def _draw(
    canvas: Canvas,
    rows: Ints,
    labels: Ints,
    cluster: int,
    series: FourierSeries | None,
    full: Tracing | None,
) -> tuple[Drawing, Tracing | None]:
    cells = canvas.cells(rows, labels)
    mask, edges = np.zeros((2, *canvas.shape), dtype=bool)
    outline: Floats = np.empty((0, 2))
    tracing = None
    if series is not None:
        tracing = trace(canvas, cells == cluster, rows[labels == cluster], full)
        (top, left), (height, width) = tracing.corner, tracing.mask.shape
        crop = np.s_[top : top + height, left : left + width]
        mask[crop], edges[crop], outline = tracing.mask, tracing.edges, tracing.outline
    delaunay, voronoi = _diagrams(canvas, rows)
    return Drawing(rows, labels, delaunay, voronoi, cells, mask, edges, outline, series), tracing


def _diagrams(canvas: Canvas, rows: Ints) -> tuple[Floats, Floats]:
    """Four far corners make every cell finite, and let collinear windows be tessellated."""
    side = canvas.pixel_size * max(canvas.shape)
    sites = np.unique((canvas.points[rows] - canvas.origin) / side, axis=0)
    diagram = Voronoi(np.vstack([sites, _FAR_CORNERS]))
    real = (diagram.ridge_points < len(sites)).all(axis=1)
    delaunay = sites[diagram.ridge_points[real]]
    voronoi = diagram.vertices[np.array(diagram.ridge_vertices)[real]]
    return canvas.origin + side * delaunay, canvas.origin + side * voronoi
