"""How the values that JSON lacks are written and read: arrays, tables, scalers and errors."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, get_origin

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from bearing_core.errors import FileError
from bearing_core.features import LogScaler

ReadArray = Callable[[str], np.ndarray]


def encoder(arrays: dict[str, np.ndarray]) -> Callable[[Any], Any]:
    """A hook for msgspec. Arrays are replaced by names, and collected in `arrays`."""

    def encode(value: Any) -> Any:
        match value:
            case np.ndarray():
                arrays[name := f"arrays/{len(arrays)}.npy"] = value
                return name
            case np.generic():
                return value.item()
            case pd.Timestamp():
                return value.to_pydatetime()
            case pd.DataFrame():
                return _frame_to_plain(value)
            case LogScaler():
                return {"positive": value.positive, "learned": learned(value)}
            case FileError():
                return value.args
        raise TypeError(f"A {type(value).__name__} cannot be saved.")

    return encode


def decoder(read_array: ReadArray) -> Callable[[type, Any], Any]:
    """The reverse of `encoder`, led by the type that is expected and never by the file."""

    def decode(expected: type, plain: Any) -> Any:
        if (get_origin(expected) or expected) is np.ndarray:
            return _numbers(read_array(plain))
        if expected is pd.DataFrame:
            return _frame_from_plain(**plain)
        if expected is LogScaler:
            state = {
                name: _numbers(read_array(value)) if isinstance(value, str) else value
                for name, value in plain["learned"].items()
            }
            return taught(LogScaler(plain["positive"]), state)
        if expected is FileError:
            return FileError(*map(str, plain))
        raise TypeError(f"A {expected} cannot be read.")

    return decode


def learned(estimator: BaseEstimator) -> dict[str, Any]:
    """What `fit` left on an estimator."""
    parameters = estimator.get_params()
    return {name: value for name, value in vars(estimator).items() if name not in parameters}


def taught(estimator: Any, state: dict[str, Any]) -> Any:
    """The estimator as it was after `fit`. A file can add to it, but replace nothing."""
    if clashes := state.keys() & dir(estimator):
        raise ValueError(f"{clashes} are not fitted attributes.")
    vars(estimator).update(state)
    return estimator


def _numbers(array: np.ndarray) -> np.ndarray:
    if array.dtype.kind not in "biuf":
        raise ValueError("Only numbers are kept in arrays.")
    return array


def _frame_to_plain(frame: pd.DataFrame) -> dict[str, Any]:
    cells = frame.astype(object).where(frame.notna(), None)
    columns = {name: cells[name].tolist() for name in frame}
    return {
        "index": (frame.index.name, frame.index.tolist()) if frame.index.name else None,
        "columns": columns,
        "times": [
            name
            for name, column in columns.items()
            if any(isinstance(cell, datetime) for cell in column)
        ],
        "objects": [name for name in frame if frame[name].dtype == object],
    }


def _frame_from_plain(
    index: tuple[str, list[str]] | None,
    columns: dict[str, list[Any]],
    times: list[str],
    objects: list[str],
) -> pd.DataFrame:
    for name in times:
        columns[name] = [cell and datetime.fromisoformat(cell) for cell in columns[name]]
    rows = pd.Index(index[1], name=index[0]) if index else None
    series = {
        name: pd.Series(cells, rows, object if name in objects else None)
        for name, cells in columns.items()
    }
    return pd.DataFrame(series, index=rows)
