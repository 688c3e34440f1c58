"""The controls for a machine's baseline, its repairs and its class."""

from collections.abc import Callable

import streamlit as st

from bearing_core.errors import DataError
from bearing_core.session.project import Project
from bearing_core.trend import MACHINE_CLASSES, Trend
from bearing_core.workflows import plant
from pages.views.text import plain


def show(project: Project, trend: Trend) -> None:
    popover = st.popover("Baseline, repairs and class", icon=":material/build:", key="upkeep")
    with popover.container(width=330):
        _baseline(project, trend)
        _repairs(project, trend)
        _machine_class(project, trend)


def _key(name: str, project: Project, trend: Trend, shown: object) -> str:
    """A widget's key, which changes with what it shows, so that it follows Undo and other tabs."""
    return f"{name}-{project.id}-{trend.machine}-{len(trend.rows)}-{shown}"


def _change(edit: Callable[..., None], project: Project, trend: Trend, value: object) -> None:
    st.query_params["machine"] = trend.machine  # It stays open, though its rank may change.
    edit(project, trend, value)


def _baseline(project: Project, trend: Trend) -> None:
    life = trend.last_life
    if len(life) < 2:
        return
    start, stop = trend.baseline or (life.start, life.stop)
    refusal = st.session_state.pop("baseline-refusal", None)
    key = _key("baseline", project, trend, (life, start, stop, st.session_state.get("refusals")))

    def move() -> None:
        try:
            _change(plant.move_baseline, project, trend, st.session_state[key])
        except DataError as error:
            st.session_state["baseline-refusal"] = error
            st.session_state["refusals"] = st.session_state.get("refusals", 0) + 1

    st.select_slider(
        "Baseline",
        life,
        (start, stop - 1),
        lambda place: plain(f"#{place + 1} {trend.when(place) if trend.dated else ''}"),
        key,
        "The readings in which the machine was sound. All others are judged against them.",
        move,
    )
    if refusal:
        st.warning(plain(refusal))
    if plant.has_moved_baseline(project, trend):
        st.button(
            "Use the automatic baseline",
            type="tertiary",
            on_click=_change,
            args=(plant.move_baseline, project, trend, None),
        )


def _repairs(project: Project, trend: Trend) -> None:
    key = _key("repairs", project, trend, trend.repairs)
    st.multiselect(
        "Repaired after",
        range(len(trend.rows), 0, -1),
        trend.repairs,
        lambda place: f"#{place} {trend.when(place - 1)}",
        key,
        "The last reading before each repair. A repair ends any alert and starts a new baseline.",
        lambda: _change(plant.mark_repairs, project, trend, st.session_state[key]),
        placeholder="No repair",
        select_all=False,
    )


def _machine_class(project: Project, trend: Trend) -> None:
    names = [None, *MACHINE_CLASSES]
    own = next(name for name in names if MACHINE_CLASSES.get(name or "") == trend.machine_class)
    key = _key("class", project, trend, own)
    has_velocity = trend.rows["velocity_mm_s"].notna().any()
    st.selectbox(
        "Machine class",
        names,
        names.index(own),
        lambda name: MACHINE_CLASSES[name].title if name else "Not given",
        key,
        "Gives the ISO 10816-3 zone of the velocity. Zone C is an alert, and zone D danger.",
        lambda: _change(plant.set_machine_class, project, trend, st.session_state[key]),
        disabled=not has_velocity,
    )
    if not has_velocity:
        st.caption("Zones need a velocity, and so a channel whose unit is known, such as g.")
