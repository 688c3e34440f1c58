"""Points in three dimensions, their Sammon map, and its Shepard plot."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.spatial import Voronoi
from scipy.spatial.distance import pdist, squareform

from bearing_core.arrays import Floats, Ints
from bearing_core.figures.style import ACCENT, colour
from bearing_core.lessons.controls import POINT, Control, Values
from bearing_core.lessons.exhibit import (
    INK,
    Exhibit,
    ExhibitFrame,
    Handle,
    Panel,
    dots,
    grouped_dots,
    lines,
    readout,
)
from bearing_core.lessons.shapes import sunflower
from bearing_core.projection import sammon

N_POINTS, N_NEIGHBOURS, PAIRS_DRAWN = 140, 8, 1800
_MESH = Voronoi(sunflower(N_POINTS)).ridge_points

CONTROLS = (
    Control(
        "solid",
        "Points",
        "What is to be mapped.",
        "bowl",
        "choice",
        options={"bowl": "A sheet", "groups": "Four groups"},
    ),
    Control("bend", "Bend", "How far the points leave the plane.", 0.0),
    POINT,
)


def _bowl(rng: np.random.Generator, bend: float) -> tuple[Floats, Ints]:
    """A disc that curls up until it is nearly a ball, coloured in rings."""
    flat = 1.15 * sunflower(N_POINTS) + rng.normal(0, 0.015, (N_POINTS, 2))
    along = np.linalg.norm(flat, axis=1, keepdims=True)
    angle = 2.5 * bend * along
    up = along * np.sin(angle / 2) * np.sinc(angle / (2 * np.pi))
    points = (1 + 1.4 * bend**2) * np.hstack([flat * np.sinc(angle / np.pi), up])
    return points, (4 * np.sqrt(np.arange(N_POINTS) / N_POINTS)).astype(int)


def _groups(rng: np.random.Generator, bend: float) -> tuple[Floats, Ints]:
    """A square's corners, which rise and sink until all four are equally far apart."""
    corners = 0.6 * np.array([[1, 1, 1], [-1, 1, -1], [-1, -1, 1], [1, -1, -1]])
    codes = np.arange(N_POINTS) % 4
    return (corners[codes] + rng.normal(0, 0.09, (N_POINTS, 3))) * (1, 1, bend), codes


@lru_cache(maxsize=8)
def _mapped(solid: str, bend: float, seed: int) -> tuple[Floats, Ints, Floats, float]:
    X, codes = (_bowl if solid == "bowl" else _groups)(np.random.default_rng(seed), bend)
    X = X - X.mean(axis=0)
    fitted = sammon(X)
    # A map may be turned at will, so turn it to hold still while the points bend.
    turn, _ = orthogonal_procrustes(fitted.embedding, X[:, :2])
    return X, codes, fitted.embedding @ turn, fitted.stress


def _show(values: Values, extras: Sequence[str]) -> ExhibitFrame:
    X, codes, points, stress = _mapped(values["solid"], values["bend"], values["seed"])
    row = values["point"] % N_POINTS
    true, shown = squareform(pdist(X)), squareform(pdist(points))
    near, near_on_map = (each.argsort(axis=1)[:, 1 : N_NEIGHBOURS + 1] for each in (true, shown))
    kept = float((near[:, :, None] == near_on_map[:, None, :]).any(axis=2).mean())

    def picture(title: str, places: Floats, note: str) -> Panel:
        marks = [
            lines(places[_MESH], opacity=0.16)
            if values["solid"] == "bowl"
            else lines(combinations(_middles(places, codes), 2), opacity=0.35),
            lines([places[[row, other]] for other in near[row]], width=1.8, opacity=0.85),
            *grouped_dots(places, codes),
        ]
        return Panel(title, (-1.32, 1.32, -1.32, 1.32), marks, note=note)

    solid = picture("Three features", X, "drag to turn")
    solid.parts["solid"] = True
    flat = picture("Sammon map", points, f"bold: {N_NEIGHBOURS} true neighbours")
    flat.handles.append(Handle("point", "Chosen point", points[row], among=points))
    pairs = np.column_stack([squareform(true), squareform(shown)])
    some = np.random.default_rng(0).permutation(len(pairs))[:PAIRS_DRAWN]
    marks = [
        dots(pairs[some], ACCENT, 1.4, opacity=0.35),
        lines([[(0, 0), (3, 3)]], INK, opacity=0.6, dash=[5, 4]),
        dots(np.column_stack([true[row], shown[row]]), colour(1), 2.2),
    ]
    axes = ["True distance δ", "Distance on the map d"]
    shepard = Panel("Shepard plot", (0, 3, 0, 3), marks, axes, "orange: the chosen point's pairs")

    words = "faithful" if stress < 0.01 else "a fair sketch" if stress < 0.1 else "rough"
    readouts = {
        "stress": readout(stress, "Stress", words, ".3f"),
        "kept": readout(kept, "Neighbours kept", f"of each point's {N_NEIGHBOURS}", ".0%"),
        "error": readout(np.sum(np.diff(pairs)[:, 0] ** 2 / pairs[:, 0]), form=",.0f"),
        "total": readout(pairs[:, 0].sum(), form=",.0f"),
    }
    if values["solid"] == "groups":
        really, drawn = _unevenness(X, codes), _unevenness(points, codes)
        readouts["true_gaps"] = readout(really)
        readouts["gaps"] = readout(
            drawn, "Widest gap ÷ narrowest", f"on the map; truly {really:.2f}"
        )
    return ExhibitFrame([[solid, flat, shepard]], readouts)


def _middles(points: Floats, codes: Ints) -> Floats:
    return np.array([points[codes == code].mean(axis=0) for code in np.unique(codes)])


def _unevenness(points: Floats, codes: Ints) -> float:
    gaps = pdist(_middles(points, codes))
    return float(gaps.max() / gaps.min())


EXHIBIT = Exhibit(CONTROLS, _show)
