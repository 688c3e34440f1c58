"""The menu on every page for saving, opening and exporting an analysis.

A download is made only when its button is pressed, on a thread of its own. It is of what the tab
shows at that moment, since a drag changes that without running the page again.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from bearing_core.analysis.saved import SUFFIX
from bearing_core.api.downloads import Downloads
from bearing_core.api.tune.live_figure import HOLDS
from bearing_core.export.figure_style import FORMATS, WIDTHS_MM
from bearing_core.export.tables import PRINTABLE, TABLES
from pages.views import current, figure_saving, frame, visitor_link
from pages.views.recordings.uploads import saved_uploader

WIDTH = 460
Shown = Callable[[], Downloads]


def menu() -> None:
    here = current.session()
    tab_id = current.tab().id

    def shown() -> Downloads:
        return Downloads(here.shown_in(tab_id))

    with_paths = here.access.owner or (here.access.has_rig and not current.users().config.shared)
    if here.access.owner and current.users().config.shared:
        visitor_link.menu()
    popover = st.popover("Save or export", icon=":material/save:", type="tertiary")
    with popover, st.container(width=WIDTH, gap="xsmall"):
        _offer(
            "Save this analysis",
            "To open again, or to judge new recordings by. It holds no raw signals.",
            f"analysis{SUFFIX}",
            lambda: shown().saved_analysis(),
            icon=":material/save:",
        )
        _offer(
            "Report",
            "One HTML file, to read offline or to print.",
            "report.html",
            lambda: shown().report(),
            icon=":material/description:",
        )
        _offer(
            "Live figure",
            f"The map and its sliders, for any browser. {HOLDS}",
            "live.html",
            lambda: shown().live_figure(),
            icon=":material/tune:",
        )
        _offer(
            "Export as Python",
            "A short script that repeats these memberships from the same data.",
            "analysis.py",
            lambda: shown().python_script(with_paths=with_paths),
            icon=":material/code:",
        )
        st.space(4)
        _tables(shown)
        _figures()
        st.space(4)
        saved_uploader("Open a saved analysis", SUFFIX)


def _offer(label: str, about: str, file: str, make: Callable[[], str | bytes], icon: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.download_button(label, make, file, on_click="ignore", icon=icon, width=180)
        st.caption(about)


@st.fragment
def _tables(shown: Shown) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
        name = st.selectbox("Table", list(TABLES), format_func=lambda name: TABLES[name][0])
        for suffix, label in ((".csv", "CSV"), (".xlsx", "Excel"), (".tex", "LaTeX")):
            too_large = suffix == ".tex" and name not in PRINTABLE
            st.download_button(
                label,
                partial(_table, shown, name, suffix),
                frame.file_name(name) + suffix,
                on_click="ignore",
                disabled=too_large,
                help="Only the tables of recordings and clusters fit a page."
                if too_large
                else None,
            )


def _table(shown: Shown, name: str, suffix: str) -> bytes:
    return shown().table(name, suffix)


def _figures() -> None:
    def bound(choice: str) -> dict[str, Any]:
        usual = getattr(figure_saving.USUAL, choice)
        return frame.bound(current.session().preferences, figure_saving.preference(choice), usual)

    st.markdown(":small[The :material/photo_camera: at a figure saves it as]")
    hidden: dict[str, Any] = {"required": True, "label_visibility": "collapsed"}
    with st.container(horizontal=True, gap="xsmall"):
        st.segmented_control(
            "Format of saved figures", FORMATS, format_func=str.upper, **hidden, **bound("format")
        )
        st.segmented_control(
            "Width of saved figures",
            list(WIDTHS_MM),
            format_func=lambda width: f"{width.capitalize()}, {WIDTHS_MM[width]} mm",
            **hidden,
            **bound("width"),
        )
    with st.container(horizontal=True):
        st.checkbox("Greyscale", **bound("greyscale"))
        st.checkbox("Names on the points", **bound("names"))
        st.checkbox("Caption", **bound("caption"))
