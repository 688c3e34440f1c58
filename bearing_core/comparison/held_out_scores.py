"""Scores on recordings that had no part in the window, the features or the clustering."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from bearing_core.analysis import Analysis, Pipeline, Settings, Space
from bearing_core.analysis.apply.new_recordings import NEW_LOAD, NEW_SPEED, NOVEL, Applier
from bearing_core.analysis.pipeline import Data, pipeline_on
from bearing_core.analysis.recipe_choice import table_for
from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.clustering.indices import overlap_table
from bearing_core.comparison.cases import for_share
from bearing_core.comparison.folds import folds_of, noun_for
from bearing_core.errors import CollapseWarning, DataError
from bearing_core.features import FeatureTable
from bearing_core.features.extract import extract_planned
from bearing_core.features.families.catalogue import families_of, in_order
from bearing_core.features.nouns import Nouns
from bearing_core.features.windows.plan import Planned, WindowPlan
from bearing_core.features.windows.planning import plan_like
from bearing_core.progress import Report, silent
from bearing_core.words import listed

MOST_WINDOWS = 4000
_WITHHELD = {
    NOVEL: "novel",
    NEW_SPEED: "outside the trained speeds and unlike what was trained on",
    NEW_LOAD: "outside the trained loads and unlike what was trained on",
}


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The result of a cross-validation, as a confusion table for each fold.

    `counts` is (fold, true class, class given); its last column is for windows given none.
    `unscored` classes stayed in every fold's training. `share` of the windows were looked at.
    `withheld` has the shares of the held-out windows called `novel`, `new speed` and `new load`.
    `balanced_accuracy`, `undecided` and `wrong` are means over the classes, and add up to 1.
    """

    by: str
    classes: tuple[str, ...]
    folds: tuple[str, ...]
    counts: Ints
    unscored: tuple[str, ...]
    share: float
    withheld: Mapping[str, float] = field(default_factory=dict)
    splits_groups: bool = False
    nouns: Nouns = field(default_factory=Nouns)

    @property
    def balanced_accuracy(self) -> float:
        """The mean over the scored classes of the share of their windows that were named right."""
        return _balanced(self.counts.sum(axis=0))

    @property
    def undecided(self) -> float:
        """The mean share given no class: novel, at a new duty, or in no named cluster."""
        confusion = self.counts.sum(axis=0)
        return float(np.nanmean(_shares(confusion[:, -1], confusion)))

    @property
    def wrong(self) -> float:
        """The mean share given another class."""
        confusion = self.counts.sum(axis=0)
        others = confusion[:, :-1].sum(axis=1) - np.diagonal(confusion)
        return float(np.nanmean(_shares(others, confusion)))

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
    def remainder(self) -> str:
        return f"{self.undecided:.0%} undecided, {self.wrong:.0%} wrong"

    @property
    def title(self) -> str:
        return f"Unseen {noun_for(self.by)}"

    @property
    def reading(self) -> str:
        """The score in a few words. What is undecided is no guess, so is not read as chance."""
        if self.undecided > max(self.balanced_accuracy, self.wrong):
            return "mostly undecided"
        above_chance = (self.balanced_accuracy - self.chance) / (1 - self.chance)
        steps = {0.9: "generalises", 0.7: "mostly generalises", 0.2: "partly generalises"}
        reached = (words for least, words in steps.items() if above_chance >= least)
        return next(reached, "near chance")


def caveats(scores: Sequence[HeldOut]) -> list[str]:
    """Notes on what these scores leave out. Classes that several cannot score are named once."""
    nouns: dict[tuple[str, ...], str] = {}
    for score in scores:
        nouns.setdefault(score.unscored, noun_for(score.by))
    notes = [
        f"With only one {noun}{' each' * (len(names) > 1)}, {listed(names)} cannot be held out: "
        "always trained on, never scored."
        for names, noun in nouns.items()
        if names
    ]
    for state, words in _WITHHELD.items():
        shares = dict.fromkeys(
            f"{share:.0%} of a held-out {noun_for(score.by)}"
            for score in scores
            if (share := score.withheld.get(state, 0)) >= 0.005
        )
        if shares:
            notes.append(f"Undecided, as {words}: {listed(shares)}.")
    notes += [
        f"A {each.nouns.group} may have rows of more than one {noun_for(each.by)}, so it is both "
        "trained on and held out, and that score is optimistic."
        for each in scores
        if each.splits_groups
    ]
    if scores and (first := scores[0]).share < 1:
        notes.append(f"Scored on a sample of {first.share:.0%} of the {first.nouns.point}s.")
    return notes


