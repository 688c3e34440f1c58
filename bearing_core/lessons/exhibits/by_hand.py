"""Two simulated machines that both knock about three times a turn, for different reasons."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import fft

from bearing_core.arrays import Floats
from bearing_core.bearings import Geometry
from bearing_core.figures.style import FAULT_SLOTS, colour
from bearing_core.lessons.charts import POINTS, axis, chart_panel, mark, spectrum_panel, trace
from bearing_core.lessons.controls import Control, Values
from bearing_core.lessons.exhibit import INK, Exhibit, ExhibitFrame, Handle, Panel, Readout, readout
from bearing_core.signal.decimation import spectrum_points
from bearing_core.signal.envelope import envelope_spectrum
from bearing_core.signal.spectra import amplitude_spectrum

FS, SECONDS = 12_000.0, 4
ORDERS = Geometry(8, 6.746, 28.499).orders
# At the nameplate's speed, the outer race's line falls on the third order.
NAMEPLATE_RPM, TRUE_RPM = 1800, 1769
FLOW_HZ, RINGING_HZ, BAND_WIDTH_HZ = 1000.0, 3800.0, 1000.0
SHAFT_SPAN_HZ, ENVELOPE_TOP_HZ = (27.5, 32.0), 385.0
# The cursor snaps to a line within this share of its frequency.
SNAP = 0.05
WARM = "#D98A00"
# A line stands at least this many times above the median.
CLEAR = 6.0

CONTROLS = (
    Control(
        "machine",
        "Machine",
        "Two pumps of one type, with the same eight-ball bearing.",
        "a",
        "choice",
        options={"a": "A", "b": "B"},
    ),
    Control(
        "band",
        "Band",
        "The middle of the band that is demodulated.",
        1000,
        "integer",
        "Hz",
        span=(500, 5500),
    ),
    Control(
        "cursor",
        "Cursor",
        "It snaps to a line, and marks its harmonics.",
        70.0,
        symbol="Hz",
        span=(20, 160),
        snap=SNAP,
    ),
    Control(
        "rpm",
        "Speed",
        "What you take the shaft's speed to be.",
        NAMEPLATE_RPM,
        "integer",
        "rpm",
        span=(1700, 1900),
    ),
)


@lru_cache(maxsize=4)
def _simulated(machine: str, seed: int) -> Floats:
    """A pump's signal.

    A has a pit in its outer race. B has a loose foot, which knocks once a turn.
    """
    rng, count = np.random.default_rng(seed), round(SECONDS * FS)
    turn = FS * 60 / TRUE_RPM
    period, size = (turn / ORDERS.outer, 3.5) if machine == "a" else (turn, 6.0)
    places = period * (np.arange(1, count / period - 1) + rng.random())
    impacts = np.zeros(count)
    impacts[places.astype(int)] = size * rng.lognormal(sigma=0.15, size=len(places))

    def ringing(force: Floats, hertz: float, damping: float) -> Floats:
        ratio = fft.rfftfreq(count, 1 / FS) / hertz
        friction = 2j * damping * ratio
        return fft.irfft(fft.rfft(force) * friction / (1 - ratio**2 + friction), count)

    flow = ringing(2.0 * rng.standard_normal(count), FLOW_HZ, 0.15)
    unbalance = 0.13 * np.sin(2 * np.pi * np.arange(count) / turn)
    return ringing(impacts, RINGING_HZ, 0.04) + flow + unbalance + 0.1 * rng.standard_normal(count)


def _shaft_panel(signal: Floats, shaft_hz: float) -> Panel:
    spectrum = amplitude_spectrum(signal, FS)
    hertz, amplitudes = spectrum_points(spectrum.amplitudes, spectrum.step_hz, SHAFT_SPAN_HZ)
    panel = chart_panel(
        "The shaft's own line",
        axis(60 * SHAFT_SPAN_HZ[0], 60 * SHAFT_SPAN_HZ[1], "rpm"),
        axis(0, 1.15 * amplitudes.max(), "mg", 1000),
        traces=[trace(60 * hertz, amplitudes, base=0, width=1.5)],
        marks=[mark(60 * shaft_hz, "1×", INK)],
    )
    return _with_handle(panel, "rpm", "Speed", 60 * shaft_hz)


def _with_handle(panel: Panel, name: str, label: str, at: float) -> Panel:
    panel.handles.append(Handle(name, label, np.array([at, panel.bounds[3] / 2])))
    return panel


def _show(values: Values, extras: Sequence[str]) -> ExhibitFrame:
    signal, shaft_hz = _simulated(values["machine"], values["seed"]), values["rpm"] / 60
    band = values["band"] - BAND_WIDTH_HZ / 2, values["band"] + BAND_WIDTH_HZ / 2
    envelope = envelope_spectrum(signal, FS, top_hz=ENVELOPE_TOP_HZ, band_hz=band)
    floor = float(np.median(envelope.amplitudes))

    def highest_near(hertz: float, reach: float) -> tuple[float, float]:
        x, y = spectrum_points(
            envelope.amplitudes, envelope.step_hz, (hertz - reach, hertz + reach)
        )
        return float(x[y.argmax()]), float(y.max())

    snapped, depth = highest_near(values["cursor"], SNAP * values["cursor"])
    cursor = snapped if depth > CLEAR * floor else values["cursor"]
    harmonics = np.arange(cursor, ENVELOPE_TOP_HZ, cursor)
    hits = [top for each in harmonics if (top := highest_near(each, 0.3))[1] > CLEAR * floor]
    between = sum(highest_near(k * cursor / 3, 0.3)[1] > CLEAR * floor for k in (1, 2, 4, 5))
    hertz, depths = spectrum_points(
        envelope.amplitudes, envelope.step_hz, (0, ENVELOPE_TOP_HZ), POINTS
    )
    dots = {"x": [x for x, _ in hits], "y": [y for _, y in hits], "shape": "circle", "radius": 4.2}
    lines = chart_panel(
        "Envelope spectrum",
        axis(0, ENVELOPE_TOP_HZ, "Hz"),
        axis(0, max(0.4, 1.15 * depths.max()), "depth"),
        traces=[trace(hertz, depths, base=0, width=1.3)],
        marks=[
            mark(shaft_hz, "1×", INK),
            mark(ORDERS.outer * shaft_hz, "BPFO", colour(FAULT_SLOTS["outer"])),
            mark(ORDERS.inner * shaft_hz, "BPFI", colour(FAULT_SLOTS["inner"])),
            *(mark(each, "", WARM, dash=[], opacity=0.4) for each in harmonics),
        ],
        dots=[{**dots, "colour": WARM}],
    )
    lines.note = "orange: the cursor's harmonics"
    spectrum = spectrum_panel(
        signal, FS, FS / 2, patches=[{"x": band, "colour": WARM, "opacity": 0.16}]
    )
    _with_handle(spectrum, "band", "Band", values["band"])
    _with_handle(lines, "cursor", "Cursor", cursor)
    spectrum.wide, spectrum.note = 1.6, "shaded: the band"

    order, tallest = cursor / shaft_hz, depths.max() / floor
    readouts: dict[str, Readout] = {
        "hertz": readout(cursor),
        "shaft": readout(shaft_hz),
        "outer": readout(ORDERS.outer),
        "tallest": readout(tallest, "Tallest line", "times the noise", ".0f"),
        "order": readout(order, "Cursor", "orders"),
        "hits": readout(len(hits), "Harmonics", "that have a line", ".0f"),
        "between": readout(between, "Lines between", "at ⅓, ⅔, 1⅓ and 1⅔ of it", ".0f"),
    }
    rows = [[spectrum, _shaft_panel(signal, shaft_hz)], [lines]]
    # The slider follows the snap, so the cursor is never anywhere but where it is drawn.
    return ExhibitFrame(rows, readouts, forced={"cursor": round(cursor, 1)}, sound=(signal, FS))


EXHIBIT = Exhibit(CONTROLS, _show)
