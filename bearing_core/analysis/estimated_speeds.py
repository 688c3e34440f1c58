"""Shaft speeds that nobody stated, estimated from the signals."""

from collections.abc import Sequence
from dataclasses import replace

from bearing_core.features.selection.compensation import speeds_vary
from bearing_core.jobs.cache import MemoryCache
from bearing_core.recordings import Recording
from bearing_core.signal.tracking import estimate_rpm

ESTIMATED = "Shaft speeds that were not given are estimated from the signals."
# If this many recordings show one speed, the rest are not searched.
_PROBED = 12
_ESTIMATES = MemoryCache[float](10_000)


def with_speed(recording: Recording) -> Recording:
    """The recording with its speed estimated, if it has none and its signal clearly shows one."""
    if recording.rpm is not None:
        return recording
    key = recording.digest, recording.fs
    rpm = _ESTIMATES.once(key, lambda: round(estimate_rpm(recording) or 0.0, 1))
    return replace(recording, rpm=rpm) if rpm else recording


def with_speeds(recordings: Sequence[Recording]) -> list[Recording] | None:
    """The recordings with missing speeds estimated, or None unless all show one and they differ."""
    if all(each.rpm is not None for each in recordings):
        return None
    speeds: list[float | None] = []
    for recording in sorted(recordings, key=lambda each: each.digest):
        speeds.append(with_speed(recording).rpm)
        if speeds[-1] is None or (len(speeds) == _PROBED and not speeds_vary(speeds)):
            return None
    return list(map(with_speed, recordings)) if speeds_vary(speeds) else None