def held_out(
    pipeline: Pipeline | Data | pd.DataFrame,
    settings: Settings | None = None,
    by: str = "file",
    report: Report = silent,
) -> HeldOut:
    """Hold out each recording, load, speed or other metadata `by`, and apply the rest to it.

    The window, the features, the clusters and every value that `settings` leaves open come from
    the rest. A recording is right if `apply` gives it its own class as its state, and undecided
    if it gives none. The rows of a feature table are named one by one, after their clusters.
    """
    return held_out_each(pipeline_on(pipeline), [settings or Settings()], by, report)[0]


def held_out_each(
    pipeline: Pipeline, entries: Sequence[Settings], by: str = "file", report: Report = silent
) -> list[HeldOut]:
    """As `held_out`, for settings that differ only in their algorithm and its values."""
    whole, seed = pipeline.space(entries[0], report), entries[0].seed
    table, classes = whole.table, whole.table.classes
    folds, tables = folds_of(table, by, seed), _FoldTables(pipeline, entries[0], table)
    labelled = table.class_codes >= 0
    numbers = [
        number for number in range(len(folds.names)) if labelled[folds.codes == number].any()
    ]
    counts = np.zeros((len(entries), len(numbers), len(classes), len(classes) + 1), int)
    withheld = np.zeros((len(entries), len(_WITHHELD)))
    stage, total = f"Holding out each {noun_for(folds.by)}", len(entries) * len(numbers)
    for row, number in enumerate(numbers):
        report(stage, row * len(entries), total)
        trained, unseen = tables.parted(folds.codes == number)
        training = Pipeline(trained)
        for place, settings in enumerate(entries):

            def step(*_: object, done: int = row * len(entries) + place) -> None:
                report(stage, done, total)

            step()
            with warnings.catch_warnings(action="ignore", category=CollapseWarning):
                fitted = training.run(_for_fold(settings, whole, training), step)
            counts[place, row], states = _applied(fitted, unseen, classes)
            withheld[place] += [states[state] for state in _WITHHELD]
    names, share = tuple(folds.names[number] for number in numbers), tables.share
    withheld /= counts[0].sum()
    return [
        HeldOut(
            folds.by,
            classes,
            names,
            each,
            folds.unscored,
            share,
            dict(zip(_WITHHELD, parts, strict=True)),
            folds.splits_groups,
            table.nouns,
        )
        for each, parts in zip(counts, withheld.tolist(), strict=True)
    ]


class _FoldTables:
    """The folds' feature tables. Each plans its own windows, and like plans share features."""

    def __init__(self, pipeline: Pipeline, settings: Settings, table: FeatureTable) -> None:
        # Labels given to single windows belong to those windows, so their length stays.
        self._data = table if settings.window_labels else pipeline.data
        self._settings, self._table = settings, table
        self._cache = pipeline.cache
        self._extracted: dict[tuple[WindowPlan | None, tuple[str, ...]], FeatureTable] = {
            (table.plan, families_of(table.features)): table
        }
        self.share = min(1.0, MOST_WINDOWS / len(table.windows))

    def parted(self, held: Mask) -> tuple[FeatureTable, FeatureTable]:
        """The table to train on, and the labelled windows that are held out."""
        table, files = self._table, self._table.windows["file"]
        if not isinstance(self._data, FeatureTable):
            trained = set(files[~held])
            kept = [recording for recording in self._data if recording.name in trained]
            chosen = table_for(kept, self._settings, self._extract)
            assert chosen.plan is not None
            table = self._of_all(chosen.plan, families_of(chosen.features))
            held = table.windows["file"].isin(set(files[held])).to_numpy()
        looked_at = _sample(table, self._settings.seed)
        if not (tested := looked_at & held & (table.class_codes >= 0)).any():
            raise DataError(
                "What is held out is too short or too slow for the windows that the rest choose. "
                "Set the window's length by hand."
            )
        return table.take(looked_at & ~held), table.take(tested)

    def _extract(self, planned: Planned, families: tuple[str, ...]) -> FeatureTable:
        table = self._of_all(planned.plan, families)
        names = [recording.name for recording in planned.recordings]
        return table.take(table.windows["file"].isin(names).to_numpy())

    def _of_all(self, plan: WindowPlan, families: Sequence[str]) -> FeatureTable:
        key = plan, in_order(families)
        if key not in self._extracted and not isinstance(self._data, FeatureTable):
            known = self._table.origins  # their speeds may have been estimated
            files = self._table.metadata.index
            used = [replace(r, rpm=known[r.name].rpm) for r in self._data if r.name in files]
            self._extracted[key] = extract_planned(
                plan_like(used, plan), families, cache=self._cache
            )
        return self._extracted[key]


