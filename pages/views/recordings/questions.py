"""What the reader is unsure of, asked once for all files of a shape."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from bearing_core.errors import SettingError
from bearing_core.projects.read_choices import with_answer
from bearing_core.recordings import (
    DATE_ORDERS,
    NO_COLUMN,
    SPEED_UNITS,
    TIME_UNITS,
    Layout,
    Question,
)
from bearing_core.recordings.metadata.provenance import ANSWER, EDIT, source_of
from bearing_core.recordings.options import ROLE_FIELDS
from bearing_core.words import counted, listed
from bearing_core.workflows.intake import queue_reload
from pages.views import current
from pages.views.notices import noticed
from pages.views.recordings.encoding import choose_encoding
from pages.views.text import plain

MOST_ASKED, MOST_REMARKS = 4, 4
KINDS = {
    "channels": "Channels, recorded together",
    "pieces": "Pieces of one signal",
    "recordings": "Separate recordings",
    "features": "Ready features, a row a sample",
}
DATES = {order: order.replace("-", " ").capitalize() for order in DATE_ORDERS}
FIELDS = (
    *("kind", "signals", "time", "time_unit", "label", "along", "fs", "sensitivity"),
    *("tach", "pulses", "speed_unit", "interleaved", "encoding", "dates"),
)
# Interleaved channels settle these.
OF_THE_COLUMNS = ("kind", "signals", "time", "time_unit", "label", "tach", "pulses")
# The roles of a table's columns have a place of their own.
OF_A_TABLE = ("kind", "along", "encoding")


def show_open(role: str) -> None:
    asked = [question for question in current.files(role).layouts if question.asks]
    for question in asked[:MOST_ASKED]:
        _form(role, question)
    if len(asked) > MOST_ASKED:
        st.caption(f"After these: {counted(len(asked) - MOST_ASKED, 'more question')}.")


def show_settled(role: str) -> None:
    """The form for changing how files were read, where nothing was asked."""
    files = current.files(role)
    settled = {question.shape: question for question in files.layouts if not question.asks}
    if not settled:
        return
    with st.expander("How the files were read", icon=":material/table_view:"):
        shape = next(iter(settled))
        if len(settled) > 1:
            shape = st.selectbox(
                "Files of one shape", settled, format_func=lambda key: listed(settled[key].files)
            )
        _form(role, settled[shape])


def _form(role: str, question: Question) -> None:
    files = current.files(role)
    earlier = files.options.answer_to(question)
    shown = earlier.over(question.proposed)
    if "fs" in question.asks:
        rates = [
            each.fs for each in files.all_recordings if source_of(each, "fs") in (ANSWER, EDIT)
        ]
        shown = replace(shown, fs=rates[-1] if rates else None)
    # A form is made anew whenever the layout that it shows has changed.
    key = f"answer_{role}_{question.shape}_{hash(shown)}"
    asked = list(question.asks)
    asked += ["fs"] * ("time_unit" in asked and "fs" not in asked)
    others = [name for name in FIELDS if name not in asked and _applies(name, question, shown)]
    with st.form(key, border=bool(asked)):
        choices, preview = st.columns(2, gap="medium")
        rows = question.preview.map(_cell)
        preview.dataframe(rows, width="content", height=205, hide_index=True, row_height=28)
        with choices, st.container(gap="xsmall"):
            for words in question.asks.values():
                st.markdown(f":orange[:material/help:] **{plain(words)}**")
            st.caption(f"{counted(len(question.files), 'file')}: {plain(listed(question.files))}")
            if question.remarks:
                st.caption(plain(" ".join(question.remarks[:MOST_REMARKS])))
            _fields(asked or others, question, shown, key)
            if asked:
                with st.expander("Other choices", type="compact"):
                    _fields(others, question, shown, key)
            with st.container(horizontal=True):
                st.form_submit_button(
                    "Read them this way",
                    type="primary" if asked else "secondary",
                    on_click=_answer,
                    args=(role, question, earlier, shown, key),
                )
                if earlier != Layout():
                    st.form_submit_button(
                        "Forget my answer",
                        type="tertiary",
                        on_click=_queue,
                        args=(role, question, Layout()),
                    )


def _applies(name: str, question: Question, shown: Layout) -> bool:
    if shown.kind == "features" and name not in OF_A_TABLE:
        return False
    if (shown.interleaved or 1) > 1 and name in OF_THE_COLUMNS:
        return False
    if name in {"encoding", "dates", "speed_unit"}:
        return getattr(shown, name) is not None
    if name in {"tach", "pulses"}:
        return len(question.numeric_columns) > 1 and (name == "tach" or not shown.speed_unit)
    return True


def _cell(value: object) -> str:
    return f"{value:.8g}".replace("nan", "") if isinstance(value, float) else str(value)[:80]


def _fields(names: list[str], question: Question, shown: Layout, key: str) -> None:
    with st.container(horizontal=True):
        for name in names:
            _field(name, question, getattr(shown, name), f"{key}_{name}")


def _field(name: str, question: Question, value: Any, key: str) -> None:
    numeric = _columns(question.numeric_columns)
    choices = {
        "kind": ("The columns are", KINDS),
        "time": ("Time column", numeric),
        "time_unit": ("Unit of time", {unit: unit for unit in TIME_UNITS}),
        "label": ("Label column", _columns(question.columns)),
        "along": ("Each signal runs", {"columns": "Down a column", "rows": "Along a row"}),
        "tach": ("Tachometer or speed column", numeric),
        "speed_unit": ("Unit of speed", {unit: unit for unit in SPEED_UNITS}),
        "dates": ("Order in dates", DATES),
    }
    number = partial(st.number_input, value=value, key=key, width=240)
    if name in choices:
        label, options = choices[name]
        options = options if value is None else {value: value, **options}
        st.selectbox(
            label, options, None if value is None else 0, options.__getitem__, key=key, width=240
        )
    elif name == "signals":
        signals = list(dict.fromkeys([*question.numeric_columns, *(value or ())]))
        st.multiselect("Signals", signals, value, key=key, width=495)
    elif name == "encoding":
        choose_encoding("Text encoding", value, key, width=240)
    elif name == "pulses":
        number("Pulses a turn", 1, placeholder="such as 1")
    elif name == "interleaved":
        count = value or (1 if name in question.asks else None)
        number("Interleaved channels", 1, value=count, placeholder="3 for x, y, z, x, y, z")
    elif name == "sensitivity":
        number("Sensitivity (mV/g)", format="%g", placeholder="for signals in volts")
    else:
        hint = "such as 25600" if "fs" in question.asks else "as the files say"
        number("Sampling rate (Hz)", format="%g", placeholder=hint)


def _columns(names: tuple[str, ...]) -> dict[str, str]:
    return {NO_COLUMN: "None", **{name: name for name in names}}


def _answer(role: str, question: Question, earlier: Layout, shown: Layout, key: str) -> None:
    """Queue the form's answer. Only what was asked or changed is fixed, and the rest follows."""
    given = {name: st.session_state.get(f"{key}_{name}", getattr(shown, name)) for name in FIELDS}
    given["signals"] = tuple(given["signals"] or ()) or None
    asked = () if (given["interleaved"] or 1) > (shown.interleaved or 1) else question.asks
    chosen = {
        name: value
        for name, value in given.items()
        if name in asked or value != getattr(shown, name)
    }
    with noticed():
        answer = replace(earlier, **chosen)
        if answer == earlier and question.asks:
            raise SettingError(f"Fill in the answer first: {' '.join(question.asks.values())}")
        if shown.kind == "features" and (answer.kind or shown.kind) != "features":
            answer = replace(answer, **dict.fromkeys(ROLE_FIELDS))
        if "along" in chosen and answer.along != shown.along:
            # The other choices name columns that are rows now.
            answer = replace(answer, **dict.fromkeys((*ROLE_FIELDS, "time", "time_unit", "tach")))
        _queue(role, question, answer)


def _queue(role: str, question: Question, answer: Layout) -> None:
    queue_reload(current.session(), "the answer", with_answer, question, answer, role=role)
