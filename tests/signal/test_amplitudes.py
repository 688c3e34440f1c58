"""Spectra, velocity and the kurtogram against closed forms and SciPy."""

import numpy as np
import pytest
from scipy import signal as scipy_signal

from bearing_core.signal.decimation import peak_preserving, spectrum_points
from bearing_core.signal.kurtogram import DIVISIONS, kurtogram
from bearing_core.signal.spectra import amplitude_spectrum, spectrogram
from bearing_core.signal.velocity import BAND_HZ, has_velocity, velocity_spectrum, velocity_waveform

FS = 12_000.0
TIME = np.arange(48_000) / FS


def tone(hertz, time=TIME):
    return np.cos(2 * np.pi * hertz * time + 0.7)


def noise(size=48_000):
    return np.random.default_rng(0).standard_normal(size)


@pytest.mark.parametrize("window", ["hann", "flat-top", "rectangular"])
@pytest.mark.parametrize("length", [1000, 4096, None])
def test_a_tone_of_1_g_reads_1_g_at_any_zoom_and_window(window, length):
    for hertz in np.random.default_rng(1).uniform(900, 5000, 6):
        spectrum = amplitude_spectrum(5 + tone(hertz), FS, length=length, window=window)
        for span in ((0, FS / 2), (hertz - 300, hertz + 100), (hertz - 20, hertz + 20)):
            x, y = spectrum_points(spectrum.amplitudes, spectrum.step_hz, span, 200)
            assert y.max() == pytest.approx(1, abs=0.004)
            share = 0.5 if window == "flat-top" else 0.02
            assert x[y.argmax()] == pytest.approx(hertz, abs=share * spectrum.resolution_hz)


def test_a_long_signal_reads_the_same():
    spectrum = amplitude_spectrum(tone(1234.56, np.arange(2**22 + 5) / FS), FS, length=4096)
    _, amplitudes = spectrum_points(spectrum.amplitudes, spectrum.step_hz, (0, FS / 2))
    assert amplitudes.max() == pytest.approx(1, abs=0.004)


def test_the_average_is_welchs():
    samples = noise(8192)
    ours = amplitude_spectrum(samples, FS, length=1024)
    _, power = scipy_signal.welch(samples, FS, nperseg=1024, nfft=4096, scaling="spectrum")
    assert ours.amplitudes[1:-1] == pytest.approx(np.sqrt(2 * power[1:-1]), rel=1e-3)
    assert ours.rms(0, FS / 2) == pytest.approx(samples.std(), rel=0.02)


@pytest.mark.parametrize("length", [2048, None])
def test_a_gap_leaves_the_amplitude_as_it_is(length):
    samples = tone(1000.3)
    samples[20_000:26_000] = np.nan
    spectrum = amplitude_spectrum(samples, FS, length=length)
    _, amplitudes = spectrum_points(spectrum.amplitudes, spectrum.step_hz, (0, FS / 2))
    assert amplitudes.max() == pytest.approx(1, abs=0.005)


def test_thinning_keeps_every_extreme_and_shows_gaps():
    samples = noise(100_003)
    samples[[17, 50_000, 100_002]], samples[50_001] = (9, -8, 7), np.nan
    shown = peak_preserving(samples, 300)
    assert {17, 50_000, 50_001, 100_002} <= set(shown)
    assert len(shown) <= 302


def test_a_spectrogram_keeps_a_short_burst_at_its_time_and_level():
    samples = np.where(abs(TIME - 2.5) < 0.025, tone(3010), 0)
    found = spectrogram(samples, FS, length=256, span_hz=(0, FS / 2), shape=(20, 30))
    column, row = np.unravel_index(found.amplitudes.argmax(), (20, 30))
    assert found.amplitudes.max() == pytest.approx(1, abs=0.04)
    assert np.interp(column + 0.5, (0, 20), found.span_s) == pytest.approx(2.5, abs=0.11)
    assert np.interp(row + 0.5, (0, 30), found.span_hz) == pytest.approx(3010, abs=120)


@pytest.mark.parametrize(("unit", "size"), [("g", 1), ("m/s²", 9.80665), ("mm/s", 31.215)])
def test_1_g_at_50_hz_is_22_mm_s(unit, size):
    outside = 3 + 2 * tone(2) + tone(3000)
    spectrum = amplitude_spectrum(size * (tone(50) + outside), FS, length=round(2 * FS))
    assert velocity_spectrum(spectrum, unit).rms(*BAND_HZ) == pytest.approx(22.07, rel=0.002)


def test_volts_give_no_velocity():
    assert not has_velocity("V")
    assert not has_velocity(None)


def test_the_velocity_waveform_is_the_integral():
    exact = 9806.65 / (2 * np.pi * 47.3) * np.sin(2 * np.pi * 47.3 * TIME + 0.7)
    found = velocity_waveform(1 + tone(47.3), FS, "g")
    assert found[2400:-2400] == pytest.approx(exact[2400:-2400], abs=0.01 * exact.max())


def test_the_kurtogram_is_0_for_noise_and_minus_1_for_a_tone_and_finds_a_resonance():
    assert np.concatenate(kurtogram(noise())[:6]) == pytest.approx(0, abs=0.15)
    assert kurtogram(tone(1000.4) + 1e-3 * noise())[3][0] == pytest.approx(-1, abs=0.01)
    since = TIME % 0.05
    levels = kurtogram(noise() + 8 * np.exp(-600 * since) * np.sin(2 * np.pi * 4100 * since))
    level = int(np.argmax([each.max() for each in levels]))
    assert levels[level].argmax() == int(4100 / (FS / 2) * DIVISIONS[level])
