"""What every reader returns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bearing_core.arrays import Floats, digest_of
from bearing_core.bearings import FaultOrders
from bearing_core.errors import DataError

# Readers spell the two units of acceleration this way, whatever the file wrote.
METRES_PER_S2 = {"g": 9.80665, "m/s²": 1.0}


@dataclass(frozen=True)
class Channel:
    name: str
    unit: str | None = None


@dataclass(frozen=True, eq=False)
class Recording:
    """One stretch of vibration. Change its facts with `dataclasses.replace`.

    `name` is unique within a set, with `/` between folders. `digest` identifies the samples
    alone. `source` names the rig or the format, and `tags` holds further facts, such as the load
    or the other columns of a labels file. A fact that is not known is `None`, never a guess.
    """

    name: str
    channels: tuple[Channel, ...]
    n_samples: int
    digest: str
    load: Callable[[], Floats] = field(repr=False)
    fs: float | None = None
    rpm: float | None = None
    orders: FaultOrders | None = None
    label: str | None = None
    source: str = ""
    simulated: bool = False
    recorded_at: datetime | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    checksum: str | None = None  # SHA-256 of the file that it was read from

    @classmethod
    def from_samples(
        cls,
        name: str,
        samples: ArrayLike,
        *,
        channels: Sequence[Channel] | None = None,
        **facts: Any,
    ) -> "Recording":
        """Wrap an array of shape (n_samples,) or (n_channels, n_samples)."""
        rows = np.ascontiguousarray(np.atleast_2d(samples), dtype=np.float64)
        named = channels or [Channel(f"channel {number + 1}") for number in range(len(rows))]
        load = partial(np.asarray, rows)
        return cls(name, tuple(named), rows.shape[1], digest_of(rows), load, **facts)

    @property
    def samples(self) -> Floats:
        """Shape (n_channels, n_samples), in each channel's own unit. Gaps are NaN."""
        return self.load()

    @property
    def channel_names(self) -> tuple[str, ...]:
        return tuple(channel.name for channel in self.channels)

    def only(self, names: Sequence[str]) -> "Recording":
        """With those of its channels that are named."""
        rows = [row for row, name in enumerate(self.channel_names) if name in names]
        return replace(
            self,
            channels=tuple(self.channels[row] for row in rows),
            digest=digest_of(self.digest, rows),
            load=partial(_rows_of, self.load, rows),
        )


def as_recordings(given: Recording | Iterable[Recording]) -> list[Recording]:
    """One recording or several, as a list. Paths and arrays are easily passed in their place."""
    recordings = list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(each, Recording) for each in recordings):
        raise DataError(
            "Recordings are needed here. Get them from files with `read(path)`, or from an array "
            "with `Recording.from_samples(name, samples, fs=...)`."
        )
    return recordings


def _rows_of(load: Callable[[], Floats], rows: list[int]) -> Floats:
    return load()[rows]


@dataclass(frozen=True, eq=False)
class ReadyTable:
    """Features that the user computed elsewhere: a row a sample, a column a feature."""

    name: str
    feature_names: tuple[str, ...]
    values: Floats
    labels: tuple[str | None, ...]
    checksum: str | None = None
