"""Labels and names given to a table's rows, carried over a change of its columns' roles.

Both are stored under a digest of the feature values, which another role changes.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from bearing_core.analysis import Settings
from bearing_core.analysis.labels.window_labels import given_to, relabelled
from bearing_core.analysis.names import WindowNames
from bearing_core.analysis.pipeline import Data
from bearing_core.arrays import Ints
from bearing_core.features import FeatureTable


def with_marks_carried(
    settings: Settings, names: WindowNames, old: Data, new: Data
) -> tuple[Settings, WindowNames]:
    if not (isinstance(old, FeatureTable) and isinstance(new, FeatureTable)):
        return settings, names
    if old.digest == new.digest or (places := _places_before(old, new)) is None:
        return settings, names
    labels = settings.window_labels
    texts = np.append(given_to(old, labels), "")[places]
    for text in sorted(set(texts)) if labels else ():
        labels = relabelled(labels, new, texts == text, text)
    if names.spans:
        codes, known = names.codes(old)
        for code, name in enumerate(known):
            names = names.given(new, np.append(codes, -1)[places] == code, name)
    return replace(settings, window_labels=labels), names


def _places_before(old: FeatureTable, new: FeatureTable) -> Ints | None:
    """Each row's place in the old table, or -1. None unless their files are the same."""
    before, now = ([*dict.fromkeys(o.checksum for o in t.origins.values())] for t in (old, new))
    if old.plan or new.plan or before != now or None in now:
        return None
    if len(old.windows) == len(new.windows) and len(now) > 1:
        return np.arange(len(new.windows))
    numbers = pd.Index(old.windows["start_s"])
    return numbers.get_indexer(new.windows["start_s"]) if numbers.is_unique else None
