"""Trend: which machine needs attention, and since when?"""

import streamlit as st

from bearing_core.storage import ASSETS
from bearing_core.workflows.plant import readings_of, trends_of
from pages.views import current, frame
from pages.views.recordings.saved_signals import ask_for_files
from pages.views.trend import machine, ranking

st.html(ASSETS / "trend.css")
project = current.project()
if readings_of(project):
    with frame.progress() as report:
        trends = trends_of(project, report)
    machine.show(project, ranking.show(project, trends))
else:
    ask_for_files()
