"""One simulated bearing: its waveform, spectrum, envelope spectrum and sound."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from scipy.stats import kurtosis

from bearing_core.bearings import ABBREVIATIONS, PART_NAMES, SIMULATED_BEARING
from bearing_core.datasets.simulator import FS, ORDERS, simulate_recording
from bearing_core.diagnosis import name_fault
from bearing_core.figures.style import FAULT_SLOTS, colour
from bearing_core.lessons.charts import (
    axis,
    chart_panel,
    mark,
    spectrum_panel,
    trace,
    waveform_panel,
)
from bearing_core.lessons.controls import Control, Values
from bearing_core.lessons.exhibit import INK, Exhibit, ExhibitFrame, Panel, Readout, readout
from bearing_core.signal.envelope import envelope_spectrum

SLOTS = {fault: slot for fault, slot in FAULT_SLOTS.items() if fault != "cage"}
SHOWN_SECONDS = 0.2
SLOWED = 60
RINGING_HZ = (1000.0, 13_000.0)
ENVELOPE_TOP_HZ = 250.0

CONTROLS = (
    Control(
        "fault",
        "Fault",
        "Which part has a pit in it.",
        "outer",
        "choice",
        options={"none": "None", **{fault: PART_NAMES[fault].capitalize() for fault in SLOTS}},
    ),
    Control("severity", "Severity", "How hard each impact is.", 1.0, scale="log", span=(0.1, 5)),
    Control("rpm", "Speed", "The shaft's speed.", 600, "integer", "rpm", span=(300, 1500)),
    Control("noise", "Noise", "How loud all else is.", 1.0, scale="log", span=(0.2, 15)),
)


def _show(values: Values, extras: Sequence[str]) -> ExhibitFrame:
    faults = [values["fault"]] if values["fault"] in SLOTS else []
    made = {name: values[name] for name in ("severity", "rpm", "noise", "seed")}
    signal = simulate_recording(faults, **made).samples[0]
    shaft_hz = values["rpm"] / 60
    rates = {fault: ORDERS.of(fault) * shaft_hz for fault in SLOTS}

    places = ((1100, "← the shaft"), (7000, "the housing's resonances"))
    names = [mark(at, name, INK, opacity=0) for at, name in places]
    spectrum = spectrum_panel(signal, FS, RINGING_HZ[1], marks=names)

    envelope = envelope_spectrum(signal, FS, top_hz=ENVELOPE_TOP_HZ, band_hz=RINGING_HZ)
    envelope_panel = chart_panel(
        "Envelope spectrum",
        axis(0, ENVELOPE_TOP_HZ, "Hz"),
        axis(0, max(0.25, 1.12 * float(envelope.amplitudes.max())), "depth"),
        traces=[trace(envelope.frequencies, envelope.amplitudes, base=0, width=1.5)],
        marks=[mark(rates[fault], ABBREVIATIONS[fault], colour(SLOTS[fault])) for fault in SLOTS],
    )
    envelope_panel.keys = list(SLOTS.items())

    found = name_fault(signal, FS, values["rpm"], ORDERS).faults
    peaked = float(kurtosis(signal, fisher=False))
    tallest = envelope.frequencies[envelope.amplitudes.argmax()]

    def clearness(hertz: float) -> float:
        near = envelope.amplitudes[abs(envelope.frequencies - hertz) <= 1]
        return float(near.max(initial=0) / np.median(envelope.amplitudes))

    readouts: dict[str, Readout] = {
        **{name: readout(value, form="g") for name, value in asdict(SIMULATED_BEARING).items()},
        **{str(fault): readout(rate, form=".1f") for fault, rate in rates.items()},
        "shaft": readout(shaft_hz, form=".1f"),
        "kurtosis": readout(peaked, "Kurtosis", "spiky" if peaked > 4 else "like noise, 3", ".1f"),
        "tallest": readout(tallest, "Tallest line", "Hz, in the envelope", ".1f"),
        "off_mark": readout(abs(tallest - rates.get(values["fault"], 0))),
        "side_lines": readout(min(map(clearness, tallest + np.array([-shaft_hz, shaft_hz])))),
        "found": Readout(
            "+".join(found) or "none",
            " + ".join(found) or "none",
            "Fault found",
            "from the signal alone",
        ),
    }
    waveform = waveform_panel(signal[: round(SHOWN_SECONDS * FS)], FS)
    rows = [[_bearing_panel(values), waveform], [spectrum, envelope_panel]]
    waveform.wide = 2.2
    return ExhibitFrame(rows, readouts, set() if faults else {"severity"}, sound=(signal, FS))


def _bearing_panel(values: Values) -> Panel:
    fault = values["fault"] if values["fault"] in SLOTS else None
    bearing = {
        "balls": SIMULATED_BEARING.n_balls,
        "ratio": SIMULATED_BEARING.ball_diameter / SIMULATED_BEARING.pitch_diameter,
        "cage": ORDERS.cage,
        "turnsPerSecond": values["rpm"] / 60 / SLOWED,
        "fault": fault
        and {
            "part": fault,
            "order": ORDERS.of(fault),
            "colour": colour(SLOTS[fault]),
            "severity": values["severity"],
        },
    }
    bounds = (-1.42, 1.42, -1.42, 1.42)
    return Panel("Bearing", bounds, note=f"slowed {SLOWED} times", parts={"bearing": bearing})


EXHIBIT = Exhibit(CONTROLS, _show)
