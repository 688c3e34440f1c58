"""The cache of slow results that all visitors share. Its keys hold the digest of the data."""

from typing import Any

from bearing_core.comparison.runs import Runs
from bearing_core.comparison.studies import Rerun
from bearing_core.jobs.cache import MemoryCache

_MOST_BYTES, _SMALL, _A_WINDOW = 150_000_000, 30_000, 200


def _size(result: object) -> int:
    if isinstance(result, Rerun):
        return _MOST_BYTES // 3
    return _SMALL + (_A_WINDOW * len(result.model.labels_) if isinstance(result, Runs) else 0)


RESULTS: MemoryCache[Any] = MemoryCache(_MOST_BYTES, _size)
