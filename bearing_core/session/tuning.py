"""One set of data being tuned: its settings, their history, and what is on show."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from bearing_core.analysis import Analysis, Pipeline, Settings, Space
from bearing_core.analysis.colours import Colouring, colour_slots
from bearing_core.analysis.levels import with_count_open
from bearing_core.analysis.names import WindowNames
from bearing_core.analysis.sweeps.axes import moved
from bearing_core.arrays import Ints
from bearing_core.clustering import Suggestion
from bearing_core.diagnosis import Verdict
from bearing_core.errors import BearingLensError
from bearing_core.jobs.cache import MemoryCache
from bearing_core.plugins import registry
from bearing_core.progress import Report, silent
from bearing_core.session.history import History, Step
from bearing_core.session.tree_colours import Branches
from bearing_core.session.tree_colours import Shown as Shown


class Abandoned(Exception):
    """The settings moved on while this was being computed."""


class TuningSession:
    """The tuning of one set of data, shared by pages and live requests on several threads.

    `settings` leaves open what the user has not touched. `revision` is that of their last change.
    """

    def __init__(
        self, pipeline: Pipeline, settings: Settings | None = None, history: History | None = None
    ) -> None:
        self.pipeline = pipeline
        self.settings = settings or Settings()
        self.history = History() if history is None else history
        self.revision = self.history.revisions.present
        self.pinned_settings: Settings | None = None
        self.activity: tuple[str, int, int] | None = None
        # How each algorithm was last left on the present features.
        self.last_tuned: dict[str, Settings] = {}
        self.window_names = WindowNames()
        # Of the recordings that have been searched for faults so far, by name.
        self.verdicts: dict[str, Verdict] = {}
        # Recent results, by the keys that their boxes for names carry.
        self.offered_for_naming = MemoryCache[Analysis](8)
        self.branches = Branches()
        self._inherited: Colouring | None = None
        self._worn: Colouring | None = None
        self._pinned: Shown | None = None
        self._shown: Shown | None = None
        self._settled: tuple[Settings, Shown] | None = None
        self._advice: tuple[Space, str, Suggestion] | None = None
        self._retired = False
        self._lock = threading.RLock()

    def change(
        self, settings: Settings, *, undoable: bool = True, about: str = "the change of settings"
    ) -> None:
        """Use these settings, as one step of Undo. `about` completes the words “Undo …”."""
        with self._lock:
            if settings == self.settings or not self._may_change():
                return
            if undoable:
                self.history.add(self.step(about))
            self.settings = settings
            self.revision = self.history.revisions.advance()

    def name_windows(self, names: WindowNames) -> None:
        with self._lock:
            if names.spans != self.window_names.spans and self._may_change():
                self.history.add(self.step("naming a cluster"))
                self.window_names = names
                self.history.revisions.advance()

    def pin(self, shown: Shown | None) -> None:
        if self._may_change():
            self._pinned, self.pinned_settings = shown, shown.analysis.settings if shown else None
            self.history.revisions.advance()

    @property
    def pinned(self) -> Shown | None:
        if self._pinned is None and (settings := self.pinned_settings):
            with suppress(BearingLensError):  # It stays pinned for when its plugin is loaded.
                self._pinned = self.result_of(settings)
        return self._pinned

    def step(self, about: str) -> Step:
        """An Undo step that leads back to how things stand."""
        return Step(about, self.settings, self.window_names)

    def keep_colours_of(self, shown: Shown) -> None:
        """Take over the cluster colours of another tuning session on the same windows."""
        self._inherited = shown.colouring

    def wear(self, slots: Ints) -> None:
        """Note each window's colour in the browser's last draft, for the next result to keep."""
        self._worn = slots, list(range(slots.max() + 1))

    def retire(self) -> None:
        """Abandon all work and ignore further changes, because the data has changed."""
        self._retired, self.revision = True, -1

    def _may_change(self) -> bool:
        return self.history.revisions.may_change() and not self._retired

    def change_features(self, **changes: Any) -> None:
        """Change what is clustered. Values that suited the old features are suggested anew."""
        current = self.settings
        fresh = current.untuned(**{"pair": (), **changes})
        same_windows = not {"only", "use_labels"} & changes.keys()
        keep = same_windows and current.method.main == "n_clusters" and current.n_clusters
        wanted = fresh.tuned({"n_clusters": current.n_clusters}) if keep else fresh
        self.change(wanted, about="the change of features")

    def tune(self, changes: Mapping[str, Any], *, undoable: bool = True) -> None:
        """Move some of the sliders. The others stay as they are on show."""
        base = self._complete()
        self.change(moved(self.pipeline.space(base), base, changes), undoable=undoable)

    def suggest(self, report: Report = silent) -> None:
        """Move to the suggested values, which give the first of the tree's levels."""
        blank = self.settings.untuned()
        suggestion = self.pipeline.suggestion(blank, self.watched(report))
        self.change(blank.tuned(suggestion.values))
        self._advice = self.pipeline.space(blank), blank.algorithm, suggestion

    def take_level(self, count: int, report: Report = silent) -> None:
        """Move to this many clusters, as `--clusters` would."""
        present = self._complete()
        if present.method.main == "n_clusters":
            return self.tune({"n_clusters": count})
        # Another count may need another height, and more prototypes to start from.
        blank = present.untuned() if present.method.anneals else with_count_open(present)
        asked = blank.tuned({"n_clusters": count})
        return self.change(
            blank.tuned(self.pipeline.suggestion(asked, self.watched(report)).values)
        )

    def advice(self, analysis: Analysis) -> Suggestion | None:
        """The latest suggestion for this analysis's features and algorithm."""
        subject = analysis.space, analysis.settings.algorithm
        if analysis.suggestion.reason:
            self._advice = (*subject, analysis.suggestion)
        return self._advice[2] if self._advice and self._advice[:2] == subject else None

    def retract(self, before: Settings) -> None:
        """Take back a change that gave no result, and leave no trace of it in the history."""
        with self._lock:
            if (last := self.history.last) and last.settings == before != self.settings:
                self.history.pop()
            self.change(before, undoable=False)

    def reset_settings(self) -> Settings:
        """The default tuning. Choices made on other pages, such as the features, are kept."""
        names = "algorithm", "n_clusters", "parameters", "seed", "balance", "label_weight"
        of_the_map = "pair", "only"
        return replace(
            self.settings, **{name: getattr(Settings(), name) for name in names + of_the_map}
        )

    @property
    def last_settled(self) -> Shown | None:
        return self._settled[1] if self._settled else None

    def settled_at(self, settings: Settings) -> Analysis | None:
        """The last result, if it is that of these settings. Nothing is computed."""
        last = self._settled
        return last[1].analysis if last and last[0] == settings else None

    def on_show(self) -> Shown:
        return self._shown or self.settled()

    def settled(self, report: Report = silent) -> Shown:
        """The result of the present settings, exactly as `analyze` gives it."""
        settings, revision = self.settings, self.revision
        if self._settled is not None and self._settled[0] == settings:
            self._shown, self._worn = self._settled[1], None
            return self._shown
        analysis = self.pipeline.run(settings, report)
        with self._lock:
            shown = self._show(analysis, revision)
            if revision == self.revision:
                self._settled = settings, shown
                self.last_tuned[settings.algorithm] = analysis.settings
                if registry.registered() or analysis.plugins:  # A project keeps such a result.
                    self.history.revisions.on_change()
            return shown

    def result_of(self, settings: Settings) -> Shown:
        """The result of any settings, without putting it on show."""
        if self._settled is not None and self._settled[0] == settings:
            return self._settled[1]
        analysis, last = self.pipeline.run(settings), self.last_settled
        return Shown(analysis, colour_slots(analysis, None, last.colouring if last else None))

    def draft(self) -> Shown:
        """A quick frame of the present settings."""
        revision = self.revision
        return self._show(self.pipeline.draft(self._complete()), revision)

    def watched(self, report: Report = silent) -> Report:
        """A report that abandons its work as soon as the settings change."""
        revision = self.revision

        def check(stage: str, done: int, total: int) -> None:
            if revision != self.revision:
                raise Abandoned
            report(stage, done, total)

        return check

    def _complete(self) -> Settings:
        settings = self.settings
        if all(each.name in settings.given for each in settings.method.parameters):
            return settings
        return self.settled().analysis.settings

    def _show(self, analysis: Analysis, revision: int) -> Shown:
        previous = self._worn or (self._shown.colouring if self._shown else self._inherited)
        home = self.last_settled.colouring if self.last_settled else None
        drawn = self.branches.colouring_at(analysis)
        shown = Shown(analysis, colour_slots(analysis, drawn or previous, drawn or home))
        if revision == self.revision:
            self._shown, self._worn = shown, None
        return shown
