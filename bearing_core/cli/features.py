"""`bearing-lens features`: the feature table, written as it is computed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import click
import pandas as pd

from bearing_core.analysis import Settings
from bearing_core.analysis.recipe_choice import choose_recipe, extraction_by, plain_choice
from bearing_core.cli.bulk import Bulk, bulk_options, recordings_of, tell_about
from bearing_core.cli.inputs import Inputs, no_labels_option, reading_options
from bearing_core.cli.outputs import out_file
from bearing_core.cli.settings_options import window_options
from bearing_core.errors import FileError, SettingError
from bearing_core.export.atomic_files import writing_slowly
from bearing_core.export.spreadsheets import STREAMS
from bearing_core.export.tables import features_table
from bearing_core.features import FeatureTable
from bearing_core.features.extract import Measured
from bearing_core.features.families.plugin import plugin_families
from bearing_core.features.recipes import FAULTS, PUBLISHED, RECIPES, Extraction
from bearing_core.features.streaming import extract_contest_rows, extract_in_pieces
from bearing_core.recordings import Recording
from bearing_core.recordings.conditions import load_heading
from bearing_core.words import counted

# The published recipe adds these to Li et al.'s 817. They are measured even if they are not
# written, so that `features` and `analyze` find each other's work in the cache.
_NOT_LI_ET_AL = ("power", "shaft")


@click.command()
@out_file
@click.option(
    "--recipe",
    type=click.Choice(["auto", *RECIPES]),
    help="Write the windows and features of this recipe, and any speed, load and run. With auto, "
    "the recipe is the one that analyze chooses, and the table gives the same clusters.",
)
@reading_options
@no_labels_option
@window_options
@bulk_options
def features(inputs: Inputs, settings: Settings, bulk: Bulk, out: Path, recipe: str | None) -> None:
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
    if recipe == FAULTS.name:
        settings = replace(settings, purpose="faults")
    elif recipe in RECIPES and settings.purpose == "faults":
        raise SettingError(
            f"--purpose faults has a recipe of its own. Leave out --recipe {recipe}."
        )
    with writing_slowly(out) as sink:
        planned, families = _extraction(recordings_of(inputs, bulk), settings, bulk, recipe)
        pieces = extract_in_pieces(
            planned,
            (*families, *plugin_families()),
            cache=bulk.cache(Measured),
            progress=bulk.progress("Computing features"),
        )
        rows = _Rows(_stated(planned.recordings), ()) if recipe else _Rows([], _NOT_LI_ET_AL)
        stream(map(rows.of, pieces), sink)
    tell_about(rows)
    click.echo(
        f"{rows.n_features:,} features of {rows.n_windows:,} windows from "
        f"{counted(rows.n_recordings, 'recording')} are in {out}."
    )


def _extraction(
    recordings: Sequence[Recording], settings: Settings, bulk: Bulk, name: str | None
) -> Extraction:
    if name == "auto":
        cache, progress = bulk.cache(Measured), bulk.progress("Comparing recipes")
        extract = partial(extract_contest_rows, cache=cache, progress=progress)
        return choose_recipe(recordings, settings, extract)
    if name:
        return extraction_by(RECIPES[name], recordings, settings)
    recipe = FAULTS if settings.purpose == "faults" else PUBLISHED
    extraction = extraction_by(recipe, recordings, settings)
    if (plain := plain_choice(recordings, settings)) and plain[0] is not recipe:
        return extraction.noted(
            f"For these recordings analyze takes the recipe “{plain[0].name}”, so this table may "
            "give other clusters. For the same ones, add --recipe auto."
        )
    return extraction


def _stated(recordings: Sequence[Recording]) -> list[str]:
    """The headings of the metadata that the clusters depend on, and that some recording has."""
    load = load_heading(dict.fromkeys(tag for each in recordings for tag in each.tags))
    speed, run = any(each.rpm for each in recordings), any(each.run for each in recordings)
    return [*["rpm"] * speed, *filter(None, [load]), *["run"] * run]


@dataclass
class _Rows:
    """Turns each piece of the table into rows to write, and keeps no more of it than counts."""

    metadata: Sequence[str]
    unwritten_families: Sequence[str]
    n_features: int = 0
    n_windows: int = 0
    n_recordings: int = 0
    excluded: list[FileError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def of(self, piece: FeatureTable) -> pd.DataFrame:
        unwritten = [each.name for each in piece.features if each.family in self.unwritten_families]
        self.n_features = len(piece.features) - len(unwritten)
        self.n_windows += len(piece.values)
        self.n_recordings += len(piece.metadata)
        self.excluded += piece.excluded
        self.notes += [note for note in piece.notes if note not in self.notes]
        frame = features_table(piece).drop(columns=unwritten)
        for place, heading in enumerate(self.metadata, start=piece.places.shape[1]):
            frame.insert(place, heading, _column(piece, heading))
        return frame


def _column(piece: FeatureTable, heading: str) -> pd.Series:
    """Each window's speed, run or load. Text stays text in a piece that states none."""
    if heading == "rpm":
        return piece.conditions["speed"]
    runs = {file: origin.run for file, origin in piece.origins.items()}
    stated = runs if heading == "run" else piece.metadata.get(heading, {})
    return piece.windows["file"].map(stated).astype(object)
