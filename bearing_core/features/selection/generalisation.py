"""How well features generalise to held-out recordings."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from bearing_core.arrays import Floats, Ints
from bearing_core.features.feature import Feature
from bearing_core.features.selection.selectors import SeparationSelector
from bearing_core.features.table import FeatureTable

_MOST_WINDOWS, _MOST_FOLDS = 600, 4

# From trained points, their class codes and unseen points, to the class codes given to those.
Namer = Callable[[Floats, Ints, Floats], Ints]


def held_out_score(
    table: FeatureTable, features: Sequence[Feature], selector: SeparationSelector, name: Namer
) -> float | None:
    """Balanced accuracy on recordings that had no part in choosing the features or naming.

    A class of one recording is always trained on and never scored. None says that all are such.
    """
    rows = contest_rows(table)
    values, codes = _scaled(table, features, rows), table.class_codes[rows]
    folds = _folds(table, rows)
    if folds.max() < 0:
        return None
    right = np.zeros(len(rows))
    for fold in range(folds.max() + 1):
        tested = folds == fold
        trained, labels = values[~tested], codes[~tested]
        chosen = selector.fit(trained, labels).chosen_
        right[tested] = name(trained[:, chosen], labels, values[tested][:, chosen]) == codes[tested]
    scored = folds >= 0
    return float(pd.Series(right[scored]).groupby(codes[scored]).mean().mean())


def _folds(table: FeatureTable, rows: Ints) -> Ints:
    """The fold of each row, or -1 in a class of one recording.

    A class's recordings are cut into folds along their first principal axis, so that like ones
    leave together. For other machines there is one cut, at the widest gap, which parts a class's
    bearings if it has several.
    """
    values = _scaled(table, table.features, rows)
    codes, files = table.class_codes[rows], table.run_codes[rows]
    folds = np.full(len(rows), -1)
    for code in np.unique(codes):
        inside = codes == code
        means = pd.DataFrame(values[inside]).groupby(files[inside]).mean()
        if (count := len(means)) < 2:
            continue
        centred = (means - means.mean()).to_numpy()
        places = np.linalg.eigh(centred @ centred.T)[1][:, -1]
        order, ranks = np.argsort(places, kind="stable"), np.arange(count)
        if table.any_machine:
            numbers = (ranks > np.diff(places[order]).argmax()).astype(int)
        else:
            numbers = ranks * min(count, _MOST_FOLDS) // count
        folds[inside] = pd.Series(numbers, means.index[order]).loc[files[inside]]
    return folds


def contest_rows(table: FeatureTable) -> Ints:
    """A few hundred labelled windows: from each class in turn, and in it from each recording."""
    windows = pd.DataFrame({"file": table.file_codes, "code": table.class_codes})
    windows = windows[table.class_codes >= 0].sample(frac=1, random_state=0)
    for column in ("file", "code"):
        windows = windows.iloc[np.argsort(windows.groupby(column).cumcount(), kind="stable")]
    return np.sort(windows.index[: max(_MOST_WINDOWS, 4 * len(table.classes))])


def _scaled(table: FeatureTable, features: Sequence[Feature], rows: Ints) -> Floats:
    """These rows' features as `LogScaler` scales them, but with constant ones kept in place."""
    columns = table.columns_of([feature.name for feature in features])
    values = table.values[np.ix_(rows, np.array(columns))].astype(np.float64)
    positive = [feature.positive for feature in features]
    values[:, positive] = np.log(np.maximum(values[:, positive], np.finfo(np.float32).tiny))
    return (values - values.min(axis=0)) / np.maximum(np.ptp(values, axis=0), 1e-6)
