"""Which windows are held out together: never part of a recording or a run, nor a copy alone."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bearing_core import remedies
from bearing_core.analysis.metadata_groups import UNKNOWN, grouped, varying_metadata
from bearing_core.arrays import Ints, Mask
from bearing_core.errors import DataError
from bearing_core.features import FeatureTable
from bearing_core.recordings.columns.table_kinds import names_a_file
from bearing_core.recordings.conditions import load_heading, speed_heading
from bearing_core.recordings.units import words
from bearing_core.words import listed

USUAL_WAYS = ("file", "load", "speed")
# Up to this many groups are held out one at a time. More are dealt into a few folds.
MOST_SINGLY, N_DEALT = 8, 5
NEVER = -1


@dataclass(frozen=True, eq=False)
class Folds:
    """The folds of a cross-validation that holds out `by` a recording, a load or other metadata.

    `codes` has each window's place in `names`, or `NEVER` if it always stays in training.
    `unscored` are the classes that stay, because nothing of them would be left to learn from. Only
    a tag that changes within a table's groups `splits_groups`.
    """

    by: str
    codes: Ints
    names: tuple[str, ...]
    unscored: tuple[str, ...]
    splits_groups: bool


def noun_for(by: str) -> str:
    return "recording" if by == "file" else by


def own_way(table: FeatureTable) -> str:
    """What holding out the independent measurements is called: `file`, `row` or the group."""
    if table.by_row:
        return "row"
    return "file" if table.nouns.group == "recording" else table.group or "file"


def _column_for(table: FeatureTable, by: str) -> str | None:
    """The metadata that `by` names, or None for the independent measurements."""
    names = table.attributes
    if by in names and (by != "file" or table.varies_within_files(by)):
        return by
    if by in ("file", own_way(table), table.group):
        # A table may name its files and be grouped by something else, or by nothing.
        files = filter(names_a_file, names)
        return next(files, None) if by == "file" and table.by_row else None
    alike = (name for name in names if name.casefold() == by.casefold())
    found = next(alike, None) or (load_heading(names) if load_heading([by]) else None)
    if not found and (speed_heading([by]) or "rpm" in words(by)):
        found = speed_heading(names)
    if found:
        return found
    if table.plan is not None:
        raise DataError(f"No recording states its {by}. Give it in a labels file.")
    ways = listed([own_way(table), *(name for name in names if name != "start_s")], 12)
    raise DataError(
        f"The table has no group or tag called {by}. {remedies.TAG}, or choose from {ways}."
    )


def folds_of(table: FeatureTable, by: str, seed: int = 0) -> Folds:
    if len(table.classes) < 2:
        raise DataError(
            table.nouns("A held-out score needs two classes or more. Label the recordings.")
        )
    if (column := _column_for(table, by)) is None:
        by, codes = own_way(table), table.run_codes
        firsts = table.windows.iloc[np.unique(codes, return_index=True)[1]]
        rows = [f"row {number + 1:.0f}" for number in firsts["start_s"]]
        names = rows if table.by_row else list(firsts["file"])
    else:
        groups = grouped(table, column).cat.remove_unused_categories()
        if UNKNOWN in groups.cat.categories:
            groups = groups.cat.remove_categories(UNKNOWN)
        codes, names = groups.cat.codes.to_numpy(np.intp), list(groups.cat.categories)
        if not table.varies_within_files(column):  # A run stays whole, in one of its groups.
            codes = pd.Series(codes).groupby(table.run_codes).transform("max").to_numpy()
    if len(names) > MOST_SINGLY:
        codes = _dealt(codes, table.class_codes, seed)
        names = [f"part {number + 1} of {N_DEALT}" for number in range(N_DEALT)]
    spans = pd.Series(codes).where(codes != NEVER).groupby(table.class_codes).nunique()
    lone = [code for code in range(len(table.classes)) if spans[code] < 2]
    if len(lone) == len(table.classes):
        noun = noun_for(by)
        raise DataError(
            f"No class has more than one {noun}, so none can be held out. "
            f"Add another {noun} of each class."
        )
    codes = np.where(np.isin(table.class_codes, lone), NEVER, codes)
    sides = pd.Series(codes).where(codes != NEVER).groupby(table.run_codes).nunique()
    unscored = tuple(table.classes[code] for code in lone)
    return Folds(by, codes, tuple(names), unscored, bool(sides.max() > 1))


def _dealt(groups: Ints, classes: Ints, seed: int) -> Ints:
    """Each window's fold. Groups are dealt class by class, to spread each class over the folds."""
    present, own = np.unique(groups), pd.Series(classes).groupby(groups).max()
    order = np.lexsort((np.random.default_rng(seed).random(len(present)), own))
    folds = np.argsort(order) % N_DEALT
    return np.where(groups == NEVER, NEVER, folds[np.searchsorted(present, groups)])


def ways_to_hold_out(table: FeatureTable) -> list[str]:
    """What can be held out: the recordings, `load`, `speed` or a tag, if a class has several."""
    if len(table.classes) < 2:
        return []

    def varies(units: pd.Series, known: Mask) -> bool:
        return units[known].groupby(table.class_codes[known]).nunique().max() > 1

    labelled, ways = table.class_codes >= 0, []
    load, count = load_heading(table.attributes), table.run_codes.max() + 1
    for attribute in varying_metadata(table):
        groups, way = grouped(table, attribute), "load" if attribute == load else attribute
        if attribute == "file" and not table.varies_within_files(attribute):
            continue
        most = count if table.by_row else len(table.metadata)
        another_name = way not in USUAL_WAYS and groups.nunique() == most
        if not another_name and varies(groups, labelled & (groups != UNKNOWN).to_numpy()):
            ways.append(way)
    own = [own_way(table)] * bool(varies(pd.Series(table.run_codes), labelled))
    ways.sort(key=lambda way: (*USUAL_WAYS, way).index(way))
    return list(dict.fromkeys(own + ways))
