"""A figure's panels: found from its axes, and set in as many columns as the width allows."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import plotly.graph_objects as go
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bearing_core.arrays import Floats
from bearing_core.export.printing import typography
from bearing_core.export.printing.scales import Scale

_INCHES_A_PIXEL = typography.POINTS_A_PIXEL / 72
_USUAL_PIXELS = 400
# Rows shrink, up to a point, to leave room on a page for the caption.
_MOST_INCHES, _MOST_SHRUNK = 7.9, 0.5
# For a title, ticks and an axis's name, and for a row of a chart of categories.
_TRIM_INCHES, _ROW_INCHES = 0.45, 0.2


@dataclass(eq=False)
class Subplot:
    """One panel of a figure. `names` are those of its Plotly axes, such as ("x2", "y2")."""

    names: tuple[str, str]
    x: Scale
    y: Scale
    traces: list[Any]
    title: Any = None
    axes: Axes = field(init=False)
    # Whether each axis has its ticks written beside this panel.
    ticked: tuple[bool, bool] = field(init=False)

    @property
    def domain(self) -> Floats:
        """Its left and right edges, then its bottom and top, as shares of the figure."""
        return np.array([scale.layout.domain or (0, 1) for scale in (self.x, self.y)], float)

    @property
    def equal_units(self) -> bool:
        return bool(self.y.layout.scaleanchor)


def values_of(trace: Any, along: str) -> Any:
    """A trace's values along "x" or "y", with those that Plotly would supply."""
    if (own := trace[along]) is not None:
        return own
    other = trace["y" if along == "x" else "x"]
    if trace.type == "heatmap":
        return np.arange(np.shape(trace.z)[along == "x"])
    if trace.type == "box":
        return [] if trace.q1 is not None and along == "y" else [trace.name or ""]
    return np.arange(0 if other is None else len(other))


def panels_of(figure: go.Figure) -> list[Subplot]:
    """A figure's panels in reading order, each with the annotation that is its title."""
    traces: dict[tuple[str, str], list[Any]] = {}
    for trace in figure.data:
        if trace.visible in (None, True):
            traces.setdefault((trace.xaxis or "x", trace.yaxis or "y"), []).append(trace)

    def scale(name: str) -> Scale:
        key = f"{name[0]}axis{name[1:]}"
        layout = figure.layout[key if key in figure.layout else key[:5]]
        own = (trace for names, each in traces.items() if name in names for trace in each)
        return Scale(layout, [values_of(trace, name[0]) for trace in own])

    found = (traces or {("x", "y"): []}).items()
    panels = [Subplot((x, y), scale(x), scale(y), own) for (x, y), own in found]
    for note in figure.layout.annotations if len(panels) > 1 else ():
        for panel in panels if note.xref == note.yref == "paper" else ():
            across, up = panel.domain
            if np.allclose([note.x, note.y], [across.mean(), up[1]], atol=0.01):
                panel.title = note
    return sorted(panels, key=lambda panel: (-round(panel.domain[1][1], 3), panel.domain[0][0]))


