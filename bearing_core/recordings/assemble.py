"""From a sheet and its columns' roles to recordings, or to a table of features."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.recordings import timing
from bearing_core.recordings.axes import is_constant
from bearing_core.recordings.limits import MIN_SAMPLES, UnreadableError
from bearing_core.recordings.names import spelled_alike
from bearing_core.recordings.options import NO_COLUMN, Layout
from bearing_core.recordings.recording import Channel, ReadyTable, Recording
from bearing_core.recordings.roles import Roles, assign_roles, label_runs
from bearing_core.recordings.sheet import Column, Sheet, as_label, listed, printable
from bearing_core.recordings.units import SECONDS, time_unit_in

_MOST_STRETCHES = 1000


@dataclass
class Assembled:
    """What one sheet gave, the layout that gave it, and what about that layout is in doubt."""

    layout: Layout
    asks: dict[str, str]
    notes: list[str]
    recordings: list[Recording] = field(default_factory=list)
    table: ReadyTable | None = None


def assemble(name: str, sheet: Sheet, given: Layout, fallback_fs: float | None) -> Assembled:
    roles = assign_roles(sheet, given, has_rate=bool(fallback_fs or given.fs or sheet.fs))
    used = replace(
        given,
        kind=roles.kind,
        along=sheet.along,
        signals=tuple(column.name for column in roles.signals),
        time=roles.time.name if roles.time else NO_COLUMN,
        label=roles.label.name if roles.label else NO_COLUMN,
    )
    result = Assembled(used, roles.asks, [*sheet.notes, *roles.notes])
    if roles.kind == "features":
        result.table = _table(name, roles, result.notes)
        return result
    _check_signals(roles)
    roles = _oldest_first(roles, result.notes)
    for part, stretch, label in _stretches(roles):
        samples = _samples(stretch)
        fs = sheet.fs or roles.fs
        if stretch.time is not None:
            samples, fs = _timed(samples, stretch.time, fs, fallback_fs, result)
        if holes := np.count_nonzero(np.isnan(samples)):
            result.notes.append(f"Missing values, which are left as gaps: {holes:,}.")
        channels = [Channel(printable(column.name), column.unit) for column in stretch.signals]
        recording = Recording.from_samples(
            f"{name} [{part}]" if part else name,
            samples,
            channels=[Channel("signal", channels[0].unit)] if roles.kind == "pieces" else channels,
            fs=given.fs or fs,
            rpm=sheet.rpm or roles.rpm,
            label=label or sheet.label,
            source=sheet.source,
            recorded_at=sheet.recorded_at,
            tags=sheet.tags,
        )
        result.recordings.append(recording)
    return result


def _table(name: str, roles: Roles, notes: list[str]) -> ReadyTable:
    if not roles.signals or len({len(column.values) for column in roles.signals}) > 1:
        raise UnreadableError(
            "It has no features of one length.", "Give a row a sample and a column a feature."
        )
    values = np.column_stack([column.values for column in roles.signals]).astype(np.float64)
    whole = np.isfinite(values).all(axis=1)
    if np.count_nonzero(whole) < 3:
        raise UnreadableError(
            "It has fewer than 3 complete rows of features.", "Fill in or remove the empty columns."
        )
    if not whole.all():
        notes.append(f"Rows left out for a missing value: {np.count_nonzero(~whole):,}.")
    labels = roles.label.values[whole] if roles.label else [""] * np.count_nonzero(whole)
    names = tuple(printable(column.name) for column in roles.signals)
    alike, merged = spelled_alike(list(map(as_label, labels)))
    notes += merged
    return ReadyTable(name, names, values[whole], tuple(alike))


def _check_signals(roles: Roles) -> None:
    lengths = [len(column.values) for column in roles.signals]
    length = sum(lengths) if roles.kind == "pieces" else max(lengths)
    if length < MIN_SAMPLES:
        raise UnreadableError(
            f"It is too short: {length} of the {MIN_SAMPLES} samples that a signal needs at least.",
            "Choose a longer recording.",
        )
    if all(map(is_constant, roles.signals)):
        raise UnreadableError(
            "It is silent: its values never change.", "Check the sensor and record again."
        )
    if roles.kind == "channels" and len(set(lengths)) > 1:
        raise UnreadableError(
            f"{listed(c.name for c in roles.signals)} differ in length, so they are not channels.",
            "Choose signals of one length, or read them as separate recordings.",
        )


def _sliced(roles: Roles, rows: slice) -> Roles:
    def cut(column: Column) -> Column:
        return replace(column, values=column.values[rows])

    return replace(
        roles,
        signals=[cut(column) for column in roles.signals],
        time=roles.time and cut(roles.time),
        label=roles.label and cut(roles.label),
    )


def _oldest_first(roles: Roles, notes: list[str]) -> Roles:
    if roles.time is None:
        return roles
    direction = timing.direction(roles.time.values)
    if direction == 0 and not is_constant(roles.time):
        raise UnreadableError(
            f"Its rows are not in the order of “{roles.time.name}”.",
            "Sort them by time, or say that there is no time column (--time none).",
        )
    if direction < 0:
        notes.append("The newest row came first, so the order was reversed.")
        return _sliced(roles, slice(None, None, -1))
    return roles


def _stretches(roles: Roles) -> Iterator[tuple[str, Roles, str | None]]:
    """Each recording's part name, columns and label."""
    if roles.kind == "recordings":
        for column in roles.signals:
            name = printable(column.name)
            yield name, replace(roles, signals=[column]), name if column.named else None
        return
    if roles.label is None or roles.kind == "pieces":
        yield "", roles, None
        return
    starts = label_runs(roles.label)
    if len(starts) > min(_MOST_STRETCHES, len(roles.label.values) / MIN_SAMPLES):
        raise UnreadableError(
            f"“{roles.label.name}” changes too often to label stretches of signal.",
            "Read it as features, or say that there is no label column (--label-column none).",
        )
    for start, stop in pairwise([*starts, len(roles.label.values)]):
        part = f"rows {start + 1}–{stop}" if len(starts) > 1 else ""
        yield part, _sliced(roles, slice(start, stop)), as_label(roles.label.values[start])


