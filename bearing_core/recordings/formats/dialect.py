"""The separator and decimal mark of a text table."""

import csv
import re
from dataclasses import dataclass

from bearing_core import remedies
from bearing_core.recordings.formats.captures import holds_capture
from bearing_core.recordings.formats.cells import Cell, kind_of, needs_mark
from bearing_core.recordings.formats.heading import Row, body_of
from bearing_core.recordings.limits import UnreadableError

SPACES = " "
# In order of preference. A single column is read with the first, which it doesn't contain.
_SEPARATORS = ("\t", ";", "|", ",", SPACES)
_SAMPLE_CHARACTERS = 400
_SPACED_CELL = re.compile(r'"[^"]*"|[^\s"]+(?:\s[(\[][^()\[\]]*[)\]](?=\s|$))?')
csv.field_size_limit(2**30)


@dataclass(frozen=True)
class Dialect:
    separator: str
    decimal: str

    def split(self, line: str) -> Row:
        if self.separator == SPACES:
            # `Time (s)` is one heading, and `#` is none.
            return [cell.strip('"') for cell in _SPACED_CELL.findall(line.lstrip("#% "))]
        if '"' in line:
            cells = next(csv.reader([line], delimiter=self.separator, skipinitialspace=True), [])
        else:
            cells = line.split(self.separator)
        return [cell.strip() for cell in cells]


def around_captures(lines: list[str]) -> Dialect | None:
    """The dialect of a table whose rows have a whole capture in one cell."""
    line = max(lines, key=len, default="")
    for dialect in (Dialect(separator, ".") for separator in _SEPARATORS[:-1]):
        cells = dialect.split(line)
        if (sum(map(bool, cells)) > 1 or line.startswith('"')) and holds_capture(cells):
            return dialect
    return None


def sniff(lines: list[str], decimal: str | None) -> Dialect:
    """The dialect that leaves the least of the body as text."""
    lines = [line[:_SAMPLE_CHARACTERS].strip("\r\n") for line in lines]
    body = [row[0] for row in body_of([[line.strip(",;\t ") and line] for line in lines])]
    present = [s for s in _SEPARATORS if s == "\t" or any(s in line for line in body)]
    marks = decimal or (".," if any("," in line for line in body) else ".")
    scores = {
        dialect: _share_of_values(dialect, body)
        for dialect in (Dialect(separator, mark) for separator in present for mark in marks)
    }
    best = [dialect for dialect, score in scores.items() if score >= max(scores.values()) - 0.02]
    if len(best) == 1 or decimal == ",":
        return best[0]
    return _settle_commas(best, lines, body)


def _share_of_values(dialect: Dialect, body: list[str]) -> float:
    values = text = 0
    for line in body[-20:]:
        cells = dialect.split(line)
        for cell in cells[:-1] if len(line) == _SAMPLE_CHARACTERS else cells:
            if kind_of(cell, dialect.decimal) is Cell.TEXT:
                text += len(cell)
            else:
                values += len(cell)
    return values / max(1, values + text)


def _settle_commas(best: list[Dialect], lines: list[str], body: list[str]) -> Dialect:
    """One of the `best` dialects, where `1,234` may be a decimal, a thousand, or two columns."""
    first, commas = best[0], Dialect(",", ".")
    rows = [first.split(line) for line in body]
    as_decimals = Dialect(first.separator, ",")
    if commas in best and first.separator != "," and all(len(row) == 1 for row in rows):
        if as_decimals not in best or not _is_one_column(lines, body):
            return commas
        return as_decimals
    if first.decimal == "," or as_decimals not in best:
        return first
    rows = [first.split(line) for line in lines[len(lines) // 10 :]]
    for mark in ",.":
        if sum(needs_mark(cell, mark) for row in rows for cell in row[:50]) > 2:
            return Dialect(first.separator, mark)
    for column in zip(*(first.split(line) for line in body), strict=False):
        marked = [cell for cell in column if "," in cell]
        if marked and any(re.fullmatch(r"-?\d{3}", cell) for cell in column):
            raise UnreadableError(
                f"“{marked[0]}” may be a decimal or a thousand.", remedies.DECIMAL_MARK
            )
    return as_decimals if any("," in cell for row in rows for cell in row) else first


def _is_one_column(lines: list[str], body: list[str]) -> bool:
    """Whether lines such as `12,345` are one decimal each, and not two whole numbers."""
    pairs = [line.strip().split(",") for line in body]
    if any(re.match(r'"|-0,|.*,0\d|.*\d[eE]', line.strip()) or "," not in line for line in body):
        return True
    wholes = [int(pair[0]) for pair in pairs if re.fullmatch(r"-?[0-9]+", pair[0])]
    header = [line for line in lines[:20] if re.search(r"[^\W\deE]", line)]
    if header:
        return "," not in header[-1]
    if len(set(wholes)) == len(body) and wholes == sorted(wholes):
        return False
    if set(wholes) <= {0}:
        return True
    raise UnreadableError(
        f"“{body[0].strip()}” may be one decimal or two columns.", remedies.DECIMAL_MARK
    )
