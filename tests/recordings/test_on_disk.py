import gc
import pickle
import tracemalloc

import numpy as np
import pytest
from joblib import Parallel, delayed

from bearing_core.errors import FileError
from bearing_core.recordings import Layout, ReadOptions, read_paths
from bearing_core.recordings.loading import on_disk
from harness.samples import FORMATS, SIGNAL, frame, npy, only, read_uploads, refusal, wav, zipped


@pytest.fixture
def forget():
    return on_disk._recent._values.clear


def test_every_format_reloads_what_was_first_read(tmp_path, forget):
    files = {name: content() for name, content in FORMATS.items()}
    (tmp_path / "all.zip").write_bytes(zipped({"inner.zip": zipped(files), **files}))
    expected = {each.name: each.samples for each in read_uploads(files.items()).recordings}
    recordings = pickle.loads(pickle.dumps(read_paths(tmp_path).recordings))
    forget()
    assert len(recordings) == 2 * len(files)
    for recording in recordings:
        assert np.array_equal(recording.samples, expected[recording.name.rpartition("/")[2]])


def test_a_reload_follows_the_answers(tmp_path, forget):
    (tmp_path / "a.npy").write_bytes(npy(SIGNAL))
    (question,) = read_paths(tmp_path).questions
    options = ReadOptions().answering(question, Layout(kind="recordings"))
    recordings = read_paths(tmp_path, options).recordings
    forget()
    assert np.array_equal([each.samples[0] for each in recordings], SIGNAL)


def test_recordings_hold_no_samples(tmp_path, forget):
    for number in range(10):
        np.save(tmp_path / f"{number}.npy", np.random.default_rng(number).normal(size=250_000))
    read_paths(tmp_path / "0.npy")
    tracemalloc.start()
    recordings = read_paths(tmp_path).recordings
    forget()
    gc.collect()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(recordings) == 10
    assert held < 500_000
    assert len(pickle.dumps(recordings[0])) < 5000


def test_a_worker_process_loads_the_samples_itself(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"a.wav": wav("DOUBLE")}))
    task = delayed(getattr)(only(read_paths(tmp_path)), "samples")
    assert np.array_equal(Parallel(n_jobs=2)([task])[0], SIGNAL)


def test_a_file_that_changed_or_went_is_never_read_as_the_old_one(tmp_path, forget):
    frame().to_csv(tmp_path / "a.csv", index=False)
    recording = only(read_paths(tmp_path))
    (frame() * [1, 2, 2]).to_csv(tmp_path / "a.csv", index=False)
    forget()
    with pytest.raises(FileError, match=r"a\.csv: It has changed"):
        recording.load()
    (tmp_path / "a.csv").unlink()
    with pytest.raises(FileError, match="no such file"):
        recording.load()


def test_progress_counts_files(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"a.wav": wav(), "b.csv": ""}))
    calls = []
    read_paths(tmp_path, progress=lambda *call: calls.append(call))
    assert calls == [(1, 2), (2, 2)]


def test_a_budget_bounds_one_upload_and_all_together():
    assert "limit" in refusal(read_uploads([("a.wav", wav())], ReadOptions(most_values=1000)))
    files = [(f"{number}.wav", wav()) for number in range(4)]
    loaded = read_uploads(files, ReadOptions(most_values=2000))
    assert (len(loaded.recordings), len(loaded.skipped)) == (2, 2)
