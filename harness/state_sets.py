"""Sets of public recordings whose states are known, for clustering without their labels."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from bearing_core.datasets.simulator import simulate_rig
from bearing_core.recordings import FileWarning, Recording, read
from harness import rigs
from harness.data import DATA, FAN_END
from harness.rigs import Recordings


def motor_sound() -> list[Recording]:
    truth = pd.read_csv(DATA / "motor_sound_truth.csv").to_dict("records")
    return [
        replace(each, rpm=float(row["rpm"]), label=row["label"])
        for row in truth
        for each in read(DATA / "motor_sound" / row["file"])
    ]


def ceiling_fan() -> list[Recording]:
    return [
        Recording.from_samples(
            f"{path.parent.name}/{path.name}",
            np.loadtxt(path, delimiter=",").T,
            fs=200,
            label=path.parent.name,
        )
        for path in sorted((DATA / "ceiling_fan").glob("*/*.csv"))
    ]


def five_faults() -> list[Recording]:
    with warnings.catch_warnings(action="ignore", category=FileWarning):
        recordings = read(DATA / "five_faults")
    return [replace(each, fs=1000.0, label=each.name) for each in recordings]


def short_captures() -> list[Recording]:
    """Every fifth capture, without its stuck start. No rate is stated, so one is assumed."""
    return [
        Recording.from_samples(f"{path.stem} {number}", row[40:], fs=10_000, label=path.stem)
        for path in sorted((DATA / "short_captures").glob("*.npy"))
        for number, row in enumerate(np.load(path)[::5].astype(float))
    ]


def _where(recordings: Recordings, holds: Callable[[Recording], object]) -> list[Recording]:
    return list(filter(holds, recordings))


def state_sets() -> Iterator[tuple[tuple[str, str], Recordings]]:
    """By rig and name. States recur over speeds and loads in some, and come once in others."""
    drive = rigs.cwru()
    healthy, faulty = drive[:1], drive[1:]
    yield ("CWRU", "fan end"), read(FAN_END)
    yield ("CWRU", "drive end"), drive
    yield ("CWRU", "ten states in 11 files"), [*healthy, *faulty[::4], faulty[1]]
    yield ("CWRU", "ten states, once"), [*healthy, *faulty[::4]]
    yield ("CWRU", "ten states, two loads"), [*healthy, *faulty[::2]]
    yield ("CWRU", "smallest faults"), _where(drive, lambda r: r in healthy or "007" in r.label)
    yield ("CWRU", "four states, once"), read(FAN_END[:1] + FAN_END[2::4])

    hit = rigs.hit_sm()
    yield ("HIT-SM", "three speeds"), hit
    yield ("HIT-SM", "speeds unknown"), rigs.without(hit, "rpm")
    yield ("HIT-SM", "two speeds"), _where(hit, lambda r: r.rpm > 600)
    yield ("HIT-SM", "one speed"), _where(hit, lambda r: r.rpm == 900)

    yield ("MFPT", "two races"), rigs.by_type(rigs.mfpt(), "inner", "outer")

    bearings = rigs.adi(*rigs.ADI_BEARING_STATES)
    unbalance = rigs.adi("healthy", "unbalance 2", "unbalance 4")
    yield ("ADI", "5 states"), bearings
    yield ("ADI", "4 states"), rigs.by_type(bearings, "healthy", "inner", "outer", "ball")
    for rpm in (1800, 3000):
        yield ("ADI", f"5 states, {rpm:,} rpm"), [r for r in bearings if r.rpm == rpm]
        yield ("ADI", f"unbalance, {rpm:,} rpm"), [r for r in unbalance if r.rpm == rpm]

    motor, clear = motor_sound(), ("healthy", "bearing_minor", "bearing_severe", "broken_bar")
    yield ("Motor", "7 states"), motor
    yield ("Motor", "4 states"), _where(motor, lambda r: r.label in clear)
    yield ("Motor", "7 states, one speed"), _where(motor, lambda r: r.rpm == 1494)

    fan = ceiling_fan()
    yield ("Ceiling fan", "7 states"), fan
    yield ("Ceiling fan", "three speeds and off"), _where(fan, lambda r: "0_weight" in r.label)
    yield ("Five faults", "one file each"), five_faults()

    captures = short_captures()
    yield ("Short captures", "8 states"), captures
    kept = ("Normal", "Inner_Break", "Outer_Break", "Ball")
    yield ("Short captures", "4 states"), _where(captures, lambda r: r.label in kept)
    yield ("Simulated", "one repeat"), simulate_rig()[::5]
