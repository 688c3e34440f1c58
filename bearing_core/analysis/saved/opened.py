"""Working on from a saved analysis."""

from collections.abc import Sequence
from dataclasses import replace

from bearing_core.analysis.pipeline import Pipeline, Report, silent
from bearing_core.analysis.result import Analysis
from bearing_core.analysis.settings import Settings
from bearing_core.analysis.space import Space
from bearing_core.recordings import Recording


class OpenedPipeline(Pipeline):
    """The saved settings give the saved result. Others are run on the saved features.

    `recordings` holds the raw files that have been brought back, by their saved names.
    """

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis.space.table)
        self.analysis = analysis
        self.recordings: dict[str, Recording] = {}

    def space(self, settings: Settings, report: Report = silent) -> Space:
        saved = self.analysis.settings
        clustering = ("algorithm", "n_clusters", "parameters", "seed", "balance")
        if replace(settings, **{name: getattr(saved, name) for name in clustering}) == saved:
            return self.analysis.space
        return super().space(settings, report)

    def run(self, settings: Settings, report: Report = silent) -> Analysis:
        saved = self.analysis
        return saved if settings == saved.settings else super().run(settings, report)

    def attach(self, recordings: Sequence[Recording]) -> int:
        """Take the recordings whose checksums were saved, whatever they are called now.

        Each gets back its name, rate, speed and orders. Returns how many were recognised.
        """
        offered = {recording.digest: recording for recording in recordings}
        found = {
            name: replace(
                same,
                name=name,
                fs=origin.fs,
                rpm=origin.rpm or same.rpm,
                orders=origin.orders or same.orders,
            )
            for name, origin in self.analysis.space.table.origins.items()
            if (same := offered.get(origin.digest))
        }
        self.recordings = self.recordings | found
        return len(found)
