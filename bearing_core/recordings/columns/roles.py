"""Deciding which columns are signals, time, speed and labels, and noticing what is in doubt."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from bearing_core import remedies
from bearing_core.recordings.columns import timing
from bearing_core.recordings.columns.axes import (
    Axes,
    called_time,
    find_axes,
    is_constant,
    is_unexplained_ramp,
    key_of,
)
from bearing_core.recordings.columns.named_values import rate_and_speed
from bearing_core.recordings.columns.quantities import (
    SPEED,
    TACHOMETER,
    is_vibration,
    other_quantities,
)
from bearing_core.recordings.columns.speed_channels import SpeedChannel, best, speed_channel
from bearing_core.recordings.columns.table_kinds import (
    changes_often,
    kind_of_table,
    lists_windows,
)
from bearing_core.recordings.limits import (
    CHOOSE_SAMPLES,
    EXPORT_WAVEFORM,
    MOST_CHANNELS,
    ONLY_MISSING,
    UnreadableError,
)
from bearing_core.recordings.options import NO_COLUMN, Kind, Layout
from bearing_core.recordings.sheet import Column, Sheet
from bearing_core.recordings.speed import pulses
from bearing_core.recordings.units import split_unit, words
from bearing_core.words import listed, printable

LABEL_NAME = re.compile(
    r"(fault|class|true)?(labels?|class|target|species|variety|category|state|condition"
    r"|fault|faulttype|diagnosis)(name|id)?"
)
_NO_LABEL = {"file", "filename", "date", "comment", "note", "notes"}
# A column that changes this much less often than another is no signal.
_SELDOM = 0.02


@dataclass
class Roles:
    """What each column of a sheet is for, and the questions and notes on that.

    `excluded` gives the quantity of each column that is not vibration. Of a table of features,
    only the `kind` is final: `table_roles` decides the rest.
    """

    kind: Kind
    signals: list[Column]
    time: Column | None = None
    label: Column | None = None
    fs: float | None = None
    speed: SpeedChannel | None = None
    excluded: dict[Column, str] = field(default_factory=dict)
    asks: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def pick(sheet: Sheet, wanted: str, numeric: bool = True) -> Column:
    """The column with that name, or else with that number."""
    wanted = wanted.strip()
    with_unit = split_unit(wanted)
    found = [c for c in sheet.columns if c.name == wanted]
    found += [c for c in sheet.columns if c.name.casefold() == wanted.casefold()]
    found += [c for c in sheet.columns if (c.name, c.unit) == with_unit]
    found += [c for c in sheet.columns if c.name.endswith(f".{wanted}")]
    found += [c for number, c in enumerate(sheet.columns, 1) if str(number) == wanted]
    choices = [c.name for c in sheet.columns if c.numeric or not numeric]
    if not found or found[0].name not in choices:
        what = "column of numbers" if numeric else "column"
        cause = (
            f"“{wanted}” holds words, not numbers." if found else f"It has no {what} “{wanted}”."
        )
        raise UnreadableError(cause, f"Choose from {listed(choices, 12)}.")
    return found[0]


def assign_roles(sheet: Sheet, layout: Layout, *, has_rate: bool) -> Roles:
    """The roles that `layout` states, and the likeliest ones for the other columns."""
    numbers = [column for column in sheet.columns if column.numeric]
    if not numbers:
        raise UnreadableError("It holds no numbers.", CHOOSE_SAMPLES)
    if any(map(_is_empty, numbers)) and all(
        _is_empty(c) or timing.is_ramp(c.values) for c in numbers
    ):
        raise UnreadableError(*ONLY_MISSING)
    chosen = None
    if layout.signals:
        chosen = [pick(sheet, n) for n in layout.signals] if len(sheet.columns) > 1 else numbers
    tach = pick(sheet, layout.tach) if layout.tach and layout.tach != NO_COLUMN else None
    roles = Roles(layout.kind or "channels", [])
    unchosen = [column for column in numbers if column not in (chosen or [])]
    roles.excluded = other_quantities(unchosen) | ({tach: TACHOMETER} if tach else {})
    if sheet.declared:
        _exclude_pulses(unchosen, layout, roles)
        roles.signals = chosen or _alive(_vibration(numbers, roles), roles)
    else:
        _assign_in_table(sheet, chosen, layout, roles, has_rate)
    if roles.kind == "features":
        return roles
    if layout.tach != NO_COLUMN:
        roles.speed = _speed_channel(sheet, tach, layout, roles)
    if _states_roles(layout) and not layout.kind:
        raise UnreadableError(
            "It looks like a signal, and only a table of features has a group, tags or ignored "
            "columns.",
            remedies.SIGNALS_OR_FEATURES,
        )
    return roles


def _states_roles(layout: Layout) -> bool:
    return bool(layout.group or layout.tags or layout.ignore)


def _is_empty(column: Column) -> bool:
    return not (np.isfinite(column.values[:1]).any() or np.isfinite(column.values).any())


def _assign_in_table(
    sheet: Sheet, chosen: list[Column] | None, layout: Layout, roles: Roles, has_rate: bool
) -> None:
    """The roles in a sheet whose format does not say which columns are channels."""
    numbers = [column for column in sheet.columns if column.numeric]
    length = _signal_length(chosen or numbers, roles)
    alike = [column for column in sheet.columns if len(column.values) == length]
    others = [c for c in numbers if len(c.values) != length and c not in roles.excluded]
    axes, candidates = _assign_label_and_time(sheet, alike, chosen, layout, roles)
    roles.fs = _rate_in(candidates)
    has_rate = has_rate or roles.fs is not None
    pulsed = _exclude_pulses(candidates, layout, roles, beside=len(chosen or []))
    if not layout.kind:
        kind, doubt = kind_of_table(chosen or candidates, others, roles.time, roles.label, has_rate)
        if lists_windows(alike) or (_states_roles(layout) and doubt and not has_rate):
            kind, doubt = "features", None
        roles.kind = "channels" if doubt and pulsed else kind
        if doubt and not pulsed:
            roles.asks["kind"] = f"{doubt} Read as {kind}."
    if layout.along is None and min(length, sum(not c.named for c in alike)) > MOST_CHANNELS:
        roles.asks["along"] = f"Do signals run along rows or columns? Read along {sheet.along}."
    if roles.kind == "features":
        roles.signals, roles.excluded = chosen or candidates, {}
        return
    if layout.label is None and changes_often(roles.label):
        roles.label = None
    if roles.kind != "channels":
        candidates = list(filter({*candidates, *others}.__contains__, numbers))
    _exclude_texts(alike, roles, any_numbers=bool(chosen or candidates))
    roles.signals = chosen or _signals(candidates, roles)
    if not chosen:
        _tell_of_unused(axes, others, layout, roles)


def _assign_label_and_time(
    sheet: Sheet, columns: list[Column], chosen: list[Column] | None, layout: Layout, roles: Roles
) -> tuple[Axes, list[Column]]:
    """Returns the axes among `columns`, and the numbers that are left to be signals or features."""
    free = [column for column in columns if column not in (chosen or [])]
    roles.label = _label_column(sheet, free, layout)
    free = [column for column in free if column.numeric and column is not roles.label]
    axes = find_axes([c for c in free if c not in roles.excluded], sheet.columns[0])
    roles.time = _time_column(sheet, axes, layout)
    if axes.frequency and not (chosen or layout.time or layout.kind == "features"):
        _mind_spectrum(sheet, axes.frequency, roles)
    taken = {*axes.every, roles.time}
    return axes, [column for column in free if column not in taken]


def _exclude_texts(columns: list[Column], roles: Roles, *, any_numbers: bool) -> None:
    """Note the columns of free text. With no numbers left, they were meant to be the signal."""
    texts = [c for c in columns if not (c.numeric or c is roles.label or has_classes(c))]
    if texts and not any_numbers:
        example = printable(max(map(str, texts[0].values[:100]), key=len))[:40]
        raise UnreadableError(
            f"It holds no signal, only text such as “{example}” in “{texts[0].name}”.",
            "Write the samples as plain numbers, such as -0.25.",
        )
    if texts:
        roles.notes.append(f"Excluded {listed(c.name for c in texts)}, which holds text.")


def _tell_of_unused(axes: Axes, others: list[Column], layout: Layout, roles: Roles) -> None:
    """Note the columns that only rise, and ask about `others`, which differ in length."""
    ramps = [*axes.unexplained, *filter(is_unexplained_ramp, others)]
    if not layout.tach and (rising := [c.name for c in ramps if c is not roles.time]):
        roles.notes.append(
            f"Excluded {listed(rising)}, which only rises. If it gives the shaft speed or the "
            f"times of pulses, {remedies.TACHOMETER}."
        )
    shorter = [c.name for c in others if c not in roles.signals and not timing.is_ramp(c.values)]
    if shorter:
        roles.asks["signals"] = (
            f"Which variables are signals? Read {listed(c.name for c in roles.signals)}, "
            f"and not the shorter {listed(shorter)}."
        )


def _signal_length(columns: list[Column], roles: Roles) -> int:
    """The vibration's length. An encoder or a current, and its time, may be sampled faster."""
    rest = [column for column in columns if column not in roles.excluded]
    if roles.excluded and len({len(column.values) for column in rest}) > 1:
        rest = [column for column in rest if not timing.is_ramp(column.values)]
    return max(len(column.values) for column in rest or columns)


