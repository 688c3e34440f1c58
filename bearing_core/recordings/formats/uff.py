"""Universal File Format, data set 58 in text or binary, through pyuff."""

import re
import tempfile
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyuff

from bearing_core.recordings import limits
from bearing_core.recordings.columns.named_values import roundest
from bearing_core.recordings.formats import Hints
from bearing_core.recordings.formats.waveforms import Waveform, sheets_of
from bearing_core.recordings.limits import UnreadableError
from bearing_core.recordings.sheet import Column, Sheet
from bearing_core.recordings.units import SECONDS, spell_unit

_GENERAL, _TIME_RESPONSE, _TIME_AXIS = 0, 1, 17
# The format keeps six digits of the increment.
_INCREMENT_TOLERANCE = 5e-6
# pyuff takes the blanks that pad a line to 80 characters for further numbers.
_PADDING = re.compile(rb"(?:(?<=[Ee][-+]\d\d)|(?<=[Ee][-+]\d{3})|(?<=    -1)) +(?=\r?\n)")
# For each type of data: its SI unit, and the powers of length and force in it.
_SI_UNITS = {8: ("m", 1, 0), 11: ("m/s", 1, 0), 12: ("m/s²", 1, 0), 13: ("N", 0, 1)}
_SI_UNITS |= {9: ("N", 0, 1), 15: ("Pa", -2, 1)}
_RPM = 19


def read(stream: IO[bytes], hints: Hints) -> list[Sheet]:
    content = _PADDING.sub(b"", stream.read().rstrip(b" \t\r\n\0\x1a") + b"\n")
    if not content.endswith(b" -1\n"):  # pyuff drops a partial set.
        raise UnreadableError("It is cut off, or is not a universal file.")
    with tempfile.TemporaryDirectory() as folder:  # pyuff opens only paths.
        path = Path(folder, "recording.uff")
        path.write_bytes(content)
        file = pyuff.UFF(str(path))
        places = [place for place, kind in enumerate(file.get_set_types()) if kind == 58]
        if not places:
            raise UnreadableError("It holds no data set 58.", "Export the time record.")
        limits.check_columns(len(places))
        headers = {place: file.read_sets(place, header_only=True) for place in places}
        signals = [place for place in places if _is_signal(headers[place])]
        if not signals:
            raise UnreadableError(
                "It holds a spectrum or another derived function, not a signal in time.",
                "Export the time record.",
            )
        limits.check_values(sum(abs(headers[place]["num_pts"]) for place in signals))
        return _sheets([_with_unit(file, place) for place in signals])


def _with_unit(file: pyuff.UFF, place: int) -> dict[str, Any]:
    """A record with its unit. One that names none is converted to SI by the last data set 164."""
    record = file.read_sets(place)
    kind, unit = record["ordinate_spec_data_type"], spell_unit(record["ordinate_axis_units_lab"])
    systems = np.flatnonzero(file.get_set_types()[:place] == 164)
    if unit is None and kind in _SI_UNITS and len(systems):
        system = file.read_sets(int(systems[-1]))
        unit, length, force = _SI_UNITS[kind]
        record["data"] = record["data"] / (system["length"] ** length * system["force"] ** force)
    return record | {"unit": unit or ("rpm" if kind == _RPM else None)}


def _axis_unit(record: dict[str, Any]) -> str | None:
    return spell_unit(record["abscissa_axis_units_lab"])


def _is_signal(header: dict[str, Any]) -> bool:
    in_time = header["abscissa_spec_data_type"] == _TIME_AXIS or _axis_unit(header) in SECONDS
    return header["func_type"] == _TIME_RESPONSE or (header["func_type"] == _GENERAL and in_time)


def _sheets(records: list[dict[str, Any]]) -> list[Sheet]:
    even, uneven = [], []
    for number, record in enumerate(records, 1):
        if len(record["data"]) < record["num_pts"] or np.iscomplexobj(record["data"]):
            raise UnreadableError("A record is cut off, or holds complex numbers.")
        name = spell_unit(record["id1"]) and record["id1"].strip()
        values = np.asarray(record["data"][: record["num_pts"]], np.float64)
        column = Column(name or f"channel {number}", values, record["unit"])
        seconds = SECONDS.get(_axis_unit(record) or "s", 1)
        if record["abscissa_spacing"] == 1:
            step = record["abscissa_inc"] * seconds
            fs = roundest(1 / step, _INCREMENT_TOLERANCE) if 0 < step < np.inf else None
            even.append(Waveform(column, fs))
        else:
            time = Column("time", np.asarray(record["x"], np.float64) * seconds, "s")
            uneven.append(Sheet([time, column], "UFF", part=column.name))
    return sheets_of(even, "UFF") + uneven
