"""Labels of single windows, kept as spans of time so that they outlive a change of window."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bearing_core.analysis.settings import Settings, WindowLabel
from bearing_core.analysis.space import Space
from bearing_core.arrays import Floats, Ints, Mask, digest_of
from bearing_core.clustering import Problem
from bearing_core.features import FeatureTable
from bearing_core.projection import Plane
from bearing_core.recordings import Recording

KEY_LENGTH = 12


class RecordingWindows(NamedTuple):
    """One recording's windows: its checksum, their rows, and their starts in seconds."""

    key: str
    rows: Ints
    starts: Floats


def windows_by_recording(table: FeatureTable) -> list[RecordingWindows]:
    found, starts = [], table.windows["start_s"].to_numpy()
    for file, rows in table.windows.groupby("file", sort=False).indices.items():
        origin = table.origins.get(str(file))
        key = origin.digest if origin else f"{table.digest} {file}"
        found.append(RecordingWindows(key, rows, starts[rows]))
    return found


def relabelled(
    labels: tuple[WindowLabel, ...], table: FeatureTable, chosen: Mask, label: str
) -> tuple[WindowLabel, ...]:
    """`labels`, with the chosen windows under `label`. An empty one takes theirs away."""
    by_key = _by_key(labels)
    for key, rows, starts in windows_by_recording(table):
        edges = np.flatnonzero(np.diff(chosen[rows], prepend=False, append=False))
        ends = starts[edges[1::2] - 1] + _window_seconds(table)
        spans = by_key.setdefault(_short(key), [])
        for start, end in zip(starts[edges[::2]].round(6), ends.round(6), strict=True):
            before = [(low, min(high, start), text) for low, high, text in spans if low < start]
            after = [(max(low, end), high, text) for low, high, text in spans if high > end]
            spans[:] = [*before, *[(start, end, label)] * bool(label), *after]
    return tuple(
        (key, float(start), float(end), text)
        for key in sorted(by_key)
        for start, end, text in by_key[key]
    )


def as_window_labels(recordings: Iterable[Recording]) -> tuple[WindowLabel, ...]:
    """The recordings' labels as window labels, which change neither the map nor the weights."""
    return tuple(
        (_short(each.digest), 0.0, each.n_samples / each.fs, each.label)
        for each in recordings
        if each.label and each.fs
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class LabelledSpace(Space):
    """`base` with labels on some windows. They change neither the map nor the weights."""

    base: Space
    by_hand: Mask

    @cached_property
    def plane(self) -> Plane:
        return self.base.plane

    def problem(self, settings: Settings) -> Problem:
        return self.base.problem(settings)


def given_to(table: FeatureTable, labels: tuple[WindowLabel, ...]) -> np.ndarray:
    """Each window's label: that of the span in which its middle lies, or ""."""
    by_key, texts = _by_key(labels), np.full(len(table.windows), "", dtype=object)
    for key, rows, starts in windows_by_recording(table):
        middles = starts + _window_seconds(table) / 2
        for start, end, text in by_key.get(_short(key), ()):
            texts[rows[(start <= middles) & (middles < end)]] = text
    return texts


def labelled(space: Space, labels: tuple[WindowLabel, ...]) -> Space:
    """The space with these window labels laid over its recordings' own."""
    if not labels:
        return space
    table, texts = space.table, given_to(space.table, labels)
    if not (by_hand := texts != "").any():
        return space
    windows = table.windows.assign(label=np.where(by_hand, texts, table.windows["label"]))
    parts = {each.name: getattr(space, each.name) for each in fields(space)}
    parts["table"] = replace(table, windows=windows, digest=digest_of(table.digest, labels))
    return LabelledSpace(**parts, base=space, by_hand=by_hand)


def base_of(space: Space) -> Space:
    """The space with only its recordings' own labels."""
    return space.base if isinstance(space, LabelledSpace) else space


def _by_key(labels: tuple[WindowLabel, ...]) -> dict[str, list[tuple[float, float, str]]]:
    by_key: dict[str, list[tuple[float, float, str]]] = {}
    for key, start, end, text in labels:
        by_key.setdefault(key, []).append((start, end, text))
    return by_key


def _short(key: str) -> str:
    return digest_of(key)[:KEY_LENGTH]


def _window_seconds(table: FeatureTable) -> float:
    """A window's duration. A row of a ready table counts as one second."""
    return table.plan.length / table.plan.fs if table.plan else 1.0
