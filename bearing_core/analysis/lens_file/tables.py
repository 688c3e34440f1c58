"""A feature table, to its saved form and back."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any

import pandas as pd
from msgspec.structs import asdict

from bearing_core.analysis.lens_file import version_2 as saved
from bearing_core.analysis.lens_file.version_2 import restored_as, saved_as
from bearing_core.bearings import FaultOrders
from bearing_core.errors import FileError, SettingError
from bearing_core.features import Feature, FeatureTable
from bearing_core.features.table import Origin
from bearing_core.features.windows.plan import WindowPlan
from bearing_core.recordings.recording import Channel


def saved_table(table: FeatureTable) -> saved.Table:
    columns = {name: _cells(table.windows[name]) for name in saved.Windows.__struct_fields__}
    tags = () if table.row_tags is None else table.row_tags.items()
    return saved_as(
        saved.Table,
        table,
        features=saved_features(table.features),
        windows=saved.Windows(**columns),
        metadata=_saved_metadata(table.metadata),
        plan=table.plan and _saved_plan(table.plan),
        excluded=tuple((each.file, each.cause, each.remedy) for each in table.excluded),
        origins={name: _saved_origin(each) for name, each in table.origins.items()},
        row_tags={name: _cells(each) for name, each in tags},
    )


def restored_table(table: saved.Table) -> FeatureTable:
    labels = pd.Series(table.windows.label, dtype=object)
    return restored_as(
        FeatureTable,
        table,
        features=restored_features(table.features),
        windows=pd.DataFrame(asdict(table.windows) | {"label": labels}),
        metadata=_restored_metadata(table.metadata),
        plan=table.plan and _restored_plan(table.plan),
        excluded=tuple(FileError(*each) for each in table.excluded),
        origins={name: _restored_origin(each) for name, each in table.origins.items()},
        row_tags=pd.DataFrame(table.row_tags) if table.row_tags else None,
    )


def saved_features(features: Iterable[Feature]) -> tuple[saved.Feature, ...]:
    return tuple(saved_as(saved.Feature, each) for each in features)


def restored_features(features: Iterable[saved.Feature]) -> tuple[Feature, ...]:
    return tuple(restored_as(Feature, each) for each in features)


def _saved_plan(plan: WindowPlan) -> saved.Plan:
    channels = tuple(saved_as(saved.Channel, each) for each in plan.channels)
    return saved_as(saved.Plan, plan, channels=channels)


def _restored_plan(plan: saved.Plan) -> WindowPlan:
    channels = tuple(restored_as(Channel, each) for each in plan.channels)
    return restored_as(WindowPlan, plan, channels=channels)


def _saved_origin(origin: Origin) -> saved.Origin:
    orders = origin.orders and saved_as(saved.Orders, origin.orders)
    return saved_as(saved.Origin, origin, orders=orders)


def _restored_origin(origin: saved.Origin) -> Origin:
    orders = None
    # Version 0.1 took orders that no bearing can have. They are dropped, and the rest opens.
    with suppress(SettingError):
        orders = origin.orders and restored_as(FaultOrders, origin.orders)
    return restored_as(Origin, origin, orders=orders)


def _saved_metadata(frame: pd.DataFrame) -> saved.Metadata:
    columns = {name: _cells(frame[name]) for name in frame}
    times = [name for name in frame if any(isinstance(cell, datetime) for cell in columns[name])]
    for name in times:
        columns[name] = [cell and cell.isoformat() for cell in columns[name]]
    objects = [name for name in frame if frame[name].dtype == object]
    return saved.Metadata(files=frame.index.tolist(), columns=columns, times=times, objects=objects)


def _restored_metadata(metadata: saved.Metadata) -> pd.DataFrame:
    files, columns = pd.Index(metadata.files, name="file"), dict(metadata.columns)
    for name in metadata.times:
        columns[name] = [cell and datetime.fromisoformat(cell) for cell in columns[name]]
    series = {
        name: pd.Series(cells, files, object if name in metadata.objects else None)
        for name, cells in columns.items()
    }
    return pd.DataFrame(series, index=files)


def _cells(column: pd.Series) -> list[Any]:
    return column.astype(object).where(column.notna(), None).tolist()
