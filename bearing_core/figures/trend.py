"""Health, memberships and the path across the map, over time."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from bearing_core.analysis.applying import Placement
from bearing_core.diagnosis import Trend
from bearing_core.figures.clusters import MOST_CLUSTERS_DRAWN
from bearing_core.figures.diagnosis import ALERT
from bearing_core.figures.style import (
    ACCENT,
    MEMBERSHIP_RAMP,
    NEUTRAL,
    colour,
    literal,
    new_figure,
)

# Both time plots get this margin, so that their axes line up.
_LEFT = 80


def health_figure(trend: Trend, height: int = 270) -> go.Figure:
    """The deviation on a log scale, with the baseline, the alarm level, alarms and stops."""
    rows, when = trend.rows, _when(trend)
    floor = trend.threshold / 10
    deviation = rows["deviation"].clip(lower=floor).mask(rows["stopped"], floor)
    figure = new_figure(height, yaxis_title="Deviation")
    figure.add_scatter(
        x=when,
        y=deviation.mask(rows["stopped"]),
        mode="lines",
        line={"color": ACCENT, "width": 1.5},
        hoverinfo="skip",
        showlegend=False,
    )
    for name, chosen, marker in (
        ("Running", ~rows["alarm"] & ~rows["stopped"], {"color": ACCENT, "size": 5}),
        ("Alarm", rows["alarm"], {"color": ALERT, "size": 7, "symbol": "diamond"}),
        ("Stopped", rows["stopped"], {"color": NEUTRAL, "size": 9, "symbol": "square"}),
    ):
        figure.add_scatter(
            x=when[chosen],
            y=deviation[chosen],
            mode="markers",
            name=name,
            marker=marker,
            hovertext=[
                f"{literal(row.file)}<br>{name} · {row.deviation:.2f}"
                for row in rows[chosen].itertuples()
            ],
            hoverinfo="text",
        )
    first, last = trend.baseline
    figure.add_vrect(
        when[first],
        when[last - 1],
        fillcolor=colour(0),
        opacity=0.14,
        line_width=0,
        layer="below",
        name="Baseline",
        showlegend=True,
    )
    figure.add_scatter(
        x=when.iloc[[0, -1]],
        y=[trend.threshold] * 2,
        mode="lines",
        name="Alarm level",
        line={"color": ALERT, "width": 1, "dash": "dash"},
        hoverinfo="skip",
    )
    return _over_time(figure.update_yaxes(type="log", dtick="D2", minorloglabels="complete"), trend)


def memberships_figure(
    trend: Trend,
    placements: Sequence[Placement],
    names: Sequence[str],
    slots: Sequence[int],
    height: int = 200,
) -> go.Figure:
    """Stacked memberships. A stopped or novel recording shows as that, and in no cluster."""
    placed = {each.file: each for each in placements}
    rows = trend.rows[trend.rows["file"].isin(placed) | trend.rows["stopped"]]
    shares = np.zeros((len(rows), len(names) + 2))
    for share, file, stopped in zip(shares, rows["file"], rows["stopped"], strict=True):
        if stopped or placed[file].novel:
            share[-1 if stopped else -2] = 1
        else:
            share[:-2] = placed[file].memberships
    figure = new_figure(height, yaxis_title="Membership", legend_traceorder="normal")
    apart = [f"{name} ({n})" if names.count(name) > 1 else name for n, name in enumerate(names)]
    looks = [*zip(apart, map(colour, slots), strict=True), ("Novel", ALERT), ("Stopped", NEUTRAL)]
    for column in np.sort(np.argsort(-shares.max(axis=0), kind="stable")[:MOST_CLUSTERS_DRAWN]):
        name, fill = looks[column]
        if shares[:, column].any():
            figure.add_scatter(
                x=_when(trend)[rows.index],
                y=shares[:, column],
                name=literal(name),
                mode="lines",
                stackgroup="all",
                line={"width": 0, "shape": "hvh"},
                fillcolor=fill,
                fillpattern={"shape": "/" if column >= len(names) else ""},
                showlegend=bool(shares[:, column].max() > 0.2),
                yhoverformat=".2f",
            )
    return _over_time(figure.update_yaxes(tickformat=".0%", dtick=0.5), trend)


def add_path(figure: go.Figure, trend: Trend, placements: Sequence[Placement]) -> go.Figure:
    """The running machine's way across a map, from dark to light."""
    placed = {each.file: each for each in placements}
    path = [placed[file] for file in trend.rows["file"][~trend.rows["stopped"]] if file in placed]
    if not path:
        return figure
    x, y = np.transpose([each.place for each in path])
    return figure.add_scatter(
        x=x,
        y=y,
        mode="lines+markers",
        line={"color": NEUTRAL, "width": 1},
        marker={
            "color": np.linspace(0, 1, len(path)),
            "colorscale": MEMBERSHIP_RAMP,
            "size": 9,
            "symbol": ["x" if each.novel else "circle" for each in path],
            "colorbar": {
                "orientation": "h",
                "y": 0,
                "yanchor": "top",
                "len": 0.5,
                "thickness": 8,
                "outlinewidth": 0,
                "tickvals": [0, 1],
                "ticktext": ["first", "latest"],
            },
        },
        hovertext=[f"{literal(each.file)}<br>{literal(each.state)}" for each in path],
        hoverinfo="text",
        showlegend=False,
    )


def _when(trend: Trend) -> pd.Series:
    """Times, or else the recordings' numbers from 1."""
    if not trend.dated:
        return trend.rows.index.to_series() + 1
    times = trend.rows["time"]
    return pd.to_datetime(times, utc=True) if times.dtype == object else times  # mixed time zones


def _over_time(figure: go.Figure, trend: Trend) -> go.Figure:
    when = _when(trend)
    slack = (when.iloc[-1] - when.iloc[0]) / 100
    figure.update_xaxes(
        range=[when.iloc[0] - slack, when.iloc[-1] + slack],
        title=None if trend.dated else "Recording, in the order of the names",
    )
    return figure.update_layout(margin_l=_LEFT, showlegend=True)
