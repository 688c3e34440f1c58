"""Labels files: a `file` column, and metadata such as `label`, `rpm`, `machine` and `time`."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bearing_core.bearings import FaultOrders
from bearing_core.errors import FileError, SettingError
from bearing_core.recordings.conditions import are_rpm, load_heading, speed_heading, stated_speed
from bearing_core.recordings.encodings import encoding_notes
from bearing_core.recordings.metadata.fields import FIELDS, GROUPING_FIELDS, TEXT_FIELDS
from bearing_core.recordings.metadata.orders import orders_in, orders_of_bearing, presets_called
from bearing_core.recordings.metadata.provenance import stating
from bearing_core.recordings.recording import Recording
from bearing_core.recordings.sources import clean_name
from bearing_core.recordings.units import words
from bearing_core.result_files import results_with
from bearing_core.words import listed, printable

_HEADINGS = {
    "file": r"file(name|path)?|path|recording",
    **{each.column: each.headings for each in FIELDS},
    "bearing": r"bearing(type|model)?",
    "date": r"date",
    "run": r"run(id|no|number)?",
}
_UNKNOWN = re.compile(r"#?n[/.]?a\.?|nan|null|none|unknown|\?+|[-–—]+", re.IGNORECASE)
_GUARD = re.compile(r"^'(?=\s*[=+\-@])")
COLUMNS = tuple(name for name in _HEADINGS if name != "file")


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that kept a spreadsheet from running it."""
    return _GUARD.sub("", cell)


def standard_heading(cell: str) -> str:
    """`machine` for `Asset ID`. A heading that names no field stays as it is."""
    key = "".join(words(cell))
    return next((name for name, form in _HEADINGS.items() if re.fullmatch(form, key)), cell)


def file_list_headings(row: Sequence[str]) -> list[str] | None:
    """The row's headings under their standard names, if it heads a list of files."""
    if len(row) > 50 or not re.search("file|path|recording", " ".join(row), re.IGNORECASE):
        return None
    headings = [standard_heading(cell) for cell in row]
    for place, name in enumerate(headings):
        # With both `label` and `fault`, the second is an ordinary tag.
        if row[place].lower() != name and (name in map(str.lower, row) or name in headings[:place]):
            headings[place] = row[place]
    # Our own results also have a column of files, and must never come back as the truth.
    describes = {*COLUMNS} & {*headings} or load_heading(headings) or speed_heading(headings)
    listing = "file" in headings and describes and not results_with(row)
    return headings if listing else None


def _keys(name: str) -> list[str]:
    """The ways to refer to a file, the most exact first."""
    parts = name.casefold().split("/")
    tails = ["/".join(parts[start:]) for start in range(len(parts))]
    return [key for tail in tails for key in (tail, re.sub(r"\.[a-z]\w*$", "", tail))]


def _finder(
    recordings: Sequence[Recording], files: Sequence[str], folder: str
) -> Callable[[str], set[int]]:
    """A function from a name in a labels file to the places of the recordings that it may mean."""
    places = defaultdict(set)
    for place, (recording, file) in enumerate(zip(recordings, files, strict=True)):
        if file.startswith(folder):
            for key in _keys(file) + _keys(recording.name):
                places[key].add(place)
    whole = {file.casefold() for file in files}

    def places_of(name: str) -> set[int]:
        if (beside := (folder + name).casefold()) in whole:
            return {place for place in places[beside] if files[place].casefold() == beside}
        # A longer path than the file's own must end with the whole of it.
        tails = [key for key in _keys(name)[2::2] if key in whole]
        return next(filter(None, map(places.get, [name.casefold(), *tails])), set())

    return places_of


def _file_in(row: Mapping[str, str]) -> str:
    return clean_name(unguarded(row["file"]))


def filled_cells(row: Mapping[str, str]) -> dict[str, str]:
    """A row's cells, without those that are empty or say `n/a`. A label may well be `none`."""
    return {
        printable(key): printable(unguarded(cell))
        for key, cell in row.items()
        if key and cell and not (key in COLUMNS and key != "label" and _UNKNOWN.fullmatch(cell))
    }


