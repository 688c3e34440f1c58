"""Opening a result on Tune.

It is done in callbacks, which run before the page does, so that a click waits for no slow work.
"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from bearing_core.analysis import Settings, analyze
from bearing_core.analysis.saved import SUFFIX, to_bytes
from bearing_core.analysis.sweeps.stability_results import Ranking
from bearing_core.comparison.cases import Case
from bearing_core.session.session import Work
from bearing_core.workflows import intake
from pages.views import current, notices

Opener = Callable[[Settings], None]
_ASKED = "to-tune"


def in_use(settings: Settings) -> None:
    """Open these settings on Tune, with the data in use."""
    current.project().tuning.change(settings)
    st.session_state[_ASKED] = True


def after(work: Work) -> None:
    """Go to Tune after slow work that selects the project to show."""
    current.session().pending.append(work)
    st.session_state[_ASKED] = True


def beside(case: Case, title: str) -> Opener:
    """An opener for a case with its own windows or labels, which opens as a new project."""

    def opener(settings: Settings) -> None:
        with notices.noticed():
            saved = to_bytes(analyze(case.space.table, case.standalone(settings)))
            intake.receive(current.session(), [(f"{title}{SUFFIX}", saved)])
            st.session_state[_ASKED] = True

    return opener


def go_if_asked() -> None:
    if st.session_state.pop(_ASKED, False):
        st.switch_page("pages/tune.py")


def ranked(ranking: Ranking, opener: Opener) -> None:
    """Show a button for each ranked algorithm, which opens it on Tune."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Open on Tune", width="content")
        for point in ranking.points:
            title = point.settings.method.title
            st.button(title, key=f"open-{title}", on_click=partial(opener, point.settings))
