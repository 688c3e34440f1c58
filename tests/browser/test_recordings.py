"""The Recordings page, from a first upload to one that goes wrong."""

import numpy as np
import pytest
from playwright.sync_api import expect

from bearing_core import Settings, analyze
from tests.browser.driving import go_to, idle, new_page, running_app, settled, type_value
from tests.browser.library_steps import (
    cell,
    click_tick,
    local_site,
    open_recordings,
    press,
    strip_says,
    type_in_cell,
    upload,
)
from tests.library.files import added, csv, feature_table, npy, tone, two_classes, wav, zipped

LABEL, RATE, SPEED = 2, 3, 4


@pytest.fixture
def recordings(page, app_url):
    return open_recordings(page, app_url)


def shows(page, words):
    expect(page.get_by_text(words).first).to_be_visible()


def choose(page, name, option):
    idle(page)
    page.get_by_role("combobox", name=name).first.click()
    page.get_by_role("option", name=option, exact=True).click()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def test_a_folder_is_one_click_from_its_clusters_and_survives_everything(recordings, tmp_path):
    page = recordings
    page.locator("input[webkitdirectory]").set_input_files(write(tmp_path, two_classes()))
    strip_says(page, "6 recordings · 2 classes")
    type_in_cell(page, 0, SPEED, "1200")
    shows(page, "Undo my edits")
    press(page, "See the clusters")
    settled(page)
    expect(page.locator(".tune")).to_have_attribute("data-clusters", "2")
    type_value(page, "Fuzzifier m", 1.4)
    page.wait_for_url("**m=1.4*")
    go_to(page, "Recordings")
    page.get_by_role("radio", name="Simulated rig").click()
    strip_says(page, "Simulated")
    page.reload()
    page.get_by_role("radio", name="Your recordings").click()
    expect(cell(page, 0, SPEED)).to_have_text("1200")
    go_to(page, "Tune")
    settled(page)
    assert float(page.get_by_role("textbox", name="Fuzzifier m, typed").input_value()) == 1.4


def test_the_rate_is_asked_for_and_names_propose_labels(recordings):
    page = recordings
    names = [f"{label}_{rpm}.npy" for label in ("IR2", "Normal") for rpm in (600, 900)]
    upload(page, {name: npy(300 + 900 * (n < 2), n) for n, name in enumerate(names)})
    shows(page, "What is the sampling rate?")
    expect(page.get_by_role("button", name="See the clusters")).to_be_disabled()
    page.get_by_label("Sampling rate (Hz)").fill("-5")
    press(page, "Read them this way")
    shows(page, "must be a number above 0")
    page.get_by_label("Sampling rate (Hz)").fill("8000")
    press(page, "Read them this way")
    expect(cell(page, 3, RATE)).to_have_text("8000")
    press(page, "Accept")
    strip_says(page, "4 recordings · 2 classes")
    expect(cell(page, 1, SPEED)).to_have_text("900")
    choose(page, "Label that means healthy", "IR2")
    idle(page)
    press(page, "See the clusters")
    page.wait_for_url("**healthy=IR2*")


def test_columns_that_are_pieces_are_asked_about_once(recordings):
    page = recordings
    columns = [np.reshape(tone(300, seed), (3, -1)).T for seed in range(2)]
    rows = ["\n".join(",".join(map(str, row)) for row in each) for each in columns]
    upload(page, {f"{n}.csv": text.encode() for n, text in enumerate(rows)})
    shows(page, "pieces of one signal?")
    choose(page, "The columns are", "Pieces of one signal")
    page.get_by_label("Sampling rate (Hz)").fill("8000")
    press(page, "Read them this way")
    shows(page, "3 s in all")


def test_bulk_edits_a_labels_file_and_removal(recordings):
    page = recordings
    upload(page, {f"{name}.wav": wav(seed=n) for n, name in enumerate("abc")})
    strip_says(page, "3 recordings")
    click_tick(page, 0)
    click_tick(page, 2)
    press(page, "Edit 2 ticked")
    page.get_by_role("textbox", name="Label", exact=True).fill("=worn")
    press(page, "Apply")
    expect(cell(page, 2, LABEL)).to_have_text("=worn")
    page.keyboard.press("Escape")
    type_in_cell(page, 1, LABEL, "typed")
    strip_says(page, "2 classes")
    with page.expect_download() as download:
        press(page, "Save as a labels file")
    assert download.value.path().read_text().splitlines()[1].startswith("a.wav,'=worn,8000")
    upload(page, {"labels.csv": csv(file=["b.wav"], label=["good"])})
    expect(cell(page, 1, LABEL)).to_have_text("good")
    type_in_cell(page, 1, RATE, "0")
    shows(page, "must be above 0")
    expect(cell(page, 1, RATE)).to_have_text("8000")
    page.get_by_placeholder("Find by name or label").fill("worn")
    page.keyboard.press("Enter")
    press(page, "Remove 2 found")
    press(page, "Remove 2 recordings")
    strip_says(page, "1 recording · 1 class")


