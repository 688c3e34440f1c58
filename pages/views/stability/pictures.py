"""How one cluster got its score in one subset, step by step."""

import numpy as np
import streamlit as st

from bearing_core.analysis.sweeps.stability import Sweeps
from bearing_core.figures.stability_pictures import (
    descriptors_figure,
    outlines_figure,
    steps_figure,
)
from bearing_core.session.tuning import Shown
from bearing_core.stability import Stability, pictures_of
from pages.views import frame


def show(shown: Shown, result: Stability, by_recording: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("How EFDSE scores a cluster", anchor=False, width="stretch")
        place, repeat = _choice(result)
    pictures, slot = pictures_of(result, repeat, place), shown.slots[result.clusters[place]]
    subject = Sweeps(shown.analysis, by_recording)
    frame.chart(steps_figure(result, pictures, place, shown.slots), of=subject, key="steps")
    left, right = st.columns(2, gap="medium")
    with left:
        frame.chart(outlines_figure(pictures, slot), of=subject, key="outlines")
        st.caption(
            "Each edge is rebuilt from its first harmonics: one draws an ellipse, and more add "
            "detail. The outline score measures the gap between the two curves."
        )
    with right:
        frame.chart(descriptors_figure(pictures, slot), of=subject, key="descriptors")
        st.caption(
            f"Their correlation is the shape score: {result.shape_repeats[repeat, place]:.2f}. "
            "The first descriptor is always 2 and dwarfs the rest, so this score is seldom low."
        )


def _choice(result: Stability) -> tuple[int, int]:
    """The chosen cluster and subset: at first the weakest cluster, in a subset typical for it."""
    place = st.selectbox(
        "Cluster",
        range(len(result.clusters)),
        index=int(result.anchored.argmin()),
        format_func=lambda each: f"Cluster {result.clusters[each]} · {result.verdicts[each]}",
        label_visibility="collapsed",
        width=220,
    )
    scores = result.anchored_repeats[:, place]
    present = np.flatnonzero(~np.isnan(scores))
    repeat = st.selectbox(
        "Subset",
        present.tolist(),
        index=int(np.argsort(scores[present])[len(present) // 2]),
        format_func=lambda each: f"Subset {each + 1} · outline score {scores[each]:.2f}",
        label_visibility="collapsed",
        width=240,
    )
    return place, repeat
