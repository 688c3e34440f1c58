"""Peak-preserving decimation: as many points as a screen can show, with every peak among them."""

import numpy as np

from bearing_core.arrays import Floats, Ints

MOST_POINTS = 4000


def peak_preserving(values: Floats, most: int = MOST_POINTS) -> Ints:
    """The indices of the lowest and highest value in each of `most` / 2 stretches."""
    if len(values) <= most:
        return np.arange(len(values))
    width = -(-2 * len(values) // most)
    n_whole = len(values) // width * width
    extremes = []
    for first, rows in (
        (0, values[:n_whole].reshape(-1, width)),
        (n_whole, values[None, n_whole:]),
    ):
        if not rows.size:
            continue
        starts = first + width * np.arange(len(rows))
        highest = starts + rows.argmax(axis=1)
        extremes += [starts + rows.argmin(axis=1), highest]
        # A gap's NaN wins both, so it shows as a break; the peaks around it are kept too.
        for row in np.flatnonzero(np.isnan(values[highest])):
            if not np.isnan(rows[row]).all():
                extremes.append(starts[row] + [np.nanargmin(rows[row]), np.nanargmax(rows[row])])
    return np.unique(np.concatenate(extremes))


def spectrum_points(
    amplitudes: Floats, step_hz: float, span_hz: tuple[float, float], most: int = MOST_POINTS
) -> tuple[Floats, Floats]:
    """Frequencies and amplitudes that draw a span, with each peak at its true top.

    The top is that of a parabola through the logarithms of a peak and its two neighbours.
    """
    first = max(0, int(span_hz[0] / step_hz))
    shown = first + peak_preserving(amplitudes[first : int(span_hz[1] / step_hz) + 2], most)
    before, at, after = (
        np.log(np.maximum(amplitudes.take(shown + side, mode="clip"), 1e-30)) for side in (-1, 0, 1)
    )
    bend = 2 * at - before - after
    # No window's main lobe bends this sharply, and a parabola beside a null would overshoot.
    peak = (at > before) & (at > after) & (bend < 1)
    shift = np.where(peak, (after - before) / np.where(peak, 2 * bend, 1), 0)
    return (shown + shift) * step_hz, amplitudes[shown] * np.exp((after - before) * shift / 4)
