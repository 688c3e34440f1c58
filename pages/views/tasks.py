"""Lessons' tasks on a page: the panel above Tune and Signal, and the way to a task's own page."""

from typing import Any

import streamlit as st

from bearing_core.lessons.student_tasks import StudentTasks
from pages.views import current
from pages.views.live_view import live_view

_OPENED = "task opened"


def student_tasks() -> StudentTasks:
    config = current.users().config
    return StudentTasks(current.session(), config.lessons, config.has_class)


def view(name: str, module: str, **options: Any) -> None:
    """A live view that lists tasks, and may ask to open one."""
    watched = student_tasks().is_watched
    opening = {"open": lambda key: st.session_state.update({_OPENED: key})}
    live_view(name, None, module=f"../learn/{module}", on=opening, watched=watched, **options)


def go_if_asked() -> None:
    """Switch to the page that a view asked for: a lesson by its key, or a task as `key/id`."""
    if (key := st.session_state.pop(_OPENED, None)) is None:
        return
    if "/" not in key:
        st.switch_page("pages/learn.py", query_params={"lesson": key})
    for task in student_tasks().for_panel():
        if task["on"] and f"{task['lesson']}/{task['id']}" == key:
            query = {"recording": task["recording"]["link"]} if task["recording"] else {}
            st.switch_page(f"pages/{task['on']}.py", query_params=query)


def panel(page: str) -> None:
    """The tasks above Tune or Signal. Only a lecturer's own lessons have any."""
    if current.users().config.lessons is None:
        return
    go_if_asked()
    here = student_tasks()
    with st.container(key="task-panel"):
        if listed := here.for_panel():
            elsewhere = here.session.lab.title if here.is_elsewhere else None
            view(f"tasks-{page}", "task-panel", page=page, tasks=listed, elsewhere=elsewhere)
