"""One recording's verdict, and the envelope spectrum behind it."""

import streamlit as st

from bearing_core.diagnosis import Evidence, Verdict
from bearing_core.figures.diagnosis import band_figure, envelope_figure, orders_figure, other_marks
from bearing_core.recordings import Recording
from bearing_core.workflows import diagnoses
from pages.views import frame, signal_link
from pages.views.text import plain

STRENGTH_HELP = "As a multiple of what it takes to report damage. Below 1, none is reported."


def measurement_words(verdict: Verdict) -> str:
    return ", ".join(verdict.quality.flaws).replace("-", " ").capitalize()


def show(recording: Recording, judged: Verdict) -> None:
    """A verdict's words and charts. It holds no spectra, so they are computed again."""
    st.caption(plain(judged.reading))
    for advice in judged.quality.advice(recording.channel_names):
        st.warning(plain(advice), icon=":material/sensors_off:")
    if judged.rotor_faults and judged.vibration:
        figure, channel = orders_figure(judged.vibration)
        frame.chart(figure, of=recording, key="orders")
        velocity = {"axis": "orders", "quantity": "velocity"}
        signal_link.button(recording, "Open the spectrum on Signal", channel=channel, **velocity)
    if judged.damaged or not judged.rotor_faults:
        _envelope(recording, judged)


def _envelope(recording: Recording, judged: Verdict) -> None:
    verdict = diagnoses.with_spectra(recording) if judged.evidence else judged
    if not (verdict.evidence and verdict.span_s and recording.fs):
        return

    def title(place: int) -> str:
        each = verdict.evidence[place]
        words = each.title if each.fault == "other" else f"{each.title} {each.strength:.1f}"
        return f":material/warning: **{words}**" if each.strength >= 1 and judged.damaged else words

    place = len(verdict.evidence) > 1 and st.pills(
        "Evidence for each part",
        range(len(verdict.evidence)),
        default=0,
        required=True,
        format_func=title,
        help=STRENGTH_HELP,
        key=f"part-{recording.digest}-{verdict.fault}-{len(verdict.evidence)}",
    )
    evidence = verdict.evidence[place or 0]
    frame.chart(
        envelope_figure(evidence, 260, other_marks(recording, verdict)),
        of=recording,
        key="envelope",
    )
    band_hz, channel = evidence.spectrum.band_hz, recording.channel_names[evidence.channel]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(_source(recording, verdict, evidence))
        signal_link.button(recording, channel=channel, band_hz=band_hz, time_s=verdict.span_s)
    samples = recording.between(*(round(time * recording.fs) for time in verdict.span_s))
    frame.chart(
        band_figure(samples[evidence.channel], recording.fs, band_hz), of=recording, key="band"
    )


def _source(recording: Recording, verdict: Verdict, evidence: Evidence) -> str:
    (low, high), (start, stop) = evidence.spectrum.band_hz, verdict.span_s or (0, 0)
    whitened = ", whitened" if evidence.spectrum.whitened else ""
    speed = "not known"
    if verdict.rpm:
        basis = "from the tachometer" if recording.tachometer else "from the signal"
        speed = f"{verdict.rpm:,.0f} rpm, {basis if verdict.speed_confirmed else 'not confirmed'}"
    return (
        f"Band used: **{low:,.0f}–{high:,.0f} Hz**{whitened}, of "
        f"{plain(recording.channel_names[evidence.channel])}, {start:,.1f}–{stop:,.1f} s. "
        f"Shaft speed: {speed}."
    )
