"""Where a piece of metadata came from. A labels file or a JSON file goes by its name."""

from dataclasses import replace
from typing import Any

from bearing_core.recordings.recording import Recording

FILE = "the file itself"
NAME = "its name"
FROM_NAMES = "the words in its name"
FOLDER = "its folder"
CATALOGUE = "the CWRU catalogue"
PATTERN = "the pattern"
DATE = "the date in its name"
DATE_IN_DOUBT = "a date in doubt"
ONLY_MACHINE = "the only machine"  # Saved projects may hold it. Nothing gives it any more.
UNDECIDED = "not known"
OPTIONS = "the command's options"
SHOWN = "as first shown"
ANSWER = "your answer"
EDIT = "your edit"
MACHINE = "its machine"

# These depend on which other files are read at the same time.
INFERRED = frozenset({NAME, FROM_NAMES, FOLDER, CATALOGUE, ONLY_MACHINE, UNDECIDED})
_STATED = {FILE, PATTERN, DATE, DATE_IN_DOUBT, OPTIONS, SHOWN, ANSWER, EDIT, MACHINE}


def source_of(recording: Recording, field: str) -> str:
    return recording.provenance.get(field, FILE)


def is_labels_file(source: str) -> bool:
    return source not in INFERRED and source not in _STATED


def stating(recording: Recording, source: str, **values: Any) -> Recording:
    """A recording with these values, and `source` as their provenance. `None` changes nothing."""
    if not (values := {field: value for field, value in values.items() if value is not None}):
        return recording
    provenance = {**recording.provenance, **dict.fromkeys(values, source)}
    return replace(recording, provenance=provenance, **values)
