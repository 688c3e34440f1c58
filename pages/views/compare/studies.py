"""A published study, rerun beside the data in use, which it leaves alone."""

from functools import partial

import pandas as pd
import streamlit as st

from bearing_core.comparison import wording
from bearing_core.comparison.studies import Finding, Rerun, Study
from bearing_core.comparison.studies.study import AS_PUBLISHED, number_ranges
from bearing_core.export import publication
from bearing_core.figures.comparison import cluster_counts_figure
from pages.views import current, frame, to_tune
from pages.views.compare import results
from pages.views.long_work import remembered
from pages.views.text import plain

BADGES = {
    "agrees": ":green-badge[Agrees]",
    "partly": ":orange-badge[Partly]",
    "differs": ":red-badge[Differs]",
    "": "",
}


def show(study: Study) -> None:
    current.project().withheld.require_truth()
    loaded = current.project().files_in(current.project().signals_role).recordings
    missing = study.missing(loaded)
    st.subheader(study.title, anchor=False)
    st.markdown(f"{plain(study.summary)} It leaves the data in use as it is.")
    if missing:
        st.info(f"This study needs CWRU records that are not loaded: {number_ranges(missing)}.")
        st.page_link(
            "pages/recordings.py", label="Get them on Recordings", icon=":material/download:"
        )
    with st.expander(f"{len(study.assumptions)} assumptions", expanded=bool(missing)):
        st.markdown("\n".join(f"- {plain(assumption)}" for assumption in study.assumptions))
    if missing:
        return
    key = study.key, *((each.name, each.digest, each.fs) for each in study.recordings(loaded))
    found = remembered("studies", key, lambda report: study.rerun(loaded, report=report))
    st.table(pd.DataFrame(map(_row, found.findings)), border="horizontal", hide_index=True)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        variant = results.choice(
            "Settings",
            list(found.variants),
            f"compare-variant-{study.key}",
            labelled=False,
            format_func=str.capitalize,
        )
        comparisons = found.variants[variant]
        shown = [
            (each, to_tune.beside(each.case, f"{study.title}, {variant}")) for each in comparisons
        ]
        best = comparisons[0].ranked[0]
        st.button(
            "Open this set-up on Tune",
            help=f"With {best.title}, which leads it. The other results open from their pictures.",
            icon=":material/tune:",
            on_click=partial(shown[0][1], best.settings),
        )
    for comparison in comparisons:
        st.subheader(comparison.case.title, anchor=False)
        results.scores(comparison)
    st.caption(plain(wording.small_print(comparisons[0])))
    results.details(shown)
    _claims(found, to_tune.beside(found.variants[AS_PUBLISHED][0].case, study.title))
    results.quotation(comparisons, lambda: publication.of_study(study, found))
    if study.records:
        st.caption("Recordings: Case Western Reserve University Bearing Data Center.")


def _row(finding: Finding) -> dict[str, str]:
    return {
        "Question": plain(finding.question),
        "Published": plain(finding.published),
        "Here": plain(wording.sentence(finding.ours)),
        "Verdict": BADGES[finding.verdict],
    }


def _claims(found: Rerun, opener: to_tune.Opener) -> None:
    first = found.variants[AS_PUBLISHED][0]
    if found.ranking:
        st.subheader("Stability, as published", anchor=False)
        results.stability(found.ranking, first, opener)
    if found.sweep:
        st.subheader("Does FCMFP beat FCM at any number of clusters?", anchor=False)
        st.caption("Each seed's ζ path, beside FCM from the same seed. A path may skip a number.")
        frame.chart(cluster_counts_figure(found.sweep), of=first.settled("FCMFP"))
    if found.viewpoints:
        st.subheader("Does detail follow the focal point?", anchor=False)
    for view in found.viewpoints:
        for column, (title, analysis) in zip(st.columns(2), view.sides.items(), strict=True):
            with column:
                results.partition(analysis, title, view.title, opener, height=300)
