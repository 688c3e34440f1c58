"""Deciding which columns are signals, time and labels, and noticing when that is in doubt."""

import re
from dataclasses import dataclass, field

import numpy as np

from bearing_core.recordings import timing
from bearing_core.recordings.limits import UnreadableError
from bearing_core.recordings.names import names_a_state
from bearing_core.recordings.options import NO_COLUMN, Kind, Layout
from bearing_core.recordings.sheet import Column, Sheet, listed
from bearing_core.recordings.units import SECONDS, time_unit_in, words

_TIME_WORDS = {"time", "times", "timestamp", "timestamps", "datetime", "zeit", "temps", "tiempo"}
_TIME_WORDS |= {"tempo", "czas", "tijd", "tid", "时间", "время", "t", "ts", "elapsed", "epoch"}
_INDEX = re.compile(r"index|idx|id|n|i|no|nr|num|number|row|count|counter|sample(s|no|number|id)?")
_LABEL = re.compile(
    r"(fault|class|true)?(labels?|class|target|species|variety|category|state|condition"
    r"|fault|faulttype|diagnosis)(name|id)?"
)
_SPEED = re.compile(r"(shaft|motor)?(speed)?rpm")
_CLOCK_PART = re.compile(r"(year|month|day|date|hour|minute|second|(milli|micro|μ|u)sec(ond)?)s?")
_FEATURE_WORDS = {"rms", "kurtosis", "kurt", "skewness", "skew", "crest", "mean", "std", "sd"}
_FEATURE_WORDS |= {"variance", "entropy", "energy", "feature", "feat", "peak", "pc"}
_BOOKKEEPING = {"starts", "rpm", "fs", "cluster"}
# Fewer rows than this make a poor signal and a likely table of features.
_FEW_ROWS = 500
_MOST_CHANNELS = 64


@dataclass
class Roles:
    kind: Kind
    signals: list[Column]
    time: Column | None = None
    label: Column | None = None
    rpm: float | None = None
    asks: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def _key(column: Column) -> str:
    return "".join(words(column.name.rpartition(".")[2] or column.name)) if column.named else ""


def is_constant(column: Column) -> bool:
    return not np.fmax.reduce(column.values) > np.fmin.reduce(column.values)


def _pick(sheet: Sheet, wanted: str, numeric: bool = True) -> Column:
    """The column with that name, or else with that number."""
    wanted = wanted.strip()
    found = [c for c in sheet.columns if c.name == wanted]
    found += [c for c in sheet.columns if c.name.casefold() == wanted.casefold()]
    found += [c for c in sheet.columns if c.name.endswith(f".{wanted}")]
    found += [c for number, c in enumerate(sheet.columns, 1) if str(number) == wanted]
    choices = [c.name for c in sheet.columns if c.numeric or not numeric]
    if not found or found[0].name not in choices:
        what = "column of numbers" if numeric else "column"
        raise UnreadableError(
            f"It has no {what} “{wanted}”.", f"Choose from {listed(choices, 12)}."
        )
    return found[0]


