"""The simulated rig and plant, which all users share."""

from functools import cache

from bearing_core.analysis import Pipeline, Settings
from bearing_core.analysis.pipeline import Data
from bearing_core.datasets.plant import simulate_plant
from bearing_core.datasets.simulator import simulate_rig
from bearing_core.features import FeatureTable
from bearing_core.features.extract import Measured
from bearing_core.jobs.cache import DiskCache
from bearing_core.progress import Report, silent
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.projects.stored_metadata import identified
from bearing_core.recordings import Recording
from bearing_core.storage import cache_folder

RIG, RIG_TITLE = "rig", "Two-bearing rig"


class _RigPipeline(Pipeline):
    """The rig's pipeline. It caches only the default windows on disk, so visitors add no files."""

    def __init__(self, data: Data) -> None:
        super().__init__(data)
        self._on_disk = Pipeline(data, DiskCache(cache_folder() / "results", Measured))

    def table(self, settings: Settings, report: Report = silent) -> FeatureTable:
        if settings.window_length or settings.channels or settings.rate:
            return super().table(settings, report)
        return self._on_disk.table(settings, report)


@cache
def rig_files() -> RecordingSet:
    return RecordingSet.of(simulate_rig())


@cache
def rig_pipeline() -> Pipeline:
    return _RigPipeline(rig_files().recordings)


@cache
def simulated_plant() -> list[Recording]:
    return identified(simulate_plant())