def test_bad_and_stray_files_are_explained_while_the_others_load(recordings):
    page = recordings
    upload(page, {"empty.csv": b""})
    shows(page, "1 file skipped")
    strip_says(page, "Simulated")
    strays = {"slow.wav": wav(fs=2000), "cut.mat": b"MATLAB 5.0", "again.wav": wav(300, 300)}
    upload(page, {"set.zip": zipped(two_classes()), **strays})
    for words in ("2 files skipped", "hold the same samples", "1 recording set aside"):
        shows(page, words)
    press(page, "Include anyway, by analysing all at 2,000 Hz")
    expect(page.get_by_text("1 recording set aside")).to_have_count(0)
    idle(page)
    page.get_by_label("Window length (samples)", exact=True).fill("900000")
    page.keyboard.press("Enter")
    shows(page, "shorter than one window")
    expect(page.get_by_role("button", name="See the clusters")).to_be_enabled()
    idle(page)
    page.get_by_label("Window length (samples)", exact=True).fill("500")
    page.keyboard.press("Enter")
    shows(page, "500 samples lasts 0.25 s")


def test_a_feature_table_and_a_saved_analysis_open(recordings, tmp_path):
    page = recordings
    upload(page, {"mine.csv": feature_table()})
    strip_says(page, "60 rows · 2 features · 3 classes")
    analyze(added(two_classes()).recordings, Settings()).save(tmp_path / "pump.lens")
    upload(page, {"pump.lens": b"not an analysis"})
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("lens")
    upload(page, {"pump.lens": (tmp_path / "pump.lens").read_bytes()})
    strip_says(page, "pump.lens")
    shows(page, "holds no signals")
    page.get_by_role("radio", name="Your recordings").click()
    strip_says(page, "60 rows")


def test_the_cwru_download_says_when_it_is_offline_and_then_works(
    page, data, monkeypatch, tmp_path
):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with local_site(data / "cwru") as site:
        monkeypatch.setenv("BEARING_LENS_CWRU_URL", site.url)
        with running_app() as app:
            open_recordings(page, app.url)
            site.verify_request = lambda *_: False
            press(page, "Fan end")
            shows(page, "The CWRU site cannot be reached")
            del site.verify_request
            press(page, "Fan end")
            strip_says(page, "CWRU fan end 13 recordings · 4 classes")
            upload(page, {"mine.wav": wav()})
            strip_says(page, "Your recordings 1 recording")
            press(page, "Fan end")
            strip_says(page, "13 recordings")
    assert len(site.asked) == 13


def test_given_recordings_ask_too_and_each_visitor_changes_only_their_own(
    page, browser, tmp_path, monkeypatch
):
    monkeypatch.setenv("BEARING_LENS_MEMORY_GB", "0.004")
    files = {f"{name}.npy": npy(seed=n) for n, name in enumerate("abc")}
    with running_app(write(tmp_path / "pump", files), "--rpm", 1200) as app:
        open_recordings(page, app.url)
        page.get_by_label("Sampling rate (Hz)").fill("8000")
        press(page, "Read them this way")
        shows(page, "4.5 s in all")
        upload(page, {f"{n}.wav": wav(seed=n, n_samples=500_000) for n in range(8)})
        shows(page, "There is no room for these files")
        upload(page, {"d.wav": wav()})
        strip_says(page, "pump 4 recordings")
        expect(cell(page, 0, SPEED)).to_have_text("1200")
        press(page, "Remove all 4")
        press(page, "Remove 4 recordings")
        strip_says(page, "Simulated")
        other = open_recordings(new_page(browser), app.url)
        strip_says(other, "pump 3 recordings")
        shows(other, "What is the sampling rate?")
        other.context.close()
        press(page, "Bring back the recordings")
        strip_says(page, "pump 3 recordings")
    assert {path.name: path.read_bytes() for path in (tmp_path / "pump").iterdir()} == files
