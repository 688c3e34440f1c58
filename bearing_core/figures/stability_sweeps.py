"""Stability against settings, among algorithms, and against the way it is measured."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from bearing_core.analysis.sweeps.stability_results import Ranking, Sensitivity, Sweep, SweepPoint
from bearing_core.arrays import Floats
from bearing_core.figures.captions import algorithm_text, described
from bearing_core.figures.style import (
    ACCENT,
    NEUTRAL,
    colour,
    literal,
    new_figure,
    shape,
    styled,
    tint,
)
from bearing_core.words import counted

_SCORE_AXIS = {"range": [0, 1.04], "dtick": 0.25, "tickformat": ".2f", "fixedrange": True}


def sweep_figure(sweep: Sweep) -> go.Figure:
    """The stability scores along one parameter.

    Every trace has all the sweep's points, so a click's index is an index of `points`.
    """
    table, parameter, x = sweep.to_frame(), sweep.parameter, _positions(sweep)
    figure = new_figure(340, hovermode="x", hoverdistance=200, dragmode=False)
    figure.add_scatter(
        x=x,
        y=table["anchored"],
        name="Outline score ± spread",
        mode="lines+markers",
        line={"color": ACCENT, "width": 2.5},
        marker_size=9,
        error_y={"array": table["spread"], "thickness": 1, "width": 3},
        text=[
            _described(sweep, value, point)
            for value, point in zip(sweep.values, sweep.points, strict=True)
        ],
        hoverinfo="text",
    )
    for column, name, ink, dash in (
        ("worst", "Worst cluster", ACCENT, "dot"),
        ("jaccard", "Jaccard", NEUTRAL, "solid"),
        ("shape", "Shape", NEUTRAL, "dot"),
    ):
        line = {"color": ink, "width": 1.5, "dash": dash}
        figure.add_scatter(
            x=x, y=table[column], name=name, mode="lines", line=line, hoverinfo="skip"
        )
    if (unscored := table["anchored"].isna()).any():
        figure.add_scatter(
            x=x,
            y=np.where(unscored, 0.03, np.nan),
            name="No score",
            mode="markers",
            marker={"color": NEUTRAL, "symbol": "x", "size": 8},
            text=figure.data[0].text,
            hoverinfo="text",
        )
    if sweep.present is not None:
        now = x[sweep.values.index(sweep.present)]
        figure.add_vline(now, line={"color": tint(-1, 0.22), "width": 22}, layer="below")
        figure.add_annotation(x=now, y=0.1, text="now", showarrow=False)
    title, ticks = f"{parameter.label} {parameter.symbol}", [*map(sweep.written, sweep.values)]
    if parameter.name != "n_clusters" and table["clusters"].nunique() > 1:
        title += " (and the clusters that it gives)"
        ticks = [
            f"{tick}<br>({each.count})" for tick, each in zip(ticks, sweep.points, strict=True)
        ]
    figure.update_xaxes(
        title=title, tickvals=x, ticktext=ticks, tickangle=0, zeroline=False, fixedrange=True
    )
    shows = f"Stability as {parameter.symbol} is varied from the value in use."
    figure.update_yaxes(_SCORE_AXIS, title="Score")
    return described(figure, f"stability-by-{parameter.name}", shows)


def ranking_figure(ranking: Ranking) -> go.Figure:
    """EFDSE beside the sum of squares and silhouette, the most stable algorithm at the top."""
    table = ranking.to_frame()
    panels = {
        "anchored": "EFDSE, outline ↑",
        "within_sum_of_squares": "Within-cluster sum of squares ↓",
        "silhouette": "Silhouette ↑",
    }
    grid = make_subplots(
        1, 3, shared_yaxes=True, column_titles=[*panels.values()], horizontal_spacing=0.03
    )
    names = [f"<b>{each.settings.method.title}</b>  {_outcome(each)}" for each in ranking.points]
    for column, name in enumerate(panels, start=1):
        values, first = table[name], column == 1
        inks = [ACCENT if first and each.contends else tint(-1, 0.7) for each in ranking.points]
        words = [f"{value:,.{0 if value >= 100 else 2}f}" for value in values]
        if first:
            words = [
                f"{word} ± {spread:.2f}"
                for word, spread in zip(words, table["spread"], strict=True)
            ]
        bars = go.Bar(
            y=names,
            x=values.fillna(0),
            orientation="h",
            marker_color=inks,
            text=np.where(values.isna(), "no score", words),
            textposition="outside",
            cliponaxis=False,
            hoverinfo="skip",
        )
        grid.add_trace(bars, row=1, col=column)
        low, high = values.fillna(0).clip(upper=0).min(), values.fillna(0).max()
        top = (high or 1) if name == "within_sum_of_squares" else 1
        grid.update_xaxes(range=[2 * low, 1.35 * top], visible=False, fixedrange=True, col=column)
    grid.update_yaxes(autorange="reversed", showgrid=False, fixedrange=True)
    grid.update_annotations(font_size=14)
    styled(grid, 50 + 32 * len(table), showlegend=False, bargap=0.35)
    used = "; ".join(algorithm_text(each.settings) for each in ranking.points)
    shows = f"Each algorithm's stability, beside two internal indices. Settings: {used}."
    return described(grid, "ranking", shows, panel_mm=55)


def sensitivity_figure(sensitivity: Sensitivity, slots: Sequence[int]) -> go.Figure:
    """Each cluster's anchored score, and their mean, by image size and by clipping distance."""
    grid = make_subplots(1, 2, shared_yaxes=True, horizontal_spacing=0.06)
    panels = (
        ("Image size (pixels)", sensitivity.by_image_size, "d"),
        ("Clipping distance", sensitivity.by_clip, ".0%"),
    )
    for column, (title, varied, form) in enumerate(panels, start=1):
        x, scores = list(varied), np.array([each.anchored for each in varied.values()])
        traces = [
            go.Scatter(
                x=x,
                y=y,
                name=f"Cluster {cluster}",
                line={"color": colour(slots[cluster]), "width": 1},
                marker_symbol=shape(slots[cluster]),
                showlegend=False,
            )
            for cluster, y in zip(sensitivity.usual.clusters, scores.T, strict=True)
        ]
        mean = {"name": "Mean of the clusters", "line": {"color": tint(-1, 0.6), "width": 6}}
        traces.append(
            go.Scatter(mean, x=x, y=scores.mean(axis=1), mode="lines", showlegend=column == 1)
        )
        grid.add_traces(traces, rows=1, cols=column)
        grid.update_xaxes(title=title, type="log", tickvals=x, tickformat=form, col=column)
    grid.update_yaxes(_SCORE_AXIS).update_yaxes(title="Outline score", col=1)
    shows = "Each cluster's outline score, by the image's size and by the clipping distance."
    return described(styled(grid, 340, showlegend=True), "sensitivity", shows)


