"""Neutral copies of recordings, as ordinary files that hold only what students may know.

A copy is written from a list of what it keeps: the samples, their units and rate, the speed and
the bearing. Whatever else a recording has, or comes to have, is left behind.
"""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from bearing_core.arrays import digest_of
from bearing_core.errors import FileError
from bearing_core.projects.given_files import Given
from bearing_core.projects.home import explained, make_private, synced_path
from bearing_core.recordings import Layout, ReadOptions, Recording, read_paths
from bearing_core.recordings.metadata.orders import in_cell

CONDITIONS = "speeds and bearings.csv"
# Raise it with any change to what a copy holds, and those on disk are written again.
_VERSION = 1


def write_copies(
    originals: Mapping[str, Recording], folder: Path, written: Mapping[str, str]
) -> dict[str, str]:
    """Write each recording under its neutral name, and return the copies' digests.

    A copy whose digest is in `written` is already on disk.
    """
    channels = _channel_names(list(originals.values()))
    digests = {}
    with explained():
        make_private(folder)
        for path in folder.iterdir():
            if path.name not in (*originals, CONDITIONS):
                path.unlink()
        for (name, recording), names in zip(originals.items(), channels, strict=True):
            units = [each.unit for each in recording.channels]
            measured = recording.speed and (recording.tachometer, recording.rpm)
            digests[name] = digest_of(
                _VERSION, recording.digest, recording.fs, names, units, measured
            )
            if written.get(name) != digests[name] or not (folder / name).is_file():
                with synced_path(folder / name) as partial, partial.open("wb") as stream:
                    np.savez(stream, **_variables(recording, names))
    rows = [
        (name, each.rpm, each.orders and in_cell(each.orders)) for name, each in originals.items()
    ]
    write_list(folder / CONDITIONS, ("file", "rpm", "orders"), rows)
    return digests


def write_list(path: Path, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a labels file."""
    text = io.StringIO()
    csv.writer(text).writerows([headings, *rows])
    with explained(), synced_path(path) as partial:
        partial.write_bytes(text.getvalue().encode())


def read_copies(
    originals: Mapping[str, Recording],
    folder: Path,
    id: str,
    title: str,
    labels: Path | None = None,
) -> Given:
    """The copies, as a project for students to start from."""
    first, *others = originals.values()
    common = tuple(
        line
        for line in first.other_frequencies
        if all(line in each.other_frequencies for each in others)
    )
    layout = Layout(kind="channels", interleaved=1)
    options = ReadOptions(labels=labels, layout=layout, other_frequencies=common)
    loaded = read_paths(folder, options)
    for error in loaded.skipped:
        name = originals[error.file].name if error.file in originals else error.file
        cause = f"Its blind copy cannot be read: {error.cause}"
        raise FileError(name, cause, f"Delete {folder / error.file} and start again.")
    given = Given.of(loaded, [folder], options)
    files = given.files
    if any(each.simulated for each in originals.values()):
        files = replace(files, fills={**files.fills, "simulated": True}).with_loaded(files.loaded)
    return Given(id, title, files, given.command)


def _variables(recording: Recording, names: Sequence[str]) -> dict[str, Any]:
    samples = recording.samples
    with np.errstate(over="ignore"):
        single = samples.astype(np.float32)
    if np.array_equal(single, samples, equal_nan=True):
        samples = single
    variables: dict[str, Any] = {"fs": float(recording.fs)} if recording.fs else {}
    own = zip(names, samples, recording.channels, strict=True)
    for name, signal, channel in sorted(own, key=lambda each: (len(each[0]), each[0])):
        variables |= {name: signal} | ({f"{name}_unit": channel.unit} if channel.unit else {})
    if (speed := recording.speed) and recording.fs:
        variables["speed (rpm)"] = speed.rpm_at(np.arange(recording.n_samples) / recording.fs)
    return variables


def _channel_names(recordings: Sequence[Recording]) -> list[list[str]]:
    """Neutral names for each recording's channels.

    A channel that most recordings have keeps one number, and the others take those left free. A
    column may be named after its file's fault, so a name of its own must not set it apart.
    """
    counts = Counter(name.casefold() for each in recordings for name in each.channel_names)
    places: dict[str, int] = {}
    for recording in sorted(recordings, key=lambda each: -len(each.channels)):
        for name in map(str.casefold, recording.channel_names):
            if 2 * counts[name] > len(recordings):
                places.setdefault(name, len(places) + 1)

    def named(recording: Recording) -> list[str]:
        names = list(map(str.casefold, recording.channel_names))
        fixed = {names.index(name): places[name] for name in places if name in names}
        free = (number for number in count(1) if number not in fixed.values())
        return [f"channel {fixed.get(row) or next(free)}" for row in range(len(names))]

    return list(map(named, recordings))