def _exclude_pulses(columns: list[Column], layout: Layout, roles: Roles, beside: int = 0) -> bool:
    """Exclude unnamed pulse trains, if a signal is left. Returns whether there is a tachometer."""
    rest = [column for column in columns if column not in roles.excluded]
    if layout.tach == NO_COLUMN or not 1 < len(rest) + beside <= MOST_CHANNELS:
        return False
    trains = [c for c in rest if not is_vibration(c) and pulses.is_pulse_train(c.values)]
    if len(trains) < len(rest) + beside:
        roles.excluded |= dict.fromkeys(trains, TACHOMETER)
    return TACHOMETER in roles.excluded.values()


def _vibration(columns: list[Column], roles: Roles) -> list[Column]:
    kept = [column for column in columns if column not in roles.excluded]
    if roles.excluded and not kept:
        raise UnreadableError(
            f"It holds no vibration, only {described(roles.excluded)}.",
            f"To analyse one of them all the same, {remedies.SIGNAL}.",
        )
    return kept


def described(excluded: dict[Column, str]) -> str:
    """Excluded columns in words, such as `Ia (current) and torque`."""
    names = (
        c.name if what in c.name.lower() else f"{c.name} ({what})" for c, what in excluded.items()
    )
    return listed(names, 8)


def _speed_channel(
    sheet: Sheet, tach: Column | None, layout: Layout, roles: Roles
) -> SpeedChannel | None:
    turning = [c for c, quantity in roles.excluded.items() if quantity in {SPEED, TACHOMETER}]
    n_rows = len(roles.signals[0].values)
    # Beside `tach`, a `tach_time` of its length is its clock, and not the times of pulses.
    lengths = Counter(len(column.values) for column in turning)
    turning = [c for c in turning if lengths[len(c.values)] == 1 or not called_time(c)]
    found = [
        speed_channel(column, sheet, layout, n_rows, roles.time)
        for column in ([tach] if tach else turning)
    ]
    channel = best(list(filter(None, found)), layout)
    if turning and not channel:
        names = listed(f"“{column.name}”" for column in ([tach] if tach else turning))
        roles.notes.append(f"No steady pulses and no speed were found in {names}.")
    return channel


