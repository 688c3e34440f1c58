"""From a sheet and its columns' roles to recordings, or to a table of features."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from bearing_core import remedies
from bearing_core.arrays import Floats
from bearing_core.recordings.columns import interleaved, merged_clocks, timing
from bearing_core.recordings.columns.axes import is_constant
from bearing_core.recordings.columns.roles import Roles, assign_roles, described
from bearing_core.recordings.columns.stuck_runs import live_span
from bearing_core.recordings.columns.table_kinds import label_runs
from bearing_core.recordings.columns.wraparound import unwrapped
from bearing_core.recordings.encodings import encoding_notes
from bearing_core.recordings.limits import MIN_SAMPLES, UnreadableError
from bearing_core.recordings.loading.long_files import Stretches
from bearing_core.recordings.loading.ready_tables import layout_of, ready_table
from bearing_core.recordings.options import NO_COLUMN, Layout
from bearing_core.recordings.recording import Channel, ReadyTable, Recording
from bearing_core.recordings.samples import as_measured
from bearing_core.recordings.sheet import Column, Sheet, as_label
from bearing_core.recordings.speed.measured import Tachometer
from bearing_core.recordings.units import (
    CONVERTED,
    SECONDS,
    speed_unit_of,
    time_unit_in,
)
from bearing_core.words import listed, printable

_MOST_STRETCHES = 1000
_STUCK = "A run of one value at the start or end of a capture was excluded, as it is no signal."


@dataclass
class Assembled:
    """What one sheet gave, the layout that gave it, and what about that layout is in doubt."""

    layout: Layout
    asks: dict[str, str]
    notes: list[str]
    recordings: list[Recording] = field(default_factory=list)
    table: ReadyTable | None = None
    remarks: list[str] = field(default_factory=list)
    stretches: Stretches | None = None  # of a long file, whose one recording reads them as needed
    as_written: bool = True  # whether the samples are the file's own, from `first_row` on
    first_row: int = 0


def assemble(name: str, sheet: Sheet, given: Layout, fallback_fs: float | None) -> Assembled:
    """A sheet's recordings or table of features. `fallback_fs` is the rate in the options."""
    has_rate = bool(fallback_fs or given.fs or sheet.fs)
    written, sheet = sheet, sheet if given.kind == "features" else unwrapped(sheet)
    roles = assign_roles(sheet, given, has_rate=has_rate)
    if roles.kind == "features":
        sheet = written
    elif own := merged_clocks.on_one_clock(sheet, roles, chosen=bool(given.signals)):
        sheet, roles = own, assign_roles(own, given, has_rate=has_rate)
    if not given.interleaved and roles.signals and (words := interleaved.question_on(sheet, roles)):
        roles.asks["interleaved"] = words
    used = replace(
        given,
        kind=roles.kind,
        along=sheet.along,
        signals=tuple(column.name for column in roles.signals),
        time=roles.time.name if roles.time else NO_COLUMN,
        label=roles.label.name if roles.label else NO_COLUMN,
        tach=roles.speed.column.name if roles.speed else NO_COLUMN,
        encoding=given.encoding or sheet.encoding,
    )
    result = Assembled(used, roles.asks, [*sheet.notes, *roles.notes], as_written=sheet is written)
    result.notes += encoding_notes(sheet.encoding, _words_in(sheet, roles))
    if roles.kind == "features":
        result.table = ready_table(name, sheet, given, result.notes)
        result.layout = layout_of(result.table, used)
        return result
    _check_signals(roles)
    _tell_of_roles(roles, result)
    roles.signals = [_converted(column, result.notes) for column in roles.signals]
    rows = _oldest_first(roles, result.notes)
    for part, stretch, own_rows, label in _stretches(_sliced(roles, rows), rows):
        live = _live_rows(sheet, stretch, result)
        stretch, own_rows = _sliced(stretch, live), own_rows[live.start : live.stop]
        recording = _recording(sheet, stretch, own_rows, fallback_fs, result)
        named = f"{name} [{part}]" if part else name
        result.recordings.append(replace(recording, name=named, label=label or sheet.label))
    return result


def _words_in(sheet: Sheet, roles: Roles) -> Iterator[str]:
    yield from (column.name for column in sheet.columns)
    if roles.label and not roles.label.numeric:
        yield from dict.fromkeys(roles.label.values)


