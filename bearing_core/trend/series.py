"""Which of a machine's readings are one history, and in what order."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from bearing_core.recordings import Recording
from bearing_core.recordings.dates import in_calendar_form
from bearing_core.recordings.metadata.machines import natural_order
from bearing_core.recordings.units import quantities_in

_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True)
class Series:
    """The places, among a machine's readings, of those that are judged against each other.

    `name` is its measuring point, or its files; it is empty for the machine's only history.
    """

    name: str
    places: tuple[int, ...]
    dated: bool


def in_order(recordings: Sequence[Recording]) -> list[Recording]:
    """The recordings by time, and then those without a time by name."""
    dated = [(moment, each) for each in recordings if (moment := each.conditions.moment)]
    if len({moment for moment, _ in dated}) < len(dated):
        dated.sort(key=lambda pair: natural_order(pair[1].name))
    undated = [each for each in recordings if not each.recorded_at]
    undated.sort(key=lambda each: natural_order(in_calendar_form(each.name)))
    dated.sort(key=lambda pair: pair[0])
    return [each for _, each in dated] + undated


def series_of(recordings: Sequence[Recording]) -> tuple[Series, ...]:
    """A series for each measuring point. Without times, only a counter in the names makes one."""
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for place, each in enumerate(recordings):
        alike = None if each.recorded_at else (_NUMBER.sub("#", _file(each)), each.label)
        groups[each.conditions.point, alike].append(place)
    found = []
    for places in groups.values():
        first = recordings[places[0]]
        point = f"point {first.conditions.point}" if first.conditions.point else ""
        if first.recorded_at:
            found.append(Series(point, tuple(places), dated=True))
            continue
        for part in [places] if _counted(recordings, places) else ([each] for each in places):
            files = " to ".join(dict.fromkeys(_file(recordings[part[end]]) for end in (0, -1)))
            found.append(Series(point if point and len(part) > 1 else files, tuple(part), False))
    return tuple(found) if len(found) > 1 else (Series("", found[0].places, found[0].dated),)


def _file(recording: Recording) -> str:
    return recording.name.rpartition("/")[2]


def _counted(recordings: Sequence[Recording], places: list[int]) -> bool:
    """Whether names differ in just a counter. Two numbers could as well be a state and a speed."""
    files = [_file(recordings[place]) for place in places]
    if len({quantities_in(file) for file in files}) > 1:
        return False
    numbers = zip(*map(_NUMBER.findall, files), strict=True)
    return sum(len(set(column)) > 1 for column in numbers) <= 1
