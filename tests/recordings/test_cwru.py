import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from bearing_core.datasets import download
from bearing_core.datasets.download import CWRU_SETS, download_cwru
from bearing_core.errors import DataError, FileError
from bearing_core.recordings import read
from bearing_core.recordings.metadata.cwru import catalogue
from harness.data import DRIVE_END, FAN_END
from harness.samples import SIGNAL, loaded_from, mat, only, read_uploads


def record(*numbers, **others):
    signals = {f"X{n:03}_DE_time": SIGNAL[0][:, None] * n for n in numbers}
    return mat(**signals, **others)


def labels_of(*numbers):
    files = [(f"{place}.mat", record(number)) for place, number in enumerate(numbers)]
    return [recording.label for recording in read_uploads(files).recordings]


def test_the_fan_end_set(data):
    recordings = {recording.name: recording for recording in read(FAN_END)}
    labels = {recording.label for recording in recordings.values()}
    assert labels == {"healthy", "inner 0.007″", "ball 0.007″", "outer 0.007″"}
    healthy, inner = recordings["97.mat"], recordings["278.mat"]
    assert (healthy.fs, healthy.rpm, healthy.channel_names) == (48_000, 1796, ("DE", "FE"))
    assert (inner.fs, inner.source, inner.channel_names) == (12_000, "CWRU", ("DE", "FE", "BA"))
    assert inner.tags == {"load": "0 hp", "record": "278", "faulty bearing": "fan end"}


@pytest.mark.parametrize(
    ("number", "label", "fs"), [(174, "inner 0.014″", 48_000), (3001, "inner 0.028″", 12_000)]
)
def test_real_records_under_a_misleading_name(data, number, label, fs):
    recording = only(loaded_from((data / f"cwru/{number}.mat").read_bytes(), "97.mat"))
    assert (recording.label, recording.fs, recording.tags["record"]) == (label, fs, str(number))


@pytest.mark.parametrize(
    ("variables", "own", "number"),
    [((98, 99), 99, 99), ((175, 217), 175, 175), ((215, 217), 217, 217), ((49,), 49, 3006)],
)
def test_records_that_hold_other_numbers(variables, own, number):
    recording = only(loaded_from(record(*variables), "renamed.mat"))
    assert (recording.tags["record"], recording.rpm) == (
        str(number),
        catalogue()[number].nominal_rpm,
    )
    np.testing.assert_allclose(recording.samples[0], SIGNAL[0] * own)


def test_records_saved_together_or_as_text():
    together = loaded_from(record(105, 118), "all.mat").recordings
    assert [recording.label for recording in together] == ["inner 0.007″", "ball 0.007″"]
    assert only(loaded_from(pd.DataFrame({"X130_DE_time": SIGNAL[0]}).to_csv())).fs == 12_000


@pytest.mark.parametrize("variable", ["x", "X105", "X500_DE_time", "DE_time"])
def test_other_files_are_not_taken_for_cwru(variable):
    recording = only(loaded_from(mat(**{variable: SIGNAL[0]}), "105.mat"))
    assert (recording.label, recording.fs, recording.source) == (None, None, "MAT")


def test_different_faults_never_share_a_label():
    assert labels_of(130, 131, 278) == ["outer 0.007″", "outer 0.007″", "inner 0.007″"]
    assert labels_of(130, 144) == ["outer 0.007″ at 6:00", "outer 0.007″ at 3:00"]
    assert labels_of(105, 278) == ["inner 0.007″, drive end", "inner 0.007″, fan end"]


def test_the_sets_and_their_hashes_match_the_official_files(data):
    for name, paths in (("fan-end", FAN_END), ("drive-end", DRIVE_END)):
        assert [f"{number}.mat" for number in CWRU_SETS[name]] == [path.name for path in paths]
    assert hashlib.sha256(FAN_END[1].read_bytes()).hexdigest() == catalogue()[278].sha256


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A local server with small stand-ins for the fan-end records."""
    served = tmp_path / "site"
    served.mkdir()
    records = {}
    for number in CWRU_SETS["fan-end"]:
        content = record(number)
        (served / f"{number}.mat").write_bytes(content)
        records[number] = replace(catalogue()[number], sha256=hashlib.sha256(content).hexdigest())
    monkeypatch.setattr(download, "catalogue", lambda: records)
    monkeypatch.setenv("BEARING_LENS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda seconds: None))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        server.folder, server.url = served, f"http://127.0.0.1:{server.server_port}/"
        yield server
        server.shutdown()


def test_a_download_reports_progress_and_is_cached(site):
    steps = []
    paths = download_cwru("fan-end", lambda *step: steps.append(step), site.url)
    assert steps == [(done, 13) for done in range(14)]
    assert len({recording.label for recording in read(paths)}) == 4
    (site.folder / "97.mat").unlink()
    paths[1].write_bytes(b"damaged in the cache")
    assert download_cwru("fan-end", base_url=site.url) == paths
    assert paths[1].read_bytes() == (site.folder / "278.mat").read_bytes()


def test_a_wrong_or_missing_download_is_not_kept(site, tmp_path):
    (site.folder / "97.mat").write_bytes(b"<html>Please log in</html>")
    with pytest.raises(FileError, match="SHA-256"):
        download_cwru("fan-end", base_url=site.url)
    (site.folder / "97.mat").unlink()
    with pytest.raises(FileError, match="404"):
        download_cwru("fan-end", base_url=site.url)
    assert not list((tmp_path / "cache/cwru").iterdir())


def test_a_site_that_hangs_up_gives_a_plain_message(site):
    site.verify_request = lambda *_: False
    with pytest.raises(DataError, match="cannot be reached"):
        download_cwru("fan-end", base_url=site.url)
