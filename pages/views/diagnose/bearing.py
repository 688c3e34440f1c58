"""Giving the bearing, the speed and the machine's other frequencies, for all recordings or some."""

import re
from collections.abc import Sequence
from typing import Any

import streamlit as st

from bearing_core.bearings import OtherFrequency
from bearing_core.errors import BearingLensError
from bearing_core.projects.edits import AS_READ
from bearing_core.recordings import Recording
from bearing_core.words import counted
from pages.views import current
from pages.views.diagnose import bearing_choice
from pages.views.text import plain

TITLE = "Bearing and speed"
WIDTH = 500


def show(role: str, recordings: Sequence[Recording]) -> None:
    """The recordings' bearing and speed in a line, beside a popover to change them."""
    lacking = sum(each.orders is None for each in recordings)
    # A new key closes the popover and empties the form, so that nothing is given twice.
    key = f"{role}-machine-{st.session_state.get(f'{role}-uses', 0)}"
    kind: Any = "primary" if lacking == len(recordings) else "secondary"
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        with (
            st.popover(TITLE, icon=":material/settings:", type=kind, key=key),
            st.container(width=WIDTH),
        ):
            _form(role, key)
        st.caption(_known(recordings, lacking))


def _known(recordings: Sequence[Recording], lacking: int) -> str:
    bearings = {each.orders for each in recordings if each.orders}
    speeds = [each.rpm for each in recordings if each.rpm]
    words = ["Give the bearing, and the damaged part is named"]
    if bearings:
        several = counted(len(bearings), "bearing")
        words = [bearings.pop().in_words if len(bearings) == 1 else several]
        words += [f":orange[not known for {counted(lacking, 'recording')}]"] * bool(lacking)
    if speeds:
        ends = dict.fromkeys(f"{end:,.0f}" for end in (min(speeds), max(speeds)))
        words.append(f"{'–'.join(ends)} rpm")
    return " · ".join(words)


def _form(role: str, key: str) -> None:
    """The form. Every control is drawn whatever the others hold, so that none loses its value."""
    project = current.project()
    files = project.files_in(role)
    choice = bearing_choice.choose(key)
    listed = {", ".join(map(str, each.other_frequencies)) for each in files.recordings}
    shown = listed.pop() if len(listed) == 1 else ""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rpm = st.number_input(
            "Shaft speed (rpm)",
            value=None,
            step=10.0,
            format="%g",
            placeholder="As it is" if any(r.rpm for r in files.recordings) else "Not known",
            help="It may be 12% off. The Recordings page has a table with a speed for each.",
            key=f"{key}-rpm",
            width=170,
        )
        others = st.text_input(
            "The machine's other frequencies",
            shown,
            placeholder="belt = 0.42x, vanes = 7x, mesh = 1200 Hz",
            help="In multiples of the shaft speed or in hertz. They are marked in the spectrum, "
            "and never taken for a fault.",
            key=f"{key}-others-{shown}",
        )
    groups = _groups(files.recordings)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    picked = row.multiselect("For", groups, placeholder="All recordings", key=f"{key}-for")
    chosen = [name for each in picked for name in groups[each]]
    chosen = chosen or [each.name for each in files.recordings]
    # Never disabled: a number that is still being typed arrives with this click.
    using = row.button("Use these", type="primary", key=f"{key}-use") and not choice.refused
    typed = [name for name in chosen if "rpm" in files.edits.get(name, {})]
    label = f"Take back the speed given for {counted(len(typed), 'recording')}"
    taking_back = bool(typed) and st.button(label, icon=":material/undo:", type="tertiary")
    if not (using or taking_back):
        return
    try:
        if taking_back:
            project.edit_metadata({name: {"rpm": AS_READ} for name in typed}, role)
        else:
            values: dict[str, Any] = {"orders": choice.orders, "rpm": rpm}
            if others != shown:
                parts = filter(str.strip, re.split(r";|,(?!\d)", others))
                values["other_frequencies"] = tuple(map(OtherFrequency.parse, parts))
            choice.keep()
            if values := {name: value for name, value in values.items() if value is not None}:
                project.edit_metadata(dict.fromkeys(chosen, values), role)
    except BearingLensError as error:
        st.error(plain(error))
        return
    st.session_state[f"{role}-uses"] = st.session_state.get(f"{role}-uses", 0) + 1
    st.rerun()


def _groups(recordings: Sequence[Recording]) -> dict[str, list[str]]:
    """The recordings of each machine, if there are several, and then each by itself."""
    machines: dict[str, list[str]] = {}
    for each in recordings:
        if each.machine:
            machines.setdefault(f"All of {each.machine}", []).append(each.name)
    single = {each.name: [each.name] for each in recordings}
    return machines | single if len(machines) > 1 else single
