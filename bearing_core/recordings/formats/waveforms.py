"""Channels that each state their own rate, as sheets of channels that belong together."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from bearing_core.recordings.sheet import Column, Sheet


@dataclass(frozen=True)
class Waveform:
    column: Column
    fs: float | None
    group: str = ""
    began: datetime | None = None


def sheets_of(waveforms: Iterable[Waveform], source: str) -> list[Sheet]:
    """Channels with no rate are like a table's columns: one of them may be time."""
    together = defaultdict(list)
    for waveform in waveforms:
        together[waveform.group, waveform.fs, len(waveform.column.values)].append(waveform)
    groups = [group for group, _, _ in together]
    return [
        Sheet(
            [waveform.column for waveform in alike],
            source,
            part=group if group and groups.count(group) == 1 else alike[0].column.name,
            declared=fs is not None,
            fs=fs,
            recorded_at=alike[0].began,
        )
        for (group, fs, _), alike in together.items()
    ]
