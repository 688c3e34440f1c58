"""Adding files to a set of recordings."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from bearing_core.progress import Progress
from bearing_core.projects.part_names import numbered, origins
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.projects.stored_files import StoredFile
from bearing_core.projects.stored_metadata import listed_apart
from bearing_core.recordings.loading.file_sets import read_sources
from bearing_core.recordings.sources import Source, blamed_on


def with_files(
    old: RecordingSet,
    new: Iterable[Source],
    progress: Progress | None = None,
    *,
    held_out: bool = False,
    reserved: Collection[str] = (),
) -> RecordingSet:
    """The set with `new` files read into it.

    A different file of a known or `reserved` name is numbered, as in `a (2).wav`, unless the first
    gave no samples. So is a `held_out` copy of a file that is in the fit.
    """
    files, sent = dict(old.files), {}
    taken = {*old.names_in_use, *reserved}
    analysed = old.files.keys() - old.held_out_files if held_out else set()
    for source in new:
        free = (name for name in numbered(source.name) if name not in analysed)
        name = next(n for n in free if n not in taken or _same(files.get(n), source))
        files.pop(name, None)  # The newest labels file has the last word.
        files[name], sent[name] = replace(source, name=name), source
        taken.add(name)

    def from_before(names: Iterable[str]) -> frozenset[str]:
        return frozenset(name for name in names if origins(name).isdisjoint(sent))

    added = replace(
        old,
        files=files,
        removed=from_before(old.removed),
        given=old.given - {name for name in sent if isinstance(files[name], StoredFile)},
        held_out=from_before(old.held_out).union(sent if held_out else ()),
    )
    loaded = read_sources(files.values(), old.options, progress, old.loaded)
    renamed = any(name != source.name for name, source in sent.items())
    if (renamed or held_out) and any(origins(n) & sent.keys() for n in loaded.labels_digests):
        alone = read_sources(sent.values(), old.options)
        names = {source.name: name for name, source in sent.items()}
        loaded = listed_apart(loaded, old.loaded, alone, names)
    return added.with_loaded(loaded, arrived=sent.keys())


def completed(sources: Iterable[Source], files: RecordingSet, progress: Progress) -> RecordingSet:
    """The set with those of the `sources` that it lacks."""
    present = files.files.keys() - set(files.missing)
    lacking = [each for each in sources if each.name not in present]
    return with_files(files, lacking, progress) if lacking else files


def restored(files: RecordingSet, given: RecordingSet, progress: Progress) -> RecordingSet:
    """The set with the command line's files back in it, read as the command's options say."""
    if not files.files:
        return given
    options = replace(
        files.options,
        answers={**given.options.answers, **files.options.answers},
        file_answers={**given.options.file_answers, **files.options.file_answers},
    )
    return completed(given.files.values(), replace(files, options=options), progress)


def _same(known: Source | None, new: Source) -> bool:
    if known is None or known.size != new.size:
        return False
    with blamed_on(new.name), known.open() as one, new.open() as other:
        return one.read() == other.read()
