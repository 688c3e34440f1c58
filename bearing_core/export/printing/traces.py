"""Plotly's scatter, box, bar and heatmap traces, drawn on a panel."""

from collections.abc import Callable
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import cbook
from matplotlib.artist import Artist
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from plotly.colors import make_colorscale

from bearing_core.arrays import Floats
from bearing_core.export.printing import typography
from bearing_core.export.printing.colours import Inks, Rgba, rgba
from bearing_core.export.printing.panels import Subplot, values_of
from bearing_core.export.printing.scales import Scale
from bearing_core.export.printing.typography import POINTS_A_PIXEL
from bearing_core.figures.style import COLOURS, MEMBERSHIP_RAMP

# Each with a factor that gives it about a circle's weight.
_MARKERS = {
    "circle": ("o", 1.0),
    "square": ("s", 0.9),
    "triangle-up": ("^", 1.15),
    "triangle-down": ("v", 1.15),
    "diamond": ("D", 0.85),
    "cross": ("P", 1.2),
    "x": ("X", 1.2),
    "star": ("*", 1.35),
}
_KEY_POINTS = 4.5
_USUAL_RANK = 1000
# Beyond this a heatmap is a picture, even in a PDF, whose reader would crawl.
_MOST_CELLS_AS_SHAPES = 2500


