"""Things about a set of recordings that could make its clusters mislead."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from bearing_core.recordings.recording import Recording
from bearing_core.recordings.units import METRES_PER_S2
from bearing_core.words import listed


def _rate(recording: Recording) -> str | None:
    return f"{float(f'{recording.fs:.3g}'):,g} Hz" if recording.fs else None


def _unit(recording: Recording) -> str:
    """A recording's units in words. Those that convert to each other count as one."""
    units = {channel.unit or "no unit" for channel in recording.channels}
    return ", ".join(sorted({"g or m/s²" if unit in METRES_PER_S2 else unit for unit in units}))


_METADATA: dict[str, Callable[[Recording], str | None]] = {
    "sampling rate": _rate,
    "unit": _unit,
    "source": lambda recording: recording.source,
}


def audit(recordings: Sequence[Recording]) -> list[str]:
    """Sentences on content that is there twice, and on metadata that differs with the class."""
    confounds = (_confound(recordings, name, attribute) for name, attribute in _METADATA.items())
    return [*_duplicates(recordings), *filter(None, confounds)]


def _duplicates(recordings: Sequence[Recording]) -> list[str]:
    by_content = defaultdict(list)
    for recording in recordings:
        by_content[recording.digest].append(recording)
    repeated = [same for same in by_content.values() if len(same) > 1]
    findings = [
        f"{listed(recording.name for recording in same)} hold the same samples"
        + (" under different labels" if len({r.label for r in same} - {None}) > 1 else "")
        + ". Keep one, or they count twice."
        for same in repeated[:10]
    ]
    if len(repeated) > 10:
        findings.append(f"{len(repeated) - 10:,} more recordings are there more than once.")
    return findings


def _confound(
    recordings: Sequence[Recording], name: str, attribute: Callable[[Recording], str | None]
) -> str | None:
    """A warning if two classes have no value of an attribute in common."""
    values = defaultdict(set)
    for recording in recordings:
        if recording.label and (value := attribute(recording)):
            values[recording.label].add(value)
    classes = defaultdict(list)
    for label, own in values.items():
        classes[frozenset(own)].append(label)
    if not any(one.isdisjoint(other) for one in classes for other in classes):
        return None
    groups = [f"{listed(sorted(own))} for {listed(labels, 3)}" for own, labels in classes.items()]
    return (
        f"The {name} differs along with the class: {'; '.join(groups[:4])}. "
        "The clusters may show that and not the fault."
    )
