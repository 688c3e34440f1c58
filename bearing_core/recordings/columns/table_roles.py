"""The role of each column in a table of features: as the user says, or else by its name."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from bearing_core.recordings.columns import timing
from bearing_core.recordings.columns.axes import key_of
from bearing_core.recordings.columns.roles import (
    LABEL_NAME,
    has_classes,
    holds_class_names,
    label_rank,
    pick,
)
from bearing_core.recordings.columns.table_kinds import FILE_NAME, names_a_statistic
from bearing_core.recordings.conditions import load_heading, speed_heading
from bearing_core.recordings.limits import UnreadableError
from bearing_core.recordings.metadata.labels import COLUMNS, standard_heading
from bearing_core.recordings.metadata.names import names_a_state
from bearing_core.recordings.options import NO_COLUMN, Layout
from bearing_core.recordings.recording import Role
from bearing_core.recordings.sheet import Column, Sheet
from bearing_core.words import listed, printable

_NUMBERED = "(id|no|nr|num|number|name|index|idx)?"
# What rows may have been cut from, the likeliest first.
_GROUPS = (
    re.compile(f"group{_NUMBERED}"),
    FILE_NAME,
    re.compile(f"(run|trial|experiment|session|subject|specimen|patient){_NUMBERED}"),
    re.compile(f"bearing{_NUMBERED}"),
)
_TAGS = re.compile(
    r"starts|cluster|hp|horsepower|severity|(fault|defect|damage)(size|diameter|depth|level|code)"
    r"(in|inch|mm|mils?)?|split|fold|(sub|data)?set|channel|sensor|source|folder|rul"
    r"|(motor|shaft|rotor)(speed)?rpm|year|month|day|comments?|notes?|remarks?"
)
_PLACES = re.compile(
    rf"(window|win|segment|seg|chunk|frame|sample|row){_NUMBERED}|id|idx|index|level0|unnamed\d*"
    r"|(window|segment)?(start|end|stop|offset)(s|sec|time|sample|idx|index)?"
    r"|t|times?|times(ec|tamp)|datetime|hour|minute|second"
)
# The label and the time have roles of their own, and `orders` may well be a feature.
_METADATA = {*COLUMNS} - {"label", "time", "orders"}
_MOST_NUMBERED_CLASSES = 20
_PLURALS: dict[Role, str] = {"feature": "features", "tag": "tags"}


def roles_of(sheet: Sheet, layout: Layout) -> dict[Column, Role]:
    """Every column's role, in their order. With `layout.signals`, no other column is a feature."""
    roles = _stated(sheet, layout)
    free = [column for column in sheet.columns if column not in roles]
    if layout.label is None and (label := _label(free, sheet.columns)):
        roles[label] = "label"
    if layout.group is None and (group := _group([c for c in free if c not in roles])):
        roles[group] = "group"
    length = max(len(column.values) for column in sheet.columns)
    for column in (column for column in free if column not in roles):
        role = _by_itself(column) if len(column.values) == length else "ignored"
        roles[column] = "ignored" if role == "feature" and layout.signals else role
    return {column: roles[column] for column in sheet.columns}


def roles_in_words(roles: Mapping[str, Role]) -> str:
    """The roles as a phrase: `features a, b and c; label fault; group file; ignored window`."""
    parts = []
    for role in ("feature", "label", "group", "tag", "ignored"):
        if names := [name for name, own in roles.items() if own == role]:
            title = _PLURALS.get(role, role) if len(names) > 1 else role
            parts.append(f"{title} {listed(names, 4 if role == 'feature' else 20)}")
    return "; ".join(parts)


def _stated(sheet: Sheet, layout: Layout) -> dict[Column, Role]:
    roles: dict[Column, Role] = {}
    # A wide table may name thousands, and `pick` searches for each.
    numbers = {printable(column.name): column for column in sheet.columns if column.numeric}
    for name, role in layout.roles:
        column = numbers.get(name) or pick(sheet, name, numeric=role == "feature")
        if roles.setdefault(column, role) != role:
            raise UnreadableError(
                f"“{column.name}” is given two roles, {roles[column]} and {role}.", "Keep one."
            )
    if layout.time not in (None, NO_COLUMN):
        roles.setdefault(pick(sheet, layout.time or ""), "ignored")
    return roles


def _label(free: Sequence[Column], every: Sequence[Column]) -> Column | None:
    """The label column: by its name, or else the last column of words that is nothing else."""
    called = [c for c in free if LABEL_NAME.fullmatch(key_of(c)) and _could_be_classes(c)]
    called.sort(key=label_rank)
    # As scikit-learn has it. Beside a lone `x`, it is a coordinate.
    if "x" not in map(key_of, every):
        called += [c for c in free if key_of(c) == "y" and _counts_classes(c)]
    texts = [
        column
        for column in reversed(free)
        if not column.clock
        and holds_class_names(column)
        and (key_of(column) == "group" or not _is_metadata(column) or _names_states(column))
    ]
    return next(iter(called + texts), None)


def _could_be_classes(column: Column) -> bool:
    return has_classes(column) or _counts_classes(column) or not column.numeric


def _counts_classes(column: Column) -> bool:
    count = len(set(column.values[np.isfinite(column.values)] if column.numeric else column.values))
    return _could_name(column) and 0 < count < min(len(column.values), _MOST_NUMBERED_CLASSES)


def _could_name(column: Column) -> bool:
    """Whether a column's values could be names: words or whole numbers."""
    return not column.numeric or not np.any(column.values[np.isfinite(column.values)] % 1)


def _names_states(column: Column) -> bool:
    """Whether a column called `bearing` holds states, such as `healthy` and `inner race`."""
    key = key_of(column)
    return key == "bearing" and all(map(names_a_state, filter(None, set(column.values))))


def _group(free: Sequence[Column]) -> Column | None:
    """The group column. A file column counts even with one value; a run or bearing does not."""
    found = (
        column
        for form in _GROUPS
        for column in free
        if form.fullmatch(key_of(column))
        and (form is FILE_NAME or (_could_name(column) and len(set(column.values)) > 1))
    )
    return next(found, None)


def _is_metadata(column: Column) -> bool:
    key, name = key_of(column), column.name
    if not column.named or names_a_statistic(name):
        return False
    return bool(
        any(form.fullmatch(key) for form in (_TAGS, *_GROUPS))
        or standard_heading(name) in _METADATA
        or load_heading([name])
        or speed_heading([name])
    )


def _by_itself(column: Column) -> Role:
    """The role of a column that is neither the label nor the group."""
    values, key = column.values, key_of(column)
    filled = np.isfinite(values) if column.numeric else values != ""
    if column.clock or not filled.any():
        return "ignored"
    # A second column of classes would give them away, and so is no feature.
    if _is_metadata(column) or LABEL_NAME.fullmatch(key):
        return "tag"
    if _PLACES.fullmatch(key):
        return "ignored"
    if not column.numeric:
        return "tag" if has_classes(column) else "ignored"
    return "ignored" if timing.is_counter(values, share=timing.RESTARTING) else "feature"
