"""A signal's spectrum as a figure, and the colours of the bearing's parts."""

import plotly.graph_objects as go

from bearing_core.arrays import Floats
from bearing_core.bearings import Fault
from bearing_core.figures.style import ACCENT, new_figure
from bearing_core.signal.decimation import spectrum_points
from bearing_core.signal.spectra import amplitude_spectrum

FAULT_SLOTS: dict[Fault, int] = {"outer": 3, "ball": 4, "inner": 0, "cage": 6}
_SEGMENT = 4096


def spectrum_figure(samples: Floats, fs: float) -> go.Figure:
    spectrum = amplitude_spectrum(samples, fs, length=_SEGMENT)
    span_hz = spectrum.resolution_hz, fs / 2
    hertz, amplitudes = spectrum_points(spectrum.amplitudes, spectrum.step_hz, span_hz)
    figure = new_figure(260, xaxis_title="Frequency (Hz)", yaxis_title="Amplitude")
    # On a linear scale the shaft's line flattens the resonances that a fault rings.
    figure.update_yaxes(type="log", dtick=1, exponentformat="power")
    line = {"color": ACCENT, "width": 1}
    return figure.add_scatter(x=hertz, y=amplitudes, mode="lines", line=line, name="")
