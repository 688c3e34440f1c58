"""The records of the Case Western Reserve University Bearing Data Center."""

import csv
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from bearing_core.recordings.metadata.provenance import CATALOGUE, stating
from bearing_core.recordings.recording import Recording
from bearing_core.recordings.sheet import Column, Sheet

SOURCE = "CWRU"
_CHANNELS = ("DE", "FE", "BA")
_BEARINGS = {"DE": "drive end", "FE": "fan end"}
_VARIABLE = re.compile(r"(?:.*\.)?X(\d{3,4})_(DE|FE|BA)_time")
# Records whose variables carry another number than their own.
_RECORD_OF = {173: 174, 56: 3001, 57: 3002, 58: 3003, 59: 3004}
_RECORD_OF |= {48: 3005, 49: 3006, 50: 3007, 51: 3008}
# Official files that also hold another record's variables.
_OWNER = {frozenset({98, 99}): 99, frozenset({175, 217}): 175, frozenset({215, 217}): 217}


@dataclass(frozen=True)
class Record:
    """One row of the catalogue."""

    number: int
    fs: float
    label: str
    bearing: str
    clock_position: str
    load: str
    nominal_rpm: float
    sha256: str


@cache
def catalogue() -> dict[int, Record]:
    text = files(__package__).joinpath("cwru_catalogue.csv").read_text(encoding="utf-8")
    records = [
        Record(
            number=int(row["record"]),
            fs=float(row["fs_hz"]),
            label=f"{row['fault']} {row['diameter_in']}″" if row["diameter_in"] else row["fault"],
            bearing=_BEARINGS.get(row["faulty_bearing"], "none"),
            clock_position=row["clock_position"],
            load=f"{row['load_hp']} hp",
            nominal_rpm=float(row["nominal_rpm"]),
            sha256=row["sha256"],
        )
        for row in csv.DictReader(text.splitlines())
    ]
    return {record.number: record for record in records}


def recognise(sheet: Sheet) -> list[Sheet]:
    """A sheet for each CWRU record that the variables' names identify, or else the sheet itself."""
    found: dict[int, dict[str, Column]] = defaultdict(dict)
    for column in sheet.columns:
        if column.numeric and (match := _VARIABLE.fullmatch(column.name)):
            found[int(match[1])][match[2]] = column
    if not found or any(_RECORD_OF.get(number, number) not in catalogue() for number in found):
        return [sheet]
    numbers = [_OWNER[frozenset(found)]] if frozenset(found) in _OWNER else sorted(found)
    return [_record_sheet(sheet, number, found[number], len(numbers) > 1) for number in numbers]


def _record_sheet(sheet: Sheet, number: int, signals: dict[str, Column], several: bool) -> Sheet:
    record = catalogue()[_RECORD_OF.get(number, number)]
    length = min(len(column.values) for column in signals.values())
    measured = sheet.scalars.get(f"X{number:03}RPM", 0)
    return Sheet(
        [Column(name, signals[name].values[:length], "g") for name in _CHANNELS if name in signals],
        SOURCE,
        part=f"record {record.number}" if several else sheet.part,
        declared=True,
        fs=sheet.fs or record.fs,
        rpm=measured if 0 < measured < 2 * record.nominal_rpm else record.nominal_rpm,
        label=record.label,
        tags={"load": record.load, "record": str(record.number), "faulty bearing": record.bearing},
        notes=sheet.notes,
    )


def _record(recording: Recording) -> Record | None:
    number = recording.tags.get("record", "")
    return catalogue().get(int(number)) if recording.source == SOURCE and number.isdigit() else None


def _fault(record: Record) -> tuple[str, str]:
    return record.label, record.bearing


def separate_classes(recordings: list[Recording]) -> list[Recording]:
    """Add the bearing or the clock position to CWRU labels that would merge different faults."""
    records = [_record(recording) for recording in recordings]
    bearings, positions = defaultdict(set), defaultdict(set)
    for record in filter(None, records):
        bearings[record.label].add(record.bearing)
        positions[_fault(record)].add(record.clock_position)

    def relabelled(recording: Recording, record: Record | None) -> Recording:
        if record is None or recording.label != record.label:
            return recording
        position = f" at {record.clock_position}" if len(positions[_fault(record)]) > 1 else ""
        bearing = f", {record.bearing}" if len(bearings[record.label]) > 1 else ""
        return stating(recording, CATALOGUE, label=record.label + position + bearing)

    return list(map(relabelled, recordings, records))
