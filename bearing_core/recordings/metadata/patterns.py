"""Metadata from file names, by a pattern such as `{label}_{rpm}_{run}`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

from bearing_core.errors import SettingError
from bearing_core.recordings.dates import STAMP
from bearing_core.recordings.metadata.fields import FIELDS, TEXT_FIELDS
from bearing_core.recordings.units import SLOWEST_RPM

if TYPE_CHECKING:
    import pandas as pd

_PIECE = re.compile(r"\{([^{}]*)\}|(\*)|([^{}*]+)")
_ALIASES = {"speed": "rpm", "class": "label", "asset": "machine", "_": "", "datetime": "time"}
_NUMBER = r"\d+(?:\.\d+)?"
_FORMS = {
    "rpm": rf"{_NUMBER}(?: ?(?:rpm|hz))??",
    "hz": rf"{_NUMBER}(?: ?hz)??",
    "fs": rf"{_NUMBER}(?: ?(?:k|k?hz))??",
    "time": STAMP,
    "date": STAMP,
}
# These may be several words long, as in `inner_race_1200`.
_NAMES = {"label", "machine"}
_EXTENSIONS = r"(?:\.[a-z]\w{0,7})*"
_MOST_FIELDS, _MOST_WILDCARDS = 20, 3
_EXAMPLE = "Write it like {label}_{rpm}_{run}."
# For the columns of `previewed`.
TITLES = {each.name: each.title for each in FIELDS if each.kind in {"text", "number"}}


@dataclass(frozen=True)
class Match:
    """What one name says. `rest` is the file's path without the folders that the pattern took."""

    rest: str = ""
    rpm: float | None = None
    fs: float | None = None
    texts: dict[str, str | None] = field(default_factory=dict)  # for each of `TEXT_FIELDS`
    tags: dict[str, str] = field(default_factory=dict)


class Pattern:
    """A pattern for file names, such as `{label}_{rpm}_{run}`.

    `{name}` takes one part of a name, `{}` passes over one, and `*` over any text. A field that
    stands several times is joined. A `/` reaches into the folders.
    """

    def __init__(self, text: str) -> None:
        text = text.strip().replace("\\", "/").strip("/")
        pieces = list(_PIECE.finditer(text))
        self._fields = [_field_name(piece[1]) for piece in pieces if piece[1] is not None]
        _check(text, pieces, self._fields)
        self._depth = text.count("/") + 1
        self._forms = [_compiled(pieces, long) for long in (_NAMES, set())]

    def matches(self, files: Sequence[str]) -> list[Match | None]:
        """What each file's name says, or its folder's, at the level that fits the most files."""
        deepest = max((file.count("/") for file in files), default=0)
        levels = ([self._match(file, up) for file in files] for up in range(deepest + 1))
        return max(levels, key=lambda found: (sum(map(bool, found)), sum(map(_is_likely, found))))

    def _match(self, file: str, up: int) -> Match | None:
        parts = file.split("/")
        stop = len(parts) - up
        if (start := stop - self._depth) < 0:
            return None
        name = "/".join(re.sub(r"(?i)\.zip$", "", part) for part in parts[start:stop])
        rest = "/".join([*parts[:start], *parts[stop:-1], parts[-1]])
        fits = filter(None, (form.fullmatch(name) for form in self._forms))
        found = [self._described(fit.groups(), rest) for fit in fits]
        return max(found, key=_is_likely, default=None)

    def _described(self, values: Sequence[str], rest: str) -> Match:
        parts = defaultdict(list)
        for name, value in zip(self._fields, values, strict=True):
            parts[name].append(value)
        said = {name: "_".join(own) for name, own in parts.items() if name}
        if "run" in said:
            said["run"] = _run(said)
        if {"year", "month", "day"} <= said.keys():
            said["date"] = "-".join(map(said.pop, ("year", "month", "day")))
        speed = said.pop("rpm", "") or (said.pop("hz", "") + "hz")
        fs = _number(said.pop("fs", ""), "k", 1000) or None
        texts = {name: said.pop(name, None) for name in TEXT_FIELDS}
        return Match(rest, _number(speed, "hz", 60), fs, texts, tags=said)


