"""Point sets whose right clusters are known."""

import numpy as np


def blobs(centres, size=40, spread=0.03, seed=0):
    centres = np.asarray(centres, float)
    truth = np.repeat(np.arange(len(centres)), size)
    noise = np.random.default_rng(seed).normal(0, spread, (len(truth), centres.shape[1]))
    return centres[truth] + noise, truth


def three_blobs(**options):
    return blobs([(0.1, 0.1), (0.5, 0.9), (0.9, 0.2)], **options)


def nested():
    """Four groups of three tight blobs; the truth numbers the blobs, three to a group."""
    corners = np.array([(0.1, 0.1), (0.9, 0.1), (0.1, 0.9), (0.9, 0.9)])
    offsets = 0.07 * np.array([(0, 1), (-0.87, -0.5), (0.87, -0.5)])
    return blobs((corners[:, None] + offsets).reshape(-1, 2), size=25, spread=0.01)


def two_bars():
    """Long, thin and side by side, so that round clusters cut across them."""
    random = np.random.default_rng(0)
    truth = np.repeat([0, 1], 150)
    return np.column_stack([random.uniform(0, 1, 300), random.normal(0.2 * truth, 0.015)]), truth
