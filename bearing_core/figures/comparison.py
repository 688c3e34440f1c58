"""Algorithms side by side: their runs, their pairs, their partitions and their held-out scores."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from bearing_core.analysis import Analysis
from bearing_core.clustering.indices import sample_rows
from bearing_core.comparison import Comparison, HeldOut
from bearing_core.comparison.runs import SCORES
from bearing_core.comparison.statistics import NEGLIGIBLE, Pair
from bearing_core.comparison.studies.claims import CountSweep
from bearing_core.comparison.wording import evidence, finding, interval_text, p_text, sentence
from bearing_core.figures.captions import described
from bearing_core.figures.contours import contour_traces, landmark_traces
from bearing_core.figures.style import (
    ACCENT,
    COLOURS,
    NEUTRAL,
    colour,
    literal,
    new_figure,
    shape,
    tint,
)
from bearing_core.words import capitalised

ROW_HEIGHT = 30
# A narrower axis would make a chasm of one window's difference.
NARROWEST_AXIS = 0.1
MOST_WINDOWS_DRAWN = 500
WINS, LOSES = "rgba(46, 127, 209, 0.55)", "rgba(230, 159, 0, 0.5)"


def runs_figure(comparison: Comparison, n_rows: int = 0) -> go.Figure:
    """Each algorithm's scores as a box, with a dot for each run. The best are on top, in colour."""
    scores, tests = comparison.scores, comparison.tests
    n_rows = max(n_rows, len(tests.order))
    figure = new_figure(_height(n_rows), showlegend=False, margin_r=56, boxgap=0.35)
    for title in tests.order:
        ink = ACCENT if title in tests.best else NEUTRAL
        figure.add_box(
            x=scores[title],
            name=literal(title),
            line={"color": ink, "width": 2},
            marker={"color": ink, "size": 5, "opacity": 0.45},
            boxpoints="all",
            jitter=0.7,
            pointpos=0,
            hoveron="points",
            text=[f"seed {seed}" for seed in scores.index],
            hovertemplate="%{x:.4f}, %{text}<extra></extra>",
        )
        mean = f"{scores[title].mean():.3f}"
        _beside(figure, f"<b>{mean}</b>" if title in tests.best else mean, y=literal(title))
    _beside(figure, "mean", y=1, yref="paper", yanchor="bottom", opacity=0.6)
    low, high = scores.min(axis=None), scores.max(axis=None)
    span = max(high - low, NARROWEST_AXIS)
    top = min(1.0, (low + high + span) / 2)
    name = comparison.score_title
    figure.update_xaxes(
        title=capitalised(name),
        range=[top - 1.04 * span, top + 0.03 * span],
        showgrid=True,
        zeroline=False,
        fixedrange=True,
    )
    figure.update_yaxes(range=[n_rows - 0.5, -0.5], showgrid=False, fixedrange=True)
    shows = f"Each run's {name}, with the median and quartiles"
    shows += "; the means of the best are bold." if tests.best else "."
    outcome = f"{sentence(finding(comparison))} {evidence(comparison)}"
    return described(figure, comparison.score, f"{comparison.case.title}. {shows} {outcome}")


def _height(n_rows: int) -> int:
    return 90 + ROW_HEIGHT * n_rows


def _beside(figure: go.Figure, text: str, **place: object) -> None:
    figure.add_annotation(
        text=text, x=1, xref="paper", xanchor="left", xshift=6, showarrow=False, **place
    )


def pairs_figure(comparison: Comparison) -> go.Figure:
    """Each row's mean lead over each column, coloured where it is significant and matters."""
    order = list(comparison.tests.order)
    size = len(order), len(order)
    outcomes, leads, words = (
        np.full(size, np.nan),
        np.full(size, "", object),
        np.full(size, "", object),
    )
    for pair in comparison.tests.pairs:
        first, second = order.index(pair.first), order.index(pair.second)
        for cell, sign in (((first, second), 1), ((second, first), -1)):
            outcomes[cell] = sign * np.sign(pair.lead) * pair.matters
            lead = f"{sign * pair.difference:+.2f}".replace("-", "−")
            leads[cell] = "≈" if float(f"{pair.difference:.2f}") == 0 else lead
            words[cell] = _described(pair)
    figure = new_figure(_height(len(order)))
    figure.add_heatmap(
        z=outcomes,
        x=order,
        y=order,
        zmin=-1,
        zmax=1,
        colorscale=[LOSES, tint(-1, 0.1), WINS],
        showscale=False,
        xgap=2,
        ygap=2,
        hovertext=words,
        hoverinfo="text",
        hoverongaps=False,
    )
    # In a trace of its own the text takes the theme's colour, which a heatmap's does not.
    rows, columns = np.nonzero(leads != "")
    names = np.array(order)
    figure.add_scatter(
        x=names[columns], y=names[rows], text=leads[rows, columns], mode="text", hoverinfo="skip"
    )
    ends = [-0.5, len(order) - 0.5]
    figure.update_xaxes(range=ends, showgrid=False, fixedrange=True, tickfont_size=11)
    figure.update_yaxes(range=ends[::-1], showgrid=False, fixedrange=True)
    figure.update_layout(showlegend=False, margin_b=58)
    shows = f"{comparison.case.title}, by {comparison.score_title}. {pairs_key(comparison)}"
    return described(figure, "pairs", f"{shows} {evidence(comparison)}")


