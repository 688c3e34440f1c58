"""The loads at which each cluster's state was trained, and whether another lies outside them."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd

from bearing_core.analysis.fitted import FittedAnalysis
from bearing_core.clustering.indices import overlap_table
from bearing_core.features.selection.compensation import numbers_in
from bearing_core.recordings.conditions import quantity, same_load


def trained_loads(analysis: FittedAnalysis) -> list[tuple[str, ...]]:
    """The `load_span` of each cluster, and last that of all recordings, for what lies in none.

    One state's loads say nothing of another's, so a cluster has those of the recordings that lie in
    the clusters of its class. Without a class it may be only part of a state, and has them all.
    """
    table, count = analysis.space.table, analysis.n_clusters
    loads = table.conditions["load"].groupby(table.file_codes).first()
    classes = overlap_table(table.class_codes, analysis.labels, len(table.classes), count)
    owners = np.array([column.argmax() if column.any() else -1 for column in classes.T] + [-1])
    homes = overlap_table(table.file_codes, analysis.labels, len(loads), count)
    of_files = np.array([owners[row.argmax()] if row.any() else -1 for row in homes])
    whole, stated = load_span(loads), loads.to_numpy()
    # Most states are trained at the same loads, and a span is slow to work out.
    span_of = cache(lambda own: load_span(pd.Series(own, dtype=loads.dtype)))
    own = (
        tuple(dict.fromkeys(stated[of_files == owner])) if owner >= 0 else () for owner in owners
    )
    return [span_of(each) or whole for each in own]


def load_span(loads: pd.Series) -> tuple[str, ...]:
    """The lowest and the highest of the stated loads, or all of them if they are words."""
    stated = loads.dropna().drop_duplicates()
    if len(stated) and np.isfinite(numbers := numbers_in(stated)).all():
        return tuple(dict.fromkeys(map(load_text, stated.iloc[numbers.argsort()[[0, -1]]])))
    return tuple(sorted(set(map(load_text, stated))))


def outside_span(load: object, span: Sequence[str]) -> bool:
    """Whether a load is stated and lies outside a `load_span`. Words have no order to lie in."""
    if not span or pd.isna([load]).any():
        return False
    own, ends = quantity(load_text(load)), [quantity(text) for text in span]
    if any(same_load(own, end) for end in ends):
        return False
    values = [end.value for end in ends if end.value is not None and own.measures_like(end)]
    return own.value is None or not values or not min(values) <= own.value <= max(values)


def load_text(load: object) -> str:
    return np.format_float_positional(load, trim="-") if isinstance(load, float) else str(load)
