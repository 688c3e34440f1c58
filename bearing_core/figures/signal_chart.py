"""A chart of the Signal page as a figure. The page says what is in it: `shared/types.d.ts`."""

import base64
import io
from typing import Annotated

import plotly.graph_objects as go
from msgspec import Meta, Struct
from PIL import Image

from bearing_core.errors import DataError
from bearing_core.figures.captions import described
from bearing_core.figures.style import NEUTRAL, literal, new_figure

_Range = tuple[float, float]
_Numbers = Annotated[list[float | None], Meta(max_length=50_000)]
_Words = Annotated[str, Meta(max_length=2000)]
_Colour = Annotated[str, Meta(pattern=r"\A(ink|#[0-9A-Fa-f]{6})\Z")]
_Share = Annotated[float, Meta(ge=0, le=1)]
_Size = Annotated[float, Meta(gt=0, le=20)]
_JPEG = "data:image/jpeg;base64,"
_MOST_PIXELS = 4000**2
# The page has room only for an axis's unit.
_TITLES = {
    "s": "Time (s)",
    "samples": "Time (samples)",
    "Hz": "Frequency (Hz)",
    "CPM": "Frequency (CPM)",
    "orders": "Frequency (orders)",
    "rpm": "Speed (rpm)",
    "depth": "Modulation depth",
    "bands": "Bands",
    "": "Amplitude",
}


class ChartAxis(Struct):
    range: _Range
    title: _Words
    factor: float = 1
    ticks: Annotated[list[tuple[float, _Words]], Meta(max_length=50)] | None = None

    def shown(self, values: "_Range | list[float | None]") -> list[float | None]:
        return [None if value is None else value * self.factor for value in values]


class Trace(Struct):
    x: _Numbers
    y: _Numbers
    colour: _Colour
    opacity: _Share = 1
    width: _Size = 1


class Dots(Struct):
    x: _Numbers
    y: _Numbers
    colour: _Colour
    shape: str
    radius: _Size


class Mark(Struct):
    at: float
    colour: _Colour
    label: _Words = ""
    dash: list[float] | None = None
    opacity: _Share = 0.85


class Patch(Struct):
    x: _Range
    colour: _Colour
    y: _Range | None = None
    opacity: _Share = 1
    edge: _Size | None = None


class Picture(Struct):
    source: Annotated[str, Meta(pattern=rf"\A{_JPEG}[A-Za-z0-9+/]+=*\Z")]
    x: _Range
    y: _Range


class Chart(Struct):
    """A chart as the Signal page sends it. The limits keep a request from being costly."""

    name: Annotated[str, Meta(pattern=r"\A[a-z-]{1,40}\Z")]
    caption: _Words
    simulated: bool
    x: ChartAxis
    y: ChartAxis
    image: Picture | None = None
    patches: Annotated[list[Patch], Meta(max_length=1500)] = []
    marks: Annotated[list[Mark], Meta(max_length=200)] = []
    traces: Annotated[list[Trace], Meta(max_length=8)] = []
    dots: Annotated[list[Dots], Meta(max_length=8)] = []


def chart_figure(chart: Chart) -> go.Figure:
    x, y = chart.x, chart.y
    marks = [each for each in chart.marks if x.range[0] <= each.at <= x.range[1]]
    shapes = [_rectangle(chart, each) for each in chart.patches]
    shapes += [_upright(each, each.at * x.factor) for each in marks]
    top = {"y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False}
    labels = [{"x": m.at * x.factor, "text": literal(m.label), **top} for m in marks if m.label]
    figure = new_figure(260, showlegend=False, shapes=shapes, annotations=labels)
    for trace in chart.traces:
        line = {"color": _ink(trace.colour), "width": trace.width}
        look = {"mode": "lines", "line": line, "opacity": trace.opacity}
        figure.add_scatter(x=x.shown(trace.x), y=y.shown(trace.y), **look)
    for dots in chart.dots:
        symbol = "diamond" if dots.shape == "diamond" else "circle"
        marker = {"color": _ink(dots.colour), "symbol": symbol, "size": 2 * dots.radius}
        figure.add_scatter(x=x.shown(dots.x), y=y.shown(dots.y), mode="markers", marker=marker)
    if image := chart.image:
        _require_picture(image.source)
        (left, right), (low, high) = image.x, image.y
        size = {"sizex": (right - left) * x.factor, "sizey": (high - low) * y.factor}
        corner = {"x": left * x.factor, "y": high * y.factor, "xref": "x", "yref": "y"}
        figure.add_layout_image(source=image.source, **corner, **size)
    for update, axis in ((figure.update_xaxes, x), (figure.update_yaxes, y)):
        other = "Level" if axis.title.startswith("dB") else "Amplitude"
        title = _TITLES.get(axis.title, f"{other} ({literal(axis.title)})")
        update(range=axis.shown(axis.range), title=title)
        if axis.ticks:
            places, texts = zip(*axis.ticks, strict=True)
            update(tickvals=places, ticktext=[*map(literal, texts)])
    return described(figure, chart.name, chart.caption, simulated=chart.simulated)


def _ink(colour: str) -> str:
    return NEUTRAL if colour == "ink" else colour


def _rectangle(chart: Chart, patch: Patch) -> dict[str, object]:
    (x0, x1), (y0, y1) = chart.x.shown(patch.x), chart.y.shown(patch.y or chart.y.range)
    look: dict[str, object] = {"fillcolor": _ink(patch.colour), "line_width": 0, "layer": "below"}
    if patch.edge:
        look = {"line": {"color": _ink(patch.colour), "width": patch.edge}}
    return {"type": "rect", "x0": x0, "x1": x1, "y0": y0, "y1": y1, "opacity": patch.opacity} | look


def _upright(mark: Mark, at: float) -> dict[str, object]:
    dash = "solid" if mark.dash == [] else "dash"
    line = {"color": _ink(mark.colour), "width": 1.2, "dash": dash}
    ends = {"x0": at, "x1": at, "y0": 0, "y1": 1, "yref": "paper"}
    return {"type": "line", "line": line, "opacity": mark.opacity, "layer": "below", **ends}


def _require_picture(source: str) -> None:
    try:
        content = io.BytesIO(base64.b64decode(source.removeprefix(_JPEG)))
        width, height = Image.open(content, formats=["JPEG"]).size
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise DataError("The chart's picture cannot be read. Reload the page.") from error
    if width * height > _MOST_PIXELS:
        raise DataError("The chart's picture is too large. Reload the page.")
