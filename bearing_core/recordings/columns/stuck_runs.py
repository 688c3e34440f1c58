"""The run of one value with which some recorders begin a capture, or pad its end."""

import numpy as np

from bearing_core.arrays import Floats

_SHORTEST = 8
_ENOUGH_TO_TELL = 2**17


def live_span(signal: Floats) -> tuple[int, int]:
    """The start and stop of a signal without a stuck run at either end."""
    return _stuck_start(signal), len(signal) - _stuck_start(signal[::-1])


def _stuck_start(signal: Floats) -> int:
    """The length of a stuck first run, or 0.

    A coarse or clipped signal repeats itself throughout, and a very long run is a dead sensor's.
    """
    if len(signal) < 8 * _SHORTEST or (signal[1:_SHORTEST] != signal[0]).any():
        return 0
    if not (length := int((signal[: len(signal) // 4] != signal[0]).argmax())):
        return 0
    rest = signal[length : length + _ENOUGH_TO_TELL]
    runs = np.diff(np.flatnonzero(rest[1:] != rest[:-1]))
    return length if len(runs) >= _SHORTEST and length > 3 * np.quantile(runs, 0.999) else 0
