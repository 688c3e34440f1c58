"""`bearing-lens analyze`: the whole pipeline."""

import warnings
from pathlib import Path
from typing import Any

import click

from bearing_core.analysis import Pipeline, Settings, data_of
from bearing_core.analysis.summary import summarise
from bearing_core.cli.inputs import Inputs, reading_options, tell
from bearing_core.cli.outputs import write_csv, write_json
from bearing_core.cli.settings_options import analysis_options
from bearing_core.errors import CollapseWarning
from bearing_core.features import FeatureTable


@click.command()
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="The folder for the results.",
)
@reading_options
@analysis_options
def analyze(inputs: Inputs, settings: Settings, out: Path) -> None:
    """Cluster the recordings' windows, and score the clusters.

    Writes windows.csv, summary.json and analysis.lens. Values that are not given are suggested
    from the data.
    """
    reading = inputs.read()
    pipeline = Pipeline(data_of(reading))
    tell_about(pipeline.table(settings))
    with warnings.catch_warnings(action="ignore", category=CollapseWarning):  # told below
        analysis = pipeline.run(settings)
        summary = summarise(analysis)
    summary["skipped"] = [{"file": each.file, "cause": each.cause} for each in reading.skipped]
    write_csv(analysis.to_frame(), out / "windows.csv")
    write_json(summary, out / "summary.json")
    analysis.save(out / "analysis.lens")
    for warning in analysis.warnings:
        tell(f"Warning: {warning}")
    click.echo("\n".join([*_headlines(settings, summary), f"Results are in {out}."]))


def tell_about(table: FeatureTable) -> None:
    for error in table.set_aside:
        tell(f"Set aside {error}")
    if count := len(table.set_aside):
        tell(f"Set aside {count:,} recording{'s' * (count > 1)}.")
    for note in table.notes:
        tell(f"Note: {note}")


def _headlines(settings: Settings, summary: dict[str, Any]) -> list[str]:
    simulated = " of simulated data" if summary["simulated"] else ""
    found = f"{summary['n_clusters']} clusters in {summary['n_windows']:,} windows{simulated}"
    lines = [f"{settings.method.title}: {found}. {summary['suggestion']['reason']}".strip()]
    if others := [each["description"] for each in summary["suggestion"]["runners_up"]]:
        lines.append(f"Runners-up: {', '.join(others)}.")
    if scores := summary["against_labels"]:
        lines.append(f"ARI against the labels: {scores['ari']:.3f}. {scores['caveat']}".strip())
    if "mean_anchored" in (efdse := summary["efdse"]):
        mean, worst = efdse["mean_anchored"], efdse["worst_anchored"]
        lines.append(f"Stability (EFDSE, anchored): {mean:.2f}; the worst cluster {worst:.2f}.")
    return lines
