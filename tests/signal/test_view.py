"""What the Signal page is sent, against closed forms."""

import base64
import json
from dataclasses import replace

import msgspec
import numpy as np
import pytest

from bearing_core.analysis import Settings
from bearing_core.analysis.explain.contrasts import contrast_of
from bearing_core.analysis.explain.typical_members import typical_members
from bearing_core.analysis.names import pooled
from bearing_core.api.downloads import Downloads
from bearing_core.api.encoding import to_json
from bearing_core.api.signal.actions import ACTIONS
from bearing_core.bearings import OtherFrequency
from bearing_core.datasets.simulator import ORDERS, simulate_recording
from bearing_core.diagnosis import verdict_on
from bearing_core.errors import DataError
from bearing_core.recordings import Channel, Recording
from bearing_core.recordings.speed.measured import Tachometer
from bearing_core.session.view import View
from harness.sessions import use

FS = 8000.0
TIME = np.arange(32_000) / FS
PNG = "data:image/png;base64,c3RhbmRzIGZvciBvbmU="


def made(name, samples, unit="g", **metadata):
    metadata = {"fs": FS, "rpm": 1500.0, **metadata}
    return Recording.from_samples(name, samples, channels=[Channel("x", unit)], **metadata)


def tone(hertz, time=TIME):
    return np.sin(2 * np.pi * hertz * time)


def noise(seed):
    return np.random.default_rng(seed).standard_normal(len(TIME))


def ask(project, action, recording="a", **request):
    def unpacked(value):
        if "dtype" in value:
            return np.frombuffer(base64.b64decode(value["bytes"]), value["dtype"])
        return (
            (value["start"] + value["x"].astype(float), value["y"]) if "start" in value else value
        )

    answer = ACTIONS[action](project, {"recording": recording, **request})
    return json.loads(to_json(answer), object_hook=unpacked)


def top(curve):
    x, y = curve
    return x[np.nanargmax(y)], np.nanmax(y)


@pytest.mark.parametrize("taper", ["hann", "flat-top", "rectangular"])
def test_a_tone_of_1_g_reads_1_g_at_any_zoom(session, taper):
    project = use(session, [made("a", tone(1234.56))])
    for time in (None, (1, 3.3), (2, 2.05)):
        for span in (None, (1000, 1500), (1230, 1240)):
            spectrum = ask(project, "spectrum", time=time, range=span, taper=taper)
            assert top(spectrum["curve"])[1] == pytest.approx(1, abs=0.005)
        assert top(ask(project, "waveform", time=time)["curve"])[1] == pytest.approx(1, abs=0.005)


def test_velocity_reads_the_same_in_the_waveform_the_spectrum_and_the_words(session):
    project = use(session, [made("a", 9.80665 * tone(50), "m/s²"), made("v", tone(50), "V")])
    spectrum = ask(project, "spectrum", velocity=True, range=(0, 1000))
    assert top(spectrum["curve"]) == pytest.approx((50, 31.215), rel=0.003)
    assert "22.1 mm/s rms, 10–1,000 Hz" in spectrum["note"]
    assert ask(project, "waveform", velocity=True, time=(1, 2))["note"].startswith(
        "rms 22.1 · peak 31.2"
    )
    assert ask(project, "spectrum", "v", velocity=True)["unit"] == "V"


def test_one_sample_of_a_long_recording_shows_at_every_zoom(session):
    samples = np.zeros(2**21 + 99)
    samples[2_000_001] = 7
    project = use(session, [made("a", samples)])
    for time in (None, (200, 260), (250, 250.01)):
        found = top(ask(project, "waveform", time=time)["curve"])
        assert found == pytest.approx((2_000_001 / FS, 7), abs=2e-5)


def test_the_envelope_reads_the_modulation_of_its_own_band(session):
    """(1 + m cos)² has a line of 2m over a mean of 1 + m²/2."""
    modulated = (1 + 0.2 * tone(37.3)) * tone(1000) + (1 + 0.5 * tone(91.7)) * tone(3000)
    project = use(session, [made("a", modulated)])
    for band, hertz, m in (((500, 1500), 37.3, 0.2), ((2500, 3500), 91.7, 0.5)):
        found = top(ask(project, "envelope", band=band, range=(0, 300))["curve"])
        assert found == pytest.approx((hertz, 2 * m / (1 + m**2 / 2)), rel=0.005)


