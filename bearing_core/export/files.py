"""How results are written: whole or not at all."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from bearing_core.errors import FileError
from bearing_core.storage import atomic_path


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """`atomic_path`, with a plain error for a target that cannot be written."""
    try:
        with atomic_path(Path(path)) as partial:
            yield partial
    except OSError as error:
        raise FileError(
            str(path),
            f"It cannot be written ({error.strerror or error}).",
            "Close it if it is open, or choose another place.",
        ) from error


@contextmanager
def writing_slowly(path: Path) -> Iterator[IO[bytes]]:
    """For a file that takes long to fill. It has no name until then, so a kill leaves nothing."""
    with writing(path) as partial, tempfile.TemporaryFile(dir=partial.parent) as unnamed:
        yield unnamed
        unnamed.seek(0)
        with partial.open("wb") as named:
            shutil.copyfileobj(unnamed, named)


@contextmanager
def writing_together(folder: Path) -> Iterator[Callable[[str], Path]]:
    """Yield a function from a name to a path to write. Nothing is replaced until all are whole."""
    with ExitStack() as stack:
        yield lambda name: stack.enter_context(writing(folder / name))
