"""The recordings of each run: half of each class's, and the same half for every algorithm."""

from dataclasses import dataclass
from statistics import median_low

import numpy as np
import pandas as pd

from bearing_core.arrays import Ints, Mask
from bearing_core.features import FeatureTable

# If fewer recordings all favour one algorithm, that happens by chance over 5% of the time.
FEWEST = 6


@dataclass(frozen=True, eq=False)
class HalfSamples:
    """Random halves of each class's independent measurements, such as its recordings.

    `units` numbers each window's measurement, and `classes` lists each class's. A class with a
    single one is in every sample, and is named in `lone`.
    """

    units: Ints
    classes: tuple[Ints, ...]
    lone: tuple[str, ...]
    noun: str = "recording"

    @classmethod
    def of(cls, table: FeatureTable) -> "HalfSamples":
        units = table.run_codes
        codes = pd.Series(table.class_codes).groupby(units).first()
        classes = {code: own.index.to_numpy() for code, own in codes.groupby(codes)}
        names = (*table.classes, "what has no label")
        lone = tuple(names[code] for code, own in classes.items() if len(own) == 1)
        return cls(units, tuple(classes.values()), lone, table.nouns.group)

    def drawn(self, seed: int) -> Mask:
        rng = np.random.default_rng(seed)
        halves = [rng.permutation(own)[: (len(own) + 1) // 2] for own in self.classes]
        return np.isin(self.units, np.concatenate(halves))

    @property
    def _sizes(self) -> list[int]:
        return [len(own) for own in self.classes if len(own) > 1]

    @property
    def count(self) -> int:
        """The number of units that are in some samples and not in others."""
        return sum(self._sizes)

    @property
    def are_enough(self) -> bool:
        return self.count >= FEWEST and len(self.lone) < len(self._sizes)

    @property
    def overlap(self) -> float:
        """The variance of a score on all the recordings, over its variance among the samples.

        It is the delete-d jackknife's m / (n − m), of the class in which that is largest.
        """
        return max(((size + 1) // 2) / (size // 2) for size in self._sizes)

    @property
    def degrees(self) -> int:
        """The t-test's degrees of freedom: those of two typical classes.

        Two algorithms may differ in just the two classes that one of them confuses.
        """
        return min(len(self._sizes), 2) * (median_low(self._sizes) - 1)
