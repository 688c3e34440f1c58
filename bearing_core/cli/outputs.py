"""How commands write their results: whole or not at all, in UTF-8."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from bearing_core.errors import FileError
from bearing_core.storage import atomic_path

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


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


def _inert(cell: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    runs = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if runs else cell


def _inert_table(frame: "pd.DataFrame") -> "pd.DataFrame":
    safe = frame.copy(deep=False)
    for place, dtype in enumerate(frame.dtypes):
        if dtype.kind not in "biufcmM":
            cells = [_inert(cell) for cell in frame.iloc[:, place]]
            safe.isetitem(place, np.array(cells, dtype=object))
    return safe.set_axis([_inert(str(name)) for name in frame.columns], axis="columns")


def csv_text(frame: "pd.DataFrame") -> str:
    """Without the index."""
    return _inert_table(frame).to_csv(index=False, lineterminator="\r\n")


def write_csv(frame: "pd.DataFrame", path: Path) -> None:
    """Without the index."""
    with writing(path) as partial:
        _inert_table(frame).to_csv(partial, index=False, encoding="utf-8", lineterminator="\r\n")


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
