"""Tables as LaTeX that pdfLaTeX compiles as it comes. Users' text stays text."""

import re
import unicodedata
from numbers import Integral, Real
from typing import Any

import pandas as pd

from bearing_core.errors import DataError

MOST_COLUMNS = 30
# A table of more lines than a page holds goes on in another, so that it needs no package.
_LINES_A_PAGE = 46
# In small type across the text of a standard article; and the gap between columns, in letters.
_LETTERS_A_LINE, _GAP = 76, 2.6
_NEVER_WRAPPED = 12

_GREEK = {
    **{c: unicodedata.name(c).split()[-1].lower() for c in "αβγδζηθικμνξπρστυχψω"},
    **{c: unicodedata.name(c).split()[-1].title() for c in "ΓΔΘΞΠΣΥΦΨΩ"},
    **{"ε": "varepsilon", "ϵ": "epsilon", "φ": "varphi", "ϕ": "phi", "ς": "varsigma"},
    **{"λ": "lambda", "Λ": "Lambda", "µ": "mu"},
}
_MATHS = {
    **{letter: f"\\{name}" for letter, name in _GREEK.items()},
    **{digit: f"^{number}" for number, digit in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{digit: f"_{number}" for number, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{sign: sign for sign in "<>|"},
    "ₙ": "_n",
    "⁻": "^-",
    "−": "-",
    "×": r"\times",
    "·": r"\cdot",
    "±": r"\pm",
    "≈": r"\approx",
    "≤": r"\leq",
    "≥": r"\geq",
    "≠": r"\neq",
    "∞": r"\infty",
    "→": r"\rightarrow",
    "↑": r"\uparrow",
    "↓": r"\downarrow",
    "°": r"^\circ",
    "′": "'",
    "″": "''",
}
_ESCAPES = {
    **{sign: f"\\ensuremath{{{{}}{code}}}" for sign, code in _MATHS.items()},
    # TeX has no names for the Greek letters that look like Latin ones.
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    # After the end of a row, these would be read as its options.
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "–": "--{}",
    "—": "---{}",
    "…": r"\dots{}",
    "“": "``",
    "”": "''",
    "‘": "`",
    "’": "'",
}


def escaped(text: str) -> str:
    """Text as LaTeX source. Scripts other than Latin and Greek are left for XeLaTeX or LuaLaTeX."""
    spaced = re.sub(r"[\s\x00-\x1f\x7f\ud800-\udfff]+", " ", unicodedata.normalize("NFC", text))
    parts = re.split(r"(?<=-)(?=-)", spaced)  # two hyphens would be set as a dash
    return "{}".join("".join(map(_escaped_letter, part)) for part in parts)


def _escaped_letter(letter: str) -> str:
    bare = unicodedata.normalize("NFD", letter)[0]
    is_greek = unicodedata.name(bare, "").startswith("GREEK")  # whose accents pdfLaTeX lacks
    return _ESCAPES.get(bare if is_greek else letter, letter)


def latex_bytes(frame: pd.DataFrame, comment: str = "") -> bytes:
    """A table to `\\input`, with the frame's `attrs["caption"]`, and its index if that is names."""
    caption = str(frame.attrs.get("caption", ""))
    if frame.index.dtype.kind not in "iu" or any(frame.index.names):
        frame = frame.reset_index(names=[name or "" for name in frame.index.names])
    if not 0 < frame.shape[1] <= MOST_COLUMNS:
        raise DataError(
            f"A LaTeX table holds 1 to {MOST_COLUMNS} columns, and this has {frame.shape[1]:,}. "
            "Choose some, or save it as CSV."
        )
    columns = [[str(name), *map(_written, cells)] for name, cells in frame.items()]
    numeric = [dtype.kind in "iuf" for dtype in frame.dtypes]
    kinds, depths = _column_kinds(columns, numeric)
    head, *rows = (_row(cells, kinds) for cells in zip(*columns, strict=True))
    pages: list[list[str]] = [[]]
    used = depths[0] + len(caption) // _LETTERS_A_LINE + 2
    for row, depth in zip(rows, depths[1:], strict=True):
        if pages[-1] and used + depth > _LINES_A_PAGE:
            pages.append([])
            used = depths[0]
        pages[-1].append(row)
        used += depth
    tables = (
        _float(kinds, head, own, "" if number else caption) for number, own in enumerate(pages)
    )
    return (f"% {comment}\n" * bool(comment) + "\\clearpage\n".join(tables)).encode()


def _float(kinds: list[str], head: str, rows: list[str], caption: str) -> str:
    lines = [
        r"\begin{table}[htbp]",
        r"\centering",
        *[f"\\caption{{{escaped(caption)}}}"] * bool(caption),
        r"\smallskip\small\setlength{\tabcolsep}{4pt}",
        f"\\begin{{tabular}}{{{''.join(kinds)}}}",
        *(r"\hline", head, r"\hline", *rows, r"\hline"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "".join(f"{line}\n" for line in lines)


def _row(cells: tuple[str, ...], kinds: list[str]) -> str:
    """One row of cells.

    Narrow paragraphs are set ragged, which takes `\\\\` for itself in the last column.
    """
    ragged = [kind.startswith("p") for kind in kinds]
    texts = (r"\raggedright " * r + escaped(cell) for cell, r in zip(cells, ragged, strict=True))
    return " & ".join(texts) + (r" \tabularnewline" if ragged[-1] else r" \\")


def _written(cell: Any) -> str:
    if pd.api.types.is_scalar(cell) and pd.isna(cell):
        return "–"
    if isinstance(cell, bool) or not isinstance(cell, Real):
        return str(cell)
    size = abs(float(cell))
    form = "d" if isinstance(cell, Integral) else ".3g" if 0 < size < 1e-3 else ".3f"
    return format(cell, ".0f" if 1000 <= size < 1e15 else form).replace("-", "−")


def _column_kinds(columns: list[list[str]], numeric: list[bool]) -> tuple[list[str], list[int]]:
    """Each column's LaTeX specifier, and about how many lines each row takes.

    Long texts share the room that the other columns leave.
    """
    widths = [max(map(len, column)) for column in columns]
    wraps = [wide > _NEVER_WRAPPED and not n for wide, n in zip(widths, numeric, strict=True)]
    fixed = sum(wide for wide, wrap in zip(widths, wraps, strict=True) if not wrap)
    room = _LETTERS_A_LINE - _GAP * len(columns) - fixed
    fits = sum(widths) - fixed <= room
    claims = [wide**0.5 * wrap for wide, wrap in zip(widths, wraps, strict=True)]
    kinds, depths = [], []
    for column, is_number, claim in zip(columns, numeric, claims, strict=True):
        if claim and not fits:
            letters = max(room * claim / sum(claims), _NEVER_WRAPPED)
            kinds.append(f"p{{{letters / _LETTERS_A_LINE:.2f}\\linewidth}}")
            depths.append([1 + int(len(cell) / letters) for cell in column])
        else:
            kinds.append("r" if is_number else "l")
            depths.append([1] * len(column))
    return kinds, [*map(max, zip(*depths, strict=True))]
