"""`bearing-lens sweep`: the parameter map as a table and a figure."""

import warnings
from pathlib import Path

import click

from bearing_core.analysis import Pipeline, Settings, data_of
from bearing_core.analysis.sweeps.axes import axis_named
from bearing_core.analysis.sweeps.parameter_map import MEASURES, ParameterMap, axes_for
from bearing_core.analysis.sweeps.trials import plateau_of, tried_rows
from bearing_core.cli.bulk import Bulk, bulk_options, tell_about
from bearing_core.cli.figure_options import figure_options, paper_files
from bearing_core.cli.inputs import Inputs, reading_options, tell
from bearing_core.cli.outputs import out_folder, writing_results
from bearing_core.cli.settings_options import analysis_options
from bearing_core.errors import CollapseWarning
from bearing_core.export import publication
from bearing_core.export.figure_style import FigureStyle
from bearing_core.export.parameter_map import parameter_map_html
from bearing_core.export.spreadsheets import write_table
from bearing_core.features.extract import Measured
from bearing_core.progress import silent
from bearing_core.words import counted


@click.command()
@out_folder
@click.option(
    "--x",
    metavar="NAME",
    help="The parameter across, such as clusters, m, zeta, epsilon or nu. "
    "Default: the one that sets the number of clusters.",
)
@click.option("--y", metavar="NAME", help="The parameter up. Default: the algorithm's next one.")
@click.option(
    "--steps",
    type=click.IntRange(2, 60),
    metavar="N",
    help="The most values of each parameter. Default: those of the Tune page's map.",
)
@reading_options
@analysis_options
@bulk_options
@figure_options
def sweep(
    inputs: Inputs,
    settings: Settings,
    bulk: Bulk,
    out: Path,
    x: str | None,
    y: str | None,
    steps: int | None,
    style: FigureStyle | None,
) -> None:
    """Cluster over a grid of two parameters, to see which settings are safe.

    The other parameters stay as analyze would set them, and agreement is the adjusted Rand index
    against its result. Writes sweep.csv (a row for each pair of values) and sweep.html (the map).

    \b
    Example:
      bearing-lens sweep recordings/ --algorithm fcmfp --x zeta --y m --out results
    """
    pipeline = Pipeline(data_of(inputs.read(bulk.outlines)), bulk.cache(Measured))
    tell_about(pipeline.table(settings, bulk.report))
    with warnings.catch_warnings(action="ignore", category=CollapseWarning):  # told below
        analysis = pipeline.run(settings, bulk.report)
    named = [axis_named(analysis, name) if name else None for name in (x, y)]
    chart = ParameterMap(analysis, *axes_for(analysis, *named), steps=steps)
    total = chart.shape[0] * chart.shape[1]
    for left in chart.filling(silent, stability=True):
        bulk.report("Sweeping", total - left, total)
    table = chart.to_frame()
    for place, (axis, name) in enumerate(zip(chart.axes, (x, y), strict=False)):
        # Its column is headed as it was asked for. The count stays among the measures too.
        heading = name if name and name not in table else axis.name
        copied = axis.name in MEASURES and heading != axis.name
        table.insert(place, heading, table[axis.name] if copied else table.pop(axis.name))
    with writing_results(out, paper_files(publication.of_sweep(chart), style)) as file:
        write_table(table, file("sweep.csv"))
        file("sweep.html").write_bytes(parameter_map_html(chart).encode())
    for warning in analysis.warnings:
        tell(f"Warning: {warning}")
    click.echo("\n".join([*_headlines(chart, int(table["same"].sum())), f"Results are in {out}."]))


def _headlines(chart: ParameterMap, n_same: int) -> list[str]:
    analysis, count = chart.analysis, chart.analysis.n_clusters
    n_tried, n_windows = len(tried_rows(analysis.space)), len(analysis.labels)
    sample = f"a sample of {n_tried:,} of " if n_tried < n_windows else ""
    simulated = " of simulated data" if analysis.space.table.simulated else ""
    noun = analysis.space.table.nouns.point
    lines = [
        f"{analysis.settings.method.title}: {counted(count, 'cluster')}. The same come at "
        f"{n_same} of {len(chart.known())} settings, in {sample}{n_windows:,} {noun}s{simulated}."
    ]
    for axis in chart.axes:
        low, high = plateau_of(analysis, axis, silent)
        where = f"from {low:.6g} to {high:.6g}" if low < high else f"only at {low:.6g}"
        lines.append(f"Moving {axis.symbol} alone, they hold {where}.")
    return lines
