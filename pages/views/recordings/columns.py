"""The role of each column in a table of features, to see and to change."""

from collections.abc import Callable, Sequence

import streamlit as st

from bearing_core.features import FeatureTable
from bearing_core.projects.read_choices import with_roles, with_rows_independent
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.recordings import ReadyTable
from bearing_core.recordings.recording import ROLES, Role
from bearing_core.words import counted
from bearing_core.workflows.intake import queue_reload
from pages.views import current
from pages.views.text import plain

MOST_SHOWN = 16
HELP = (
    "A **feature** is clustered. The **label** is a row's class. Rows of one **group**, such as "
    "the windows of a file, are alike, and are held out together. A **tag**, such as the load, "
    "can colour the map, filter it and be held out. An **ignored** column takes no part."
)


def show(tables: Sequence[ReadyTable], data: FeatureTable) -> None:
    roles = {name: role for table in tables for name, role in table.roles.items()}
    st.subheader("Columns", anchor=False, help=HELP)
    st.caption(plain(_independence(data)))
    if len(tables) > 1 and "group" not in roles.values():
        st.toggle(
            "Rows are independent",
            data.by_row,
            key=f"independent_{data.by_row}_{st.session_state.get('roles changed', 0)}",
            on_change=_queue,
            args=("the grouping of rows", with_rows_independent, not data.by_row),
        )
    # In a wide table, the few columns that are no features come first.
    names = list(roles)
    if len(names) > MOST_SHOWN:
        names.sort(key=lambda name: roles[name] == "feature")
    n_shown = max(MOST_SHOWN // 2, sum(role != "feature" for role in roles.values()))
    shown = names if len(names) <= MOST_SHOWN else names[: min(n_shown, 4 * MOST_SHOWN)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name in shown:
            _choice(name, roles[name])
        if rest := names[len(shown) :]:
            label = counted(len(rest), "more column")
            other = st.selectbox(label, rest, None, placeholder="Choose one to change", width=240)
            if other:
                _choice(other, roles[other])


def _choice(name: str, role: Role) -> None:
    # A new widget whenever the role has changed, here or elsewhere, or a change was refused.
    key = f"role_{name}_{role}_{st.session_state.get('roles changed', 0)}"
    st.selectbox(
        plain(name) if role == "feature" else f"**{plain(name)}**",
        ROLES,
        ROLES.index(role),
        str.capitalize,
        key=key,
        on_change=_change,
        args=(name, key),
        width=145,
    )


def _change(name: str, key: str) -> None:
    _queue(f"the role of {name}", with_roles, {name: st.session_state[key]})


def _queue(about: str, change: Callable[..., RecordingSet], value: object) -> None:
    st.session_state["roles changed"] = st.session_state.get("roles changed", 0) + 1
    queue_reload(current.session(), about, change, value)


def _independence(data: FeatureTable) -> str:
    if data.by_row:
        return (
            "Rows are taken as independent. If several were cut from one measurement, make the "
            "column that names it the group."
        )
    what = f"“{data.group}”" if data.group else "table"
    return (
        f"The rows of one {what} are alike, so stability and held-out scores keep them together: "
        f"{counted(len(data.metadata), 'group')}."
    )
