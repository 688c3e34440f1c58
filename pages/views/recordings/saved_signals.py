"""Getting the signals of a saved analysis back."""

import streamlit as st

from bearing_core.features import FeatureTable
from bearing_core.session.project import SIGNALS
from bearing_core.words import counted
from pages.views import current
from pages.views.recordings.side_files import side_files


def ask_for_files() -> None:
    """An uploader for a saved analysis's recordings, in place of a waveform."""
    project = current.project()
    table = project.tuning.pipeline.data
    if not (isinstance(table, FeatureTable) and table.plan):
        st.info("This needs signals, and only a table of features is loaded.")
        return
    st.info(
        "A saved analysis holds no signals. Add its recordings to see them: they are known by "
        f"their checksums, under any name. Found: {len(project.recordings):,} of "
        f"{counted(len(table.origins), 'recording')}."
    )
    side_files(SIGNALS, "The analysis's recordings")
