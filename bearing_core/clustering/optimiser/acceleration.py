"""Anderson acceleration, for fits that converge slowly."""

from collections import deque

import numpy as np

from bearing_core.arrays import Floats

DEPTH = 6
LONGEST_STRIDE = 64


class Anderson:
    """Anderson acceleration of x ← g(x): the mix of the last steps with the least residual.

    That mix is drawn to saddles as much as to minima. It then lies behind x, and a stride
    forwards, twice as long each time, takes its place.
    """

    def __init__(self) -> None:
        self._images: deque[Floats] = deque(maxlen=DEPTH)
        self._residuals: deque[Floats] = deque(maxlen=DEPTH)
        self._stride = 1

    def guess(self, x: Floats, image: Floats) -> Floats | None:
        """What to try after `image` = g(x), or None while too few steps are known."""
        residual = image - x
        self._images.append(image)
        self._residuals.append(residual)
        if len(self._images) < 2:
            return None
        changes = residual - np.array(self._residuals)[:-1]
        gram = changes @ changes.T
        gram.flat[:: len(gram) + 1] *= 1 + 1e-8
        gram.flat[:: len(gram) + 1] += np.finfo(float).tiny
        mix = np.linalg.solve(gram, changes @ residual)
        guess = image - mix @ (image - np.array(self._images)[:-1])
        if (guess - x) @ residual > 0:
            return guess
        self._stride = min(2 * self._stride, LONGEST_STRIDE)
        return x + self._stride * residual
