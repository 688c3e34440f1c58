"""A workbook's cells as plain values. It also runs as a program, so it imports nothing of ours."""

import io
import json
import sys
from datetime import date, datetime, time, timedelta
from typing import IO

from python_calamine import CalamineWorkbook

Cells = list[list[str | float]]
MOST_CELLS = 20_000_000
_MOST_BYTES = 3 * 2**30


def worksheets(stream: IO[bytes]) -> dict[str, Cells]:
    book = CalamineWorkbook.from_filelike(stream)
    sheets = {
        name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
    }
    if sum(sheet.height * sheet.width for sheet in sheets.values()) > MOST_CELLS:
        raise ValueError(f"it spans more than the limit of {MOST_CELLS:,} cells")
    return {
        name: [list(map(_plain, row)) for row in sheet.to_python()]
        for name, sheet in sheets.items()
    }


def _plain(cell: object) -> str | float:
    if isinstance(cell, float):
        return cell
    if isinstance(cell, datetime | time):
        return cell.isoformat(timespec="microseconds")
    if isinstance(cell, timedelta):
        return f"{cell // timedelta(microseconds=1)} µs"
    return cell.isoformat() if isinstance(cell, date) else str(cell).strip()


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))
    json.dump(worksheets(io.BytesIO(sys.stdin.buffer.read())), sys.stdout)