def pairs_key(comparison: Comparison) -> str:
    """How to read `pairs_figure`."""
    lead, pairs = "Each row's mean lead over each column", comparison.tests.pairs
    if comparison.samples and not comparison.resampled:
        return f"{lead}."
    grounds = ["significant"] * any(pair.p is not None for pair in pairs)
    grounds += ["the same in every run"] * any(pair.p is None and pair.differs for pair in pairs)
    return f"{lead}, shaded if it is {NEGLIGIBLE} or more, and {' or '.join(grounds)}."


def _described(pair: Pair) -> str:
    test = "no test" if pair.p_holm is None else f"Holm's {p_text(pair.p_holm)}"
    size = f"rank-biserial r = {pair.effect:.2f}"
    if pair.interval:
        size = f"95% interval {interval_text(pair)}"
    return (
        f"{pair.first} against {pair.second}<br>wins {pair.wins} runs and loses {pair.losses}<br>"
        f"{size}<br>{test}"
    )


def thumbnail_figure(analysis: Analysis, slots: Sequence[int], height: int = 220) -> go.Figure:
    """A small map: contours, centres, and windows coloured by cluster and shaped by class."""
    space, plane = analysis.space, analysis.space.plane
    figure = new_figure(height, showlegend=False, margin=dict.fromkeys("lrtb", 0), dragmode=False)
    if analysis.n_clusters:
        figure.add_traces(contour_traces(analysis, width=1, opacity=0.75))
    rows = sample_rows(len(space.X), MOST_WINDOWS_DRAWN)
    clusters, classes = analysis.labels[rows], space.table.class_codes[rows]
    worn = np.append(slots, -1).astype(int)[clusters]
    shapes = np.where(clusters < 0, -1, np.where(classes < 0, worn, classes))
    names = [*map(literal, space.table.classes), "no label"]
    x, y = plane.points[rows].T
    figure.add_scatter(
        x=x,
        y=y,
        mode="markers",
        marker={"color": [*map(colour, worn)], "symbol": [*map(shape, shapes)], "size": 5},
        hovertext=[
            f"{names[code]} · {f'cluster {cluster}' if cluster >= 0 else 'noise'}"
            for code, cluster in zip(classes, clusters, strict=True)
        ],
        hoverinfo="text",
    )
    figure.add_traces(landmark_traces(analysis))
    x0, x1, y0, y1 = plane.bounds
    figure.update_xaxes(range=[x0, x1], visible=False, constrain="domain")
    equal_units = {} if plane.stress is None else {"scaleanchor": "x", "constrain": "domain"}
    return figure.update_yaxes(range=[y0, y1], visible=False, **equal_units)


def held_out_figure(inside: Mapping[str, float], outside: Mapping[str, HeldOut]) -> go.Figure:
    """For each algorithm, a ring for the windows it was fitted to and a dot for those held out."""
    titles = sorted(outside, key=lambda title: -outside[title].balanced_accuracy)
    seen = [inside[title] for title in titles]
    unseen = [outside[title].balanced_accuracy for title in titles]
    figure = new_figure(_height(len(titles)), margin_r=56, hovermode="y")
    for title, *ends in zip(titles, seen, unseen, strict=True):
        line = {"color": tint(-1, 0.5), "width": 2}
        figure.add_shape(
            type="line", x0=ends[0], x1=ends[1], y0=title, y1=title, line=line, layer="below"
        )
        _beside(figure, f"{ends[1]:.0%}", y=title)
    for x, name, marker in (
        (
            seen,
            outside[titles[0]].nouns("These same windows"),
            {"symbol": "circle-open", "color": NEUTRAL, "size": 13},
        ),
        (unseen, outside[titles[0]].title, {"color": ACCENT, "size": 10}),
    ):
        figure.add_scatter(
            x=x,
            y=titles,
            name=literal(name),
            mode="markers",
            marker=marker,
            hovertemplate="%{x:.1%}",
        )
    low = min(*seen, *unseen, 1 - NARROWEST_AXIS / 2)
    room = 0.04 * (1 - low)
    figure.update_xaxes(
        title="Balanced accuracy", tickformat=".0%", range=[low - room, 1 + room], showgrid=True
    )
    figure.update_yaxes(autorange="reversed", showgrid=False, fixedrange=True)
    shows = (
        "Balanced accuracy on the data that were fitted, and on those held out. In each fold the "
        "features, and the settings that were left open, are chosen anew."
    )
    return described(figure, "held-out", shows)


def cluster_counts_figure(sweep: CountSweep) -> go.Figure:
    """The scores of FCMFP and of FCM at each number of clusters."""
    figure = new_figure(320, boxmode="group")
    for title, ink in (("FCMFP", ACCENT), ("FCM", COLOURS[1])):
        figure.add_box(
            x=sweep.runs["n_clusters"], y=sweep.runs[title], name=title, marker_color=ink
        )
    figure.update_xaxes(title="Clusters", dtick=1).update_yaxes(title=SCORES[sweep.score])
    shows = (
        "FCMFP along each seed's ζ path, and right of it FCM from that seed with as many clusters. "
        "So ζ and c vary here, and a path may skip a number."
    )
    return described(figure, "cluster-counts", shows)
