"""A recording's metadata is decided when it arrives, and stored with its source.

Reading the files again changes a value only where its source has changed: a labels file, the
pattern, or an answer. What a file says of itself is not stored, since nothing else bears on it.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from bearing_core.arrays import digest_of
from bearing_core.projects.edits import Edits
from bearing_core.projects.later_recordings import taken_in
from bearing_core.projects.part_names import renamed
from bearing_core.recordings import LoadedFiles, ReadOptions, Recording
from bearing_core.recordings.metadata import provenance
from bearing_core.recordings.metadata.fields import FIELDS
from bearing_core.recordings.metadata.provenance import INFERRED, is_labels_file, source_of, stating

_STORED = (*(each.name for each in FIELDS), "tags")
_FROM_NAMES = ("label", "recorded_at", "tags")


@dataclass(frozen=True)
class Stored:
    """A recording's id, and the value and source of each field that its file does not state."""

    id: str
    values: dict[str, Any] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, recording: Recording) -> "Stored":
        sources = {
            name: source
            for name, source in recording.provenance.items()
            if name in _STORED and source not in (provenance.FILE, provenance.OPTIONS)
        }
        return cls(id_for(recording), {name: getattr(recording, name) for name in sources}, sources)


@dataclass(frozen=True)
class Changes:
    """The sources that are new or say something `other` than before, and those `dropped`."""

    other: Collection[str] = ()
    dropped: Collection[str] = ()


def id_for(recording: Recording) -> str:
    return recording.id or digest_of(recording.name, recording.digest)[:12]


def identified(recordings: Iterable[Recording]) -> list[Recording]:
    return [each if each.id else replace(each, id=id_for(each)) for each in recordings]


def basis_of(loaded: LoadedFiles, options: ReadOptions) -> dict[str, str]:
    """For each source of metadata, a digest of what it says."""
    layouts = [options.layout, *options.answers.values()]
    layouts += [each for shapes in options.file_answers.values() for each in shapes.values()]
    return {
        **loaded.labels_digests,
        provenance.PATTERN: options.pattern or "",
        provenance.FROM_NAMES: str(options.from_names),
        provenance.DATE: " ".join(sorted({each.dates for each in layouts if each.dates})),
    }


def settled(
    fresh: Sequence[Recording],
    stored: Mapping[str, Stored],
    changes: Changes,
    edits: Edits,
    *,
    by_folders: bool,
) -> list[Recording]:
    """Recordings that have just been read: the known ones as stored, and the others taken in."""
    known = {
        each: _as_stored(each, stored[each.name], changes) for each in fresh if each.name in stored
    }
    if new := [each for each in fresh if each not in known]:
        earlier = {each: _as_peer(kept, edits.get(kept.name, {})) for each, kept in known.items()}
        known |= zip(new, identified(taken_in(new, earlier, by_folders=by_folders)), strict=True)
    return [known[each] for each in fresh]


def _as_peer(recording: Recording, edits: Mapping[str, Any]) -> Recording:
    """A recording with the edits that later ones inherit: its machine and bearing, but no label."""
    lasting = {name: edits.get(name) for name in ("machine", "orders")}
    return stating(recording, provenance.EDIT, **lasting)


def _as_stored(fresh: Recording, stored: Stored, changes: Changes) -> Recording:
    """A recording that has been read again, with the values that it had where those still hold."""
    values: dict[str, Any] = {}
    sources = dict(fresh.provenance)
    for name in _STORED:
        if _is_renewed(name, fresh, stored.sources.get(name), changes):
            continue
        values[name] = stored.values.get(name)
        sources.pop(name, None)
        sources |= {name: stored.sources[name]} if name in stored.sources else {}
    return replace(fresh, id=stored.id, provenance=sources, **values)


def _is_renewed(name: str, fresh: Recording, before: str | None, changes: Changes) -> bool:
    """Whether a field takes the value just read. `before` is the source of the stored one."""
    source, stated = source_of(fresh, name), getattr(fresh, name) not in (None, {})
    if stated and source in changes.other:
        return True
    names_read_anew = (name in _FROM_NAMES and provenance.PATTERN in changes.other) or (
        name == "recorded_at" and provenance.DATE in changes.other
    )
    if before is None:
        return source not in INFERRED or name == "point" or names_read_anew
    if before in changes.dropped:
        return True
    if is_labels_file(before):
        # Next week's labels file of the same name need not repeat this week's rows.
        still_listed = source_of(fresh, "tags") == before
        return still_listed and (before in changes.other or names_read_anew)
    if before == provenance.DATE_IN_DOUBT:
        return stated
    said_by_file = stated and source == provenance.FILE and before != provenance.PATTERN
    return before in changes.other or names_read_anew or said_by_file


def is_unchanged(old: Recording, new: Recording) -> bool:
    compared = (each.name for each in fields(Recording) if each.name not in ("load", "tachometer"))
    same = all(getattr(old, name) == getattr(new, name) for name in compared)
    return same and repr(old.tachometer) == repr(new.tachometer)


def standing_edits(
    edits: Edits, before: Mapping[str, Recording], now: Sequence[Recording], uploaded: set[str]
) -> Edits:
    """The edits that still hold. One gives way to a new value, or an `uploaded` labels file."""
    standing = dict(edits)
    for new in now:
        if new.name in edits and (old := before.get(new.name)):
            standing[new.name] = {
                name: value
                for name, value in edits[new.name].items()
                if getattr(new, name) in (None, getattr(old, name))
                and source_of(new, name) not in uploaded
            }
    return {name: values for name, values in standing.items() if values}


def listed_apart(
    together: LoadedFiles, before: LoadedFiles, alone: LoadedFiles, names: Mapping[str, str]
) -> LoadedFiles:
    """The set, with new labels files applied only to the files that they came with.

    Earlier namesakes of those files are left as `before`. The new files were read `alone`, and have
    since been given these `names`.
    """
    own = {renamed(each.name, names): each for each in alone.recordings}
    lists = {renamed(name, names) for name in alone.labels_digests}
    earlier = {each.name: each for each in before.recordings}

    def described(recording: Recording) -> Recording:
        if twin := own.get(recording.name):
            for name in _STORED:
                if is_labels_file(source := source_of(twin, name)):
                    value = {name: getattr(twin, name)}
                    recording = stating(recording, renamed(source, names), **value)
            return recording
        if source_of(recording, "tags") not in lists or not (old := earlier.get(recording.name)):
            return recording
        # The list stays among the files, and must not reach it at the next reading either.
        mistaken = [name for name in _STORED if source_of(recording, name) in lists]
        shown = dict.fromkeys(mistaken, provenance.SHOWN)
        return replace(old, provenance={**shown, **old.provenance})

    return replace(together, recordings=list(map(described, together.recordings)))
