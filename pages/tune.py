"""Tune: what do c, m, ρ, ζ, the focal point, ε and ν do to my clusters?"""

import streamlit as st

from pages.parts import cluster_details, frame, workspace
from pages.parts.diagnose import renaming
from pages.parts.live.panels import names_of
from pages.parts.live.view import live_view

board, shown = workspace.current().board, frame.settled()
events = live_view(workspace.MAIN_BOARD, board, names=names_of(board, shown))
if events.window is not None:
    cluster_details.show_window(board, shown, events.window)
cluster_details.show(board, shown)
# A rerun would close the window's dialog.
if events.window is None and renaming.propose(board, shown.analysis):
    st.rerun()
