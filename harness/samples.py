"""One known signal, and that signal in every format."""

import io
import struct
import zipfile

import h5py
import numpy as np
import openpyxl
import pandas as pd
import scipy.io
import soundfile
from nptdms import ChannelObject, TdmsWriter

from bearing_core.recordings import ReadOptions, read_sources
from bearing_core.recordings.sources import from_bytes

FS = 12_800
N = 600
SIGNAL = np.random.default_rng(0).normal(scale=0.2, size=(2, N)).round(5)
TIME = np.arange(N) / FS


def saved(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def frame():
    return pd.DataFrame({"Time (s)": TIME, "x (g)": SIGNAL[0], "y (g)": SIGNAL[1]})


def mat(**variables):
    return saved(lambda file: scipy.io.savemat(file, variables))


def npy(array):
    return saved(lambda file: np.save(file, array))


def wav(subtype="FLOAT", signal=SIGNAL, kind="WAV"):
    return saved(lambda file: soundfile.write(file, signal.T, FS, subtype, format=kind))


def zipped(files):
    def write(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)

    return saved(write)


def mat73(fill):
    def write(file):
        with h5py.File(file, "w", userblock_size=512) as content:
            fill(content)

    header = b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM"
    return header + saved(write)[len(header) :]


def _mat73_struct(file):
    file["run/signal"] = SIGNAL
    file["run/Fs"] = [[float(FS)]]
    file["run/unit"] = np.array([[ord("g")]], "u2")
    file["run/unit"].attrs["MATLAB_class"] = np.bytes_("char")


def _hdf5(file):
    with h5py.File(file, "w") as content:
        content.create_dataset("signal", data=SIGNAL.T).attrs["fs"] = FS


def tdms(**properties):
    def write(file):
        with TdmsWriter(file) as writer:
            metadata = {"wf_increment": 1 / FS, "unit_string": "g", **properties}
            pairs = zip("xy", SIGNAL, strict=True)
            writer.write_segment([ChannelObject("run", name, row, metadata) for name, row in pairs])

    return saved(write)


def lvm(x_columns="No", decimal="."):
    gap = "\t\t" if x_columns == "Multi" else "\t"
    rows = {
        "No": [f"\t{x}\t{y}" for x, y in SIGNAL.T],
        "One": [f"{t:.6f}\t{x}\t{y}" for t, (x, y) in zip(TIME, SIGNAL.T, strict=True)],
        "Multi": [f"{t}\t{x}\t{t}\t{y}" for t, (x, y) in zip(TIME, SIGNAL.T, strict=True)],
    }
    lines = [
        "LabVIEW Measurement\t",
        "Separator\tTab",
        f"X_Columns\t{x_columns}",
        "***End_of_Header***\t",
        "\t",
        f"Channels\t2{gap}\t",
        f"Samples\t{N}{gap}{N}\t",
        f"Y_Unit_Label\tg{gap}m/s^2\t",
        f"Delta_X\t{1 / FS:.6E}{gap}{1 / FS:.6E}\t",
        "***End_of_Header***\t\t\t",
        "X_Value\tx\t" + "X_Value\t" * (x_columns == "Multi") + "y\tComment",
        *rows[x_columns],
    ]
    return "\r\n".join([*lines, ""]).replace(".", decimal).encode()


def uff(function_type=1):
    lines = []
    for name, row in zip("xy", SIGNAL, strict=True):
        lines += ["    -1", "    58", name, *["NONE"] * 4]
        lines.append(
            f"{function_type:5}{0:10}{0:5}{0:10} {'NONE':10}{0:10}{0:4} {'NONE':10}{0:10}{0:4}"
        )
        lines.append(f"{2:10}{N:10}{1:10}{0:13.5E}{1 / FS:13.5E}{0:13.5E}")
        for kind, unit in ((17, "s"), (12, "g"), (0, "NONE"), (0, "NONE")):
            lines.append(f"{kind:10}{0:5}{0:5}{0:5} {'NONE':20} {unit:20}")
        lines += ["".join(f"{value:13.5E}" for value in six) for six in row.reshape(-1, 6)]
        lines.append("    -1")
    return "\n".join([*lines, ""]).encode()


FORMATS = {
    "a.mat": lambda: mat(signal=SIGNAL.T, fs=FS),
    "struct.mat": lambda: mat(run={"t": TIME, "inside": {"x": SIGNAL[0], "y": SIGNAL[1]}}),
    "v4.mat": lambda: saved(lambda f: scipy.io.savemat(f, {"x": SIGNAL, "sr": FS}, format="4")),
    "v73.mat": lambda: mat73(_mat73_struct),
    "a.h5": lambda: saved(_hdf5),
    "a.csv": lambda: frame().to_csv(index=False).encode(),
    "a.xlsx": lambda: saved(lambda file: frame().to_excel(file, index=False)),
    "float.wav": wav,
    "16.wav": lambda: wav("PCM_16"),
    "24.wav": lambda: wav("PCM_24"),
    "a.flac": lambda: wav("PCM_24", kind="FLAC"),
    "a.npy": lambda: npy(np.column_stack([TIME, *SIGNAL])),
    "a.npz": lambda: saved(lambda file: np.savez(file, data=SIGNAL, sample_rate=FS)),
    "a.parquet": lambda: frame().to_parquet(),
    "a.tdms": tdms,
    "a.lvm": lvm,
    "comma.lvm": lambda: lvm("One", ","),
    "multi.lvm": lambda: lvm("Multi"),
    "a.uff": uff,
}


def far_cell(file):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(file)


HUGE = {
    "a.npy": lambda: npy(SIGNAL[0]).replace(b"(600,), }" + b" " * 8, b"(60000000000,), }"),
    "a.mat": lambda: mat(x=SIGNAL[0]).replace(
        struct.pack("<ii", 1, N), struct.pack("<ii", 10**5, 10**5)
    ),
    "v73.mat": lambda: mat73(lambda f: f.create_dataset("x", (10**11,), "f8", chunks=True)),
    "a.xlsx": lambda: saved(far_cell),
}


def read_uploads(files, options=None):
    """Read pairs of a name and its bytes, as the app reads what is uploaded."""
    return read_sources((from_bytes(*file) for file in files), options)


def loaded_from(content, name="a.csv", **options):
    content = content.encode() if isinstance(content, str) else content
    return read_uploads([(name, content)], ReadOptions(**options))


def only(loaded):
    assert not loaded.skipped
    (recording,) = loaded.recordings
    return recording


def refusal(loaded):
    assert not loaded.recordings
    (error,) = loaded.skipped
    return str(error)
