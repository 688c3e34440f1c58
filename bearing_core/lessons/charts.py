"""Signals in a lesson, as charts that the Signal page's own code draws: see `assets/shared`."""

from collections.abc import Sequence
from typing import Any

from bearing_core.api.encoding import packed
from bearing_core.arrays import Floats
from bearing_core.figures.style import ACCENT
from bearing_core.lessons.exhibit import Panel
from bearing_core.signal.decimation import peak_preserving, spectrum_points
from bearing_core.signal.spectra import amplitude_spectrum

Part = dict[str, Any]
POINTS = 1400
_SEGMENT = 4096


def axis(low: float, high: float, title: str, factor: float = 1.0) -> Part:
    """A chart's axis, whose ticks show the values times `factor`."""
    return {"range": (low, high), "title": title, "factor": factor}


def trace(x: Floats, y: Floats, colour: str = ACCENT, **look: Any) -> Part:
    """A line through the points (x, y)."""
    return {"x": packed(x, "float32"), "y": packed(y, "float32"), "colour": colour, **look}


def mark(at: float, label: str, colour: str, **look: Any) -> Part:
    """A labelled vertical line."""
    return {"at": at, "label": label, "colour": colour, **look}


def chart_panel(title: str, x: Part, y: Part, **parts: Sequence[Part]) -> Panel:
    """A panel that holds one chart. `parts` may be `traces`, `marks`, `patches` and `dots`."""
    return Panel(title, (*x["range"], *y["range"]), parts={"chart": {"x": x, "y": y, **parts}})


def waveform_panel(signal: Floats, fs: float, colour: str = ACCENT) -> Panel:
    shown = peak_preserving(signal, POINTS)
    top = 1.08 * max(1.0, float(abs(signal).max()))
    time = axis(0, len(signal) / fs, "ms", 1000)
    traces = [trace(shown / fs, signal[shown], colour)]
    return chart_panel("Waveform", time, axis(-top, top, "g"), traces=traces)


def spectrum_panel(
    signal: Floats, fs: float, top_hz: float, colour: str = ACCENT, **parts: Sequence[Part]
) -> Panel:
    spectrum = amplitude_spectrum(signal, fs, length=_SEGMENT)
    hertz, amplitudes = spectrum_points(spectrum.amplitudes, spectrum.step_hz, (0, top_hz), POINTS)
    return chart_panel(
        "Spectrum",
        axis(-top_hz / 100, top_hz, "Hz"),
        axis(0, 1.15 * amplitudes.max(), "mg", 1000),
        traces=[trace(hertz, amplitudes, colour, base=0)],
        **parts,
    )
