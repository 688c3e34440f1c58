"""The menu on every page for a user's projects."""

import time
from functools import partial

import streamlit as st

from bearing_core.projects.project_file import SUFFIX
from bearing_core.projects.store import Summary
from bearing_core.session.rig import RIG
from bearing_core.session.session import LONGEST_TITLE, Session
from bearing_core.words import counted, size_in_words
from bearing_core.workflows import intake
from pages.views import current
from pages.views.notices import noticed
from pages.views.recordings.uploads import saved_uploader
from pages.views.text import plain

WIDTH, MOST_UNSCROLLED = 420, 6


def menu() -> None:
    here = current.session()
    summaries = here.summaries()
    # A new key closes the menu once another project is on show.
    key = f"projects-{here.selected.id}-{len(summaries)}"
    popover = st.popover("Projects", icon=":material/folder_open:", type="tertiary", key=key)
    with popover, st.container(width=WIDTH, gap="small"):
        height = 300 if len(summaries) > MOST_UNSCROLLED else "content"
        with st.container(gap="xsmall", key="project-list", height=height, border=False):  # type: ignore[arg-type]
            for summary in summaries:
                _row(here, summary)
        _selected(here)
        saved_uploader("Open a project file", SUFFIX)
        st.caption(_where_kept(here))


def undo_button() -> None:
    project = current.session().to_undo
    last = project.history.last
    st.button(
        "Undo",
        icon=":material/undo:",
        type="tertiary",
        key="undo",
        help=f"Undo {last.about}" if last else "Nothing to undo",
        disabled=last is None,
        on_click=project.undo,
    )


def _row(here: Session, summary: Summary) -> None:
    in_use, is_rig = summary.id == here.selected.id, summary.id == RIG
    details = ["Simulated"] * is_rig
    if summary.changed_at:
        day = time.strftime("%d %b %Y", time.localtime(summary.changed_at)).lstrip("0")
        details += [size_in_words(summary.n_bytes), day]
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.button(
            plain(summary.title),
            key=f"open-{summary.id}",
            icon=":material/radio_button_checked:"
            if in_use
            else ":material/radio_button_unchecked:",
            type="tertiary",
            width="stretch",
            on_click=here.switch,
            args=(summary.id,),
        )
        st.caption(" · ".join(details), width="content")
        with st.popover(
            "Reset" if is_rig else "Delete",
            type="tertiary",
            key=f"delete-{summary.id}",
            disabled=not summary.changed_at,
        ):
            st.caption(
                "Its uploads, edits and settings go for good. Your own files stay as they are."
            )
            label = f"{'Reset' if is_rig else 'Delete'} {plain(summary.title)}"
            st.button(
                label,
                key=f"confirm-{summary.id}",
                type="primary",
                on_click=_delete,
                args=(summary.id,),
            )


def _selected(here: Session) -> None:
    project, key = here.selected, f"title-{here.selected.id}-{here.selected.title}"
    if project.id != RIG:
        st.text_input(
            "Name of this project",
            project.title,
            LONGEST_TITLE,
            key,
            on_change=_rename,
            args=(key,),
        )
    with st.container(horizontal=True, gap="xsmall"):
        if st.button("New project", icon=":material/add:"):
            here.start()
            st.switch_page("pages/recordings.py")
        st.download_button(
            "Export this project",
            partial(intake.project_bytes, project),
            f"{project.title}{SUFFIX}",
            on_click="ignore",
            icon=":material/download:",
            help="One file with its signals, edits, names and settings, for a colleague to open.",
        )


def _rename(key: str) -> None:
    with noticed():
        current.session().rename(st.session_state[key])


def _delete(id: str) -> None:
    with noticed():
        current.session().delete(id)


def _where_kept(here: Session) -> str:
    config, saved = current.users().config, "Every change is saved at once."
    if here.access.owner:
        return f"{saved} Your projects are in {plain(str(config.home))}."
    if (quota := here.access.quota_bytes) is None:
        return (
            f"{saved} These projects are this browser's own. To see the owner's, open the address "
            "that the app printed when it started."
        )
    last_day = time.strftime("%d %B %Y", time.localtime(time.time() + 86400 * config.visitor_days))
    days = counted(round(config.visitor_days), "day") if config.visitor_days >= 1 else "under a day"
    used = size_in_words(here.store.files.n_bytes)
    return (
        f"{saved} This server keeps this browser's projects for {days} after your last visit, so "
        f"until {last_day.lstrip('0')}. You use {used} of {size_in_words(quota)}. "
        "Export a project to keep it longer. Once you give your name or do a task on Learn, the "
        "project that you started on stays until your lecturer removes it."
    )
