"""NI TDMS, through npTDMS."""

import logging
from typing import IO

import numpy as np
from nptdms import TdmsChannel, TdmsFile
from nptdms.log import log_manager

from bearing_core.recordings import limits
from bearing_core.recordings.columns.named_values import rate_and_speed, roundest
from bearing_core.recordings.formats import Hints
from bearing_core.recordings.formats.waveforms import Waveform, sheets_of
from bearing_core.recordings.limits import EXPORT_WAVEFORM, UnreadableError
from bearing_core.recordings.sheet import Column, Sheet
from bearing_core.recordings.units import SECONDS, spell_unit

log_manager.set_level(logging.ERROR)


def read(stream: IO[bytes], hints: Hints) -> list[Sheet]:
    with TdmsFile.open(stream) as file:
        if file.file_status.incomplete_final_segment:
            raise UnreadableError("It is cut off: its last segment is incomplete.")
        channels = [channel for group in file.groups() for channel in group.channels()]
        limits.check_columns(len(channels))
        limits.check_values(sum(map(len, channels)))
        usable = [c for c in channels if len(c) and c.dtype.kind in "iufM"]
        sheets = sheets_of((_waveform(file, channel) for channel in usable), "TDMS")
        for sheet in sheets:
            sheet.rpm = _stated(file.properties)[1]
        return sheets


def _stated(properties: dict) -> tuple[float | None, float | None]:
    return rate_and_speed((name, str(value)) for name, value in properties.items())


def _waveform(file: TdmsFile, channel: TdmsChannel) -> Waveform:
    metadata, values, name = channel.properties, channel[:], channel.name
    if values.dtype.kind == "M":
        seconds = (values - values[0]) / np.timedelta64(1, "s")
        return Waveform(Column(name, seconds, "s", clock=True), None, channel.group_name)
    axis_unit = spell_unit(metadata.get("wf_xunit_string")) or "s"
    if axis_unit not in SECONDS or "freq" in str(metadata.get("wf_xname")).lower():
        raise UnreadableError(f"“{name}” is a spectrum, not a signal.", EXPORT_WAVEFORM)
    step = float(metadata.get("wf_increment", 0)) * SECONDS[axis_unit]
    # LabVIEW writes an increment of 1 for an array that has no timing.
    if 0 < step < np.inf and step != 1:
        fs: float | None = roundest(1 / step, 1e-7)
    else:
        fs = _stated({**file.properties, **file[channel.group_name].properties, **metadata})[0]
    start = metadata.get("wf_start_time")
    known = isinstance(start, np.datetime64) and start > np.datetime64("1971")
    column = Column(name, values.astype(np.float64), spell_unit(metadata.get("unit_string")))
    return Waveform(column, fs, channel.group_name, start.item() if known and start else None)
