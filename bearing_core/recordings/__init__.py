"""Recordings: reading, labelling and simulating them."""

from bearing_core.recordings.recording import Channel, ReadyTable, Recording

__all__ = ["Channel", "ReadyTable", "Recording"]
