"""An exhibit turns a lesson's values into pictures and numbers. `assets/learn` draws them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bearing_core.api.encoding import packed
from bearing_core.arrays import Floats, Ints
from bearing_core.figures import style
from bearing_core.lessons.controls import Control, Values

Mark = dict[str, Any]
INK, PAPER = "ink", "paper"  # the theme's text and background colours


class Readout(NamedTuple):
    """A result of an exhibit, for formulas and conditions.

    With a `name` it can also be shown as a number under the pictures, with `words` on its meaning.
    """

    value: float | str
    text: str
    name: str = ""
    words: str = ""


def readout(value: float, name: str = "", words: str = "", form: str = "z.2f") -> Readout:
    """A number as a readout, written in the format `form`."""
    return Readout(float(value), format(value, form).replace("-", "−"), name, words)


@dataclass(frozen=True)
class Handle:
    """A ring to drag. It sets the control `name` to its place, or a number to its x.

    With `among`, it snaps to the nearest of those places, and sets the control to that place's
    index, or to its item of `values`.
    """

    name: str
    label: str
    at: Floats
    among: Floats | None = None
    values: Sequence[float] | None = None


@dataclass
class Panel:
    """One picture of an exhibit.

    Without `axes` both directions share a unit. `wide` and `tall` are relative sizes. `keys` is the
    legend, as names with palette slots. `parts` holds what only one kind of picture needs, such as
    contours, a chart, a bearing or a tree.
    """

    title: str
    bounds: Sequence[float]
    marks: list[Mark] = field(default_factory=list)
    axes: Sequence[str] | None = None
    note: str = ""
    keys: Sequence[tuple[str, int]] = ()
    handles: list[Handle] = field(default_factory=list)
    wide: float = 1.0
    tall: float = 1.0
    parts: dict[str, Any] = field(default_factory=dict)


@dataclass
class ExhibitFrame:
    """All that an exhibit shows for one set of values.

    `rows` holds panels, or columns of them. `idle` names the controls that do nothing at present,
    and `forced` overrides the values of others. `drafting` tells the browser which changes it can
    draw by itself.
    """

    rows: Sequence[Sequence[Panel | list[Panel]]]
    readouts: dict[str, Readout]
    idle: set[str] = field(default_factory=set)
    forced: Mapping[str, Any] = field(default_factory=dict)
    sound: tuple[Floats, float] | None = None
    n_steps: int | None = None
    drafting: Mapping[str, Any] | None = None


class Exhibit(NamedTuple):
    """An interactive demonstration: its controls, and the function that draws it.

    `show` is given the values, and those of the `extras` that the lesson asks for. Every lesson
    shows the controls that it `needs`.
    """

    controls: tuple[Control, ...]
    show: Callable[[Values, Sequence[str]], ExhibitFrame]
    extras: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()


def lines(paths: Iterable[ArrayLike], stroke: str | None = INK, **look: Any) -> Mark:
    """Polylines, each of shape (n, 2). `look` may have `width`, `opacity`, `dash` and `fill`."""
    packs = [packed(path, "float32") for path in paths]
    return {"kind": "lines", "paths": packs, "look": {"stroke": stroke, **look}}


def curve(x: ArrayLike, y: ArrayLike, stroke: str = style.ACCENT, **look: Any) -> Mark:
    return lines([np.column_stack([x, y])], stroke, **look)


def dots(
    points: ArrayLike, fill: str | None, radius: float = 3.6, shape: str = "circle", **look: Any
) -> Mark:
    places = packed(points, "float32")
    look = {"fill": fill, **look}
    return {"kind": "dots", "points": places, "radius": radius, "shape": shape, "look": look}


def star(at: ArrayLike, slot: int) -> Mark:
    return dots(at, style.colour(slot), 11, "star", stroke=INK, width=1.4)


def grouped_dots(points: Floats, slots: Ints, radius: float = 3.6, **look: Any) -> list[Mark]:
    """Each point in the colour and shape of its palette slot; -1 is a small grey dot."""
    return [
        dots(points[slots == slot], style.colour(slot), radius, style.shape(slot), **look)
        if slot >= 0
        else dots(points[slots == slot], style.NEUTRAL, 0.7 * radius, **look)
        for slot in np.unique(slots).tolist()
    ]


def discs(centres: ArrayLike, radius: float, **look: Any) -> Mark:
    """Circles whose radius is in the picture's own unit. Where they overlap they fill once."""
    return {"kind": "discs", "points": packed(centres, "float32"), "radius": radius, "look": look}


def label(at: ArrayLike, text: str, shift: tuple[float, float] = (0, 4), **look: Any) -> Mark:
    """A text at a place.

    `shift` is in pixels, and `look` may have `anchor`, `size` and `weight`.
    """
    return {"kind": "label", "at": np.asarray(at), "text": text, "shift": shift, "look": look}


def bounds_around(points: Floats, margin: float = 0.08) -> tuple[float, float, float, float]:
    """The box (x0, x1, y0, y1) around points, with a margin."""
    room = margin * np.ptp(points, axis=0).max()
    (x0, y0), (x1, y1) = points.min(axis=0) - room, points.max(axis=0) + room
    return x0, x1, y0, y1
