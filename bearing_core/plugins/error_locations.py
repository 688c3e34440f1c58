"""An error in a plugin, as one message with the file and the line."""

import textwrap
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

from bearing_core.errors import BearingLensError, PluginError
from bearing_core.plugins.user_code import is_cell, is_own


def place(filename: str, line: int | None) -> str:
    """A file's name and line for a message, without the folder, which a visitor should not see."""
    name = "Your code" if is_cell(filename) else Path(filename).name
    return f"{name}, line {line}" if line else name


@contextmanager
def blamed(filename: str, line: int | None, failure: str) -> Iterator[None]:
    """Turn any error in the block into a `PluginError` that names the user's file and line.

    `line` is named if the error came from no line of the user's, as within scikit-learn.
    """
    try:
        yield
    except PluginError:
        raise
    except (Exception, SystemExit) as error:
        steps: list[tuple[str, int | None]] = [
            (_file_of(frame), number) for frame, number in traceback.walk_tb(error.__traceback__)
        ]
        if isinstance(error, SyntaxError) and error.filename:
            steps.append((error.filename, error.lineno))
        in_plugin = [(filename, line), *(step for step in steps if step[0] == filename)][-1]
        own = [step for step in steps if is_own(step[0]) and not step[0].startswith("<string")]
        where = place(*in_plugin)
        if own and own[-1][0] != filename:
            where = place(*own[-1]) if is_cell(filename) else f"{where}, in {place(*own[-1])}"
        raise PluginError(f"{where}: {failure}. {_cause(error)}") from error


def _file_of(frame: FrameType) -> str:
    """A frame's file. Code that cloudpickle sent to a worker knows it only through its module."""
    name = frame.f_code.co_filename
    return frame.f_globals.get("__file__", name) if name == "<dynamic-code>" else name


def _cause(error: BaseException) -> str:
    words = error.msg if isinstance(error, SyntaxError) else str(error)
    words = textwrap.shorten(words, 400, placeholder="…")
    if not isinstance(error, BearingLensError):
        words = f"{type(error).__name__}: {words}" if words else type(error).__name__
    return words if words.endswith((".", "?", "…")) else f"{words}."
