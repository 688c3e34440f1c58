"""How a status looks, and a machine's life as a small picture that needs no JavaScript."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from bearing_core.figures.style import NEUTRAL
from bearing_core.trend import Trend


class Look(NamedTuple):
    """A status's colour, and the symbol that backs it. `shape` is Plotly's name for `symbol`."""

    colour: str
    shape: str
    symbol: str


LOOKS = {
    "danger": Look("#D6334B", "x", "✖"),
    "alert": Look("#D9600A", "triangle-up", "▲"),
    "watch": Look("#B08400", "diamond", "◆"),
    "check": Look("#8A5CD6", "cross", "✚"),
    "stopped": Look(NEUTRAL, "square", "■"),
    "ok": Look("#009E73", "circle", "●"),
}
# A sound machine's line stays flat, instead of being stretched to fill the picture.
_LEAST_RANGE_DB = (-2.0, 8.0)
_STRIP = 5


def sparkline(trend: Trend, width: int, height: int) -> str:
    """A machine's life as SVG: the level that has grown most, over a strip of its statuses."""
    rise = trend.leading[1]
    low = np.nanmin(rise, initial=_LEAST_RANGE_DB[0])
    high = np.nanmax(rise, initial=_LEAST_RANGE_DB[1])
    step = width / len(rise)
    y = 2 + (high - rise) / (high - low) * (height - _STRIP - 6)
    moves = np.r_[True, np.isnan(y[:-1])]
    path = "".join(
        f"{'M' if moves[n] else 'L'}{(n + 0.5) * step:.1f} {y[n]:.1f}"
        for n in np.flatnonzero(np.isfinite(y))
    )
    strip, start = "", 0
    for status, run in groupby(trend.assessments[place].status for place in trend.worst.places):
        count = len(list(run))
        strip += (
            f'<rect x="{start * step:.1f}" y="{height - _STRIP}" width="{max(count * step, 1):.1f}"'
            f' height="{_STRIP}" fill="{LOOKS[status].colour}"/>'
        )
        start += count
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" aria-label="Level and status over time">'
        f'{strip}<path d="{path}" fill="none" stroke="#7C8798" stroke-width="1.5" '
        'stroke-linejoin="round"/></svg>'
    )
