"""Signal: what is in this recording, and how does it differ from that one?"""

import streamlit as st

from bearing_core.api.signal.query import recordings_of
from bearing_core.api.signal.report_figures import listed_figures, remove_figure
from pages.views import current, tasks
from pages.views.live_view import live_view
from pages.views.recordings import saved_signals
from pages.views.text import plain

tasks.panel("signal")
project = current.project()
if recordings_of(project):
    live_view("signal", project.tuning, module="../signal/signal", project=project.id)
else:
    saved_signals.ask_for_files()

if figures := listed_figures(project):
    st.subheader("Added to the report", anchor=False)
    with st.container(horizontal=True):
        for figure in figures:
            with st.container(border=True, width=420, gap="xsmall"):
                if image := figure.loaded(project.stored_files).image:
                    st.image(image, width="stretch")
                else:
                    st.warning(f"The stored image of {plain(figure.title)} is lost. Add it again.")
                st.button(
                    "Remove",
                    help=plain(figure.title),
                    icon=":material/delete:",
                    type="tertiary",
                    key=f"remove-{hash(figure)}",
                    on_click=remove_figure,
                    args=(project, figure),
                )
