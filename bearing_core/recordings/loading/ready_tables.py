"""From a sheet or a DataFrame to a table of features."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING

import numpy as np

from bearing_core import remedies
from bearing_core.arrays import Floats
from bearing_core.recordings.columns.table_roles import roles_in_words, roles_of
from bearing_core.recordings.limits import UnreadableError
from bearing_core.recordings.metadata.labels import unguarded
from bearing_core.recordings.metadata.names import spelled_alike
from bearing_core.recordings.options import NO_COLUMN, Layout
from bearing_core.recordings.recording import ReadyTable, Role
from bearing_core.recordings.sheet import Column, Sheet, as_label
from bearing_core.words import listed, printable

if TYPE_CHECKING:
    import pandas as pd

# How R, spreadsheets and databases write an empty cell. `none` may well be a class.
_MISSING = re.compile(r"#?N/?A|n/a|[nN]a[nN]|NULL|null|\?")
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|mean:?|average:?", re.IGNORECASE)


def ready_table(name: str, sheet: Sheet, layout: Layout, notes: list[str]) -> ReadyTable:
    """A sheet as a table of features, without totals or incomplete rows. It adds to `notes`."""
    roles = roles_of(sheet, layout)
    by_name = {printable(column.name): role for column, role in roles.items()}

    def having(role: Role) -> list[Column]:
        return [column for column in roles if roles[column] == role]

    if not (features := having("feature")):
        raise UnreadableError(
            f"None of its columns is a feature: {roles_in_words(by_name)}.",
            f"To cluster one of them, {remedies.SIGNAL}.",
        )
    if len({len(column.values) for column in roles if roles[column] != "ignored"}) > 1:
        raise UnreadableError(
            "It has no features of one length.", "Give a row a sample and a column a feature."
        )
    values = np.column_stack([column.values for column in features]).astype(np.float64)
    if n_totals := _count_totals(values, [c for c in roles if not c.numeric]):
        values = values[:-n_totals]
        notes.append(f"Rows excluded as totals or means of the others: {n_totals}.")
    rows = np.flatnonzero(np.isfinite(values).all(axis=1))
    gapped = listed(c.name for c in features if not np.isfinite(c.values[: len(values)]).all())
    if len(rows) < 3:
        raise UnreadableError(
            "It has fewer than 3 complete rows of features.",
            f"Fill in or ignore {gapped}." if gapped else "Add more rows.",
        )
    if gapped:
        notes.append(f"Rows excluded for a missing value in {gapped}: {len(values) - len(rows):,}.")

    def cells(column: Column) -> tuple[str | None, ...]:
        own = column.values[rows].tolist()
        # With every digit, so that results can be joined on it.
        return _texts(map(str, own) if column.name == "start_s" else own)

    labels, merged = spelled_alike(next(map(cells, having("label")), (None,) * len(rows)))
    notes += merged
    return ReadyTable(
        name,
        tuple(printable(column.name) for column in features),
        values[rows],
        tuple(labels),
        roles=by_name,
        rows=rows,
        groups=next(map(cells, having("group")), None),
        independent=layout.group == NO_COLUMN,
        tags={printable(column.name): cells(column) for column in having("tag")},
        units={printable(column.name): column.unit for column in having("tag") if column.unit},
    )


def _count_totals(values: Floats, texts: Iterable[Column]) -> int:
    """How many of the last rows are totals: called so, or the sum of all above."""
    words = [column.values for column in texts if len(column.values) == len(values)]

    def is_total(row: int) -> bool:
        called = (each for each in words if _TOTAL.fullmatch(str(each[row])))
        if any(each[row] not in each[:row] for each in called):
            return True
        sums = np.nansum(values[:row], axis=0)
        # A centred feature's sum, or a lone one's, may be met by chance.
        return len(sums) > 1 and bool(sums.all()) and np.allclose(values[row], sums, 1e-4, 0)

    return len([*takewhile(is_total, range(len(values) - 1, 3, -1))])


def layout_of(table: ReadyTable, given: Layout) -> Layout:
    """The layout that states every role as the table has it."""

    def having(role: Role) -> tuple[str, ...]:
        return tuple(name for name, own in table.roles.items() if own == role)

    return replace(
        given,
        kind="features",
        signals=having("feature"),
        label=next(iter(having("label")), NO_COLUMN),
        group=next(iter(having("group")), given.group),
        tags=having("tag"),
        ignore=having("ignored"),
    )


def _texts(cells: Iterable[object]) -> tuple[str | None, ...]:
    texts = map(as_label, cells)
    return tuple(unguarded(t) if t and not _MISSING.fullmatch(t) else None for t in texts)


def sheet_of_frame(frame: "pd.DataFrame") -> Sheet:
    """A DataFrame as a sheet. The levels of its index that have names are columns too."""
    if frame.empty:
        raise UnreadableError("It is empty.", "Give a row a sample and a column a feature.")
    levels = [name for name in frame.index.names if name is not None and name not in frame]
    columns = [(name, frame.index.get_level_values(name).to_series()) for name in levels]
    return Sheet([_column(*each) for each in [*columns, *frame.items()]], "DataFrame")


def _column(heading: object, cells: "pd.Series") -> Column:
    import pandas as pd

    parts = heading if isinstance(heading, tuple) else (heading,)
    name = " ".join(filter(None, map(str, parts))) or "unnamed"
    if cells.dtype.kind in "mM":
        return Column(name, cells.astype(str).to_numpy(object), clock=True)
    if cells.dtype == object:
        # Numbers that were held as objects. Written ones, such as the file `0001`, stay text.
        cells = pd.Series(cells.tolist()).convert_dtypes()
    if cells.dtype.kind in "biuf":
        return Column(name, cells.to_numpy(np.float64, na_value=np.nan))
    return Column(name, np.array([*map(_text, cells.astype(object).fillna(""))], dtype=object))


def _text(cell: object) -> str:
    return as_label(cell) or ""
