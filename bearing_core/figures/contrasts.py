"""A cluster's spectrum over another's, small enough for its card."""

import numpy as np

from bearing_core.analysis.explain.contrasts import NOTICEABLE_DB, Contrast
from bearing_core.arrays import Floats
from bearing_core.figures.style import NEUTRAL, colour

WIDTH, HEIGHT, _FLOOR = 290, 92, 76
_FEWEST_DB, _MOST_DB = 20.0, 60.0


def contrast_svg(contrast: Contrast, slot: int) -> str:
    """The two spectra as SVG, in colours that suit either theme. It holds no text of the user's."""
    levels = np.r_[contrast.own_db, contrast.other_db]
    top, depth = levels.max(), np.clip(np.ptp(levels), _FEWEST_DB, _MOST_DB)
    across = (np.arange(len(contrast.own_db)) + 0.5) * WIDTH / len(contrast.own_db)

    def points(decibels: Floats) -> list[str]:
        down = 4 + (_FLOOR - 6) * np.minimum((top - decibels) / depth, 1)
        return [f"{x:.1f},{y:.1f}" for x, y in zip(across, down, strict=True)]

    own, other, ink = points(contrast.own_db), points(contrast.other_db), colour(slot)
    left, right = (WIDTH * hertz / contrast.top_hz for hertz in contrast.band_hz)
    band = f'<path d="M{left:.1f} {_FLOOR}H{right:.1f}" stroke="{ink}" stroke-width="4"/>'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" fill="none" '
        'stroke-linejoin="round" font-family="sans-serif" font-size="10.5">'
        f'<polygon points="{" ".join(own + other[::-1])}" fill="{ink}" opacity=".18"/>'
        f'<polyline points="{" ".join(other)}" stroke="{NEUTRAL}" stroke-width="1.2"/>'
        f'<polyline points="{" ".join(own)}" stroke="{ink}" stroke-width="1.8"/>'
        f'<path d="M0 {_FLOOR}H{WIDTH}" stroke="{NEUTRAL}" opacity=".5"/>'
        f"{band if abs(contrast.peak_db) >= NOTICEABLE_DB else ''}"
        f'<g fill="{NEUTRAL}" transform="translate(0 {HEIGHT - 2})"><text>0</text>'
        f'<text x="{WIDTH / 2}" text-anchor="middle">grey: {contrast.other}</text>'
        f'<text x="{WIDTH}" text-anchor="end">{contrast.top_hz:,.0f} Hz</text></g></svg>'
    )