def test_it_opens_on_the_very_evidence_of_the_diagnosis(session):
    belt = (OtherFrequency("belt", 0.3),)
    recording = replace(simulate_recording(["outer"], seconds=2), name="a", other_frequencies=belt)
    project, wanted = use(session, [recording]), verdict_on(recording).evidence[0]
    [found] = ask(project, "verdict")["evidence"]
    view = {name: found[name] for name in ("channel", "band", "whitened")}
    hertz, depth = top(
        ask(project, "envelope", focus=found["span"], range=(50, 60), **view)["curve"]
    )
    near = abs(wanted.spectrum.frequencies - hertz) < 1
    assert (
        hertz == pytest.approx(found["hz"], rel=0.005) == pytest.approx(10 * ORDERS.outer, rel=0.01)
    )
    assert depth == pytest.approx(wanted.spectrum.amplitudes[near].max(), rel=0.05)
    marks = {each["name"]: each["order"] for each in ask(project, "about")["known"]}
    assert marks.keys() == {"BPFO", "BPFI", "2 × BSF", "BSF", "FTF", "belt"}
    assert (marks["BSF"], marks["belt"]) == (ORDERS.ball / 2, 0.3)


def test_a_run_up_is_shown_and_its_orders_are_sharp(session):
    turns = 20 * TIME + 1.25 * TIME**2
    pulses = np.interp(np.arange(101), turns, TIME)
    tachometer = Tachometer("tach", "pulse times", pulses, np.arange(101.0), per_turn=1)
    project = use(session, [made("a", tone(7, turns), rpm=None, tachometer=tachometer)])
    _, rpm = ask(project, "verdict")["profile"]
    assert (rpm[0], rpm[-1]) == pytest.approx((1200, 1800), rel=0.01)
    assert top(ask(project, "spectrum", tracked=True, range=(0, 300))["curve"])[1] < 0.3
    for time in (None, (3, 3.8)):
        tracked = ask(project, "spectrum", tracked=True, shaft=25, range=(0, 300), time=time)
        assert top(tracked["curve"]) == pytest.approx((7 * 25, 1), rel=0.01)


def test_a_comparison_converts_units_and_rates_and_gives_the_difference(session):
    other = made("b", 9.80665 * tone(500, np.arange(20_000) / 16_000), "m/s²", fs=16_000.0)
    project = use(session, [made("a", 2 * tone(500)), other, made("v", tone(500), "V")])
    versus = ask(project, "spectrum", versus="recording:b", range=(400, 600))["versus"]
    assert top(versus["curve"]) == pytest.approx((500, 1), rel=0.005)
    assert np.interp(500, *versus["difference"]) == pytest.approx(6.02, abs=0.1)
    for key, cause in (
        ("recording:v", "unit"),
        ("recording:gone", "no recording"),
        ("x", "not here"),
    ):
        refused = ask(project, "spectrum", versus=key)
        assert refused["versus"] is None and cause in refused["versusProblem"]


def test_in_orders_another_speed_lines_up(session):
    project = use(session, [made("a", tone(100)), made("b", tone(120), rpm=1800.0)])
    ask(project, "speed", "b", rpm=1800)
    versus = ask(project, "spectrum", versus="recording:b", shaft=25, range=(0, 200))["versus"]
    assert top(versus["curve"]) == pytest.approx((100, 1), rel=0.005)


@pytest.fixture
def two_states(session):
    """The worn ones have ten times the amplitude from 2,000 to 2,500 Hz."""
    gain = np.where(abs(np.fft.rfftfreq(len(TIME), 1 / FS) - 2250) < 250, 10, 1)
    worn = [np.fft.irfft(np.fft.rfft(noise(seed)) * gain) for seed in range(3)]
    recordings = [made(f"worn {i}", each, label="worn") for i, each in enumerate(worn)]
    recordings += [made(f"good {i}", noise(9 + i), label="healthy") for i in range(3)]
    return use(session, recordings, Settings(n_clusters=2))


