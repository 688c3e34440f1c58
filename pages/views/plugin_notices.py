"""What a project cannot do for want of a plugin, and which of a plugin's features failed."""

import streamlit as st

from bearing_core.analysis.recipe_choice import LEFT_OUT
from bearing_core.analysis.saved import OpenedPipeline
from bearing_core.plugins import registry
from bearing_core.session.plugin_results import missing
from bearing_core.session.project import Project
from bearing_core.words import listed
from pages.views.text import plain

_ICON = ":material/extension_off:"


def show(project: Project) -> None:
    tuning, kept = project.tuning, project.plugin_result
    if (analysis := tuning.settled_at(tuning.settings)) is None:
        return
    used = missing(analysis.plugins)
    earlier = [
        each for each in missing(kept.record.plugins if kept else []) if each.kind == "feature"
    ]
    lacks_algorithm = analysis.settings.lacks_plugin
    if lacks_algorithm:
        words = "This is the saved result. It cannot be tuned, tested for stability or compared"
        words += " without the plugin."
    elif used:
        words = "The saved values are used, and new recordings cannot be placed."
    else:
        words = "This result is computed from the other features."
    if absent := used or earlier:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            named = plain(listed([each.in_words for each in absent]))
            st.warning(f"**Not loaded:** {named}. {words}", icon=_ICON)
            if earlier and not lacks_algorithm and not isinstance(tuning.pipeline, OpenedPipeline):
                st.button(
                    "Go on without it",
                    help="Drops the saved result, which only the plugin can compute again.",
                    on_click=project.drop_plugin_result,
                )
    for note in analysis.space.table.notes if registry.registered("feature") else ():
        if note.endswith(LEFT_OUT):
            st.warning(plain(note), icon=_ICON)
