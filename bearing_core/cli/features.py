"""`bearing-lens features`: the feature table, written as it is computed."""

from dataclasses import dataclass, field
from pathlib import Path

import click
import pandas as pd

from bearing_core.analysis import Settings
from bearing_core.analysis.recipe_choice import plan_for_faults, usual_families
from bearing_core.cli.bulk import Bulk, bulk_options, recordings_of, tell_about
from bearing_core.cli.inputs import Inputs, no_labels_option, reading_options
from bearing_core.cli.outputs import out_file
from bearing_core.cli.settings_options import window_options
from bearing_core.errors import FileError
from bearing_core.export.atomic_files import writing_slowly
from bearing_core.export.spreadsheets import STREAMS
from bearing_core.export.tables import features_table
from bearing_core.features import FeatureTable, plan_windows
from bearing_core.features.extract import Measured
from bearing_core.features.families.catalogue import PUBLISHED_FAMILIES, STANDARD_FAMILIES
from bearing_core.features.families.plugin import plugin_families
from bearing_core.features.streaming import extract_in_pieces

_UNPUBLISHED = {*STANDARD_FAMILIES, "shaft"} - set(PUBLISHED_FAMILIES)


@click.command()
@out_file
@reading_options
@no_labels_option
@window_options
@bulk_options
def features(inputs: Inputs, settings: Settings, bulk: Bulk, out: Path) -> None:
    """Write the features of every window of the recordings.

    A PATH is a file, a folder or a zip. The table has a row for each window, with the columns
    file, start_s and label, and then the 817 features of Li et al. (2018) for each channel. With
    --purpose faults it has the features that generalise to other machines instead. Those of
    plugins come last.

    \b
    Example:
      bearing-lens features recordings/ --fs 25600 --out features.parquet
    """
    if (stream := STREAMS.get(out.suffix.lower())) is None:
        raise FileError(str(out), "Its format is not known.", "End its name in .csv or .parquet.")
    with writing_slowly(out) as sink:
        recordings = recordings_of(inputs, bulk)
        if settings.purpose == "faults":
            planned, families = plan_for_faults(recordings, settings)
        else:
            # What `analyze` measures, so that either command finds the other's work in the cache.
            planned = plan_windows(
                recordings,
                length=settings.window_length,
                channels=settings.channels,
                rate=settings.rate,
            )
            families = usual_families(planned.recordings)
        families += plugin_families()
        progress = bulk.progress("Computing features")
        pieces = extract_in_pieces(planned, families, cache=bulk.cache(Measured), progress=progress)
        tally = _Tally()
        stream(map(tally.frame_of, pieces), sink)
    tell_about(tally)
    click.echo(
        f"{tally.n_features:,} features of {tally.n_windows:,} windows from "
        f"{tally.n_recordings:,} recording{'s' * (tally.n_recordings > 1)} are in {out}."
    )


@dataclass
class _Tally:
    """All that is kept of the pieces that have been written."""

    n_features: int = 0
    n_windows: int = 0
    n_recordings: int = 0
    excluded: list[FileError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def frame_of(self, piece: FeatureTable) -> pd.DataFrame:
        unpublished = [each.name for each in piece.features if each.family in _UNPUBLISHED]
        self.n_features = len(piece.features) - len(unpublished)
        self.n_windows += len(piece.values)
        self.n_recordings += len(piece.metadata)
        self.excluded += piece.excluded
        self.notes += [note for note in piece.notes if note not in self.notes]
        return features_table(piece).drop(columns=unpublished)
