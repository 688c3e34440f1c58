"""Where commands write: never over an input or a user's own file, and a whole run at a time."""

import json
import math
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from functools import wraps
from pathlib import Path
from typing import Any

import click
import numpy as np

from bearing_core.cli.inputs import Command
from bearing_core.errors import FileError
from bearing_core.export.atomic_files import writing, writing_together
from bearing_core.features.families.known_names import of_its_kind
from bearing_core.result_files import (
    COLUMNS,
    FEATURES,
    KEPT_SUMMARY,
    PAPER_FOLDERS,
    RESULTS,
    SUMMARY,
    columns_in,
    command_of_paper_file,
    command_of_summary,
    is_result,
)
from bearing_core.storage import clear_partials

_ELSEWHERE = "Give another --out."


def out_folder(command: Command) -> Command:
    """Add --out DIR, which is checked before any work. It goes above the other options."""

    @click.option(
        "--out",
        required=True,
        type=click.Path(path_type=Path, file_okay=False),
        metavar="DIR",
        help="The folder for the results. They replace this command's earlier results there.",
    )
    @wraps(command)
    def checked(out: Path, **given: Any) -> Any:
        _require_writable(out)
        for name, option in _own_results().items():
            if option is None or given[option]:
                _require_no_input(out / name)
                _require_replaceable(out / name)
        if kept := _name_for_other_summary(out):
            _require_replaceable(out / kept)
        return command(out=out, **given)

    return checked


def out_file(command: Command) -> Command:
    """Add --out FILE for a feature table, which is checked likewise."""

    @click.option(
        "--out",
        required=True,
        type=click.Path(path_type=Path, dir_okay=False),
        metavar="FILE",
        help="The table to write: a name that ends in .csv or .parquet. It replaces only an "
        "earlier table of this command's.",
    )
    @wraps(command)
    def checked(out: Path, **given: Any) -> Any:
        _require_writable(out.parent)
        _require_no_input(out, in_folders=out.exists() and not _is_own(out))
        _require_replaceable(out)
        return command(out=out, **given)

    return checked


@contextmanager
def writing_results(
    out: Path, for_paper: Iterable[tuple[str, bytes]] = ()
) -> Iterator[Callable[[str], Path]]:
    """Yield a function from a name in `RESULTS` to a path to write.

    The files, and those `for_paper`, replace all that the running command left in `out` before,
    and nothing else.
    """
    paths = {name: out / name for name in _own_results()}
    if own := KEPT_SUMMARY.get(_command()):
        paths[own] = out / own
    earlier = [path for name, path in paths.items() if is_result(path, name)]
    inside = (path for folder in PAPER_FOLDERS for path in (out / folder).glob("*"))
    earlier += [path for path in inside if command_of_paper_file(path) == _command()]
    with writing_together(out, [path for path in earlier if not _is_input(path)]) as partial:

        def file(name: str) -> Path:
            _require_replaceable(paths[name])  # It may have appeared during the run.
            return partial(name)

        yield file
        for name, content in for_paper:
            _require_replaceable(paths.setdefault(name, out / name))
            partial(name).write_bytes(content)
        if kept := _name_for_other_summary(out):
            _require_replaceable(out / kept)
            shutil.copyfile(out / SUMMARY, partial(kept))
            click.echo(f"Note: The other command's {SUMMARY} is now {kept}.", err=True)
    for path in paths.values():
        clear_partials(path)


def _command() -> str:
    return click.get_current_context().command.name or ""


def _own_results() -> dict[str, str | None]:
    return RESULTS[_command()]


def _name_for_other_summary(out: Path) -> str | None:
    author = command_of_summary(out / SUMMARY) if SUMMARY in _own_results() else None
    return KEPT_SUMMARY[author] if author and author != _command() else None


def _is_input(target: Path, *, in_folders: bool = False) -> bool:
    """Whether the target is one of the paths that the command was given, apart from --out."""
    given = [value for name, value in click.get_current_context().params.items() if name != "out"]
    values = [each for value in given for each in (value if isinstance(value, tuple) else [value])]
    paths = [value.expanduser() for value in values if isinstance(value, Path)]
    if in_folders:
        paths += [inside for path in paths for inside in path.rglob("*")]
    # Unlike Path's, this `exists` raises nothing. The reader explains a path that cannot be seen.
    exists = os.path.exists
    return exists(target) and any(exists(path) and target.samefile(path) for path in paths)


def _require_no_input(target: Path, *, in_folders: bool = False) -> None:
    if _is_input(target, in_folders=in_folders):
        raise FileError(
            str(target), "It is an input, and the results would replace it.", _ELSEWHERE
        )


def _is_own(target: Path) -> bool:
    """Whether the file is an earlier result of the kind that is about to replace it."""
    if _command() != "features":
        return is_result(target, target.name)
    # Its name is free, and a user's table or windows.csv may begin with the same three columns.
    columns, n_places = columns_in(target), len(COLUMNS[FEATURES])
    return {*columns[:n_places]} == COLUMNS[FEATURES] and any(map(of_its_kind, columns[n_places:]))


def _require_replaceable(target: Path) -> None:
    if target.is_dir() or (target.exists() and target.stat().st_size and not _is_own(target)):
        raise FileError(
            str(target),
            "It is not from an earlier run, and the results would replace it.",
            "Move it, or give another --out.",
        )


def _require_writable(folder: Path) -> None:
    nearest = next(filter(os.path.exists, (folder, *folder.absolute().parents)), folder)
    if not nearest.is_dir():
        raise FileError(str(folder), f"It cannot be written: {nearest} is no folder.", _ELSEWHERE)
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise FileError(str(folder), f"It cannot be written: {nearest} is read-only.", _ELSEWHERE)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, date | Path):
        return str(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def json_text(value: Any, *, ascii_only: bool = False) -> str:
    """Strict JSON: NaN and infinity become null."""
    return json.dumps(_plain(value), indent=2, ensure_ascii=ascii_only, allow_nan=False)


def write_json(value: Any, path: Path) -> None:
    with writing(path) as partial:
        partial.write_text(json_text(value) + "\n", encoding="utf-8")
