"""Keeps this tab in step with the project: queued work, links, and other tabs' changes."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import streamlit as st

from bearing_core.analysis.links import from_query, to_query
from bearing_core.errors import BearingLensError
from bearing_core.storage import ASSETS
from bearing_core.workflows import intake
from pages.views import current, frame, uploader

_KEY, _LINK_DONE = "tab-watch", "link followed"


def finish_pending() -> None:
    """Take uploads and do the queued work. What a click stops starts over on any page."""
    uploader.take_waiting()
    here = current.session()
    # One slot whatever happens, so that the rest of the page keeps its place.
    slot = st.empty()
    if intake.has_work(here):
        with slot.container(), frame.progress() as report:
            intake.finish(here, report)
        slot.empty()


def watch(*, follows_links: bool = True) -> bool:
    """Mount the script that keeps this tab in step. Returns whether the page can be drawn.

    Only the browser knows whether an address with settings is a link that was just opened, or the
    tab's own on a reload, so such a page waits for its word.
    """
    asks = follows_links and _link_is_undecided()
    drawn, here = current.draw_from_present(), current.session()
    mount = (ASSETS / "live" / "mount.js").read_text(encoding="utf-8")
    st.components.v2.component("tab_watch", js=mount)(
        key=_KEY,
        data={
            "module": "../frame/tab",
            "tab": f"{drawn.id}@{drawn.revision}",
            "asksAboutLink": asks,
            "chartScript": _chart_script(),
            "unsaved": here.autosave.problem is not None,
        },
        on_behind_change=lambda: None,
        on_link_change=lambda: None,
        on_left_change=lambda: here.notices.append(uploader.UNFINISHED),
    )
    uploader.show_relay()
    return not asks


@cache
def _chart_script() -> str | None:
    """The address of Plotly's 5 MB script, to preload it before the first chart is due."""
    static = Path(st.__file__).with_name("static")
    found = next(static.glob("static/js/PlotlyChart.*.js"), None)
    return found.relative_to(static).as_posix() if found else None


def _link_is_undecided() -> bool:
    if st.session_state.get(_LINK_DONE):
        return False
    here = current.session()
    query = {name: st.query_params.get_all(name) for name in st.query_params}
    try:
        linked = from_query(query)
    except BearingLensError as error:
        here.notices.append(f"The link's settings were not used. {error}")
        linked = None
    tuning = here.project.tuning
    if linked is not None and to_query(linked) != to_query(tuning.settings):
        if (said := (st.session_state.get(_KEY) or {}).get("link")) is None:
            return True
        if said == "opened":
            # A link carries settings, and never the labels that were given to windows.
            linked = replace(linked, window_labels=tuning.settings.window_labels)
            tuning.change(linked, about="the link's settings")
    st.session_state[_LINK_DONE] = True
    return False
