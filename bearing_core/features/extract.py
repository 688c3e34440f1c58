"""From recordings to a feature table."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np
import pandas as pd

from bearing_core.arrays import Floats, Ints, Mask, digest_of
from bearing_core.caching import Store, once
from bearing_core.errors import FileError
from bearing_core.features.feature import DEFINITIONS_VERSION, Family, Feature
from bearing_core.features.impacts import IMPACTS, SIGNATURE
from bearing_core.features.plan import NO_SPEED, Planned, WindowPlan
from bearing_core.features.planning import plan_like, plan_windows
from bearing_core.features.shape import ORDER_BANDS, SHAPE
from bearing_core.features.spectrum import SPECTRUM
from bearing_core.features.table import FeatureTable, Origin
from bearing_core.features.time_domain import POWER, TIME
from bearing_core.features.wavelets import WAVELET
from bearing_core.features.windows import cut_windows
from bearing_core.recordings.recording import Recording, as_recordings
from bearing_core.workers import spread

FAMILIES = {
    "time": TIME,
    "spectrum": SPECTRUM,
    "wavelet": WAVELET,
    "power": POWER,
    "shape": SHAPE,
    "orders": ORDER_BANDS,
    "impacts": IMPACTS,
    "signature": SIGNATURE,
}
PUBLISHED_FAMILIES = ("time", "spectrum", "wavelet")
# The published features, and the one that the EFDSE study adds.
STANDARD_FAMILIES = (*PUBLISHED_FAMILIES, "power")
_MISSING = {
    "rpm": NO_SPEED,
    "orders": (
        "Its bearing is not known, and the features of this analysis need its fault orders.",
        "Give the bearing on the Recordings page, or with --bearing or --orders.",
    ),
}
# Blocks of this many samples stay in the processor's cache.
BLOCK_SAMPLES = 64_000

Progress = Callable[[int, int], None]


class Measured(NamedTuple):
    """The features of one recording's usable windows."""

    values: Floats
    numbers: Ints
    clipped: Mask
    n_unusable: int


Cache = Store[Measured]


def extract_features(
    recordings: Recording | Sequence[Recording],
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
    recordings = as_recordings(recordings)
    planned = plan_windows(recordings, length=window_length, channels=channels, rate=rate)
    return extract_planned(planned, families, progress=progress)


def extract_like(
    recordings: Sequence[Recording],
    plan: WindowPlan,
    features: Sequence[Feature],
    *,
    cache: Cache | None = None,
    progress: Progress | None = None,
) -> FeatureTable:
    """A table of new recordings that holds these `features` of an earlier table with this plan."""
    needed = {feature.family for feature in features}
    families = [family for family in FAMILIES if family in needed]
    return extract_planned(plan_like(recordings, plan), families, cache=cache, progress=progress)


def extract_planned(
    planned: Planned,
    families: Sequence[str],
    *,
    cache: Cache | None = None,
    progress: Progress | None = None,
) -> FeatureTable:
    """As `extract_features`, by a given plan. `cache` is keyed by content, so labels may change."""
    plan = planned.plan
    work = partial(measure_once, plan=plan, families=families, cache=cache)
    found = zip(planned.recordings, spread(work, planned.recordings, progress), strict=True)
    return table_from(planned, families, list(found))


def measure_once(
    recording: Recording, plan: WindowPlan, families: Sequence[str], cache: Cache | None
) -> Measured:
    """`measure`, unless the cache has it. Raises `FileError` if no window is usable."""
    work = partial(measure, recording, plan, families)
    measured = once(cache, key_of(recording, plan, families), work)
    if not len(measured.values):
        cause = "It has no whole window that is free of gaps and varies on every channel."
        raise FileError(recording.name, cause, "Check its sensors and channels.")
    return measured


def table_from(
    planned: Planned,
    families: Sequence[str],
    found: Sequence[tuple[Recording, Measured | FileError]],
) -> FeatureTable:
    """The table of what `measure_once` found in some or all of the planned recordings."""
    plan = planned.plan
    keys = [key_of(recording, plan, families) for recording, _ in found]
    usable = [(recording, each) for recording, each in found if isinstance(each, Measured)]
    set_aside = [*planned.set_aside, *(each for _, each in found if isinstance(each, FileError))]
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
        origins={
            each.name: Origin(each.digest, each.fs, each.rpm, each.orders, each.checksum)
            for each, _ in usable
        },
    )


def describe(plan: WindowPlan, families: Sequence[str]) -> tuple[Feature, ...]:
    """Features for any machine belong to no channel: each is the highest among the channels."""
    channels = [""] if plan.any_machine else [channel.name for channel in plan.channels]
    return tuple(
        feature
        for channel in channels
        for family in families
        for feature in FAMILIES[family].describe(plan, channel)
    )


def key_of(recording: Recording, plan: WindowPlan, families: Sequence[str]) -> str:
    """A digest of all that `measure` depends on."""
    content = recording.digest, recording.channels, recording.fs, plan.turns and recording.rpm
    facts = [getattr(recording, fact) for family in families for fact in FAMILIES[family].needs]
    return digest_of(DEFINITIONS_VERSION, *content, facts, plan, tuple(families))


def measure(recording: Recording, plan: WindowPlan, families: Sequence[str]) -> Measured:
    """Raises `FileError` if the recording lacks what the plan or a family needs."""
    own = plan.for_recording(recording)
    computations = [_computation(FAMILIES[family], recording, own) for family in families]
    windows = cut_windows(recording, own)
    step = max(1, BLOCK_SAMPLES // own.length)
    blocks = []
    for block in windows.blocks(step):
        channels = [
            np.hstack([compute(channel) for compute in computations], dtype=np.float32)
            for channel in block
        ]
        blocks.append(np.max(channels, axis=0) if plan.any_machine else np.hstack(channels))
    values = np.vstack(blocks) if blocks else np.empty((0, 0), np.float32)
    finite = np.all(np.isfinite(values), axis=1)
    n_unusable = windows.n_unusable + int((~finite).sum())
    return Measured(values[finite], windows.numbers[finite], windows.clipped[finite], n_unusable)


def _computation(
    family: Family, recording: Recording, plan: WindowPlan
) -> Callable[[Floats], Floats]:
    facts = {fact: getattr(recording, fact) for fact in family.needs}
    if missing := [fact for fact, value in facts.items() if not value]:
        raise FileError(recording.name, *_MISSING[missing[0]])
    if family.top_hz and (top_hz := family.top_hz(plan, **facts)) > plan.fs / 2:
        raise FileError(
            recording.name,
            f"It is sampled too slowly for this analysis, which looks up to {top_hz:,.0f} Hz.",
            f"Record at {2 * top_hz:,.0f} Hz or more, and check its sampling rate and speed.",
        )
    return partial(family.compute, plan=plan, **facts)


def _windows(usable: Sequence[tuple[Recording, Measured]], plan: WindowPlan) -> pd.DataFrame:
    owners = [recording for recording, measured in usable for _ in measured.numbers]
    plans = [(plan.for_recording(recording), measured) for recording, measured in usable]
    return pd.DataFrame(
        {
            "file": [recording.name for recording in owners],
            "start_s": np.concatenate([each.numbers * own.length / own.fs for own, each in plans]),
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