def assign_roles(sheet: Sheet, layout: Layout, *, has_rate: bool) -> Roles:
    chosen = None
    if layout.signals and len(sheet.columns) > 1:
        chosen = [_pick(sheet, name) for name in layout.signals]
    if sheet.declared:
        return Roles(layout.kind or "channels", chosen or sheet.columns)
    numbers = [column for column in sheet.columns if column.numeric]
    if not numbers:
        raise UnreadableError("It holds no numbers.", "Choose a file of recorded samples.")
    length = max(len(column.values) for column in chosen or numbers)
    alike = [column for column in sheet.columns if len(column.values) == length]
    roles = Roles("channels", [])
    free = [column for column in alike if column not in (chosen or [])]
    roles.label = _label_column(sheet, free, layout)
    free = [column for column in free if column.numeric and column is not roles.label]
    roles.time, axes = _time_column(sheet, free, layout)
    candidates = [column for column in free if column not in axes]
    others = [column for column in numbers if len(column.values) != length]
    roles.kind = layout.kind or _kind(roles, chosen or candidates, others, has_rate)
    if layout.along is None and min(length, sum(not c.named for c in alike)) > _MOST_CHANNELS:
        roles.asks["along"] = f"Do signals run along rows or columns? Read along {sheet.along}."
    if roles.kind == "features":
        roles.signals = chosen or _features(candidates)
        return roles
    if layout.label is None and _changes_often(roles.label):
        roles.label = None
    roles.rpm = next(filter(None, map(_speed, candidates)), None)
    if roles.kind != "channels":
        candidates = [c for c in numbers if c in candidates or c in others]
    roles.signals = chosen or _signals(candidates, roles)
    if texts := [c.name for c in alike if not (c.numeric or c is roles.label or _has_classes(c))]:
        roles.notes.append(f"Left out {listed(texts)}, which holds text.")
    left_out = [c.name for c in others if c not in roles.signals and not timing.is_ramp(c.values)]
    if left_out and not chosen:
        roles.asks["signals"] = (
            f"Which variables are signals? Read {listed(c.name for c in roles.signals)}, "
            f"and not the shorter {listed(left_out)}."
        )
    return roles


def _label_column(sheet: Sheet, columns: list[Column], layout: Layout) -> Column | None:
    if layout.label:
        return None if layout.label == NO_COLUMN else _pick(sheet, layout.label, numeric=False)
    named = [c for c in columns if _LABEL.fullmatch(_key(c)) and _has_classes(c)]
    named.sort(key=lambda column: ("label" not in _key(column), column.numeric))
    texts = [
        column
        for column in columns
        if not column.numeric
        and not set(words(column.name)) & {"file", "filename", "date", "comment", "note", "notes"}
        and _has_classes(column)
        and len(set(column.values)) > 1
        and np.mean(column.values != "") > 0.5
    ]
    return next(iter(named + texts[::-1]), None)


