"""The evidence for a fault, and new recordings on an analysis's map."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from bearing_core.analysis import Analysis
from bearing_core.analysis.apply.new_recordings import Placement
from bearing_core.analysis.names import state_names
from bearing_core.arrays import Floats
from bearing_core.bearings import ABBREVIATIONS
from bearing_core.clustering.indices import sample_rows
from bearing_core.diagnosis import Evidence, Verdict
from bearing_core.figures.captions import described
from bearing_core.figures.contours import plane_text
from bearing_core.figures.style import ACCENT, NEUTRAL, add_tag, colour, literal, new_figure, shape
from bearing_core.recordings import Recording
from bearing_core.signal.decimation import peak_preserving, spectrum_points
from bearing_core.signal.spectra import amplitude_spectrum
from bearing_core.signal.vibration import ORDERS, Vibration

ALERT = "#E5484D"
MOST_WINDOWS_DRAWN, MOST_STATES_WRITTEN = 1500, 16
_SEGMENT = 4096


def other_marks(recording: Recording, verdict: Verdict) -> dict[str, float]:
    """The machine's other frequencies in hertz, by name. Orders need a speed."""
    profile = verdict.evidence[0].profile if verdict.evidence else None
    measured = profile and profile.source == "tachometer" and recording.rpm
    # The spectrum is of one stretch, whose speed may not be the recording's mean.
    rpm = verdict.rpm and (profile.mean_rpm if profile and measured else verdict.rpm)
    return {
        each.name: each.hz((rpm or 0) / 60)
        for each in recording.other_frequencies
        if rpm or each.unit == "Hz"
    }


def envelope_figure(
    evidence: Evidence, height: int = 290, others: Mapping[str, float] | None = None
) -> go.Figure:
    """The envelope spectrum, with a finding's harmonics and sidebands marked, and `others`."""
    spectrum = evidence.spectrum
    top_hz = 1.12 * max((*evidence.harmonics_hz, *evidence.sidebands_hz))
    if not evidence.steady or evidence.fault == "other":
        top_hz = min(3 * top_hz, spectrum.frequencies[-1])
    percent = 100 * spectrum.amplitudes[spectrum.frequencies <= top_hz]
    ceiling, shown = 1.12 * float(percent.max()), peak_preserving(percent)
    figure = new_figure(height, xaxis_title="Frequency (Hz)", yaxis_title="Envelope (% of mean)")
    ink = ALERT if evidence.strength >= 1 else NEUTRAL
    marks = (
        ("Harmonics", evidence.harmonics_hz, ceiling, "solid", 7, 0.3),
        ("Sidebands", evidence.sidebands_hz, 0.8 * ceiling, "dot", 1.5, 0.8),
    )
    for name, frequencies, reach, dash, width, opacity in marks:
        if frequencies:
            figure.add_scatter(
                x=[each for hz in frequencies for each in (hz, hz, None)],
                y=[0, reach, None] * len(frequencies),
                mode="lines",
                name=name,
                line={"color": ink, "width": width, "dash": dash},
                opacity=opacity,
                hoverinfo="skip",
            )
    for name, hz in (others or {}).items():
        if hz < top_hz:
            line = {"color": NEUTRAL, "width": 1.5, "dash": "dash"}
            figure.add_shape(type="line", x0=hz, x1=hz, y0=0, y1=0.9 * ceiling, line=line)
            place = {"x": hz, "y": 0.9 * ceiling, "xanchor": "left", "yanchor": "top"}
            figure.add_annotation(text=literal(name), showarrow=False, **place)
    # No line is marked 1× or 2×, which an analyst would read as orders of the shaft.
    first = "".join(f"{name} · " for part, name in ABBREVIATIONS.items() if part == evidence.fault)
    for number, hz in enumerate(evidence.harmonics_hz, start=1):
        if number > 1 and 8 * evidence.harmonics_hz[0] < top_hz:
            break
        text = f"{first}{hz:,.1f} Hz" if number == 1 else f"{hz:,.0f} Hz"
        figure.add_annotation(x=hz, y=ceiling, text=text, showarrow=False, yanchor="bottom")
    figure.add_scatter(
        x=spectrum.frequencies[shown],
        y=percent[shown],
        mode="lines",
        line={"color": ACCENT, "width": 1.3},
        showlegend=False,
        hovertemplate="%{x:,.1f} Hz · %{y:.1f}%<extra></extra>",
    )
    figure.update_xaxes(range=[0, top_hz])
    figure.update_layout(showlegend=True, yaxis_range=[0, 1.12 * ceiling])
    band = "{:,.0f}–{:,.0f} Hz".format(*spectrum.band_hz)
    shows = f"The envelope spectrum of the band {band}. Lines marked: {evidence.title.lower()}."
    return described(figure, "envelope", shows)


