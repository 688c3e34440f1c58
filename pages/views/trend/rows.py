"""A table whose rows open by a press or by keyboard, which those of `st.dataframe` do not."""

from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

import streamlit as st

from bearing_core.arrays import digest_of
from bearing_core.figures.status import LOOKS
from pages.views.text import plain

_PAGE = 25
_ROW_PX, _MOST_SHOWN = 40, 6
# The names' column is as wide as the longest needs, within these.
_NAME_PX, _LETTER_PX = (150, 400), 8


class TableRow(NamedTuple):
    """A row's name and its `cells` in HTML. `id` tells rows of one name apart."""

    id: str
    name: str
    cells: Sequence[str]


def status_cell(status: str) -> str:
    look = LOOKS[status]
    return f'<b><span style="color: {look.colour}">{look.symbol}</span> {status}</b>'


def text_cell(text: str) -> str:
    """A cell of text, cut to two lines until its row is open."""
    return f'<span class="trend-text">{escape(text)}</span>'


def show_rows(
    kind: str,
    headings: Sequence[str],
    count: int,
    row_at: Callable[[int], TableRow],
    on_open: Callable[[int], None],
    opened: int | None = None,
) -> None:
    """Show one page of a table. `kind` names its columns' widths in the style sheet."""
    table, pages = st.container(gap=None), -(-count // _PAGE)
    page = 1
    if pages > 1:
        page = st.pagination(pages, default=(opened or 0) // _PAGE + 1, key=f"{kind}-{pages}")
    places = range(count)[(page - 1) * _PAGE : page * _PAGE]
    shown = {place: row_at(place) for place in places}
    longest = max((len(row.name) for row in shown.values()), default=0)
    name_px = min(max(_NAME_PX[0], _LETTER_PX * longest), _NAME_PX[1])
    with table, st.container(horizontal=True, key=f"trend-head-{kind}", wrap=False):
        st.html(escape(headings[0]), width=name_px)
        _cells(kind, [escape(each) for each in headings[1:]])
    scrolls = len(places) > _MOST_SHOWN
    height = round(_ROW_PX * (_MOST_SHOWN + 0.5))
    with table, st.container(gap=None, border=False, height=height if scrolls else "content"):
        for place, row in shown.items():
            # The key outlasts a change of rank, and so the keyboard's focus does too.
            key = f"trend-row-{kind}-{digest_of(row.id)}"
            with st.container(horizontal=True, vertical_alignment="center", key=key, wrap=False):
                st.button(
                    plain(row.name),
                    f"open-{key}",
                    on_click=on_open,
                    args=(place,),
                    type="tertiary",
                    width=name_px,
                )
                _cells(kind + " trend-open" * (place == opened), row.cells)


def _cells(classes: str, cells: Sequence[str]) -> None:
    inside = "".join(f"<span>{cell}</span>" for cell in cells)
    st.html(f'<div class="trend-cells trend-{classes}">{inside}</div>')
