"""What a Plotly layout lays over its panels: shapes, annotations and pictures."""

import base64
import io
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.image import imread
from matplotlib.lines import Line2D
from matplotlib.patches import Ellipse, Patch, PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.transforms import Transform, blended_transform_factory

from bearing_core.export.printing import typography
from bearing_core.export.printing.colours import DASHES, Inks, rgba
from bearing_core.export.printing.panels import Subplot
from bearing_core.export.printing.typography import POINTS_A_PIXEL
from bearing_core.figures.style import TAG

_STEP = re.compile(r"([ML])\s*([-+.\de]+)[, ]([-+.\de]+)")


class Anchor:
    """The panel of a shape or annotation, and which of its coordinates are in the data's units."""

    def __init__(self, item: Any, panels: Sequence[Subplot]) -> None:
        refs = item.xref or "x", item.yref or "y"
        named = {ref.split()[0] for ref in refs} - {"paper"}
        self.panel = next((each for each in panels if named <= {*each.names}), panels[0])
        self.in_data = [ref != "paper" and not ref.endswith("domain") for ref in refs]

    @property
    def transform(self) -> Transform:
        axes = self.panel.axes
        return blended_transform_factory(
            *(axes.transData if in_data else axes.transAxes for in_data in self.in_data)
        )

    def at(self, x: Any, y: Any, *, logged: bool = False) -> tuple[float, float]:
        across, up = (
            (scale.position if logged else scale.place)(value) if in_data else value
            for value, scale, in_data in zip(
                (x, y), (self.panel.x, self.panel.y), self.in_data, strict=True
            )
        )
        return across, up


def add_shapes(layout: Any, panels: Sequence[Subplot], inks: Inks) -> Iterator[tuple[str, Artist]]:
    """Draw the layout's shapes, and yield the names and keys of those that the legend lists."""
    for shape in layout.shapes:
        anchor, line = Anchor(shape, panels), shape.line
        edge = inks.stroke(rgba(line.color or "black", shape.opacity))
        stroke: dict[str, Any] = {
            "linewidth": 0.8 * POINTS_A_PIXEL * (2 if line.width is None else line.width),
            "linestyle": DASHES.get(line.dash or "solid", DASHES["dash"]),
        }
        face = inks.flat(rgba(shape.fillcolor or "none", shape.opacity))
        look: dict[str, Any] = {"facecolor": face, "edgecolor": edge, **stroke}
        drawn: Artist
        if shape.type == "path":
            steps = _STEP.findall(shape.path)
            codes = [Path.MOVETO if step == "M" else Path.LINETO for step, *_ in steps]
            corners = np.array([place for _, *place in steps], float).reshape(-1, 2)
            drawn = PathPatch(Path(corners, codes), **look)
        else:
            (x0, y0), (x1, y1) = anchor.at(shape.x0, shape.y0), anchor.at(shape.x1, shape.y1)
            if shape.type == "line":
                drawn = Line2D([x0, x1], [y0, y1], color=edge, solid_capstyle="butt", **stroke)
            elif shape.type == "circle":
                drawn = Ellipse(((x0 + x1) / 2, (y0 + y1) / 2), x1 - x0, y1 - y0, **look)
            else:
                drawn = Rectangle((x0, y0), x1 - x0, y1 - y0, **look)
        order = {"below": 0.8, "between": 1.5}.get(shape.layer, 3)
        drawn.set(transform=anchor.transform, zorder=order, in_layout=False)
        anchor.panel.axes.add_artist(drawn)
        if shape.showlegend and shape.name:
            key = Line2D([], [], color=edge, **stroke) if shape.type == "line" else Patch(**look)
            yield typography.plain(shape.name), key


def add_annotations(layout: Any, panels: Sequence[Subplot], inks: Inks, *, names: bool) -> None:
    """Draw the layout's annotations. A cluster's tag is written in full, as paper has no hover."""
    titles = [panel.title for panel in panels]
    for note in layout.annotations:
        is_tag = note.name == TAG
        if any(note is title for title in titles) or (is_tag and not names):
            continue
        anchor, text = Anchor(note, panels), (is_tag and note.hovertext) or note.text
        shift = np.array([note.xshift or 0, note.yshift or 0], float)
        look: dict[str, Any] = {}
        if is_tag or note.showarrow is not False:
            leader = {"arrowstyle": "-", "linewidth": 0.4, "color": "0.2", "shrinkA": 0}
            look["arrowprops"] = leader
        if note.showarrow is not False:
            shift += [-10 if note.ax is None else note.ax, 30 if note.ay is None else -note.ay]
        if note.bgcolor:
            edge = inks.stroke(rgba(note.bordercolor or "none"))
            face = inks.flat(rgba(note.bgcolor, 0.9))
            look["bbox"] = {"boxstyle": "round,pad=0.2", "fc": face, "ec": edge, "linewidth": 0.5}
        anchor.panel.axes.annotate(
            typography.plain(text),
            anchor.at(note.x, note.y, logged=True),
            tuple(POINTS_A_PIXEL * shift),
            xycoords=anchor.transform,
            textcoords="offset points",
            ha=_aligned(note.xanchor, None if anchor.in_data[0] else note.x, ("left", "right")),
            va=_aligned(note.yanchor, None if anchor.in_data[1] else note.y, ("bottom", "top")),
            fontsize=typography.SMALL,
            fontweight=typography.weight(text),
            annotation_clip=all(anchor.in_data),
            in_layout=not is_tag,
            gid=TAG if is_tag else "label" if anchor.in_data[0] else None,
            zorder=5,
            **look,
        )


def _aligned(anchor: str | None, share: float | None, ends: tuple[str, str]) -> str:
    """A text's alignment. With no anchor, text at a `share` of a panel keeps to the nearer end."""
    if anchor in (None, "auto") and share is not None and abs(share - 0.5) > 1 / 6:
        return ends[share > 0.5]
    return anchor if anchor in ends else "center"


def add_pictures(layout: Any, panels: Sequence[Subplot], inks: Inks) -> None:
    """Draw the images that the figure holds, from their top left corners. None is fetched."""
    for picture in layout.images:
        kind, _, data = str(picture.source).partition(";base64,")
        anchor = Anchor(picture, panels)
        if kind.startswith("data:image/") and all(anchor.in_data):
            pixels = imread(io.BytesIO(base64.b64decode(data)), kind.removeprefix("data:image/"))
            shares = pixels[..., :3] / (255 if pixels.dtype == np.uint8 else 1)
            left, top = anchor.at(picture.x, picture.y)
            extent = left, left + picture.sizex, top - picture.sizey, top
            look: dict[str, Any] = {"aspect": "auto", "interpolation": "none", "zorder": 0.5}
            anchor.panel.axes.imshow(inks.picture(shares).clip(0, 1), extent=extent, **look)
