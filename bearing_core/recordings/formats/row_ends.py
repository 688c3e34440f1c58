"""Tables whose rows end in `;` or `|` and not in a line break, as in `1,2,3;4,5,6;`."""

import io
import re
from collections import Counter
from functools import partial
from typing import IO

_FEWEST_ROWS = 8
_SAMPLE_CHARACTERS = 20_000
_AROUND = re.compile(r"(?<=\d)\]\s*;?\s*$|^\s*(\w+\s*=\s*)?\[(?=\s*[-\d.])")


def row_end_in(lines: list[str], decimal: str | None) -> str | None:
    """The mark that cuts the longest line into pieces with the same number of cells, if any."""
    longest = max(lines, key=len, default="")[:_SAMPLE_CHARACTERS]
    body = [line.strip() for line in lines[len(lines) // 2 : -1] if line.strip()][-40:]
    for mark in ";|":
        # A row may have both ends: the mark, and then a line break.
        both = all(line.find(mark) == len(line) - 1 for line in body) and len(body) > _FEWEST_ROWS
        rows = [row.strip() for row in ("".join(body) if both else longest).split(mark)[1:-1]]
        # A single comma, as in `0,12;0,34`, may be a decimal mark.
        is_decimal = decimal == "," or (not decimal and all(map(_may_be_decimal, rows)))
        separator = r"[\s;]+" if is_decimal else r"[\s;,]+"
        widths = Counter(_n_numbers(re.split(separator, row)) for row in rows)
        width, count = max(widths.items(), key=lambda each: each[1], default=(0, 0))
        if 1 < width < 64 and count >= max(_FEWEST_ROWS, 0.9 * len(rows)):
            return mark
    return None


def _may_be_decimal(row: str) -> bool:
    return not re.search(r",\D|\..*,|,.*\.|,\d+,", row)


def _n_numbers(cells: list[str]) -> int:
    return sum(bool(re.fullmatch(r"[-+]?[\d.,]+([eE][-+]?\d+)?", cell)) for cell in cells)


def with_line_breaks(text: IO[str], mark: str) -> IO[str]:
    """The text with a row a line, and without MATLAB's brackets around such a matrix."""
    content = io.BytesIO()
    text.seek(0)
    for block in iter(partial(text.read, 2**20), ""):
        content.write(
            _AROUND.sub("\n", block.replace(f"{mark}\n", mark)).replace(mark, "\n").encode()
        )
    return io.TextIOWrapper(content, "utf-8")
