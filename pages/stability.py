"""Stability: would I get these clusters again?"""

import streamlit as st

from pages.parts import frame, workspace
from pages.parts.board import Abandoned
from pages.parts.stability import pictures, sweeps, verdicts
from pages.parts.stability.waiting import Waiting

wait, shown = Waiting(workspace.current().board), frame.settled()
by_recording = verdicts.heading(shown)
try:
    if (result := verdicts.show(shown, wait, by_recording)) is not None:
        pictures.show(shown, result)
    sweeps.show(shown, wait, by_recording, scored=result is not None)
except Abandoned:  # by a change in another tab
    st.rerun()
