"""Where a model's state and the signal's verdict differ, the verdict overrides the state."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace

from bearing_core.analysis.apply.new_recordings import (
    NEW_LOAD,
    NEW_SPEED,
    NO_CLUSTER,
    NOVEL,
    Placement,
)
from bearing_core.analysis.fitted import FittedAnalysis
from bearing_core.analysis.names import members, pooled
from bearing_core.bearings import Fault
from bearing_core.diagnosis import Verdict
from bearing_core.features import FeatureTable
from bearing_core.recordings.metadata.names import guess_healthy

UNDECIDED = "undecided"
_PART_WORDS: dict[Fault, str] = {
    "inner": r"inner|innen|bpfi|\birf?(\d|\b)",
    "outer": r"outer|außen|aussen|bpfo|^or(\d|\b)|\bor[f\d]",
    "ball": r"ball|roller|rolling|bsf|^b\d",
    "cage": r"cage|ftf",
}


def overridden(placement: Placement, verdict: Verdict, table: FeatureTable) -> Placement:
    """The placement, or one whose state is the verdict's fault or `undecided`, without membership.

    A model for other machines names kinds of fault, so the signal must bear its state out. One of
    the same machine may know a state that shows no lines, and is overruled only by lines.
    """
    if placement.state in {NOVEL, NEW_SPEED, NEW_LOAD, NO_CLUSTER} or _stands(
        placement.state, verdict, table
    ):
        return placement
    answer = verdict.fault if verdict.damaged else UNDECIDED
    return replace(placement, state=answer, membership=math.nan, overruled=True)


def _stands(state: str, verdict: Verdict, table: FeatureTable) -> bool:
    words = state.replace("_", " ")
    parts = {part for part, pattern in _PART_WORDS.items() if re.search(pattern, words, re.I)}
    if state == table.healthy or guess_healthy([state]):
        return not verdict.damaged and "dead" not in verdict.quality.flaws
    if not (table.plan and table.plan.any_machine):
        return not (parts and verdict.faults and parts.isdisjoint(verdict.faults))
    # A model that knows only faults has nothing else to call a sound bearing.
    must_accuse = table.healthy is None and bool(table.classes)
    return parts <= set(verdict.faults) and (verdict.damaged or not must_accuse)


def outvoted(analysis: FittedAnalysis, verdicts: Mapping[str, Verdict]) -> list[str]:
    """The damaged recordings that lie in no cluster whose majority is damaged."""
    told = {
        file
        for counts in members(analysis)
        if (found := pooled(counts, verdicts)) and found[0].damaged
        for file in counts
    }
    return [file for file, verdict in verdicts.items() if verdict.damaged and file not in told]
