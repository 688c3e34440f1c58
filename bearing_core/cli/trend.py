"""`bearing-lens trend`: health over time."""

from pathlib import Path

import click

from bearing_core.analysis import Settings
from bearing_core.cli.diagnose import HOW_TO_GIVE, recordings_of
from bearing_core.cli.inputs import Inputs, reading_options, tell
from bearing_core.cli.outputs import write_csv
from bearing_core.cli.settings_options import window_options
from bearing_core.diagnosis import follow_trend, measure_history, pool_verdicts, verdict_on


@click.command()
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="The folder for the results.",
)
@click.option(
    "--baseline",
    type=(int, int),
    metavar="FIRST LAST",
    help="The healthy recordings, counted from 1 in time order. Default: the start, after run-in.",
)
@reading_options
@window_options
def trend(inputs: Inputs, settings: Settings, out: Path, baseline: tuple[int, int] | None) -> None:
    """Follow one machine's levels over time, and raise an alarm where they stay high.

    Recordings are ordered by their times, or else by their names. Writes trend.csv. Given the
    bearing and the speed, it also names the fault under the alarm.
    """
    recordings = {each.name: each for each in recordings_of(inputs)}
    history = measure_history(
        list(recordings.values()),
        window_length=settings.window_length,
        channels=settings.channels,
        rate=settings.rate,
    )
    for error in history.set_aside:
        tell(f"Set aside {error}")
    for note in history.notes:
        tell(f"Note: {note}")
    found = follow_trend(history, baseline and (baseline[0] - 1, baseline[1]))
    rows = found.rows[["file", "deviation", "alarm", "stopped"]]
    words = {name: rows[name].astype(str).str.lower() for name in ("alarm", "stopped")}
    write_csv(rows.assign(**words), out / "trend.csv")
    first, last = found.baseline
    click.echo(f"Baseline: recordings {first + 1} to {last}. Alarm level: {found.threshold:.2f}.")
    click.echo(found.reading)
    if files := found.alarmed_files():
        fault = pool_verdicts([verdict_on(recordings[file], settings.channels) for file in files])
        click.echo(f"Under the alarm: {fault.reading}{'' if fault.known else f' {HOW_TO_GIVE}'}")
    click.echo(f"Results are in {out}.")
