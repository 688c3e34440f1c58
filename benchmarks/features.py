"""The 817 features beside a plain SciPy and PyWavelets loop over windows."""

import numpy as np
import pywt
from scipy import signal, stats

from bearing_core.arrays import Floats
from bearing_core.features import extract_features
from bearing_core.recordings import Recording
from bearing_core.threads import one_thread
from benchmarks.measuring import best_seconds, report

FS, LENGTH = 12_000, 2000


def plain_features(window: Floats, fs: float) -> list[float]:
    """One window's published features, each by its textbook formula, in the table's order."""
    x = window - window.mean()
    rms = _rms(x)
    values = [
        rms,
        x.var(),
        _kurtosis(x),
        stats.skew(x),
        abs(x).max() / rms,
        abs(x).mean(),
        np.ptp(x),
    ]
    hann = signal.get_window("hann", len(x))
    amplitudes = np.abs(np.fft.rfft(x * hann))[1:] * 2 / hann.sum()
    edges = np.arange(81) * len(amplitudes) // 80
    for band in [*np.split(amplitudes, edges[1:-1]), amplitudes]:
        decibels = 20 * np.log10(band)
        values += [band.mean(), _rms(band), band.std(), _kurtosis(band), band.max()]
        values += [decibels.mean(), _rms(decibels), decibels.std(), _kurtosis(decibels)]
    values.append(np.average(np.fft.rfftfreq(len(x), 1 / fs)[1:], weights=amplitudes))
    for wavelet in ("coif4", "sym8", "bior6.8", "rbio6.8", "db7"):
        nodes = pywt.WaveletPacket(x, wavelet, "periodization", 4).get_level(4, "freq")
        values += [np.sum(node.data**2) for node in nodes]
    return values


def _rms(values: Floats) -> float:
    return float(np.sqrt(np.mean(values**2)))


def _kurtosis(values: Floats) -> float:
    """Written out: `scipy.stats.kurtosis` takes so long to start that it would flatter us."""
    return float(np.mean((values - values.mean()) ** 4) / values.var() ** 2)


def against_plain_loop(n_windows: int = 2200, n_looped: int = 100) -> dict[str, float]:
    """Seconds for `n_windows` of one channel. The loop is timed on fewer, and scaled up."""
    windows = np.random.default_rng(0).standard_normal((n_windows, LENGTH))
    recordings = [
        Recording.from_samples(f"noise {number}", part.ravel(), fs=FS)
        for number, part in enumerate(np.array_split(windows, max(1, n_windows // 60)))
    ]
    with one_thread():
        seconds = best_seconds(lambda: extract_features(recordings))
        looped = best_seconds(lambda: [plain_features(each, FS) for each in windows[:n_looped]])
    return {"seconds": seconds, "loop_seconds": looped * n_windows / n_looped}


def main() -> None:
    times = against_plain_loop()
    seconds, ratio = times["seconds"], times["loop_seconds"] / times["seconds"]
    report("817 features of 2,200 windows", f"{seconds:.2f} s", "≤ 2 s", seconds <= 2)
    measured = f"{ratio:.0f}× ({times['loop_seconds']:.0f} s)"
    report("  beside a SciPy and PyWavelets loop", measured, "≥ 10×", ratio >= 10)


if __name__ == "__main__":
    main()
