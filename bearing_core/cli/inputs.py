"""The PATH argument and the reading options, which every command that reads files shares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

from bearing_core.bearings import PRESETS, SERIES_IN_WORDS, FaultOrders, Geometry, OtherFrequency
from bearing_core.cli.progress import Bars
from bearing_core.cli.remedies import with_options
from bearing_core.errors import DataError, FileError, SettingError
from bearing_core.jobs.cache import DiskCache
from bearing_core.projects.own_bearings import OwnBearings
from bearing_core.recordings import (
    DATE_ORDERS,
    KINDS,
    SPEED_UNITS,
    TIME_UNITS,
    Layout,
    LoadedFiles,
    ReadOptions,
    audit,
    orders_of_bearing,
    propose_from_names,
    read_paths,
)
from bearing_core.recordings.loading.file_scan import Outline
from bearing_core.storage import OWNER, home_folder
from bearing_core.words import counted, listed, printable

Command = Callable[..., Any]

_ANSWERED_BY = {
    "kind": f"--columns {'|'.join(KINDS)}",
    "signals": "--signal NAME, once for each",
    "time_unit": f"--time-unit {'|'.join(TIME_UNITS)} or --fs HZ",
    "along": "--along rows|columns",
    "interleaved": "--interleaved N, or 1 if they are not",
    "fs": "--fs HZ",
    "pulses": "--pulses N",
    "sensitivity": "--sensitivity MV_PER_G",
    "dates": f"--dates {'|'.join(DATE_ORDERS)}",
    "speed_unit": f"--speed-unit {'|'.join(SPEED_UNITS)}",
}
_BEARING_OPTIONS = (
    click.option(
        "--orders",
        metavar="INNER,OUTER,BALL",
        help="Fault orders: BPFI, BPFO and 2 × BSF in multiples of shaft speed. They can be named, "
        "as in BPFO=3.585,BPFI=5.415,BSF=2.357, or be in hertz at --rpm, as in BPFO=107.4Hz,...",
    ),
    click.option(
        "--geometry",
        metavar="N,BALL,PITCH[,ANGLE]",
        help="A bearing by its number of balls, their diameter, the pitch diameter in the same "
        "unit, and the contact angle in degrees.",
    ),
    click.option(
        "--bearing",
        metavar="NAME",
        help=f"A number in {SERIES_IN_WORDS}, such as 6206-2RS, whose orders are estimated; a "
        "bearing of your own list (see the bearings command); or a preset: "
        f"{', '.join(name.partition(' (')[0] for name in PRESETS)}.",
    ),
)
_OPTIONS = (
    click.option("--fs", type=float, metavar="HZ", help="Sampling rate of files that state none."),
    click.option("--rpm", type=float, metavar="N", help="Shaft speed of files that state none."),
    *_BEARING_OPTIONS,
    click.option(
        "--other",
        "other_frequencies",
        multiple=True,
        metavar="NAME=RATE",
        help="A frequency of the machine that is not a bearing fault, in orders or hertz: "
        "belt=0.42x, mesh=1200Hz. Can be repeated.",
    ),
    click.option(
        "--labels",
        type=click.Path(path_type=Path),
        metavar="FILE.csv",
        help="A table with the columns file and any of label, fs, rpm, bearing, orders, "
        "machine, point, time, run. Other columns become tags. It overrides what the files state.",
    ),
    click.option(
        "--from-names", is_flag=True, help="Take labels and speeds from names like IR2_600.mat."
    ),
    click.option(
        "--pattern",
        metavar="PATTERN",
        help="Take metadata from names, as in '{label}_{rpm}_{run}'. It may also have {machine}, "
        "{point}, {time}, {fs} and {hz}. Other fields become tags. It overrides folders' names.",
    ),
    click.option(
        "--dates", type=click.Choice(DATE_ORDERS), help="How to read a date such as 01-04-2024."
    ),
    click.option(
        "--sensitivity",
        type=float,
        metavar="MV_PER_G",
        help="The sensor's sensitivity, which converts channels in volts to g.",
    ),
    click.option(
        "--columns",
        "kind",
        type=click.Choice(KINDS),
        help="What the columns are: channels recorded together, pieces of one signal, "
        "separate recordings, or ready features.",
    ),
    click.option(
        "--signal",
        "signals",
        multiple=True,
        metavar="NAME",
        help="A column or variable to read as a signal or a feature, by name or number. "
        "Can be repeated.",
    ),
    click.option("--time", metavar="NAME", help="The time column, or 'none'."),
    click.option(
        "--time-unit", type=click.Choice(["us", *TIME_UNITS]), help="The unit of the time column."
    ),
    click.option(
        "--tach",
        metavar="NAME",
        help="The tachometer, encoder or speed channel, or 'none'. Most are found without it.",
    ),
    click.option(
        "--pulses",
        type=click.IntRange(1),
        metavar="N",
        help="The tachometer's pulses per revolution. Default: 1.",
    ),
    click.option(
        "--speed-unit", type=click.Choice(list(SPEED_UNITS)), help="The unit of a speed channel."
    ),
    click.option("--label-column", metavar="NAME", help="The column of labels, or 'none'."),
    click.option(
        "--group",
        metavar="NAME",
        help="In a table of features, the column that says which rows are of one recording, "
        "so that they are held out together. With 'none', rows are independent.",
    ),
    click.option(
        "--tag",
        "tags",
        multiple=True,
        metavar="NAME",
        help="In a table of features, a column of metadata, such as the load. Can be repeated.",
    ),
    click.option(
        "--ignore",
        multiple=True,
        metavar="NAME",
        help="In a table of features, a column to leave out. Can be repeated.",
    ),
    click.option(
        "--along",
        type=click.Choice(["columns", "rows"]),
        help="Whether each signal is a column or a row.",
    ),
    click.option(
        "--interleaved",
        type=click.IntRange(1),
        metavar="N",
        help="The number of channels interleaved in each signal: 3 for x, y, z, x, y, z.",
    ),
    click.option(
        "--encoding",
        metavar="NAME",
        help="Encoding of text files, such as gbk. Default: Unicode or cp1252, as detected.",
    ),
    click.option("--decimal", type=click.Choice([".", ","]), help="Decimal mark of text tables."),
)


def tell(message: str) -> None:
    """Print to stderr, so that stdout holds only the result."""
    click.echo(printable(with_options(message)), err=True)


@dataclass(frozen=True)
class Inputs:
    """A command's paths, and how to read them."""

    paths: tuple[Path, ...]
    options: ReadOptions
    use_labels: bool = True

    def read(self, cache: DiskCache[Outline] | None = None, *, mixed: bool = False) -> LoadedFiles:
        """Read the paths, say what was skipped or is in doubt, and fail if nothing is left.

        Tables of features among recordings, such as earlier results, are skipped unless `mixed`.
        """
        loaded = read_paths(self.paths, self.options, partial(Bars(), "Reading files"), cache)
        if loaded.recordings and not mixed:
            cause = "It is a table of features among recordings."
            loaded.skipped += [FileError(t.name, cause, "Give it alone.") for t in loaded.tables]
            loaded.tables = []
        if not (loaded.recordings or loaded.tables) and len(loaded.skipped) == 1:
            raise loaded.skipped[0]
        for error in loaded.skipped:
            tell(f"Skipped {error}")
        if count := len(loaded.skipped):
            tell(f"Skipped {counted(count, 'file')}.")
        if not (loaded.recordings or loaded.tables):
            raise DataError(
                f"No recording was found in {listed(map(str, self.paths))}. "
                "Give a file of samples, or a folder or zip of such files."
            )
        hints = _name_hint(loaded) if self.use_labels and not self.options.pattern else []
        if not self.use_labels:
            loaded.recordings = [replace(each, label=None) for each in loaded.recordings]
        for note in [*loaded.notes, *audit(loaded.recordings), *hints]:
            tell(f"Note: {note}")
        for question in loaded.questions:
            for topic, words in question.asks.items():
                answer = _ANSWERED_BY[topic]
                tell(f"Question: {listed(question.files)}: {words} Answer with {answer}.")
        return loaded


