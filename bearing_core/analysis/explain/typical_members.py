"""Recordings, and stretches of them, that stand for a group of windows such as a cluster."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bearing_core.arrays import Mask
from bearing_core.features import FeatureTable
from bearing_core.recordings import Recording

MOST_MEMBERS = 7


class Member(NamedTuple):
    """A recording, and the span of it in seconds that lies in the group."""

    recording: Recording
    span_s: tuple[float, float]


def window_span(table: FeatureTable, row: int, recording: Recording) -> tuple[float, float]:
    """When a window of this recording starts and ends."""
    start = float(table.windows["start_s"].iloc[row])
    plan = table.plan and table.plan.for_recording(recording)
    return start, start + (plan.length / plan.fs if plan else np.inf)


def typical_members(
    table: FeatureTable, inside: Mask, recordings: Mapping[str, Recording]
) -> list[Member]:
    """A few recordings, spread evenly over the windows `inside`, each by its longest run of them.

    So a recording's chance to be among them is its share of the group, and no stretch holds a
    window of another group. The one with the most windows comes first.
    """
    files = table.windows["file"].to_numpy()
    rows = np.flatnonzero(inside & table.windows["file"].isin(recordings.keys()).to_numpy())
    if not len(rows):
        return []
    spread = ((np.arange(MOST_MEMBERS) + 0.5) * len(rows) / MOST_MEMBERS).astype(int)
    chosen = {name: rows[files[rows] == name] for name in files[rows[spread]]}
    members = []
    for name, own in sorted(chosen.items(), key=lambda pair: -len(pair[1])):
        run = max(np.split(own, np.flatnonzero(np.diff(own) > 1) + 1), key=len)
        first, last = (window_span(table, row, recordings[name]) for row in (run[0], run[-1]))
        members.append(Member(recordings[name], (first[0], last[1])))
    return members
