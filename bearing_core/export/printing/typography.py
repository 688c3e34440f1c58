"""Type: its sizes, and Plotly's marked-up text as plain lines."""

import html
import re
from functools import cache

from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.textpath import text_to_path

# In points. Most journals ask for 7 or more.
LABEL, SMALL = 8, 7
LINE_SPACING = 1.25
# Plotly's sizes are in pixels, and suit type that is half as large again.
POINTS_A_PIXEL = 0.6
# Matplotlib's own font has Greek and Cyrillic. These add Chinese, Japanese and Korean.
_FALLBACKS = (
    "Noto Sans CJK JP",
    "Noto Sans CJK SC",
    "Microsoft YaHei",
    "Yu Gothic",
    "Malgun Gothic",
    "Hiragino Sans",
    "Arial Unicode MS",
    "WenQuanYi Zen Hei",
)
_TAG = re.compile(r"</?(b|i|em|sub|sup|span|a)\b[^>]*>")
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f\ud800-\udfff]")
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@cache
def families() -> list[str]:
    """The fonts to use, in order of preference."""
    installed = set(fontManager.get_font_names())
    return ["DejaVu Sans", *(name for name in _FALLBACKS if name in installed), "sans-serif"]


def plain(text: object) -> str:
    """The text that Plotly would show: the inverse of `style.literal`."""
    unmarked = _TAG.sub("", str(text or "").replace("<br>", "\n"))
    return without_controls(html.unescape(unmarked)).strip()


def without_controls(text: str) -> str:
    return _CONTROL.sub(" ", text)


def weight(text: object) -> str:
    return "bold" if re.fullmatch(r"\s*<b>[^<]*</b>\s*", str(text)) else "normal"


def number(value: float) -> str:
    """A tick's number, with a power of ten if it is very large or small."""
    if value and not 1e-4 <= abs(value) < 1e6:
        digits, _, power = f"{value:.2e}".partition("e")
        lead = f"{float(digits):g}×".removeprefix("1×")
        return f"{lead}10{str(int(power)).translate(_RAISED)}".replace("-", "−")
    return f"{value + 0:,.8g}".replace("-", "−")


def width_of(text: str, size: float) -> float:
    """The width of the longest line, in points."""
    font = FontProperties(family=families(), size=size)
    measure = text_to_path.get_text_width_height_descent
    return max(measure(line, font, False)[0] for line in text.split("\n"))


def wrapped(text: str, points: float, size: float) -> str:
    """The text in lines no wider than `points`. A word that is wider is broken."""
    if width_of(text, size) <= points:
        return text
    space = width_of("n n", size) - width_of("nn", size)
    lines, used = [""], 0.0
    for word in re.findall(r"[^ \n]+(?: = [^ \n]+)?", text):
        wide = width_of(word, size)
        step = max(1, int(0.9 * len(word) * points / wide)) if wide > points else len(word)
        for part in (word[start : start + step] for start in range(0, len(word), step)):
            own = wide * len(part) / len(word)
            if lines[-1] and used + space + own > points:
                lines.append("")
            used = used + space + own if lines[-1] else own
            lines[-1] = f"{lines[-1]} {part}".lstrip(" ")
    return "\n".join(lines)