def _name_hint(loaded: LoadedFiles) -> list[str]:
    proposals = propose_from_names(loaded.recordings).values()
    labels = sorted({proposal.label for proposal in proposals if proposal.label})
    speeds = [f"{rpm:g}" for rpm in sorted({p.rpm for p in proposals if p.rpm})]
    found = [f"the labels {listed(labels)}"] * bool(labels)
    found += [f"{listed(speeds)} rpm"] * bool(speeds)
    hint = f"The file names suggest {', and '.join(found)}. Accept that with --from-names."
    return [hint] if found else []


def own_bearings() -> OwnBearings:
    return OwnBearings(home_folder() / OWNER)


def orders_from(
    orders: str | None, geometry: str | None, bearing: str | None, rpm: float | None
) -> FaultOrders | None:
    """The fault orders from whichever of the `bearing_options` was given."""
    ways = {"--orders": orders, "--geometry": geometry, "--bearing": bearing}
    if len(given := [option for option, text in ways.items() if text is not None]) > 1:
        raise SettingError(f"Both {given[0]} and {given[1]} give the fault orders. Keep one.")
    if bearing is not None:
        return orders_of_bearing(bearing, own_bearings().all())
    if geometry is not None:
        return Geometry.parse(geometry).orders
    return None if orders is None else FaultOrders.parse(orders, rpm)


