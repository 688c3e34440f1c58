"""The features, rows and tags of the user's own tables, as `FeatureTable` holds them."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from bearing_core.arrays import Floats
from bearing_core.features.families.known_names import of_its_kind
from bearing_core.features.feature import Feature, suits_logarithm
from bearing_core.recordings import ReadyTable
from bearing_core.recordings.columns.table_kinds import names_a_file
from bearing_core.recordings.columns.table_roles import roles_in_words
from bearing_core.recordings.conditions import (
    are_rpm,
    quantity,
    same_speeds,
    speed_heading,
    stated_speed,
)
from bearing_core.recordings.metadata.labels import standard_heading
from bearing_core.recordings.units import words
from bearing_core.words import listed


def features_named(names: Sequence[str], values: Floats) -> tuple[Feature, ...]:
    """A table's columns as features. Those that we wrote get their family and channel back."""

    def feature(name: str, column: Floats) -> Feature:
        if (kind := of_its_kind(name)) is None:
            return Feature(name, name, "own", positive=suits_logarithm(column))
        positive = kind.positive and bool(column.min() >= 0)
        return Feature(name, name, kind.family, name.partition(":")[2], positive=positive)

    return tuple(map(feature, names, values.T))


def rows_of(tables: Sequence[ReadyTable]) -> pd.DataFrame:
    """The `windows` of a feature table: `file` is a row's group or table, `start_s` its number."""
    frames, first = [], 0
    for table in tables:
        numbers = np.arange(len(table.values)) if table.rows is None else table.rows
        files = [each or table.name for each in table.groups or [None] * len(numbers)]
        if table.groups:  # A group may go on in the next table.
            numbers, first = numbers + first, first + numbers[-1] + 1
        labels = pd.Series(table.labels, dtype=object)
        frames.append(pd.DataFrame({"file": files, "start_s": 1.0 * numbers, "label": labels}))
    return pd.concat(frames, ignore_index=True).assign(clipped=False)


def tags_of(tables: Sequence[ReadyTable]) -> pd.DataFrame:
    """The tags of every row. Speeds in rpm are numbers under `speed`, and all else is text."""
    frames = [pd.DataFrame(dict(t.tags), range(len(t.values)), dtype=object) for t in tables]
    tags = pd.concat(frames, ignore_index=True).dropna(axis="columns", how="all")
    units = {name: unit for table in tables for name, unit in table.units.items()}
    in_rpm = {name: _rpm(name, units.get(name), tags[name]) for name in tags}
    speed = next((name for name, speeds in in_rpm.items() if speeds is not None), None)
    if "speed" in tags and speed != "speed":
        tags = tags.rename(columns={"speed": "speed setting"})
    return tags if speed is None else tags.drop(columns=speed).assign(speed=in_rpm[speed])


def _rpm(name: str, unit: str | None, cells: pd.Series) -> pd.Series | None:
    """The column as speeds in rpm, or None if it holds something else."""
    heading, texts = f"{name} ({unit})" if unit else name, cells.dropna().unique()
    if "rpm" in words(name) or standard_heading(name) == "rpm":
        speeds = [quantity(text, "rpm") for text in texts]
    elif speed_heading([heading]):
        speeds = [stated_speed({heading: text}) or quantity(text) for text in texts]
    else:
        return None
    if not are_rpm(speeds):
        return None
    values = {text: abs(speed.value or 0) for text, speed in zip(texts, speeds, strict=True)}
    return cells.map(values).astype(float)


def by_file(tags: pd.DataFrame, files: pd.Series) -> pd.DataFrame:
    """The tags that have one value in each file. A speed may waver, by less than files differ."""
    metadata = pd.DataFrame(index=pd.Index(files.unique(), name="file"))
    for name in tags:
        if name == "start_s" or names_a_file(name):
            continue  # These say where a row is from, and are written with it.
        cells = tags[name].groupby(files, sort=False)
        if name == "speed":
            low, high = cells.min().dropna(), cells.max().dropna()
            wavers = (high - low).median() <= cells.median().max() - cells.median().min()
            if wavers and same_speeds(low.to_numpy(), high.to_numpy()).all():
                metadata[name] = cells.median()
        elif cells.nunique(dropna=False).max() == 1:
            metadata[name] = cells.first()
    return metadata


def notes_on(tables: Sequence[ReadyTable], values: Floats) -> Iterator[str]:
    """Notes on the role of every column, on constant features and on rows with no group."""
    for roles in dict.fromkeys(roles_in_words(table.roles) for table in tables if table.roles):
        yield f"Columns: {roles}."
    if flat := [n for n, v in zip(tables[0].feature_names, values.T, strict=True) if not np.ptp(v)]:
        yield f"These never change, so they part nothing: {listed(flat, 8)}."
    for table in tables:
        if table.groups and (count := table.groups.count(None)):
            yield f"Rows of {table.name} that name no {table.group} are one group: {count:,}."
