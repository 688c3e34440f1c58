"""Labels and speeds that names and folders suggest, for the user to accept."""

from typing import Any

from bearing_core.projects.recording_set import RecordingSet
from bearing_core.recordings import propose_from_names
from bearing_core.recordings.metadata.folders import folder_labels


def proposed_edits(files: RecordingSet) -> dict[str, dict[str, Any]]:
    """Suggested metadata by recording, where the user has not edited it.

    A folder that came alone gave no label. Beside later folders, it suggests one.
    """
    recordings = files.all_recordings
    proposed = {name: vars(each) for name, each in propose_from_names(recordings).items()}
    in_folders = folder_labels([each.name for each in recordings])
    for each, label in zip(recordings, in_folders, strict=True):
        if label and not each.label and not files.options.pattern:
            proposed[each.name] = {**proposed.get(each.name, {}), "label": label}
    return {
        name: values
        for name, found in proposed.items()
        for edited in [files.edits.get(name, {})]
        if (values := {key: value for key, value in found.items() if value and key not in edited})
    }
