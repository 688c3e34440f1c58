"""Tune: what do c, m, ρ, ζ, the focal point, ε and ν do to my clusters?"""

import streamlit as st

from bearing_core.api.tune.panels import names_of
from pages.views import cluster_details, current, frame, tasks
from pages.views.diagnose import renaming
from pages.views.live_view import live_view

tasks.panel("tune")
tuning, shown = current.project().tuning, frame.settled()
live_view("tune", tuning, names=names_of(tuning, shown))
cluster_details.show(tuning, shown)
if renaming.propose(tuning, shown.analysis):
    st.rerun()
