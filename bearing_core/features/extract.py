"""From recordings to a feature table."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bearing_core import remedies
from bearing_core.arrays import Floats, Ints, Mask, digest_of
from bearing_core.errors import FileError
from bearing_core.features.families.catalogue import (
    FAMILIES,
    PUBLISHED_FAMILIES,
    describe,
    families_of,
    family_named,
    require_families,
    split_plugins,
)
from bearing_core.features.families.plugin import (
    plugin_families,
    plugin_family,
    plugin_of,
    require_unchanged,
)
from bearing_core.features.feature import DEFINITIONS_VERSION, Family, Feature
from bearing_core.features.table import FeatureTable, Origin
from bearing_core.features.windows.cutting import cut_windows
from bearing_core.features.windows.plan import NO_SPEED, Planned, WindowPlan
from bearing_core.features.windows.planning import plan_like, plan_windows
from bearing_core.jobs.cache import MemoryCache, Store, once
from bearing_core.jobs.workers import spread
from bearing_core.progress import Progress
from bearing_core.recordings.metadata.fields import GROUPING_FIELDS
from bearing_core.recordings.recording import Recording, as_recordings
from bearing_core.signal.speed import SpeedProfile, resample_by_angle
from bearing_core.signal.tracking import given_profile, speed_profile

_MISSING = {
    "rpm": NO_SPEED,
    "orders": (
        "Its bearing is not known, and the features of this analysis need its fault orders.",
        remedies.BEARING,
    ),
}
# Blocks of this many samples stay in the processor's cache.
BLOCK_SAMPLES = 64_000
# Finding a drift costs more than the features, and no window length changes it.
_DRIFTS = MemoryCache[SpeedProfile](8_000_000, lambda each: 1000 + 2 * each.times_s.nbytes)


class Measured(NamedTuple):
    """The features of one recording's usable windows, (n_windows, n_features).

    `numbers` say which of its windows those are. `rpm` is each one's speed, or 0 unless a
    tachometer shows it to vary.
    """

    values: Floats
    numbers: Ints
    clipped: Mask
    n_unusable: int
    rpm: Floats


Cache = Store[Measured]


def extract_features(
    recordings: Recording | Sequence[Recording],
    *,
    window_length: int | None = None,
    channels: Sequence[str] | None = None,
    rate: float | None = None,
    families: Sequence[str] | None = None,
    progress: Progress | None = None,
) -> FeatureTable:
    """The 817 features of Li et al. (2018), and any registered ones, for each channel and window.

    Short windows have fewer bands, and a resampled set has none near its Nyquist frequency.
    """
    recordings = as_recordings(recordings)
    families = (*PUBLISHED_FAMILIES, *plugin_families()) if families is None else families
    require_families(families)
    planned = plan_windows(recordings, length=window_length, channels=channels, rate=rate)
    return extract_planned(planned, families, progress=progress)


def extract_like(
    recordings: Sequence[Recording],
    plan: WindowPlan,
    features: Sequence[Feature],
    *,
    cache: Cache | None = None,
) -> FeatureTable:
    """A table of new recordings that holds these `features` of an earlier table with this plan."""
    for feature in features:
        require_unchanged(feature)
    planned = plan_like(recordings, plan)
    return extract_planned(planned, families_of(features), cache=cache)


def extract_planned(
    planned: Planned,
    families: Sequence[str],
    *,
    cache: Cache | None = None,
    progress: Progress | None = None,
) -> FeatureTable:
    """The feature table of planned recordings. `cache` goes by content, so labels may change."""
    plan = planned.plan
    work = partial(measure_once, plan=plan, families=families, cache=cache)
    found = zip(planned.recordings, spread(work, planned.recordings, progress), strict=True)
    return table_from(planned, families, list(found))


def measure_once(
    recording: Recording, plan: WindowPlan, families: Sequence[str], cache: Cache | None
) -> Measured:
    """One recording's features, from the cache if it has them. Raises `FileError` if it has none.

    Each plugin's feature is cached apart, so that an edit of it leaves the others where they are.
    """

    def cached(some: Sequence[str]) -> Measured:
        return once(cache, key_of(recording, plan, some), partial(measure, recording, plan, some))

    built_in, own = split_plugins(families)
    first, *others = [built_in, *([each] for each in own)] if built_in else [[each] for each in own]
    if not len((measured := cached(first)).values):
        cause = "It has no whole window that is free of gaps and varies on every channel."
        raise FileError(recording.name, cause, "Check its sensors and channels.")
    added = [each.values[np.isin(each.numbers, measured.numbers)] for each in map(cached, others)]
    return measured._replace(values=np.hstack([measured.values, *added])) if added else measured


def table_from(
    planned: Planned,
    families: Sequence[str],
    found: Sequence[tuple[Recording, Measured | FileError]],
) -> FeatureTable:
    """The table of what `measure_once` found in some or all of the planned recordings."""
    plan = planned.plan
    keys = [key_of(recording, plan, families) for recording, _ in found]
    usable = [(recording, each) for recording, each in found if isinstance(each, Measured)]
    excluded = [*planned.excluded, *(each for _, each in found if isinstance(each, FileError))]
    if not usable:
        raise excluded[-1]
    metadata = _metadata([recording for recording, _ in usable])
    labels = [(recording.name, recording.label, recording.run) for recording, _ in usable]
    window_rpm = np.concatenate([measured.rpm for _, measured in usable])
    return FeatureTable(
        values=np.vstack([measured.values for _, measured in usable]),
        features=describe(plan, families),
        windows=_windows(usable, plan),
        metadata=metadata,
        digest=digest_of(keys, labels, metadata.to_dict("list")),
        plan=plan,
        simulated=any(recording.simulated for recording, _ in usable),
        excluded=tuple(excluded),
        notes=planned.notes + _condition_notes(usable),
        origins={
            each.name: Origin(each.digest, each.fs, each.rpm, each.orders, each.checksum, each.run)
            for each, _ in usable
        },
        window_rpm=window_rpm if window_rpm.any() else None,
    )


def key_of(recording: Recording, plan: WindowPlan, families: Sequence[str]) -> str:
    """A digest of all that `measure` depends on."""
    content = recording.digest, recording.channels, recording.fs, plan.turns and recording.rpm
    built_in, own = split_plugins(families)
    metadata = [
        getattr(recording, attribute) for family in built_in for attribute in FAMILIES[family].needs
    ]
    return digest_of(
        DEFINITIONS_VERSION,
        *content,
        recording.tachometer and (recording.tachometer, recording.rpm),
        metadata,
        plan,
        tuple(families),
        *(plugin_of(family).digest for family in own),
    )


def measure(recording: Recording, plan: WindowPlan, families: Sequence[str]) -> Measured:
    """One recording's features. Raises `FileError` if it lacks what the plan or a family needs."""
    own = plan.for_recording(recording)
    metadata = {"rpm": recording.rpm, "orders": recording.orders, "name": recording.name}
    for family in families:
        _require(family_named(family), recording, own)
    windows, speed = cut_windows(recording, own), _varying_speed(recording, plan, families)
    rpm, blocks = np.zeros(len(windows.numbers)), []
    if speed is None:
        for block in windows.blocks(max(1, BLOCK_SAMPLES // own.length)):
            blocks.append(features_of(block, own, families, metadata, plan.any_machine))
    else:
        for row, block in enumerate(windows.blocks(1)):
            start_s, seconds = windows.numbers[row] * own.length / own.fs, own.length / own.fs
            during = speed.between(start_s, start_s + seconds)
            rpm[row] = during.mean_rpm
            by_angle = resample_by_angle(block[:, 0], own.fs, during)[:, None] if rpm[row] else None
            there = metadata | {"rpm": rpm[row] or recording.rpm}
            blocks.append(features_of(block, own, families, there, plan.any_machine, by_angle))
        rpm *= speed.source == "tachometer"  # a drift read from the signal is no new speed
    values = np.vstack(blocks) if blocks else np.empty((0, 0), np.float32)
    kept = np.all(np.isfinite(values), axis=1)
    n_unusable = windows.n_unusable + int((~kept).sum())
    return Measured(
        values[kept], windows.numbers[kept], windows.clipped[kept], n_unusable, rpm[kept]
    )


def _varying_speed(
    recording: Recording, plan: WindowPlan, families: Sequence[str]
) -> SpeedProfile | None:
    """The recording's speed over time, if it varies and the plan follows it.

    Only the fault lines are narrow enough to be worth searching the signal for a drift.
    """
    if not (plan.tracked and recording.rpm):
        return None
    profile = given = given_profile(recording)
    if given and "signature" in families and not recording.tachometer:
        key = recording.digest, recording.fs, recording.rpm
        profile = _DRIFTS.once(key, lambda: speed_profile(recording) or given)
    return profile if profile and profile.varies else None


def features_of(
    block: Floats,
    plan: WindowPlan,
    families: Sequence[str],
    metadata: Mapping[str, Any],
    strongest: bool = False,
    by_angle: Floats | None = None,
) -> Floats:
    """The features of a block of windows, (n_channels, n_windows, length), a row for each window.

    With `strongest`, each feature is the highest among the channels. Families at the shaft's
    orders take the order-tracked windows `by_angle`, if those are given.
    """

    def compute(family: Family, channel: int) -> Floats:
        windows = by_angle if by_angle is not None and "rpm" in family.needs else block
        needed = {need: metadata[need] for need in family.needs}
        return family.compute(windows[channel], plan=plan, **needed)

    def columns(some: Sequence[Family]) -> Floats:
        channels = [
            np.hstack([compute(family, channel) for family in some], dtype=np.float32)
            for channel in range(len(block))
        ]
        return np.max(channels, axis=0) if strongest else np.hstack(channels)

    built_in, own = split_plugins(families)
    groups = [[FAMILIES[family] for family in built_in]]
    groups += [[plugin_family(family, metadata.get("name", ""))] for family in own]
    return np.hstack([columns(group) for group in groups if group])


def _require(family: Family, recording: Recording, plan: WindowPlan) -> None:
    needed = {need: getattr(recording, need) for need in family.needs}
    if missing := [need for need, value in needed.items() if not value]:
        raise FileError(recording.name, *_MISSING[missing[0]])
    if family.top_hz and (top_hz := family.top_hz(plan, **needed)) > plan.fs / 2:
        raise FileError(
            recording.name,
            f"It is sampled too slowly for this analysis, which looks up to {top_hz:,.0f} Hz.",
            f"Record at {2 * top_hz:,.0f} Hz or more, and check its sampling rate and speed.",
        )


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


def _metadata(recordings: Sequence[Recording]) -> pd.DataFrame:
    rows = [
        {
            **recording.tags,
            "folder": "/".join(PurePosixPath(recording.name).parts[:-1]) or None,
            **{name: getattr(recording, name) for name in GROUPING_FIELDS},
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
        "Windows excluded as flat or holding a gap": {r.name: m.n_unusable for r, m in usable},
        "Windows that look clipped, and are kept": {r.name: m.clipped.sum() for r, m in usable},
    }
    notes = []
    for what, counts in counted.items():
        if found := [f"{count} in {name}" for name, count in counts.items() if count]:
            more = f", and others in {len(found) - 8} more files" if len(found) > 8 else ""
            notes.append(f"{what}: {', '.join(found[:8])}{more}.")
    return tuple(notes)
