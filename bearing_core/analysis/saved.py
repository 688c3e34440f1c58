"""Saved analyses: `.lens` files, which open with no recordings and no refit."""

import io
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

from bearing_core.analysis.labels.window_labels import base_of, labelled
from bearing_core.analysis.lens_file import archive
from bearing_core.analysis.lens_file.archive import MOST_BYTES
from bearing_core.analysis.lens_file.contents import (
    restored_analysis,
    restored_window_names,
    saved_contents,
)
from bearing_core.analysis.pipeline import Pipeline
from bearing_core.analysis.result import Analysis
from bearing_core.analysis.settings import Settings
from bearing_core.analysis.space import Space
from bearing_core.clustering import Suggestion
from bearing_core.errors import FileError
from bearing_core.progress import Report, silent
from bearing_core.recordings import Recording

SUFFIX = ".lens"


def to_bytes(analysis: Analysis) -> bytes:
    """The contents of the analysis's `.lens` file."""
    archive.write(saved_contents(analysis, analysis.window_names), stream := io.BytesIO())
    return stream.getvalue()


def load(path: str | os.PathLike[str]) -> Analysis:
    """Open a saved analysis. Nothing in the file is run, and nothing is fitted again."""
    try:
        with Path(path).open("rb") as stream:
            return _read(stream, str(path), MOST_BYTES)
    except OSError as error:
        cause = f"It cannot be opened ({error.strerror or error})."
        raise FileError(str(path), cause, "Check the name and its permissions.") from error


def from_bytes(
    content: bytes, name: str = f"analysis{SUFFIX}", most_bytes: int = MOST_BYTES
) -> Analysis:
    """Open the contents of a `.lens` file. `name` is for messages, and `most_bytes` limits it."""
    return _read(io.BytesIO(content), name, most_bytes)


def _read(stream: IO[bytes], name: str, most_bytes: int) -> Analysis:
    with archive.FORMAT.reporting_damage(name):
        contents = archive.read(stream, name, most_bytes)
        analysis = restored_analysis(contents, Analysis)
        names = restored_window_names(contents.window_names)
        return analysis.with_window_names(names).named(contents.names)


class OpenedPipeline(Pipeline):
    """A pipeline on a saved analysis. Its own settings give the saved result, with no refit.

    Other settings run on the saved features, which include the windows that a filter left out and
    the labels that were switched off.
    """

    def __init__(self, analysis: Analysis, *, suggests: bool = True) -> None:
        super().__init__(analysis.source_table, suggests=suggests)
        self.analysis = analysis if suggests else _without_suggestions(analysis)

    @property
    def saved_settings(self) -> Settings:
        return self.analysis.settings

    def space(self, settings: Settings, report: Report = silent) -> Space:
        saved, wanted = self.analysis.settings.before_clustering(), settings.before_clustering()
        if wanted == saved:
            return self.analysis.space
        if wanted == replace(saved, window_labels=()):
            return base_of(self.analysis.space)
        return super().space(settings, report)

    def run(self, settings: Settings, report: Report = silent) -> Analysis:
        saved = self.analysis
        # A copy of settings describes their plugin as it is now, which may have been edited.
        same = replace(settings) == replace(saved.settings)
        return saved if same else super().run(settings, report)

    def recognise(self, recordings: Sequence[Recording]) -> dict[str, Recording]:
        """The recordings whose checksums were saved, under their saved names and rates.

        A speed or orders that one lacks are the saved ones.
        """
        offered = {recording.digest: recording for recording in recordings}
        return {
            name: replace(
                same,
                name=name,
                fs=origin.fs,
                rpm=same.rpm or origin.rpm,
                orders=same.orders or origin.orders,
            )
            for name, origin in self.analysis.space.table.origins.items()
            if (same := offered.get(origin.digest))
        }


def _without_suggestions(analysis: Analysis) -> Analysis:
    """The same result on the same map, with no refit."""
    saved, settings = base_of(analysis.space), analysis.settings
    space = replace(saved, suggests=False)
    vars(space)["plane"] = saved.plane
    twin = analysis.named(analysis.names)
    vars(twin).update(
        space=labelled(space, settings.window_labels), suggestion=Suggestion(settings.given)
    )
    return twin
