"""The parameter map as a figure: a panel for each measure, with the same clusters outlined."""

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from bearing_core.analysis.sweeps.axes import slider_values
from bearing_core.analysis.sweeps.parameter_map import MEASURES, ParameterMap
from bearing_core.arrays import Mask
from bearing_core.figures.captions import described
from bearing_core.figures.style import MEMBERSHIP_RAMP, styled

_PANEL_HEIGHT, _ROW_HEIGHT = 380, 200
_MOST_TICKS = 9


def parameter_map_figure(chart: ParameterMap) -> go.Figure:
    """Cells are evenly spaced, as they are along the sliders."""
    cells, measures = chart.cells(), chart.measures
    lines = (len(measures) + 1) // 2
    titles = [MEASURES[name].title for name in measures]
    spacing = {"horizontal_spacing": 0.16, "vertical_spacing": (0.28 if chart.y else 0.55) / lines}
    figure = make_subplots(lines, 2, subplot_titles=titles, **spacing)

    def grid(name: str) -> np.ndarray:
        values = np.full(chart.shape[::-1], np.nan)
        for cell in cells:
            values[cell["row"], cell["column"]] = cell.get(name)
        return values

    for number, name in enumerate(measures):
        at = {"row": number // 2 + 1, "col": number % 2 + 1}
        panel = figure.get_subplot(**at)
        (bottom, top), right = panel.yaxis.domain, panel.xaxis.domain[1]
        heatmap = go.Heatmap(
            z=grid(name),
            zmin=None if name == "n_clusters" else 0,
            zmax=None if name == "n_clusters" else 1,
            colorscale=list(MEMBERSHIP_RAMP),
            colorbar={"x": right, "y": (bottom + top) / 2, "len": top - bottom, "thickness": 10},
            text=_places(chart),
            hovertemplate="%{text}: %{z:.3~f}<extra></extra>",
            hoverongaps=False,
            texttemplate="%{z}" if name == "n_clusters" else None,
            textfont={"size": 9},
        )
        marks = [*_outline(grid("same") == 1, keyed=not number), _present(chart, keyed=not number)]
        for trace in (heatmap, *marks):
            figure.add_trace(trace, **at)
    updates = (figure.update_xaxes, figure.update_yaxes)
    for update, axis, stops in zip(updates, chart.axes, chart.stops, strict=False):
        steps = list(range(0, len(stops), -(-len(stops) // _MOST_TICKS)))
        texts = [f"{stops[step]:.15g}" for step in steps]
        update(title_text=axis.title, title_standoff=6, tickvals=steps, ticktext=texts)
    for update, count in zip(updates, chart.shape, strict=True):
        update(range=(-0.5, count - 0.5), showgrid=False, zeroline=False)
    figure.update_yaxes(visible=chart.y is not None)
    figure.update_annotations(font_size=14, yshift=4)
    height = 90 + lines * (_PANEL_HEIGHT if chart.y else _ROW_HEIGHT)
    styled(figure, height, legend_y=1 + 36 / height, margin_t=100)
    varied = " and ".join(axis.symbol for axis in chart.axes)
    shows = f"The clusters as {varied} {'vary' if chart.y else 'varies'} about the result."
    return described(figure, "sweep", shows, panel_mm=70)


def _places(chart: ParameterMap) -> list[list[str]]:
    across, *up = (
        [f"{axis.symbol} = {stop:.15g}" for stop in stops]
        for axis, stops in zip(chart.axes, chart.stops, strict=True)
    )
    return [[f"{x}, {y}" for x in across] for y in up[0]] if up else [across]


def _outline(inside: Mask, *, keyed: bool) -> list[go.Scatter]:
    padded = np.pad(inside, 1)
    points = []
    for axis, (right, up) in enumerate(((1, 0), (0, 1))):
        for row, column in np.argwhere(np.diff(padded, axis=axis)):
            x, y = column - 0.5 - right, row - 0.5 - up
            points += [(x, y), (x + right, y + up), (np.nan, np.nan)]
    xs, ys = np.reshape(points, (-1, 2)).T
    common = {"x": xs, "y": ys, "mode": "lines", "hoverinfo": "skip", "name": "The same clusters"}
    return [
        go.Scatter(**common, line={"color": "white", "width": 4}, showlegend=False),
        go.Scatter(**common, line={"color": "black", "width": 2}, showlegend=keyed),
    ]


def _present(chart: ParameterMap, *, keyed: bool) -> go.Scatter:
    values, place, words = slider_values(chart.analysis), [0.0, 0.0], []
    for number, (axis, stops) in enumerate(zip(chart.axes, chart.stops, strict=True)):
        value, order = axis.value_in(values), np.argsort(stops)
        place[number] = float(np.interp(value, np.take(stops, order), order))
        words.append(f"{axis.symbol} = {value:.6g}")
    return go.Scatter(
        x=place[:1],
        y=place[1:],
        mode="markers",
        marker={"size": 11, "color": "white", "line": {"color": "black", "width": 2}},
        name=f"The result at {', '.join(words)}",
        hoverinfo="name",
        showlegend=keyed,
    )