class Painter:
    """Draws one panel's traces. Each method returns the trace's key for the legend."""

    def __init__(self, panel: Subplot, layout: Any, inks: Inks, mark_scale: float) -> None:
        self.panel, self.axes, self.layout, self.inks = panel, panel.axes, layout, inks
        self.mark_scale = mark_scale
        self._stacked: dict[Any, Any] = {}
        self._spare = cycle(COLOURS)
        self._order = 2.0

    def paint(self) -> list[tuple[str, Artist]]:
        """Draw every trace, and return the names and keys of those that the legend lists."""
        keys = []
        for trace in self.panel.traces:
            self._order += 1e-4  # later traces lie on top, whatever their kind
            key = KINDS[trace.type](self, trace)
            if key is not None and trace.name and trace.showlegend is not False:
                keys.append((trace.legendrank or _USUAL_RANK, typography.plain(trace.name), key))
        return [(name, key) for _, name, key in sorted(keys, key=lambda each: each[0])]

    def _places(self, trace: Any) -> tuple[Floats, Floats]:
        panel = self.panel
        return panel.x.places(values_of(trace, "x")), panel.y.places(values_of(trace, "y"))

    def _colour(self, trace: Any, *given: Any) -> Rgba:
        named = next((each for each in given if isinstance(each, str)), None)
        return rgba(named or next(self._spare), trace.opacity)

    def scatter(self, trace: Any) -> Artist | None:
        x, y = self._places(trace)
        mode = trace.mode or ("lines+markers" if len(x) < 20 else "lines")
        if getattr(trace, "stackgroup", None):
            return self._band(trace, x, y)
        colour = self._colour(trace, trace.line.color, trace.marker.color)
        key = Line2D([], [], linestyle="none")
        if trace.fill in ("toself", "tozeroy"):
            tint = rgba(trace.fillcolor) if trace.fillcolor else (*colour[:3], 0.3)
            look: dict[str, Any] = {
                "color": self.inks.flat(tint),
                "linewidth": 0,
                "zorder": self._order,
            }
            if trace.fill == "toself":
                self.axes.fill(x[np.isfinite(x)], y[np.isfinite(x)], **look)
            else:
                self.axes.fill_between(x, y, **look)
        if "lines" in mode:
            key = self._line(trace, x, y, colour)
        if trace.error_y.array is not None:
            look = {"fmt": "none", "elinewidth": 0.6, "capsize": 1.5, "capthick": 0.6}
            self.axes.errorbar(x, y, trace.error_y.array, color=self.inks.stroke(colour), **look)
        if "markers" in mode:
            key.set(**self._markers(trace, x, y, colour))
        if "text" in mode:
            for across, up, text in zip(x, y, np.broadcast_to(trace.text, len(x)), strict=True):
                self._write(across, up, typography.plain(text))
        return key

    def _write(self, x: float, y: float, text: str, **look: Any) -> None:
        look.update(ha="center", va="center", fontsize=typography.SMALL, zorder=4, in_layout=False)
        self.axes.text(x, y, text, **look)

    def _line(self, trace: Any, x: Floats, y: Floats, colour: Rgba) -> Line2D:
        ink = self.inks.stroke(colour)
        if self.inks.greyscale and isinstance(trace.meta, dict) and "shade" in trace.meta:
            ink = self.inks.shade(trace.meta["shade"])
        keyed = bool(trace.name) and (trace.showlegend is not False or bool(trace.legendgroup))
        look: dict[str, Any] = {
            "color": ink,
            "linewidth": max(0.3, 0.8 * self.mark_scale * POINTS_A_PIXEL * (trace.line.width or 2)),
            "linestyle": self.inks.dash(colour, trace.line.dash, keyed=keyed),
            "solid_capstyle": "butt",
        }
        self.axes.plot(x, y, zorder=self._order, **look)
        return Line2D([], [], **look)

    def _markers(self, trace: Any, x: Floats, y: Floats, colour: Rgba) -> dict[str, Any]:
        """Draw a trace's markers, and return the look of the first for the legend."""
        marker, count = trace.marker, len(x)
        pixels = np.broadcast_to(6 if marker.size is None else marker.size, count)
        points = self.mark_scale * POINTS_A_PIXEL * pixels
        if np.ndim(marker.color) and count and not isinstance(marker.color[0], str):
            shades = self._scale(marker, marker.color, marker.cmin, marker.cmax)
            look: dict[str, Any] = {"linewidths": 0, "zorder": self._order}
            self.axes.scatter(x, y, points**2, shades.to_rgba(np.asarray(marker.color)), **look)
            return {}
        colours, symbols = (
            np.broadcast_to("" if each is None else each, count).tolist()
            for each in (marker.color, marker.symbol)
        )
        most = getattr(marker, "maxdisplayed", 0)
        alike: dict[tuple[str, str], list[int]] = {}
        for row in range(0, count, max(1, count // most) if most else 1):
            alike.setdefault((colours[row], symbols[row]), []).append(row)
        opacity = (marker.opacity or 1) * (trace.opacity or 1)
        keys = []
        for (own, symbol), rows in alike.items():
            symbol = symbol or "circle"
            face, edge = self.inks.marker(rgba(own, opacity) if own else colour, symbol)
            if isinstance(marker.line.color, str) and marker.line.width:
                edge = self.inks.stroke(rgba(marker.line.color))
            shape, weight = _MARKERS.get(symbol.removesuffix("-open"), _MARKERS["circle"])
            rim = max(0.35, 0.5 * (marker.line.width or (not face[3])))
            inks: dict[str, Any] = {"facecolors": [face], "edgecolors": [edge], "linewidths": rim}
            sizes = (weight * points[rows]) ** 2
            self.axes.scatter(x[rows], y[rows], sizes, marker=shape, zorder=self._order, **inks)
            key: dict[str, Any] = {
                "marker": shape,
                "markersize": weight * _KEY_POINTS,
                "markeredgewidth": rim,
            }
            keys.append(key | {"markerfacecolor": face, "markeredgecolor": edge})
        return keys[0] if keys else {}

    def _scale(self, owner: Any, values: Any, low: Any, high: Any) -> ScalarMappable:
        """The colours of a heatmap's or markers' values, with their bar if they have one."""
        keyed = owner.showscale is not False
        stops = owner.colorscale or make_colorscale(list(MEMBERSHIP_RAMP))
        norm = Normalize(low, high)
        norm.autoscale_None(np.ma.masked_invalid(np.array(values, float)))
        shades = ScalarMappable(norm, self.inks.scale(stops, keyed=keyed, filled="z" in owner))
        if keyed:
            shape: dict[str, Any] = {"aspect": 28, "fraction": 0.04, "pad": 0.02, "shrink": 0.9}
            bar = self.axes.figure.colorbar(shades, ax=self.axes, **shape)
            bar.set_label(typography.plain(owner.colorbar.title.text), fontsize=typography.SMALL)
            bar.outline.set_linewidth(0.4)
            if owner.colorbar.tickvals is not None:
                bar.set_ticks(owner.colorbar.tickvals, labels=owner.colorbar.ticktext)
        return shades

    def _band(self, trace: Any, x: Floats, y: Floats) -> Artist:
        low = self._stacked.get(trace.stackgroup, 0)
        high = self._stacked[trace.stackgroup] = low + y
        look = self.inks.area(self._colour(trace, trace.fillcolor, trace.line.color))
        step: Any = "mid" if trace.line.shape == "hvh" else None
        self.axes.fill_between(x, low, high, step=step, zorder=self._order, **look)
        return Patch(**look)

    def _slot(self, trace: Any, mode: str | None) -> tuple[float, float]:
        """The offset and share of a bar or box that stands side by side with other traces'."""
        peers = [each for each in self.panel.traces if each.type == trace.type]
        if mode != "group":
            return 0, 1
        place = next(number for number, each in enumerate(peers) if each is trace)
        return (place + 0.5) / len(peers) - 0.5, 1 / len(peers)

    def bar(self, trace: Any) -> Artist:
        flat = trace.orientation == "h"
        at, lengths = self._places(trace)[:: -1 if flat else 1]
        offset, share = self._slot(trace, self.layout.barmode or "group")
        gaps = np.diff(np.unique(at))
        room = (1 - (self.layout.bargap or 0.2)) * (gaps.min() if len(gaps) else 1)
        starts = np.array([self._stacked.get(place, 0.0) for place in at])
        if self.layout.barmode == "stack":
            self._stacked.update(zip(at, starts + lengths, strict=True))
        draw: Any = self.axes.barh if flat else self.axes.bar
        bars = draw(at + offset * room, lengths, trace.width or share * room, starts)
        colours = trace.marker.color
        if np.ndim(colours) == 0:
            colours = [colours or next(self._spare)] * len(at)
        looks = [self.inks.area(self._colour(trace, each)) for each in colours]
        for patch, look in zip(bars, looks, strict=True):
            patch.set(zorder=self._order, **look)
        if trace.text is not None:
            texts = [*map(typography.plain, trace.text)]
            self.axes.bar_label(bars, texts, padding=2, fontsize=typography.SMALL)
        return Patch(**(looks[0] if looks else {}))

    def box(self, trace: Any) -> Artist:
        flat = trace.y is None and trace.q1 is None
        at, values = self._places(trace)[:: -1 if flat else 1]
        if trace.q1 is not None:
            parts = {"whislo": trace.lowerfence, "q1": trace.q1, "med": trace.median}
            parts |= {"q3": trace.q3, "whishi": trace.upperfence}
            boxes = pd.DataFrame(parts).assign(fliers=[[]] * len(at)).to_dict("records")
        else:
            groups = pd.Series(values).groupby(np.broadcast_to(at, len(values)))
            samples = [each.dropna().to_numpy() for _, each in groups]
            at, boxes = np.unique(at), cbook.boxplot_stats(samples)
        offset, share = self._slot(trace, self.layout.boxmode)
        at, wide = at + 0.8 * offset, trace.width or 0.65 * share
        colour = self._colour(trace, trace.line.color, trace.marker.color)
        line: dict[str, Any] = {"color": self.inks.stroke(colour), "linewidth": 0.7}
        look = self.inks.area((*colour[:3], 0.35))
        look.update(edgecolor=line["color"], linewidth=0.7)
        dots: dict[str, Any] = {"marker": "o", "markersize": 2, "markeredgewidth": 0}
        if len(at):
            self.axes.bxp(
                boxes,
                positions=at,
                widths=wide,
                orientation="horizontal" if flat else "vertical",
                patch_artist=True,
                manage_ticks=False,
                showfliers=trace.boxpoints != "all",
                boxprops=look,
                whiskerprops=line,
                capprops=line,
                medianprops=line | {"linewidth": 1.3, "solid_capstyle": "butt"},
                flierprops=dots | {"markerfacecolor": line["color"]},
            )
        if trace.boxpoints == "all" and trace.q1 is None:
            for place, sample in zip(at, samples, strict=True):
                spread = place + wide * np.random.default_rng(0).uniform(-0.4, 0.4, len(sample))
                x, y = (sample, spread) if flat else (spread, sample)
                self.axes.plot(x, y, linestyle="none", color=line["color"], alpha=0.6, **dots)
        return Patch(**look)

    def heatmap(self, trace: Any) -> None:
        z, (x, y) = np.array(trace.z, float), self._places(trace)
        if not z.size:
            return
        shades = self._scale(trace, z, trace.zmin, trace.zmax)
        self.axes.pcolormesh(
            _edges(x, self.panel.x),
            _edges(y, self.panel.y),
            np.ma.masked_invalid(z),
            cmap=shades.cmap,
            clim=shades.get_clim(),
            edgecolors="white" if trace.xgap else "none",
            linewidth=0.8,
            rasterized=z.size > _MOST_CELLS_AS_SHAPES,
            zorder=1,
        )
        for row, column in np.argwhere(np.isfinite(z)) if trace.texttemplate else ():
            ink = "black" if np.mean(shades.to_rgba(z[row, column])[:3]) > 0.48 else "white"
            self._write(x[column], y[row], f"{z[row, column]:.3g}", color=ink, gid="cell")


def _edges(centres: Floats, scale: Scale) -> Floats:
    along = np.log(centres) if scale.kind == "log" else centres
    middles = (along[1:] + along[:-1]) / 2
    first, last = (middles[0], middles[-1]) if len(middles) else along[0] + np.array([0.5, -0.5])
    edges = np.array([2 * along[0] - first, *middles, 2 * along[-1] - last])
    return np.exp(edges) if scale.kind == "log" else edges


KINDS: dict[str, Callable[[Painter, Any], Artist | None]] = {
    "scatter": Painter.scatter,
    "scattergl": Painter.scatter,
    "bar": Painter.bar,
    "box": Painter.box,
    "heatmap": Painter.heatmap,
}
