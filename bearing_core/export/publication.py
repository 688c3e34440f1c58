"""The figures and LaTeX tables of an analysis, a comparison or a study, as a set of files."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence

import pandas as pd
import plotly.graph_objects as go

from bearing_core.analysis import Analysis
from bearing_core.analysis.sweeps.parameter_map import ParameterMap
from bearing_core.analysis.sweeps.stability_results import Ranking
from bearing_core.comparison import Comparison, wording
from bearing_core.comparison.studies import Rerun, Study
from bearing_core.comparison.studies.study import AS_PUBLISHED, suffix_of
from bearing_core.export import plots
from bearing_core.export.figure_files import CREATOR, figure_bytes
from bearing_core.export.figure_style import FigureStyle
from bearing_core.export.latex import latex_bytes
from bearing_core.export.tables import paper_table
from bearing_core.figures.captions import (
    SIMULATED,
    FeatureInputs,
    about,
    captioned,
    described,
    source_of,
    subsets_text,
)
from bearing_core.figures.comparison import cluster_counts_figure
from bearing_core.figures.contours import partitions_figure
from bearing_core.figures.parameter_map import parameter_map_figure
from bearing_core.figures.stability_sweeps import ranking_figure
from bearing_core.result_files import paper_mark

# A file's name without its ending, and what it holds.
Item = tuple[str, go.Figure | pd.DataFrame]


def of_analysis(analysis: Analysis) -> Iterator[Item]:
    """An analysis's figures, and its table of clusters."""
    yield from plots.figures_of(analysis).items()
    if analysis.space.table.classes:
        yield "clusters", plots.plot_clusters(analysis)
    yield "clusters", paper_table(analysis, "clusters")


def of_sweep(chart: ParameterMap) -> Iterator[Item]:
    yield "sweep", captioned(parameter_map_figure(chart), chart.analysis)


def of_comparisons(cases: Sequence[Comparison], suffix: str = "") -> Iterator[Item]:
    """Each case's figures and tables. `suffix` ends their names."""
    for each in cases:
        key = each.case.key
        for score in ("rand", "ari") if each.case.labelled else (each.score,):
            yield f"{key}_{score}{suffix}", plots.plot_comparison(each.by(score))
        yield f"{key}_clusters{suffix}", plots.plot_clusters(each)
        yield f"{key}_scores{suffix}", scores_table(each)
        if each.tests.pairs:
            yield f"{key}_pairs{suffix}", pairs_table(each)


def of_ranking(ranking: Ranking, case: Comparison, *, by_recording: bool) -> Iterator[Item]:
    """The algorithms' ranking by stability, as a figure and a table."""
    inputs = FeatureInputs(case.case.space, case.ranked[0].settings)
    figure = ranking_figure(ranking)
    shows = f"{about(figure).shows} {subsets_text(case.settled(case.tests.order[0]), by_recording)}"
    yield "ranking", captioned(described(figure, "ranking", shows), inputs)
    columns = {
        "clusters": "Clusters",
        "shape": "Shape",
        "anchored": "Outline",
        "jaccard": "Jaccard",
        "within_sum_of_squares": "Sum of squares",
        "silhouette": "Silhouette",
    }
    table = ranking.to_frame()[list(columns)].rename(columns=columns).rename_axis("Algorithm")
    table["Clusters"] = table["Clusters"].astype(int)
    yield "ranking", _titled(table, shows, source_of(inputs))


def of_study(study: Study, found: Rerun) -> Iterator[Item]:
    """A published study's findings, and the figures and tables of its rerun."""
    findings = pd.DataFrame(found.findings).rename(columns=str.capitalize)
    claims = f"{study.title}: what was published, and what is found here."
    simulated = f"{SIMULATED}." * found.table.simulated
    yield "findings", _titled(findings.rename(columns={"Ours": "Here"}), claims, simulated)
    for variant, cases in found.variants.items():
        yield from of_comparisons(cases, suffix_of(variant))
    first = found.variants[AS_PUBLISHED][0]
    if found.sweep:
        yield (
            "cluster_counts",
            captioned(cluster_counts_figure(found.sweep), first.settled("FCMFP")),
        )
    for view in found.viewpoints:
        height = view.over_mean.settings.parameters["height"]
        figure = captioned(partitions_figure(view.sides), [*view.sides.values()])
        yield f"focal_point_height_{height:g}".replace(".", "_"), figure
    if found.ranking:
        yield from of_ranking(found.ranking, first, by_recording=False)


def scores_table(comparison: Comparison) -> pd.DataFrame:
    """A row for each algorithm, best first, with a caption."""
    names = {"clusters": "Clusters", "mean": "Mean", "median": "Median", "min": "Min", "max": "Max"}
    table = comparison.overview()[list(names)].rename(columns=names)
    shows = f"{comparison.case.title}: {comparison.score_title}."
    found = wording.sentence(wording.finding(comparison))
    return _titled(table.reset_index(names="Algorithm"), shows, found, source_of(comparison))


def pairs_table(comparison: Comparison) -> pd.DataFrame:
    """A row for each pair of algorithms, with a caption."""
    pairs = comparison.tests.pairs
    table = pd.DataFrame(map(wording.pair_row, pairs)).round(3)
    table = table.filter(["Pair", "Mean lead", "95% interval", "Wilcoxon p", "Holm's p"])
    table["Pair"] = [f"{pair.first} − {pair.second}" for pair in pairs]
    table["Better"] = [pair.winner if pair.matters else None for pair in pairs]
    shows = f"{comparison.case.title}: differences in {comparison.score_title}."
    return _titled(table, shows, wording.evidence(comparison), source_of(comparison))


def _titled(table: pd.DataFrame, *sentences: str) -> pd.DataFrame:
    table.attrs["caption"] = " ".join(sentences).strip()
    return table


def files_of(
    items: Iterable[Item], style: FigureStyle, command: str = ""
) -> Iterator[tuple[str, bytes]]:
    """The items as files: paths under figures/ and tables/, with their contents.

    A `command` signs them, so that its next run knows which to replace.
    """
    for name, item in items:
        creator = paper_mark(command, name) if command else CREATOR
        if isinstance(item, pd.DataFrame):
            yield f"tables/{name}.tex", latex_bytes(item, creator)
        else:
            yield f"figures/{name}.{style.format}", figure_bytes(item, style, creator)


def zipped(items: Iterable[Item], style: FigureStyle) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, held in files_of(items, style):
            archive.writestr(path, held)
    return content.getvalue()