def _live_rows(sheet: Sheet, roles: Roles, result: Assembled) -> range:
    """The rows without a stuck run at either end. Within joined pieces such runs become gaps."""
    length = max(len(column.values) for column in roles.signals)
    spans = [live_span(column.values) for column in roles.signals]
    if sheet.whole_length:
        spans = [(start, length) for start, _ in spans]
    if all(span == (0, len(c.values)) for span, c in zip(spans, roles.signals, strict=True)):
        return range(length)
    result.notes.append(_STUCK)
    if roles.kind == "pieces":
        roles.signals = list(map(_with_gaps_outside, roles.signals, spans))
        return range(length)
    starts, stops = zip(*spans, strict=True)
    result.first_row = max(starts)
    return range(max(starts), min(stops))


def _with_gaps_outside(column: Column, span: tuple[int, int]) -> Column:
    values = np.full(len(column.values), np.nan)
    values[slice(*span)] = column.values[slice(*span)]
    return replace(column, values=values)


def _recording(
    sheet: Sheet, roles: Roles, rows: range, fallback_fs: float | None, result: Assembled
) -> Recording:
    """The recording of the columns in `roles`, which hold these `rows` of the sheet."""
    samples, fs = _samples(roles), sheet.fs or roles.fs
    measured = timing.measure(roles.time.values) if roles.time else None
    if roles.time and measured:
        if len(measured.gaps) and len(roles.time.values) == samples.shape[1]:
            samples = _with_gaps(samples, roles.time, measured, result.notes)
        fs = _rate(roles.time, measured, fs, fallback_fs, result)
    if holes := np.count_nonzero(np.isnan(samples)):
        result.notes.append(f"Missing values, which are left as gaps: {holes:,}.")
    fs = result.layout.fs or fs
    tachometer, rpm = None, sheet.rpm
    if roles.speed and roles.kind != "pieces":
        start_s = _start_s(roles, rows, fs or fallback_fs, result.layout)
        tachometer = roles.speed.tachometer(_placing(rows, measured), start_s)
        tachometer, rpm = _speed(tachometer, roles.speed.column, sheet.rpm)
    channels = [Channel(printable(column.name), column.unit) for column in roles.signals]
    return Recording.from_samples(
        sheet.part,
        samples,
        channels=[Channel("signal", channels[0].unit)] if roles.kind == "pieces" else channels,
        fs=fs,
        rpm=rpm,
        source=sheet.source,
        recorded_at=sheet.recorded_at,
        tags=sheet.tags,
        tachometer=tachometer,
        excluded={printable(column.name): what for column, what in roles.excluded.items()},
    )


def _tell_of_roles(roles: Roles, result: Assembled) -> None:
    rest = {
        c: q for c, q in roles.excluded.items() if not roles.speed or c is not roles.speed.column
    }
    said = [f"Excluded, as it is not vibration: {described(rest)}."] if rest else []
    if speed := roles.speed:
        source = "" if speed.kind == "speed" else f"the {speed.kind} in "
        said.append(f"The shaft speed is from {source}“{speed.column.name}”.")
        if speed.kind == "speed":
            result.layout = replace(result.layout, speed_unit=speed_unit_of(speed.per_turn))
    result.notes += said
    result.remarks += said


def _converted(column: Column, notes: list[str]) -> Column:
    if column.unit not in CONVERTED:
        return column
    factor, unit = CONVERTED[column.unit]
    notes.append(f"Converted from {column.unit} to {unit}.")
    return replace(column, values=column.values * factor, unit=unit)


def _placing(rows: range, measured: timing.Timing | None) -> Callable[[Floats], Floats]:
    """A function from the sheet's rows to the recording's sample numbers."""

    def placed(marks: Floats) -> Floats:
        own = (marks - rows.start) * rows.step
        if measured is None:
            return own
        opened = np.r_[0, np.cumsum(timing.gap_lengths(measured, len(rows)))]
        return own + opened[np.searchsorted(measured.gaps, own, side="right")]

    return placed


def _start_s(roles: Roles, rows: range, fs: float | None, layout: Layout) -> float:
    """The first sample's time on the pulses' clock, which may count from the file's start."""
    if roles.time and roles.speed and layout.time_unit:
        start = float(np.nanmin(roles.time.values)) * SECONDS[layout.time_unit]
        if start < roles.speed.marks.max():
            return start
    return min(rows[0], rows[-1]) / fs if fs else 0


def _speed(
    tachometer: Tachometer, column: Column, stated: float | None
) -> tuple[Tachometer | None, float | None]:
    """The tachometer and the stated rpm. One value in every row is stated, and not measured."""
    if is_constant(column) and (rpm := tachometer.rpm(None, 0)):
        return None, rpm
    return tachometer, None if tachometer.per_turn else stated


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


