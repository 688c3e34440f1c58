"""Repeating impacts, as ratios that a sensor's gain, a resonance and a sampling rate leave alone.

Three families say as much as is known of the machine: `signature` with its speed and its bearing,
`rhythm` with its speed, and `impacts` with neither.
"""

from collections.abc import Sequence

import numpy as np
from scipy import fft

from bearing_core.arrays import Floats
from bearing_core.bearings import PART_NAMES, Fault, FaultOrders
from bearing_core.features.feature import Family, Feature, Statistic
from bearing_core.features.plan import WindowPlan

N_HARMONICS = 3
# Slip, and the error of a stated speed.
TOLERANCE = 0.025
# Noise alone gives a series of about 2.
NOISE_HEIGHT = 3.0
# A race of any common bearing is struck this often in a turn, and in a second.
USUAL_ORDERS = (2.5, 13.0)
USUAL_HZ = (25.0, 400.0)
# Shares of the Nyquist frequency, one of which holds the resonance that the impacts ring.
_BANDS = (
    (0, 1),
    (0, 1 / 2),
    (1 / 2, 1),
    (0, 1 / 4),
    (1 / 4, 1 / 2),
    (1 / 2, 3 / 4),
    (3 / 4, 1),
    (1 / 8, 1 / 4),
    (1 / 16, 1 / 8),
)
_POINTS_PER_LINE = 3
_FLOOR_LINES = 48
_PARTS: tuple[Fault, ...] = ("inner", "outer", "ball")


class Envelopes:
    """Squared envelope spectra of a block of windows, raw and whitened, in several bands.

    Whitening keeps only each line's phase, which silences gears and motors and leaves impacts.
    Each spectrum has the shape (n_windows, n_bands, n_points), and is a logarithm.
    """

    def __init__(self, windows: Floats, fs: float, top_hz: float) -> None:
        seconds = windows.shape[1] / fs
        self.step_hz = 1 / (_POINTS_PER_LINE * seconds)
        n_lines = fft.next_fast_len(max(int(top_hz * seconds) + 3, 2 * _FLOOR_LINES), real=True)
        lines = fft.rfft((windows / np.abs(windows).max(axis=1, keepdims=True)).astype(np.float32))
        depths = _spectra(lines, n_lines)
        self.depths, self.raw = depths[:, :1], _over_floor(depths)
        self.whitened = _over_floor(_spectra(lines / np.maximum(np.abs(lines), 1e-20), n_lines))

    def series(
        self, spectra: Floats, rates_hz: Floats, offsets_hz: Sequence[float] = (0.0,)
    ) -> Floats:
        """The mean over each rate's harmonics, in the best band: (n_windows, n_rates)."""
        harmonics = np.outer(rates_hz, np.arange(1, N_HARMONICS + 1))
        points = np.rint(np.add.outer(harmonics, offsets_hz) / self.step_hz).astype(int)
        return spectra.take(np.abs(points), axis=2, mode="clip").mean(axis=(3, 4)).max(axis=1)

    def near(self, spectra: Floats, rate_hz: float, offsets_hz: Sequence[float] = (0.0,)) -> Floats:
        """The geometric mean of the best series within the tolerance of one rate."""
        rates = self.rates(rate_hz * (1 - TOLERANCE), rate_hz * (1 + TOLERANCE))
        return np.exp(self.series(spectra, rates, offsets_hz).max(axis=1))

    def rates(self, low_hz: float, high_hz: float) -> Floats:
        """Close enough together that the last harmonic skips no point."""
        return np.linspace(
            low_hz, high_hz, int((high_hz - low_hz) * N_HARMONICS / self.step_hz) + 3
        )


def _spectra(lines: np.ndarray, n_lines: int) -> Floats:
    """Amplitudes as shares of the envelope's mean power, under a Hann window."""
    coefficients = np.empty((len(lines), len(_BANDS), n_lines), np.complex64)
    for place, (low, high) in enumerate(_BANDS):
        band = lines[:, max(1, int(low * lines.shape[1])) : int(high * lines.shape[1])]
        # Moving a band down to 0 Hz leaves its envelope as it is, and lets a short transform do.
        size = fft.next_fast_len(max(band.shape[1], n_lines) + n_lines, real=True)
        power = np.abs(fft.ifft(band, size)) ** 2
        power /= np.maximum(power.sum(axis=1, keepdims=True), 1e-30)
        coefficients[:, place] = fft.rfft(power)[:, :n_lines]
    coefficients[..., 0] = 0
    envelopes = fft.irfft(coefficients, 2 * n_lines, norm="forward")
    envelopes *= np.hanning(2 * n_lines + 1)[:-1]
    amplitudes = np.abs(fft.rfft(envelopes, 2 * n_lines * _POINTS_PER_LINE)[..., :-1])
    return np.log(np.maximum(amplitudes * (2 / n_lines), 1e-6))


