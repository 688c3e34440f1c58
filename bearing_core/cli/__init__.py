"""The `bearing-lens` command: one module for each subcommand."""

from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import click

from bearing_core.cli.encoding import spell_out_what_cannot_be_printed
from bearing_core.cli.fast_import import fast_import
from bearing_core.cli.plugin_options import load_plugins, with_plugin_options
from bearing_core.cli.remedies import with_options
from bearing_core.errors import BearingLensError
from bearing_core.plugins import registry
from bearing_core.version import VERSION

DEFAULT = "start"
COMMANDS = (
    DEFAULT,
    "inspect",
    "features",
    "analyze",
    "sweep",
    "compare",
    "diagnose",
    "trend",
    "bearings",
    "lessons",
)


class Commands(click.Group):
    """The subcommands. It imports only the one that runs, and shows errors with no traceback."""

    def main(self, *args: Any, **options: Any) -> Any:
        spell_out_what_cannot_be_printed()
        with registry.restoring():  # A command's plugins are its own.
            return super().main(*args, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return with_plugin_options(getattr(fast_import(f"{__name__}.{cmd_name}"), cmd_name))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _told_plainly():
            args = load_plugins(ctx, args)
        named = args and args[0] in (*COMMANDS, "--help", "--version")
        # Anything else is a PATH for the app, which would hide a misspelt command.
        unknown = args and not named and args[0].isalpha() and not Path(args[0]).exists()
        if unknown and (near := get_close_matches(args[0].lower(), COMMANDS, 1, 0.75)):
            ctx.fail(f"There is no command or path called {args[0]}. Did you mean {near[0]}?")
        return super().parse_args(ctx, args if named else [DEFAULT, *args])

    def invoke(self, ctx: click.Context) -> Any:
        with _told_plainly():
            return super().invoke(ctx)


@contextmanager
def _told_plainly() -> Iterator[None]:
    try:
        yield
    except BearingLensError as error:
        raise click.ClickException(with_options(str(error))) from error


@click.group(cls=Commands)
@click.version_option(VERSION, prog_name="bearing-lens")
def main() -> None:
    """Diagnose bearings by fuzzy clustering.

    With no command, starts the app: bearing-lens [PATH...] [--port N] [--no-browser].
    A PATH is a file, a folder or a zip.
    """