def _sliced(roles: Roles, rows: range) -> Roles:
    def cut(column: Column) -> Column:
        stop = None if rows.stop < 0 else rows.stop
        return replace(column, values=column.values[rows.start : stop : rows.step])

    return replace(
        roles,
        signals=[cut(column) for column in roles.signals],
        time=roles.time and cut(roles.time),
        label=roles.label and cut(roles.label),
    )


def _oldest_first(roles: Roles, notes: list[str]) -> range:
    rows = range(max(len(column.values) for column in roles.signals))
    if roles.time is None:
        return rows
    direction = timing.direction(roles.time.values)
    if direction == 0 and not is_constant(roles.time):
        raise UnreadableError(
            f"Its rows are not in the order of “{roles.time.name}”.",
            f"Sort them by time, or {remedies.NO_TIME_COLUMN}.",
        )
    if direction < 0:
        notes.append("The newest row came first, so the order was reversed.")
        return rows[::-1]
    return rows


def _stretches(roles: Roles, rows: range) -> Iterator[tuple[str, Roles, range, str | None]]:
    """Each recording's part name, columns, rows and label."""
    if roles.kind == "recordings":
        for column in roles.signals:
            name = printable(column.name)
            yield name, replace(roles, signals=[column]), rows, name if column.named else None
        return
    if roles.label is None or roles.kind == "pieces":
        yield "", roles, rows, None
        return
    starts = label_runs(roles.label)
    if len(starts) > min(_MOST_STRETCHES, len(roles.label.values) / MIN_SAMPLES):
        raise UnreadableError(
            f"“{roles.label.name}” changes too often to label stretches of signal.",
            f"Read it as features, or {remedies.NO_LABEL_COLUMN}.",
        )
    for start, stop in pairwise([*starts, len(roles.label.values)]):
        part = f"rows {start + 1}–{stop}" if len(starts) > 1 else ""
        label = as_label(roles.label.values[start])
        yield part, _sliced(roles, range(start, stop)), rows[start:stop], label


def _samples(roles: Roles) -> Floats:
    values = [column.values for column in roles.signals]
    if roles.kind == "pieces":
        samples = np.concatenate(values, dtype=np.float64)[None]
    elif len(values) == 1:
        samples = np.asarray(values[0], dtype=np.float64)[None]
    else:
        samples = np.array(values, dtype=np.float64)
    return as_measured(samples)


def _with_gaps(samples: Floats, time: Column, measured: timing.Timing, notes: list[str]) -> Floats:
    lengths = timing.gap_lengths(measured, samples.shape[1])
    in_full = lengths.sum() == measured.missing.sum()
    notes.append(
        f"Gaps or restarts in “{time.name}”: {len(measured.gaps):,}, the first after sample "
        f"{measured.gaps[0]:,}."
        + ("" if in_full else " They outlast the signal, so each is shortened to one sample.")
    )
    return np.insert(samples, np.repeat(measured.gaps, lengths), np.nan, axis=1)


def _rate(
    time: Column,
    measured: timing.Timing,
    stated: float | None,
    fallback_fs: float | None,
    result: Assembled,
) -> float | None:
    """The sampling rate from a time column, which overrules a `stated` rate that is 1% off."""
    if not measured.steady:
        result.notes.append(f"The pace of “{time.name}” changes, so it gives no single rate.")
        return None
    if measured.crowded > 0.01:
        result.notes.append(
            f"{measured.crowded:.0%} of its rows follow the last far too soon, so the rate is in "
            "doubt. If two clocks were merged in it, export each on its own."
        )
    elif measured.drift > 1.5:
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
        return stated
    if not (known or result.layout.fs) and timing.could_be_milliseconds(time.values, measured.step):
        result.asks["time_unit"] = f"{question} Read as seconds."
    fs = measured.rate(SECONDS[unit])
    if stated and abs(fs / stated - 1) < 0.01:
        # A rate with a fraction is from a step that the header rounded.
        return fs if stated % 1 and measured.drift <= 1.5 else stated
    if stated:
        result.notes.append(
            f"It states {stated:g} Hz, but its times give {fs:g} Hz, which is used."
        )
    return fs


def _time_unit(
    time: Column, measured: timing.Timing, stated: float | None, layout: Layout
) -> str | None:
    if time.clock:
        return "s"
    written = time.unit if time.unit in SECONDS else time_unit_in(time.name) if time.named else None
    fitting = (u for u, s in SECONDS.items() if abs((stated or 0) * measured.step * s - 1) < 0.01)
    return layout.time_unit or written or next(fitting, None)
