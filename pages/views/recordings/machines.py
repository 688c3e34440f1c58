"""The project's machines: which recordings are whose, and renaming or merging them."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd
import streamlit as st

from bearing_core.recordings import Recording
from bearing_core.recordings.metadata.machines import by_machine
from bearing_core.recordings.metadata.provenance import UNDECIDED, source_of
from bearing_core.trend import MACHINE_CLASSES
from bearing_core.words import counted, listed
from pages.views import current
from pages.views.notices import noticed
from pages.views.recordings.table import ROW_HEIGHT, bearing_name
from pages.views.text import plain

MOST_ASKED, MOST_ROWS = 3, 8


def ask(recordings: Sequence[Recording]) -> None:
    """Ask which machine a file is of, where there are machines and its name shows none."""
    if not (machines := [*current.files().machine_ids]):
        return
    by_folder = defaultdict(list)
    for each in recordings:
        if source_of(each, "machine") == UNDECIDED:
            by_folder[each.name.rpartition("/")[0]].append(each.name)
    for names in list(by_folder.values())[:MOST_ASKED]:
        _question(names, machines)


def _question(names: list[str], machines: list[str]) -> None:
    key, one = f"whose_{current.project().id}_{hash(tuple(names))}", len(names) == 1

    def assign(machine: str | None) -> None:
        with noticed():
            current.project().edit_metadata({name: {"machine": machine} for name in names})

    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(
            f":blue[:material/help:] Which machine {'is' if one else 'are'} "
            f"**{plain(listed(names))}** from? Until you say, "
            + ("it is judged alone." if one else "each is judged alone. The table takes one each."),
            width="stretch",
        )
        st.selectbox(
            "Machine",
            machines,
            None,
            key=key,
            on_change=lambda: assign(st.session_state[key]),
            placeholder="Choose, or type a name",
            label_visibility="collapsed",
            accept_new_options=True,
            width=230,
        )
        st.button("Not known", key=f"{key}_unknown", on_click=assign, args=(None,))


def show(recordings: Sequence[Recording]) -> None:
    if not (machines := by_machine(each for each in recordings if each.machine)):
        return
    with st.expander(
        counted(len(machines), "machine"),
        icon=":material/precision_manufacturing:",
        key="machines_panel",
    ):
        rows = pd.DataFrame([_row(name, own) for name, own in machines.items()])
        st.dataframe(
            rows.dropna(axis="columns", how="all"),
            width="content",
            height=38 + ROW_HEIGHT * min(len(rows), MOST_ROWS),
            hide_index=True,
            row_height=ROW_HEIGHT,
            placeholder="–",
            key=f"machines_{hash(rows.to_csv())}",  # or the columns keep their widths
        )
        _renaming(list(machines))
        st.caption(
            "Give a machine another's name to merge the two. To move recordings to a machine, "
            "edit them in the table. Its class and repairs are set on Trend."
        )


def _row(name: str, recordings: Sequence[Recording]) -> dict[str, object]:
    machine = current.project().machine(name)
    bearings = dict.fromkeys(bearing_name(each.orders) for each in recordings if each.orders)
    last = max(filter(None, (each.conditions.moment for each in recordings)), default=None)
    known_class = MACHINE_CLASSES.get(machine.machine_class or "")
    return {
        "Machine": name,
        "Recordings": len(recordings),
        "Points": listed(sorted({each.point for each in recordings if each.point})) or None,
        "Last measured": last and f"{last:%Y-%m-%d}",
        "Bearing": listed(bearings, 2) or None,
        "Class": known_class and known_class.title,
        "Repairs": len(machine.repairs) or None,
    }


def _renaming(machines: list[str]) -> None:
    key = f"rename_{current.project().id}_{hash(tuple(machines))}"

    def rename() -> None:
        with noticed():
            chosen, name = st.session_state[f"{key}_from"], st.session_state[f"{key}_to"]
            current.project().rename_machine(chosen, name or "")

    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox("Machine", machines, key=f"{key}_from", width=230)
        st.selectbox(
            "New name",
            machines,
            None,
            key=f"{key}_to",
            placeholder="Type a name, or choose",
            accept_new_options=True,
            width=230,
        )
        st.form_submit_button("Rename or merge", on_click=rename)