def jaccard_figure(sweep: Sweep) -> go.Figure:
    """Both outline scores against Jaccard, with a point for each cluster at each value."""
    table, figure = sweep.cluster_scores, new_figure(340)
    for column, name, marker in (
        ("shape", "Shape", {"color": NEUTRAL, "symbol": "circle-open", "size": 6}),
        ("anchored", "Outline", {"color": ACCENT, "size": 8, "opacity": 0.7}),
    ):
        figure.add_scatter(
            x=table["jaccard"],
            y=table[column],
            name=name,
            mode="markers",
            marker=marker,
            customdata=table["value"],
            hovertemplate=sweep.parameter.symbol + " = %{customdata}: %{y:.2f}, Jaccard %{x:.2f}",
        )
    figure.update_xaxes(title="Jaccard", tickformat=".2f")
    figure.update_yaxes(_SCORE_AXIS, title="Outline score")
    shows = f"Both scores against Jaccard, for each cluster at each {sweep.parameter.symbol}."
    return described(figure, "jaccard", shows)


def _positions(sweep: Sweep) -> Floats:
    """Where the values lie along the parameter's slider."""
    values = np.array(sweep.values, dtype=float)
    if sweep.parameter.scale == "radius":
        return np.log(-np.log(values))
    return np.log(values) if sweep.parameter.scale == "log" else values


def _outcome(point: SweepPoint) -> str:
    if np.isnan(point.noise):
        return "could not be fitted"
    share = "under 1%" if point.noise < 0.01 else f"{point.noise:.0%}"
    noise = f", {share} noise" if point.noise else ""
    return counted(point.count, "cluster") + noise


def _described(sweep: Sweep, value: float, point: SweepPoint) -> str:
    lines = [f"<b>{sweep.parameter.symbol} = {sweep.written(value)}</b>: {_outcome(point)}"]
    if point.scores is None:
        lines.append(literal(point.problem))
    else:
        row = point.to_dict()
        lines.append("Outline {anchored:.2f} ± {spread:.2f}, worst {worst:.2f}".format_map(row))
        lines.append("Jaccard {jaccard:.2f}, shape {shape:.2f}".format_map(row))
    return "<br>".join(lines)
