"""`Analysis`, the result that users hold: fitted, named, and ready to apply and to save."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from bearing_core.analysis.apply.new_recordings import NO_CLUSTER, Applied
from bearing_core.analysis.diagnosing import diagnose
from bearing_core.analysis.fitted import FittedAnalysis
from bearing_core.analysis.labels.window_labels import base_of
from bearing_core.analysis.lens_file import archive
from bearing_core.analysis.lens_file.contents import saved_contents
from bearing_core.analysis.names import WindowNames, state_names
from bearing_core.analysis.next_labels import next_labels
from bearing_core.analysis.sklearn_pipeline import pipeline_of
from bearing_core.bearings import FaultOrders
from bearing_core.errors import FileError
from bearing_core.features import FeatureTable
from bearing_core.recordings import Recording
from bearing_core.storage import atomic_path

if TYPE_CHECKING:
    from bearing_core.api.tune.live_figure import LiveFigure


@dataclass(frozen=True, eq=False)
class Analysis(FittedAnalysis):
    """One clustering of one set of windows. Its `settings` repeat it."""

    _window_names: WindowNames = field(default_factory=WindowNames, init=False, repr=False)

    def with_window_names(self, window_names: WindowNames) -> Self:
        """The same result, its clusters named after their windows.

        It also carries the names that no cluster has at the moment, so that a save keeps them.
        """
        twin = self.named(window_names.of_clusters(self))
        vars(twin)["_window_names"] = window_names
        return twin

    @property
    def window_names(self) -> WindowNames:
        """The names of its windows. Those that `named` gave to clusters are among them."""
        names = self._window_names
        implied = names.of_clusters(self)
        for cluster in sorted({*implied, *self.names}):
            if (name := self.names.get(cluster, "")) != implied.get(cluster, ""):
                names = names.given(self.space.table, self.labels == cluster, name)
        return names

    def to_frame(self) -> pd.DataFrame:
        """A row for each window: file, start_s, label, cluster, the memberships, and state."""
        states = np.array([*state_names(self), NO_CLUSTER], dtype=object)
        return super().to_frame().assign(state=states[self.labels])

    @property
    def source_table(self) -> FeatureTable:
        """The features before any setting filtered or relabelled them."""
        return self.space.whole_table or base_of(self.space).table

    @property
    def label_next(self) -> list[str]:
        """Every unlabelled file, the most useful to label first."""
        return [wanted.file for wanted in next_labels(self)]

    def apply(self, recordings: Sequence[Recording]) -> Applied:
        """Give new recordings a state, memberships and a place on the map, with no refit.

        Those without a bearing inherit the analysis's. A state that a recording's signal
        contradicts gives way to the fault found in it.
        """
        return diagnose(recordings, self).applied

    def to_pipeline(
        self,
        *,
        rpm: float | None = None,
        load: float | str | None = None,
        orders: FaultOrders | None = None,
    ) -> Pipeline:
        """The fitted steps as a scikit-learn pipeline, from raw windows to states.

        It takes (n, length), or (n, channels, length), as `space.table.plan` gives them; or the
        rows of a ready table. Windows carry no metadata, so `rpm`, `load` and `orders` hold for
        all. Unlike `apply`, it does not judge novelty.
        """
        return pipeline_of(self, rpm, load, orders)

    def show(self) -> "LiveFigure":
        """The map with its sliders. A notebook shows it as a cell's last value."""
        from bearing_core.api.tune.live_figure import live_figure

        return live_figure(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file that `load` opens with no recordings and no refit.

        An earlier file at `path` is replaced only by a whole new one.
        """
        try:
            with atomic_path(Path(path)) as partial, partial.open("wb") as stream:
                archive.write(saved_contents(self, self.window_names), stream)
                stream.flush()
                os.fsync(stream.fileno())
        except OSError as error:
            cause = f"It cannot be written ({error.strerror or error})."
            raise FileError(str(path), cause, "Choose another place.") from error