def _has_classes(column: Column) -> bool:
    sample = column.values[:: max(1, len(column.values) // 5000)]
    if column.numeric:
        sample = sample[np.isfinite(sample)]
    return 0 < len(set(sample)) <= min(200, max(2, len(sample) // 2))


def _time_column(
    sheet: Sheet, columns: list[Column], layout: Layout
) -> tuple[Column | None, list[Column]]:
    """The column that gives the rate, and every time, clock and index column."""
    clock, clock_parts = _clock(columns)
    axes = [c for c in columns if c in clock_parts or _is_axis(c, first=c is sheet.columns[0])]
    if layout.time == NO_COLUMN:
        return None, axes
    if layout.time and not (clock and layout.time == clock.name):
        chosen = _pick(sheet, layout.time)
        return chosen, [*axes, chosen]
    times = [column for column in axes if column not in clock_parts]
    for column in times:
        if column.unit in {"Hz", "kHz"} or _key(column).startswith("freq"):
            raise UnreadableError(
                f"It is a spectrum: “{column.name}” is a frequency axis.", "Export the waveform."
            )
    times = [column for column in times if _could_be_time(column)]
    # The finest clock is best, and one that states its unit better still.
    times.sort(key=lambda c: (not _states_unit(c), -np.count_nonzero(np.diff(c.values[:5000]))))
    return clock or next(iter(times), None), axes


def _states_unit(column: Column) -> bool:
    return column.unit in SECONDS or (column.named and time_unit_in(column.name) is not None)


def _called_time(column: Column) -> bool:
    return _states_unit(column) or (column.named and bool(_TIME_WORDS & set(words(column.name))))


def _is_axis(column: Column, first: bool) -> bool:
    key = _key(column)
    if column.clock or _CLOCK_PART.fullmatch(key) or key in _TIME_WORDS - {"t", "ts"}:
        return True
    if _called_time(column) or _INDEX.fullmatch(key):
        return timing.direction(column.values) != 0
    return timing.is_ramp(column.values) or (first and timing.is_ramp(column.values[::-1]))


def _could_be_time(column: Column) -> bool:
    if is_constant(column):
        return False
    if _called_time(column) or column.clock:
        return _states_unit(column) or not timing.is_counter(column.values)
    anonymous = not column.named or _key(column) in {"x", "xvalue", "xaxis", "data"}
    return anonymous and column.unit is None and not timing.is_counter(column.values)


def _clock(columns: list[Column]) -> tuple[Column | None, list[Column]]:
    """Hour, minute and second columns, joined into one."""
    for start in range(min(4, len(columns))):
        for width in (4, 3):
            parts = columns[start : start + width]
            if len(columns) <= start + width:
                continue
            if parts[0].named and _key(parts[0]) not in {"h", "hh", "hr", "hour", "hours"}:
                continue
            seconds = timing.clock_seconds([part.values for part in parts])
            if seconds is not None:
                return Column(parts[0].name, seconds, "s", clock=True), parts
    return None, []


def _speed(column: Column) -> float | None:
    if column.unit == "rpm" or _SPEED.fullmatch(_key(column)):
        speed = float(np.nanmedian(column.values))
        return speed if 0 < speed < np.inf else None
    return None


def _signals(candidates: list[Column], roles: Roles) -> list[Column]:
    varying = [c for c in candidates if not (_speed(c) or timing.is_ramp(c.values))]
    signals = [column for column in varying if not is_constant(column)]
    if not varying:
        raise UnreadableError(
            "It holds only times or counters, and no signal.", "Choose a file of recorded samples."
        )
    if signals and (flat := [column.name for column in varying if column not in signals]):
        roles.notes.append(f"Left out {listed(flat)}, whose value never changes.")
    return signals or varying


def _features(candidates: list[Column]) -> list[Column]:
    return [column for column in candidates if _key(column) not in _BOOKKEEPING]


def label_runs(label: Column) -> np.ndarray:
    """The first row of each stretch that has one label."""
    values = np.nan_to_num(label.values, nan=-np.inf) if label.numeric else label.values
    return np.concatenate([[0], 1 + np.flatnonzero(values[1:] != values[:-1])])


def _changes_often(label: Column | None) -> bool:
    return label is not None and len(label_runs(label)) > max(1, len(label.values) / _FEW_ROWS)


def _kind(roles: Roles, columns: list[Column], others: list[Column], has_rate: bool) -> Kind:
    def ask(question: str, kind: Kind) -> Kind:
        roles.asks["kind"] = f"{question} Read as {kind}."
        return kind

    if len(columns) + len(others) < 2 or not columns:
        return "channels"
    rows = len(columns[0].values)
    statistics = sum(bool(_FEATURE_WORDS & set(words(column.name))) for column in columns)
    if statistics >= max(2, len(columns) / 4):
        return "features"
    doubt = "Is each row a sample of a signal, or a set of features?"
    timed = has_rate or roles.time is not None
    if _changes_often(roles.label):
        return ask(doubt, "channels" if roles.time else "features") if timed else "features"
    if roles.label and len(label_runs(roles.label)) > 1 and roles.time is None:
        return ask(doubt, "channels" if has_rate else "features")
    if roles.time is not None:
        return "channels"
    states = [column for column in columns + others if names_a_state(column.name)]
    if len(states) > max(1, len(columns + others) / 2):
        return ask("Are the columns channels, or a recording for each state?", "recordings")
    unnamed = [column for column in columns if not column.named]
    if not timed and 10 <= rows < _FEW_ROWS and len(columns) > 1 and not unnamed:
        return ask(doubt, "features")
    if len(columns) > _MOST_CHANNELS and not unnamed:
        return ask(doubt, "channels" if timed else "features")
    if len(unnamed) > 1:
        return ask(
            f"Are the {len(columns):,} columns separate channels, or pieces of one signal?",
            "pieces" if len(columns) > _MOST_CHANNELS else "channels",
        )
    return "channels"
