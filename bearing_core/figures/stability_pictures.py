"""EFDSE as pictures: the outlines of all repeats, and the steps that lead to one score."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.clustering.indices import sample_rows
from bearing_core.figures.captions import described
from bearing_core.figures.style import NEUTRAL, add_tag, colour, new_figure, shape, tint
from bearing_core.stability import Pictures, Stability, repeat_outlines
from bearing_core.stability.fourier import anchored_score, truncated
from bearing_core.stability.pictures import Drawing

# Each marker is an element of the page.
MOST_POINTS, MOST_IN_A_PANEL, MOST_SEGMENTS = 800, 400, 12_000
STEPS = ("1 · Clusters", "2 · Delaunay triangles", "3 · Voronoi cells, clipped", "4 · Canny edge")
FULL, SUBSET = "All the data", "The subset"
_BARE = {"showticklabels": False, "showgrid": False, "zeroline": False, "ticks": ""}


def wobble_figure(result: Stability, slots: Sequence[int]) -> go.Figure:
    """Each cluster's outline on all windows, over its outline in every repeat.

    `slots` has a palette slot for each cluster number, here and in the other figures.
    """
    figure = new_figure(420, showlegend=False, margin_t=8)
    places, points = _slots_by_place(result, slots), result.canvas.points
    figure.add_traces(_windows(points, result.labels, places, MOST_POINTS, size=4, opacity=0.55))
    for place, (cluster, slot) in enumerate(zip(result.clusters, places, strict=True)):
        whole, again = repeat_outlines(result, place)
        words = f"Cluster {cluster}: {result.verdicts[place]}, {result.anchored[place]:.2f}"
        figure.add_trace(_lines((curve[::4] for curve in again), tint(slot, 0.35), 1))
        figure.add_trace(_lines([whole], colour(slot), 2.5, hoverinfo="text", text=words))
        x, y = np.median(points[result.labels == place], axis=0)
        add_tag(figure, x, y, f"<b>{cluster}</b>", slot)
    figure.update_xaxes(**_BARE).update_yaxes(**_BARE, scaleanchor="x")
    shows = (
        "Each cluster's outline on all the data (thick) and in each of "
        f"{len(result.repeats)} subsets (thin). Mean outline score {result.anchored.mean():.2f}."
    )
    return described(figure, "stability", shows)


def steps_figure(
    result: Stability, pictures: Pictures, place: int, slots: Sequence[int]
) -> go.Figure:
    """From windows to an edge, for all windows and the subset. Steps 2 to 4 zoom to the cluster."""
    places, view = _slots_by_place(result, slots), _view(pictures)
    slot, whole = places[place], _padded(pictures.points)
    traces, meshes, axes = [], [], {}
    for row, (name, drawing) in enumerate(((FULL, pictures.full), (SUBSET, pictures.subset))):
        points = pictures.points[drawing.rows]
        seen = _within(points, _padded(view, 0.3))
        dots = _windows(points[seen], drawing.labels[seen], places, MOST_IN_A_PANEL, size=3.5)
        panels = (
            (_windows(points, drawing.labels, places, MOST_IN_A_PANEL, size=4), None),
            (dots, drawing.delaunay),
            ([_image(pictures, drawing.mask, view, tint(slot, 0.35)), *dots], drawing.voronoi),
            ([_image(pictures, drawing.edges, view, colour(slot))], None),
        )
        for column, (own, segments) in enumerate(panels):
            number, box = 4 * row + column + 1, view if column else whole
            x, y = (f"{axis}{number}".removesuffix("1") for axis in "xy")
            traces += [{**trace, "xaxis": x, "yaxis": y} for trace in own]
            if segments is not None:
                meshes.append({**_mesh(segments, view), "xref": x, "yref": y})
            left, bottom = 0.253 * column, 0.515 * (1 - row)
            axes[f"xaxis{number}"] = {
                **_BARE,
                "domain": [left, left + 0.241],
                "range": box[:, 0],
                "anchor": y,
            }
            axes[f"yaxis{number}"] = {
                **_BARE,
                "domain": [bottom, bottom + 0.485],
                "range": box[:, 1],
                "anchor": x,
                "scaleanchor": x,
                "title": None if column else f"{name} ({len(drawing.rows):,})",
            }
    above = {"xref": "paper", "yref": "paper", "y": 1, "yanchor": "bottom", "xanchor": "center"}
    titles = [
        {**above, "x": 0.253 * column + 0.12, "text": step, "font_size": 14, "showarrow": False}
        for column, step in enumerate(STEPS)
    ]
    look = {"height": 480, "margin": {"l": 32, "r": 8, "t": 32, "b": 8, "pad": 0}}
    layout = {**axes, **look, "shapes": meshes, "annotations": titles, "showlegend": False}
    figure = go.Figure(traces, {**layout, "plot_bgcolor": tint(-1, 0.08)})
    shows = f"EFDSE's steps for cluster {result.clusters[place]}: on all the data, then a subset."
    return described(figure, "steps", shows)


def outlines_figure(pictures: Pictures, slot: int) -> go.Figure:
    """A cluster's outline on all the data and in a subset, with a slider for the harmonics.

    The slider runs in the browser, over curves that are all sent with it.
    """
    full, subset = pictures.full, pictures.subset
    most = len(full.descriptors)
    figure = _step_figure("5 · Outlines")
    figure.add_trace(_lines([full.outline, subset.outline], tint(-1, 0.5), 1, name="Traced edges"))
    filled = {"fill": "toself", "fillcolor": tint(slot, 0.15)}
    figure.add_trace(_lines([full.curve()], colour(slot), 3, name=FULL, **filled))
    figure.add_trace(_lines([subset.curve()], NEUTRAL, 2.5, name=SUBSET, line_dash="dash"))
    steps = [
        {
            "label": str(harmonics),
            "method": "update",
            "args": [
                _coordinates([full.curve(harmonics), subset.curve(harmonics)]),
                {"annotations[1].text": _score_at(full, subset, harmonics)},
                [1, 2],
            ],
        }
        for harmonics in range(1, most + 1)
    ]
    corner = {"xref": "paper", "yref": "paper", "x": 0, "y": 0, "yanchor": "top"}
    figure.add_annotation(corner, text=_score_at(full, subset, most), showarrow=False)
    slider = {
        "steps": steps,
        "active": most - 1,
        "currentvalue": {"visible": False},
        "pad": {"t": 28},
        "bgcolor": colour(slot),
        "activebgcolor": colour(slot),
        "borderwidth": 0,
        "tickcolor": NEUTRAL,
        "ticklen": 3,
        "transition": {"duration": 0},
    }
    view = _view(pictures)
    figure.update_xaxes(**_BARE, range=view[:, 0])
    figure.update_yaxes(**_BARE, range=view[:, 1], scaleanchor="x")
    figure.update_layout(sliders=[slider])
    return described(figure, "outlines", "One cluster's edges, rebuilt from their harmonics.")


def descriptors_figure(pictures: Pictures, slot: int) -> go.Figure:
    """The two sets of descriptors, whose correlation is the shape score."""
    figure = _step_figure("6 · Fourier descriptors", hovermode="x unified")
    for name, drawing, fill in (
        (FULL, pictures.full, colour(slot)),
        (SUBSET, pictures.subset, NEUTRAL),
    ):
        sizes = drawing.descriptors
        figure.add_bar(x=np.arange(len(sizes)) + 1, y=sizes, name=name, marker_color=fill)
    figure.update_xaxes(title="Harmonic", dtick=1)
    figure.update_yaxes(title="Descriptor", type="log", dtick=1, hoverformat=".3f")
    return described(figure, "descriptors", "The Fourier descriptors of one cluster's outlines.")


def _step_figure(title: str, **layout: Any) -> go.Figure:
    """An empty figure for one step. Its legend lies under its title, so a phone shows both."""
    figure = new_figure(420, margin_t=64, **layout)
    above = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "yanchor": "bottom", "yshift": 38}
    return figure.add_annotation(above, text=title, font_size=14, showarrow=False)


def _score_at(full: Drawing, subset: Drawing, harmonics: int) -> str:
    if full.series is None or subset.series is None:
        return f"Harmonics: <b>{harmonics}</b> · the cluster did not come back in this subset"
    score = anchored_score(truncated(full.series, harmonics), truncated(subset.series, harmonics))
    return f"Harmonics: <b>{harmonics}</b> · outline score <b>{score:.2f}</b>"


def _coordinates(curves: Sequence[Floats]) -> dict[str, list[list[float]]]:
    return {
        axis: [[float(f"{value:.7g}") for value in curve[::2, column]] for curve in curves]
        for column, axis in enumerate("xy")
    }


def _slots_by_place(result: Stability, slots: Sequence[int]) -> list[int]:
    return [slots[cluster] for cluster in result.clusters]


def _windows(
    points: Floats, labels: Ints, slots: Sequence[int], most: int, **marker: Any
) -> list[dict[str, Any]]:
    """The windows by cluster. Noise, and clusters that only a subset has, are grey."""
    rows = sample_rows(len(points), most)
    points, labels = points[rows], np.where(labels[rows] < len(slots), labels[rows], -1)
    traces = []
    for label in np.unique(labels):
        slot, (x, y) = slots[label] if label >= 0 else -1, points[labels == label].T
        style = {"color": colour(slot), "symbol": shape(slot), **marker}
        traces.append({"x": x, "y": y, "mode": "markers", "marker": style, "hoverinfo": "skip"})
    return traces


def _lines(curves: Iterable[Floats], ink: str, width: float, **options: Any) -> go.Scatter:
    """Many lines as one trace, with gaps between them."""
    gap = np.full((1, 2), np.nan)
    x, y = np.vstack([gap, *(part for curve in curves for part in (curve, gap))]).T
    line = {"color": ink, "width": width}
    return go.Scatter(x=x, y=y, mode="lines", line=line, **{"hoverinfo": "skip", **options})


def _mesh(segments: Floats, view: Floats) -> dict[str, Any]:
    """Line segments as one path. As a trace, each would be an element, and cost seconds."""
    low, high = _padded(view, 0.3)
    near = segments[((segments.max(axis=1) >= low) & (segments.min(axis=1) <= high)).all(axis=1)]
    longest = np.argsort(-np.linalg.norm(near[:, 0] - near[:, 1], axis=1))[:MOST_SEGMENTS]
    digits = max(0, 4 - int(np.log10((high - low).max())))
    move = f"M%.{digits}f,%.{digits}fL%.{digits}f,%.{digits}f"
    return {
        "type": "path",
        "path": (move * len(longest)) % tuple(near[longest].ravel()),
        "line": {"color": tint(-1, 0.6), "width": 0.6},
        "layer": "between",
    }


def _image(pictures: Pictures, image: Mask, view: Floats, ink: str) -> dict[str, Any]:
    x, y = pictures.image_x, pictures.image_y
    across, up = _within(x[:, None], view[:, :1]), _within(y[:, None], view[:, 1:])
    return {
        "type": "heatmap",
        "x": x[across],
        "y": y[up],
        "z": image[np.ix_(up, across)].astype(np.uint8),
        "zmin": 0,
        "zmax": 1,
        "colorscale": [(0, tint(-1, 0)), (1, ink)],
        "showscale": False,
        "hoverinfo": "skip",
    }


def _view(pictures: Pictures) -> Floats:
    return _padded(np.vstack([pictures.full.outline, pictures.subset.outline]))


def _padded(points: Floats, share: float = 0.08) -> Floats:
    """The lowest and highest corners of a box around the points."""
    margin = share * (np.ptp(points, axis=0).max() or 1.0)
    return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])


def _within(points: Floats, box: Floats) -> Mask:
    return ((points >= box[0]) & (points <= box[1])).all(axis=1)
