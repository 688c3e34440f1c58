"""The windows' metadata as named groups, for legends, filters and held-out scores."""

import pandas as pd

from bearing_core.arrays import Floats
from bearing_core.errors import SettingError
from bearing_core.features import FeatureTable

UNKNOWN = "not known"
STOPPED = "stopped"
# Speeds this close share an entry of a legend. Loads show in a motor's slip, which is little more.
_ONE_ENTRY = 0.006
MOST_SPEEDS = 8
_NO_GROUPS = ("file", "time", "start_s")


def varying_metadata(table: FeatureTable) -> list[str]:
    """The columns, `file` first, by which windows can be told apart. Time is no group."""
    columns = ["file", *(each for each in table.attributes if each not in _NO_GROUPS)]
    return [column for column in columns if grouped(table, column).nunique() > 1]


def grouped(table: FeatureTable, column: str) -> pd.Series:
    """One column of metadata for each window, as an ordered categorical of texts."""
    owners = table.windows["file"]
    if table.varies_within_files(column):
        stated, owners = table.per_window(column), table.windows.index.to_series()
    elif column == "file":
        stated = table.metadata.index.to_series()
    elif column in table.metadata:
        stated = table.metadata[column]
    else:
        whose = f"{table.nouns.group}s'"
        raise SettingError(f"Nothing is known of the {whose} {column}. Remove the filter.")
    known = stated.dropna()
    texts = _speed_groups(known.sort_values()) if column == "speed" else known.astype(str)
    names = list(texts.unique()) if column in ("speed", "file") else sorted(texts.unique())
    if len(known) < len(stated) and UNKNOWN not in names:
        names.append(UNKNOWN)
    values = owners.map(texts).fillna(UNKNOWN)
    return values.astype(pd.CategoricalDtype(names, ordered=True)).rename(column)


def seconds(table: FeatureTable) -> Floats:
    """Each window's time: from the first recording if all are dated, else within its own file."""
    within = table.windows["start_s"].to_numpy()
    if "time" not in table.metadata or table.metadata["time"].isna().any():
        return within
    dates = pd.to_datetime(table.per_window("time"), utc=True)
    return within + (dates - dates.min()).dt.total_seconds().to_numpy()


def _speed_groups(speeds: pd.Series) -> pd.Series:
    """Sorted speeds, named by their setting; or by their range, if they vary freely."""
    if (stopped := speeds == 0).any():
        return pd.concat([speeds[stopped].map({0: STOPPED}), _speed_groups(speeds[~stopped])])
    if speeds.empty:
        return speeds.astype(str)
    settings = (speeds.pct_change().fillna(0) > _ONE_ENTRY).cumsum()
    widest = speeds.groupby(settings).agg(lambda group: group.max() / group.min()).max()
    if settings.nunique() <= MOST_SPEEDS and widest < 1 + 5 * _ONE_ENTRY:
        return speeds.groupby(settings).transform("median").map("{:,.0f} rpm".format)
    ranges = speeds.groupby(pd.qcut(speeds, 4, duplicates="drop"), observed=True)
    low, high = (ranges.transform(end).map("{:,.0f}".format) for end in ("min", "max"))
    return low + "–" + high + " rpm"
