"""The levels in which novelty measures distance."""

from collections.abc import Iterator, Sequence

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.errors import DataError
from bearing_core.features import Feature, FeatureTable

SILENCE_DB = -760.0


def level_names(features: Sequence[Feature]) -> tuple[str, ...]:
    """All features that grow with the signal, not the few that tell known states apart."""
    names = tuple(feature.name for feature in features if feature.amplitude)
    if not names:
        raise DataError(
            "Novelty compares vibration levels, and this table has none. "
            "Load the recordings themselves."
        )
    return names


def levels_by_file(table: FeatureTable, names: Sequence[str]) -> Iterator[tuple[str, Floats]]:
    """Each recording's name, and 20 log₁₀ of the named features: (n_windows, n_features)."""
    columns = table.columns_of(names)
    for file, rows in table.windows.groupby("file", sort=False).indices.items():
        values = table.values[np.ix_(rows, columns)].astype(np.float64)
        yield str(file), 20 * np.log10(np.maximum(values, 10 ** (SILENCE_DB / 20)))