def _label_column(sheet: Sheet, columns: list[Column], layout: Layout) -> Column | None:
    if layout.label:
        return None if layout.label == NO_COLUMN else pick(sheet, layout.label, numeric=False)
    # Beside a matrix, as scikit-learn has it, `y` holds the labels.
    beside_matrix = {"y"} if sum(not column.named for column in columns) > 1 else set()
    called = [c for c in columns if LABEL_NAME.fullmatch(key_of(c)) or key_of(c) in beside_matrix]
    texts = [
        column
        for column in reversed(columns)
        if holds_class_names(column) and _NO_LABEL.isdisjoint(words(column.name))
    ]
    return next(iter(sorted(filter(has_classes, called), key=label_rank) + texts), None)


def label_rank(column: Column) -> tuple[bool, bool]:
    """The sort key of candidate label columns: `label` before `class`, and words before numbers."""
    return "label" not in key_of(column), column.numeric


def holds_class_names(column: Column) -> bool:
    """Whether a column is mostly filled with a few different words."""
    if column.numeric or not has_classes(column):
        return False
    return len(set(column.values)) > 1 and bool(np.mean(column.values != "") > 0.5)


def has_classes(column: Column) -> bool:
    """Whether a column has few enough different values to be classes."""
    sample = column.values[:: max(1, len(column.values) // 5000)]
    if column.numeric:
        sample = sample[np.isfinite(sample)]
    return 0 < len(set(sample)) <= min(200, max(2, len(sample) // 2))


def _time_column(sheet: Sheet, axes: Axes, layout: Layout) -> Column | None:
    if layout.time == NO_COLUMN:
        return None
    # A clock that was joined from several columns goes by the name of the first.
    if layout.time is None or (axes.time and layout.time == axes.time.name):
        return axes.time
    return pick(sheet, layout.time)


def _mind_spectrum(sheet: Sheet, frequency: Column, roles: Roles) -> None:
    """Refuse a spectrum, or ask about one that a saved workspace holds beside its signal."""
    cause = f"“{frequency.name}” is a frequency axis."
    if roles.time is None and not (sheet.fs and sheet.scalars):
        raise UnreadableError(f"It is a spectrum: {cause}", EXPORT_WAVEFORM)
    roles.asks["signals"] = f"Which variables are signals, and not spectra? {cause}"


def _rate_in(columns: list[Column]) -> float | None:
    """The sampling rate in a column such as `fs` or `dt (s)`, which repeats one value."""
    return rate_and_speed(
        (f"{column.name} ({column.unit})" if column.unit else column.name, column.values[0])
        for column in columns[:MOST_CHANNELS]
        if column.named and is_constant(column)
    )[0]


def _signals(candidates: list[Column], roles: Roles) -> list[Column]:
    varying = [c for c in _vibration(candidates, roles) if not timing.is_ramp(c.values)]
    if not varying:
        raise UnreadableError("It holds only times or counters, and no signal.", CHOOSE_SAMPLES)
    return _alive(varying, roles)


def _alive(columns: list[Column], roles: Roles) -> list[Column]:
    """The columns without dead inputs, flags and slow values, whose windows would be flat."""
    changes = {column: _share_changing(column) for column in columns}
    least = _SELDOM * max(changes.values())
    if still := [column.name for column in columns if changes[column] < least]:
        roles.notes.append(f"Excluded {listed(still)}, whose value seldom or never changes.")
    alive = [column for column in columns if changes[column] >= least]
    flags = [column for column in alive if _is_flag(column)]
    if not 0 < len(flags) < len(alive):
        return alive
    roles.notes.append(f"Excluded {listed(c.name for c in flags)}, which is only ever 0 or 1.")
    return [column for column in alive if column not in flags]


def _is_flag(column: Column) -> bool:
    return all(np.isin(part, (0, 1)).all() for part in (column.values[:64], column.values))


def _share_changing(column: Column) -> float:
    later, earlier = column.values[1:], column.values[:-1]
    changes = np.count_nonzero(later > earlier) + np.count_nonzero(later < earlier)
    return changes / max(1, len(later))
