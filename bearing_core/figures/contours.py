"""The windows in the plane, under the contours of the clustering model."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.colors import make_colorscale, sample_colorscale

from bearing_core.analysis import Analysis
from bearing_core.analysis.names import state_names
from bearing_core.clustering.indices import sample_rows
from bearing_core.figures.clusters import MOST_CLUSTERS_DRAWN
from bearing_core.figures.style import MEMBERSHIP_RAMP, add_tag, colour, literal, new_figure, shape
from bearing_core.projection import contour_lines

MOST_WINDOWS_DRAWN = 4000
_LONGEST_NAME = 32
_RAMP = make_colorscale(list(MEMBERSHIP_RAMP))


def contours_figure(
    analysis: Analysis, slots: Sequence[int], cluster: int | None = None, height: int = 470
) -> go.Figure:
    """The contours of the highest membership, or of the membership of one `cluster`."""
    plane = analysis.space.plane
    legend = {"yanchor": "top", "y": -0.02 if plane.stress is not None else -0.12}
    figure = new_figure(height, legend=legend | {"itemsizing": "constant"}, margin_t=8)
    if analysis.n_clusters:
        _add_contours(figure, analysis, cluster)
    _add_windows(figure, analysis, slots)
    if analysis.n_clusters <= MOST_CLUSTERS_DRAWN:
        for number, (x, y) in enumerate(analysis.centre_places):
            add_tag(figure, x, y, f"<b>{number}</b>", slots[number], yshift=18, font_size=11)
    figure.update_layout(xaxis_range=plane.bounds[:2], yaxis_range=plane.bounds[2:])
    if plane.stress is None:
        titles = [literal(axis.title) for axis in analysis.space.selection.axes]
        return figure.update_layout(dict(zip(("xaxis_title", "yaxis_title"), titles, strict=False)))
    return figure.update_xaxes(visible=False).update_yaxes(visible=False, scaleanchor="x")


def _add_contours(figure: go.Figure, analysis: Analysis, cluster: int | None) -> None:
    plane = analysis.space.plane
    field, levels = analysis.field(cluster)
    colours = sample_colorscale(_RAMP, len(levels))
    for (points, offsets), ink in zip(contour_lines(plane, field, levels), colours, strict=True):
        # Far from every window the plane says nothing of the features, so lines end there.
        column = np.searchsorted(plane.grid_x[:-1], points[:, 0])
        row = np.searchsorted(plane.grid_y[:-1], points[:, 1])
        near = np.where(plane.fade[row, column, None] > 0.3, points, np.nan)
        x, y = np.insert(near, offsets[1:-1].astype(int), np.nan, axis=0).T
        line = {"color": ink, "width": 1.1}
        figure.add_scatter(x=x, y=y, mode="lines", line=line, hoverinfo="skip", showlegend=False)
    title = {"text": analysis.settings.method.contours, "side": "right"}
    key = {"colorscale": _RAMP, "cmin": levels[0], "cmax": levels[-1], "color": [levels[0]]}
    key["colorbar"] = {"title": title, "thickness": 10, "len": 0.6, "outlinewidth": 0}
    figure.add_scatter(x=[None], y=[None], mode="markers", marker=key, showlegend=False)


def _add_windows(figure: go.Figure, analysis: Analysis, slots: Sequence[int]) -> None:
    labels, files = analysis.labels, analysis.space.table.windows["file"]
    rows, names = sample_rows(len(labels), MOST_WINDOWS_DRAWN), state_names(analysis)
    for cluster in np.unique(labels[rows]).tolist():
        own = rows[labels[rows] == cluster]
        slot = slots[cluster] if cluster >= 0 else -1
        x, y = analysis.space.plane.points[own].T
        figure.add_scatter(
            x=x,
            y=y,
            mode="markers",
            name=_caption(cluster, names[cluster]) if cluster >= 0 else "Noise",
            showlegend=cluster < MOST_CLUSTERS_DRAWN,
            marker={"color": colour(slot), "symbol": shape(slot), "size": 6, "opacity": 0.8},
            hovertext=[literal(file) for file in files.iloc[own]],
            hoverinfo="text+name",
        )


def _caption(cluster: int, name: str) -> str:
    if name == f"cluster {cluster}":
        return name.capitalize()
    short = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
    return f"{cluster} · {literal(short)}"
