"""Recordings: reading and labelling them."""

from bearing_core.recordings.dates import DATE_ORDERS
from bearing_core.recordings.loading.file_sets import (
    FileWarning,
    LoadedFiles,
    read,
    read_paths,
    read_sources,
)
from bearing_core.recordings.metadata.confounds import audit
from bearing_core.recordings.metadata.names import guess_healthy, propose_from_names
from bearing_core.recordings.metadata.orders import orders_of_bearing
from bearing_core.recordings.options import (
    KINDS,
    NO_COLUMN,
    TIME_UNITS,
    Layout,
    Question,
    ReadOptions,
)
from bearing_core.recordings.recording import Channel, ReadyTable, Recording
from bearing_core.recordings.sources import Source
from bearing_core.recordings.units import SPEED_UNITS

__all__ = [
    "DATE_ORDERS",
    "KINDS",
    "NO_COLUMN",
    "SPEED_UNITS",
    "TIME_UNITS",
    "Channel",
    "FileWarning",
    "Layout",
    "LoadedFiles",
    "Question",
    "ReadOptions",
    "ReadyTable",
    "Recording",
    "Source",
    "audit",
    "guess_healthy",
    "orders_of_bearing",
    "propose_from_names",
    "read",
    "read_paths",
    "read_sources",
]
