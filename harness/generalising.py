"""Training on some recordings and naming others: by the product, and by its peers."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import recall_score

from bearing_core.analysis import Pipeline, Settings
from bearing_core.analysis.apply.new_recordings import Applier
from bearing_core.analysis.pipeline import Data
from bearing_core.analysis.scores import Agreement
from bearing_core.clustering.indices import overlap_table
from bearing_core.features import FeatureTable, plan_windows
from bearing_core.features.extract import Measured, extract_like, extract_planned
from bearing_core.features.families.catalogue import PUBLISHED_FAMILIES
from bearing_core.recordings import Recording, read
from harness.data import DRIVE_END
from harness.rigs import Folds, Recordings

# The test windows' true labels, and those that they were given.
Named = tuple[list[str], list[str]]
Method = Callable[[Recordings, Recordings], Named]

# Features depend on one recording and its plan alone, so folds may share them.
_CACHE: dict[str, Measured] = {}


def clustered(data: Data, test: Recordings, purpose: str) -> Named:
    """The product's pipeline. A cluster is named after the class with the largest share in it."""
    analysis = Pipeline(data, _CACHE).run(Settings(purpose=purpose))
    trained, selection = analysis.space.table, analysis.space.selection
    counts = overlap_table(
        trained.class_codes, analysis.labels, len(trained.classes), analysis.n_clusters
    )
    names = np.array(trained.classes)[(counts / counts.sum(axis=1, keepdims=True)).argmax(axis=0)]
    unseen = _like(test, trained)
    return _labels(unseen), names[analysis.model.predict(selection.transform(unseen))].tolist()


def published(train: Recordings, test: Recordings) -> Named:
    """The same selection and clustering, on Li et al.'s features and windows."""
    train, test = _comparable(train, test)
    return clustered(_published(train), test, "states")


def forest(train: Recordings, test: Recordings) -> Named:
    train, test = _comparable(train, test)
    trained = _published(train)
    model = RandomForestClassifier(class_weight="balanced", random_state=0)
    unseen = _like(test, trained)
    return _labels(unseen), model.fit(trained.values, _labels(trained)).predict(
        unseen.values
    ).tolist()


METHODS: dict[str, Method] = {
    "published": published,
    "forest": forest,
    "states": partial(clustered, purpose="states"),
    "faults": partial(clustered, purpose="faults"),
}


def score(method: Method, folds: Folds) -> float:
    """The mean over the tested classes of the share of their windows that were named right."""
    named = [method(train, test) for train, test in folds]
    true, given = (np.concatenate(part) for part in zip(*named, strict=True))
    return float(recall_score(true, given, labels=np.unique(true), average="macro"))


def scores_of(pipeline: Pipeline, settings: Settings) -> Agreement:
    """Against the labels, even if the analysis was not given them."""
    analysis, table = pipeline.run(settings), pipeline.table(settings)
    return Agreement(table.classes, table.class_codes, analysis.labels, analysis.n_clusters)


def unlabelled(recordings: Recordings, *, count_given: bool, purpose: str = "states") -> Agreement:
    count = len({each.label for each in recordings}) if count_given else None
    settings = Settings(purpose=purpose, use_labels=False, n_clusters=count)
    return scores_of(Pipeline(recordings, _CACHE), settings)


def applied(folds: Folds, settings: Settings | None = None) -> pd.DataFrame:
    """What `apply` says of each held-out recording, beside its true `label`."""
    frames = []
    for train, test in folds:
        analysis = Pipeline(train, _CACHE).run(settings or Settings())
        frame = Applier(analysis, _CACHE).apply(test).to_frame()
        frames.append(frame.assign(label=[each.label for each in test]))
    return pd.concat(frames, ignore_index=True)


def held_out(settings: Settings) -> dict[str, pd.DataFrame]:
    """The ten drive-end classes: each fault class, then each load, applied to the rest's analysis.

    The one healthy record always trains.
    """
    recordings = read(DRIVE_END)
    faulty = [each for each in recordings if each.label != "healthy"]

    def in_turn(groups: Sequence[str]) -> pd.DataFrame:
        pairs = list(zip(faulty, groups, strict=True))
        tests = [[each for each, own in pairs if own == group] for group in dict.fromkeys(groups)]
        return applied([([r for r in recordings if r not in new], new) for new in tests], settings)

    classes = in_turn([str(each.label) for each in faulty])
    balls = classes["label"].str.startswith("ball")
    return {
        "race class": classes[~balls],
        "ball class": classes[balls],
        "load": in_turn([each.tags["load"] for each in faulty]),
    }


def _published(recordings: Recordings) -> FeatureTable:
    return extract_planned(plan_windows(recordings), PUBLISHED_FAMILIES, cache=_CACHE)


def _like(recordings: Recordings, trained: FeatureTable) -> FeatureTable:
    assert trained.plan is not None
    table = extract_like(recordings, trained.plan, trained.features, cache=_CACHE)
    if table.excluded:
        raise table.excluded[0]
    return table


def _labels(table: FeatureTable) -> list[str]:
    return table.windows["label"].tolist()


def _comparable(train: Recordings, test: Recordings) -> tuple[Recordings, Recordings]:
    """Between rigs Li et al.'s features have no channel in common, so each gives its first."""
    if train[0].source == test[0].source:
        return train, test

    def first_channel(each: Recording) -> Recording:
        return Recording.from_samples(
            each.name, each.samples[0], fs=each.fs, rpm=each.rpm, label=each.label
        )

    return list(map(first_channel, train)), list(map(first_channel, test))
