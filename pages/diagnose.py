"""Diagnose: what is wrong, what should I do, and have I seen it before?"""

import streamlit as st

from pages.views import current
from pages.views.diagnose import address, answers, clusters, new_recordings

VIEWS = {"What is wrong": answers, "Clusters": clusters, "New recordings": new_recordings}
KEY = "diagnose-view"

current.project().withheld.require_diagnosis()
view = address.recalled("view")
st.session_state[KEY] = view if view in VIEWS else next(iter(VIEWS))
tabs = st.tabs(
    list(VIEWS), key=KEY, on_change=lambda: address.remember("view", st.session_state[KEY])
)
for tab, module in zip(tabs, VIEWS.values(), strict=True):
    if tab.open:
        with tab:
            module.show(current.project())
