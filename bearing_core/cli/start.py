"""`bearing-lens`: start the app."""

import re
import socket
import sys
from pathlib import Path

import click

from bearing_core.cli.fast_import import fast_import
from bearing_core.cli.inputs import Inputs, optional_reading_options
from bearing_core.errors import SettingError
from bearing_core.lab.blind import BlindLab
from bearing_core.lessons import catalogue
from bearing_core.plugins import registry
from bearing_core.projects.given_files import Given
from bearing_core.projects.home import claim
from bearing_core.projects.store import ProjectStore
from bearing_core.server import config
from bearing_core.server.hosts import LOOPBACK, local_address
from bearing_core.server.users import OWNER
from bearing_core.storage import APP_FOLDER, home_folder

FIRST_PORT, PORTS_TRIED = 8501, 100
_HOST = re.compile(r"[\w*.-]+|[0-9a-fA-F]*(:[0-9a-fA-F]*){2,}")


@click.command()
@optional_reading_options
@click.option("--port", type=click.IntRange(1, 65535), help="Default: 8501, or the next one free.")
@click.option(
    "--host",
    default=LOOPBACK[0],
    metavar="ADDRESS",
    help="Listen on this address, such as 0.0.0.0 for a classroom. The app prints the link to "
    "share, whose key opens the recordings given here. Default: this computer only.",
)
@click.option(
    "--allow-host",
    "listed",
    multiple=True,
    metavar="NAME",
    help="Also answer under this name or address, such as a proxy's or *.example.org. Repeat it.",
)
@click.option("--base-path", metavar="PATH", help="Serve under a path, such as /bearings.")
@click.option(
    "--blind",
    is_flag=True,
    help="Give visitors the recordings, or the simulated rig, under neutral names and with no "
    "labels, diagnosis or suggestions. You see everything, and reveal them on Learn.",
)
@click.option(
    "--lessons",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    metavar="DIR",
    help="Offer your own lessons, from the TOML files in this folder.",
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def start(
    inputs: Inputs,
    port: int | None,
    host: str,
    listed: tuple[str, ...],
    base_path: str | None,
    blind: bool,
    lessons: Path | None,
    no_browser: bool,
) -> None:
    """Start the app, on the given recordings if there are any, or else on the last project.

    This is the default command.
    """
    if unknown := [name for name in listed if not _HOST.fullmatch(name)]:
        raise SettingError(
            f"--allow-host takes a name such as lens.example.org, with no scheme, port or path, "
            f"not {unknown[0]}."
        )
    # A data folder that cannot be used is told now, and not as a traceback from the server.
    ProjectStore(claim(home_folder()).folder / OWNER).check_version()
    given = Given.of(inputs.read(), inputs.paths, inputs.options) if inputs.paths else None
    registry.make_optional()
    for mistake in catalogue.mistakes(lessons):
        click.echo(mistake, err=True)
    port = _free_port(host, port)
    if blind:
        click.echo("  Preparing the students' blind copies…")
    lab = BlindLab(claim(home_folder()), given) if blind else None
    chosen = config.chosen = config.Config(
        host, port, listed, given, opens_browser=not no_browser, blind=lab, lessons=lessons
    )
    script = APP_FOLDER / "app.py"
    # Streamlit finds the app's own settings beside the script that it takes to be running.
    sys.argv = [str(script)]
    sys.path.insert(0, str(script.parent))
    # The browser's address is given so that Streamlit never looks up this machine's public one.
    options: dict[str, object] = {
        "server.address": host,
        "server.port": chosen.port,
        "server.headless": True,
        "browser.serverAddress": chosen.local_host,
        "browser.gatherUsageStats": False,
    }
    if base_path:
        options["server.baseUrlPath"] = base_path
    fast_import("app").app.run(config=options)


def _free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in [wanted] if wanted else range(FIRST_PORT, FIRST_PORT + PORTS_TRIED):
        try:
            # Outside Linux, every address can be bound while another program has one of them.
            for address in (host, local_address(host)):
                socket.create_server((address, port), family=family).close()
            return port
        except OSError as error:
            cause = error.strerror
    raise SettingError(
        f"The app cannot listen on {host}: {cause}. Choose another --port or --host."
    )
