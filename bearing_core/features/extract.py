"""From recordings to a feature table."""

from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from bearing_core.arrays import Floats, Ints, Mask, digest_of
from bearing_core.errors import FileError
from bearing_core.features.feature import DEFINITIONS_VERSION, Feature
from bearing_core.features.plan import Planned, WindowPlan, plan_windows
from bearing_core.features.spectrum import SPECTRUM
from bearing_core.features.table import FeatureTable
from bearing_core.features.time_domain import POWER, TIME
from bearing_core.features.wavelets import WAVELET
from bearing_core.features.windows import cut_windows
from bearing_core.recordings.recording import Recording
from bearing_core.threads import one_thread

FAMILIES = {"time": TIME, "spectrum": SPECTRUM, "wavelet": WAVELET, "power": POWER}
PUBLISHED_FAMILIES = ("time", "spectrum", "wavelet")
# Blocks of this many samples stay in the processor's cache.
BLOCK_SAMPLES = 64_000

Progress = Callable[[int, int], None]


class Measured(NamedTuple):
    """The features of one recording's usable windows."""

    values: Floats
    numbers: Ints
    clipped: Mask
    n_unusable: int


class Cache(Protocol):
    def get(self, key: str, /) -> Measured | None: ...

    def __setitem__(self, key: str, measured: Measured, /) -> None: ...


def extract_features(
    recordings: Sequence[Recording],
    *,
    window_length: int | None = None,
    channels: Sequence[str] | None = None,
    rate: float | None = None,
    families: Sequence[str] = PUBLISHED_FAMILIES,
    progress: Progress | None = None,
) -> FeatureTable:
    """The 817 published features of each channel, for every window of the recordings.

    Short windows have fewer bands, and a resampled set has none near its Nyquist frequency.
    """
    planned = plan_windows(recordings, length=window_length, channels=channels, rate=rate)
    return extract_planned(planned, families, progress=progress)


def extract_planned(
    planned: Planned,
    families: Sequence[str],
    *,
    cache: Cache | None = None,
    progress: Progress | None = None,
) -> FeatureTable:
    """As `extract_features`, by a given plan. `cache` is keyed by content, so labels may change."""
    plan = planned.plan
    cache = dict[str, Measured]() if cache is None else cache
    keys, usable, set_aside = [], [], list(planned.set_aside)
    for done, recording in enumerate(planned.recordings, start=1):
        content = recording.digest, recording.channels, recording.fs
        keys.append(digest_of(DEFINITIONS_VERSION, *content, plan, tuple(families)))
        measured = cache.get(keys[-1])
        if measured is None:
            with one_thread():
                measured = cache[keys[-1]] = measure(recording, plan, families)
        if len(measured.values):
            usable.append((recording, measured))
        else:
            cause = "It has no whole window that is free of gaps and varies on every channel."
            set_aside.append(FileError(recording.name, cause, "Check its sensors and channels."))
        if progress:
            progress(done, len(planned.recordings))
    if not usable:
        raise set_aside[-1]
    facts = _facts([recording for recording, _ in usable])
    labels = [(recording.name, recording.label) for recording, _ in usable]
    return FeatureTable(
        values=np.vstack([measured.values for _, measured in usable]),
        features=describe(plan, families),
        windows=_windows(usable, plan),
        facts=facts,
        digest=digest_of(keys, labels, facts.to_dict("list")),
        plan=plan,
        simulated=any(recording.simulated for recording, _ in usable),
        set_aside=tuple(set_aside),
        notes=planned.notes + _condition_notes(usable),
    )


def describe(plan: WindowPlan, families: Sequence[str]) -> tuple[Feature, ...]:
    return tuple(
        feature
        for channel in plan.channels
        for family in families
        for feature in FAMILIES[family].describe(plan, channel.name)
    )


def measure(recording: Recording, plan: WindowPlan, families: Sequence[str]) -> Measured:
    windows = cut_windows(recording, plan)
    step = max(1, BLOCK_SAMPLES // plan.length)
    blocks = [
        np.hstack(
            [
                FAMILIES[family].compute(channel[start : start + step], plan)
                for channel in windows.samples
                for family in families
            ],
            dtype=np.float32,
        )
        for start in range(0, len(windows.numbers), step)
    ]
    values = np.vstack(blocks) if blocks else np.empty((0, 0), np.float32)
    finite = np.all(np.isfinite(values), axis=1)
    n_unusable = windows.n_unusable + int((~finite).sum())
    return Measured(values[finite], windows.numbers[finite], windows.clipped[finite], n_unusable)


def _windows(usable: Sequence[tuple[Recording, Measured]], plan: WindowPlan) -> pd.DataFrame:
    owners = [recording for recording, measured in usable for _ in measured.numbers]
    numbers = np.concatenate([measured.numbers for _, measured in usable])
    return pd.DataFrame(
        {
            "file": [recording.name for recording in owners],
            "start_s": numbers * plan.length / plan.fs,
            "label": pd.Series([recording.label for recording in owners], dtype=object),
            "clipped": np.concatenate([measured.clipped for _, measured in usable]),
        }
    )


def _facts(recordings: Sequence[Recording]) -> pd.DataFrame:
    rows = [
        {
            **recording.tags,
            "folder": "/".join(PurePosixPath(recording.name).parts[:-1]) or None,
            "speed": recording.rpm,
            "source": recording.source or None,
            "time": recording.recorded_at,
        }
        for recording in recordings
    ]
    index = pd.Index([recording.name for recording in recordings], name="file")
    return pd.DataFrame(rows, index=index).dropna(axis="columns", how="all")


def _condition_notes(usable: Sequence[tuple[Recording, Measured]]) -> tuple[str, ...]:
    counted = {
        "Windows set aside as flat or holding a gap": {r.name: m.n_unusable for r, m in usable},
        "Windows that look clipped, and are kept": {r.name: m.clipped.sum() for r, m in usable},
    }
    notes = []
    for what, counts in counted.items():
        if found := [f"{count} in {name}" for name, count in counts.items() if count]:
            more = f", and others in {len(found) - 8} more files" if len(found) > 8 else ""
            notes.append(f"{what}: {', '.join(found[:8])}{more}.")
    return tuple(notes)
