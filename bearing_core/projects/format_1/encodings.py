"""Projects of format 1 stored no encoding, and had it guessed among many code pages.

Opening one makes that guess once more and keeps it as an answer, so that its names and labels stay.
"""

import re
from contextlib import suppress
from dataclasses import replace

from bearing_core.errors import FileError
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.recordings import Layout, ReadOptions
from bearing_core.recordings.encodings import encoding_of
from bearing_core.recordings.loading.file_parts import parts_of
from bearing_core.recordings.options import LABELS_SHAPE
from bearing_core.recordings.sources import Finder, Source, blamed_on

_START_BYTES = 200_000
_UNIT_SIGN = re.compile(rb"(?<![\x80-\xff])[\xb0\xb2\xb3\xb5](?![\x80-\xff])")


def with_encodings_kept(unread: RecordingSet) -> RecordingSet:
    finder, options = Finder(), unread.options
    for file in unread.files.values():
        finder.add_source(file)
    for source in finder.sources:
        with suppress(FileError), blamed_on(source.name):
            if (encoding := _as_first_guessed(source)) not in {None, "cp1252"}:
                options = _answered(options, source, Layout(encoding=encoding))
    return replace(unread, options=options)


def _as_first_guessed(source: Source) -> str | None:
    import chardet

    with source.open() as stream:
        start = stream.read(_START_BYTES)
    if start.isascii() or b"\0" in start or encoding_of(start) != "cp1252":
        return None
    cells = re.split(rb"[\r\n,;\t/]", _UNIT_SIGN.sub(b"", start))
    words = b" ".join(dict.fromkeys(cell for cell in cells if not cell.isascii()))
    era = chardet.EncodingEra.MODERN_WEB
    return (
        chardet.detect(words, encoding_era=era, compat_names=False)["encoding"] if words else None
    )


def _answered(options: ReadOptions, source: Source, guess: Layout) -> ReadOptions:
    """The options with a guessed encoding as an answer, under the columns' names of today."""
    given = options.for_file(source.name)
    then = parts_of(source, replace(given, layout=given.layout.over(guess)))
    shapes = dict(options.file_answers.get(source.name, {}))
    for old, new in zip(then, parts_of(source, given), strict=False):
        answer = given.layout_for(old.preview.shape).over(guess)
        shapes[LABELS_SHAPE if old.listing else new.preview.shape] = answer
    return replace(options, file_answers={**options.file_answers, source.name: shapes})
