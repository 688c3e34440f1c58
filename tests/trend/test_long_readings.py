from dataclasses import replace

import numpy as np
import pytest

from bearing_core.recordings import Channel, Recording
from bearing_core.recordings.samples import Seekable
from bearing_core.trend import indicators


class Watched(Seekable):
    def __init__(self, samples):
        self.samples, self.longest = samples, 0

    def __call__(self):
        return self.between(0, self.samples.shape[1])

    def between(self, start, stop):
        self.longest = max(self.longest, stop - start)
        return self.samples[:, start:stop]


def test_a_long_reading_is_measured_in_pieces_and_gives_the_levels_of_the_whole(monkeypatch):
    fs, time = 4000, np.arange(600_001) / 4000
    signal = 2 * np.sin(2 * np.pi * 25 * time) + np.random.default_rng(0).normal(size=len(time))
    recording = Recording.from_samples("a", signal, channels=[Channel("x", "g")], fs=fs, rpm=1500)
    whole = indicators.measure_indicators(recording)
    monkeypatch.setattr(indicators, "PIECE_VALUES", 2**17)
    load = Watched(recording.samples)
    pieces = indicators.measure_indicators(replace(recording, load=load))
    assert load.longest <= len(time) / 4
    assert pieces.levels[0, indicators.ONCE_A_TURN] == pytest.approx(20 * np.log10(2), abs=0.1)
    np.testing.assert_allclose(pieces.levels, whole.levels, atol=1.5)
