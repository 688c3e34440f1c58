"""Features kept on disk, by the digest of what they were computed from."""

import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from bearing_core.features.extract import Measured
from bearing_core.storage import atomic_path


class DiskCache:
    """A cache that is damaged or cannot be written only costs time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get(self, key: str) -> Measured | None:
        try:
            with np.load(self.folder / f"{key}.npz") as saved:
                values, (numbers, clipped, unusable) = saved["values"], saved["windows"]
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            return None
        return Measured(values, numbers, clipped.astype(bool), int(unusable[0]))

    def __setitem__(self, key: str, measured: Measured) -> None:
        if not len(measured.values):
            return
        windows = np.broadcast_arrays(measured.numbers, measured.clipped, measured.n_unusable)
        with suppress(OSError), atomic_path(self.folder / f"{key}.npz") as path:
            np.savez(path, values=measured.values, windows=windows)