def _samples(roles: Roles) -> Floats:
    values = [column.values for column in roles.signals]
    if roles.kind == "pieces":
        samples = np.concatenate(values, dtype=np.float64)[None]
    elif len(values) == 1:
        samples = np.asarray(values[0], dtype=np.float64)[None]
    else:
        samples = np.array(values, dtype=np.float64)
    # Instruments write 9.9e37 for an overload.
    if np.fmax.reduce(samples, axis=None) > 9e37 or np.fmin.reduce(samples, axis=None) < -9e37:
        return np.where(np.abs(samples) > 9e37, np.nan, samples)
    return samples


def _timed(
    samples: Floats,
    time: Column,
    stated: float | None,
    fallback_fs: float | None,
    result: Assembled,
) -> tuple[Floats, float | None]:
    """The samples with their gaps opened, and the rate."""
    measured = timing.measure(time.values)
    if measured is None:
        return samples, stated
    if len(measured.gaps) and len(time.values) == samples.shape[1]:
        samples, in_full = timing.with_gaps(samples, measured)
        result.notes.append(
            f"Gaps or restarts in “{time.name}”: {len(measured.gaps):,}, the first after sample "
            f"{measured.gaps[0]:,}."
            + ("" if in_full else " They outlast the signal, so each is shortened to one sample.")
        )
    if not measured.steady:
        result.notes.append(f"The pace of “{time.name}” changes, so it gives no single rate.")
        return samples, None
    if measured.drift > 1.5:
        result.notes.append(
            f"Sampling is uneven, by up to {measured.drift:.1f} samples. The mean rate is used."
        )
    known = _time_unit(time, measured, stated or fallback_fs, result.layout)
    unit = known or timing.evident_unit(time.values, measured.step)
    result.layout = replace(result.layout, time_unit=unit)
    question = f"What unit is “{time.name}” in? It rises by {measured.step:.4g} a sample."
    if unit is None:
        if not (stated or result.layout.fs):
            result.asks["time_unit"] = question
        return samples, stated
    if not (known or result.layout.fs) and timing.could_be_milliseconds(time.values, measured.step):
        result.asks["time_unit"] = f"{question} Read as seconds."
    fs = measured.rate(SECONDS[unit])
    if stated and abs(fs / stated - 1) < 0.01:
        return samples, stated
    if stated:
        result.notes.append(
            f"It states {stated:g} Hz, but its times give {fs:g} Hz, which is used."
        )
    return samples, fs


def _time_unit(
    time: Column, measured: timing.Timing, stated: float | None, layout: Layout
) -> str | None:
    if time.clock:
        return "s"
    written = time.unit if time.unit in SECONDS else time_unit_in(time.name) if time.named else None
    fitting = (u for u, s in SECONDS.items() if abs((stated or 0) * measured.step * s - 1) < 0.01)
    return layout.time_unit or written or next(fitting, None)
