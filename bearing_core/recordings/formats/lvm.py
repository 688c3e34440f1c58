"""LabVIEW measurement files, through lvm_read's string reader, which uses no pickles."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from typing import IO, Any

import lvm_read
import numpy as np

from bearing_core.recordings.columns.named_values import rate_of_step
from bearing_core.recordings.dates import start_time
from bearing_core.recordings.formats import Hints, text
from bearing_core.recordings.limits import EXPORT_WAVEFORM, UnreadableError, check_values
from bearing_core.recordings.sheet import Column, Sheet
from bearing_core.recordings.units import spell_unit

Segment = dict[str, Any]
# A logger that runs without a break writes its buffer at least this often.
_LONGEST_BUFFER_S = 2
_SHORTEST_CAPTURE = 2048
# lvm_read holds the values as Python objects, at about 80 bytes each.
_MOST_VALUES = 80_000_000
# To lvm_read a blank line starts a segment, which must have a header.
_STRAY_BLANK_LINES = re.compile(r"\n[\t ,]*(?=\n[\t ,]*[-\d\n])")


def read(stream: IO[bytes], hints: Hints) -> list[Sheet]:
    wrapper = text.decoded(stream, hints.encoding)
    content = wrapper.read().rstrip() + "\n"
    if "***End_of_Header***" not in content:  # LabVIEW can be told to write no header.
        stream.seek(0)
        return text.read(stream, hints)
    check_values(content.count("\t") + content.count("\n"), _MOST_VALUES)
    file = lvm_read.read_str(_with_decimal_mark(_STRAY_BLANK_LINES.sub("", content)))
    segments = [file[number] for number in range(file["Segments"]) if len(file[number]["data"])]
    alike = groupby(segments, lambda s: (s["Channel names"], repr(s.get("Delta_X"))))
    runs = [run for _, blocks in alike for run in _runs(list(blocks))]
    sheets = [_sheet(run, f"part {number}") for number, run in enumerate(runs, 1)]
    return [replace(sheet, encoding=wrapper.encoding) for sheet in sheets]


def _runs(segments: list[Segment]) -> list[list[Segment]]:
    """The segments of each recording. Long blocks with no times are separate captures."""
    first = segments[0]
    timed = first["Channel names"][0] == "X_Value" and np.isfinite(first["data"][:, 0]).any()
    step = next((step for step in first.get("Delta_X", []) if 0 < step < 1), 0)
    block = next((int(count) for count in first.get("Samples", []) if count > 0), 0)
    uneven = any(len(segment["data"]) % max(block, 1) for segment in segments)
    if timed or uneven or block < _SHORTEST_CAPTURE or block * step <= _LONGEST_BUFFER_S:
        return [segments]
    return [
        [{**segment, "data": segment["data"][start : start + block]}]
        for segment in segments
        for start in range(0, len(segment["data"]), block)
    ]


def _with_decimal_mark(content: str) -> str:
    """The file with a decimal comma stated. Old writers omit it, and `0,5` would become NaN."""
    if "Decimal_Separator" not in content[:2000] and re.search(r"\nDelta_X\t\d+,\d", content):
        return content.replace("\n", "\nDecimal_Separator\t,\n", 1)
    return content


def _sheet(segments: list[Segment], part: str) -> Sheet:
    """The sheet of segments that follow each other with the same channels."""
    first = segments[0]
    if any("freq" in str(axis).lower() for axis in first.get("X_Dimension", [])):
        raise UnreadableError("It holds a spectrum, not a signal.", EXPORT_WAVEFORM)
    names = [name for name in first["Channel names"] if name != "Comment"]
    data = np.concatenate([segment["data"][:, : len(names)] for segment in segments])
    declared = [count for count in first.get("Samples", []) if count > 0]
    if declared and len(data) < min(declared):
        raise UnreadableError(f"It is cut off: {len(data):,} of {min(declared):,} rows are there.")
    # With an X column for each channel, the header's rows have a cell over each of those too.
    times = [place for place, name in enumerate(names) if name == "X_Value"]
    offset = len(times) > 0
    units = first.get("Y_Unit_Label", [])
    columns = []
    for place, (name, values) in enumerate(zip(names, data.T, strict=True)):
        if place not in times:
            cell = place - offset
            unit = units[cell] if cell < len(units) else None
            columns.append(Column(name, values, spell_unit(unit)))
    fs, rounded = _rate(first)
    if times and np.isfinite(data[:, 0]).any():
        columns.insert(0, Column("X_Value", data[:, 0], "s"))
        fs = None if rounded and (np.diff(data[:, 0]) >= 0).all() else fs
    sheet = Sheet(columns, "LVM", part, declared=not times, fs=fs, recorded_at=_began(first))
    if declared and len(data) > max(declared):
        sheet.notes.append(f"Its blocks of {max(declared):,} samples were joined end to end.")
    return sheet


def _rate(segment: Segment) -> tuple[float | None, bool]:
    """The rate in a segment's header, and whether its step, such as 0.000977, was rounded."""
    steps = {step for step in segment.get("Delta_X", []) if step > 0}
    if len(steps) > 1:
        raise UnreadableError("Its channels have different rates.", "Export each rate on its own.")
    if (step := next(iter(steps), 1)) == 1:  # That means no timing.
        return None, False
    rounded = round(step, 6) == step and round(1 / step, 6) % 1 != 0
    return rate_of_step(step, 5e-7 / step if rounded else 1e-6), rounded


def _began(segment: Segment) -> datetime | None:
    with suppress(KeyError, IndexError):
        return start_time(f"{segment['Date'][0]} {segment['Time'][0][:8]}".replace("/", "-"))
    return None
