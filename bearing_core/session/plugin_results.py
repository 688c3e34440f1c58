"""A project's last result, kept as a saved analysis if only a plugin could compute it again."""

from contextlib import suppress
from dataclasses import dataclass

import msgspec

from bearing_core.analysis import Analysis, Pipeline, Settings
from bearing_core.analysis.pipeline import Data
from bearing_core.analysis.saved import SUFFIX, OpenedPipeline, from_bytes, to_bytes
from bearing_core.arrays import digest_of
from bearing_core.errors import BearingLensError, FileError
from bearing_core.plugins import registry
from bearing_core.plugins.declaration import Declaration
from bearing_core.projects.records import FileRecord, ResultRecord
from bearing_core.projects.settings_transfer import points_of
from bearing_core.projects.stored_files import FileStore, StoredFile
from bearing_core.recordings.sources import blamed_on
from bearing_core.session.tuning import TuningSession

_NAME = f"plugin-result{SUFFIX}"


@dataclass(frozen=True, eq=False)
class PluginResult:
    """A plugin's stored result. Its `analysis` is read only if the plugin is missing."""

    record: ResultRecord
    analysis: Analysis | None = None

    @classmethod
    def opened(cls, record: ResultRecord, store: FileStore, most_bytes: int) -> "PluginResult":
        unread = cls(record)
        if missing(record.plugins) and (file := unread.file(store)):
            with suppress(FileError), file.open() as stream:
                return cls(record, from_bytes(stream.read(), file.name, most_bytes))
        return unread

    def file(self, store: FileStore) -> StoredFile | None:
        """The stored file, or None if it is gone or damaged: the project must still open."""
        saved = self.record.file
        file = store.get(saved.name, str(saved.checksum), saved.size)
        with suppress(FileError), blamed_on(file.name), file.open():
            return file
        return None

    def serving(self, pipeline: Pipeline) -> Pipeline:
        """The pipeline with this result in it, if it is needed and is of the same data."""
        if self.analysis and missing(self.record.plugins) and self._is_of(pipeline.data):
            settings = msgspec.convert(self.record.settings, Settings)
            return pipeline.knowing(settings, self.analysis)
        return pipeline

    def _is_of(self, data: Data) -> bool:
        return self.record.data == digest_of(points_of(data))


def missing(plugins: list[Declaration]) -> list[Declaration]:
    return [each for each in plugins if not registry.is_loaded(each)]


def latest_result(
    tuning: TuningSession, last: PluginResult | None, store: FileStore
) -> PluginResult | None:
    """The plugin result to keep: that on show, or the `last` if its plugin is missing."""
    settings, pipeline = tuning.settings, tuning.pipeline
    analysis = tuning.settled_at(settings)
    if analysis is None or (last and last.analysis is analysis):
        return last
    is_saved = isinstance(pipeline, OpenedPipeline) and (
        analysis is pipeline.analysis or not settings.plugin
    )
    if is_saved or not any(map(registry.is_loaded, analysis.plugins)):
        return last if last and missing(last.record.plugins) else None
    with suppress(BearingLensError):  # Too large a result must not keep the settings from disk.
        file = store.put(_NAME, to_bytes(analysis), released=True)
        record = ResultRecord(
            FileRecord(file.name, file.size, file.checksum),
            analysis.plugins,
            msgspec.to_builtins(settings),
            digest_of(points_of(pipeline.data)),
        )
        return PluginResult(record, analysis)
    return last
