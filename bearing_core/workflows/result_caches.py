"""The caches of verdicts and trend indicators, which all pages share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from bearing_core.datasets import plant
from bearing_core.diagnosis import Verdict
from bearing_core.jobs.cache import DiskCache, MemoryCache
from bearing_core.recordings import Recording
from bearing_core.session.project import Project
from bearing_core.session.rig import rig_files
from bearing_core.storage import cache_folder

T = TypeVar("T")
_recent = MemoryCache[Verdict](25_000)


@dataclass(frozen=True)
class VerdictCache:
    """Verdicts on disk and in shared memory. Only the samples' owner can know their key."""

    disk: DiskCache[Verdict]

    def get(self, key: str, /) -> Verdict | None:
        if (verdict := _recent.get(key)) is None and (verdict := self.disk.get(key)):
            _recent[key] = verdict
        return verdict

    def __setitem__(self, key: str, verdict: Verdict, /) -> None:
        _recent[key] = self.disk[key] = verdict


def disk_cache(project: Project, recordings: Sequence[Recording], kind: type[T]) -> DiskCache[T]:
    """The user's own cache or, for the unchanged simulated data, that of all visitors."""
    rig = set(rig_files().recordings) if project.kind == "rig" else set()
    if rig and all(each in rig or each.source == plant.SOURCE for each in recordings):
        return DiskCache(cache_folder() / "results", kind)
    return project.cache(kind)


def verdict_cache(project: Project, recordings: Sequence[Recording]) -> VerdictCache:
    """The cache that every search for faults needs. It raises if the diagnosis is withheld."""
    project.withheld.require_diagnosis()
    return VerdictCache(disk_cache(project, recordings, Verdict))
