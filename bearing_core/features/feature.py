"""What is known about one feature, and what a family of them provides."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.features.windows.plan import WindowPlan
from bearing_core.plugins.declaration import Declaration

# Raised whenever a feature's value changes for the same samples.
DEFINITIONS_VERSION = 1


@dataclass(frozen=True)
class Feature:
    """One column of a feature table. `name` is for scripts and saved files, `title` for people.

    A `positive` feature is scaled by its logarithm. An `amplitude` also grows with signal level.
    """

    name: str
    title: str
    family: str
    channel: str = ""
    band_hz: tuple[float, float] | None = None
    positive: bool = False
    amplitude: bool = False
    plugin: Declaration | None = field(default=None, repr=False)

    @property
    def is_own(self) -> bool:
        """Whether it is the user's: a plugin's, or a table's column that is none of ours."""
        return self.family == "own" or self.plugin is not None

    @property
    def subject(self) -> str:
        """The quantity that it measures, which rms shares with variance, for example."""
        if self.band_hz and "_whole_" not in self.name:
            return f"{self.channel} {self.band_hz}"
        return f"{self.channel} level" if self.amplitude else self.name


class Statistic(NamedTuple):
    """A quantity that a family gives for each channel or band, such as rms."""

    key: str
    title: str
    positive: bool = True
    amplitude: bool = False

    def of(
        self, family: str, channel: str, part: str = "", band_hz: tuple[float, float] | None = None
    ) -> Feature:
        """This statistic of one channel, or of the `part` of it that covers `band_hz`."""
        name = "_".join(filter(None, [family, part, self.key]))
        where = [f"{band_hz[0]:,.0f}–{band_hz[1]:,.0f} Hz"] if band_hz else []
        title = " · ".join(filter(None, [channel, *where, self.title]))
        name = f"{name}:{channel}" if channel else name
        return Feature(name, title, family, channel, band_hz, self.positive, self.amplitude)


class Family(NamedTuple):
    """Features that are computed together, such as the wavelet packets' energies.

    `compute` turns (n_windows, length) into one column for each feature of `describe`. It takes
    the windows, their plan, and by name those metadata of the recording that it `needs`.
    `top_hz` gives, from the last two, the highest frequency that the recording must hold.
    """

    title: str
    describe: Callable[[WindowPlan, str], list[Feature]]
    compute: Callable[..., Floats]
    needs: tuple[str, ...] = ()
    top_hz: Callable[..., float] | None = None


def suits_logarithm(column: Floats) -> bool:
    """Whether a user's feature is positive, spans over a decade, and is less skewed as a log."""

    def skewness(values: Floats) -> float:
        return abs(float(np.mean(((values - values.mean()) / values.std()) ** 3)))

    if not 0 < 10 * column.min() < column.max():
        return False
    return skewness(np.log(column)) < skewness(column)
