"""Checking a table of rows, and choosing a few that stand for the rest."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.utils import check_array

from bearing_core.arrays import Floats, Ints
from bearing_core.errors import DataError

_LARGEST = 1e100  # Squared distances between such values still fit a float.


def as_rows(X: ArrayLike, n_columns: int | None = None, name: str = "X") -> Floats:
    """`X` as a finite float table, or a plain error."""
    try:
        rows = check_array(X, dtype=np.float64, ensure_all_finite=False, ensure_min_samples=0)
    except (TypeError, ValueError) as error:
        raise DataError(f"{name} must be a table of numbers, one row a window.") from error
    if not (np.abs(rows) < _LARGEST).all():
        raise DataError(f"{name} holds missing, infinite or enormous values. Leave those rows out.")
    if n_columns is None and len(rows) == 0:
        raise DataError(f"{name} has no rows. Give at least one window.")
    if n_columns not in (None, rows.shape[1]):
        raise DataError(f"{name} must have {n_columns} columns, but has {rows.shape[1]}.")
    return rows


def typical_spread(rows: Floats) -> float:
    """The median distance from the middle, which an outlier does not move; 1 if there is none."""
    distances = np.linalg.norm(rows - np.median(rows, axis=0), axis=1)
    return float(np.median(distances[distances > 0])) if distances.any() else 1.0


def farthest_rows(rows: Floats, gaps: Floats, count: int) -> Ints:
    """Up to `count` rows, each the farthest from those before; `gaps` are distances so far."""
    chosen: list[int] = []
    while len(chosen) < count and gaps.any():
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, cdist(rows[chosen[-1:]], rows)[0])
    return np.array(chosen, dtype=np.intp)
