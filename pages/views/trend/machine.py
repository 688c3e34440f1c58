"""One machine: its levels, its spectra, its states and its readings."""

from collections.abc import Callable

import streamlit as st

from bearing_core.errors import BearingLensError
from bearing_core.figures.diagnosis import map_figure
from bearing_core.figures.status import LOOKS
from bearing_core.figures.trend import (
    LEVELS,
    add_path,
    levels_figure,
    memberships_figure,
    waterfall_figure,
)
from bearing_core.session.project import Project
from bearing_core.trend import Trend
from bearing_core.trend.series import Series
from bearing_core.workflows.life_states import life_states
from pages.views import frame, signal_link
from pages.views.text import plain
from pages.views.trend import upkeep
from pages.views.trend.rows import TableRow, show_rows, status_cell, text_cell

_HEIGHT = 255
_MOST_NOTES = 4
_HEADINGS = "Reading", "Status", "Rise", "mm/s (zone)", "Peak g", "Reason"


def show(project: Project, trend: Trend) -> None:
    if trend.order_note:
        st.info(plain(trend.order_note), icon=":material/schedule:")
    since = f" {plain(trend.since_words)}".rstrip()
    st.markdown(
        f"**{plain(trend.machine)}** &nbsp;{_badge(trend.status)}{since}. "
        f"{plain(trend.reason)} **{plain(trend.standing.action)}**"
    )
    series = _series(project, trend)
    own, key = trend.only(series), f"{project.id}-{trend.machine}-{series.name}-{len(trend.rows)}"
    views: dict[str, Callable[[], None]] = {
        "Levels": lambda: _levels(project, trend, own, key),
        "Spectra": lambda: _spectra(own),
        "States": lambda: _states(project, own),
        "Readings": lambda: _readings(own, key),
    }
    tabs = st.tabs(list(views), key="view", on_change="rerun", bind="query-params")
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                view()
    for note in [each for each in trend.notes if each != trend.order_note][-_MOST_NOTES:]:
        st.caption(plain(note))


def _badge(status: str) -> str:
    look = LOOKS[status]
    return f':color[{look.symbol}]{{foreground="{look.colour}"}} **{status}**'


def _series(project: Project, trend: Trend) -> Series:
    """The measuring point that is open: at first, the worst."""
    every = trend.history.series
    if len(every) == 1:
        return every[0]

    def label(number: int) -> str:
        status, name = trend.status_at(every[number]), every[number].name or "dated readings"
        return f"{LOOKS[status].symbol} {name}: {status}"

    choice = st.selectbox(
        "Measuring point or series",
        range(len(every)),
        every.index(trend.worst),
        label,
        f"series-{project.id}-{trend.machine}-{len(every)}",
        label_visibility="collapsed",
        width=320,
    )
    return every[choice]


def _levels(project: Project, machine: Trend, trend: Trend, key: str) -> None:
    """The level chart of the open point's `trend`, beside the reading that is chosen."""
    left, right = st.columns([5, 2], gap="medium")
    rows = trend.rows
    with right:
        measured = [name for name in LEVELS if name == "rise_db" or rows[name].notna().any()]
        # With no baseline there is no rise, so it opens on a level that there is.
        level = next((name for name in measured if rows[name].notna().any()), "rise_db")
        if len(measured) > 1:
            level = st.segmented_control(
                "Level",
                measured,
                default=level,
                required=True,
                format_func=LEVELS.__getitem__,
                label_visibility="collapsed",
            )
        place = st.selectbox(
            "Reading",
            range(len(rows) - 1, -1, -1),
            format_func=trend.when,
            key=f"reading-{key}",
            label_visibility="collapsed",
        )
        _reading(trend, place)
        upkeep.show(project, machine)

    def open_picked() -> None:
        # A click can arrive after another tab has taken the chart's place.
        chart = st.session_state.get(f"levels-{key}")
        for point in chart.selection.points if chart else ():
            if "customdata" in point:
                st.session_state[f"reading-{key}"] = point["customdata"]

    with left:
        frame.chart(
            levels_figure(trend, level, _HEIGHT, place if place < len(rows) - 1 else None),
            of=trend,
            key=f"levels-{key}",
            on_select=open_picked,
            selection_mode="points",
        )


def _reading(trend: Trend, place: int) -> None:
    row = trend.rows.iloc[place]
    levels = [
        _badge(row.status),
        f"{row.velocity_mm_s:.3g} mm/s" if row.velocity_mm_s >= 0 else "",
        f"ISO zone {row.zone}" if row.zone else "",
        f"{row.peak_g:.3g} g peak" if row.peak_g >= 0 else "",
    ]
    said = place == len(trend.rows) - 1 and row.reason in trend.reason
    st.markdown(" · ".join(filter(None, levels)) + ("" if said else f"  \n{plain(row.reason)}"))
    signal_link.button(trend.history.recordings[place])


def _spectra(trend: Trend) -> None:
    names = [channel.name for channel in trend.channels]
    if not names:
        st.info("This machine has no channel to show.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        change = st.toggle(
            "Change from the baseline",
            disabled=not trend.baseline_places,
            help="Each spectrum less the baseline's median spectrum.",
        )
        channel = names[0]
        if len(names) > 1:
            channel = st.selectbox("Channel", names, label_visibility="collapsed", width=220)
    change = change and bool(trend.baseline_places)
    frame.chart(
        waterfall_figure(trend, names.index(channel), _HEIGHT, change=change),
        of=trend,
        key="spectra",
    )


def _states(project: Project, trend: Trend) -> None:
    try:
        with frame.progress() as report:
            life = life_states(project, trend, report)
    except BearingLensError as error:
        st.info(f"There are no states to show. {plain(error)}")
        return
    left, right = st.columns([3, 2], gap="medium")
    with left:
        figure = memberships_figure(trend, life.placements, life.names, life.slots, _HEIGHT)
        frame.chart(figure, of=life.analysis, key="memberships")
    with right:
        figure = add_path(map_figure(life.analysis, life.slots, _HEIGHT), trend, life.placements)
        frame.chart(figure, of=life.analysis, key="path")
    fitted = (
        "as on Tune" if life.as_on_tune else "for this machine alone, with the settings on Tune"
    )
    st.caption(
        f"{life.analysis.settings.method.title}, {fitted}. The states use all the readings, and "
        "play no part in a status."
    )


def _readings(trend: Trend, key: str) -> None:
    last = len(trend.rows) - 1

    def row_at(number: int) -> TableRow:
        row = trend.rows.iloc[last - number]
        cells = [
            status_cell(row.status),
            _number(10 ** (row.rise_db / 20), "×"),
            _number(row.velocity_mm_s, f" ({row.zone})" if row.zone else ""),
            _number(row.peak_g),
            text_cell(row.reason),
        ]
        return TableRow(f"{row.name} {row.file}", trend.when(last - number), cells)

    def open_reading(number: int) -> None:
        st.session_state[f"reading-{key}"], st.session_state["view"] = last - number, "Levels"

    show_rows("readings", _HEADINGS, last + 1, row_at, open_reading)


def _number(value: float, ending: str = "") -> str:
    return f"{value:,.2f}{ending}" if value >= 0 else ""
