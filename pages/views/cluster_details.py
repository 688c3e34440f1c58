"""The section below Tune's map: each cluster's features, names and recordings."""

import html
from base64 import b64encode
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from bearing_core.analysis.explain import profiles
from bearing_core.analysis.explain.contrasts import Contrast, contrast_of
from bearing_core.analysis.explain.typical_members import Member
from bearing_core.api.signal.references import HEALTHY
from bearing_core.clustering.indices import sizes_of
from bearing_core.features import Feature
from bearing_core.figures.clusters import recording_shares_figure
from bearing_core.figures.contrasts import contrast_svg
from bearing_core.session.cluster_names import cluster_names
from bearing_core.session.tuning import Shown, TuningSession
from bearing_core.words import counted
from pages.views import current, frame, signal_link
from pages.views.diagnose import renaming
from pages.views.recordings import saved_signals
from pages.views.text import plain, swatch

MOST_DESCRIBED, CARDS_IN_A_ROW = 24, 4


def show(tuning: TuningSession, shown: Shown) -> None:
    st.subheader("What the clusters are", anchor=False)
    _filter(tuning, shown)
    table = shown.analysis.space.table
    names = ["Distinctive features", "Names", *["By recording"] * (not table.by_row)]
    names = [*map(table.nouns, [*names, "Most ambiguous windows"])]
    features, naming, *by_group, ambiguous = st.tabs(names, key="details", on_change="rerun")
    if features.open:
        with features:
            _traits(tuning, shown)
    if naming.open:
        with naming:
            renaming.show(tuning, shown)
    if by_group and by_group[0].open:
        with by_group[0]:
            shares = profiles.recording_shares(shown.analysis)
            with st.container(height=520 if len(shares) > 20 else "content", border=False):
                frame.chart(recording_shares_figure(shares, shown.slots), of=shown.analysis)
    if ambiguous.open:
        with ambiguous:
            _ambiguous(shown)


def _filter(tuning: TuningSession, shown: Shown) -> None:
    only, nouns = tuning.settings.only, shown.analysis.space.table.nouns
    options = [only] if only else []
    if not only:
        followed = profiles.followed_metadata(shown.analysis)
        groups = shown.analysis.space.groups
        columns = [*followed, *(name for name in groups if name not in ("file", *followed))]
        options = [(name, value) for name in columns for value in groups[name].cat.categories[:40]]
    if not options:
        return
    chosen = st.selectbox(
        "Keep only",
        options,
        index=0 if only else None,
        format_func=lambda option: "{}: {}".format(*option),
        placeholder=nouns("All recordings"),
        help="Cluster one speed, load or machine alone, so that it cannot be what clusters follow.",
        key=f"only-{only}",
        width=320,
    )
    if only and st.button(nouns("Use all recordings again")):
        chosen = None
    if (chosen or ()) != only:
        tuning.change_features(only=chosen or ())
        st.rerun()


def _traits(tuning: TuningSession, shown: Shown) -> None:
    analysis, recordings = shown.analysis, current.project().recordings
    names, table = cluster_names(tuning, analysis), analysis.space.table
    st.caption(
        "How each cluster differs: in its median spectrum, and in its features from all other "
        "windows, in standard deviations. A name with a question mark is the fault found in its "
        "signals, with no look at the labels."
        if table.plan
        else "How each cluster's features differ from all other rows, in standard deviations."
    )
    sizes = sizes_of(analysis.labels, analysis.n_clusters)
    described = np.sort(np.argsort(-sizes, kind="stable")[:MOST_DESCRIBED]).tolist()
    for first in range(0, len(described), CARDS_IN_A_ROW):
        for column, cluster in zip(st.columns(CARDS_IN_A_ROW), described[first:], strict=False):
            with column.container(border=True, height="stretch", gap="xsmall"):
                name, size = (
                    f"Cluster {cluster}",
                    counted(sizes[cluster], table.nouns.point).replace(" ", "&nbsp;"),
                )
                if given := names[cluster]:
                    name += f" · {plain(given.text)}{'?' * given.proposed}"
                st.markdown(f"{swatch(shown.slots[cluster])} **{name}** &nbsp;:gray[{size}]")
                contrast = contrast_of(analysis, cluster, recordings)
                _card(
                    contrast, profiles.distinctive_features(analysis, cluster), shown.slots[cluster]
                )
    if not recordings and table.plan:
        saved_signals.ask_for_files()


def _card(contrast: Contrast | None, traits: list[profiles.Trait], slot: int) -> None:
    example = contrast.example if contrast else None
    lines = [
        f"{'▲' if effect > 0 else '▼'} {abs(effect):.1f} &nbsp;{_title(feature, example)}"
        for feature, effect in traits
    ]
    if contrast:
        picture = b64encode(contrast_svg(contrast, slot).encode()).decode()
        words = html.escape(f"{contrast.reading.removesuffix('.')} ({contrast.channel}).")
        st.html(
            f'<figure class="lens-contrast"><img src="data:image/svg+xml;base64,{picture}" '
            f'alt="Its spectrum over that of {contrast.other}">'
            f"<figcaption>{words}</figcaption></figure>"
        )
    st.markdown("  \n".join(f":small[{line}]" for line in lines))
    if contrast:
        recording, span_s = contrast.example
        view = {"versus": HEALTHY} if contrast.against_healthy else {}
        signal_link.button(
            recording,
            "A typical signal",
            channel=contrast.channel,
            time_s=span_s,
            scale="db",
            **view,
        )


def _title(feature: Feature, example: Member | None) -> str:
    """A feature's title, linked to its band in a typical signal if it has one."""
    if not (feature.band_hz and example):
        return plain(feature.title)
    view = {"channel": feature.channel, "band_hz": feature.band_hz, "scale": "db"}
    return f"[{plain(feature.title)}]({signal_link.address(example.recording, **view)})"


def _ambiguous(shown: Shown) -> None:
    windows = profiles.ambiguous_windows(shown.analysis)
    table = shown.analysis.space.table
    if windows.empty:
        st.caption(table.nouns("No window is shared between clusters."))
        return
    closest = table.nouns("The windows whose two best memberships are closest.")
    st.caption(f"{closest} Select one to see its signal." if table.plan else closest)
    if not table.plan:
        windows = windows.assign(start_s=windows["start_s"] + 1)
    start = ("Start (s)", "%.2f") if table.plan else ("Row", "%d")
    share = partial(st.column_config.ProgressColumn, min_value=0.0, max_value=1.0, format="%.2f")
    listing = partial(
        st.dataframe,
        windows.dropna(axis="columns", how="all"),
        hide_index=True,
        column_config={
            "file": "File",
            "start_s": st.column_config.NumberColumn(start[0], format=start[1]),
            "label": "Class",
            "cluster": "Cluster",
            "membership": share("Membership"),
            "rival": "Second cluster",
            "rival_membership": share("Its membership"),
        },
    )
    if not table.plan:
        listing()
        return
    picked: Any = listing(on_select="rerun", selection_mode="single-row")
    for row in picked.selection.rows:
        signal_link.compact(window=int(windows.index[row]))
