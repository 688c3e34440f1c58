"""Large inputs are read, and excessive ones refused, under a cap on memory and time."""

import tempfile
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import soundfile
from scipy.io import savemat

from bearing_core.errors import BearingLensError
from bearing_core.recordings import limits, read_paths
from benchmarks.isolated import cost_of
from benchmarks.measuring import report
from harness import samples
from harness.samples import read_uploads

LARGE_BYTES = 500 * 10**6
MANY_FILES = 5000
READ_CAPS = {"most_megabytes": 4000, "most_seconds": 300}
REFUSAL_CAPS = {"most_megabytes": 1000, "most_seconds": 30}


def noise(*shape: int) -> np.ndarray:
    return np.random.default_rng(0).normal(0, 0.1, shape)


def large_csv(folder: Path) -> None:
    """Seconds at 50 kHz, and three channels."""
    block = noise(50_000, 3)
    lines = [f".{20 * n:06},{x:.6f},{y:.6f},{z:.6f}\n" for n, (x, y, z) in enumerate(block)]
    with (folder / "large.csv").open("w") as file:
        file.write("time (s),x,y,z\n")
        second = 0
        while file.tell() < LARGE_BYTES:
            file.write(str(second).join(["", *lines]))
            second += 1


def large_wav(folder: Path) -> None:
    block = noise(10**6, 4)
    with soundfile.SoundFile(folder / "large.wav", "w", 50_000, 4, "PCM_24") as sound:
        for _ in range(round(LARGE_BYTES / (3 * block.size))):
            sound.write(block)


def large_mat(folder: Path) -> None:
    savemat(folder / "large.mat", {"x": noise(LARGE_BYTES // 8), "fs": 50_000})


def many_files(folder: Path) -> None:
    """CSV files of 2,560 rows and two channels, in one zip."""
    rows = "".join(f"{x:.4f},{y:.4f}\n" for x, y in noise(2559, 2))
    with zipfile.ZipFile(folder / "many.zip", "w") as archive:
        for number in range(MANY_FILES):
            archive.writestr(f"{number}.csv", f"fs = 25600\nx,y\n{rows}{number / 1e4},0\n")


def too_many_files(folder: Path) -> None:
    for number in range(limits.MAX_FILES + 1):
        (folder / f"{number}.csv").touch()


def zip_of_zeros(folder: Path, sizes: list[int]) -> None:
    """Only the sizes that the zip declares are large, which is all that a refusal looks at."""
    with zipfile.ZipFile(folder / "large.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number, size in enumerate(sizes):
            archive.writestr(f"{number}.csv", b"0\n" * 1000)
            archive.filelist[-1].file_size = size


def understated_zip(folder: Path) -> None:
    """It declares a kilobyte, and unpacks to more than the cap on memory."""
    with zipfile.ZipFile(folder / "small.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zip_:
        with zip_.open("a.csv", "w") as member:
            for _ in range(110):
                member.write(b"0\n" * 5 * 10**6)
        zip_.filelist[-1].file_size = 1000


def deep_zip(folder: Path) -> None:
    content = samples.zipped({"a.wav": samples.wav()})
    for _ in range(50):
        content = samples.zipped({"a.zip": content})
    (folder / "deep.zip").write_bytes(content)


def declared_arrays(folder: Path) -> None:
    for name, content in samples.HUGE.items():
        (folder / name).write_bytes(content())


def outcome(folder: Path) -> tuple[int, str]:
    """How many values were read, and the first refusal."""
    try:
        loaded = read_paths(folder)
    except BearingLensError as error:
        return 0, str(error)
    values = sum(each.n_samples * len(each.channels) for each in loaded.recordings)
    return values, next((error.cause for error in loaded.skipped), "")


def warm_up() -> None:
    read_uploads((name, content()) for name, content in samples.FORMATS.items())


READ: dict[str, Callable[[Path], None]] = {
    "A 500 MB CSV file": large_csv,
    "A 500 MB WAV file": large_wav,
    "A 500 MB MAT file": large_mat,
    "5,000 CSV files in a zip": many_files,
}
REFUSED: dict[str, Callable[[Path], None]] = {
    "20,001 files": too_many_files,
    "A zip that declares 100 GB": partial(zip_of_zeros, sizes=[10**9] * 100),
    "A zip with a file of 3 GB": partial(zip_of_zeros, sizes=[3 * 10**9]),
    "A zip that understates 1.1 GB": understated_zip,
    "Zips nested 50 deep": deep_zip,
    "NPY, MAT and xlsx that declare 10¹⁰ values or more": declared_arrays,
}


def main() -> None:
    for cases, caps, target in ((READ, READ_CAPS, "read"), (REFUSED, REFUSAL_CAPS, "refused")):
        for title, write in cases.items():
            with tempfile.TemporaryDirectory() as folder:
                write(Path(folder))
                try:
                    cost = cost_of(outcome, Path(folder), warm_up=warm_up, **caps)
                except RuntimeError as error:
                    report(title, str(error), target, met=False)
                    continue
            values, refusal = cost.result
            met = bool(values and not refusal if cases is READ else refusal and not values)
            found = refusal[:40] or f"{values:,} values"
            report(title, f"{cost.seconds:.2f} s, {cost.megabytes:,.0f} MB: {found}", target, met)


if __name__ == "__main__":
    main()
