"""One machine's recordings in time order, each reduced to its levels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

import numpy as np
import pandas as pd
from natsort import natsorted, ns

from bearing_core.arrays import Floats, Mask, digest_of
from bearing_core.caching import Store, once
from bearing_core.diagnosis.levels import SILENCE_DB, level_names, levels_by_file
from bearing_core.errors import FileError
from bearing_core.features import FeatureTable, WindowPlan, plan_windows
from bearing_core.features.extract import PUBLISHED_FAMILIES, Progress, describe, extract_planned
from bearing_core.features.plan import Planned
from bearing_core.recordings import Recording
from bearing_core.workers import spread


@dataclass(frozen=True, eq=False)
class History:
    """`rows` has the columns `file` and `time`; `levels` is in dB, a column for each of `names`.

    `time` is missing throughout if the order comes from the files' names. `still` marks the
    recordings that are flat, or whose speed is 0.
    """

    rows: pd.DataFrame
    names: tuple[str, ...]
    levels: Floats
    still: Mask
    set_aside: tuple[FileError, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def rms_db(self) -> Floats:
        return self.levels[:, [name.startswith("time_rms:") for name in self.names]]


def history_of(table: FeatureTable) -> History:
    """From features that are already at hand, such as a saved analysis's."""
    names = level_names(table.features)
    levels = {file: each.mean(axis=0) for file, each in levels_by_file(table, names)}
    facts = table.facts.reindex(columns=["time", "speed"])
    return _ordered(names, levels, facts["time"].to_dict(), facts["speed"].to_dict())


def measure_history(
    recordings: Sequence[Recording],
    *,
    window_length: int | None = None,
    channels: Sequence[str] | None = None,
    rate: float | None = None,
    cache: Store[Floats] | None = None,
    progress: Progress | None = None,
) -> History:
    """From recordings, one at a time, so that memory does not grow with their length."""
    planned = plan_windows(recordings, length=window_length, channels=channels, rate=rate)
    results = spread(partial(_levels_once, planned.plan, cache), planned.recordings, progress)
    levels, set_aside = {}, list(planned.set_aside)
    for recording, found in zip(planned.recordings, results, strict=True):
        if isinstance(found, FileError):
            set_aside.append(found)
        else:
            levels[recording.name] = found
    if not levels:
        raise set_aside[-1]
    times = {each.name: each.recorded_at for each in recordings}
    speeds = {each.name: each.rpm for each in recordings}
    history = _ordered(_names(planned.plan), levels, times, speeds)
    return replace(history, set_aside=tuple(set_aside), notes=(*planned.notes, *history.notes))


def _levels_once(plan: WindowPlan, cache: Store[Floats] | None, recording: Recording) -> Floats:
    key = digest_of(recording.digest, recording.channels, recording.fs, plan)
    return once(cache, key, partial(mean_levels, recording, plan))


def mean_levels(recording: Recording, plan: WindowPlan) -> Floats:
    """One recording's mean levels in dB. A flat one is silent, as a stopped machine may be."""
    try:
        table = extract_planned(Planned(plan, (recording,), (), ()), PUBLISHED_FAMILIES)
    except FileError:
        if np.all(np.ptp(recording.samples[plan.rows_in(recording)], axis=1) == 0):
            return np.full(len(_names(plan)), SILENCE_DB)
        raise
    return next(levels_by_file(table, level_names(table.features)))[1].mean(axis=0)


def _names(plan: WindowPlan) -> tuple[str, ...]:
    return level_names(describe(plan, PUBLISHED_FAMILIES))


def _ordered(
    names: tuple[str, ...],
    levels: Mapping[str, Floats],
    times: Mapping[str, datetime | None],
    speeds: Mapping[str, float | None],
) -> History:
    files = natsorted(levels, alg=ns.PATH | ns.IGNORECASE)
    rows = pd.DataFrame({"file": files, "time": [times[file] for file in files]})
    undated, notes = rows["file"][rows["time"].isna()], []
    if undated.empty:
        rows = rows.sort_values(
            "time", key=lambda time: pd.to_datetime(time, utc=True), kind="stable"
        ).reset_index(drop=True)
    else:
        if len(undated) < len(rows):
            notes.append(f"{undated.iloc[0]} has no time, so all are ordered by their names.")
        rows["time"] = pd.NaT
    values = np.array([levels[file] for file in rows["file"]])
    at_rest = np.array([speeds[file] == 0 for file in rows["file"]])
    still = at_rest | np.all(values == SILENCE_DB, axis=1)
    return History(rows, names, values, still, notes=tuple(notes))
