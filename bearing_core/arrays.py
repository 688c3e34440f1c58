"""Names for the arrays that pass between stages, and their content digest."""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def content_order(X: Floats, *ties: Floats) -> Ints:
    """An order of the rows that follows from their values alone, and then from `ties`."""
    order = np.argsort(X[:, 0])
    differs = np.diff(X[order, 0], prepend=np.nan, append=np.nan) != 0
    # Sorting by every column is slow, so only the rows that the first leaves tied go through it.
    tied = np.flatnonzero(~(differs[:-1] & differs[1:]))
    rows = np.sort(order[tied])
    order[tied] = rows[np.lexsort([*(each[rows] for each in ties), *X[rows].T[::-1]])]
    return order


def digest_of(*parts: object) -> str:
    """SHA-256 of numeric arrays' content and of other values' `repr`, for cache keys."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            digest.update(f"{part.dtype}{part.shape}".encode())
            digest.update(np.ascontiguousarray(part).reshape(-1).view(np.uint8).data)
        else:
            digest.update(repr(part).encode())
        digest.update(b"\0")
    return digest.hexdigest()
