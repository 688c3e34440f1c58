"""`bearing-lens analyze`: the whole pipeline."""

import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import pandas as pd

from bearing_core.analysis import Pipeline, Settings, data_of
from bearing_core.analysis.explain.summary import summarise
from bearing_core.analysis.names import proposed_names
from bearing_core.analysis.scores import read_ari, read_silhouette
from bearing_core.api.tune.live_figure import HOLDS, live_figure
from bearing_core.cli.bulk import Bulk, bulk_options, tell_about
from bearing_core.cli.diagnose import diagnosis_of
from bearing_core.cli.figure_options import figure_options, paper_files
from bearing_core.cli.inputs import Inputs, reading_options, tell
from bearing_core.cli.outputs import out_folder, write_json, writing_results
from bearing_core.cli.settings_options import analysis_options
from bearing_core.diagnosis.faults.verdict import measurement_warnings
from bearing_core.errors import CollapseWarning, DataError
from bearing_core.export import publication
from bearing_core.export.figure_style import FigureStyle
from bearing_core.export.report import TITLE, report_html
from bearing_core.export.spreadsheets import write_table
from bearing_core.features.extract import Measured
from bearing_core.words import counted, listed, printable

_MOST_STATES = 12


@click.command()
@out_folder
@reading_options
@analysis_options
@bulk_options
@figure_options
def analyze(
    inputs: Inputs, settings: Settings, bulk: Bulk, out: Path, style: FigureStyle | None
) -> None:
    """Cut the recordings into windows, cluster those, and score the clusters.

    A PATH is a file, a folder or a zip. Values that are not given are suggested from the data.
    Writes windows.csv (each window's cluster and memberships), summary.json, report.html,
    live.html (the map with its sliders, for any browser), and analysis.lens, which opens in the
    app and serves as the --model of diagnose.

    \b
    Example:
      bearing-lens analyze recordings/ --fs 25600 --clusters 4 --out results
    """
    loaded = inputs.read(bulk.outlines)
    recordings, pipeline = loaded.recordings, Pipeline(data_of(loaded), bulk.cache(Measured))
    tell_about(pipeline.table(settings, bulk.report))
    with warnings.catch_warnings(action="ignore", category=CollapseWarning):  # told below
        analysis = pipeline.run(settings, bulk.report)
        with suppress(DataError):  # The summary says why these clusters have no score.
            analysis.stability(progress=bulk.progress("Scoring stability"))
        summary = summarise(analysis)
    summary["skipped"] = [{"file": each.file, "cause": each.cause} for each in loaded.skipped]
    diagnosis = diagnosis_of(recordings, inputs, bulk, settings.channels, settings.healthy)
    verdicts = diagnosis.verdicts
    analysis = analysis.named({}, proposed_names(analysis, verdicts))
    title = printable(inputs.paths[0].resolve().name) if len(inputs.paths) == 1 else TITLE
    report = report_html(analysis, recordings, diagnosis, title=title, skipped=loaded.skipped)
    windows, live = analysis.to_frame(), live_figure(analysis, title)
    with writing_results(out, paper_files(publication.of_analysis(analysis), style)) as file:
        write_table(windows, file("windows.csv"))
        file("report.html").write_bytes(report.encode())
        file("live.html").write_bytes(live.html.encode())
        write_json(summary, file("summary.json"))
        analysis.save(file("analysis.lens"))
    for warning in [*analysis.warnings, *measurement_warnings(verdicts)]:
        tell(f"Warning: {warning}")
    main = settings.method.main
    if main in settings.parameters and settings.n_clusters not in (None, analysis.n_clusters):
        tell(
            f"Warning: --{main} sets the number of clusters, so --clusters {settings.n_clusters} "
            f"was not met. Leave out --{main} to look for that number."
        )
    noun = analysis.space.table.nouns.point
    ending = [f"live.html is a figure to share. {HOLDS}", f"Results are in {out}."]
    click.echo("\n".join([*_headlines(settings, summary, windows["state"], noun), *ending]))


def _headlines(
    settings: Settings, summary: dict[str, Any], states: pd.Series, noun: str
) -> list[str]:
    simulated = " of simulated data" if summary["simulated"] else ""
    count = summary["n_clusters"]
    found = f"{counted(count, 'cluster')} in {summary['n_windows']:,} {noun}s{simulated}"
    shares = states.value_counts(normalize=True).items()
    named = listed((f"{state} ({share:.0%})" for state, share in shares), _MOST_STATES)
    lines = [f"{settings.method.title}: {found}.", printable(f"States: {named}.")]
    if reason := summary["suggestion"]["reason"]:
        lines.append(reason)
    if others := [str(each) for each in summary["levels"] if each != count]:
        lines.append(f"Other levels, for --clusters: {', '.join(others)}.")
    if (silhouette := summary["indices"]["silhouette"]) is not None:
        lines.append(f"Separation: {read_silhouette(silhouette)} (silhouette {silhouette:.2f}).")
    if scores := summary["against_labels"]:
        agreement = f"{read_ari(scores['ari'])} (ARI {scores['ari']:.3f})"
        lines.append(f"Against the labels: {agreement}. {scores['caveat']}".strip())
    if "mean_anchored" in (efdse := summary["efdse"]):
        mean, worst = efdse["mean_anchored"], efdse["worst_anchored"]
        lines.append(f"{efdse['reading']} EFDSE is {mean:.2f} of 1, and {worst:.2f} at worst.")
    return lines
