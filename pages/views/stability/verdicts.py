"""The top of the page: a verdict for each cluster, beside the outlines of all repeats."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from bearing_core.analysis.sweeps.plane_check import hidden_by_plane
from bearing_core.analysis.sweeps.stability import Sweeps
from bearing_core.errors import DataError
from bearing_core.figures.stability_pictures import wobble_figure
from bearing_core.session.tuning import Shown
from bearing_core.stability import Stability
from bearing_core.words import counted
from pages.views import current, frame
from pages.views.long_work import waited
from pages.views.text import plain, swatch

BADGES = {
    "stable": "green",
    "fairly stable": "blue",
    "unconfirmed": "gray",
    "unstable": "orange",
    "dissolved": "red",
}
WINDOWS, RECORDINGS = "Windows", "Whole recordings"
MOST_ROWS_UNSCROLLED = 12
SCORES_HELP = (
    "**Outline** compares a cluster's outline with its outline in a subset: place, size and "
    "shape. **Shape** is the original EFDSE score, which ignores place and size and is high even "
    "for random labels. **Jaccard** is the share of windows that the two have in common. "
    "1 is a perfect match, and ± is the standard deviation over the subsets."
)


def heading(shown: Shown) -> bool:
    """Show the page's question. Returns whether whole recordings are to be left out."""
    nouns = shown.analysis.space.table.nouns
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Would I get these clusters again?", anchor=False, width="stretch")
        if not shown.analysis.has_recordings:
            return True
        st.markdown(
            "Resample",
            width="content",
            help=nouns(
                "Windows of one recording are alike, so only whole recordings are independent "
                "evidence. Resampling windows is the EFDSE study's method, and is optimistic."
            ),
        )
        choice = st.segmented_control(
            "Resample",
            (RECORDINGS, WINDOWS),
            required=True,
            format_func=nouns,
            label_visibility="collapsed",
            **frame.bound(current.project().preferences, "resample", RECORDINGS),
        )
    return choice == RECORDINGS


def show(shown: Shown, by_recording: bool) -> Stability | None:
    """Show the verdicts. Returns the scores, unless these clusters cannot have any."""
    analysis = shown.analysis
    try:
        result = waited(
            lambda report: analysis.stability(
                by_recording=by_recording, progress=partial(report, "Clustering subsets")
            )
        )
    except DataError as error:
        reason = error if analysis.n_clusters else analysis.warnings[0]
        st.warning(f"{plain(reason)} The sweeps below show other settings.", icon=":material/info:")
        return None
    left, right = st.columns([3, 2], gap="medium")
    with left:
        _headline(shown, result)
        long = len(result.clusters) > MOST_ROWS_UNSCROLLED
        st.table(
            _table(shown, result),
            border="horizontal",
            hide_index=True,
            height=520 if long else "content",
        )
        st.caption("What the scores mean", help=result.nouns(SCORES_HELP), width="content")
        _plane(shown, result)
    with right:
        frame.chart(
            wobble_figure(result, shown.slots),
            of=Sweeps(shown.analysis, by_recording),
            key="wobble",
        )
        st.caption(
            f"Thick lines outline the clusters of all {result.nouns.point}s, and thin lines those "
            "of each subset. The wider they fan out, the less stable the cluster."
        )
    return result


def _headline(shown: Shown, result: Stability) -> None:
    analysis = shown.analysis
    st.markdown(
        f"**{result.summary}** The outline score is **{result.mean:.2f}** on average, "
        f"and **{result.worst:.2f}** at worst."
    )
    notes = [f"{analysis.settings.method.title} was run again on {result.method}."]
    if noise := int(np.sum(result.labels < 0)):
        notes.append(f"Noise ({counted(noise, result.nouns.point)}) is not scored.")
    if analysis.space.selection.used_labels:
        notes.append(result.nouns("The features stay as the labels of all windows chose them."))
    st.caption(" ".join([*notes, "Stable is not the same as right."]))
    for warning in analysis.warnings:
        st.caption(f":orange[:material/warning:] {plain(warning)}")


def _table(shown: Shown, result: Stability) -> pd.DataFrame:
    classes = {}
    if agreement := shown.analysis.agreement:
        owners = zip(agreement.own[0], agreement.classes, strict=True)
        classes = {cluster: f" :gray[:small[{plain(name)}]]" for cluster, name in owners}
    names = [
        f"{swatch(shown.slots[cluster])}&nbsp;**{cluster}**{classes.get(cluster, '')}"
        for cluster in result.clusters
    ]
    verdicts = [
        f":{BADGES[verdict]}-badge[{verdict.capitalize()}] :small[{reading.partition(': ')[2]}]"
        for verdict, reading in zip(result.verdicts, result.readings, strict=True)
    ]
    scores = {
        name: [
            f"{mean:.2f}&nbsp;:gray[:small[±&nbsp;{sd:.2f}]]"
            for mean, sd in zip(*pair, strict=True)
        ]
        for name, pair in (
            ("Outline", (result.anchored, result.anchored_spread)),
            ("Shape", (result.shape, result.shape_spread)),
            ("Jaccard", (result.jaccard, result.jaccard_spread)),
        )
    }
    return pd.DataFrame({"Cluster": names, "Verdict": verdicts, **scores})


def _plane(shown: Shown, result: Stability) -> None:
    space = shown.analysis.space
    if hidden := hidden_by_plane(shown.analysis, result):
        st.warning(
            f"**The plane hides part of what happens in the {space.X.shape[1]} features.** "
            f"{' '.join(hidden)} Go by Jaccard, which does not use the plane.",
            icon=":material/visibility_off:",
        )
    elif space.plane.stress is None:
        st.caption("The plane is the features themselves, so it hides nothing.")
    else:
        st.caption(
            f"The plane is a Sammon map of {space.X.shape[1]} features (stress "
            f"{space.plane.stress:.3f}), and shows these clusters fairly."
        )
