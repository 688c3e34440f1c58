"""`bearing-lens trend`: which machine needs attention, why, and since when."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import click

from bearing_core.cli.bulk import Bulk, bulk_options, recordings_of
from bearing_core.cli.inputs import Inputs, no_labels_option, reading_options, tell
from bearing_core.cli.outputs import out_folder, writing_results
from bearing_core.cli.remedies import with_options
from bearing_core.diagnosis import Verdict
from bearing_core.errors import SettingError
from bearing_core.export.spreadsheets import write_table
from bearing_core.export.trend_report import (
    headline,
    machines_table,
    plant_notes,
    plant_report,
    readings_table,
)
from bearing_core.recordings.conditions import as_moment
from bearing_core.trend import (
    MACHINE_CLASSES,
    Indicators,
    MachineHistory,
    Upkeep,
    judge_history,
    measure_histories,
    ranked,
    require_measured,
)
from bearing_core.words import listed, printable


@click.command()
@out_folder
@click.option(
    "--baseline",
    type=(int, int),
    metavar="FIRST LAST",
    help="Each machine's sound readings, counted from 1 in time order. "
    "Default: its first 20 at each duty, after run-in.",
)
@click.option(
    "--repair",
    "repairs",
    multiple=True,
    metavar="[MACHINE=]WHEN",
    help="A repair, which starts a new baseline: its date, such as 2024-05-17, or the number of "
    "the first reading after it. Repeat it for several.",
)
@click.option(
    "--machine-class",
    "classes",
    multiple=True,
    metavar="[MACHINE=]CLASS",
    help=f"For ISO zones: {', '.join(MACHINE_CLASSES)}. Medium is 15–300 kW; rigid or flexible "
    "is the support. Repeat it for several.",
)
@click.option(
    "--channel", "channels", multiple=True, metavar="NAME", help="A channel to use. Repeat it."
)
@reading_options
@no_labels_option
@bulk_options
def trend(
    inputs: Inputs,
    bulk: Bulk,
    out: Path,
    baseline: tuple[int, int] | None,
    repairs: tuple[str, ...],
    classes: tuple[str, ...],
    channels: tuple[str, ...],
) -> None:
    """Say which machine needs attention, why, and since when.

    A PATH is a file, a folder or a zip. Named subfolders are machines, and those named like dates
    are one series. Each reading gets a status: ok, watch, alert, danger, stopped or check. Writes
    trend.csv (the readings), machines.csv (the most urgent first) and machines.html. Given the
    bearing and the speed, it also names faults.

    \b
    Example:
      bearing-lens trend plant/ --fs 20000 --out results
    """
    title = printable(inputs.paths[0].resolve().name) if len(inputs.paths) == 1 else "machine"
    histories = measure_histories(
        recordings_of(inputs, bulk),
        title=title,
        channels=channels,
        cache=bulk.cache(Indicators),
        verdicts=bulk.cache(Verdict),
        progress=bulk.progress("Measuring readings"),
    )
    require_measured(histories)
    baselines = ((baseline[0] - 1, baseline[1]),) if baseline else ()
    repairs_of, classes_of = _by_machine(repairs, histories), _by_machine(classes, histories)
    trends = []
    for history in histories:
        places = tuple(_place(history, when) for when in repairs_of[history.machine])
        machine_class = next(reversed(classes_of[history.machine]), None)
        trends.append(judge_history(history, Upkeep(baselines, places, machine_class)))
    trends = ranked(trends)
    with writing_results(out) as file:
        write_table(readings_table(trends), file("trend.csv"))
        write_table(machines_table(trends), file("machines.csv"))
        file("machines.html").write_bytes(plant_report(trends, title).encode())
    for note, machines in plant_notes(trends).items():
        tell(f"Note: {listed(machines)}: {note}")
    if len(trends) > 1:
        click.echo(f"{headline(trends)}.")
    for each in trends:
        if each.status != "ok" or len(trends) == 1:
            click.echo(printable(with_options(f"{each.reading} {each.standing.action}")))
    if len(trends) == 1 and (used := trends[0].baseline):
        click.echo(f"Baseline: readings {used[0] + 1} to {used[1]}.")
    click.echo(f"Results are in {out}.")


def _by_machine(given: Sequence[str], histories: Sequence[MachineHistory]) -> dict[str, list[str]]:
    """Each machine's values of a `[MACHINE=]VALUE` option: those for all, and then its own."""
    values: dict[str, list[str]] = {each.machine: [] for each in histories}
    for text in sorted(given, key=lambda text: "=" in text):
        machine, _, value = text.rpartition("=")
        if machine and machine not in values:
            raise SettingError(f"No machine is called {machine}. Choose from {listed(values, 8)}.")
        for name in [machine] if machine else values:
            values[name].append(value)
    return values


def _place(history: MachineHistory, when: str) -> int:
    """The index of the first reading after a repair, given as a number or a date."""
    count = len(history.recordings)
    if when.isdecimal() and 1 <= int(when) <= count + 1:
        return int(when) - 1
    try:
        time = datetime.fromisoformat(when)
    except ValueError:
        raise SettingError(
            f"A repair must be a date such as 2024-05-17, or a reading's number from 1 to "
            f"{count + 1}, not {when}."
        ) from None
    if not history.dated:
        raise SettingError(
            f"The readings of {history.machine} have no times. Give the repair as the number of "
            "the first reading after it."
        )
    # A date with no offset is on each reading's own clock.
    times = (each.recorded_at or time for each in history.recordings)
    return sum(
        as_moment(each) < as_moment(time if time.tzinfo else time.replace(tzinfo=each.tzinfo))
        for each in times
    )
