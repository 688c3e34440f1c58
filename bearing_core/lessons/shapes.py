"""Simulated points whose true groups are known. All lie in one rectangle of `SIZE`."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from bearing_core.arrays import Floats, Ints

SIZE = np.array([1.4, 1.0])
MIDDLE = SIZE / 2
_EDGE = 0.02
# The points of each group, and then those that belong to none.
Groups = tuple[Sequence[Floats], Floats]
_NO_OUTLIERS = np.empty((0, 2))
NESTS = np.array([[0.35, 0.76], [1.05, 0.76], [0.35, 0.24], [1.05, 0.24]])


def _cloud(rng: Generator, n: int, centre: ArrayLike, spread: ArrayLike, turn: float = 0) -> Floats:
    """Normal scatter with its far tail drawn in, so that it stays in the rectangle."""
    cos, sin = np.cos(turn), np.sin(turn)
    scatter = 3 * np.tanh(rng.standard_normal((n, 2)) / 3)
    return centre + (scatter * spread) @ np.array([[cos, sin], [-sin, cos]])


def _arc(rng: Generator, n: int, centre: ArrayLike, radius: float, turns: ArrayLike) -> Floats:
    start, end = 2 * np.pi * np.asarray(turns)
    angles = start + (end - start) * (np.arange(n) + rng.random(n)) / n
    along = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return along + _cloud(rng, n, centre, 0.018)


def _blobs(rng: Generator, stretch: float) -> Groups:
    centres = (0.33, 0.36), (0.72, 0.72), (1.07, 0.36)
    return [_cloud(rng, 80, centre, 0.1) for centre in centres], _NO_OUTLIERS


def _stretched(rng: Generator, stretch: float) -> Groups:
    """Two parallel streaks, whose area does not change with the stretch."""
    spread = 0.055 * np.array([stretch**0.5, stretch**-0.5])
    centres = (0.675, 0.635), (0.725, 0.365)
    return [_cloud(rng, 130, centre, spread, 0.18) for centre in centres], _NO_OUTLIERS


def _unequal(rng: Generator, stretch: float) -> Groups:
    small = [_cloud(rng, 20, centre, 0.03) for centre in ((1.12, 0.66), (1.12, 0.34))]
    return [_cloud(rng, 260, (0.5, 0.5), 0.16), *small], _NO_OUTLIERS


def _nested(rng: Generator, stretch: float) -> Groups:
    corners = 0.1 * np.array([[0, 0.85], [-0.87, -0.65], [0.87, -0.65]])
    blobs = [_cloud(rng, 20, nest + corner, 0.02) for nest in NESTS for corner in corners]
    return [np.vstack(blobs[first : first + 3]) for first in range(0, 12, 3)], _NO_OUTLIERS


def _rings(rng: Generator, stretch: float) -> Groups:
    rings = [_arc(rng, n, MIDDLE, radius, (0, 1)) for n, radius in ((200, 0.41), (90, 0.18))]
    return rings, _NO_OUTLIERS


def _moons(rng: Generator, stretch: float) -> Groups:
    upper = _arc(rng, 130, (0.52, 0.44), 0.36, (0, 0.5))
    return [upper, _arc(rng, 130, (0.88, 0.56), 0.36, (0.5, 1))], _NO_OUTLIERS


def _outliers(rng: Generator, stretch: float) -> Groups:
    centres = (0.32, 0.32), (0.55, 0.68)
    return [_cloud(rng, 100, centre, 0.055) for centre in centres], rng.random((40, 2)) * SIZE


def sunflower(n: int) -> Floats:
    """Points that cover the unit disc evenly, from the middle out. Random ones would clump."""
    order = np.arange(n) + 0.5
    spiral = np.sqrt(order / n) * np.exp(1j * np.pi * (3 - 5**0.5) * order)
    return np.column_stack([spiral.real, spiral.imag])


def _disc(rng: Generator, stretch: float) -> Groups:
    return [], 0.42 * sunflower(280) + _cloud(rng, 280, MIDDLE, 0.014)


SHAPES: dict[str, tuple[str, Callable[[Generator, float], Groups]]] = {
    "blobs": ("Blobs", _blobs),
    "stretched": ("Stretched", _stretched),
    "unequal": ("Unequal", _unequal),
    "nested": ("Nested", _nested),
    "rings": ("Rings", _rings),
    "moons": ("Moons", _moons),
    "outliers": ("Outliers", _outliers),
    "none": ("No structure", _disc),
}


def draw_shape(name: str, seed: int, stretch: float) -> tuple[Floats, Ints]:
    """A sample of the named shape: points (n, 2), and the group of each, where -1 is none."""
    groups, outliers = SHAPES[name][1](np.random.default_rng(seed), stretch)
    codes = np.repeat([*range(len(groups)), -1], [*map(len, groups), len(outliers)])
    return np.vstack([*groups, outliers]).clip(_EDGE, SIZE - _EDGE), codes
