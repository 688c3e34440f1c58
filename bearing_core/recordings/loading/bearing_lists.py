"""Reading a list of bearings from CSV, such as the user's own."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import product

from bearing_core.bearings import FaultOrders, Geometry
from bearing_core.errors import FileError, SettingError
from bearing_core.recordings.formats.text import decoded
from bearing_core.recordings.limits import UnreadableError
from bearing_core.storage import OWNER, home_folder
from bearing_core.words import printable

FILE = "bearings.csv"
KEPT_HEADINGS = ("name", "BPFI", "BPFO", "2xBSF", "estimated for")
LONGEST_NAME = 80
COLUMNS = (
    "Give it the column name, and either BPFO, BPFI and BSF or 2xBSF (orders; hertz with a column "
    "rpm), or balls, ball diameter, pitch diameter and angle."
)
_MOST_BYTES = 5_000_000
_TITLE_LINES = 20
# Matched against a heading in lower case, without its unit, spaces and punctuation.
_HEADINGS = {
    "name": "name|bearing|designation|type|model|part(number|no)?",
    "BPFI": "bpfi|inner(race)?",
    "BPFO": "bpfo|outer(race)?",
    "BSF": "bsf|ballspin",
    "2xBSF": "2x?bsf|ball",
    "rpm": "rpm|speed",
    "balls": "n|z|(n|numberof)?(balls|rollers|elements)",
    "ball diameter": "(ball|roller|element)dia(meter)?|bd",
    "pitch diameter": "pitch(dia(meter)?)?|pd",
    "angle": "(contact)?angle",
    "estimated for": "estimatedfor",
}


def owners_bearings() -> dict[str, FaultOrders]:
    """The list of whoever runs this program, if there is one that they may read."""
    with suppress(OSError):
        return kept_bearings((home_folder() / OWNER / FILE).read_bytes())[0]
    return {}


def kept_bearings(content: bytes) -> tuple[dict[str, FaultOrders], list[bytes]]:
    """The bearings of a user's own list, and its damaged lines, which cost only themselves."""
    heading, *lines = content.splitlines(keepends=True) or [b""]
    if not re.search(rb"(?i)name.*bpfi.*bpfo.*bsf.*\n|pitch", heading):
        lines.insert(0, heading)
        heading = f"{','.join(KEPT_HEADINGS)}\n".encode()
    # A line with no end may have been cut in the middle of a number.
    cut = [lines.pop()] if lines and not lines[-1].endswith(b"\n") else []
    bearings, damaged = _usable(heading, lines)
    return bearings, [line for line in damaged + cut if line.strip()]


def _usable(heading: bytes, lines: Sequence[bytes]) -> tuple[dict[str, FaultOrders], list[bytes]]:
    with suppress(FileError, UnicodeError):
        (content := heading + b"".join(lines)).decode()
        return bearings_in(content, FILE), []
    if len(lines) < 2:
        return {}, list(lines)
    middle = len(lines) // 2
    first, second = _usable(heading, lines[:middle]), _usable(heading, lines[middle:])
    return first[0] | second[0], first[1] + second[1]


def bearings_in(content: bytes, file: str) -> dict[str, FaultOrders]:
    """The bearings of a CSV file, by name. If any row cannot be used, none is."""
    if len(content) > _MOST_BYTES:
        raise FileError(file, "It is too large for a list of bearings.", "Keep those that you use.")
    try:
        text = decoded(io.BytesIO(content), None).read()
        start, headings, rows = _table(text)
    except (ValueError, csv.Error, UnreadableError):
        raise FileError(file, "It is not a CSV table.", COLUMNS) from None
    keys = [_key(heading) for heading in headings]
    if "name" not in keys:
        raise FileError(file, "It has no column of names.", COLUMNS)
    in_hertz = any(re.search(r"\bhz\b", heading, re.I) for heading in headings)
    bearings: dict[str, FaultOrders] = {}
    for line, row in enumerate(rows, start=start + 2):
        cells = {key: cell.strip() for key, cell in zip(keys, row, strict=False) if cell.strip()}
        if not cells:
            continue
        try:
            name, orders = checked_name(cells.get("name", "")), _orders(cells, in_hertz)
        except SettingError as error:
            raise FileError(file, f"Line {line} cannot be used.", str(error)) from None
        if bearings.setdefault(name, orders) != orders:
            raise FileError(file, f"It gives {name} twice, differently.", "Keep one line.")
    return bearings


def _table(text: str) -> tuple[int, list[str], list[list[str]]]:
    """How many lines, such as a title or `sep=;`, lie above the headings; those; and the rows."""
    lines = io.StringIO(text, newline="").readlines()

    def n_known(place: tuple[int, str]) -> int:
        (cells,) = csv.reader([lines[place[0]]], delimiter=place[1])
        return len(set(map(_key, cells)) - {""})

    start, delimiter = max(product(range(len(lines[:_TITLE_LINES])), ",;\t|"), key=n_known)
    headings, *rows = csv.reader(lines[start:], delimiter=delimiter)
    return start, headings, rows


def _key(heading: str) -> str:
    plain = re.sub(r"[(\[].*|[\W_]", "", heading.casefold().replace("×", "x"))
    return next((key for key, words in _HEADINGS.items() if re.fullmatch(words, plain)), "")


def checked_name(name: str) -> str:
    if not 0 < len(name := printable(name).strip()) <= LONGEST_NAME:
        raise SettingError(f"Give the bearing a name of up to {LONGEST_NAME} characters.")
    return name


def _orders(cells: Mapping[str, str], in_hertz: bool) -> FaultOrders:
    if "estimated for" in cells:
        return FaultOrders.estimate(cells["estimated for"])
    numbers = {key: cell.replace(",", ".") for key, cell in cells.items()}
    if "BPFO" in numbers:
        ball = "2xBSF" if "2xBSF" in numbers else "BSF"
        unit = "Hz" if in_hertz or "rpm" in numbers else ""
        named = [f"{key}={numbers.get(key, '')}{unit}" for key in ("BPFO", "BPFI", ball)]
        return FaultOrders.parse(",".join(named + [f"rpm={numbers.get('rpm')}"] * ("rpm" in cells)))
    if not numbers.keys() >= set(sizes := ("balls", "ball diameter", "pitch diameter")):
        raise SettingError(COLUMNS)
    return Geometry.parse(
        ",".join([*map(numbers.__getitem__, sizes), numbers.get("angle", "0")])
    ).orders
