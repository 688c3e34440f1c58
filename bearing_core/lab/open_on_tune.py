"""Opening a student's clusters in another project, which leaves the student's own alone."""

from dataclasses import replace

from bearing_core.analysis import Settings
from bearing_core.analysis.labels.window_labels import as_window_labels
from bearing_core.errors import BearingLensError
from bearing_core.progress import Report
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.session.access import NO_LABELLED_DATA, WithheldError
from bearing_core.session.project import Project
from bearing_core.session.session import Session

_ABOUT = "opening the student's settings"
_EDITABLE = ("fs", "rpm", "orders")


def open_settings(viewer: Session, work: Project, report: Report) -> None:
    """Open a student's settings on the viewer's own copy of the served recordings."""
    settings = _complete(work, report)
    viewer.select(viewer.access.first_project, report)
    viewer.selected.tuning.change(settings, about=_ABOUT)


def open_with_truth(viewer: Session, work: Project, report: Report) -> None:
    """Open a student's map and clusters, with the true labels laid over them to score them.

    Clusters that the student's own labels shaped cannot take other labels too. The lecturer then
    sees them under the student's labels, and the student sees the true classes clustered afresh.
    """
    if (given := viewer.access.with_truth) is None:
        raise WithheldError(NO_LABELLED_DATA)
    settings = _complete(work, report)
    own_labels = any(each.label for each in work.files.recordings) or bool(settings.window_labels)
    as_left = own_labels and viewer.access.owner
    files = _as_edited(given.files, work.files, (*_EDITABLE, *["label"] * as_left))
    if not own_labels:
        truth = as_window_labels(files.recordings)
        settings = replace(settings, use_labels=False, window_labels=truth, label_weight=0.0)
    elif not as_left:
        settings = Settings(algorithm=settings.algorithm)
    viewer.select(given.id, report)
    project = viewer.selected
    project.update(lambda _: files, "")
    project.tuning.change(settings, about=_ABOUT)
    project.tuning.window_names = work.tuning.window_names
    if shown := work.tuning.last_settled:
        project.tuning.keep_colours_of(shown)


def _complete(work: Project, report: Report) -> Settings:
    """A student's settings with every value filled in, so that suggestions change none."""
    tuning = work.tuning
    try:
        return tuning.pipeline.run(tuning.settings, report).settings
    except BearingLensError:  # Tune will meet the same error, and say it.
        return tuning.settings


def _as_edited(files: RecordingSet, theirs: RecordingSet, fields: tuple[str, ...]) -> RecordingSet:
    """The files with a student's removals and edits. Their uploads stay their own."""
    used = {each.name: each for each in theirs.recordings}
    gone = [each.name for each in files.recordings if each.name not in used]
    if 0 < len(gone) < len(files.recordings):
        files = files.without(gone)
    edits = {
        each.name: values
        for each in files.recordings
        if (own := used.get(each.name))
        and (values := {f: getattr(own, f) for f in fields if getattr(own, f) != getattr(each, f)})
    }
    return files.editing(edits) if edits else files
