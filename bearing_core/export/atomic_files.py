"""How results are written: whole or not at all."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from bearing_core.errors import FileError
from bearing_core.storage import atomic_path, clear_partials, partial_path


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(
            str(path),
            f"It cannot be written ({error.strerror or error}).",
            "Close it if it is open, or choose another place.",
        ) from error


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """`atomic_path`, with a plain error for a target that cannot be written."""
    with _explained(path), atomic_path(Path(path)) as partial:
        yield partial


@contextmanager
def writing_slowly(path: Path) -> Iterator[IO[bytes]]:
    """A stream for a file that takes long to fill. A kill leaves nothing, as it has no name."""
    with writing(path) as partial, tempfile.TemporaryFile(dir=partial.parent) as unnamed:
        yield unnamed
        unnamed.seek(0)
        with partial.open("wb") as named:
            shutil.copyfileobj(unnamed, named)
    clear_partials(path)


@contextmanager
def writing_together(folder: Path, earlier: Iterable[Path] = ()) -> Iterator[Callable[[str], Path]]:
    """Write several files as one. Yields a function from a name to a path to write.

    Once all are whole they replace their namesakes, and the `earlier` files go too. After any
    failure the folder is as it was.
    """
    partials: dict[Path, Path] = {}
    made: list[Path] = []

    def partial_of(name: str) -> Path:
        if not (target := folder / name).parent.exists():
            target.parent.mkdir()
            made.append(target.parent)
        return partials.setdefault(target, partial_path(target))

    try:
        with _explained(folder):
            folder.mkdir(parents=True, exist_ok=True)
            yield partial_of
        _exchange(earlier, partials)
    except FileError as error:
        targets = {str(partial): str(target) for target, partial in partials.items()}
        raise FileError(targets.get(error.file, error.file), error.cause, error.remedy) from error
    finally:
        for partial in partials.values():
            with suppress(FileNotFoundError, NotADirectoryError):
                partial.unlink()
        for subfolder in made:
            with suppress(OSError):  # unless it is empty
                subfolder.rmdir()


def _exchange(earlier: Iterable[Path], partials: Mapping[Path, Path]) -> None:
    """Swap the old files for the new. All leave before one arrives, so a kill mixes no runs."""
    aside = {path: partial_path(path) for path in (*partials, *earlier) if path.is_file()}
    with ExitStack() as undo:
        for path, hidden in aside.items():
            with _explained(path):
                path.replace(hidden)
            undo.callback(hidden.replace, path)
        for path, partial in partials.items():
            with _explained(path):
                partial.replace(path)
            undo.callback(path.unlink)
        undo.pop_all()
    for hidden in aside.values():
        with suppress(OSError):
            hidden.unlink()