class Grid:
    """The rows and columns of a figure's panels.

    Panels keep their places if each gets `least_mm`, and otherwise flow into fewer columns.
    """

    def __init__(self, panels: list[Subplot], inches: float, least_mm: float) -> None:
        self.panels = panels
        lefts = sorted({round(panel.domain[0][0], 3) for panel in panels})
        self.across = max(1, min(len(lefts), int(inches * 25.4 / least_mm)))
        self.flows = self.across < len(lefts)
        self.panel_inches = inches / self.across
        tops = sorted({round(panel.domain[1][1], 3) for panel in panels}, reverse=True)
        self.places = [
            divmod(number, self.across)
            if self.flows
            else (tops.index(round(up[1], 3)), lefts.index(round(across[0], 3)))
            for number, (across, up) in enumerate(panel.domain for panel in panels)
        ]

    def heights(self, pixels: float | None) -> list[float]:
        """The rows' heights in inches, for a figure that is `pixels` high on screen."""
        rows: dict[int, float] = {}
        for panel, (row, _) in zip(self.panels, self.places, strict=True):
            rows[row] = max(rows.get(row, 0), self._height(panel, pixels or _USUAL_PIXELS))
        listed = any(panel.y.kind == "category" for panel in self.panels)
        shrunk = 1 if listed else max(_MOST_INCHES / sum(rows.values()), _MOST_SHRUNK)
        return [min(shrunk, 1) * rows[row] for row in sorted(rows)]

    def _height(self, panel: Subplot, pixels: float) -> float:
        wide, share = self.panel_inches, float(np.ptp(panel.domain[1]))
        if panel.y.kind == "category":
            longest = max(len(typography.plain(name)) for name in panel.y.categories)
            lines = 1 + int(longest * 4 > self._name_room)
            return _TRIM_INCHES + _ROW_INCHES * (0.3 + 0.7 * lines) * len(panel.y.categories)
        if panel.equal_units:
            titled = 0.3 * (panel.title is not None)
            return titled + min(wide * float(np.clip(panel.y.span / panel.x.span, 0.55, 1.0)), 4.4)
        if share < 0.15 and len(self.panels) == 2:  # a strip under the chart
            return 0.25
        return _TRIM_INCHES + float(np.clip(share * pixels * _INCHES_A_PIXEL, 0.7, 0.75 * wide))

    @property
    def _name_room(self) -> float:
        return 72 * min(self.panel_inches * (1 if self.across > 1 else 0.45), 2.4)

    def add_axes(self, sheet: Figure, heights: list[float]) -> None:
        cells = sheet.add_gridspec(len(heights), self.across, height_ratios=heights)
        shared: dict[str, Axes] = {}
        for panel, (row, column) in zip(self.panels, self.places, strict=True):
            scales = panel.x, panel.y
            x, y = (s.layout.matches or name for s, name in zip(scales, panel.names, strict=True))
            axes = sheet.add_subplot(cells[row, column], sharex=shared.get(x), sharey=shared.get(y))
            panel.axes = shared[x] = shared[y] = axes
            if panel.x.kind == "log":
                axes.set_xscale("log")
            if panel.y.kind == "log":
                axes.set_yscale("log")
            # An axis that two panels have in common is written beside its anchor alone.
            below = panel.x.layout.anchor in (None, "free", panel.names[1])
            moved_left = self.flows and not column and bool(panel.y.layout.matches)
            panel.ticked = (
                below and panel.x.layout.showticklabels is not False,
                moved_left or panel.y.layout.showticklabels is not False,
            )

    def _named_by_neighbour(self, panel: Subplot, side: str) -> bool:
        """Whether the panel below, or to the left, has the same title on this axis."""
        at = dict(zip(self.places, self.panels, strict=True))
        row, column = self.places[self.panels.index(panel)]
        along, place = ("x", (row + 1, column)) if side == "bottom" else ("y", (row, column - 1))
        names = (getattr(each, along).layout.title.text for each in (panel, at.get(place)) if each)
        return place in at and len(set(names)) == 1

    def finish(self, panel: Subplot) -> None:
        """Set a panel's limits, ticks, frame and titles, once all that it holds is drawn."""
        axes, room = panel.axes, 72 * self.panel_inches
        sides: tuple[Any, Any] = (
            (panel.x, axes.xaxis, axes.get_xlim, axes.set_xlim, "bottom"),
            (panel.y, axes.yaxis, axes.get_ylim, axes.set_ylim, "left"),
        )
        for (scale, axis, found, limit, side), ticked in zip(sides, panel.ticked, strict=True):
            limit(limits := scale.limits(found()))
            scale.set_ticks(axis, limits, self._name_room)
            hidden = scale.layout.visible is False
            shown = ticked and not hidden
            axis.set_tick_params(**{side: shown and scale.kind != "category"})
            axis.set_tick_params(**{f"label{side}": shown})
            axes.spines[side].set(visible=not hidden, zorder=1.9)  # under a line that lies on it
            if scale.layout.showgrid and not hidden:
                axis.grid(color="0.9", linewidth=0.4)
            elsewhere = side == "bottom" and scale.layout.anchor not in (None, panel.names[1])
            if not (hidden or elsewhere or self._named_by_neighbour(panel, side)):
                name = typography.plain(scale.layout.title.text)
                axis.set_label_text(typography.wrapped(name, 0.75 * room, typography.LABEL))
        if panel.equal_units and (len(self.panels) > 1 or not any(panel.ticked)):
            axes.spines[:].set(visible=True, color="0.7")
        if panel.title is not None:
            text = typography.plain(panel.title.text)
            size = typography.LABEL if self.panel_inches > 2.2 else typography.SMALL
            axes.set_title(typography.wrapped(text, 0.88 * room, size), fontsize=size, pad=3)
