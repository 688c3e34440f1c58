"""Scores on recordings that had no part in the scaling, the selection or the clustering."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bearing_core.analysis import Analysis, Pipeline, Settings, Space
from bearing_core.analysis.pipeline import Report, silent
from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.clustering.indices import overlap_table
from bearing_core.comparison.cases import for_share
from bearing_core.comparison.folds import folds_of, noun_for
from bearing_core.errors import CollapseWarning
from bearing_core.features import FeatureTable
from bearing_core.recordings.sheet import listed

MOST_WINDOWS = 4000


@dataclass(frozen=True, eq=False)
class HeldOut:
    """`counts` is (fold, true class, class given); its last column is for windows given none.

    `unscored` classes stayed in every fold's training. `share` of the windows were looked at.
    """

    by: str
    classes: tuple[str, ...]
    folds: tuple[str, ...]
    counts: Ints
    unscored: tuple[str, ...]
    share: float

    @property
    def balanced_accuracy(self) -> float:
        """The mean over the scored classes of the share of their windows that were named right."""
        return _balanced(self.counts.sum(axis=0))

    @property
    def by_fold(self) -> dict[str, float]:
        return dict(zip(self.folds, map(_balanced, self.counts), strict=True))

    @property
    def recall(self) -> dict[str, float]:
        recalls = zip(self.classes, _recalls(self.counts.sum(axis=0)).tolist(), strict=True)
        return {name: recall for name, recall in recalls if np.isfinite(recall)}

    @property
    def chance(self) -> float:
        return 1 / len(self.classes)

    @property
    def title(self) -> str:
        return f"Unseen {noun_for(self.by)}"

    @property
    def reading(self) -> str:
        above_chance = (self.balanced_accuracy - self.chance) / (1 - self.chance)
        steps = {0.9: "carries over", 0.7: "mostly carries over", 0.2: "partly carries over"}
        reached = (words for least, words in steps.items() if above_chance >= least)
        return next(reached, "near chance")


def caveats(scores: Sequence[HeldOut]) -> list[str]:
    """What these scores leave out. Classes that several of them cannot score are named once."""
    nouns: dict[tuple[str, ...], str] = {}
    for score in scores:
        nouns.setdefault(score.unscored, noun_for(score.by))
    notes = [
        f"With only one {noun}{' each' * (len(names) > 1)}, {listed(names)} cannot be held out: "
        "always trained on, never scored."
        for names, noun in nouns.items()
        if names
    ]
    if scores and scores[0].share < 1:
        notes.append(f"Scored on a sample of {scores[0].share:.0%} of the windows.")
    return notes


def held_out(
    pipeline: Pipeline, settings: Settings, by: str = "file", report: Report = silent
) -> HeldOut:
    """Leave out each recording, load, speed or other fact `by`, and name its windows.

    Scaling, selection, clustering and every value that `settings` leaves open are fitted on the
    rest. A cluster is named after the class with the largest share there, and noise is wrong.
    """
    return held_out_each(pipeline, [settings], by, report)[0]


def held_out_each(
    pipeline: Pipeline, entries: Sequence[Settings], by: str = "file", report: Report = silent
) -> list[HeldOut]:
    """As `held_out`, for settings that differ only in their algorithm and its values."""
    whole, seed = pipeline.space(entries[0], report), entries[0].seed
    table, n_classes = whole.table, len(whole.table.classes)
    folds, looked_at = folds_of(table, by, seed), _sample(table, seed)
    tested = looked_at & (table.class_codes >= 0)
    numbers = [number for number in range(len(folds.names)) if tested[folds.codes == number].any()]
    counts = np.zeros((len(entries), len(numbers), n_classes, n_classes + 1), int)
    stage, total = f"Leaving out each {noun_for(by)}", len(entries) * len(numbers)
    for row, number in enumerate(numbers):
        left_out = folds.codes == number
        training = Pipeline(table.take(looked_at & ~left_out))
        unseen = table.take(tested & left_out)
        for place, settings in enumerate(entries):

            def step(*_: object, done: int = row * len(entries) + place) -> None:
                report(stage, done, total)

            step()
            with warnings.catch_warnings(action="ignore", category=CollapseWarning):
                fitted = training.run(_for_fold(settings, whole, training), step)
            clusters = fitted.model.predict(fitted.space.selection.transform(unseen))
            counts[place, row] = _confusion(fitted, clusters, unseen, table.classes)
    names, share = tuple(folds.names[number] for number in numbers), float(looked_at.mean())
    return [HeldOut(by, table.classes, names, each, folds.unscored, share) for each in counts]


def in_sample(analysis: Analysis) -> float:
    """The same balanced accuracy, on the windows that everything was fitted to."""
    table = analysis.space.table
    return _balanced(_confusion(analysis, analysis.labels, table, table.classes))


def _for_fold(settings: Settings, whole: Space, training: Pipeline) -> Settings:
    """The same choices, carried to fewer windows and to the features that those choose."""
    plain = replace(settings, only=(), pair=())
    space = training.space(plain)
    if settings.pair:
        ranks = [axis.name for axis in whole.selection.offered]
        offered = space.selection.offered
        pair = (offered[min(ranks.index(name), len(offered) - 1)].name for name in settings.pair)
        plain = replace(plain, pair=tuple(pair))
        space = training.space(plain)
    if space.selection.axes != whole.selection.axes:
        # A place on the map, or one cluster's volume, means nothing among other features.
        values = plain.parameters.items()
        kept = {name: value for name, value in values if not isinstance(value, tuple)}
        plain = replace(plain, parameters=kept)
    return for_share(plain, len(space.X) / len(whole.X))


def _confusion(
    fitted: Analysis, clusters: Ints, table: FeatureTable, classes: tuple[str, ...]
) -> Ints:
    def codes(of: FeatureTable) -> Ints:
        return np.array([*map(classes.index, of.classes), -1])[of.class_codes]

    taught = codes(fitted.space.table)
    overlap = overlap_table(taught, fitted.labels, len(classes), fitted.n_clusters)
    shares = overlap / np.bincount(taught[taught >= 0], minlength=len(classes)).clip(1)[:, None]
    names = np.where(overlap.any(axis=0), shares.argmax(axis=0), len(classes))
    given = np.append(names, len(classes))[clusters]
    return overlap_table(codes(table), given, len(classes), len(classes) + 1)


def _sample(table: FeatureTable, seed: int) -> Mask:
    """Windows are taken from each class in turn, and within it from each recording in turn."""
    shuffled = table.windows.assign(code=table.class_codes).sample(frac=1, random_state=seed)
    for column in ("file", "code"):
        turns = shuffled.groupby(column).cumcount().to_numpy()
        shuffled = shuffled.iloc[np.argsort(turns, kind="stable")]
    return table.windows.index.isin(shuffled.index[:MOST_WINDOWS])


def _recalls(confusion: Ints) -> Floats:
    sizes = confusion.sum(axis=1)
    return np.diagonal(confusion) / np.where(sizes > 0, sizes, np.nan)


def _balanced(confusion: Ints) -> float:
    return float(np.nanmean(_recalls(confusion)))
