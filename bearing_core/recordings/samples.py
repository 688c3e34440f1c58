"""Ways to get a recording's samples that can also give just a stretch of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bearing_core.arrays import Floats

Load = Callable[[], Floats]


class Seekable(ABC):
    """A loader of samples that can read a stretch without reading the rest."""

    @abstractmethod
    def __call__(self) -> Floats: ...

    @abstractmethod
    def between(self, start: int, stop: int) -> Floats: ...


def as_measured(samples: Floats) -> Floats:
    """The samples with NaN for each overload, which instruments write as 9.9e37."""
    if np.fmax.reduce(samples, axis=None) > 9e37 or np.fmin.reduce(samples, axis=None) < -9e37:
        return np.where(np.abs(samples) > 9e37, np.nan, samples)
    return samples


def load_between(load: Load, start: int, stop: int) -> Floats:
    return load.between(start, stop) if isinstance(load, Seekable) else load()[:, start:stop]


@dataclass(frozen=True)
class Derived(Seekable):
    """Some of the channels, each times a factor."""

    load: Load
    rows: tuple[int, ...]
    factors: tuple[float, ...]

    def __call__(self) -> Floats:
        return self._from(self.load())

    def between(self, start: int, stop: int) -> Floats:
        return self._from(load_between(self.load, start, stop))

    def _from(self, samples: Floats) -> Floats:
        chosen = samples[list(self.rows)]
        chosen *= np.array(self.factors)[:, None]
        return chosen
