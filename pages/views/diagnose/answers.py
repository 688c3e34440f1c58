"""The answer: what is wrong with each machine or recording, and what to do. Worst first."""

from functools import partial

import streamlit as st

from bearing_core.analysis.diagnosing import Diagnosis, doubt_words, velocity_words
from bearing_core.export.spreadsheets import csv_bytes
from bearing_core.figures.status import LOOKS
from bearing_core.session.project import Project
from bearing_core.storage import ASSETS
from bearing_core.trend import Standing
from bearing_core.words import counted
from bearing_core.workflows import diagnoses, plant
from pages.views import frame
from pages.views.diagnose import address, bearing, evidence
from pages.views.live_view import live_view
from pages.views.recordings import saved_signals
from pages.views.text import plain

OPEN = "open"
LIST_PX = 560


def show(project: Project) -> None:
    if not project.all_recordings:
        saved_signals.ask_for_files()
        return
    st.html(ASSETS / "diagnose" / "page.css")
    heading = st.container(horizontal=True, vertical_alignment="center")
    with heading:
        title = st.empty()
        title.subheader("Looking for faults…", anchor=False)
        if project.recordings and project.files_in(project.signals_role).recordings:
            bearing.show(project.signals_role, list(project.recordings.values()))
    with (waiting := st.empty()), frame.progress() as report:
        early = diagnoses.first_look(project, report)
        diagnosis = early or diagnoses.diagnosis_of(project, report)
    so_far = f"The first {len(diagnosis.rows):,} of {len(plant.own_readings(project)):,} recordings"
    title.subheader(so_far if early else plain(diagnosis.headline), anchor=False)
    rows = {each.name: each for each in diagnosis.rows}
    opened = rows.get(address.recalled(OPEN) or "") if len(rows) > 1 else diagnosis.rows[0]
    with st.container(horizontal=True, gap="medium", key="answers"):
        with st.container(key="answer-list", width=LIST_PX if opened else "stretch"):
            _table(project, diagnosis, opened)
            if not early:
                _footer(project, diagnosis)
        if opened:
            with st.container(key="answer-evidence", gap="xsmall"):
                _details(diagnosis, opened)
    if project.kind == "analysis" and project.saved_names - project.recordings.keys():
        saved_signals.ask_for_files()
    if early:
        with waiting, frame.progress() as report:
            diagnoses.diagnosis_of(project, report)
        st.rerun()


def _table(project: Project, diagnosis: Diagnosis, opened: Standing | None) -> None:
    series = {each.machine: each for each in diagnosis.trends if each.is_series}
    machines = {each.machine for each in project.all_recordings} - {None}

    def row(each: Standing) -> dict[str, str]:
        detail = each.machine if len(machines) > 1 and each.machine in machines else ""
        if trend := series.get(each.machine):
            readings = counted(len(trend.standings), "reading")
            detail = f"{readings}, to {trend.when(len(trend.standings) - 1)}"
        return {
            "name": each.name,
            "detail": "" if each.name.startswith(f"{detail}/") else detail,
            "status": each.status,
            "velocity": velocity_words(each),
            "zone": each.zone,
            "cause": each.cause,
            "doubt": doubt_words(each),
            "action": each.action,
        }

    live_view(
        "answers",
        None,
        module="../diagnose/answers",
        on={"open": lambda event: address.remember(OPEN, event["name"])},
        rows=[row(each) for each in diagnosis.rows],
        statuses=[
            {"status": status, "count": count, **LOOKS[status]._asdict()}
            for status, count in diagnosis.counts.items()
        ],
        velocityHeading=diagnosis.velocity_heading,
        subject=diagnosis.subject,
        open=opened and opened.name,
    )


def _footer(project: Project, diagnosis: Diagnosis) -> None:
    words = ["Finding no fault does not prove a bearing sound."]
    if len(diagnosis.rows) > 1:
        words.insert(0, "Press a row for its evidence.")
    if any(each.velocity_mm_s and not each.zone for each in diagnosis.rows):
        words += ["An ISO zone needs the machine's class, on Trend."] * (project.kind != "rig")
    if channels := plant.channels_of(project):
        words.append(f"Only {plain(', '.join(channels))} was searched, as chosen on Recordings.")
    simulated = any(each.recording.simulated for each in diagnosis.rows)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.caption(" ".join(words))
        st.download_button(
            "recordings.csv",
            lambda: csv_bytes(diagnosis.to_frame()),
            "simulated-" * simulated + "recordings.csv",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )


def _details(diagnosis: Diagnosis, standing: Standing) -> None:
    is_machine = standing.name != standing.recording.name
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        name = f":gray[:small[{plain(standing.name)}]]"
        st.subheader(f"{plain(standing.cause)} &nbsp;{name}", anchor=False)
        if is_machine:
            st.page_link(
                "pages/trend.py",
                label="Over time",
                icon=":material/monitoring:",
                query_params={"machine": standing.machine},
            )
        if len(diagnosis.rows) > 1:
            close = partial(address.remember, OPEN, None)
            st.button("Close", icon=":material/close:", type="tertiary", on_click=close)
    look = LOOKS[standing.status]
    status = f':color[{look.symbol} **{standing.status}**]{{foreground="{look.colour}"}}'
    said_below = standing.verdict.reading.startswith(standing.reason.removesuffix("."))
    reason = "" if said_below else f"{plain(standing.reason)} "
    st.markdown(f"{status} &nbsp;{reason}**{plain(standing.action)}**")
    if is_machine:
        st.caption(f"The evidence is from {plain(standing.recording.name)}.")
    evidence.show(standing.recording, standing.verdict)
