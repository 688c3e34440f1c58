"""One machine's life as fuzzy states, under the settings on Tune."""

from dataclasses import dataclass, replace

import numpy as np

from bearing_core.analysis import Analysis, Pipeline, Settings
from bearing_core.analysis.apply.new_recordings import Applier, Placement
from bearing_core.analysis.names import state_names
from bearing_core.errors import DataError
from bearing_core.features.extract import Measured
from bearing_core.progress import Report
from bearing_core.session.cluster_names import named
from bearing_core.session.project import Project
from bearing_core.trend import Trend

_LEAST_READINGS = 3


@dataclass(frozen=True, eq=False)
class LifeStates:
    """A machine's fuzzy states, and each reading's place among them.

    `as_on_tune` says that the clusters are Tune's own, and not fitted to this machine alone.
    """

    analysis: Analysis
    placements: list[Placement]
    names: list[str]
    slots: list[int]
    as_on_tune: bool


def life_states(project: Project, trend: Trend, report: Report) -> LifeStates:
    """Cluster one machine's readings. Clusters of a whole plant would only tell machines apart."""
    tuning, recordings = project.tuning, trend.history.recordings
    if project.kind != "rig" and {each.name for each in recordings} == project.recordings.keys():
        shown = tuning.settled(report)
        analysis = named(tuning, shown.analysis)
        names = list(state_names(analysis))
        return LifeStates(analysis, _placements(analysis, trend), names, list(shown.slots), True)
    analysis = _pipeline(project, trend).run(_for_one_machine(project, trend), report)
    placements = _placements(analysis, trend)
    shares = np.array([each.memberships for each in placements])
    ages = np.arange(len(shares)) @ shares / np.maximum(shares.sum(axis=0), 1e-9)
    slots = np.argsort(np.argsort(ages)).tolist()
    names = [f"State {slot + 1}" for slot in slots]
    analysis = analysis.named(dict(enumerate(names)), {})
    return LifeStates(analysis, placements, names, slots, False)


def _for_one_machine(project: Project, trend: Trend) -> Settings:
    settings = replace(project.tuning.settings, use_labels=False, only=())
    tuned = {name for each in project.recordings.values() for name in each.channel_names}
    if tuned == {channel.name for channel in trend.channels}:
        return settings
    # The channels and features chosen on Tune may not be this machine's.
    return Settings(
        algorithm=settings.algorithm,
        plugin=settings.plugin,
        n_clusters=settings.n_clusters,
        parameters=settings.parameters,
        seed=settings.seed,
        use_labels=False,
    )


def _pipeline(project: Project, trend: Trend) -> Pipeline:
    pairs = zip(trend.history.recordings, trend.assessments, strict=True)
    running = [each for each, found in pairs if found.status != "stopped" and not found.excluded]
    if len(running) < _LEAST_READINGS:
        raise DataError(f"States need {_LEAST_READINGS} readings of the running machine.")
    known: Pipeline | None = project.kept.get("trend.pipeline")
    if known is None or known.data != running:
        known = Pipeline(
            running, project.cache(Measured), suggests=project.tuning.pipeline.suggests
        )
        project.kept["trend.pipeline"] = known
    return known


def _placements(analysis: Analysis, trend: Trend) -> list[Placement]:
    """The placements of the running machine's readings, in time order."""
    placed = {each.file: each for each in Applier(analysis).place_table(analysis.space.table)}
    running = trend.rows["file"][~trend.rows["stopped"]]
    return [placed[file] for file in running if file in placed]
