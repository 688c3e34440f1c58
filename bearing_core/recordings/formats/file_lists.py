"""Files that describe other files: labels files, and the JSON beside a recording."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, Any

from bearing_core.recordings.columns.named_values import rate_and_speed
from bearing_core.recordings.limits import MAX_FILES, MIN_SAMPLES, UnreadableError
from bearing_core.recordings.metadata.labels import file_list_headings
from bearing_core.recordings.sheet import Sheet
from bearing_core.result_files import FEATURES, results_with

Entries = list[dict[str, str]]
_TITLE_ROWS = 10
_MOST_JSON = 2**20
_IN_JSON = {"label", "machine", "time", "timestamp", "date", "bearing", "load"}


def in_rows(rows: Iterable[list[str]]) -> Entries:
    """The rows under a heading such as `file,label`, if the table lists files."""
    stripped = ([cell.strip() for cell in row] for row in rows)
    for row in islice(stripped, _TITLE_ROWS):
        # Tables of windows are also tables of features, and may be clustered as they stand.
        if results_with(row) - {FEATURES, "windows.csv"}:
            raise UnreadableError(
                "It is a result of Bearing Lens, and neither a recording nor a labels file.",
                "To use it as labels, add a column called label.",
            )
        if headings := file_list_headings(row):
            below = islice(stripped, 2 * MAX_FILES)
            entries = [dict(zip(headings, cells + [""] * 50, strict=False)) for cells in below]
            entries = [entry for entry in entries if entry["file"]]
            # A table of samples or of windows names each file many times.
            return entries if len({each["file"] for each in entries}) >= len(entries) / 3 else []
    return []


def in_text(text: IO[str], first_lines: list[str]) -> Entries:
    for separator in "\t;|,":
        if any(separator in line and len(line) < 2000 for line in first_lines[:_TITLE_ROWS]):
            text.seek(0)
            with suppress(csv.Error):
                if entries := in_rows(csv.reader(text, delimiter=separator, skipinitialspace=True)):
                    return entries
    return []


def with_table(entries: Entries, source: str, read: Callable[[], Sheet]) -> Sheet:
    """The sheet that `read` gives, with its list of files, which need hold no numbers."""
    if not entries:
        return read()
    sheet = Sheet([], source)
    with suppress(UnreadableError, ValueError):
        sheet = read()
    sheet.file_list = entries
    return sheet


def sidecar(text: IO[str]) -> Sheet | None:
    """What a small JSON object says of the recording of the same name."""
    text.seek(0)
    try:
        content = json.loads(text.read(_MOST_JSON))
    except (ValueError, RecursionError):
        return None
    pairs = list(_pairs(content)) if isinstance(content, dict) else []
    if not pairs or any(isinstance(v, list) and len(v) >= MIN_SAMPLES for _, v in pairs):
        return None
    plain = [(key, str(value)) for key, value in pairs if isinstance(value, str | int | float)]
    fs, rpm = rate_and_speed(plain)
    said = {key.lower(): value for key, value in plain if key.lower() in _IN_JSON}
    said |= {key: f"{value:.9e}" for key, value in (("fs", fs), ("rpm", rpm)) if value}
    said["time"] = said.pop("timestamp", said.get("time", ""))
    return Sheet([], "JSON", sidecar=said)


def _pairs(content: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in content.items():
        yield from _pairs(value) if isinstance(value, dict) else [(key, value)]
