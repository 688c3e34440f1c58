"""What a study declares, and what a rerun of it finds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from bearing_core.analysis import Pipeline, Settings
from bearing_core.analysis.sweeps.stability_results import Ranking
from bearing_core.comparison.cases import entries_for
from bearing_core.comparison.held_out_scores import held_out
from bearing_core.comparison.result import N_RUNS, Comparison, Over, compare
from bearing_core.comparison.studies.claims import CountSweep, Viewpoints
from bearing_core.comparison.wording import finding
from bearing_core.datasets.simulator import simulate_rig
from bearing_core.errors import DataError
from bearing_core.features import FeatureTable
from bearing_core.progress import Report, silent
from bearing_core.recordings import Recording
from bearing_core.recordings.metadata import cwru
from bearing_core.words import listed

ClaimVerdict = Literal["agrees", "partly", "differs", ""]
AS_PUBLISHED, RETUNED, DEFAULTS = "as published", "retuned", "our defaults"


def suffix_of(variant: str) -> str:
    """What the names of a variant's files end in."""
    return "" if variant == AS_PUBLISHED else f"_{variant.split()[-1]}"


class Finding(NamedTuple):
    """A published claim beside our result. One unpublished or untested has no verdict."""

    question: str
    published: str
    ours: str
    verdict: ClaimVerdict = ""


class Effort(NamedTuple):
    """How a study's comparisons are run: the keyword arguments of `compare_case`."""

    n_runs: int
    report: Report
    over: Over = "starts"  # as published


@dataclass(frozen=True, eq=False)
class Rerun:
    """All that a rerun of a study gives. The first of its `variants` is `AS_PUBLISHED`."""

    table: FeatureTable
    findings: Sequence[Finding]
    variants: Mapping[str, Sequence[Comparison]]
    sweep: CountSweep | None = None
    viewpoints: Sequence[Viewpoints] = field(default_factory=tuple)
    ranking: Ranking | None = None


@dataclass(frozen=True, eq=False)
class Study:
    """A published study that can be rerun.

    It needs the CWRU `records`, and uses the `optional` ones. With none, it is simulated.
    """

    key: str
    title: str
    summary: str
    assumptions: tuple[str, ...]
    algorithms: tuple[str, ...]
    procedure: Callable[[Sequence[Recording], int, Effort], Rerun]
    records: tuple[int, ...] = ()
    optional: tuple[int, ...] = ()

    def missing(self, loaded: Sequence[Recording]) -> list[int]:
        present = _by_number(loaded)
        return [number for number in self.records if number not in present]

    def recordings(self, loaded: Sequence[Recording]) -> list[Recording]:
        """The study's recordings among those loaded, each with the label that CWRU gives it."""
        if not self.records:
            return simulate_rig()
        if missing := self.missing(loaded):
            raise DataError(
                f"The {self.key} study needs the CWRU records {number_ranges(missing)}. "
                "Give the folder that holds them; the app's Recordings page can download them."
            )
        present = _by_number(loaded)
        return [
            replace(present[number], label=cwru.catalogue()[number].label)
            for number in sorted({*self.records, *self.optional} & present.keys())
        ]

    def rerun(
        self,
        loaded: Sequence[Recording] = (),
        *,
        seed: int = 0,
        n_runs: int = N_RUNS,
        report: Report = silent,
    ) -> Rerun:
        """Run the study, and then its algorithms on the same recordings with our defaults."""
        recordings = self.recordings(loaded)
        found = self.procedure(recordings, seed, Effort(n_runs, report))
        pipeline, settings = Pipeline(recordings), Settings(seed=seed)
        entries = entries_for(settings, self.algorithms)
        ours = compare(pipeline, entries, n_runs=n_runs, report=report)
        unseen = held_out(pipeline, settings, "load", report)
        accuracy = f"FCM's balanced accuracy is {unseen.balanced_accuracy:.3f}"
        findings = [
            *(Finding(f"{each.case.title}, {DEFAULTS}", "", finding(each)) for each in ours),
            Finding(f"An unseen load, {DEFAULTS}", "", f"{accuracy} ({unseen.remainder})"),
        ]
        variants = {**found.variants, DEFAULTS: ours}
        return replace(found, findings=[*found.findings, *findings], variants=variants)


def _by_number(recordings: Sequence[Recording]) -> dict[int, Recording]:
    numbered = ((each.tags.get("record", ""), each) for each in recordings)
    return {int(n): each for n, each in numbered if each.source == cwru.SOURCE and n.isdecimal()}


def number_ranges(numbers: Sequence[int]) -> str:
    """Numbers as text, with runs joined: `97, 278–285 and 294`."""
    starts = sorted(number for number in numbers if number - 1 not in numbers)
    ends = sorted(number for number in numbers if number + 1 not in numbers)
    ranges = zip(starts, ends, strict=True)
    return listed((f"{start}–{end}" if end > start else str(start) for start, end in ranges), 20)
