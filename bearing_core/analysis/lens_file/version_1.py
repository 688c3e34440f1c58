"""What release 0.1.0 wrote. Users have these files, so nothing here may change."""

from typing import Any

import msgspec
import numpy as np


class Part(msgspec.Struct, frozen=True):
    pass


class Settings(Part, frozen=True):
    algorithm: str
    n_clusters: int | None
    parameters: dict[str, Any]
    seed: int
    balance: bool
    use_labels: bool
    healthy: str | None
    purpose: str
    selection: str
    n_features: int
    features: list[str]
    pair: list[str]
    scaling: str
    only: list[str]
    window_length: int | None
    channels: list[str]
    rate: float | None


class Feature(Part, frozen=True):
    name: str
    title: str
    family: str
    channel: str
    band_hz: tuple[float, float] | None
    positive: bool
    amplitude: bool


class Frame(Part, frozen=True):
    index: tuple[str, list[str]] | None
    columns: dict[str, list[Any]]
    times: list[str]
    objects: list[str]


class Channel(Part, frozen=True):
    name: str
    unit: str | None


class Plan(Part, frozen=True):
    fs: float
    length: int
    channels: list[Channel]
    top_hz: float
    any_single_channel: bool
    any_machine: bool
    turns: int | None


class Orders(Part, frozen=True):
    inner: float
    outer: float
    ball: float


class Origin(Part, frozen=True):
    digest: str
    fs: float | None
    rpm: float | None
    orders: Orders | None
    checksum: str | None


class Table(Part, frozen=True):
    values: np.ndarray
    features: list[Feature]
    windows: Frame
    facts: Frame
    digest: str
    plan: Plan | None
    simulated: bool
    set_aside: list[tuple[str, str, str]]
    notes: list[str]
    stated_healthy: str | None
    origins: dict[str, Origin]
    definitions_version: int


class Scales(Part, frozen=True):
    n_features_in_: int
    logged_: np.ndarray
    floor_: np.ndarray
    varies_: np.ndarray
    low_: np.ndarray
    span_: np.ndarray


class Scaler(Part, frozen=True):
    positive: list[bool] | None
    learned: Scales


class Selection(Part, frozen=True):
    method: str
    sources: list[Feature]
    scaler: Scaler | None
    axes: list[Feature]
    offered: list[Feature]
    loadings: np.ndarray | None
    offset: np.ndarray | None
    reason: str


class Prototypes(Part, frozen=True):
    centres: np.ndarray
    positions: np.ndarray
    heights: np.ndarray
    whitening: np.ndarray | None
    covariances: np.ndarray | None


class Model(Part, frozen=True):
    """The estimator's attributes, under the names that they had in that release."""

    numbers: dict[str, int | float]
    arrays: dict[str, np.ndarray]
    prototypes: dict[str, Prototypes]
    paths: dict[str, list[tuple[float, Prototypes]]]


class Plane(Part, frozen=True):
    points: np.ndarray
    n_features: int
    bounds: tuple[float, float, float, float]
    stress: float | None
    landmarks: np.ndarray
    landmark_points: np.ndarray
    knots: np.ndarray
    knot_features: np.ndarray
    knot_counts: np.ndarray


class Novelty(Part, frozen=True):
    feature_names: list[str]
    prototypes: np.ndarray
    window_variance: float
    threshold_db: float
    n_held_out: int


class Contents(Part, frozen=True):
    settings: Settings
    names: dict[int, str]
    proposed: dict[int, str]
    reason: str
    runners_up: list[tuple[str, dict[str, Any]]]
    table: Table
    selection: Selection
    X: np.ndarray
    model: Model
    plane: Plane
    novelty: Novelty | None
