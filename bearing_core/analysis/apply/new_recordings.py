"""New recordings under a tuned analysis: the same windows, features and scaling, and no refit."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances_argmin_min

from bearing_core.analysis.apply.loads import load_text, outside_span, trained_loads
from bearing_core.analysis.estimated_speeds import ESTIMATED, with_speed
from bearing_core.analysis.fitted import FittedAnalysis
from bearing_core.analysis.names import state_names
from bearing_core.arrays import Floats, digest_of
from bearing_core.errors import DataError, FileError
from bearing_core.features import FeatureTable
from bearing_core.features.extract import Cache, extract_like
from bearing_core.features.families.catalogue import families_of
from bearing_core.features.feature import DEFINITIONS_VERSION
from bearing_core.features.selection.compensation import steady_rpm
from bearing_core.features.windows.plan import NO_SPEED
from bearing_core.jobs.cache import Store, once
from bearing_core.jobs.threads import one_thread
from bearing_core.progress import Progress
from bearing_core.recordings import Recording
from bearing_core.words import listed

NOVEL = "novel"
NEW_SPEED = "new speed"
NEW_LOAD = "new load"
NO_CLUSTER = "no cluster"
# A placement is cached on every other field of a recording, so that no new one can be forgotten.
_NO_INPUTS = {"name", "id", "load", "provenance"}


@dataclass(frozen=True, eq=False)
class Placement:
    """Where one recording falls among the clusters, and whether it is novel.

    `memberships` has its windows' mean for each cluster. `state` names the clusters that hold most
    of it, `membership` is how far it belongs to them, and `cluster` is the foremost, or -1. `place`
    is on the map. It is `overruled` if its signal's verdict has replaced the state.

    `novelty_score` is its distance from all that was trained on, as a multiple of the limit. Above
    1 it is `novel`, and has the state `NOVEL` wherever it falls. But a `new_speed` or `new_load`,
    outside the trained range, may explain the score: the state is then `NEW_SPEED` or `NEW_LOAD`,
    and it is not called novel.
    """

    file: str
    state: str
    membership: float
    novel: bool
    cluster: int
    memberships: Floats
    place: tuple[float, float]
    novelty_score: float
    notes: tuple[str, ...] = ()
    new_speed: bool = False
    new_load: bool = False
    overruled: bool = False


@dataclass(frozen=True, eq=False)
class Applied:
    """The placements of new recordings, and an error for each one that was `refused`."""

    placements: tuple[Placement, ...]
    refused: tuple[FileError, ...] = ()

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for each in self.placements for note in each.notes))

    def to_frame(self) -> pd.DataFrame:
        """A row for each recording: its state, its place on the map, and its memberships."""
        plain = ["file", "state", "membership", "novel", "novelty_score", "cluster"]
        rows = [[*(getattr(each, name) for name in plain), *each.place] for each in self.placements]
        memberships = pd.DataFrame([each.memberships for each in self.placements])
        frame = pd.DataFrame(rows, columns=[*plain, "map_x", "map_y"])
        frame = frame.rename(columns={"novelty_score": "strangeness"})
        return frame.join(memberships.add_prefix("membership_")).assign(
            new_speed=[each.new_speed for each in self.placements],
            new_load=[each.new_load for each in self.placements],
        )


class Applier:
    """An analysis made ready for new recordings, which it takes one at a time."""

    def __init__(
        self,
        analysis: FittedAnalysis,
        cache: Cache | None = None,
        placements: Store[Placement] | None = None,
    ) -> None:
        table = analysis.space.table
        if table.plan is None:
            raise DataError(
                "This analysis was made from a table of features, so it cannot measure "
                "recordings. Make one from the recordings themselves."
            )
        self._analysis, self._cache, self._placements = analysis, cache, placements
        self._plan, self._novelty = table.plan, analysis.novelty
        self._names = np.array(state_names(analysis), dtype=object)
        heeds_load = self._novelty and self._novelty.heeds_load
        self._loads = trained_loads(analysis) if heeds_load else []
        levels = self._novelty.feature_names if self._novelty else ()
        judged = [table.features[column] for column in table.columns_of(levels)]
        self._features = (*analysis.space.selection.sources, *judged)
        compensation = analysis.space.selection.compensation
        self._needs_speed = bool(
            (compensation and "speed" in compensation.conditions)
            or (self._novelty and self._novelty.compensation)
        )
        self._usual_rpm = steady_rpm(table) if "shaft" in families_of(self._features) else None

    def apply(self, recordings: Sequence[Recording], progress: Progress | None = None) -> Applied:
        placements, refused = [], []
        for done, recording in enumerate(recordings, start=1):
            try:
                placements.append(self.place(recording))
            except FileError as error:
                refused.append(error)
            if progress:
                progress(done, len(recordings))
        return Applied(tuple(placements), tuple(refused))

    def place(self, recording: Recording, channels: Sequence[str] = ()) -> Placement:
        """One recording's placement, on `channels` if the analysis is not tied to its own.

        Raises `FileError` if its rate, channels or unit cannot be made the analysis's own.
        """
        if self._placements is None:
            return self._place(recording, channels)
        inputs = [getattr(recording, f.name) for f in fields(recording) if f.name not in _NO_INPUTS]
        key = digest_of(self._digest, inputs, tuple(channels))
        found = once(self._placements, key, lambda: self._place(recording, channels))
        return replace(found, file=recording.name)

    @cached_property
    def _digest(self) -> str:
        """A digest of the data, the settings and the fit, which another release may have made."""
        analysis, limit = self._analysis, self._novelty and self._novelty.threshold_db
        given = analysis.space.digest, analysis.settings, list(self._names), self._loads
        return digest_of(given, limit, analysis.labels, analysis.space.plane.points)

    def _place(self, recording: Recording, channels: Sequence[str]) -> Placement:
        if self._analysis.space.table.definitions_version != DEFINITIONS_VERSION:
            raise DataError(
                "This analysis was saved by a release that computes features differently, so new "
                "recordings cannot be compared with it. Make it again from its recordings."
            )
        untied = self._plan.any_machine or self._plan.any_single_channel
        if untied and channels and set(channels) <= set(recording.channel_names):
            chosen = recording.only(channels)
            if self._plan.any_machine or self._plan.rows_in(chosen):
                recording = chosen
        notes = []
        if not recording.rpm and self._needs_speed:
            if not (recording := with_speed(recording)).rpm:
                raise FileError(recording.name, *NO_SPEED)
            notes.append(ESTIMATED)
        if not recording.rpm and self._usual_rpm:
            recording = replace(recording, rpm=self._usual_rpm)
            notes.append(f"With no speed given, the trained {recording.rpm:,.0f} rpm is assumed.")
        table = extract_like([recording], self._plan, self._features, cache=self._cache)
        return self.place_table(replace(table, notes=(*table.notes, *notes)))[0]

    def place_table(self, table: FeatureTable, *, on_map: bool = True) -> list[Placement]:
        """The placement of each recording in a table that has the analysis's features."""
        space, model = self._analysis.space, self._analysis.model
        with one_thread():
            X = space.selection.transform(table)
            shares = model.membership(X)
            points = space.plane.place(X) if on_map else np.full((len(X), 2), np.nan)
            scores = self._novelty_scores(table, X)
        placements = []
        speeds, loads = (table.conditions[name].to_numpy() for name in ("speed", "load"))
        for file, rows in table.windows.groupby("file", sort=False).indices.items():
            cluster, state, membership = self._state(shares[rows])
            new_speed = self._new_speed(np.median(speeds[rows]))
            new_load = self._new_load(loads[rows[0]], cluster)
            if unlike := bool(scores[file] > 1):
                state = NEW_SPEED if new_speed else NEW_LOAD if new_load else NOVEL
            x, y = np.median(points[rows], axis=0).tolist()
            placements.append(
                Placement(
                    file=str(file),
                    state=state,
                    membership=membership,
                    novel=unlike and not (new_speed or new_load),
                    cluster=cluster,
                    memberships=shares[rows].mean(axis=0),
                    place=(x, y),
                    novelty_score=float(scores[file]),
                    notes=(*table.notes, *new_speed, *new_load),
                    new_speed=bool(new_speed),
                    new_load=bool(new_load),
                )
            )
        return placements

    def _new_speed(self, rpm: float) -> tuple[str, ...]:
        """A note, if the speed lies outside the trained range."""
        if not (self._novelty and self._novelty.speed_range and self._novelty.is_new_speed(rpm)):
            return ()
        trained = "–".join(dict.fromkeys(f"{each:,.0f}" for each in self._novelty.speed_range))
        return (
            f"{rpm:,.0f} rpm is a new speed: the analysis was trained at {trained} rpm. A new "
            "fault cannot be told from the speed's effect there. Train at this speed too.",
        )

    def _new_load(self, load: object, cluster: int) -> tuple[str, ...]:
        """A note, if the load lies outside those at which the cluster's state was trained.

        The limit is not widened for it: a load can move levels as far as a new fault does.
        """
        if not (self._loads and outside_span(load, self._loads[cluster])):
            return ()
        return (
            f"The load “{load_text(load)}” is new: the nearest state was not trained beyond "
            f"{listed(self._loads[cluster])}. A new fault cannot be told from the load's effect "
            "there. Train at this load too.",
        )

    def _novelty_scores(self, table: FeatureTable, X: Floats) -> pd.Series:
        """Each file's score: from its levels or, on another machine, from the features X."""
        if self._novelty:
            return self._novelty.judge(table)["distance_db"] / self._novelty.threshold_db
        known = self._analysis.space.X
        gaps = pairwise_distances_argmin_min(X, known)[1] / self._analysis.problem.spread
        return pd.Series(gaps).groupby(table.windows["file"]).median()

    def _state(self, shares: Floats) -> tuple[int, str, float]:
        """The foremost cluster, the state and its membership. Clusters of one name count as one."""
        clustered = shares[shares.sum(axis=1) > 0]
        if 2 * len(clustered) <= len(shares):
            return -1, NO_CLUSTER, 0.0
        state = Counter(self._names[clustered.argmax(axis=1)]).most_common(1)[0][0]
        own = np.where(self._names == state, shares.mean(axis=0), 0)
        return int(own.argmax()), state, min(float(own.sum()), 1.0)
