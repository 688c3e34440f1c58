"""Features of the envelope spectrum, as ratios that do not depend on gain, resonance or rate.

`signature` looks at the fault orders, so it needs the speed and the bearing. `impacts` needs
neither, and can only say whether something strikes.

- `height` is the peak-to-noise ratio: three harmonics in the squared envelope spectrum over the
  local median, within ±2.5% of the speed, in the best of nine whitened bands. The search finds
  each machine's resonance.
- `share` is one part's squared ratio, over the sum for inner, outer and ball plus 3².
- `depth` is the modulation depth: the same harmonics unwhitened, as a share of the power.
- `sidebands` are the ratios 1× beside BPFI, and FTF beside 2 × BSF. Only a fault that moves
  through the load zone has them.
"""

from collections.abc import Sequence

import numpy as np
from scipy import fft

from bearing_core.arrays import Floats
from bearing_core.bearings import PART_NAMES, Fault, FaultOrders
from bearing_core.features.feature import Family, Feature, Statistic
from bearing_core.features.windows.plan import WindowPlan

N_HARMONICS = 3
# Slip, and the error of a stated speed.
TOLERANCE = 0.025
# Noise alone gives a series of about 2.
NOISE_HEIGHT = 3.0
# A race of any common bearing is struck this often in a second.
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
    """Logarithms of squared envelope spectra, each (n_windows, n_bands, n_points).

    `depths` are modulation depths of the whole signal. `heights` are peak-to-noise ratios in
    several bands, after whitening. That keeps only each line's phase, which silences gears and
    motors and leaves impacts.
    """

    def __init__(self, windows: Floats, fs: float, top_hz: float) -> None:
        seconds = windows.shape[1] / fs
        self.step_hz = 1 / (_POINTS_PER_LINE * seconds)
        n_lines = fft.next_fast_len(max(int(top_hz * seconds) + 3, 2 * _FLOOR_LINES), real=True)
        lines = fft.rfft((windows / np.abs(windows).max(axis=1, keepdims=True)).astype(np.float32))
        phases = lines / np.maximum(np.abs(lines), 1e-20)
        self.depths = _spectra(lines, _BANDS[:1], n_lines)
        # A band's envelope holds nothing faster than the band is wide.
        wide = [(low, high) for low, high in _BANDS if (high - low) * fs / 2 >= top_hz]
        self.heights = _over_floor(_spectra(phases, wide or _BANDS[:1], n_lines))

    def near(self, spectra: Floats, rate_hz: float, offsets_hz: Sequence[float] = (0.0,)) -> Floats:
        """The strongest harmonic series within the tolerance of one rate, for each window."""
        return self.best(spectra, rate_hz * (1 - TOLERANCE), rate_hz * (1 + TOLERANCE), offsets_hz)

    def best(
        self, spectra: Floats, low_hz: float, high_hz: float, offsets_hz: Sequence[float] = (0.0,)
    ) -> Floats:
        """The geometric mean at a rate's harmonics, for each window's best rate and band."""
        # The rates lie close enough together that the last harmonic skips no point.
        count = int((high_hz - low_hz) * N_HARMONICS / self.step_hz) + 3
        harmonics = np.outer(np.linspace(low_hz, high_hz, count), np.arange(1, N_HARMONICS + 1))
        points = np.rint(np.add.outer(harmonics, offsets_hz) / self.step_hz).astype(int)
        series = spectra.take(points, axis=2, mode="clip").mean(axis=(3, 4))
        return np.exp(series.max(axis=(1, 2)))


def _spectra(lines: np.ndarray, bands: Sequence[tuple[float, float]], n_lines: int) -> Floats:
    """Each band's squared envelope spectrum, as logarithms of shares of its mean power."""
    coefficients = np.empty((len(lines), len(bands), n_lines), np.complex64)
    for place, (low, high) in enumerate(bands):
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
    """Log peak-to-noise ratios, over the local median. What lies below that counts as 0."""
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


_KURTOSIS = Statistic("kurtosis", "kurtosis")
_SIGNATURE = (
    *(
        Statistic(f"{part}_{key}", f"{PART_NAMES[part]} · {title}", positive=key != "share")
        for key, title in {
            "share": "share of the fault lines",
            "depth": "modulation depth",
            "height": "lines over the noise",
        }.items()
        for part in _PARTS
    ),
    Statistic("inner_sidebands", "inner race · sidebands over the noise"),
    Statistic("ball_sidebands", "ball · sidebands over the noise"),
    Statistic("cage_height", "cage · lines over the noise"),
    Statistic("shaft_height", "once a turn · lines over the noise"),
    _KURTOSIS,
)
_IMPACTS = (Statistic("height", "strongest impacts · lines over the noise"), _KURTOSIS)


def names_the_part(feature: Feature) -> bool:
    """Whether it is a share or a depth: the few that say which part is struck, and little else."""
    return feature.family == "signature" and feature.name.split(":")[0].endswith(("share", "depth"))


def _describe_signature(plan: WindowPlan, channel: str) -> list[Feature]:
    return [statistic.of("signature", channel) for statistic in _SIGNATURE]


def signature_top_hz(rpm: float, orders: FaultOrders) -> float:
    return (N_HARMONICS + 1) * max(map(orders.of, _PARTS)) * rpm / 60


def _signature(windows: Floats, plan: WindowPlan, rpm: float, orders: FaultOrders) -> Floats:
    shaft_hz, cage_hz = rpm / 60, orders.cage * rpm / 60
    inner_hz, _, ball_hz = rates = [orders.of(part) * shaft_hz for part in _PARTS]
    found = Envelopes(windows, plan.fs, signature_top_hz(rpm, orders))
    heights = np.array([found.near(found.heights, rate) for rate in rates])
    depths = [found.near(found.depths, rate) for rate in rates]
    # A share says which part is struck, and hardly how hard: that differs between machines.
    shares = heights**2 / (np.sum(heights**2, axis=0) + NOISE_HEIGHT**2)
    others = (
        found.near(found.heights, inner_hz, (-shaft_hz, shaft_hz)),
        found.near(found.heights, ball_hz, (-cage_hz, cage_hz)),
        found.near(found.heights, cage_hz),
        found.near(found.heights, shaft_hz),
    )
    return np.column_stack([*shares, *depths, *heights, *others, _kurtosis(windows)])


def _describe_impacts(plan: WindowPlan, channel: str) -> list[Feature]:
    return [statistic.of("impacts", channel) for statistic in _IMPACTS]


def _impacts(windows: Floats, plan: WindowPlan) -> Floats:
    top_hz = min((N_HARMONICS + 1) * USUAL_HZ[1], plan.fs / 2)
    found, fastest = Envelopes(windows, plan.fs, top_hz), top_hz / (N_HARMONICS + 1)
    height = found.best(found.heights, min(USUAL_HZ[0], fastest / 4), fastest)
    return np.column_stack([height, _kurtosis(windows)])


SIGNATURE = Family(
    "Fault lines",
    _describe_signature,
    _signature,
    ("rpm", "orders"),
    lambda plan, **metadata: signature_top_hz(**metadata),
)
IMPACTS = Family("Impacts", _describe_impacts, _impacts)
