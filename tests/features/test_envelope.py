import numpy as np
import pytest
from scipy.signal import hilbert

from bearing_core.signal.envelope import POINTS_PER_LINE, demodulate, envelope_spectrum
from bearing_core.signal.lines import Lines, above_leakage
from bearing_core.signal.speed import SpeedProfile

FS = 12_000
TIME = np.arange(2 * FS) / FS
NOISE = np.random.default_rng(0).standard_normal(len(TIME))


def tone(hz):
    return np.cos(2 * np.pi * hz * TIME)


def at(spectrum, hz):
    return spectrum.amplitudes[round(hz / spectrum.step_hz)]


@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
def test_a_modulated_tone_gives_the_closed_form_in_any_unit(unit):
    m = 0.4
    spectrum = envelope_spectrum(unit * (1 + m * tone(90)) * tone(3000), FS, top_hz=400)
    assert at(spectrum, 90) == pytest.approx(2 * m / (1 + m**2 / 2), rel=1e-3)
    assert at(spectrum, 180) == pytest.approx(m**2 / 2 / (1 + m**2 / 2), rel=1e-3)
    assert at(spectrum, 135) < 1e-4


def test_it_agrees_with_scipys_hilbert_transform():
    power = np.abs(hilbert(NOISE - NOISE.mean())) ** 2
    taper = np.hanning(len(power) + 1)[:-1]
    expected = 2 * np.abs(np.fft.rfft((power / power.mean() - 1) * taper)) / taper.sum()
    found = envelope_spectrum(NOISE, FS, top_hz=400).amplitudes[::POINTS_PER_LINE]
    np.testing.assert_allclose(found[6:], expected[6 : len(found)], atol=1e-3)


def test_a_band_hears_only_its_own_modulation():
    signal = (1 + tone(50) / 2) * tone(1000) + (1 + tone(80) / 2) * tone(4000)
    spectrum = envelope_spectrum(signal, FS, top_hz=400, band_hz=(3000, 6000))
    assert at(spectrum, 80) > 1000 * at(spectrum, 50)


def demodulated(signal):
    return demodulate([signal], FS, top_hz=600, shaft_hz=25)


def test_the_heights_of_noise_follow_the_stated_law():
    heights = demodulated(NOISE).envelopes.spectra().heights
    for height in (1, 1.5, 2):
        assert np.mean(heights > height) == pytest.approx(2 ** -(height**2), abs=0.03)


def test_the_depth_of_noise_is_as_its_bandwidth_predicts():
    found = demodulated(NOISE)
    medians = np.median(found.envelopes.spectra().amplitudes[:, :900], axis=1)
    np.testing.assert_allclose(medians, found.noise_depths, rtol=0.2)


def test_whitening_silences_the_beat_of_two_tones():
    signal = NOISE + 3 * tone(2000) + 3 * tone(2090)
    assert at(envelope_spectrum(signal, FS, top_hz=400), 90) > 0.8
    assert at(envelope_spectrum(signal, FS, top_hz=400, whitened=True), 90) < 0.05


def test_one_band_gives_the_picture_that_the_search_saw():
    found = demodulated(NOISE * (2 + tone(90)))
    profile = SpeedProfile(np.array([0, 1.0, 2]), np.array([0, 24.0, 50]))
    spectra = found.envelopes.spectra(profile).amplitudes
    for (_, band_hz, whitened), seen in zip(found.sources, spectra, strict=True):
        alone = envelope_spectrum(
            NOISE * (2 + tone(90)),
            FS,
            top_hz=600,
            band_hz=band_hz,
            whitened=whitened,
            profile=profile,
        )
        np.testing.assert_allclose(alone.amplitudes, seen, atol=1e-5)


def test_a_strong_tone_is_one_line_at_its_exact_frequency():
    spectra = demodulated(NOISE + 300 * tone(29.3)).signals.spectra()
    lines = Lines.of(spectra, np.maximum(above_leakage(spectra), 5))
    assert lines.frequencies == pytest.approx([29.3], abs=0.01)


def test_silence_has_no_lines():
    assert not demodulated(0 * TIME).envelopes.spectra().heights.any()