def add_options(command: Command, options: Sequence[Callable[[Command], Command]]) -> Command:
    """The command with these click options, which --help lists in this order."""
    for add in reversed(options):
        command = add(command)
    return command


def bearing_options(command: Command) -> Command:
    """Add --orders, --geometry and --bearing."""
    return add_options(command, _BEARING_OPTIONS)


def _inputs_from(given: dict[str, Any]) -> Inputs:
    """The inputs, from the reading options, which are taken out of the command's arguments."""
    take = given.pop
    unit = take("time_unit")
    layout = Layout(
        kind=take("kind"),
        signals=take("signals") or None,
        time=take("time"),
        time_unit="µs" if unit == "us" else unit,
        label=take("label_column"),
        group=take("group"),
        **{name: take(name) or None for name in ("tags", "ignore")},
        **{name: take(name) for name in ("along", "tach", "pulses", "speed_unit")},
        **{name: take(name) for name in ("sensitivity", "dates", "encoding", "interleaved")},
    )
    orders = orders_from(take("orders"), take("geometry"), take("bearing"), given["rpm"])
    options = ReadOptions(
        **{
            name: take(name) for name in ("fs", "rpm", "labels", "from_names", "pattern", "decimal")
        },
        layout=layout,
        orders=orders,
        bearings=own_bearings().all(),
        other_frequencies=tuple(map(OtherFrequency.parse, take("other_frequencies"))),
    )
    return Inputs(take("paths"), options)


def _with_inputs(command: Command, required: bool) -> Command:
    @wraps(command)
    def with_inputs(*args: Any, **given: Any) -> Any:
        inputs = _inputs_from(given)
        return command(*args, inputs=inputs, **given)

    paths = click.argument(
        "paths",
        nargs=-1,
        required=required,
        type=click.Path(path_type=Path, readable=False),
        metavar="PATH..." if required else "[PATH...]",
    )
    return add_options(with_inputs, (paths, *_OPTIONS))


def reading_options(command: Command) -> Command:
    """Add PATH... and the reading options, and hand the command one `inputs` argument."""
    return _with_inputs(command, required=True)


def optional_reading_options(command: Command) -> Command:
    """As `reading_options`, but `inputs.paths` may be empty."""
    return _with_inputs(command, required=False)


def no_labels_option(command: Command) -> Command:
    """Add --no-labels to a command whose settings lack it. It goes below `reading_options`."""

    @click.option("--no-labels", is_flag=True, help="Ignore all labels.")
    @wraps(command)
    def unlabelled(inputs: Inputs, no_labels: bool, **given: Any) -> Any:
        return command(inputs=replace(inputs, use_labels=not no_labels), **given)

    return unlabelled
