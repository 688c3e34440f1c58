"""Features: which features tell the states apart, and where in the spectrum are they?"""

from dataclasses import replace

import streamlit as st

from bearing_core.features.recipes import recipe_and_reason
from bearing_core.figures import features as figures
from bearing_core.figures.captions import FeatureInputs, Subject
from bearing_core.words import counted
from pages.views import current, feature_choice, frame, held_out
from pages.views.text import plain

tuning = current.project().tuning
feature_choice.controls(tuning)
with frame.progress() as report:
    space = tuning.pipeline.space(replace(tuning.settings, pair=()), report)

sizes, nouns = "", space.table.nouns
if plan := space.table.plan:
    n_windows, seconds = counted(len(space.X), "window"), plan.length / plan.fs
    sizes = f"{n_windows} of {plan.length:,} samples ({seconds:.3g} s)."
if excluded := space.table.excluded:
    sizes += f" {counted(len(excluded), 'recording')} excluded: see Recordings."
notes, (recipe, reason) = space.table.notes, recipe_and_reason(space.table)
if recipe:
    why = f" **Why:** {plain(reason)}" if reason else ""
    st.caption(f"**Recipe: {recipe.name}.** {recipe.summary}{why}")
    notes = tuple(note for note in notes if note != recipe.note(reason))
st.caption(plain(" ".join([sizes, *notes])))

subject: Subject = FeatureInputs(space, replace(tuning.settings, pair=()))
if classes := figures.comparable_classes(space.table):
    kind, groups = "class", classes
else:
    shown = frame.settled()
    kind, groups = "cluster", figures.cluster_groups(shown.analysis.labels, shown.slots)
    subject = shown.analysis

listing, picture = st.columns([1, 2], gap="medium")
with listing:
    feature_choice.chosen(tuning, space)
with picture:
    if spectra := figures.spectra_figure(space, groups):
        st.subheader("Where they lie in the spectrum", anchor=False)
        st.caption(f"The median spectrum of each {kind}. A shaded band is a chosen feature's.")
        frame.chart(spectra, of=subject)

with st.container() if spectra else picture:
    st.subheader(f"How they differ by {kind}", anchor=False)
    st.caption(nouns("A box holds the middle half of the windows, and its whiskers nine tenths."))
    frame.chart(figures.distributions_figure(space, groups), of=subject, key="distributions")

if kind == "class":
    st.subheader(nouns("Do they hold on held-out recordings?"), anchor=False)
    held_out.show(tuning, frame.settled())
