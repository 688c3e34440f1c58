"""`bearing-lens lessons`: write a lab to start from, or check a folder of lessons."""

import shlex
from pathlib import Path

import click

from bearing_core.errors import FileError
from bearing_core.lessons import catalogue
from bearing_core.lessons.starter_lab import write_lab


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--new", is_flag=True, help="Write a 90-minute lab on the simulated rig into DIR.")
def lessons(folder: Path, new: bool) -> None:
    """Check the lessons in DIR, or write a lab there to start from. No file is overwritten.

    \b
    Example:
      bearing-lens lessons --new my-lab
    """
    if new:
        click.echo("\n".join(f"Wrote {path}" for path in write_lab(folder)))
        named = shlex.quote(str(folder))
        click.echo(f"Try it:   bearing-lens --lessons {named}")
        click.echo(f"Serve it: bearing-lens --lessons {named} --blind --host 0.0.0.0")
        return
    if not folder.is_dir():
        raise FileError(str(folder), "It is no folder.", "Add --new to write a lab there.")
    for lesson in catalogue.lessons(folder).values():
        if lesson.own:
            asking = sum(task.asks for task in lesson.tasks)
            counts = f"{len(lesson.tasks) - asking} to tick, {asking} to answer"
            click.echo(f"{lesson.source.file}: {lesson.title} ({counts})")
    if mistakes := catalogue.mistakes(folder):
        raise click.ClickException("\n".join(map(str, mistakes)))
