import csv
import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from bearing_core.cli import main
from bearing_core.cli.inputs import Inputs
from bearing_core.cli.outputs import write_json
from bearing_core.errors import FileError
from bearing_core.export.spreadsheets import write_table
from bearing_core.recordings import ReadOptions
from harness.samples import FS, SIGNAL, N, frame, wav


def inspect(*arguments):
    return CliRunner().invoke(main, ["inspect", *map(str, arguments)], catch_exceptions=False)


def test_json_says_how_a_file_was_read(tmp_path):
    (frame() + np.array([0, 5, 0])).to_csv(tmp_path / "a.csv", index=False)
    channels = [
        {"name": name, "unit": "g", "rms": pytest.approx(row.std())}
        for name, row in zip("xy", SIGNAL, strict=True)
    ]
    metadata = {"file": "a.csv", "fs": FS, "n_samples": N, "rpm": None, "label": None}
    assert json.loads(inspect(tmp_path, "--json").stdout) == [{**metadata, "channels": channels}]
    assert "600 samples at 12,800 Hz" in inspect(tmp_path).stdout


def test_each_question_names_the_option_that_answers_it(tmp_path):
    np.save(tmp_path / "a.npy", SIGNAL)
    asked = inspect(tmp_path, "--json")
    assert json.loads(asked.stdout)[0]["fs"] is None
    assert "--fs HZ" in asked.stderr
    assert "--columns" in asked.stderr
    answered = inspect(tmp_path, "--json", "--fs", 100, "--columns", "pieces")
    assert (json.loads(answered.stdout)[0]["n_samples"], answered.stderr) == (2 * N, "")


def test_skipped_files_are_counted_and_nothing_left_is_a_failure(tmp_path):
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).touch()
    failed = inspect(tmp_path, "--json")
    assert (failed.exit_code, failed.stdout) == (1, "")
    (tmp_path / "c.wav").write_bytes(wav())
    result = inspect(tmp_path)
    assert result.exit_code == 0
    assert "a.csv: It is empty." in result.stderr
    assert "Skipped 2 files." in result.stderr


def test_a_table_among_recordings_is_described_but_not_analysed(tmp_path):
    (tmp_path / "a.wav").write_bytes(wav())
    pd.DataFrame({"rms": SIGNAL[0], "kurtosis": SIGNAL[1]}).to_csv(tmp_path / "b.csv", index=False)
    assert "600 rows of features" in inspect(tmp_path).stdout
    loaded = Inputs((tmp_path,), ReadOptions()).read()
    assert (loaded.tables, [error.file for error in loaded.skipped]) == ([], ["b.csv"])


def test_orders_come_from_one_option_only(tmp_path):
    assert "Keep one" in inspect(tmp_path, "--bearing", "6205", "--orders", "5,3,4").stderr
    assert "6203" in inspect(tmp_path, "--bearing", "9999").stderr


def test_names_are_used_only_when_accepted(data):
    paths = [data / "hit_sm" / f"{name}.mat" for name in ("IR2_600", "IR2_900", "Normal_600")]
    assert "--from-names" in inspect(*paths).stderr
    entries = json.loads(inspect(*paths, "--json", "--from-names").stdout)
    assert [(e["label"], e["rpm"]) for e in entries] == [
        ("IR2", 600),
        ("IR2", 900),
        ("Normal", 600),
    ]


def test_csv_text_is_never_a_formula(tmp_path):
    table = pd.DataFrame({"=name": ["=1+1", "@x", "-1", "a\r=1", "0.007″"], "value": -1.5})
    write_table(table.astype({"=name": "category"}), tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        names, values = zip(*csv.reader(file), strict=True)
    assert names == ("'=name", "'=1+1", "'@x", "-1", "a\r=1", "0.007″")
    assert set(values[1:]) == {"-1.5"}


def test_json_is_strict_and_an_unwritable_target_is_a_plain_error(tmp_path):
    write_json({"a": np.array([1, np.nan]), np.int64(2): np.float32("inf")}, tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_text()) == {"a": [1, None], "2": None}
    with pytest.raises(FileError, match="cannot be written"):
        write_json({}, tmp_path / "a.json" / "b.json")


def test_it_says_what_is_not_vibration_and_what_the_name_gives(tmp_path):
    table = frame().assign(rpm=np.linspace(1400, 1600, N), torque=2 + SIGNAL[0])
    table.to_csv(tmp_path / "fan_DE_13-04-2024.csv", index=False)
    printed = inspect(tmp_path, "--pattern", "{machine}_{point}_{time}").stdout
    assert "1,500 rpm" in printed
    assert "machine fan, point DE, time 2024-04-13" in printed
    assert "rpm: speed, gives the shaft speed, 1,40" in printed
    assert "torque: torque, excluded as it is not vibration" in printed
