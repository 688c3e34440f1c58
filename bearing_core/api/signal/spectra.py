"""The spectrum and the envelope spectrum of an excerpt, alone or against a reference."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bearing_core.api.signal.query import Query, Span, within_nyquist
from bearing_core.api.signal.recording_details import examined, is_corrected, is_long
from bearing_core.api.signal.references import Reference, reference_for
from bearing_core.api.signal.views import (
    Answer,
    curve,
    demodulated_part,
    rounded,
    velocity_low_hz,
    velocity_unit,
)
from bearing_core.arrays import Floats
from bearing_core.errors import BearingLensError, DataError
from bearing_core.session.project import Project
from bearing_core.signal.decimation import spectrum_points
from bearing_core.signal.envelope import envelope_spectrum
from bearing_core.signal.excerpt import Excerpt
from bearing_core.signal.spectra import amplitude_spectrum, band_sums, centred
from bearing_core.signal.speed import SpeedProfile, resample_by_angle
from bearing_core.signal.velocity import BAND_HZ, velocity_spectrum
from bearing_core.words import counted

_LONGEST_SEGMENT = _MOST_TRACKED = 2**21
_DIFFERENCES, _LINES_A_DIFFERENCE = 400, 3
_DEEPEST_DB = 80


class ScaledExcerpt(NamedTuple):
    """An excerpt, its speed if that is followed, and what its frequencies are multiplied by."""

    excerpt: Excerpt
    profile: SpeedProfile | None
    scale: float


class ScaledSpectrum(NamedTuple):
    """A spectrum on the page's axis."""

    amplitudes: Floats
    step_hz: float
    resolution_hz: float

    @property
    def top_hz(self) -> float:
        return (len(self.amplitudes) - 1) * self.step_hz

    def power(self, edges_hz: Floats) -> Floats:
        sums = band_sums(self.amplitudes.astype(np.float64) ** 2, self.step_hz, edges_hz)
        return sums * self.step_hz / self.resolution_hz


def spectrum(project: Project, query: Query) -> Answer:
    whole = query.excerpt(project)
    own, pace = _scaled(project, query, whole.at_most(_MOST_TRACKED) if query.by_angle else whole)
    low, high = span = within_nyquist(query.range, whole)
    unit, low_hz = velocity_unit(query, whole), velocity_low_hz(whole)
    name, others, problem = _compared(project, query, whole)
    # The lines get finer as the view narrows, in steps that let a spectrum be used again.
    length = 2 ** np.ceil(np.log2(0.8 * query.points * whole.fs / (high - low)))
    shortest = min(each.excerpt.seconds for each in (own, *others))
    resolution = max(whole.fs / min(length, _LONGEST_SEGMENT), 1 / shortest)

    def lines(scaled: ScaledExcerpt) -> ScaledSpectrum:
        excerpt, profile, scale = scaled
        if profile and query.shaft and len(excerpt) <= _MOST_TRACKED:
            samples = resample_by_angle(excerpt.samples, excerpt.fs, profile)
            count = round(excerpt.fs / resolution)
            found = amplitude_spectrum(samples, excerpt.fs, length=count, window=query.taper)
        else:
            found = excerpt.spectrum(resolution, query.taper)
        found = velocity_spectrum(found, unit, low_hz) if unit else found
        amplitudes = found.amplitudes * (excerpt.factor_to(whole.unit) or 1)
        if scaled is own:
            notes.append(counted(found.n_averages, "average"))
            if unit:
                band = f"{low_hz:g}–{rounded(min(BAND_HZ[1], whole.fs / 2))} Hz"
                notes.append(f"{rounded(found.rms(low_hz, BAND_HZ[1]))} mm/s rms, {band}")
        return ScaledSpectrum(amplitudes, scale * found.step_hz, scale * found.resolution_hz)

    notes = [f"Δf {rounded(resolution)} Hz"]
    answer = _answer(query, span, lines, own, name, others)
    if query.by_angle:
        notes.append(f"order-tracked, {_during(own.excerpt)}")
    return answer | {
        "unit": "mm/s" if unit else whole.unit or "",
        "note": " · ".join(notes),
        "pace": pace,
        "versusProblem": problem,
    }


