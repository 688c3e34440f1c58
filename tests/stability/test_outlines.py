"""The outline of a cluster's cells, on made-up shapes."""

import cv2
import numpy as np
import pytest

from bearing_core.stability.canvas import Canvas
from bearing_core.stability.outlines import trace

RADIUS, HOLLOW = 40, 28


def outlined_share(mouth, degrees):
    """Of a disc with a round hollow, open between two tips that are `mouth` pixels apart."""
    y, x = np.indices((120, 120)) - 60
    radii, angle = np.hypot(x, y), np.radians(degrees)
    cells = (radii <= RADIUS) & (radii > HOLLOW)
    from_tips = np.abs(radii - (RADIUS + HOLLOW) / 2)
    along, across = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
    cells &= (along < 0) | (np.abs(across) >= mouth / 2 + from_tips)
    pixels = np.argwhere(cells)
    canvas = Canvas(pixels[:, ::-1].astype(float), pixels, np.zeros(2), 1.0, cells.shape, 5.0)
    outline = trace(canvas, cells, np.arange(len(pixels))).outline
    return cv2.contourArea(outline.astype(np.float32)) / (np.pi * RADIUS**2)


# At a slant, thickening the edge joins the tips by a corner only, which thinning would part again.
@pytest.mark.parametrize("degrees", [36, 45, 54])
def test_a_bay_with_a_narrow_mouth_stays_inside_the_outline(degrees):
    """If it opened in some subsets and not in others, a stable cluster would seem to shift."""
    assert outlined_share(1.5, degrees) == pytest.approx(1, abs=0.05)


def test_a_bay_with_a_wide_mouth_is_followed():
    assert outlined_share(10, 45) == pytest.approx(1 - (HOLLOW / RADIUS) ** 2, abs=0.07)
