"""The stages from recordings to clusters, each remembered by its own inputs."""

from collections.abc import Callable, Hashable, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Self, TypeVar

import pandas as pd

from bearing_core.analysis.labels.semi_supervised import drafted, fitted
from bearing_core.analysis.labels.window_labels import labelled
from bearing_core.analysis.levels import count_by_labels
from bearing_core.analysis.recipe_choice import table_for, table_key
from bearing_core.analysis.result import Analysis
from bearing_core.analysis.settings import Settings
from bearing_core.analysis.space import Space
from bearing_core.clustering import Suggestion
from bearing_core.errors import FileError
from bearing_core.features import FeatureTable
from bearing_core.features.extract import Cache, extract_planned
from bearing_core.features.windows.plan import Planned
from bearing_core.jobs.cache import DiskCache, MemoryCache
from bearing_core.jobs.threads import one_thread
from bearing_core.plugins import registry
from bearing_core.progress import Report, silent
from bearing_core.projection import Plane
from bearing_core.recordings import LoadedFiles, Recording
from bearing_core.recordings.recording import as_recordings

T = TypeVar("T")
Data = Sequence[Recording] | FeatureTable
DRAFT_BYTES, PICTURE_BYTES = 30_000_000, 100_000


class Pipeline:
    """Runs any settings on one set of data. A change recomputes only what lies after it.

    Unless it `suggests`, the number of clusters is left to the user, and starts at 2.
    """

    def __init__(
        self, data: Data | pd.DataFrame, cache: Cache | None = None, *, suggests: bool = True
    ) -> None:
        self.data: Data = FeatureTable.from_frame(data) if isinstance(data, pd.DataFrame) else data
        self.suggests = suggests
        self.cache = cache
        self._extracted = MemoryCache[FeatureTable](3)
        self._tables = MemoryCache[FeatureTable](3)
        self._known: tuple[Settings, Analysis] | None = None
        self._forget_results()

    def knowing(self, settings: Settings, analysis: Analysis) -> Self:
        """A pipeline with a saved result in it, for where one of its plugins is not loaded."""
        twin = copy(self)
        twin._known = settings, analysis
        twin._forget_results()
        return twin

    @property
    def saved_settings(self) -> Settings | None:
        """The settings of the saved result that it holds, if any."""
        return self._known[0] if self._known else None

    def _forget_results(self) -> None:
        self._spaces = MemoryCache[Space](4)
        self._labelled_spaces = MemoryCache[Space](4)
        # A slider has few stops, so a hand that turns back, or another visitor's, meets them again.
        self._drafts = MemoryCache[Analysis](DRAFT_BYTES, _bytes_of_draft)
        self._analyses = MemoryCache[Analysis](12)

    def table(self, settings: Settings, report: Report = silent) -> FeatureTable:
        """Every feature of the recipe that suits the data and the settings."""
        if isinstance(recordings := self.data, FeatureTable):
            return recordings

        def extract(planned: Planned, families: tuple[str, ...]) -> FeatureTable:
            progress = partial(report, "Computing features")
            # Speeds may have been estimated under some settings, and not under others.
            speeds = tuple((each.name, each.rpm) for each in planned.recordings)
            return _stage(
                self._extracted,
                (planned.plan, families, speeds),
                lambda: extract_planned(planned, families, cache=self.cache, progress=progress),
            )

        # Two tabs, or a whole class, often ask for the same features at once.
        key = table_key(settings)
        waiting = partial(report, "Computing features", 0, 1)
        return _stage(self._tables, key, lambda: table_for(recordings, settings, extract), waiting)

    def space(self, settings: Settings, report: Report = silent) -> Space:
        """The points to cluster: the table's features, scaled and selected."""

        def choose() -> Space:
            table = self._saved_features(settings) or self.table(settings, report)
            report("Choosing features", 0, 1)
            maps = self.cache.of(Plane) if isinstance(self.cache, DiskCache) else None
            return replace(Space.of(table, settings, maps), suggests=self.suggests)

        def label() -> Space:
            base = self.space(replace(settings, window_labels=()), report)
            return labelled(base, settings.window_labels)

        if settings.window_labels:
            return _stage(self._labelled_spaces, settings.before_clustering(), label)
        return _stage(self._spaces, settings.before_clustering(), choose)

    def _saved_features(self, settings: Settings) -> FeatureTable | None:
        if self._known and table_key(self._known[0]) == table_key(settings):
            own = [each for each in self._known[1].plugins if each.kind == "feature"]
            if not all(map(registry.is_loaded, own)):
                return self._known[1].source_table
        return None

    def suggestion(self, settings: Settings, report: Report = silent) -> Suggestion:
        """Suggested values for all that the settings leave open. Labels have a say only in c."""
        space, algorithm = self.space(settings, report), settings.method
        open_count = algorithm.main == "n_clusters" and not settings.n_clusters
        if chosen := open_count and count_by_labels(space, settings):
            count, reason = chosen
            counted = settings.tuned({"n_clusters": count})
            return self.suggestion(counted, report)._replace(reason=reason)
        progress = partial(report, f"Finding settings for {algorithm.title}")
        found = algorithm.completed(space.problem(settings), settings.given, progress)
        return found._replace(reason=space.table.nouns(found.reason))

    def run(self, settings: Settings, report: Report = silent) -> Analysis:
        """The settled result, which depends only on the data and the settings."""

        def cluster() -> Analysis:
            space, suggestion = self.space(settings, report), self.suggestion(settings, report)
            complete = replace(settings, n_clusters=None).tuned(suggestion.values)
            report("Clustering", 0, 1)
            return Analysis(space, complete, fitted(space, complete), suggestion)

        if settings.plugin:  # It may have been registered again since.
            settings = replace(settings)
        if self._known and self._known[0] == settings:
            return self._known[1]
        return _stage(self._analyses, settings, cluster)

    def draft(self, settings: Settings) -> Analysis:
        """A quick, rough result while a slider is dragged, for settings that give every value."""

        def sketch() -> Analysis:
            space = self.space(settings)
            model = drafted(space, settings)
            return Analysis(space, settings, model, Suggestion(settings.given), draft=True)

        return self._drafts.once((settings, registry.digests()), sketch)


def _bytes_of_draft(draft: Analysis) -> int:
    return PICTURE_BYTES + 8 * len(draft.space.X) * (draft.n_clusters + 2)


def data_of(loaded: LoadedFiles) -> Data:
    """What was read, as one set to analyse."""
    if loaded.recordings and loaded.tables:
        raise FileError(
            loaded.tables[0].name,
            "It is a table of features, and cannot be analysed together with recordings.",
            "Load one or the other, or say that its columns are channels.",
        )
    return FeatureTable.from_ready(loaded.tables) if loaded.tables else loaded.recordings


def pipeline_on(data: Pipeline | Data | Recording | pd.DataFrame) -> Pipeline:
    if isinstance(data, Pipeline):
        return data
    return Pipeline(data if isinstance(data, FeatureTable | pd.DataFrame) else as_recordings(data))


def analyze(data: Data | Recording | pd.DataFrame, settings: Settings | None = None) -> Analysis:
    """Features, selection and clustering, exactly as pages and commands run them.

    A DataFrame is a table of features: see `FeatureTable.from_frame`.
    """
    return pipeline_on(data).run(settings or Settings())


def _stage(
    answers: MemoryCache[T],
    key: Hashable,
    compute: Callable[[], T],
    waiting: Callable[[], object] | None = None,
) -> T:
    def computed() -> T:
        with one_thread():
            return compute()

    return answers.once((key, registry.digests()), computed, waiting)
