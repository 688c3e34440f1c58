"""`bearing-lens inspect`: how each file was read."""

import math
from contextlib import closing
from datetime import datetime
from typing import Any

import click
import numpy as np

from bearing_core.cli.inputs import Inputs, reading_options
from bearing_core.cli.outputs import json_text
from bearing_core.cli.progress import Bars
from bearing_core.recordings import ReadyTable, Recording
from bearing_core.recordings.columns.table_roles import roles_in_words
from bearing_core.recordings.metadata.fields import FIELDS
from bearing_core.signal.quality import quality_of
from bearing_core.words import listed

_MOST_CHANNELS_SHOWN = 16
_OPTIONAL = [each for each in FIELDS if not each.basic and each.kind != "orders"]
_BLOCK = 2**18


@click.command()
@reading_options
@click.option(
    "--json", "as_json", is_flag=True, help="Print a JSON list, with an entry for each recording."
)
def inspect(inputs: Inputs, as_json: bool) -> None:
    """Say how each file was read: its rate, length, speed, label and channels."""
    loaded = inputs.read(mixed=True)
    entries = []
    with closing(Bars()) as progress:
        for recording in loaded.recordings:
            entries.append(_recording_entry(recording))
            progress("Measuring levels", len(entries), len(loaded.recordings))
    entries += map(_table_entry, loaded.tables)
    if as_json:
        click.echo(json_text(entries, ascii_only=True))
    else:
        click.echo("\n".join(map(_in_words, entries)))


def _rms(recording: Recording) -> list[float | None]:
    """Each channel's rms about its mean, without the gaps. A long file is never held whole."""
    counts, sums, squares = np.zeros((3, len(recording.channels)))
    offsets = np.nan_to_num(recording.between(0, 1))
    for start in range(0, recording.n_samples, _BLOCK):
        block = recording.between(start, start + _BLOCK) - offsets
        counts += np.isfinite(block).sum(axis=1)
        sums += np.nansum(block, axis=1)
        squares += np.nansum(block**2, axis=1)
    return [
        math.sqrt(max(0, square / count - (total / count) ** 2)) if count else None
        for count, total, square in zip(counts, sums, squares, strict=True)
    ]


def _recording_entry(recording: Recording) -> dict[str, Any]:
    quality = quality_of(recording)
    optional = {
        "quality": quality.flaws and quality.code,
        "advice": quality.advice(recording.channel_names),
        "speed": _speed_entry(recording),
        **{field.column: _as_json(getattr(recording, field.name)) for field in _OPTIONAL},
        "tags": dict(recording.tags),
        "excluded": dict(recording.excluded),
    }
    return {
        "file": recording.name,
        "fs": recording.fs,
        "n_samples": recording.n_samples,
        "rpm": recording.rpm,
        "label": recording.label,
        **{key: value for key, value in optional.items() if value},
        "channels": [
            {"name": channel.name, "unit": channel.unit, "rms": rms}
            for channel, rms in zip(recording.channels, _rms(recording), strict=True)
        ],
    }


def _as_json(value: object) -> object:
    return value.isoformat() if isinstance(value, datetime) else value


def _speed_entry(recording: Recording) -> dict[str, Any] | None:
    if (tachometer := recording.tachometer) is None:
        return None
    low, high = speed.rpm_range if (speed := recording.speed) else (None, None)
    return {"channel": tachometer.channel, "kind": tachometer.kind, "low": low, "high": high}


def _table_entry(table: ReadyTable) -> dict[str, Any]:
    return {
        "file": table.name,
        "fs": None,
        "n_samples": len(table.values),
        "rpm": None,
        "label": None,
        "channels": [],
        "features": table.feature_names,
        "roles": dict(table.roles),
        "classes": sorted(filter(None, set(table.labels))),
    }


def _in_words(entry: dict[str, Any]) -> str:
    count, fs = entry["n_samples"], entry["fs"]
    if "features" in entry:
        features, classes = listed(entry["features"], 8), listed(entry["classes"], 8) or "none"
        others = {name: role for name, role in entry["roles"].items() if role != "feature"}
        table = f"a table of {count:,} rows of features: {features}"
        parts = [entry["file"], table, roles_in_words(others), f"classes: {classes}"]
        return "\n  ".join(filter(None, parts))
    basics = [
        f"{count:,} samples"
        + (f" at {fs:,.7g} Hz ({count / fs:,.4g} s)" if fs else ", rate unknown"),
        f"{entry['rpm']:,g} rpm" if entry["rpm"] is not None else "speed unknown",
        f"label {entry['label']}" if entry["label"] else "no label",
    ]
    lines = [", ".join(basics)]
    metadata = entry.get("tags", {}) | {each.column: entry.get(each.column) for each in _OPTIONAL}
    if said := [f"{key} {value}" for key, value in metadata.items() if value]:
        lines.append(", ".join(said))
    for channel in entry["channels"][:_MOST_CHANNELS_SHOWN]:
        level = "empty" if channel["rms"] is None else f"rms {channel['rms']:.4g}"
        lines.append(f"{channel['name']}: {level} {channel['unit'] or ''}".rstrip())
    if (more := len(entry["channels"]) - _MOST_CHANNELS_SHOWN) > 0:
        lines.append(f"and {more:,} more channels")
    speed = entry.get("speed", {})
    for name, quantity in entry.get("excluded", {}).items():
        if name != speed.get("channel"):
            lines.append(f"{name}: {quantity}, excluded as it is not vibration")
        else:
            span = f", {speed['low']:,.0f} to {speed['high']:,.0f} rpm" if speed["high"] else ""
            lines.append(f"{name}: {quantity}, gives the shaft speed{span}")
    return "\n  ".join([entry["file"], *lines, *entry.get("advice", ())])
