"""Deep groove ball bearings by number: the size is standard, and the balls are the maker's choice.

docs/diagnosis.md names the sources of the sizes, and of the designs that the ranges below cover.
"""

import math
import re

import numpy as np

Design = tuple[int, float, float]  # the number of balls, their diameter, and the pitch diameter

SERIES_IN_WORDS = "6000–6030, 6200–6230 or 6300–6320"
_BORE_CODES = (*range(23), 24, 26, 28, 30)
_SMALL_BORES = (10, 12, 15, 17)
# Outside diameters in millimetres, in the order of the bore codes.
_OUTSIDE = {
    "60": "26 28 32 35 42 47 55 62 68 75 80 90 95 100 110 115 125 130 140 145 150 160 170 180 200 "
    "210 225",
    "62": "30 32 35 40 47 52 62 72 80 85 90 100 110 120 125 130 140 150 160 170 180 190 200 215 "
    "230 250 270",
    "63": "35 37 42 47 52 62 72 80 90 100 110 120 130 140 150 160 170 180 190 200 215",
}
# The bore and the outside diameter.
SIZES: dict[str, tuple[int, int]] = {
    f"{series}{code:02}": (_SMALL_BORES[code] if code < len(_SMALL_BORES) else 5 * code, int(size))
    for series, sizes in _OUTSIDE.items()
    for code, size in zip(_BORE_CODES, sizes.split(), strict=False)
}

# A ball's diameter over the difference of the two diameters: least, usual, most.
_BALL_SHARE = (0.26, 0.305, 0.33)
# The balls go in side by side between offset rings, so they span a little over half a circle.
_FILLED_DEGREES = (175.0, 190.0, 205.0)
# Ball sizes are tried so close together that slip covers what lies between two.
_STEP = 0.03


def number_in(name: str) -> str | None:
    """The bearing number in a name: `6206` in `SKF 6206-2RS1/C3` or `62062RS`, not `62206`."""
    found = set(re.findall(r"(?<!\d)(6[023]\d\d)(?:(?!\d)|(?=2[RZ]))", name.upper()))
    return number if len(found) == 1 and (number := found.pop()) in SIZES else None


def likeliest_design(number: str) -> Design:
    bore, outside = SIZES[number]
    ball, pitch = _BALL_SHARE[1] * (outside - bore), (bore + outside) / 2
    count = 1 + round(_FILLED_DEGREES[1] / (2 * math.degrees(math.asin(ball / pitch))))
    return count, ball, pitch


def plausible_designs(number: str) -> list[Design]:
    """Each number of balls that can be assembled in rings of this size, with each size of ball."""
    bore, outside = SIZES[number]
    usual, _, pitch = likeliest_design(number)
    designs = []
    for count in range(usual // 2, 2 * usual):
        filling = pitch * np.sin(np.radians(_FILLED_DEGREES) / (2 * (count - 1)))
        least = max(_BALL_SHARE[0] * (outside - bore), filling[0])
        most = min(_BALL_SHARE[2] * (outside - bore), filling[2])
        if least <= most:
            steps = 1 + int(math.log(most / least) / _STEP)
            sizes = np.geomspace(least, most, 2 * steps + 1)[1::2]
            designs += [(count, float(ball), pitch) for ball in sizes]
    return designs
