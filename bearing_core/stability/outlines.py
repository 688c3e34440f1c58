"""From a cluster's Voronoi cells to one closed outline, by way of Canny's edges."""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist

from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.stability.canvas import MARGIN, Canvas

_SPECKLE = 1.5  # Pixels: finer detail is the image's, not the cluster's.
_PIECE_SHARE = 0.1  # Of a cluster's windows: smaller pieces are outliers, and get no outline.
_BENEFIT = 2.0  # How much more a subset's window counts if the full outline holds it.
_SQUARE = np.ones((3, 3), np.uint8)
_OUTERMOST = cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
# Canny's two thresholds, on the gradient of an image that runs from 0 to 255.
_WEAK_EDGE, _STRONG_EDGE = 26, 51


@dataclass(frozen=True, eq=False)
class Tracing:
    """One cluster's pictures, cropped: pixel [0, 0] is the canvas's pixel `corner`."""

    corner: Ints
    mask: Mask
    edges: Mask
    outline: Floats  # (k, 2) in the plane, closed.
    bridges: Ints  # (b, 2, 2): the canvas pixels at the ends of each line that joins two pieces.
    outlined: Mask  # For each window of the canvas, whether it lies in the pieces kept.


def trace(canvas: Canvas, cells: Mask, members: Ints, full: Tracing | None = None) -> Tracing:
    """Outline the `cells` of the windows `members`.

    A subset's cluster is given the tracing of the `full` one and follows it in close calls, on
    which pieces count and how they are joined: else a coin's toss would pass for instability.
    """
    pixels = canvas.pixels[members]
    corner, mask = _cropped(cells, pixels)
    windows = pixels - corner
    votes = None if full is None else np.where(full.outlined[members], _BENEFIT, 1 / _BENEFIT)
    mask, n_pieces = _main_pieces(mask, windows, votes)
    outlined = np.zeros(len(canvas.pixels), bool)
    outlined[members] = mask[windows[:, 0], windows[:, 1]]
    if full is not None and len(full.bridges):
        mask |= _lines(mask.shape, _landing_on(mask, full.bridges - corner))
    bridges = _bridges(mask) if n_pieces > 1 else np.empty((0, 2, 2), np.intp)
    if len(bridges):
        mask |= _lines(mask.shape, bridges)
    edges = cv2.Canny(_blurred(mask, 1.0), _WEAK_EDGE, _STRONG_EDGE, L2gradient=True)
    outline = canvas.to_plane(_outer_line(edges, mask) + corner)
    return Tracing(corner, mask, edges > 0, outline, bridges + corner, outlined)


def _cropped(cells: Mask, windows: Ints) -> tuple[Ints, Mask]:
    x, y, width, height = cv2.boundingRect(cells.view(np.uint8))
    low, high = windows.min(axis=0), windows.max(axis=0) + 1
    if width:
        low, high = np.minimum(low, (y, x)), np.maximum(high, (y + height, x + width))
    (top, left), (bottom, right) = low - MARGIN, high + MARGIN
    return low - MARGIN, cells[top:bottom, left:right]


def _blurred(mask: Mask, sigma: float) -> MatLike:
    width = 2 * round(2 * sigma) + 1
    return cv2.GaussianBlur(mask.view(np.uint8) * np.uint8(255), (width, width), sigma)


def _main_pieces(cells: Mask, windows: Ints, votes: Floats | None) -> tuple[Mask, int]:
    """The pieces that hold a fair share of the windows, and always the one that holds most."""
    count, pieces = _pieces(_blurred(cells, _SPECKLE) > 127)
    held = np.bincount(pieces[windows[:, 0], windows[:, 1]], votes, minlength=count + 1)
    held[0] = 0
    if not held.any():  # Other clusters' windows crowd these out: mark the spot.
        spot = _middle_of(windows)
        return _grown(_lines(cells.shape, np.array([[spot, spot]]))), 1
    kept = held >= min(_PIECE_SHARE * len(windows), held.max())
    return kept.take(pieces), int(kept.sum())


def _pieces(mask: Mask) -> tuple[int, Ints]:
    """The number of connected pieces, and each pixel's piece, counted from 1."""
    count, pieces = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)
    return count - 1, np.asarray(pieces)


def _middle_of(pixels: Ints) -> Ints:
    return pixels[cdist(pixels, [pixels.mean(axis=0)]).argmin()]


def _bridges(mask: Mask) -> Ints:
    """The shortest set of lines, from middle to middle, that makes the pieces one."""
    count, pieces = _pieces(mask)
    if count == 1:
        return np.empty((0, 2, 2), np.intp)
    middles = np.array([_middle_of(np.argwhere(pieces == piece + 1)) for piece in range(count)])
    return middles[np.transpose(minimum_spanning_tree(cdist(middles, middles)).nonzero())]


def _landing_on(mask: Mask, bridges: Ints) -> Ints:
    bridges = bridges[((bridges >= 0) & (bridges < mask.shape)).all(axis=(1, 2))]
    return bridges[mask[bridges[..., 0], bridges[..., 1]].all(axis=1)]


def _lines(shape: tuple[int, ...], ends: Ints) -> Mask:
    image = np.zeros(shape, np.uint8)
    for start, end in ends[..., ::-1].tolist():
        cv2.line(image, start, end, (1,))
    return _grown(image.view(bool))


def _grown(image: Mask) -> Mask:
    return cv2.dilate(image.view(np.uint8), _SQUARE).view(bool)


def _outer_line(edges: MatLike, mask: Mask) -> Ints:
    """The pixels around an edge, once it is closed and filled. The mask plugs any gap left."""
    thick = cv2.dilate(cv2.bitwise_or(edges, cv2.erode(mask.view(np.uint8), _SQUARE)), _SQUARE)
    # Filled before it is thinned again, so that a bay with a narrow mouth stays shut.
    cv2.fillPoly(thick, cv2.findContours(thick, *_OUTERMOST)[0], (1,))
    lines, _ = cv2.findContours(cv2.erode(thick, _SQUARE), *_OUTERMOST)
    longest = max(lines, key=cv2.contourArea)[:, 0, ::-1]
    return np.concatenate([longest, longest[:1]])
