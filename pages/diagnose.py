"""Diagnose: what is wrong with this bearing, and since when?"""

import streamlit as st

from pages.parts import workspace
from pages.parts.diagnose import faults, newcomers, timeline

VIEWS = {"Name the fault": faults, "New recordings": newcomers, "Trend": timeline}

tabs = st.tabs(list(VIEWS), key="view", on_change="rerun", bind="query-params")
for tab, view in zip(tabs, VIEWS.values(), strict=True):
    if tab.open:
        with tab:
            view.show(workspace.current().board)
