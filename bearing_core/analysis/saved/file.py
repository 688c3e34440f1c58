"""Opening a `.lens` file, and its bytes."""

import io
import os
from pathlib import Path
from typing import IO

import msgspec

from bearing_core.analysis.lens_file import archive
from bearing_core.analysis.lens_file.archive import MOST_BYTES
from bearing_core.analysis.lens_file.contents import (
    restored_analysis,
    restored_window_names,
    saved_contents,
)
from bearing_core.analysis.result import Analysis
from bearing_core.errors import FileError

SUFFIX = ".lens"


def to_bytes(analysis: Analysis) -> bytes:
    archive.write(saved_contents(analysis, analysis.window_names), stream := io.BytesIO())
    return stream.getvalue()


def load(path: str | os.PathLike[str]) -> Analysis:
    """Open a saved analysis. Nothing in the file is run, and nothing is fitted again."""
    try:
        with Path(path).open("rb") as stream:
            return _read(stream, str(path), MOST_BYTES)
    except OSError as error:
        cause = f"It cannot be opened ({error.strerror or error})."
        raise FileError(str(path), cause, "Check the name and its permissions.") from error


def from_bytes(
    content: bytes, name: str = f"analysis{SUFFIX}", most_bytes: int = MOST_BYTES
) -> Analysis:
    """`name` is for messages. `most_bytes` limits the unpacked size."""
    return _read(io.BytesIO(content), name, most_bytes)


def _read(stream: IO[bytes], name: str, most_bytes: int) -> Analysis:
    try:
        contents = archive.read(stream, name, most_bytes)
        analysis = restored_analysis(contents, Analysis)
        return analysis.with_window_names(restored_window_names(contents)).named(contents.names)
    except FileError:
        raise
    # Damage can surface in the zip, the JSON, an array or the model, each with errors of its own.
    except Exception as error:
        where = f" ({error!s:.200})" if isinstance(error, msgspec.ValidationError) else ""
        cause = f"It is damaged, or is not a saved analysis{where}."
        raise FileError(name, cause, "Copy it again, or save it anew.") from error
