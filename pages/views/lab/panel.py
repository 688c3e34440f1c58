"""Where Learn shows the lecturer's panel, or a student's row for handing in."""

import streamlit as st

from bearing_core.lessons.catalogue import lessons
from pages.views import current, to_tune
from pages.views.lab import handing_in, lecturer


def above_lesson() -> None:
    """The lecturer's or the student's row, which stays in view when there is a class."""
    to_tune.go_if_asked()
    here, config = current.session(), current.users().config
    if config.has_class:
        with st.container(key="class-row"):
            view = lecturer if here.access.owner else handing_in
            view.show(here, list(lessons(config.lessons).values()))


def below_lesson() -> None:
    """The student's row when there is no class. An owner alone may be a student at home."""
    here, config = current.session(), current.users().config
    alone = here.access.owner and not (config.shared or config.blind)
    if alone or not config.has_class:
        handing_in.show(here, list(lessons(config.lessons).values()))