def _over_floor(spectra: Floats) -> Floats:
    """Heights over the local median. What lies below it is noise, and counts as level with it."""
    count = spectra.shape[-1]
    n_stretches = count // (_FLOOR_LINES * _POINTS_PER_LINE)
    width = count // n_stretches
    stretches = spectra[..., : n_stretches * width].reshape(*spectra.shape[:-1], n_stretches, width)
    medians = np.sort(stretches)[..., width // 2]
    place = np.clip(np.arange(count) / width - 0.5, 0, n_stretches - 1)
    before = np.minimum(place.astype(int), n_stretches - 2)
    share = (place - before).astype(np.float32)
    floor = medians[..., before] * (1 - share) + medians[..., before + 1] * share
    return np.maximum(spectra - floor, 0)


def _kurtosis(windows: Floats) -> Floats:
    squares = windows * windows
    return np.mean(squares * squares, axis=1) / squares.mean(axis=1) ** 2


def _family(name: str, statistics: Sequence[Statistic], compute, needs=()) -> Family:
    def describe(plan: WindowPlan, channel: str) -> list[Feature]:
        return [statistic.of(name, channel) for statistic in statistics]

    return Family(describe, compute, needs)


_KURTOSIS = Statistic("kurtosis", "kurtosis")
_SHAFT = Statistic("shaft_height", "once a turn · envelope lines over the noise")
_SIGNATURE = (
    *(
        Statistic(f"{part}_{key}", f"{PART_NAMES[part]} · {title}", positive=key != "share")
        for key, title in {
            "share": "share of the fault lines",
            "height": "envelope lines over the noise",
            "raw": "unwhitened lines over the noise",
            "depth": "depth of modulation",
        }.items()
        for part in _PARTS
    ),
    Statistic("inner_sidebands", "inner race · sidebands over the noise"),
    Statistic("ball_sidebands", "ball · sidebands over the noise"),
    Statistic("cage_height", "cage · envelope lines over the noise"),
    _SHAFT,
    _KURTOSIS,
)


def _signature(windows: Floats, plan: WindowPlan, rpm: float, orders: FaultOrders) -> Floats:
    shaft_hz, cage_hz = rpm / 60, orders.cage * rpm / 60
    inner_hz, _, ball_hz = rates = [orders.of(part) * shaft_hz for part in _PARTS]
    found = Envelopes(windows, plan.fs, (N_HARMONICS + 1) * max(rates))
    heights, raw, depths = (
        np.array([found.near(spectra, rate) for rate in rates])
        for spectra in (found.whitened, found.raw, found.depths)
    )
    # A share says which part is struck, and hardly how hard: that differs between machines.
    shares = heights**2 / (np.sum(heights**2, axis=0) + NOISE_HEIGHT**2)
    others = (
        found.near(found.whitened, inner_hz, (-shaft_hz, shaft_hz)),
        found.near(found.whitened, ball_hz, (-cage_hz, cage_hz)),
        found.near(found.whitened, cage_hz),
        found.near(found.whitened, shaft_hz),
    )
    return np.column_stack([*shares, *heights, *raw, *depths, *others, _kurtosis(windows)])


_RHYTHM = (
    Statistic("height", "strongest impacts off the shaft's orders · lines over the noise"),
    Statistic("sidebands", "strongest impacts off the shaft's orders · sidebands over lines"),
    Statistic("shaft", "once a turn · lines over those of the strongest impacts"),
    _KURTOSIS,
)


def _rhythm(windows: Floats, plan: WindowPlan, rpm: float) -> Floats:
    shaft_hz = rpm / 60
    found = Envelopes(windows, plan.fs, (N_HARMONICS + 1) * USUAL_ORDERS[1] * shaft_hz)
    rates = found.rates(*np.multiply(USUAL_ORDERS, shaft_hz))
    orders = rates / shaft_hz
    rates = rates[np.abs(orders / np.rint(orders) - 1) > TOLERANCE / 2]
    series = found.series(found.whitened, rates)
    rows, best = np.arange(len(windows)), series.argmax(axis=1)
    height = np.exp(series[rows, best])
    sidebands = found.series(found.whitened, rates[best], (-shaft_hz, shaft_hz))[rows, rows]
    shaft = found.near(found.whitened, shaft_hz)
    return np.column_stack([height, np.exp(sidebands) / height, shaft / height, _kurtosis(windows)])


_IMPACTS = (
    Statistic("height", "strongest impacts · envelope lines over the noise"),
    Statistic("modulation", "strongest impacts · slower lines over their own"),
    _KURTOSIS,
)


def _impacts(windows: Floats, plan: WindowPlan) -> Floats:
    found = Envelopes(windows, plan.fs, (N_HARMONICS + 1) * USUAL_HZ[1])
    rates = found.rates(USUAL_HZ[0] / USUAL_ORDERS[0] / 2, USUAL_HZ[1])
    series = found.series(found.whitened, rates)
    best = np.where(rates >= USUAL_HZ[0], series, 0).argmax(axis=1)
    height = series[np.arange(len(windows)), best]
    # An inner-race fault passes through the load zone, which adds a series at the shaft's rate.
    slower = np.where(rates <= rates[best, None] / USUAL_ORDERS[0], series, 0).max(axis=1)
    return np.column_stack([np.exp(height), np.exp(slower - height), _kurtosis(windows)])


SIGNATURE = _family("signature", _SIGNATURE, _signature, ("rpm", "orders"))
RHYTHM = _family("rhythm", _RHYTHM, _rhythm, ("rpm",))
IMPACTS = _family("impacts", _IMPACTS, _impacts)
