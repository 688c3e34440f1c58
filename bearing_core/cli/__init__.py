"""The `bearing-lens` command: one module for each subcommand."""

from typing import Any

import click
from click_default_group import DefaultGroup

from bearing_core.cli.inspect import inspect
from bearing_core.errors import BearingLensError


class PlainErrors(DefaultGroup):
    """Shows the product's own errors as one message, with no traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BearingLensError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=PlainErrors, default="start", default_if_no_args=True)
@click.version_option(package_name="bearing-lens")
def main() -> None:
    """Diagnose bearings by fuzzy clustering.

    With no command, starts the app, on the given recordings if there are any.
    A PATH is a file, a folder or a zip.
    """


main.add_command(inspect)
