"""`bearing-lens trend`: health over time."""

from pathlib import Path

import click
import numpy as np

from bearing_core.analysis import Settings
from bearing_core.cli.bulk import Bulk, bulk_options, recordings_of, tell_about
from bearing_core.cli.diagnose import HOW_TO_GIVE
from bearing_core.cli.inputs import Inputs, no_labels_option, reading_options
from bearing_core.cli.outputs import out_folder
from bearing_core.cli.settings_options import cutting_options
from bearing_core.diagnosis import follow_trend, measure_history, pool_verdicts, verdict_on
from bearing_core.export.spreadsheets import write_table


@click.command()
@out_folder
@click.option(
    "--baseline",
    type=(int, int),
    metavar="FIRST LAST",
    help="The healthy recordings, counted from 1 in time order. Default: the start, after run-in.",
)
@reading_options
@no_labels_option
@cutting_options
@bulk_options
def trend(
    inputs: Inputs, settings: Settings, bulk: Bulk, out: Path, baseline: tuple[int, int] | None
) -> None:
    """Follow one machine's levels over time, and raise an alarm where they stay high.

    A PATH is a file, a folder or a zip. Recordings are ordered by their times, or else by their
    names. Writes trend.csv, with the columns file, deviation (from the baseline; it rises with
    damage), alarm and stopped. Given the bearing and the speed, it also names the fault under the
    alarm.

    \b
    Example:
      bearing-lens trend pump-3/ --fs 20000 --out results
    """
    recordings = {each.name: each for each in recordings_of(inputs, bulk)}
    history = measure_history(
        list(recordings.values()),
        window_length=settings.window_length,
        channels=settings.channels,
        rate=settings.rate,
        cache=bulk.cache(np.ndarray),
        progress=bulk.progress("Measuring levels"),
    )
    tell_about(history)
    found = follow_trend(history, baseline and (baseline[0] - 1, baseline[1]))
    rows = found.rows[["file", "deviation", "alarm", "stopped"]]
    words = {name: rows[name].astype(str).str.lower() for name in ("alarm", "stopped")}
    write_table(rows.assign(**words), out / "trend.csv")
    first, last = found.baseline
    click.echo(f"Baseline: recordings {first + 1} to {last}. Alarm level: {found.threshold:.2f}.")
    click.echo(found.reading)
    if files := found.alarmed_files():
        fault = pool_verdicts([verdict_on(recordings[file], settings.channels) for file in files])
        click.echo(f"Under the alarm: {fault.reading}{'' if fault.known else f' {HOW_TO_GIVE}'}")
    click.echo(f"Results are in {out}.")