@dataclass(frozen=True)
class LabelsFile:
    """The rows of a labels file, under standard headings. A JSON sidecar has a single row."""

    name: str
    rows: Sequence[Mapping[str, str]]
    is_sidecar: bool = False
    encoding: str | None = None
    bearings: Mapping[str, FaultOrders] = field(default_factory=dict)  # the user's own

    @property
    def encoding_notes(self) -> list[str]:
        cells = (cell for row in self.rows for cell in row.values())
        return [f"{self.name}: {note}" for note in encoding_notes(self.encoding, cells)]

    def mentions(self, files: Iterable[str]) -> bool:
        known = {key for file in files for key in _keys(file)}
        return any(known.intersection(_keys(_file_in(row))) for row in self.rows)

    def apply(
        self, recordings: Sequence[Recording], files: Sequence[str], folder: str = ""
    ) -> tuple[list[Recording], list[str]]:
        """The recordings with what the rows say of them, and notes on the rows that went unused.

        `files` gives each recording's file. Only files under `folder` are meant.
        """
        places_of = _finder(recordings, files, folder)
        updated = list(recordings)
        unmatched: list[str] = []
        vague: list[str] = []
        given: dict[int, dict[str, object]] = defaultdict(dict)
        for row in self.rows:
            found = places_of(name := _file_in(row))
            if len({files[place] for place in found}) != 1:
                (vague if found else unmatched).append(name)
                continue
            for place in found:
                updated[place] = self.describe(updated[place], row, given[place])
        return updated, self._notes(unmatched, vague)

    def _notes(self, unmatched: list[str], vague: list[str]) -> list[str]:
        notes = []
        if unmatched:
            notes.append(f"{self.name}: No recording matches {listed(unmatched)}.")
        if vague:
            notes.append(
                f"{self.name}: Several files match {listed(vague)}, so none of them was changed. "
                "Add the folder to the name."
            )
        bearings = {
            row.get("bearing", "") for row in map(filled_cells, self.rows) if "orders" not in row
        } - {""}
        if unknown := sorted(name for name in bearings if not self._knows(name)):
            notes.append(
                f"{self.name}: No fault orders are known for the bearing "
                f"{printable(listed(unknown))}. Give them in a column called orders."
            )
        return notes

    def describe(
        self, recording: Recording, row: Mapping[str, str], given: dict[str, object]
    ) -> Recording:
        """A recording with one row's metadata. `given` gathers what the rows have said of it."""
        cells = filled_cells(row)
        for key, value in self._metadata(cells).items():
            if given.setdefault(key, value) != value:
                raise FileError(
                    self.name, f"It gives {row['file']} two values of {key}.", "Keep one row."
                )
        # These stay tags too. The bearing may be a specimen's name and not a type.
        tags = {
            key: cell
            for key, cell in cells.items()
            if key not in {"file", *given} - {*GROUPING_FIELDS, "run"}
        }
        timed = tags.keys() & {"date", "time"}
        earlier = {k: v for k, v in recording.tags.items() if not (timed and k in {"date", "time"})}
        return stating(recording, self.name, tags=earlier | tags, **given)

    def _metadata(self, cells: Mapping[str, str]) -> dict[str, object]:
        metadata: dict[str, object] = {
            k: self._number(cells, k) for k in ("fs", "rpm") if k in cells
        }
        if "rpm" not in cells and self._speeds_are_rpm and (speed := stated_speed(cells)):
            metadata["rpm"] = speed.value
        metadata |= {key: cells[key] for key in TEXT_FIELDS if key in cells}
        if "run" in cells:
            # Run 1 of one class or speed is not run 1 of another.
            apart = ("machine", "label", "rpm", "run")
            metadata["run"] = " ".join(cells[key] for key in apart if key in cells)
        if "orders" in cells:
            try:
                metadata["orders"] = orders_in(cells["orders"])
            except SettingError as error:
                cause = f"The orders of {cells['file']} cannot be used."
                raise FileError(self.name, cause, str(error)) from None
        elif self._knows(cells.get("bearing", "")):
            metadata["orders"] = orders_of_bearing(cells["bearing"], self.bearings)
        return metadata

    @cached_property
    def _speeds_are_rpm(self) -> bool:
        return are_rpm([speed for row in self.rows if (speed := stated_speed(filled_cells(row)))])

    def _knows(self, bearing: str) -> bool:
        return len(presets_called(bearing, self.bearings)) == 1

    def _number(self, row: Mapping[str, str], key: str) -> float:
        text = re.sub(r"\s|hz$|rpm$", "", row[key].lower())
        # 12,000 and 12.000 are thousands to some and decimals to others.
        plain = re.fullmatch(r"(?![1-9]\d?[.,]\d{3}$)\d+([.,]\d+)?(e[-+]?\d+)?", text)
        value = float(text.replace(",", ".")) if plain else math.nan
        if not (0 < value < math.inf or (key, value) == ("rpm", 0)):
            raise FileError(
                self.name,
                f"The {key} of {printable(row['file'])} is “{printable(row[key])}”.",
                "Write a plain number above 0, such as 12000, or leave the cell empty.",
            )
        return value