def orders_figure(vibration: Vibration) -> tuple[go.Figure, str]:
    """The shaft's orders in the velocity of the channel where they are strongest, and its name."""
    row = int(np.argmax(np.nan_to_num(vibration.orders).max(axis=1)))
    name, lines = vibration.channels[row].name, np.nan_to_num(vibration.orders[row])
    unit = "mm/s" if vibration.in_mm_s[row] else "% of the whole"
    if not vibration.in_mm_s[row]:
        lines = 100 * lines / vibration.velocity[row]
    figure = new_figure(
        230, xaxis_title=f"Shaft order, in {literal(name)}", yaxis_title=f"Velocity ({unit})"
    )
    hover = f"%{{x}}× · %{{y:.3g}} {unit}<extra></extra>"
    figure.add_bar(x=ORDERS, y=lines, width=0.22, marker_color=ACCENT, hovertemplate=hover)
    figure.update_xaxes(dtick=1, ticksuffix="×", range=[0.2, ORDERS[-1] + 0.4], showgrid=False)
    figure.update_layout(showlegend=False)
    return described(figure, "orders", "The velocity at each order of the shaft."), name


def band_figure(samples: Floats, fs: float, band_hz: tuple[float, float]) -> go.Figure:
    """The signal's own spectrum, with the band that the envelope came from shaded."""
    spectrum = amplitude_spectrum(samples, fs, length=_SEGMENT)
    span_hz = spectrum.resolution_hz, fs / 2
    hertz, amplitudes = spectrum_points(spectrum.amplitudes, spectrum.step_hz, span_hz)
    figure = new_figure(100, margin_t=0, showlegend=False)
    line = {"color": ACCENT, "width": 1}
    figure.add_scatter(x=hertz, y=amplitudes, mode="lines", line=line, name="")
    figure.add_vrect(*band_hz, fillcolor=ACCENT, opacity=0.14, line_width=0, layer="below")
    # On a linear scale the shaft's line flattens the resonances that a fault rings.
    figure.update_yaxes(type="log", title="Spectrum", showticklabels=False, showgrid=False)
    figure.update_xaxes(ticksuffix=" Hz", tickformat=",", range=[0, fs / 2])
    band = "{:,.0f}–{:,.0f} Hz".format(*band_hz)
    shows = f"The spectrum on a logarithmic scale, with the envelope's band, {band}, shaded."
    return described(figure, "band", shows)


def map_figure(analysis: Analysis, slots: Sequence[int], height: int = 440) -> go.Figure:
    """The analysis's windows, faint, with each cluster's state written above it."""
    plane, labels = analysis.space.plane, analysis.labels
    figure = new_figure(height)
    rows = sample_rows(len(labels), MOST_WINDOWS_DRAWN)
    where = plane_text(analysis.space, rows)
    described(figure, "map", f"Recordings among the clusters, which are drawn faintly, {where}.")
    for cluster in np.unique(labels[rows]):
        x, y = plane.points[rows[labels[rows] == cluster]].T
        slot = slots[cluster] if cluster >= 0 else -1
        marker = {"color": colour(slot), "symbol": shape(slot), "size": 6, "opacity": 0.3}
        figure.add_scatter(
            x=x, y=y, mode="markers", marker=marker, hoverinfo="skip", showlegend=False
        )
    if analysis.n_clusters <= MOST_STATES_WRITTEN:
        for cluster, name in enumerate(state_names(analysis)):
            if len(points := plane.points[labels == cluster]):
                x, y = np.median(points[:, 0]), np.quantile(points[:, 1], 0.8)
                add_tag(figure, x, y, literal(name), slots[cluster], yshift=18, font_size=11)
    if plane.stress is None:
        titles = [literal(axis.title) for axis in analysis.space.selection.axes]
        return figure.update_layout(dict(zip(("xaxis_title", "yaxis_title"), titles, strict=False)))
    return figure.update_xaxes(visible=False).update_yaxes(visible=False, scaleanchor="x")


def add_placements(
    figure: go.Figure,
    placements: Sequence[Placement],
    slots: Sequence[int],
    chosen: Placement | None = None,
) -> go.Figure:
    """Add new recordings to a map. A novel one is a cross, and the `chosen` one is ringed."""
    if chosen:
        x, y = chosen.place
        ring = {"symbol": "circle-open", "size": 30, "color": ACCENT, "line_width": 2}
        figure.add_scatter(x=[x], y=[y], marker=ring, hoverinfo="skip", showlegend=False)
    for novel, name in ((False, "Like a known state"), (True, "Novel")):
        if group := [each for each in placements if each.novel == novel]:
            colours = [colour(slots[each.cluster] if each.cluster >= 0 else -1) for each in group]
            figure.add_scatter(
                x=[each.place[0] for each in group],
                y=[each.place[1] for each in group],
                mode="markers",
                name=name,
                marker={
                    "symbol": "x" if novel else "circle",
                    "color": ALERT if novel else colours,
                    "size": 15,
                    "line": {"width": 2, "color": ALERT if novel else NEUTRAL},
                },
                hovertext=[f"{literal(each.file)}<br>{literal(each.state)}" for each in group],
                hoverinfo="text",
            )
    return figure.update_layout(showlegend=True)
