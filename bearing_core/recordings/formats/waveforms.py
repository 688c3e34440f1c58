"""Channels that each state their own rate, as sheets of channels that belong together."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from bearing_core.recordings.columns.quantities import other_quantities
from bearing_core.recordings.sheet import Column, Sheet


@dataclass(frozen=True, eq=False)
class Waveform:
    column: Column
    fs: float | None
    group: str = ""
    began: datetime | None = None


def sheets_of(waveforms: Iterable[Waveform], source: str) -> list[Sheet]:
    """A sheet for the channels of each group, rate and length.

    Channels with no rate are like a table's columns: one of them may be time. A speed or a
    temperature at a rate of its own is no recording, but goes with the vibration.
    """
    every = list(waveforms)
    others = other_quantities([each.column for each in every if each.fs])
    beside = [each for each in every if each.column in others] if len(others) < len(every) else []
    together = defaultdict(list)
    for waveform in every:
        if waveform not in beside:
            together[waveform.group, waveform.fs, len(waveform.column.values)].append(waveform)
    with_signals = {group for group, _, _ in together}

    def companions(group: str) -> list[Column]:
        own = (each for each in beside if each.group == group or each.group not in with_signals)
        return [replace(each.column, fs=each.fs) for each in own]

    groups = [group for group, _, _ in together]
    return [
        Sheet(
            [waveform.column for waveform in alike] + companions(group),
            source,
            part=group if group and groups.count(group) == 1 else alike[0].column.name,
            declared=fs is not None,
            fs=fs,
            recorded_at=alike[0].began,
        )
        for (group, fs, _), alike in together.items()
    ]
