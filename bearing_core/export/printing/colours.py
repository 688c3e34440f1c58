"""Plotly's colours for Matplotlib. In greyscale, what a hue told apart gets a tone or a pattern."""

import re
from typing import Any

import numpy as np
from matplotlib.colors import Colormap, LinearSegmentedColormap, to_rgba

from bearing_core.arrays import Floats

Rgba = tuple[float, float, float, float]
Dash = str | tuple[int, tuple[float, ...]]

DASHES: dict[str, Dash] = {
    "solid": "-",
    "dash": (0, (4, 2)),
    "dot": (0, (1, 1.5)),
    "dashdot": (0, (4, 1.5, 1, 1.5)),
    "longdash": (0, (8, 2)),
    "longdashdot": (0, (8, 2, 1, 2)),
}
_LUMINANCE = np.array([0.299, 0.587, 0.114])
_TONES = (0.0, 0.62, 1.0)
_FILLS = (
    (0.55, ""),
    (1.0, "/////"),
    (0.85, ""),
    (1.0, "....."),
    (0.25, ""),
    (1.0, "xxxxx"),
    (0.7, "\\\\\\\\\\"),
    (1.0, "-----"),
    (0.7, "|||||"),
    (1.0, "+++++"),
    (0.7, "....."),
    (1.0, "ooo"),
)
# Contours stay paler than the points among them.
_PALEST, _DARKEST, _DARKEST_LINE = 0.88, 0.12, 0.4


def rgba(colour: str, opacity: float | None = None) -> Rgba:
    """A Plotly colour as red, green, blue and alpha, each from 0 to 1."""
    if colour.startswith("rgb"):
        red, green, blue, alpha, *_ = *map(float, re.findall(r"[\d.]+(?:e-\d+)?", colour)), 1.0
        red, green, blue = red / 255, green / 255, blue / 255
    else:
        red, green, blue, alpha = to_rgba(colour)
    return red, green, blue, alpha * (1 if opacity is None else opacity)


def _grey(level: float, alpha: float = 1.0) -> Rgba:
    return level, level, level, alpha


def _has_hue(colour: Rgba) -> bool:
    return max(colour[:3]) - min(colour[:3]) > 0.15


class Inks:
    """One figure's colours, or their greys. A colour keeps its tone or pattern in all panels."""

    def __init__(self, greyscale: bool) -> None:
        self.greyscale = greyscale
        self._tones: dict[tuple[Any, str], float] = {}
        self._fills: dict[Any, int] = {}
        self._dashes: dict[Any, int] = {}

    def flat(self, colour: Rgba) -> Rgba:
        """The colour itself, or its luminance: for what is not told apart by its colour."""
        return _grey(float(_LUMINANCE @ colour[:3]), colour[3]) if self.greyscale else colour

    def stroke(self, colour: Rgba) -> Rgba:
        """A line's colour. In greyscale every hue is black."""
        return _grey(0, colour[3]) if self.greyscale and _has_hue(colour) else self.flat(colour)

    def dash(self, colour: Rgba, given: str | None, *, keyed: bool) -> Dash:
        """A line's dashes. In greyscale, solid lines that a legend tells apart get a dash each."""
        if given in (None, "solid") and self.greyscale and keyed and _has_hue(colour):
            place = self._dashes.setdefault(colour[:3], len(self._dashes))
            return [*DASHES.values()][place % len(DASHES)]
        return DASHES.get(given or "solid", DASHES["dash"])

    def marker(self, colour: Rgba, symbol: str) -> tuple[Rgba, Rgba]:
        """A marker's face and edge. In greyscale, two colours of one shape get different tones."""
        if symbol.endswith("-open"):
            return (0, 0, 0, 0), self.stroke(colour)
        if not (self.greyscale and _has_hue(colour)):
            return self.flat(colour), (0, 0, 0, 0)
        if (key := (colour[:3], symbol)) not in self._tones:
            taken = [tone for (_, shape), tone in self._tones.items() if shape == symbol]
            offered = np.roll(_TONES, -len(self._tones)).tolist()
            self._tones[key] = min(offered, key=taken.count)
        return _grey(self._tones[key], colour[3]), _grey(0, colour[3])

    def area(self, colour: Rgba) -> dict[str, Any]:
        """A bar's, box's or band's fill."""
        if not (self.greyscale and _has_hue(colour)):
            pale = self.flat(colour)
            if self.greyscale:  # so that it is no hue's tone
                return {"facecolor": "white", "edgecolor": (*pale[:3], 1), "linewidth": 0.5}
            return {"facecolor": pale, "linewidth": 0}
        level, hatch = _FILLS[self._fills.setdefault(colour[:3], len(self._fills)) % len(_FILLS)]
        return {"facecolor": _grey(level), "hatch": hatch, "edgecolor": "black", "linewidth": 0.4}

    def scale(self, stops: Any, *, keyed: bool, filled: bool) -> Colormap:
        """A colour map. In greyscale, one with a colour bar runs from pale to dark."""
        if self.greyscale and keyed:
            return LinearSegmentedColormap.from_list(
                "", [self.shade(0), _grey(_DARKEST) if filled else self.shade(1)]
            )
        inks = [(place, self.flat(rgba(colour))) for place, colour in stops]
        return LinearSegmentedColormap.from_list("", inks)

    def shade(self, share: float) -> Rgba:
        """The grey of a contour, from pale at 0 to dark at 1."""
        return _grey(_PALEST + share * (_DARKEST_LINE - _PALEST))

    def picture(self, pixels: Floats) -> Floats:
        return np.repeat(pixels @ _LUMINANCE[:, None], 3, axis=2) if self.greyscale else pixels
