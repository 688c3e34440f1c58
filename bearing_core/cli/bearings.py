"""`bearing-lens bearings`: the presets, and the user's own list."""

from pathlib import Path

import click

from bearing_core.bearings import PRESETS, SERIES_IN_WORDS
from bearing_core.cli.inputs import bearing_options, orders_from, own_bearings
from bearing_core.errors import SettingError
from bearing_core.projects.own_bearings import NameTakenError
from bearing_core.recordings.loading.bearing_lists import COLUMNS, bearings_in
from bearing_core.recordings.sources import blamed_on


@click.command()
@click.option(
    "--add", metavar="NAME", help="Add the bearing that --orders, --geometry or --bearing gives."
)
@bearing_options
@click.option("--rpm", type=float, metavar="N", help="The shaft speed, if --orders are in hertz.")
@click.option(
    "--import",
    "table",
    type=click.Path(path_type=Path),
    metavar="FILE.csv",
    help=f"Add the bearings of a table. {COLUMNS}",
)
@click.option("--replace", is_flag=True, help="Replace bearings that have the same names.")
@click.option("--remove", metavar="NAME", help="Take a bearing off your list.")
def bearings(
    add: str | None,
    table: Path | None,
    replace: bool,
    remove: str | None,
    rpm: float | None,
    **given: str | None,
) -> None:
    """List the bearings that --bearing knows, or change your own list, which the app shares.

    \b
    Example:
      bearing-lens bearings --add "pump DE" --geometry 9,7.94,39.04
    """
    own, orders = own_bearings(), orders_from(**given, rpm=rpm)
    if (add is None) != (orders is None):
        raise SettingError("To add a bearing, give --add NAME with --geometry or --orders.")
    new = {}
    if table:
        with blamed_on(str(table)):
            content = table.read_bytes()
        new = bearings_in(content, str(table))
    if add is not None and orders:
        new[add] = orders
    try:
        if new:
            own.add(new, replace=replace)
    except NameTakenError as error:
        raise SettingError(f"{error} Choose another name, or add --replace.") from None
    if remove is not None:
        own.remove(remove)
    if damage := own.damage():
        click.echo(damage, err=True)
    known = [*own.all().items(), *((name, each.orders) for name, each in PRESETS.items())]
    click.echo(f"{'BPFI':>8}{'BPFO':>8}{'2xBSF':>8}{'FTF':>8}  Bearing")
    for name, each in known:
        rates = f"{each.inner:8.4f}{each.outer:8.4f}{each.ball:8.4f}{each.cage:8.4f}"
        estimated = f" (estimated for a {each.estimated_for})" if each.estimated_for else ""
        click.echo(f"{rates}  {name}{estimated}")
    click.echo(f"Any other number in {SERIES_IN_WORDS} gets estimated orders.")