def test_the_medians_of_healthy_and_of_a_cluster(two_states):
    sound = two_states.tuning.settled().analysis.labels[-1]
    assert [key for key, _ in ask(two_states, "groups")["groups"]] == [
        "healthy",
        "cluster:0",
        "cluster:1",
    ]
    for key in ("healthy", f"cluster:{sound}"):
        versus = ask(two_states, "spectrum", "worn 0", versus=key)["versus"]
        hertz, decibels = versus["difference"]
        assert "median of 3" in versus["name"]
        assert decibels[abs(hertz - 2250) < 200].mean() == pytest.approx(20, abs=0.6)
        assert decibels[hertz < 1900].mean() == pytest.approx(0, abs=0.4)


def test_a_card_says_how_much_and_where(two_states):
    analysis = two_states.tuning.settled().analysis
    worn, sound = (
        contrast_of(analysis, analysis.labels[row], two_states.recordings) for row in (0, -1)
    )
    assert (worn.peak_db, sound.peak_db) == pytest.approx((20, -20), abs=1.5)
    assert worn.reading.endswith("dB above healthy, at 2,000–2,500 Hz.")
    assert sound.reading.endswith("dB below the other clusters, at 2,000–2,500 Hz.")
    assert worn.example.recording.label == "worn"
    assert contrast_of(analysis, 0, {}) is None


def test_a_stray_window_does_not_stand_for_a_cluster(two_states):
    table = two_states.tuning.settled().analysis.space.table
    inside = (table.windows["label"] == "worn").to_numpy(copy=True)
    inside[-1] = True
    members = typical_members(table, inside, two_states.recordings)
    assert {each.recording.name for each in members} == {"worn 0", "worn 1", "worn 2"}


def test_the_reports_example_is_no_recording_that_gave_one_window_of_144():
    found = [verdict_on(simulate_recording(["outer"], seed=seed)) for seed in range(3)]
    verdicts = dict(
        zip(("weak", "stray", "strong"), sorted(found, key=lambda each: each.strength), strict=True)
    )
    verdict, searched = pooled({"weak": 72, "strong": 71, "stray": 1}, verdicts)
    assert searched[verdict.example] != "stray"


def test_a_point_on_the_map_gives_its_own_window(two_states):
    table = two_states.tuning.settled().analysis.space.table
    about = ask(two_states, "about", None, window=3)
    assert about["name"] == table.windows["file"][3]
    assert about["window"]["time"] == pytest.approx(table.windows["start_s"][3:5].tolist())


def test_a_corrected_speed_is_kept_and_undone(session):
    project = use(session, [made("a", noise(0))])
    for rpm in (1480.5, 1490):
        ask(project, "speed", rpm=rpm)
    project.undo()
    assert project.recordings["a"].rpm == 1480.5 and ask(project, "about")["corrected"]
    project.undo()
    assert project.recordings["a"].rpm == 1500 and not ask(project, "about")["corrected"]
    with pytest.raises(DataError, match="faster than"):
        ask(project, "speed", rpm=1e9)
    with pytest.raises(DataError, match="too slow"):
        ask(project, "speed", rpm=0.001)


def test_an_added_figure_is_in_the_report_once_and_its_title_stays_text(two_states):
    for _ in range(2):
        ask(two_states, "report", title="<b>mine</b>", image=PNG)
    report = Downloads(View.of(two_states)).report()
    assert report.count(PNG) == 1 and "&lt;b&gt;mine" in report and "<b>mine" not in report
    with pytest.raises(msgspec.ValidationError):
        ask(two_states, "report", title="", image="elsewhere.png")


@pytest.mark.parametrize(
    "samples", [np.ones(500), np.full(500, np.nan), np.r_[np.inf, noise(0)[:70]]]
)
def test_flat_empty_and_tiny_signals_and_wild_spans_still_give_answers(session, samples):
    project = use(session, [made("a", samples)])
    wild = {"time": (9, 1e9), "range": (1e9, 2), "band": (7e3, 7e3), "versus": "recording:a"}
    for action in (
        "verdict",
        "waveform",
        "spectrum",
        "envelope",
        "spectrogram",
        "kurtogram",
        "sound",
    ):
        for request in ({}, wild, {"velocity": True, "whitened": True}):
            assert ask(project, action, **request)


def test_a_recording_with_no_rate_is_drawn_by_sample_and_still_checked(session):
    project = use(session, [made("a", np.ones(5000), fs=None)])
    assert ask(project, "waveform", time=(100, 300))["curve"][0][[0, -1]].tolist() == [100, 299]
    assert [each["name"] for each in ask(project, "verdict")["checks"]] == ["dead"]
