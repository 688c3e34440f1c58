"""Arrays that are stored beside a signal and are none: pictures, spectrograms and spectra."""

import re
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from bearing_core.recordings.columns import timing
from bearing_core.recordings.columns.quantities import other_quantities
from bearing_core.recordings.limits import MIN_SAMPLES
from bearing_core.recordings.sheet import Column
from bearing_core.recordings.units import words

# A matrix with a side of up to so many is taken for channels.
_FEW_CHANNELS = 16
_PICTURE = re.compile(
    r"(im|img|image|picture|photo|camera|thermal|(thermo|spectro|scalo)gram|heatmap|stft)s?"
)


def not_signals(arrays: Sequence[tuple[str, NDArray[Any]]]) -> list[str]:
    """The names of the arrays that cannot be the signal, if another array can.

    A matrix that is broad both ways may be a set of captures, unless a longer signal is there.
    """
    numbers = [(name, array) for name, array in arrays if array.dtype.kind != "U"]
    odd = [(name, a) for name, a in numbers if not _is_narrow(a) or _is_thumbnail(a)]
    if not odd:
        return []
    lengths = [max(a.shape) for name, a in numbers if _is_narrow(a) and _may_be_signal(name, a)]
    if not (longest := max(lengths, default=0)):
        return []
    sides = {side for _, array in odd for side in array.shape}
    return [
        name
        for name, array in odd
        if longest > max(array.shape)
        or _is_called_picture(name)
        # A vector as long as a side of a stack of captures holds their labels or speeds.
        or (
            (array.ndim > 2 or array.dtype.kind == "c") and (array.ndim < 2 or longest not in sides)
        )
    ]


def _is_narrow(array: NDArray[Any]) -> bool:
    plain = array.dtype.kind != "c" and array.ndim <= 2
    return plain and array.size <= _FEW_CHANNELS * max(array.shape)


def _is_thumbnail(array: NDArray[Any]) -> bool:
    """Whether a matrix is too short for a signal either way, like a thermal camera's 8 × 8."""
    return array.ndim == 2 and max(array.shape) < MIN_SAMPLES <= 2 * array.size


def _may_be_signal(name: str, array: NDArray[Any]) -> bool:
    if array.ndim == 2:
        return max(array.shape) >= MIN_SAMPLES
    column = Column(name, array[:100_000].astype(float))
    is_labels = not (column.values % 1).any() and len(set(column.values[:5000])) <= _FEW_CHANNELS
    is_other = is_labels or timing.is_ramp(column.values) or other_quantities([column])
    return len(array) >= MIN_SAMPLES and not is_other


def _is_called_picture(name: str) -> bool:
    return any(map(_PICTURE.fullmatch, words(name)))
