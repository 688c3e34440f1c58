"""Plotly figures that stand on their own: for notebooks, scripts and the report.

`slots` gives each cluster's place in the palette, to match a figure that is already on show.
"""

import html
import textwrap
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

import plotly.graph_objects as go

from bearing_core.analysis import Analysis
from bearing_core.analysis.colours import colour_slots
from bearing_core.analysis.sweeps.stability import Sweeps
from bearing_core.comparison import Comparison
from bearing_core.diagnosis import verdict_on
from bearing_core.errors import DataError, SettingError
from bearing_core.figures import features
from bearing_core.figures.captions import SIMULATED, Subject, about, captioned, described
from bearing_core.figures.comparison import runs_figure
from bearing_core.figures.contours import contours_figure, partitions_figure
from bearing_core.figures.diagnosis import envelope_figure, other_marks
from bearing_core.figures.stability_pictures import wobble_figure
from bearing_core.figures.style import NEUTRAL, literal
from bearing_core.recordings import Recording

Slots = Sequence[int] | None
Comparisons = Comparison | Sequence[Comparison]


def plot_contours(
    analysis: Analysis, cluster: int | None = None, *, by: str = "cluster", slots: Slots = None
) -> go.Figure:
    """The windows, under the contours of the highest membership or of one cluster's.

    Markers go `by` cluster, class, time, or a column of metadata such as speed.
    """
    if cluster is not None and cluster not in range(analysis.n_clusters):
        raise SettingError(
            f"There is no cluster {cluster}. They run from 0 to {analysis.n_clusters - 1}."
        )
    figure = contours_figure(analysis, slots or colour_slots(analysis), cluster, by=by)
    return _standalone(figure, analysis)


def plot_clusters(result: Analysis | Comparisons) -> go.Figure:
    """The true classes, beside the clusters of an analysis or of each algorithm compared."""
    if isinstance(result, Analysis):
        return _standalone(partitions_figure({result.settings.method.title: result}), result)
    case = _one(result)
    fits = {title: case.settled(title) for title in case.tests.order}
    figure, fitted = partitions_figure(fits), "Each is fitted to all the data, from several starts."
    described(figure, "clusters", f"{case.case.title}. {about(figure).shows} {fitted}")
    return _standalone(figure, [*fits.values()])


def plot_comparison(result: Comparisons) -> go.Figure:
    """Each algorithm's score in each run. Of a list of cases it shows the first."""
    return _standalone(runs_figure(case := _one(result)), case)


def _one(result: Comparisons) -> Comparison:
    return result if isinstance(result, Comparison) else result[0]


def plot_features(analysis: Analysis, *, slots: Slots = None) -> go.Figure:
    """How each feature in use differs by class, or by cluster where there are no classes."""
    figure = features.distributions_figure(analysis.space, _groups(analysis, slots))
    for title in figure.layout.annotations:  # The panels are narrower than on a page.
        lines = textwrap.wrap(html.unescape(title.text.replace("<br>", " ")), 26, max_lines=3)
        title.update(text="<br>".join(map(literal, lines)), font_size=10)
    figure.update_layout(height=figure.layout.height + 50, margin_t=96)
    return _standalone(figure, analysis)


def plot_spectra(analysis: Analysis, *, slots: Slots = None) -> go.Figure:
    """The median spectrum of each class or cluster, with the bands of the features in use."""
    if (figure := features.spectra_figure(analysis.space, _groups(analysis, slots))) is None:
        raise DataError("The features of this analysis include no spectrum.")
    return _standalone(figure, analysis)


def plot_stability(analysis: Analysis, *, slots: Slots = None) -> go.Figure:
    """Each cluster's outline, over its outlines in random subsets of the windows."""
    figure = wobble_figure(analysis.stability(), slots or colour_slots(analysis))
    return _standalone(figure, Sweeps(analysis))


def plot_envelope(recording: Recording) -> go.Figure:
    """The envelope spectrum, with the lines of the likeliest fault marked."""
    if not (verdict := verdict_on(recording)).evidence:
        raise DataError(f"{recording.name}: {verdict.reading}")
    figure = envelope_figure(verdict.evidence[0], 240, other_marks(recording, verdict))
    return _standalone(figure, recording)


_OF_AN_ANALYSIS: dict[str, Callable[..., go.Figure]] = {
    "contours": plot_contours,
    "features": plot_features,
    "spectra": plot_spectra,
    "stability": plot_stability,
}


def figures_of(
    analysis: Analysis, slots: Slots = None, names: Iterable[str] = tuple(_OF_AN_ANALYSIS)
) -> dict[str, go.Figure]:
    """An analysis's figures by name. Not every one has a spectrum, or a score of stability."""
    figures = {}
    for name in names:
        with suppress(DataError):
            figures[name] = _OF_AN_ANALYSIS[name](analysis, slots=slots)
    return figures


def _groups(analysis: Analysis, slots: Slots) -> features.Groups:
    classes = features.comparable_classes(analysis.space.table)
    return classes or features.cluster_groups(analysis.labels, slots or colour_slots(analysis))


def _standalone(figure: go.Figure, subject: Subject) -> go.Figure:
    """The figure with what a page would supply: a theme, a caption, and any simulation mark."""
    figure.layout.template = "plotly_white"
    if about(captioned(figure, subject)).simulated:
        # The title is free to stand in the margin, where it covers nothing.
        place = {"x": 0.995, "y": 0.01, "xanchor": "right", "yanchor": "bottom", "pad": {"b": 4}}
        figure.layout.title = {"text": SIMULATED, "font": {"size": 11, "color": NEUTRAL}}
        figure.update_layout(title=place, margin_b=26)
    return figure
