import numpy as np
import pytest

from bearing_core.errors import DataError
from bearing_core.stability.fourier import (
    anchored_score,
    curve_of,
    descriptors_of,
    series_of,
    shape_score,
)

SQUARE = np.array([[1.0, 0], [0, 1], [-1, 0], [0, -1]])
HOOK = np.array([[0.0, 0], [4, 0], [4, 1], [1, 1], [1, 3], [0, 2]])


def circle(radius=1.0):
    turn = np.linspace(0, 2 * np.pi, 720, endpoint=False)
    return radius * np.column_stack([np.cos(turn), np.sin(turn)])


def test_a_square_has_the_descriptors_of_two_triangle_waves():
    k = np.arange(1, 16)
    np.testing.assert_allclose(descriptors_of(series_of(SQUARE, 15)), 2 * (k % 2) / k**2, atol=1e-9)


def test_the_series_is_the_fft_of_the_outline_walked_at_constant_speed():
    corners = np.append(HOOK @ [1, 1j], 0)
    walked = np.append(0, np.cumsum(np.abs(np.diff(corners))))
    samples = np.interp(np.linspace(0, walked[-1], 2**14, endpoint=False), walked, corners)
    expected = np.fft.fft(samples, norm="forward")[np.arange(-15, 16)]
    np.testing.assert_allclose(series_of(HOOK, 15), expected, atol=1e-6)


def test_start_direction_and_repeated_points_do_not_matter():
    other = np.repeat(np.roll(HOOK, 2, axis=0)[::-1], 3, axis=0)
    assert anchored_score(series_of(HOOK, 15), series_of(other, 15)) > 0.999


@pytest.mark.parametrize(
    ("other", "score"),
    [(circle(0.7), 0.7), (circle() + np.array([0.3, 0.4]), 0.5), (circle() + 5, 0)],
)
def test_the_anchored_score_sees_size_and_place_and_the_shape_score_does_not(other, score):
    pair = series_of(circle(), 15), series_of(other, 15)
    assert anchored_score(*pair) == pytest.approx(score, abs=1e-3)
    assert shape_score(*pair) == pytest.approx(1)


def test_one_harmonic_of_a_square_is_a_circle():
    np.testing.assert_allclose(np.hypot(*curve_of(series_of(SQUARE, 15), 1).T), 8 / np.pi**2)


def test_a_flat_outline_has_descriptors_and_a_spot_is_refused():
    assert np.isfinite(descriptors_of(series_of(SQUARE[::2], 15))).all()
    with pytest.raises(DataError):
        series_of(np.ones((5, 2)), 15)
