"""Channels that take turns in one run of numbers, as in x, y, z, x, y, z."""

import re
from dataclasses import replace

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.recordings.columns.roles import Roles, assign_roles
from bearing_core.recordings.limits import MIN_SAMPLES, UnreadableError, check_columns
from bearing_core.recordings.options import Layout
from bearing_core.recordings.sheet import Column, Sheet, as_label

_USUAL_COUNTS = (2, 3, 4, 6)
_ENOUGH_TO_TELL = 1200
_NUMBERED = re.compile(r" \(\d+\)$")


def captures_of(sheet: Sheet, layout: Layout) -> list[Sheet]:
    """A sheet for each run of numbers, with a column for each of the `layout`'s channels."""
    count = layout.interleaved or 1
    across = _is_wide(sheet, count) and sheet.along == "columns" and not layout.along
    kind = Layout("features" if across else "recordings", time=layout.time, label=layout.label)
    roles = assign_roles(sheet, kind, has_rate=True)
    if across:
        runs = list(np.column_stack([column.values for column in roles.signals]))
        labels = list(map(as_label, roles.label.values)) if roles.label else [None] * len(runs)
    else:
        runs = [column.values for column in roles.signals]
        labels = [_label_in(column) if sheet.along == "rows" else None for column in roles.signals]
    check_columns(len(runs))
    # A single run may have been cut off. Of many, each would have a cell that is no sample.
    if len(runs) > 1 and len(runs[0]) % count:
        raise UnreadableError(
            f"Each signal has {len(runs[0]):,} values, which {count} channels cannot share.",
            "Give another number of channels, or remove the cells that are not samples.",
        )
    word, unit = "row" if across or sheet.along == "rows" else "column", roles.signals[0].unit
    return [
        replace(
            sheet,
            columns=_channels(run, count, unit),
            part=f"{word} {number}" if len(runs) > 1 else sheet.part,
            label=label or sheet.label,
            declared=True,
            captures=(),
        )
        for number, (run, label) in enumerate(zip(runs, labels, strict=True), 1)
    ]


def _is_wide(sheet: Sheet, count: int) -> bool:
    return sum(column.numeric for column in sheet.columns) >= count * MIN_SAMPLES


def _label_in(column: Column) -> str | None:
    """The label in a word that stood before a row's numbers."""
    return as_label(_NUMBERED.sub("", column.name)) if column.named else None


def _channels(run: Floats, count: int, unit: str | None) -> list[Column]:
    rows = run[: len(run) // count * count].reshape(-1, count).T
    return [Column(f"channel {number}", row, unit) for number, row in enumerate(rows, 1)]


def question_on(sheet: Sheet, roles: Roles) -> str | None:
    """The question to ask if the level or the spread of the values repeats every few places."""
    if sheet.declared or (roles.time and not _is_wide(sheet, 2)):
        return None
    runs = [roles.signals[0].values]
    if _is_wide(sheet, 2) and sheet.along == "columns":
        runs.append(np.array([c.values[0] for c in roles.signals[:_ENOUGH_TO_TELL]]))
    for count in _USUAL_COUNTS:
        if any(_takes_turns(run[:_ENOUGH_TO_TELL], count) for run in runs):
            return (
                f"Its values repeat a pattern every {count} places. Are {count} channels "
                "interleaved, as in x, y, z, x, y, z? Read as not interleaved."
            )
    return None


def _takes_turns(run: Floats, count: int) -> bool:
    if len(run) < count * MIN_SAMPLES:
        return False
    turns = run[: len(run) // count * count].reshape(-1, count)
    levels, spreads = np.median(turns, axis=0), np.ptp(np.quantile(turns, [0.1, 0.9], axis=0), 0)
    return bool(np.ptp(levels) > spreads.mean() or spreads.max() > 3 * spreads.min() > 0)