def _applied(
    fitted: Analysis, unseen: FeatureTable, classes: tuple[str, ...]
) -> tuple[Ints, Counter[str]]:
    """The confusion table; and how many windows `apply` gave each state."""
    if unseen.plan is None:
        clusters = fitted.model.predict(fitted.space.selection.transform(unseen))
        return _confusion(fitted, clusters, unseen, classes), Counter()
    placements = Applier(fitted).place_table(unseen, on_map=False)
    states = np.array([each.state for each in placements])[unseen.file_codes]
    true, given = (pd.Index(classes).get_indexer(x) for x in (unseen.windows["label"], states))
    counts = overlap_table(true, given % (len(classes) + 1), len(classes), len(classes) + 1)
    return counts, Counter(states.tolist())


def in_sample(analysis: Analysis) -> float:
    """The balanced accuracy on the very windows that everything was fitted to."""
    table = analysis.space.table
    return _balanced(_confusion(analysis, analysis.labels, table, table.classes))


def _for_fold(settings: Settings, whole: Space, training: Pipeline) -> Settings:
    """The settings for one fold, carried to its fewer windows and to its own features."""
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
    """The confusion table, with each cluster named by the class that it holds most of."""

    def codes(of: FeatureTable) -> Ints:
        return np.array([*map(classes.index, of.classes), -1])[of.class_codes]

    trained = codes(fitted.space.table)
    overlap = overlap_table(trained, fitted.labels, len(classes), fitted.n_clusters)
    shares = overlap / np.bincount(trained[trained >= 0], minlength=len(classes)).clip(1)[:, None]
    names = np.where(overlap.any(axis=0), shares.argmax(axis=0), len(classes))
    given = np.append(names, len(classes))[clusters]
    return overlap_table(codes(table), given, len(classes), len(classes) + 1)


def _sample(table: FeatureTable, seed: int) -> Mask:
    """Which windows are used: up to `MOST_WINDOWS`, evenly from classes and recordings."""
    if len(table.windows) <= MOST_WINDOWS:
        return np.ones(len(table.windows), bool)
    windows = table.windows.assign(code=table.class_codes, run=table.run_codes)
    in_order = windows.iloc[np.argsort(table.canonical()[1], kind="stable")]
    shuffled = in_order.sample(frac=1, random_state=seed)
    for column in ("run", "code"):
        turns = shuffled.groupby(column).cumcount().to_numpy()
        shuffled = shuffled.iloc[np.argsort(turns, kind="stable")]
    return table.windows.index.isin(shuffled.index[:MOST_WINDOWS])


def _shares(counts: Ints, confusion: Ints) -> Floats:
    """The counts as shares of each class's windows, and NaN for a class that has none."""
    sizes = confusion.sum(axis=1)
    return counts / np.where(sizes > 0, sizes, np.nan)


def _recalls(confusion: Ints) -> Floats:
    return _shares(np.diagonal(confusion), confusion)


def _balanced(confusion: Ints) -> float:
    return float(np.nanmean(_recalls(confusion)))
