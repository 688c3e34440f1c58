"""A recording and its channels, and a table of features that was computed elsewhere."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property, partial
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from bearing_core.arrays import Floats, Ints, digest_of
from bearing_core.bearings import FaultOrders, OtherFrequency
from bearing_core.errors import DataError
from bearing_core.recordings.conditions import Conditions
from bearing_core.recordings.samples import Derived, load_between
from bearing_core.recordings.speed.measured import MeasuredSpeed, Tachometer


@dataclass(frozen=True)
class Channel:
    name: str
    unit: str | None = None


@dataclass(frozen=True, eq=False)
class Recording:
    """One stretch of vibration. Change its metadata with `dataclasses.replace`.

    `name` is unique within a set, with `/` between folders. `digest` identifies the samples
    alone. `source` names the rig or the format, and `tags` holds further metadata, such as the
    load or the other columns of a labels file. What is not known is `None`, never a guess.

    `machine` and `point` say where it was measured, and an `rpm` of 0 that the machine stood still.
    Recordings with the same `run` are pieces of one measurement, and so not independent. `excluded`
    gives the quantity of each channel in the file that is not vibration. With a `tachometer`, `rpm`
    is the mean of `speed`. `provenance` says where each piece of metadata came from, if not from
    the file itself. A project gives it an `id`, which no other recording there has.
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
    machine: str | None = None
    run: str | None = None
    tachometer: Tachometer | None = None
    excluded: Mapping[str, str] = field(default_factory=dict)
    other_frequencies: tuple[OtherFrequency, ...] = ()
    point: str | None = None
    provenance: Mapping[str, str] = field(default_factory=dict, repr=False)
    id: str | None = None

    def __post_init__(self) -> None:
        # A speed that came from the tachometer follows a change of the sampling rate.
        if self.tachometer and self.rpm in {None, self.tachometer.mean_rpm}:
            rpm = self.tachometer.rpm(self.fs, self.n_samples)
            object.__setattr__(self, "rpm", rpm)
            object.__setattr__(self, "tachometer", replace(self.tachometer, mean_rpm=rpm))

    @classmethod
    def from_samples(
        cls,
        name: str,
        samples: ArrayLike,
        *,
        channels: Sequence[Channel] | None = None,
        **metadata: Any,
    ) -> "Recording":
        """Wrap a vector, or a matrix with a channel in each row or in each column.

        Samples run along the longer side, unless the number of `channels` says otherwise.
        """
        rows = _as_rows(name, samples, len(channels) if channels else None)
        named = channels or [Channel(f"channel {number + 1}") for number in range(len(rows))]
        load = partial(np.asarray, rows)
        return cls(name, tuple(named), rows.shape[1], digest_of(rows), load, **metadata)

    @property
    def samples(self) -> Floats:
        """Shape (n_channels, n_samples), in each channel's own unit. Gaps are NaN."""
        return self.load()

    def between(self, start: int, stop: int) -> Floats:
        """`samples[:, start:stop]`, which for a long file reads no more than that."""
        return load_between(self.load, *slice(start, stop).indices(self.n_samples)[:2])

    @cached_property
    def conditions(self) -> Conditions:
        return Conditions.of(self.rpm, self.tags, self.point, self.recorded_at)

    @property
    def speed(self) -> MeasuredSpeed | None:
        """The measured speed over time. A corrected `rpm` scales it, and so stays its mean."""
        if self.tachometer and self.fs and self.rpm:
            return self.tachometer.speed(self.fs, self.n_samples, self.rpm)
        return None

    @property
    def channel_names(self) -> tuple[str, ...]:
        return tuple(channel.name for channel in self.channels)

    def row_of(self, name: str) -> int | None:
        """Where the channel of that name is, in whichever case it is written."""
        names = self.channel_names
        alike = (row for row, own in enumerate(names) if own.casefold() == name.casefold())
        return names.index(name) if name in names else next(alike, None)

    def only(self, names: Sequence[str]) -> "Recording":
        """The recording with only the channels that are named."""
        rows = sorted({row for row in map(self.row_of, names) if row is not None})
        return replace(
            self,
            channels=tuple(self.channels[row] for row in rows),
            digest=digest_of(self.digest, rows),
            load=Derived(self.load, tuple(rows), (1.0,) * len(rows)),
        )

    def converted(self, unit: str | None, to: str, factor: float) -> "Recording":
        """The recording with the channels that are in `unit` multiplied by `factor`."""
        factors = tuple(factor if channel.unit == unit else 1.0 for channel in self.channels)
        return replace(
            self,
            channels=tuple(replace(c, unit=to) if c.unit == unit else c for c in self.channels),
            digest=digest_of(self.digest, factors),
            load=Derived(self.load, tuple(range(len(factors))), factors),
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


def _as_rows(name: str, samples: ArrayLike, n_channels: int | None) -> Floats:
    given = np.asarray(samples)
    rows = np.atleast_2d(np.squeeze(given))
    if rows.ndim > 2 or rows.dtype.kind not in "biufO" or not rows.size:
        raise DataError(
            f"{name}: Samples must be a vector or a matrix of real numbers, not an array of "
            f"{given.dtype} with shape {given.shape}."
        )
    if len(rows) != n_channels and (rows.shape[1] == n_channels or len(rows) > rows.shape[1]):
        rows = rows.T
    if n_channels not in {None, len(rows)}:
        raise DataError(
            f"{name}: {n_channels} channels are named, but the samples have shape {given.shape}."
        )
    return np.ascontiguousarray(rows, dtype=np.float64)


Role = Literal["feature", "label", "group", "tag", "ignored"]
ROLES: tuple[Role, ...] = get_args(Role)


@dataclass(frozen=True, eq=False)
class ReadyTable:
    """Features that the user computed elsewhere: a row a sample, a column a feature.

    `roles` has every column of the file, and `rows` each row's number there, from 0. `groups` and
    `tags` hold the cells of those columns, and `units` what the tags' headings state. Its rows are
    `independent` if the user said that they have no group.
    """

    name: str
    feature_names: tuple[str, ...]
    values: Floats
    labels: tuple[str | None, ...]
    checksum: str | None = None
    roles: Mapping[str, Role] = field(default_factory=dict)
    rows: Ints | None = None
    groups: tuple[str | None, ...] | None = None
    independent: bool = False
    tags: Mapping[str, tuple[str | None, ...]] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)

    @property
    def group(self) -> str | None:
        """The name of the column that `groups` are from."""
        return next((name for name, role in self.roles.items() if role == "group"), None)
