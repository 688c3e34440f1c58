"""The public recordings as labelled sets, and ways to divide them."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from bearing_core.bearings import FaultOrders
from bearing_core.recordings import FileWarning, Recording, read
from harness.data import DATA, DRIVE_END

Recordings = Sequence[Recording]
Folds = list[tuple[Recordings, Recordings]]

ORDERS_6205 = FaultOrders(5.4152, 3.5848, 4.7135)
ORDERS_6203 = FaultOrders(4.9469, 3.0530, 3.9874)
ADI_BEARING_STATES = ("healthy", "inner light", "inner heavy", "outer heavy", "ball heavy")
_TYPES = {"IR": "inner", "OR": "outer", "No": "healthy", "In": "inner", "Ou": "outer"}
_SIZES = ("0.007", "0.014", "0.021")


def cwru(paths: Sequence[Path] = DRIVE_END, orders: FaultOrders = ORDERS_6205) -> list[Recording]:
    return [replace(each, orders=orders) for each in read(paths)]


def hit_sm() -> list[Recording]:
    with warnings.catch_warnings(action="ignore", category=FileWarning):
        recordings = read(DATA / "hit_sm")
    named = [(each, each.name.removesuffix(".mat").split("_")) for each in recordings]
    return [
        replace(each, fs=51_200.0, rpm=float(rpm), label=label, orders=ORDERS_6205)
        for each, (label, rpm) in named
    ]


def mfpt() -> list[Recording]:
    orders = FaultOrders(4.755, 3.245, 5.113)
    return [replace(each, label=each.name, orders=orders) for each in read(DATA / "mfpt")]


@cache
def adi(*states: str) -> list[Recording]:
    """The recordings of these states, such as "inner light" or "unbalance 2", with their loads."""
    truth = pd.read_csv(DATA / "adi_truth.csv", dtype={"grade": str}).fillna("")
    truth["state"] = (truth["label"] + " " + truth["grade"]).str.strip()
    return [
        replace(each, rpm=float(row["rpm"]), label=row["state"], tags={"load": row["load"]})
        for row in truth[truth["state"].isin(states)].to_dict("records")
        for each in read(DATA / "adi" / row["file"], fs=20_000)
    ]


def by_type(recordings: Recordings, *kept: str) -> list[Recording]:
    """Labelled by the kind of fault alone, and only those `kept`."""
    labels = [str(each.label) for each in recordings]
    types = [_TYPES.get(label[:2], label.split()[0]) for label in labels]
    pairs = zip(recordings, types, strict=True)
    return [replace(each, label=kind) for each, kind in pairs if kind in kept]


def without(recordings: Recordings, *fields: str) -> list[Recording]:
    unknown: dict[str, Any] = {field: {} if field == "tags" else None for field in fields}
    return [replace(each, **unknown) for each in recordings]


def size_folds(recordings: Recordings, *types: str) -> Folds:
    """Each size is other bearings. The one healthy record can only be trained on."""
    return [
        (
            by_type([each for each in recordings if size not in str(each.label)], *types),
            by_type([each for each in recordings if size in str(each.label)], *types),
        )
        for size in _SIZES
    ]


def speed_folds(recordings: Recordings) -> Folds:
    return [
        ([r for r in recordings if r.rpm != rpm], [r for r in recordings if r.rpm == rpm])
        for rpm in sorted({each.rpm or 0 for each in recordings})
    ]
