"""Small made-up files, as a user would upload them."""

import io
import zipfile

import numpy as np
import pandas as pd
import soundfile

from bearing_core.projects.added_files import with_files
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.recordings.sources import from_bytes


def tone(hz, seed, n_samples=12_000, fs=8000):
    noise = np.random.default_rng(seed).normal(0, 0.05, n_samples)
    return 0.4 * np.sin(2 * np.pi * hz * np.arange(n_samples) / fs) + noise


def wav(hz=300, seed=0, n_samples=12_000, fs=8000):
    buffer = io.BytesIO()
    soundfile.write(buffer, tone(hz, seed, n_samples, fs), fs, format="WAV")
    return buffer.getvalue()


def npy(hz=300, seed=0):
    """A signal that does not state its rate."""
    buffer = io.BytesIO()
    np.save(buffer, tone(hz, seed))
    return buffer.getvalue()


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False).encode()


def feature_table(names=("rms", "kurtosis")):
    rng, labels = np.random.default_rng(0), np.repeat(["good", "worn", "dry"], 20)
    centres = np.repeat([0, 5, 10], 20)
    return csv(**{name: centres + rng.normal(size=60) for name in names}, label=labels)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def two_classes():
    return {
        f"{label}/{number}.wav": wav(hz, hz + number)
        for label, hz in (("normal", 300), ("inner", 1500))
        for number in range(3)
    }


def added(files, given=None):
    return with_files(given or RecordingSet(), [from_bytes(*file) for file in files.items()])


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder
