"""Saving a live view's map or chart as a figure file."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
import plotly.graph_objects as go

from bearing_core.api.encoding import packed
from bearing_core.export.figure_files import figure_bytes, file_name_of
from bearing_core.export.figure_style import FigureStyle
from bearing_core.figures.captions import about, captioned, described
from bearing_core.figures.contours import contours_figure
from bearing_core.figures.signal_chart import Chart, chart_figure
from bearing_core.session.cluster_names import named
from bearing_core.session.project import Project

_Share = Annotated[float, msgspec.Meta(ge=-10, le=10)]


class _Style(msgspec.Struct):
    format: Literal["pdf", "svg", "png"]
    width: Literal["column", "page"]
    greyscale: bool
    names: bool
    caption: bool


class _Zoom(msgspec.Struct):
    """The zoom factor, and the middle of the view as shares of the map's width and height."""

    factor: Annotated[float, msgspec.Meta(ge=0.1, le=1e4)] = 1
    x: _Share = 0.5
    y: _Share = 0.5


class _Map(msgspec.Struct, rename="camel"):
    """A request for Tune's map. `alone` is the palette slot of the one cluster to contour."""

    style: _Style
    zoom: _Zoom
    colour_by: str
    alone: int | None = None


class _Signal(msgspec.Struct):
    style: _Style
    chart: Chart


def map_file(project: Project, request: Mapping[str, Any]) -> dict[str, Any]:
    asked, tuning = msgspec.convert(request, _Map), project.tuning
    shown, zoom = tuning.settled(tuning.watched()), asked.zoom
    analysis = named(tuning, shown.analysis)
    cluster = shown.slots.index(asked.alone) if asked.alone in shown.slots else None
    by = asked.colour_by.removeprefix("fact:")
    figure = contours_figure(analysis, shown.slots, cluster, by=by)
    if zoom.factor > 1:
        for axis, middle in ((figure.layout.xaxis, zoom.x), (figure.layout.yaxis, zoom.y)):
            shares = middle + np.array([-0.5, 0.5]) / zoom.factor
            axis.range = (axis.range[0] + shares * np.ptp(axis.range)).tolist()
        described(figure, "contours", f"{about(figure).shows} Zoomed in.")
    return _file(captioned(figure, analysis), asked.style)


def chart_file(project: Project, request: Mapping[str, Any]) -> dict[str, Any]:
    asked = msgspec.convert(request, _Signal)
    return _file(chart_figure(asked.chart), asked.style)


def _file(figure: go.Figure, asked: _Style) -> dict[str, Any]:
    style = FigureStyle(**msgspec.structs.asdict(asked))
    content = np.frombuffer(figure_bytes(figure, style), np.uint8)
    return {"name": file_name_of(figure, style), "content": packed(content, "uint8")}
