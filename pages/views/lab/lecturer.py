"""The lecturer's panel on Learn: revealing, and the table of the class.

The table and the key start closed, since the page may be on a projector.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from bearing_core.export.spreadsheets import csv_bytes
from bearing_core.lab.blind import BlindLab
from bearing_core.lab.class_table import (
    MATCH,
    NO_NAME,
    StudentRow,
    class_frame,
    class_rows,
    heading,
    key_frame,
)
from bearing_core.lab.open_on_tune import open_settings, open_with_truth
from bearing_core.lessons.lesson import Lesson
from bearing_core.progress import Report
from bearing_core.recordings import audit
from bearing_core.server.users import Users
from bearing_core.session.session import Session
from bearing_core.words import counted
from pages.views import current, frame, to_tune
from pages.views.lab.handing_in import show_key, show_match
from pages.views.notices import noticed
from pages.views.text import plain

_TABLE, _CHOSEN = "class-table", "chosen student"
REVEALS = {
    "diagnosis": "Students get the faults that are found, on Signal, Tune, Diagnose and Trend.",
    "suggestions": "Students get Suggest, and the tree's levels. Their settings stay as they are.",
    "truth": "Students get the labels and the original names, with the diagnosis and suggestions. "
    "Each sees their own clusters against the truth, and their work stays as it is.",
}


def show(here: Session, lessons: Sequence[Lesson]) -> None:
    users = current.users()
    blind = users.config.blind
    with st.container(horizontal=True, vertical_alignment="center", key="lecturer"):
        table = st.toggle("Class", key="show-class", help="Who has done what, and their answers.")
        key = blind and st.toggle("Key", key="show-key", help="What each student's recording is.")
        if blind:
            st.space("stretch")
            st.caption("Blind lab", width="content")
            for name in REVEALS:
                _reveal(users, blind, name)
    if blind and key:
        _key(users, blind)
    if table:
        _class(users, here, lessons)


def _reveal(users: Users, blind: BlindLab, name: str) -> None:
    hidden, subject = (
        getattr(blind.withheld, name),
        name if name == "suggestions" else f"the {name}",
    )

    def change() -> None:
        with noticed():
            users.withhold(replace(blind.withheld, **{name: not hidden}))

    with st.popover(
        f"{name.capitalize()}: {'hidden' if hidden else 'revealed'}",
        icon=":material/visibility_off:" if hidden else ":material/visibility:",
        key=f"stage-{name}-{hidden}",
    ):
        locked = name != "truth" and not blind.withheld.truth
        about = REVEALS[name] if hidden else "Students keep what they have downloaded."
        if name == "truth" and not hidden:
            about += " Their project with the truth is deleted, and their first one stays."
        st.caption("Hide the truth first." if locked else about, width=300)
        st.button(
            f"{'Reveal' if hidden else 'Hide'} {subject}",
            key=f"change-{name}-{hidden}",
            type="primary",
            disabled=locked,
            on_click=change,
        )


def _key(users: Users, blind: BlindLab) -> None:
    users.true_labels()
    with st.container(border=True):
        for finding in audit(list(blind.truth.values())):
            st.warning(plain(finding), icon=":material/warning:")
        show_key(blind)
        _download("Download the key", partial(csv_bytes, key_frame(blind.truth)), "key")


def _class(users: Users, here: Session, lessons: Sequence[Lesson]) -> None:
    truth = users.true_labels()
    with st.container(border=True):
        with frame.progress() as report:
            rows = class_rows(users.visitors(), lessons, truth, report)
        table = class_frame(rows)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{counted(len(rows), 'student')}**", width="content")
            st.button("Refresh", icon=":material/refresh:", type="tertiary")
            if rows:
                _download("Download the table", partial(csv_bytes, table), "class")
                _remove(users, rows, "Remove all", f"class-{_identity(rows)}")
            st.caption(_about(rows, truth), width="stretch")
        if not rows:
            return
        # The class may change between two runs, so a row is remembered by its student.
        visitors, chosen = [row.visitor for row in rows], st.session_state.get(_CHOSEN)
        key = f"{_TABLE}-{_identity(rows)}"

        def choose() -> None:
            if (shown := st.session_state.get(key)) is not None:  # or the table has gone since
                places = shown.selection.rows
                st.session_state[_CHOSEN] = visitors[places[0]] if places else None

        columns = {
            heading(task): st.column_config.TextColumn(
                task.number, help=plain(task.do), width=180 if task.asks else 48
            )
            for task in rows[0].tasks
        }
        st.dataframe(
            table,
            hide_index=True,
            key=key,
            on_select=choose,
            selection_mode="single-row",
            row_height=28,
            height=min(320, 48 + 28 * len(rows)),
            placeholder="–",
            column_config={
                **columns,
                "Name": st.column_config.TextColumn(pinned=True, width=170),
                "Tasks done": st.column_config.ProgressColumn(
                    max_value=max(1, len(rows[0].tasks)), format="%d"
                ),
                "Last task": st.column_config.DatetimeColumn(format="D MMM, HH:mm"),
                MATCH: st.column_config.NumberColumn(
                    format="%.2f",
                    help="The adjusted Rand index of their clusters against your labels: 1 is a "
                    "match and 0 is chance.",
                ),
            },
        )
        if chosen in visitors:
            _student(users, here, rows[visitors.index(chosen)])


def _identity(rows: Sequence[StudentRow]) -> int:
    return hash(tuple(row.visitor for row in rows))


def _remove(users: Users, rows: Sequence[StudentRow], label: str, key: str) -> None:
    def remove() -> None:
        with noticed():
            for row in rows:
                users.remove_student(row.visitor)

    with st.popover(label, icon=":material/delete:", type="tertiary", key=f"remove-{key}"):
        st.caption("Their name, ticks, answers and settings here go for good.", width=300)
        st.button(
            f"Remove {counted(len(rows), 'student')}",
            key=f"confirm-{key}",
            type="primary",
            on_click=remove,
        )


def _about(rows: Sequence[StudentRow], truth: dict[str, str]) -> str:
    if not rows:
        return "Students appear here once they give a name or do a task."
    words = ["Tick a row for that student's work, which is kept until you remove it."]
    if len(set(truth.values())) < 2:
        words.append("Label the recordings on Recordings, and their clusters are scored.")
    return " ".join(words)


def _download(label: str, make: partial[bytes], stem: str) -> None:
    name = f"{frame.file_name(stem)}.csv"
    st.download_button(label, make, name, on_click="ignore", icon=":material/download:")


def _student(users: Users, here: Session, row: StudentRow) -> None:
    def open_theirs(report: Report) -> None:
        work = users.visitor(row.visitor).lab
        if blind := users.config.blind:
            here.change_access(blind.offering_truth(here.access))
        (open_with_truth if blind else open_settings)(here, work, report)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(plain(row.name or NO_NAME), anchor=False, width="content")
        st.button(
            "Open their settings on Tune",
            type="primary",
            icon=":material/tune:",
            on_click=to_tune.after,
            args=(open_theirs,),
        )
        _remove(users, [row], "Remove", row.visitor)
    answers, clusters = st.columns(2, gap="medium")
    with answers:
        for task in (each for each in row.tasks if each.asks):
            st.caption(plain(heading(task)))
            st.text(task.outcome or "Not answered")
        ticked = [task.number for task in row.tasks if task.done and not task.asks]
        st.caption(f"Ticked: {', '.join(ticked) or 'none'}")
    with clusters:
        words = row.clusters.in_words.items()
        st.caption(plain(" · ".join(f"{name}: {value}" for name, value in words)))
        show_match(row.match)
        if note := row.clusters.problem or row.clusters.caveat:
            st.caption(plain(note))
