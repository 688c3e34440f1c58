"""Whether a table's columns are channels, pieces of one signal, recordings or features."""

import re

import numpy as np

from bearing_core.recordings.columns.axes import key_of
from bearing_core.recordings.limits import MIN_SAMPLES, MOST_CHANNELS
from bearing_core.recordings.metadata.names import names_a_state
from bearing_core.recordings.options import Kind
from bearing_core.recordings.sheet import Column
from bearing_core.recordings.units import words

_FEATURE_WORDS = {"rms", "kurtosis", "kurt", "skewness", "skew", "crest", "mean", "std", "sd"}
_FEATURE_WORDS |= {"variance", "entropy", "energy", "feature", "feat", "peak", "pc"}
# Fewer rows than this make a poor signal and a likely table of features.
_FEW_ROWS = 500
_CHANNEL_NAME = re.compile(
    r"acc|vib|ch(an|\d|$)|sig|sens|mic|gyr|volt|curr|bearing|axi|^(ai\d*|[ag]?[xyz]|de|fe|ba)$"
)
FILE_NAME = re.compile(r"(source|src)?(file|path|filepath|record|recording)(name|id|no|number)?")


def names_a_file(name: str) -> bool:
    return bool(FILE_NAME.fullmatch("".join(words(name))))


def names_a_statistic(name: str) -> bool:
    return not _FEATURE_WORDS.isdisjoint(words(name))


def lists_windows(columns: list[Column]) -> bool:
    """Whether rows are windows of files: a column counts them, or each file has too few rows."""
    files = next((column for column in columns if FILE_NAME.fullmatch(key_of(column))), None)
    if files is None or files.numeric:
        return False
    counted = (c for c in columns if c.numeric and key_of(c) in {"window", "segment", "starts"})
    if any(map(_changes_every_row, counted)):
        return True
    return len(files.values) < MIN_SAMPLES * len(set(files.values))


def _changes_every_row(column: Column) -> bool:
    return len(label_runs(column)) > len(column.values) / 2


def label_runs(label: Column) -> np.ndarray:
    """The first row of each stretch that has one label."""
    values = np.nan_to_num(label.values, nan=-np.inf) if label.numeric else label.values
    return np.concatenate([[0], 1 + np.flatnonzero(values[1:] != values[:-1])])


def changes_often(label: Column | None) -> bool:
    return label is not None and len(label_runs(label)) > max(1, len(label.values) / _FEW_ROWS)


def kind_of_table(
    columns: list[Column],
    others: list[Column],
    time: Column | None,
    label: Column | None,
    has_rate: bool,
) -> tuple[Kind, str | None]:
    """The likeliest kind, and the question if it is in doubt. `others` differ in length."""
    if len(columns) + len(others) < 2 or not columns:
        return "channels", None
    rows = len(columns[0].values)
    statistics = sum(names_a_statistic(column.name) for column in columns)
    if statistics >= max(2, len(columns) / 4):
        return "features", None
    doubt = "Is each row a sample of a signal, or a set of features?"
    timed = has_rate or time is not None
    if changes_often(label):
        if timed or len(columns) > MOST_CHANNELS:
            return "channels" if time else "features", doubt
        return "features", None
    if label and len(label_runs(label)) > 1 and time is None:
        return "channels" if has_rate else "features", doubt
    if time is not None:
        return "channels", None
    states = [column for column in columns + others if names_a_state(column.name)]
    if len(states) > max(1, len(columns + others) / 2):
        return "recordings", "Are the columns channels, or a recording for each state?"
    unnamed = [column for column in columns if not column.named]
    if not timed and 10 <= rows < _FEW_ROWS and 1 < len(columns) <= MOST_CHANNELS:
        return "features", doubt
    if len(columns) > MOST_CHANNELS and not unnamed:
        return "channels" if timed else "features", doubt
    if len(unnamed) > 1:
        doubt = f"Are the {len(columns):,} columns separate channels, or pieces of one signal?"
        return "pieces" if len(columns) > MOST_CHANNELS else "channels", doubt
    if timed or any(c.unit or _CHANNEL_NAME.search(key_of(c)) for c in columns) or others:
        return "channels", None
    return "channels", doubt
