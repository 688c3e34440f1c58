"""One machine over time: its levels, its spectra, and its life as fuzzy states."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from bearing_core.analysis.apply.new_recordings import Placement
from bearing_core.figures.captions import described
from bearing_core.figures.clusters import MOST_CLUSTERS_DRAWN
from bearing_core.figures.status import LOOKS
from bearing_core.figures.style import ACCENT, MEMBERSHIP_RAMP, NEUTRAL, colour, literal, new_figure
from bearing_core.trend import STATUSES, Indicators, Trend
from bearing_core.trend.indicators import SPECTRUM_EDGES_HZ, unit_of
from bearing_core.trend.reading import rows_of

LEVELS = {"rise_db": "Rise", "velocity_mm_s": "Velocity", "peak_g": "Peak"}
_AXES = {
    "rise_db": "{}, times the baseline's",
    "velocity_mm_s": "Velocity (mm/s rms)",
    "peak_g": "Peak (g)",
}
_LOWEST_RISE = 0.1
_MOST_SPECTRA = 400
_WATERFALL_DB = 60
_CHANGE_DB = 20


def levels_figure(trend: Trend, level: str, height: int, opened: int | None = None) -> go.Figure:
    """One of `LEVELS` over time, with each reading marked by its status.

    A point's custom data is its reading's index.
    """
    rows, when = trend.rows, _when(trend)
    relative = level == "rise_db"
    measure, rise = trend.leading
    values = pd.Series(10 ** (rise / 20)) if relative else rows[level]
    # A reading with no level, or far below the scale, is marked in a strip under the axis' values.
    plotted = values >= (_LOWEST_RISE if relative else 0)
    figure = new_figure(height, yaxis_title=_AXES[level].format(measure), showlegend=True)
    line = {"color": NEUTRAL, "width": 1.2}
    figure.add_scatter(x=when, y=values.where(plotted), mode="lines", line=line)
    figure.update_traces(hoverinfo="skip", showlegend=False)
    if relative and measure != "rms":
        rms = 10 ** (rows["rise_db"] / 20)
        figure.add_scatter(x=when, y=rms, mode="lines", name="rms", line=line | {"dash": "dot"})
    for status in reversed(STATUSES):
        own = rows["status"] == status
        for number, (axis, mask) in enumerate((("y", own & plotted), ("y2", own & ~plotted))):
            if not len(places := np.flatnonzero(mask)):
                continue
            look = LOOKS[status]
            figure.add_scatter(
                x=when[places],
                y=values[places] if axis == "y" else np.zeros(len(places)),
                yaxis=axis,
                mode="markers",
                name=status,
                legendgroup=status,
                showlegend=not (number and (own & plotted).any()),
                customdata=places,
                marker={
                    "color": look.colour,
                    "symbol": look.shape,
                    "size": 9 if len(rows) < 80 else 6,
                },
                unselected={"marker": {"opacity": 1}},
                hovertext=[
                    f"{literal(trend.when(n))}<br>{status}"
                    + (f" · {values[n]:.3g}" if values[n] > 0 else "")
                    for n in places.tolist()
                ],
                hoverinfo="text",
            )
    if relative:
        shown = values[plotted].to_numpy()
        figure.update_yaxes(
            type="log",
            range=np.log10([0.8 * shown.min(initial=0.7), 1.25 * shown.max(initial=3.2)]),
            tickvals=[0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 1000],
            ticksuffix="×",
        )
    else:
        figure.update_yaxes(rangemode="tozero")
    if not plotted.all():
        strip = {"domain": [0, 0.1], "range": [-1, 1], "tickvals": [0], "ticktext": ["no level"]}
        bare = {"showgrid": False, "zeroline": False, "fixedrange": True}
        figure.update_layout(yaxis_domain=[0.13, 1], yaxis2=strip | bare, xaxis_anchor="y2")
    if opened is not None:
        figure.add_vline(when[opened], line={"color": NEUTRAL, "width": 1}, layer="below")
    if level == "velocity_mm_s" and trend.machine_class:
        for zone, limit in zip("BCD", trend.machine_class.limits, strict=True):
            dotted = {"color": NEUTRAL, "width": 1, "dash": "dot"}
            figure.add_hline(limit, line=dotted, annotation_text=f"Zone {zone}")
            figure.update_annotations(x=0, xanchor="left")
    described(figure, "trend", "The level of each reading, marked with its status.")
    return _over_time(_mark_upkeep(figure, trend), trend)


def waterfall_figure(trend: Trend, channel: int, height: int, *, change: bool) -> go.Figure:
    """Each reading's spectrum, or its `change` from the median spectrum of the baseline."""
    recordings, measured = trend.history.recordings, trend.history.indicators
    own = trend.channels[channel]
    spectra = np.full((len(recordings), len(SPECTRUM_EDGES_HZ) - 1), np.nan, np.float32)
    for place, (recording, indicators) in enumerate(zip(recordings, measured, strict=True)):
        row = rows_of(recording, trend.channels)[channel]
        if isinstance(indicators, Indicators) and row is not None:
            spectra[place] = indicators.spectrum[row]
            if unit_of(recording.channels[row].unit) != unit_of(own.unit):
                spectra[place] = np.nan
    shown = np.flatnonzero(np.isfinite(spectra).any(axis=0))
    if change:
        spectra -= pd.DataFrame(spectra[list(trend.baseline_places)]).median().to_numpy()
        scale = [[0, ACCENT], [0.5, "rgba(142,150,163,0.08)"], [1, LOOKS["danger"].colour]]
        look = {"colorscale": scale, "zmin": -_CHANGE_DB, "zmax": _CHANGE_DB}
    else:
        top = float(np.nanmax(spectra, initial=-300))
        look = {"colorscale": MEMBERSHIP_RAMP, "zmin": top - _WATERFALL_DB, "zmax": top}
    # Counted from the end, so that the latest reading is always there.
    places = np.arange(len(spectra))[:: -(len(spectra) // _MOST_SPECTRA + 1)][::-1]
    unit = "dB" if change or not own.unit else f"dB re 1 {literal(unit_of(own.unit))}"
    figure = new_figure(height, yaxis_title="Frequency (Hz)")
    figure.add_heatmap(
        x=_when(trend)[places],
        y=np.sqrt(SPECTRUM_EDGES_HZ[shown] * SPECTRUM_EDGES_HZ[shown + 1]),
        z=spectra[np.ix_(places, shown)].T,
        colorbar={"title": {"text": unit, "side": "right"}, "thickness": 10, "outlinewidth": 0},
        hovertemplate="%{x}<br>%{y:,.0f} Hz<br>%{z:.0f} dB<extra></extra>",
        hoverongaps=False,
        **look,
    )
    ticks = [10, 30, 100, 300, 1000, 3000, 10_000, 30_000]
    figure.update_yaxes(type="log", tickvals=ticks, showgrid=False)
    less = ", less the median spectrum of the baseline" * change
    described(figure, "waterfall", f"The spectrum of each reading in {own.name}{less}.")
    return _over_time(figure, trend).update_layout(margin_t=8)


def memberships_figure(
    trend: Trend,
    placements: Sequence[Placement],
    names: Sequence[str],
    slots: Sequence[int],
    height: int,
) -> go.Figure:
    """The states' memberships over time, stacked. A reading that was not placed leaves a gap."""
    placed = {each.file: each.memberships for each in placements}
    shares = np.array([placed.get(file, np.zeros(len(names))) for file in trend.rows["file"]])
    figure = new_figure(height, yaxis_title="Membership", legend_traceorder="normal")
    drawn = np.argsort(-shares.max(axis=0), kind="stable")[:MOST_CLUSTERS_DRAWN]
    for cluster in sorted(drawn, key=lambda cluster: _mean_place(shares[:, cluster])):
        name = names[cluster]
        figure.add_scatter(
            x=_when(trend),
            y=shares[:, cluster],
            name=literal(f"{name} ({cluster})" if names.count(name) > 1 else name),
            mode="lines",
            stackgroup="all",
            line={"width": 0, "shape": "hvh"},
            fillcolor=colour(slots[cluster]),
            showlegend=bool(shares[:, cluster].max() > 0.2),
            yhoverformat=".2f",
        )
    figure.update_yaxes(tickformat=".0%", dtick=0.5, range=[0, 1])
    described(figure, "memberships", f"Each state's membership in {trend.machine}'s readings.")
    return _over_time(figure, trend).update_layout(showlegend=True)


def add_path(figure: go.Figure, trend: Trend, placements: Sequence[Placement]) -> go.Figure:
    """Add the machine's path to a map, with each reading marked by its status."""
    placed = {each.file: each.place for each in placements}
    rows = trend.rows[trend.rows["file"].isin(placed)]
    if rows.empty:
        return figure
    x, y = np.transpose([placed[file] for file in rows["file"]])
    looks = [LOOKS[status] for status in rows["status"]]
    figure.add_scatter(
        x=x,
        y=y,
        mode="lines+markers",
        line={"color": NEUTRAL, "width": 1},
        marker={
            "color": [each.colour for each in looks],
            "symbol": [each.shape for each in looks],
            "size": 9,
            "opacity": 1,
        },
        hovertext=[f"{literal(trend.when(n))}<br>{status}" for n, status in rows["status"].items()],
        hoverinfo="text",
        showlegend=False,
    )
    for end, text in ((0, "first"), (-1, "latest")):
        figure.add_annotation(x=x[end], y=y[end], text=text, ax=0, ay=45, arrowcolor=NEUTRAL)
    return figure


def _mean_place(shares: np.ndarray) -> float:
    return float(shares @ np.arange(len(shares)) / (shares.sum() or 1))


def _mark_upkeep(figure: go.Figure, trend: Trend) -> go.Figure:
    """Shade the baselines, and draw a line at each repair."""
    when = _when(trend)
    lives = groupby(trend.baseline_places, lambda place: sum(at <= place for at in trend.repairs))
    for number, (_, run) in enumerate(lives):
        places = list(run)
        figure.add_vrect(
            when[places[0]],
            when[places[-1]],
            fillcolor=LOOKS["ok"].colour,
            opacity=0.1,
            line_width=0,
            layer="below",
            name="baseline",
            showlegend=not number,
        )
    for number, place in enumerate(trend.repairs):
        before, after = when[place - 1], when[min(place, len(when) - 1)]
        dashed = {"color": NEUTRAL, "width": 1.5, "dash": "dash"}
        figure.add_vline(
            before + (after - before) / 2, line=dashed, name="repair", showlegend=not number
        )
    return figure


def _when(trend: Trend) -> pd.Series:
    """The readings' times, or else their numbers from 1."""
    return trend.rows["time"] if trend.dated else trend.rows.index.to_series() + 1


def _over_time(figure: go.Figure, trend: Trend) -> go.Figure:
    when = _when(trend)
    if slack := (when.iloc[-1] - when.iloc[0]) / 60:
        figure.update_xaxes(range=[when.iloc[0] - slack, when.iloc[-1] + slack])
    return figure.update_xaxes(title=None if trend.dated else "Reading, in the order of the names")
