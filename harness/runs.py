"""The public runs to failure, and series of sound readings, for tests and benchmarks."""

import warnings
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache

import numpy as np

from bearing_core.bearings import FaultOrders
from bearing_core.recordings import FileWarning, Recording, orders_of_bearing, read
from harness.data import DATA

FEMTO_RPM = {"1_2": 1800, "2_1": 1650, "2_2": 1650}
IMS_DAMAGED = datetime(2004, 2, 16)


def read_quietly(path, **metadata):
    with warnings.catch_warnings(action="ignore", category=FileWarning):
        return read(path, **metadata)


@cache
def ims_run():
    return read_quietly(DATA / "ims", fs=20_480, rpm=2000, orders=orders_of_bearing("ZA-2115"))


@cache
def femto_run(name):
    return read_quietly(DATA / "femto" / f"Bearing{name}.zip", rpm=FEMTO_RPM[name])


def weekly(recordings):
    """Renamed as one machine's weekly readings."""
    times = (datetime(2024, 1, 1) + timedelta(weeks=n) for n in range(len(recordings)))
    return [
        replace(each, name=f"{time:%Y-%m-%d}.mat", recorded_at=time, machine="machine")
        for each, time in zip(recordings, times, strict=True)
    ]


def with_samples(recording, samples, **metadata):
    """Other samples, with the same metadata."""
    kept = {name: getattr(recording, name) for name in ("fs", "rpm", "orders", "recorded_at")}
    kept["channels"] = recording.channels
    return Recording.from_samples(recording.name, samples, **kept | metadata)


def _cut(recordings, seconds):
    return weekly(
        [
            with_samples(each, piece)
            for each in recordings
            for piece in np.array_split(each.samples, int(each.n_samples / each.fs / seconds), 1)
        ]
    )


def sound_series():
    """Healthy records cut into readings. Speeds are stated as they change, and loads are not."""
    skf, adi = orders_of_bearing("6205"), FaultOrders(4.95, 3.05, 3.98)
    hit = [
        each
        for rpm in (600, 900, 1200)
        for path in (DATA / "hit_sm").glob(f"N*_{rpm}.mat")
        for each in read_quietly(path, fs=51_200, rpm=rpm, orders=skf)
    ]
    healthy = [
        each
        for path in sorted((DATA / "adi").glob("*GoB_GS_BaLo_WA*"))
        for each in read_quietly(path, rpm=int(path.name[:4]), orders=adi)
    ]
    cwru = read_quietly(DATA / "cwru" / "97.mat")
    return {"CWRU": _cut(cwru, 0.25), "HIT-SM": _cut(hit, 0.25), "ADI": _cut(healthy, 0.25)}
