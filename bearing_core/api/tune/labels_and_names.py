"""Labels and names in the live view: what it shows of them, and what it may change."""

from typing import Any

import msgspec
import numpy as np

from bearing_core.analysis import Analysis
from bearing_core.analysis.labels.semi_supervised import label_weight
from bearing_core.analysis.names import MOST_CLUSTERS_NAMED
from bearing_core.analysis.next_labels import next_labels
from bearing_core.api.tune.scene import PALETTE, layout_of
from bearing_core.arrays import digest_of
from bearing_core.errors import SettingError
from bearing_core.session.cluster_names import cluster_names, rename
from bearing_core.session.project import Project
from bearing_core.session.tuning import Shown, TuningSession
from bearing_core.words import printable
from bearing_core.workflows.labelling import give_label

LONGEST_TEXT = 60


class _Labelled(msgspec.Struct):
    layout: str
    runs: list[tuple[int, int]]
    label: str
    recordings: bool


class _Named(msgspec.Struct):
    view: str
    cluster: int
    name: str


def labelling_of(analysis: Analysis) -> dict[str, Any]:
    """The weight of the labels, how many windows have one, and the recording to label next."""
    table = analysis.space.table
    steerable = analysis.steerable and bool(table.classes)
    answer: dict[str, Any] = {
        "weight": label_weight(analysis.space, analysis.settings) if steerable else None
    }
    if analysis.draft:
        return answer
    answer |= {"summary": _summary(analysis), "next": None}
    if table.plan and (wanted := next(next_labels(analysis), None)):
        row = int(np.argmax(table.windows["file"].to_numpy() == wanted.file))
        answer["next"] = {**wanted._asdict(), "row": row}
    return answer


def _summary(analysis: Analysis) -> str:
    known = analysis.space.table.class_codes >= 0
    if not known.any() or known.all():
        return ""
    words = f"{known.sum():,} of {len(known):,} {analysis.space.table.nouns.point}s have a label."
    return (
        words if analysis.steerable else f"{words} They name these clusters, but cannot move them."
    )


def label(project: Project, value: object) -> None:
    """Give a label to the selected windows, or to their recordings."""
    request = msgspec.convert(value, _Labelled)
    analysis = project.tuning.on_show().analysis
    if request.layout != layout_of(analysis.space):
        raise SettingError(
            "The map has changed since those windows were chosen. Choose them again."
        )
    chosen = np.zeros(len(analysis.labels), bool)
    for first, end in request.runs:
        chosen[first:end] = True
    text = printable(request.label).strip()[:LONGEST_TEXT]
    if chosen.any():
        give_label(project, analysis, chosen, text, to_recordings=request.recordings)


def naming_of(tuning: TuningSession, shown: Shown) -> dict[str, Any]:
    """The contents of the name boxes. `view` identifies these clusters even after they change."""
    analysis = shown.analysis
    names = cluster_names(tuning, analysis) if analysis.n_clusters <= MOST_CLUSTERS_NAMED else []
    view = digest_of(analysis.space.digest, analysis.labels)
    tuning.offered_for_naming[view] = analysis
    clusters = [
        {
            "slot": slot,
            "own": name.text if name and name.source == "user" else "",
            "offered": name.shown if name and name.source != "user" else "",
        }
        for slot, name in zip(shown.slots, names, strict=False)
    ]
    revision = tuning.history.revisions.present
    return {"view": view, "revision": revision, "clusters": clusters, "palette": PALETTE}


def name(tuning: TuningSession, value: object) -> None:
    """Give a name to a cluster that `naming_of` offered."""
    request = msgspec.convert(value, _Named)
    if (analysis := tuning.offered_for_naming.get(request.view)) is None:
        raise SettingError("Those clusters are gone. Type the name again.")
    text = printable(request.name).strip()[:LONGEST_TEXT]
    rename(tuning, analysis, request.cluster, text)
