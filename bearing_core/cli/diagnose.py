"""`bearing-lens diagnose`: a verdict for each recording."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import click
import pandas as pd

from bearing_core.analysis.applying import Applied, Applier, Placement
from bearing_core.analysis.saved import load
from bearing_core.cli.inputs import Inputs, reading_options, tell
from bearing_core.cli.outputs import write_csv
from bearing_core.diagnosis import Verdict, verdict_on
from bearing_core.diagnosis.verdict import NOT_HEALTHY
from bearing_core.errors import DataError, FileError
from bearing_core.recordings import Recording
from bearing_core.recordings.sheet import listed

HOW_TO_GIVE = "Use --bearing or --orders, --rpm and --fs, or a labels file."


@dataclass(frozen=True)
class Finding:
    """All that is kept of one recording. `refusal` says why the analysis could not take it."""

    file: str
    verdict: Verdict
    placement: Placement | None = None
    refusal: FileError | None = None


@click.command()
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="The folder for the results.",
)
@click.option(
    "--model",
    type=click.Path(path_type=Path),
    metavar="FILE.lens",
    help="A saved analysis, which gives each recording a state and says whether it is novel.",
)
@click.option(
    "--channel",
    "channels",
    multiple=True,
    metavar="NAME",
    help="A channel to search for faults. Repeat it. Default: all.",
)
@reading_options
def diagnose(inputs: Inputs, out: Path, model: Path | None, channels: tuple[str, ...]) -> None:
    """Name each recording's fault from its signal, and place it in a saved analysis.

    Naming needs the bearing (--bearing or --orders) and the speed. Writes recordings.csv, the
    evidence in evidence.csv, and with --model the memberships in memberships.csv.
    """
    analysis = load(model) if model else None
    applier = Applier(analysis) if analysis else None
    recordings = recordings_of(inputs)
    findings = [examine(recording, applier, channels) for recording in recordings]
    applied = Applied(
        tuple(each.placement for each in findings if each.placement),
        tuple(each.refusal for each in findings if each.refusal),
    )
    if applier and not applied.placements:
        raise applied.refused[0]
    write_csv(pd.DataFrame(map(_row, findings)), out / "recordings.csv")
    write_csv(pd.DataFrame(map(_evidence, findings)), out / "evidence.csv")
    if applier:
        write_csv(applied.to_frame(), out / "memberships.csv")
    for error in applied.refused:
        tell(f"No state for {error}")
    if healthy := analysis and analysis.space.table.healthy:
        states = {each.file: each.state for each in applied.placements}
        if both := [f.file for f in findings if f.verdict.faults and states.get(f.file) == healthy]:
            tell(f"Warning: {listed(both)}: The state is {healthy}, yet the signal shows a fault.")
    for note in [*applied.notes, *_obstacles(findings)]:
        tell(f"Note: {note}")
    simulated = ["The data are simulated."] * any(each.simulated for each in recordings)
    click.echo("\n".join([*simulated, *_headlines(findings, applied), f"Results are in {out}."]))


def recordings_of(inputs: Inputs) -> list[Recording]:
    """The signals among the inputs."""
    reading = inputs.read()
    if reading.tables:
        tables = listed(table.name for table in reading.tables)
        problem = f"{tables}: This command needs signals, and not a table of features."
        if not reading.recordings:
            raise DataError(f"{problem} If the columns are signals, say --columns channels.")
        tell(f"Skipped {problem}")
    return reading.recordings


def examine(recording: Recording, applier: Applier | None, channels: Sequence[str]) -> Finding:
    """One recording, which needs no other."""
    samples = recording.samples  # read once for both uses
    held = replace(recording, load=lambda: samples)
    finding = Finding(recording.name, verdict_on(held, channels).without_spectra())
    try:
        return replace(finding, placement=applier.place(held)) if applier else finding
    except FileError as error:
        return replace(finding, refusal=error.with_traceback(None))


def _row(finding: Finding) -> dict[str, object]:
    placed = finding.placement
    return {
        "file": finding.file,
        "state": placed and placed.state,
        "membership": placed and placed.membership,
        "novel": placed and str(placed.novel).lower(),
        "fault": finding.verdict.fault,
    }


def _evidence(finding: Finding) -> dict[str, object]:
    verdict = finding.verdict
    low, high = verdict.evidence[0].spectrum.band_hz if verdict.faults else (None, None)
    return {
        "file": finding.file,
        "fault": verdict.fault,
        "strength": verdict.strength if verdict.faults else None,
        "rpm": verdict.rpm,
        "band_low_hz": low,
        "band_high_hz": high,
        "reading": verdict.reading,
    }


def _obstacles(findings: Sequence[Finding]) -> list[str]:
    files: dict[str, list[str]] = {}
    for each in findings:
        if obstacle := each.verdict.obstacle:
            advice = obstacle if each.verdict.known else f"{obstacle} {HOW_TO_GIVE}"
            files.setdefault(advice, []).append(each.file)
    return [f"{listed(names)}: {advice}" for advice, names in files.items()]


def _headlines(findings: Sequence[Finding], applied: Applied) -> list[str]:
    def tally(names: list[str]) -> str:
        return ", ".join(f"{name} ({count:,})" for name, count in Counter(names).most_common())

    faults = [each.verdict.fault for each in findings]
    lines = [f"Faults: {tally(faults)}."]
    if "none" in faults:
        lines.append(f"None means that no signature was found. {NOT_HEALTHY}")
    if applied.placements:
        lines.append(f"States: {tally([each.state for each in applied.placements])}.")
    if novel := [each.file for each in applied.placements if each.novel]:
        lines.append(f"Unlike anything that the analysis has seen: {listed(novel)}.")
    return lines
