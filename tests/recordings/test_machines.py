from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest

from bearing_core.recordings import Recording, read
from bearing_core.recordings.metadata.machines import by_machine, with_machines
from harness.samples import read_uploads
from tests.projects.files import csv, wav, write

BLANK = Recording.from_samples("blank", np.zeros(8))
WEEK = range(1, 8)


def dated(pattern, days=WEEK):
    times = [datetime(2024, 1, day) for day in days]
    return [replace(BLANK, name=time.strftime(pattern), recorded_at=time) for time in times]


def undated(*names):
    return [replace(BLANK, name=name) for name in names]


def sizes(recordings):
    return {name: len(own) for name, own in by_machine(recordings, "plant").items()}


@pytest.mark.parametrize(
    ("recordings", "expected"),
    [
        (dated("a/%F", [1, 3]) + dated("b/%F", [2, 4]), {"a": 2, "b": 2}),
        (dated("pump/%F", [1, 2]) + dated("fan/%F", [3, 4]), {"fan": 2, "pump": 2}),
        (dated("%F/a/x.wav", [1, 2]) + dated("%F/b/x.wav", [1, 2]), {"a": 2, "b": 2}),
        (dated("pump %F/a.wav") + dated("fan %F/a.wav"), {"fan": 7, "pump": 7}),
        (dated("%F/fan.wav", [1, 2]) + dated("%F/pump.wav", [1, 2]), {"fan": 2, "pump": 2}),
        (dated("%F/fan.wav", [1]) + dated("%F/pump.wav", [1]), {"fan": 1, "pump": 1}),
        (dated("%F/%A.wav"), {"plant": 7}),
        (dated("%Y-%m/%F.wav"), {"plant": 7}),
        (dated("pump/%Y/%m/%d/a.wav") + dated("fan/%Y/%m/%d/a.wav"), {"fan": 7, "pump": 7}),
        (dated("%Y/%m/%F.wav"), {"plant": 7}),
        (dated("%Y/01/%F.wav") + dated("%Y/02/%F.wav"), {"01": 7, "02": 7}),
        (undated("2024/01/a.wav", "2024/02/a.wav", "03-2024/a.wav", "KW14/a.wav"), {"plant": 4}),
        (dated("p1_%F.wav") + dated("p2_%F.wav"), {"p1": 7, "p2": 7}),
        (dated("P-101 %F.wav", [1]) + dated("P-102 %F.wav", [2]), {"P-101": 1, "P-102": 1}),
        (dated("pump_%F.wav") + dated("fan_%F.wav", [9]), {"fan": 1, "pump": 7}),
        (dated("pump_%F.wav") + dated("pump_%F_noisy.wav", [9]), {"plant": 8}),
        (dated("rec%j_%F.wav"), {"plant": 7}),
        (dated("%F_3f%da9c.wav"), {"plant": 7}),
        (dated("p_900rpm_%F.wav", [1, 3, 5]) + dated("p_1200rpm_%F.wav", [2, 4, 6]), {"plant": 6}),
        (dated("%F_900rpm.wav", [1, 3]) + dated("%F_1800rpm.wav", [2, 4]), {"plant": 4}),
        (dated("good_%F.wav", [1, 2, 3]) + dated("bad_%F.wav", [4, 5, 6]), {"plant": 6}),
        (dated("pump/%F %A.wav") + dated("fan/%F.wav"), {"fan": 7, "pump": 7}),
        (undated("a.zip/1", "a.zip/2", "b.zip/1"), {"a": 2, "b": 1}),
        (undated("week 1/x", "week 2/y"), {"plant": 2}),
        (undated("acc_001.csv", "acc_002.csv"), {"plant": 2}),
        (undated("a.npy [row 1]", "a.npy [row 2]", "b_1", "b_2"), {"a": 2, "b": 2}),
        (undated("fan_1", "fan_2", "pump_1", "pump_2"), {"fan": 2, "pump": 2}),
        (undated("fan.wav", "kitchen mixer.wav"), {"fan.wav": 1, "kitchen mixer.wav": 1}),
        (undated("sent/fan.wav", "sent/pump.wav"), {"sent/fan.wav": 1, "sent/pump.wav": 1}),
        (
            dated("site/fan/%F") + dated("site/pump/%F") + dated("%F/fan/a.wav", [9]),
            {"site/fan": 8, "site/pump": 7},
        ),
        (dated("spare/fan/%F") + dated("fan/%F"), {"fan": 7, "spare/fan": 7}),
        (dated("a/fan/%F") + dated("b/fan/%F", [9]), {"a/fan": 7, "b/fan": 1}),
        (dated("fan/%F") + dated("pump/%F") + dated("Fan_%F", [9]), {"fan": 8, "pump": 7}),
        (dated("fan/%F") + dated("%F", [9]), {"2024-01-09": 1, "fan": 7}),
        (dated("fan/%F") + dated("%F", [3]), {"2024-01-03": 1, "fan": 7}),
        (
            dated("fan/%F") + dated("pump/%F") + dated("%F", [9]),
            {"2024-01-09": 1, "fan": 7, "pump": 7},
        ),
    ],
)
def test_folders_and_names_give_the_machines(recordings, expected):
    assert sizes(recordings) == expected


@pytest.mark.parametrize(
    ("patterns", "points"),
    [
        (["%F_1.wav", "%F_2.wav"], {"1", "2"}),
        (["pump_%F_1.wav", "pump_%F_2.wav"], {"1", "2"}),
        (["pump_ch1_%F.wav", "pump_ch2_%F.wav"], {"1", "2"}),
        (["%F/1.wav", "%F/2.wav"], {"1", "2"}),
        (["pump_DE_%F.wav", "pump_NDE_%F.wav"], {"DE", "NDE"}),
        (["%F_%j.wav"], {None}),
        (["%F.wav", "%F (2).wav"], {None}),
    ],
)
@pytest.mark.parametrize("days", [[1], WEEK])
def test_what_differs_at_one_time_is_the_point(patterns, points, days):
    if len(days) == len(patterns) == 1:
        days = [1, 2]
    found = with_machines([each for form in patterns for each in dated(form, days)], "plant")
    assert {each.machine for each in found} == {"plant"}
    assert {each.point for each in found} == points


def test_a_stated_machine_overrules_the_folders():
    overlapping = dated("a/%F", [1, 3]) + dated("b/%F", [2, 4])
    assert sizes([replace(each, machine="pump") for each in overlapping]) == {"pump": 4}


def test_times_in_a_labels_file_make_a_series_of_any_names():
    files = {"first.wav": wav(seed=1), "other.wav": wav(seed=2)}
    times = csv(file=list(files), time=["2024-01-01", "2024-01-02"])
    assert len(by_machine(read_uploads(files.items()).recordings)) == 2
    assert len(by_machine(read_uploads([*files.items(), ("labels.csv", times)]).recordings)) == 1


def test_a_folder_that_is_read_names_its_machine_and_a_part_of_it_stays_that_machine(tmp_path):
    write(tmp_path / "pump", {f"2024-01-0{day}.wav": wav(seed=day) for day in (1, 2)})
    recordings = read(tmp_path / "pump")
    assert list(by_machine(recordings[:1], "other")) == ["pump"]