def envelope(project: Project, query: Query) -> Answer:
    part = demodulated_part(query, query.excerpt(project))
    span, band = (within_nyquist(each, part) for each in (query.range, query.band))
    name, others, problem = _compared(project, query, part, top_hz=band[1])
    # Equal lengths give equal noise floors.
    seconds = min(each.seconds for each in (part, *(other.excerpt for other in others)))
    own, pace = _scaled(project, query, part.at_most(round(seconds * part.fs)))
    if query.focus:
        evidence = examined(project, part.recording).verdict.evidence
        if evidence and own.excerpt == Excerpt.of(part.recording, part.row, query.focus):
            own = own._replace(profile=evidence[0].profile)

    def lines(scaled: ScaledExcerpt) -> ScaledSpectrum:
        excerpt, profile, scale = scaled
        count = min(len(excerpt), round(seconds * excerpt.fs))
        found = envelope_spectrum(
            centred(excerpt.resized(count, excerpt.start + count // 2).samples),
            excerpt.fs,
            top_hz=min(span[1] / scale + 2 / seconds, excerpt.fs / 2),
            band_hz=band,
            whitened=query.whitened,
            profile=profile and profile.between(0, count / excerpt.fs),
        )
        return ScaledSpectrum(found.amplitudes, scale * found.step_hz, scale * found.resolution_hz)

    notes = [f"{rounded(band[0], 4)}–{rounded(band[1], 4)} Hz", _during(own.excerpt)]
    notes += ["whitened"] * query.whitened + ["order-tracked"] * query.tracked
    return _answer(query, span, lines, own, name, others) | {
        "unit": "",
        "note": " · ".join(notes),
        "pace": pace,
        "versusProblem": problem,
    }


def _during(excerpt: Excerpt) -> str:
    start, end = excerpt.span_s
    return f"{round(start, 2):g}–{round(end, 2):g} s"


def _scaled(project: Project, query: Query, excerpt: Excerpt) -> tuple[ScaledExcerpt, float]:
    """An excerpt for the page's axis, and its speed over the mean, which orders take out."""
    if not query.tracked:
        return ScaledExcerpt(excerpt, None, 1.0), 1.0
    found = examined(project, excerpt.recording)
    pace, profile = found.pace(excerpt.span_s), found.profile_of(excerpt.span_s)
    if query.shaft:
        return ScaledExcerpt(excerpt, profile, 1 / pace), 1.0
    return ScaledExcerpt(excerpt, profile, 1.0), pace


def _compared(
    project: Project, query: Query, own: Excerpt, top_hz: float = 0.0
) -> tuple[str, list[ScaledExcerpt], str]:
    """The reference's name and members, or else why it cannot be had."""
    if not query.versus:
        return "", [], ""
    try:
        reference = reference_for(project, query.versus, own, top_hz)
        others = _in_orders(project, reference, query.shaft) if query.shaft else None
    except BearingLensError as error:
        return "", [], str(error)
    others = others or [ScaledExcerpt(each, None, 1.0) for each in reference.excerpts]
    median = "" if len(others) == 1 else f" (median of {len(others)})"
    return reference.name + median, others, ""


def _in_orders(project: Project, reference: Reference, shaft_hz: float) -> list[ScaledExcerpt]:
    """The reference's members, with frequencies scaled so that each shaft is at `shaft_hz`."""
    members = []
    for excerpt in reference.excerpts:
        recording, rpm, profile = excerpt.recording, excerpt.recording.rpm, None
        if not is_long(recording):
            found = examined(project, recording)
            rpm = rpm if is_corrected(project, recording) else found.rpm or rpm
            rpm = rpm and rpm * found.pace(excerpt.span_s)
            profile = found.profile_of(excerpt.span_s)
        if rpm:
            members.append(ScaledExcerpt(excerpt, profile, 60 * shaft_hz / rpm))
    if not members:
        raise DataError(f"Not compared in orders: the speed of {reference.name} is not known.")
    return members


def _answer(
    query: Query,
    span: Span,
    lines_of: Callable[[ScaledExcerpt], ScaledSpectrum],
    scaled: ScaledExcerpt,
    name: str,
    members: list[ScaledExcerpt],
) -> Answer:
    own, others = lines_of(scaled), [lines_of(each) for each in members]
    answer = {
        "curve": curve(*spectrum_points(own.amplitudes, own.step_hz, span, query.points)),
        "resolution": own.resolution_hz,
        "span": scaled.excerpt.span_s,
        "versus": None,
    }
    shared = span[0], min(span[1], *(each.top_hz for each in (own, *others)))
    if others and shared[1] > shared[0]:
        median = _median(others, shared)
        answer["versus"] = {
            "name": name,
            "curve": curve(
                *spectrum_points(median.amplitudes, median.step_hz, shared, query.points)
            ),
            "difference": curve(*_difference(own, others, shared)),
        }
    return answer


def _median(spectra: list[ScaledSpectrum], span: Span) -> ScaledSpectrum:
    """The median spectrum within a span, on the first spectrum's points."""
    first = spectra[0]
    amplitudes = np.zeros(min(len(first.amplitudes), int(span[1] / first.step_hz) + 3))
    inside = np.arange(max(0, int(span[0] / first.step_hz) - 1), len(amplitudes))
    aligned = [
        np.interp(inside * first.step_hz / step_hz, np.arange(len(values)), values)
        for values, step_hz, _ in spectra
    ]
    amplitudes[inside] = np.median(aligned, axis=0)
    return first._replace(amplitudes=amplitudes)


def _difference(
    own: ScaledSpectrum, others: list[ScaledSpectrum], span: Span
) -> tuple[Floats, Floats]:
    """The difference in dB, in bands a few lines wide: single lines of noise differ by chance."""
    count = np.clip((span[1] - span[0]) / own.resolution_hz / _LINES_A_DIFFERENCE, 8, _DIFFERENCES)
    edges = np.linspace(*span, int(count) + 1)
    ours, theirs = own.power(edges), np.median([each.power(edges) for each in others], axis=0)
    floor = 10 ** (-_DEEPEST_DB / 10) * max(ours.max(), theirs.max()) or 1.0
    return (edges[1:] + edges[:-1]) / 2, 10 * np.log10(ours.clip(floor) / theirs.clip(floor))
