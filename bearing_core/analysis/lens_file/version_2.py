"""What a `.lens` file holds today, and which values are possible.

To save a new field, add it here under its name in the code. Its default is what older files get,
so it must keep their behaviour. After renaming a field in the code, keep its name in the file
with `msgspec.field(name=...)`. A change to a released version makes a new one, with a migration.
"""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal, TypeVar

import msgspec
import numpy as np
from msgspec import Meta
from msgspec.structs import asdict

from bearing_core.plugins.declaration import Declaration

Positive = Annotated[float, Meta(gt=0)]
NotNegative = Annotated[float, Meta(ge=0)]
Count = Annotated[int, Meta(gt=0)]
Whole = Annotated[int, Meta(ge=0)]
Value = int | float | str | tuple[float, ...] | None
# A span that runs to the end of its recording has no end.
Span = tuple[NotNegative, NotNegative | None, str]


def require(possible: object, otherwise: str) -> None:
    if not possible:
        raise ValueError(otherwise)


def _within(array: np.ndarray, low: float, high: float) -> bool:
    return not array.size or bool(low <= array.min() and array.max() <= high)


class Part(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """A part of the file. Its arrays must be finite, and its values must pass `check`."""

    may_be_infinite: ClassVar[tuple[str, ...]] = ()

    def __post_init__(self) -> None:
        for name in self.__struct_fields__:
            if isinstance(array := getattr(self, name), np.ndarray):
                most = np.inf if name in self.may_be_infinite else np.finfo(float).max
                require(_within(array, -most, most), f"`{name}` is not all finite numbers")
        self.check()

    def check(self) -> None:
        """Raises `ValueError` for values that no analysis can have together."""


T = TypeVar("T")
P = TypeVar("P", bound=Part)


def saved_as(part: type[P], source: object, /, **converted: Any) -> P:
    """The struct, filled from the attributes of the same names, apart from those given."""
    plain = (name for name in part.__struct_fields__ if name not in converted)
    return part(**{name: getattr(source, name) for name in plain}, **converted)


def restored_as(kind: Callable[..., T], part: Part, /, **converted: Any) -> T:
    """An object of the code's own `kind`, from the struct's fields and those given."""
    return kind(**asdict(part) | converted)


class Settings(Part):
    algorithm: str
    n_clusters: Count | None
    parameters: dict[str, Value]
    seed: Whole
    balance: bool
    use_labels: bool
    healthy: str | None
    purpose: str
    selection: str
    n_features: Whole
    features: tuple[str, ...]
    pair: tuple[str, ...]
    scaling: str
    only: tuple[str, ...]
    window_length: Count | None
    channels: tuple[str, ...]
    rate: Positive | None
    families: tuple[str, ...] = ()
    compensate: bool = False
    label_weight: float | None = 0.0
    window_labels: tuple[tuple[str, float, float, str], ...] = ()
    plugin: Declaration | None = None

    def check(self) -> None:
        if self.plugin:  # Only its estimator knows which values it takes.
            return
        for name, value in self.parameters.items():
            if isinstance(value, int | float):
                require(value > 1 if name == "m" else value >= 0, f"`{name}` cannot be {value}")
        volumes = self.parameters.get("volumes")
        if isinstance(volumes, tuple):
            require(all(each > 0 for each in volumes), "`volumes` must be above 0")


class Feature(Part, omit_defaults=True):
    name: str
    title: str
    family: str
    channel: str
    band_hz: tuple[NotNegative, NotNegative] | None
    positive: bool
    amplitude: bool
    plugin: Declaration | None = None


class Windows(Part):
    """The table of windows: a column for each field, and a row for each window."""

    file: list[str]
    start_s: list[NotNegative]
    label: list[str | None]
    clipped: list[bool]


class Metadata(Part):
    """The recordings' metadata, a row for each file. `times` and `objects` name such columns."""

    files: list[str]
    columns: dict[str, list[Any]]
    times: list[str]
    objects: list[str]

    def check(self) -> None:
        speeds = [each for each in self.columns.get("speed", ()) if each is not None]
        require(all(each >= 0 for each in speeds), "A speed is below 0")


class Channel(Part):
    name: str
    unit: str | None


class Plan(Part):
    fs: Positive
    length: Count
    channels: Annotated[tuple[Channel, ...], Meta(min_length=1)]
    top_hz: Positive
    any_single_channel: bool
    any_machine: bool
    turns: Whole | None
    extra_bands: tuple[tuple[NotNegative, NotNegative], ...] = ()
    tracked: bool = False


class Orders(Part):
    inner: Positive
    outer: Positive
    ball: Positive
    estimated_for: str | None = None


class Origin(Part):
    digest: str
    fs: Positive | None
    rpm: NotNegative | None
    orders: Orders | None
    checksum: str | None
    run: str | None = None


class Table(Part):
    """A feature table. `excluded` has the file, cause and remedy of each excluded recording."""

    values: np.ndarray
    features: tuple[Feature, ...]
    windows: Windows
    metadata: Metadata
    digest: str
    plan: Plan | None
    simulated: bool
    excluded: tuple[tuple[str, str, str], ...]
    notes: tuple[str, ...]
    stated_healthy: str | None
    origins: dict[str, Origin]
    definitions_version: Count
    window_rpm: np.ndarray | None = None
    group: str | None = None
    row_tags: dict[str, list[str | float | None]] = {}

    def check(self) -> None:
        shape = len(self.windows.file), len(self.features)
        require(self.values.shape == shape, "`values` does not fit the windows and features")
        require(self.window_rpm is None or self.window_rpm.shape == shape[:1], "Speeds do not fit")
        require(all(len(each) == shape[0] for each in self.row_tags.values()), "Tags do not fit")
        speeds = self.row_tags.get("speed", ())
        require(not any(isinstance(each, str) for each in speeds), "A speed is no number")
        require({*self.windows.file} <= {*self.metadata.files}, "A window has no recording")


class Scaler(Part):
    may_be_infinite = ("floor",)

    positive: list[bool] | None
    logged: np.ndarray
    floor: np.ndarray
    varies: np.ndarray
    low: np.ndarray
    span: np.ndarray

    def check(self) -> None:
        require(np.all(self.floor > 0) and np.all(self.span > 0), "A scale is not above 0")


class Term(Part):
    condition: Literal["speed", "load"]
    reference: float
    bent: bool
    names: tuple[str, ...]


class Compensation(Part):
    terms: Annotated[tuple[Term, ...], Meta(min_length=1)]
    slopes: np.ndarray


class Selection(Part):
    method: str
    sources: tuple[Feature, ...]
    scaler: Scaler | None
    axes: tuple[Feature, ...]
    offered: tuple[Feature, ...]
    loadings: np.ndarray | None
    offset: np.ndarray | None
    reason: str
    compensation: Compensation | None = None


class Prototypes(Part):
    centres: np.ndarray
    positions: np.ndarray
    heights: np.ndarray
    whitening: np.ndarray | None
    covariances: np.ndarray | None


class Model(Part, tag_field="kind"):
    centres: np.ndarray
    labels: np.ndarray

    def check(self) -> None:
        known = self.labels.dtype.kind in "iu" and _within(self.labels, -1, len(self.centres) - 1)
        require(known, "A window is in a cluster that does not exist")


class CrispModel(Model, tag="crisp"):
    membership: np.ndarray

    def check(self) -> None:
        super().check()
        shape = len(self.labels), len(self.centres)
        possible = self.membership.shape == shape and _within(self.membership, 0, 1 + 1e-6)
        require(possible, "`membership` is not from 0 to 1 for each window and cluster")


class FuzzyModel(CrispModel, tag="fuzzy"):
    prototypes: Prototypes
    objective: NotNegative
    n_iter: Whole


class FocalModel(FuzzyModel, tag="focal"):
    """A model with a focal point. `path` has the prototypes at each ζ on the way."""

    focal_point: np.ndarray
    path: list[tuple[NotNegative, Prototypes]]


class DensityModel(Model, tag="density"):
    rows: np.ndarray
    core_rows: np.ndarray
    core_points: np.ndarray
    core_labels: np.ndarray

    def check(self) -> None:
        super().check()
        known = _within(self.core_labels, 0, len(self.centres) - 1)
        require(known, "A core point is in a cluster that does not exist")


class PluginModel(Model, tag="plugin"):
    """A plugin's answers at the windows, the map's grid and the map's points.

    They stand in for its estimator. One that places no points has none.
    """

    answered_labels: np.ndarray | None
    answered_membership: np.ndarray | None

    def check(self) -> None:
        super().check()
        labels, membership = self.answered_labels, self.answered_membership
        if labels is not None:
            known = labels.dtype.kind == "i" and _within(labels, -1, len(self.centres) - 1)
            require(known and labels.ndim == 1, "A point is in a cluster that does not exist")
        if membership is not None:
            fits = labels is not None and membership.shape == (len(labels), len(self.centres))
            require(fits and _within(membership, 0, 1 + 1e-6), "A membership is not from 0 to 1")


AnyModel = CrispModel | FuzzyModel | FocalModel | DensityModel | PluginModel


class Plane(Part):
    points: np.ndarray
    n_features: Count
    bounds: tuple[float, float, float, float]
    stress: NotNegative | None
    landmarks: np.ndarray
    landmark_points: np.ndarray
    knots: np.ndarray
    knot_features: np.ndarray
    knot_counts: np.ndarray

    def check(self) -> None:
        left, right, bottom, top = self.bounds
        require(left < right and bottom < top, "`bounds` encloses nothing")


class Novelty(Part):
    feature_names: tuple[str, ...]
    prototypes: np.ndarray
    window_variance: NotNegative
    threshold_db: Positive
    n_held_out: Whole
    speed_range: tuple[Positive, Positive] | None = None
    compensation: Compensation | None = None
    weights: np.ndarray | None = None
    reach: np.ndarray | None = None
    heeds_load: bool = False


class Contents(Part):
    """A whole saved analysis.

    `table` has the windows that were clustered, and `X` their coordinates.

    `whole_table` is the table before a filter, or before its labels were switched off.
    `window_names` has the stretches that the user named, by the checksum of their recording.
    """

    settings: Settings
    names: dict[Whole, str]
    proposed: dict[Whole, str]
    window_names: dict[str, tuple[Span, ...]]
    reason: str
    runners_up: tuple[tuple[str, dict[str, Value]], ...]
    table: Table
    whole_table: Table | None
    selection: Selection
    X: np.ndarray
    model: AnyModel
    plane: Plane
    novelty: Novelty | None
