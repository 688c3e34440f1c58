"""Lines as a program prints them, such as `ax:0.12 ay:-0.40` or `[0.12, -0.40]`, as a table."""

import re
from collections.abc import Iterable, Iterator

from bearing_core.recordings.dates import PRINTED_CLOCK

_VALUE = re.compile(rf"(?<![\w.])({PRINTED_CLOCK}|[-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)")
_NAME = re.compile(r"([^\W\d]\w{0,30})[\"']?[:=]$")
_FRAME = re.compile(r"[\[(]|->")
_LONGEST_LINE = 400

Template = tuple[str, ...]


def _taken_apart(line: str) -> tuple[Template, list[str]]:
    """What stands around the values, and the values."""
    pieces = _VALUE.split(line[:_LONGEST_LINE])
    return tuple(piece.strip() for piece in pieces[::2]), pieces[1::2]


def _names(template: Template) -> list[str]:
    return [match[1] if (match := _NAME.search(before)) else "" for before in template[:-1]]


def template_of(body: list[str]) -> Template | None:
    """What nearly all the lines print around their values, unless they are a plain table."""
    if not body or len(middle := body[len(body) // 2]) >= _LONGEST_LINE:
        return None
    template, values = _taken_apart(middle)
    # A stamp needs no name. Any other value without one may be the tail of a decimal comma.
    named = [name for name, value in zip(_names(template), values, strict=True) if ":" not in value]
    around = "".join(template)
    framed = _FRAME.search(around) and not around.strip("[](),->")
    if not (named and (all(named) or framed)):
        return None
    alike = sum(_taken_apart(line)[0] == template for line in body)
    return template if alike >= 0.9 * len(body) else None


def as_table(lines: Iterable[str], template: Template) -> Iterator[str]:
    """The lines as a table with tabs, and a header if values have names. Other lines stay."""
    header = _names(template)
    for line in lines:
        around, values = _taken_apart(line)
        if around != template:
            yield line
            continue
        if any(header):
            yield "\t".join(name or "time" for name in header) + "\n"
            header = []
        yield "\t".join(values) + "\n"
