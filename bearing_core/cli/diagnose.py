"""`bearing-lens diagnose`: what is wrong with each machine or recording, and what to do."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import click
import pandas as pd

from bearing_core.analysis import Analysis
from bearing_core.analysis.apply.metadata_defaults import Defaults
from bearing_core.analysis.apply.new_recordings import Applied, Applier, Placement
from bearing_core.analysis.diagnosing import Diagnosis, doubt_words, velocity_words
from bearing_core.analysis.saved import load
from bearing_core.cli.bulk import Bulk, bulk_options, recordings_of
from bearing_core.cli.inputs import Inputs, no_labels_option, reading_options, tell
from bearing_core.cli.outputs import out_folder, writing_results
from bearing_core.cli.remedies import with_options
from bearing_core.diagnosis import Verdict
from bearing_core.diagnosis.faults.verdict import NOT_HEALTHY
from bearing_core.errors import DataError, FileError
from bearing_core.export.spreadsheets import write_table
from bearing_core.features.windows.planning import require_channels
from bearing_core.jobs.cache import DiskCache
from bearing_core.jobs.workers import spread
from bearing_core.recordings import Recording
from bearing_core.recordings.sources import blamed_on
from bearing_core.trend import MACHINE_CLASSES, Indicators, Standing, Upkeep, judge_machines
from bearing_core.words import listed, printable

HOW_TO_GIVE = "Use --bearing, --geometry or --orders, or a labels file."
MOST_ROWS = 20


@dataclass(frozen=True)
class ModelFile:
    """A saved analysis by its path and checksum, so that each worker opens it once itself."""

    path: Path
    checksum: str

    @classmethod
    def at(cls, path: Path) -> "ModelFile":
        with blamed_on(str(path)), path.open("rb") as stream:
            return cls(path.absolute(), hashlib.file_digest(stream, "sha256").hexdigest())


@lru_cache(1)
def _opened(model: ModelFile, folder: Path | None) -> tuple[Analysis, Applier]:
    analysis = load(model.path)
    if ModelFile.at(model.path) != model:
        raise DataError(f"{model.path} changed during the run. Run the command again.")
    return analysis, Applier(analysis, placements=DiskCache(folder, Placement) if folder else None)


def _place(
    model: ModelFile, folder: Path | None, channels: Sequence[str], recording: Recording
) -> Placement:
    return _opened(model, folder)[1].place(recording, channels)


def diagnosis_of(
    recordings: Sequence[Recording],
    inputs: Inputs,
    bulk: Bulk,
    channels: Sequence[str],
    healthy: str | None = None,
    machine_class: str | None = None,
) -> Diagnosis:
    if not recordings:
        return Diagnosis(())
    trends = judge_machines(
        recordings,
        title=printable(inputs.paths[0].resolve().name) if len(inputs.paths) == 1 else "machine",
        channels=channels,
        cache=bulk.cache(Indicators),
        verdicts=bulk.cache(Verdict),
        healthy=healthy,
        upkeep=lambda _: Upkeep(machine_class=machine_class),
        progress=bulk.progress("Searching for faults"),
    )
    return Diagnosis(trends)


@click.command()
@out_folder
@click.option(
    "--model",
    type=click.Path(path_type=Path),
    metavar="FILE.lens",
    help="A saved analysis, which gives each recording a state and says whether it is novel. "
    "Recordings with no bearing inherit its own.",
)
@click.option(
    "--channel",
    "channels",
    multiple=True,
    metavar="NAME",
    help="A channel to search for faults. Repeat it. Default: all. It also gives the state, if "
    "the model was made on files of one channel or with --purpose faults.",
)
@click.option(
    "--machine-class",
    type=click.Choice(list(MACHINE_CLASSES)),
    help="For ISO zones. Medium is 15–300 kW; rigid or flexible is the support.",
)
@reading_options
@no_labels_option
@bulk_options
def diagnose(
    inputs: Inputs,
    bulk: Bulk,
    out: Path,
    model: Path | None,
    channels: tuple[str, ...],
    machine_class: str | None,
) -> None:
    """Say what is wrong with each machine or recording, and what to do. The worst comes first.

    A PATH is a file, a folder or a zip. A fault is inner, outer, ball, cage, several joined by +,
    bearing (damage whose part is undecided), none (no signature found) or unknown (it could not
    be searched). Naming the part needs the bearing, and a speed helps: it may be 12% off.

    Writes recordings.csv (file, state, membership, novel, fault, quality, new_speed, new_load,
    trace, rotor, status, velocity_mm_s, zone, action), the evidence in evidence.csv, and with
    --model the memberships in memberships.csv.

    \b
    Example:
      bearing-lens diagnose new/ --bearing 6205 --rpm 1797 --out results
    """
    saved = ModelFile.at(model) if model else None
    table = _opened(saved, bulk.folder)[0].space.table if saved else None
    recordings = recordings_of(inputs, bulk)
    require_channels(recordings, channels)
    if saved and table:
        recordings = Defaults.saved_in(table).given_to(recordings)
        applied = _applied(partial(_place, saved, bulk.folder, channels), recordings, bulk)
    diagnosis = diagnosis_of(recordings, inputs, bulk, channels, machine_class=machine_class)
    if table:
        diagnosis = diagnosis.with_states(applied, table)
    standings = [diagnosis.standings[each.name] for each in recordings]
    with writing_results(out) as file:
        write_table(diagnosis.to_frame(recordings), file("recordings.csv"))
        write_table(pd.DataFrame(map(_evidence, standings)), file("evidence.csv"))
        if saved:
            write_table(diagnosis.applied.to_frame(), file("memberships.csv"))
    for error in diagnosis.applied.refused:
        tell(f"No state for {error}")
    for advice, files in _grouped(
        (text, each.name) for each in standings for text in _advice(each)
    ):
        tell(f"Warning: {listed(files)}: {advice}")
    for note in [*diagnosis.applied.notes, *_notes(standings, diagnosis.applied)]:
        tell(f"Note: {note}")
    simulated = ["The data are simulated."] * any(each.simulated for each in recordings)
    summary = _summary(standings, diagnosis.applied)
    lines = [*simulated, f"{diagnosis.headline}.", "", *_table(diagnosis), "", *summary]
    click.echo("\n".join([*map(printable, lines), f"Results are in {out}."]))


def _applied(
    place: Callable[[Recording], Placement], recordings: Sequence[Recording], bulk: Bulk
) -> Applied:
    results = list(spread(place, recordings, bulk.progress("Placing the recordings")))
    applied = Applied(
        tuple(each for each in results if isinstance(each, Placement)),
        tuple(each for each in results if isinstance(each, FileError)),
    )
    if not applied.placements:
        raise applied.refused[0]
    return applied


def _table(diagnosis: Diagnosis) -> list[str]:
    """The rows of the Diagnose page."""

    def cells(each: Standing) -> list[str]:
        doubt = f" ({doubt_words(each)})" if doubt_words(each) else ""
        velocity = f"{velocity_words(each)} {each.zone}".strip()
        return [each.name, each.status, velocity, each.cause + doubt, with_options(each.action)]

    headings = [
        diagnosis.subject.capitalize(),
        "Status",
        diagnosis.velocity_heading,
        "Likely cause",
        "Next step",
    ]
    rows = [headings, *map(cells, diagnosis.rows[:MOST_ROWS])]
    columns = [each for each in zip(*rows, strict=True) if any(each[1:])]
    padded = [[cell.ljust(max(map(len, each))) for cell in each] for each in columns]
    lines = ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]
    if rest := diagnosis.rows[MOST_ROWS:]:
        lines.append(f"And {len(rest):,} more: {_tally(each.status for each in rest)}.")
    return lines


def _advice(standing: Standing) -> list[str]:
    return standing.verdict.quality.advice(standing.recording.channel_names)


def _evidence(standing: Standing) -> dict[str, object]:
    verdict = standing.verdict
    low, high = verdict.band_hz or (None, None)
    when = verdict.found_s or [(None, None)]
    return {
        "file": standing.name,
        "fault": verdict.fault,
        "strength": verdict.strength if verdict.damaged else None,
        "rpm": verdict.rpm,
        "band_low_hz": low,
        "band_high_hz": high,
        "reading": " ".join([verdict.reading, *_advice(standing)]),
        "confidence": verdict.confidence,
        "impact_hz": verdict.impact_hz,
        "speed_confirmed": str(verdict.speed_confirmed).lower(),
        "from_s": when[0][0],
        "to_s": when[-1][1],
    }


def _grouped(pairs: Iterable[tuple[str, str]]) -> Iterable[tuple[str, list[str]]]:
    files: dict[str, list[str]] = {}
    for words, file in pairs:
        files.setdefault(words, []).append(file)
    return files.items()


def _notes(standings: Sequence[Standing], applied: Applied) -> list[str]:
    overruled = {each.file for each in applied.placements if each.overruled}

    def notes(standing: Standing) -> Iterator[str]:
        verdict, recording = standing.verdict, standing.recording
        if verdict.obstacle and "dead" not in verdict.quality.flaws:
            yield verdict.obstacle + " Use --fs, or a labels file." * (recording.fs is None)
        if not verdict.obstacle and recording.orders is None:
            yield f"No part can be named without the bearing. {HOW_TO_GIVE}"
        elif verdict.fault == "bearing" and recording.rpm is None:
            yield "The speed may decide the part. Use --rpm, --tach or a labels file."
        if verdict.caveat:
            yield f"{verdict.caveat} The maker's own decide more often: use --orders."
        if standing.name in overruled:
            yield "The signal does not bear out the model's state, so that state is not given."

    pairs = ((note, each.name) for each in standings for note in notes(each))
    return [f"{listed(files)}: {note}" for note, files in _grouped(pairs)]


def _tally(names: Iterable[str]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in Counter(names).most_common())


def _summary(standings: Sequence[Standing], applied: Applied) -> list[str]:
    faults = [each.verdict.fault for each in standings]
    lines = [f"Faults: {_tally(faults)}."]
    if len(standings) == 1:
        lines.append(standings[0].verdict.reading)
    if "bearing" in faults:
        lines.append("Bearing means damage whose part is undecided. See evidence.csv.")
    if "none" in faults:
        lines.append(f"None means that no signature was found. {NOT_HEALTHY}")
    if applied.placements:
        lines.append(f"States: {_tally(each.state for each in applied.placements)}.")
    if novel := [each.file for each in applied.placements if each.novel]:
        lines.append(f"Unlike anything that the analysis has seen: {listed(novel)}.")
    return lines