def previewed(pattern: Pattern, files: Sequence[str]) -> "pd.DataFrame":
    """What a pattern takes: a row a file and a column a field, with the misfits first."""
    import pandas as pd

    found = sorted(zip(files, pattern.matches(files), strict=True), key=lambda pair: bool(pair[1]))
    said = [
        {"label": None, "rpm": match.rpm, "fs": match.fs, **match.texts, **match.tags}
        if match
        else {}
        for _, match in found
    ]
    table = pd.DataFrame(said).drop(columns="file", errors="ignore")
    table.insert(0, "file", [file for file, _ in found])
    return table.dropna(axis="columns", how="all")


def _field_name(written: str) -> str:
    name = written.strip()
    known = {*_FORMS, *_ALIASES, *TEXT_FIELDS}
    return _ALIASES.get(name.lower(), name.lower()) if name.lower() in known else name


def _check(text: str, pieces: list[re.Match[str]], fields: list[str]) -> None:
    if sum(len(piece[0]) for piece in pieces) != len(text):
        raise SettingError(f"The pattern {text} has a brace without its partner. {_EXAMPLE}")
    if not any(fields):
        raise SettingError(f"The pattern {text} names no field in braces. {_EXAMPLE}")
    if odd := [name for name in fields if not re.fullmatch(r"[\w -]*", name)]:
        raise SettingError(f"The pattern's field {{{odd[0]}}} is not a plain name. {_EXAMPLE}")
    if len(fields) > _MOST_FIELDS or text.count("*") > _MOST_WILDCARDS:
        raise SettingError(
            f"A pattern may have {_MOST_FIELDS} fields and {_MOST_WILDCARDS} asterisks at most."
        )
    if twice := [name for name in _FORMS if fields.count(name) > 1]:
        raise SettingError(f"The pattern has {{{twice[0]}}} twice. Keep one.")
    for one, other in pairwise(piece[1] for piece in pieces):
        if (
            one is not None
            and other is not None
            and not {*map(_field_name, (one, other))} & {*_FORMS}
        ):
            raise SettingError(
                f"Nothing shows where {{{one}}} ends and {{{other}}} starts. "
                "Put the text that parts them between the two."
            )


def _compiled(pieces: list[re.Match[str]], long: set[str]) -> re.Pattern[str]:
    """The pattern as a regex. Spare words go to the first `long` field, or else to the last."""
    separators = {c for piece in pieces for c in piece[3] or "" if not c.isalnum()} - {"."}
    fields = [piece for piece in pieces if piece[1] is not None]
    spare = next((piece for piece in fields if _field_name(piece[1]) in long), fields[-1])
    form = ""
    for piece, following in zip(pieces, [*pieces[1:], None], strict=True):
        if piece[1] is None:
            form += "[^/]*?" if piece[2] else re.escape(piece[3])
            continue
        # Longer text after a field is a word, whose first letter may well be in the field too.
        after = (following and following[3]) or ""
        ends = set() if piece is spare else separators | ({after} if len(after) == 1 else set())
        free = f"[^/{re.escape(''.join(sorted(ends)))}]+?"
        form += f"({_FORMS.get(_field_name(piece[1]), free)})"
    return re.compile(form + _EXTENSIONS, re.IGNORECASE)


def _run(said: dict[str, str]) -> str:
    """A name for the run that also has its class, its speed and the fields before it.

    Run 1 of one class or speed is not run 1 of another. Fields after the run number its pieces.
    """
    names = list(said)
    before = names[: names.index("run")]
    apart = [name for name in names if name in {*before, *_NAMES, "rpm", "hz", "load"}]
    return " ".join(said[name] for name in [*apart, "run"])


def _number(text: str, unit: str, factor: float) -> float | None:
    digits = re.match(_NUMBER, text)
    return float(digits[0]) * (factor if unit in text.lower() else 1) if digits else None


def _is_likely(match: Match | None) -> bool:
    """Whether a match has a believable speed, since `{label}_{rpm}` also fits `piece_7`."""
    return match is not None and (not match.rpm or match.rpm >= SLOWEST_RPM)
