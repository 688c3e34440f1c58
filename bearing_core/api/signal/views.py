"""The waveform, spectrogram, kurtogram and sound of an excerpt."""

from typing import Any

import numpy as np

from bearing_core.api.encoding import packed, shades
from bearing_core.api.signal.query import Query, within_nyquist
from bearing_core.arrays import Floats
from bearing_core.signal.decimation import peak_preserving
from bearing_core.signal.excerpt import FEWEST_SAMPLES, Excerpt
from bearing_core.signal.kurtogram import kurtogram
from bearing_core.signal.sound import sound_of
from bearing_core.signal.spectra import spectrogram
from bearing_core.signal.velocity import (
    has_velocity,
    velocity_band,
    velocity_gain,
    velocity_waveform,
)

Answer = dict[str, Any]

_CELLS = (360, 200)
_MOST_FRAME_SAMPLES = 2**17
_FEWEST_DB, _MOST_DB = 30.0, 70.0
_SOUND_SECONDS = 15
_MOST_DEMODULATED = 2**19
_VELOCITY_PIECE = 2**21


def curve(x: Floats, y: Floats) -> Answer:
    start = float(x[0]) if len(x) else 0.0
    return {"start": start, "x": packed(x - start, "float32"), "y": packed(y, "float32")}


def rounded(value: float, digits: int = 3) -> str:
    """A number in so many significant digits, with thousands separated."""
    return f"{float(f'{value:.{digits}g}'):,.10g}"


def velocity_unit(query: Query, excerpt: Excerpt) -> str | None:
    """The channel's unit, if velocity is wanted and can be had from it."""
    return excerpt.unit if query.velocity and has_velocity(excerpt.unit) else None


def velocity_low_hz(excerpt: Excerpt) -> float:
    return velocity_band(excerpt.recording.rpm)[0]


def demodulated_part(query: Query, excerpt: Excerpt) -> Excerpt:
    """The part for the envelope and the kurtogram: that in view, made long enough for lines.

    With all in view it is what the diagnosis used, so that the page shows the same evidence.
    """
    recording = excerpt.recording
    if query.focus and len(excerpt) == recording.n_samples:
        return Excerpt.of(recording, excerpt.row, query.focus).at_most(4 * _MOST_DEMODULATED)
    seconds = max(1.0, 20 * 60 / recording.rpm) if recording.rpm else 1.0
    return excerpt.resized(min(max(len(excerpt), round(seconds * excerpt.fs)), _MOST_DEMODULATED))


def waveform(query: Query, excerpt: Excerpt) -> Answer:
    unit = velocity_unit(query, excerpt)
    samples = _velocity(excerpt, unit) if unit else excerpt.samples
    shown = peak_preserving(samples, query.points)
    times = (excerpt.start + shown) / (excerpt.recording.fs or 1)
    values = np.where(np.isfinite(samples[shown]), samples[shown], np.nan)
    note = "only a gap"
    if not np.isnan(values).all():
        mean, rms = _mean_and_rms(samples)
        note = f"rms {rounded(rms)} · peak {rounded(np.nanmax(np.abs(values - mean)))}"
    return {
        "curve": curve(times, values),
        "unit": "mm/s" if unit else excerpt.unit or "",
        "note": f"{note} · above {velocity_low_hz(excerpt):g} Hz" if unit else note,
    }


def _mean_and_rms(samples: Floats) -> tuple[float, float]:
    """The mean, and the rms about it, in blocks so that a long signal is not copied."""
    counts, means, variances = [], [], []
    for start in range(0, len(samples), 2**16):
        block = samples[start : start + 2**16]
        if len(block := block if np.isfinite(block).all() else block[np.isfinite(block)]):
            counts.append(len(block))
            means.append(block.mean(dtype=np.float64))
            variances.append(block.var())
    mean = float(np.average(means, weights=counts))
    return mean, float(
        np.sqrt(np.average(variances + (np.array(means) - mean) ** 2, weights=counts))
    )


def _velocity(excerpt: Excerpt, unit: str) -> Floats:
    """The velocity in mm/s, in pieces that overlap enough for the filter to settle."""
    low_hz, velocity = velocity_low_hz(excerpt), np.empty(len(excerpt), np.float32)
    margin = round(4 * excerpt.fs / low_hz)
    for start in range(excerpt.start, excerpt.stop, _VELOCITY_PIECE):
        stop, first = min(start + _VELOCITY_PIECE, excerpt.stop), max(0, start - margin)
        last = min(stop + margin, excerpt.recording.n_samples)
        wider = Excerpt(excerpt.recording, excerpt.row, first, last)
        piece = velocity_waveform(wider.samples, excerpt.fs, unit, low_hz)
        velocity[start - excerpt.start : stop - excerpt.start] = piece[start - first : stop - first]
    return velocity


def spectrogram_of(query: Query, excerpt: Excerpt) -> Answer:
    low, high = within_nyquist(query.range, excerpt)
    # Frames as long as give the cells the same shape in time as in frequency.
    balanced = np.sqrt(2 * len(excerpt) * excerpt.fs / (high - low))
    filling = 2 * _CELLS[1] * excerpt.fs / (high - low)
    length = min(balanced, filling, len(excerpt) / 4, _MOST_FRAME_SAMPLES)
    length = max(FEWEST_SAMPLES // 2, 2 ** round(np.log2(length)))
    found = spectrogram(
        excerpt.samples, excerpt.fs, length=length, span_hz=(low, high), shape=_CELLS
    )
    amplitudes = found.amplitudes
    if unit := velocity_unit(query, excerpt):
        edges = np.linspace(*found.span_hz, amplitudes.shape[1] + 1)
        middles = (edges[1:] + edges[:-1]) / 2
        amplitudes = amplitudes * velocity_gain(middles, unit, velocity_low_hz(excerpt))
    levels = 20 * np.log10(np.maximum(amplitudes, 1e-30))
    top = max(levels.max(), -300.0)
    depth = np.clip(top - np.percentile(levels, 10), _FEWEST_DB, _MOST_DB)
    return {
        "shades": shades(np.clip(1 + (levels - top) / depth, 0, 1)),
        "shape": levels.shape,
        "time": np.add(found.span_s, excerpt.span_s[0]),
        "range": found.span_hz,
        "note": f"the top {depth:.0f} dB",
    }


def kurtogram_of(query: Query, excerpt: Excerpt) -> Answer:
    part = demodulated_part(query, excerpt).at_most(_MOST_DEMODULATED)
    return {"levels": [level.round(2) for level in kurtogram(part.samples)]}


def sound(query: Query, excerpt: Excerpt) -> Answer:
    """The first piece of the excerpt. The page asks for the next while it plays."""
    count = len(excerpt) // -(-len(excerpt) // round(_SOUND_SECONDS * excerpt.fs))
    whole = len(excerpt) - count < FEWEST_SAMPLES
    piece = excerpt if whole else excerpt.resized(count, excerpt.start + count // 2)
    heard = sound_of(piece.samples, piece.fs, band_hz=query.band, most_gain=query.gain)
    return {
        "samples": packed(heard.samples, "float32"),
        "rate": heard.rate,
        "gain": heard.gain,
        "time": piece.span_s,
        "last": whole,
    }
