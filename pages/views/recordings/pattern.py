"""Metadata from the files' names, by a pattern that is previewed as it is typed."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from bearing_core.errors import SettingError
from bearing_core.projects.read_choices import with_pattern
from bearing_core.recordings.metadata.patterns import TITLES, Pattern, previewed
from bearing_core.words import counted
from bearing_core.workflows.intake import queue_reload
from pages.views import current
from pages.views.text import plain

ROW_HEIGHT, MOST_ROWS = 28, 7
HOW = (
    "Write `{label}`, `{rpm}`, `{machine}`, `{point}`, `{time}` and `{run}` where they stand in a "
    "name or a folder. Any other `{field}` becomes a tag, and `*` passes over any text. "
    "It overrules folders, and a labels file overrules it."
)


def show() -> None:
    files = current.files()
    if names := files.names_of_files:
        title = "Labels and speeds from file names"
        with st.expander(title, icon=":material/data_object:", key="pattern_panel"):
            _editor(names, files.options.pattern or "")


@st.fragment
def _editor(names: Sequence[str], in_use: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = st.text_input(
            "Pattern",
            in_use,
            max_chars=200,
            key=f"pattern_{current.project().id}_{in_use}",
            placeholder="such as {label}_{rpm}_{run}",
            live=True,
            width=480,
        ).strip()
        rows, problem = pd.DataFrame({"file": names}), ""
        try:
            rows = previewed(Pattern(text), names) if text else rows
        except SettingError as error:
            problem = str(error)
        fitting = int(rows.drop(columns="file").notna().any(axis=1).sum())
        # Never disabled, since a click may come before the last key has been previewed.
        if st.button(
            "Use this pattern", type="primary" if fitting and text != in_use else "secondary"
        ):
            if fitting:
                _use(text)
            problem = problem or ("" if text else "Type a pattern first.")
        if in_use and st.button("Stop using it", type="tertiary"):
            _use(None)
    if problem:
        st.markdown(f":orange[:material/warning:] {plain(problem)}")
    elif text:
        mark = (
            ":green[:material/check:]" if fitting == len(names) else ":orange[:material/warning:]"
        )
        state = " It is in use." * (text == in_use)
        st.markdown(f"{mark} It fits {fitting:,} of {counted(len(names), 'file')}.{state}")
    else:
        st.markdown("No pattern is in use.")
    st.dataframe(
        rows,
        width="content",
        height=38 + ROW_HEIGHT * min(len(rows), MOST_ROWS),
        hide_index=True,
        row_height=ROW_HEIGHT,
        placeholder="–",
        column_config={"file": "File", **TITLES},
    )
    st.caption(HOW)


def _use(text: str | None) -> None:
    queue_reload(current.session(), "the pattern", with_pattern, text)
    st.rerun()
