"""The in-sample score beside the scores with a whole recording, load or speed held out."""

from functools import partial

import streamlit as st

from bearing_core.comparison import HeldOut, held_out, in_sample, ways_to_hold_out
from bearing_core.comparison.folds import USUAL_WAYS, noun_for, own_way
from bearing_core.comparison.held_out_scores import caveats
from bearing_core.errors import BearingLensError
from bearing_core.features import FeatureTable
from bearing_core.session.tuning import Shown, TuningSession
from pages.views.long_work import remembered
from pages.views.text import plain

_ACCURACY = "Balanced accuracy: the share of each class that is recognised, averaged over classes."


def method(table: FeatureTable) -> str:
    """A sentence or two on how held-out scores are found."""
    if table.plan is None:
        return (
            f"{_ACCURACY} Features and clusters are chosen anew without the part that is held out."
        )
    return (
        f"{_ACCURACY} The window, features and clusters are chosen anew without the part that is "
        "held out, and a recording that gets no state is undecided: neither right nor wrong."
    )


def why_no_way(table: FeatureTable) -> str:
    lone = "No class has more than one recording, so none can be held out."
    alike = " Windows of one recording are near copies, and would prove nothing."
    return table.nouns(lone if table.by_row else lone + alike)


def show(tuning: TuningSession, shown: Shown) -> None:
    """Show a row of score cards, filled as the scores come. The caller gives the heading."""
    analysis, settings = shown.analysis, tuning.settings
    table = analysis.space.table
    if len(table.classes) < 2:
        st.caption("A held-out score needs labels of two classes or more. Add them on Recordings.")
        return
    st.caption(
        f"{method(table)} {settings.method.title} clusters; chance is {1 / len(table.classes):.0%}."
    )
    ways = _chosen(table)
    first, *others = st.columns(max(len(ways) + 1, 4))
    with first:
        caveat = "optimistic" if analysis.label_use else "no test of new data"
        _card(table.nouns("These same windows"), in_sample(analysis), caveat, analysis.label_use)
    scores, failures = [], [] if ways else [why_no_way(table)]
    for column, way in zip(others, ways, strict=False):
        with column:
            try:
                score = remembered(
                    analysis.space.digest,
                    ("held out", settings, way),
                    partial(held_out, tuning.pipeline, settings, way),
                )
            except BearingLensError as error:
                failures.append(f"No score for an unseen {noun_for(way)}. {error}")
            else:
                _card(score.title, score.balanced_accuracy, score.reading, _details(score))
                st.caption(score.remainder)
                scores.append(score)
    if notes := [*failures, *caveats(scores)]:
        st.caption(plain(" ".join(notes)))


def _chosen(table: FeatureTable) -> list[str]:
    ways = ways_to_hold_out(table)
    usual = [way for way in ways if way in (own_way(table), *USUAL_WAYS)]
    if others := [way for way in ways if way not in usual]:
        also = st.selectbox("Also hold out", others, None, placeholder="Other metadata", width=220)
        return [*usual, also] if also else usual
    return usual


def _card(title: str, score: float, reading: str, details: str) -> None:
    st.metric(
        plain(title),
        f"{score:.0%}",
        reading,
        delta_color="off",
        delta_arrow="off",
        help=plain(details) or None,
        border=True,
    )


def _details(score: HeldOut) -> str:
    folds = "; ".join(f"{name}: {value:.0%}" for name, value in score.by_fold.items())
    worst, recall = min(score.recall.items(), key=lambda item: item[1])
    return f"Held out in turn: {folds}. The hardest class is {worst}, at {recall:.0%}."
