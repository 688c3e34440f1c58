"""Patterns, and dates in names and labels files."""

from datetime import datetime

import pytest

from bearing_core.errors import SettingError
from bearing_core.recordings import Layout, ReadOptions
from harness.samples import FS, SIGNAL, mat, npy, read_uploads

ONE = npy(SIGNAL[0])


def loaded_from(names, labels=None, **options):
    files = [(name, ONE) for name in names] + [("labels.csv", labels)] * bool(labels)
    return read_uploads(files, ReadOptions(fs=FS, **options))


@pytest.mark.parametrize(
    ("pattern", "name", "label", "rpm", "tags"),
    [
        ("{label}_{rpm}_{run}", "inner_race_1200_3.npy", "inner_race", 1200, {}),
        ("{label}_{rpm}_{run}", "IR_007_1200_3.npy", "IR_007", 1200, {}),
        ("{label}_{rpm}_{run}", "B_1000_3_part2.npy", "B", 1000, {}),
        ("{label}_{rpm}_{run}.npy", "B_1000rpm_3.NPY", "B", 1000, {}),
        ("{label}{speed}", "ball1200.npy", "ball", 1200, {}),
        ("{label}-{hz}Hz*", "worn-29.5Hz copy.npy", "worn", 1770, {}),
        ("{label}_{rpm}", "set/B_1000/piece_7.npy", "B", 1000, {}),
        ("{label}/{rpm}/{n}", "B/1000/7.npy", "B", 1000, {"n": "7"}),
        ("{rpm}_{label}_*", "0600_GoB_BS_BaLo_WA_00lb.Wfm.npy", "GoB", 600, {}),
        (
            "{rpm}_{label}_{label}_{}_{alignment}_{load}",
            "0600_GoB_BS_BaLo_WA_00lb.Wfm.npy",
            "GoB_BS",
            600,
            {"alignment": "WA", "load": "00lb"},
        ),
    ],
)
def test_a_pattern_takes_metadata_from_a_name(pattern, name, label, rpm, tags):
    (recording,) = loaded_from([name], pattern=pattern).recordings
    assert (recording.label, recording.rpm, recording.tags) == (label, rpm, tags)


def test_a_pattern_overrules_folders_and_says_what_it_does_not_fit():
    names = ["B_1000/B_1000_1.npy", "B_1200/B_1200_1.npy", "B_1200/spare.npy"]
    loaded = loaded_from(names, pattern="{label}_{rpm}_{run}")
    assert [each.label for each in loaded.recordings] == ["B", "B", "B_1200"]
    assert loaded.notes == [
        "B_1200/spare.npy: The name does not fit the pattern {label}_{rpm}_{run}."
    ]


def test_a_speed_in_the_file_is_kept_and_a_labels_file_has_the_last_word():
    files = [("a_1500.mat", mat(x=SIGNAL[0], rpm=1497)), ("b_1500.npy", ONE)]
    files += [("labels.csv", b"file,label\nb_1500.npy,worn")]
    found = read_uploads(files, ReadOptions(pattern="{label}_{rpm}", rpm=900)).recordings
    assert [(each.label, each.rpm) for each in found] == [("a", 1497), ("worn", 1500)]


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("{label}_{rpm}_{run}_{piece}", ["a_600_1_1", "a_600_1_2", "a_900_1_1", "b_600_1_1"]),
        (None, ["a/600_1/1", "a/600_1/2", "a/run2/1", "b/600_1/1"]),
    ],
)
def test_pieces_of_one_run_share_it(pattern, names):
    runs = [each.run for each in loaded_from(names, pattern=pattern).recordings]
    assert runs[0] == runs[1]
    assert len(set(runs) - {None}) == 3


@pytest.mark.parametrize("pattern", ["{label", "label_rpm", "{label}{run}", "{rpm}_{rpm}", "{a.b}"])
def test_a_bad_pattern_is_explained(pattern):
    with pytest.raises(SettingError, match=r"pattern|between"):
        ReadOptions(pattern=pattern)


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("pump_20240131T0930", datetime(2024, 1, 31, 9, 30)),
        ("2024-01-31 09-30-05", datetime(2024, 1, 31, 9, 30, 5)),
        ("2024-1-9", datetime(2024, 1, 9)),
        ("2024/01/09/fan", datetime(2024, 1, 9)),
        ("2023-12-01 export/fan 13.01.2024", datetime(2024, 1, 13)),
        ("fan_2_31_01_2024_0930", datetime(2024, 1, 31, 9, 30)),
        ("1-31-2024 9h30", datetime(2024, 1, 31, 9, 30)),
        ("31012024", datetime(2024, 1, 31)),
        ("01Apr2024", datetime(2024, 4, 1)),
        ("April 1, 2024", datetime(2024, 4, 1)),
        ("04-04-2024", datetime(2024, 4, 4)),
        ("serial 20249999", None),
        ("IR_07_12_01", None),
    ],
)
def test_dates_in_names(name, time):
    loaded = loaded_from([f"{name}.npy"])
    assert (loaded.recordings[0].recorded_at, loaded.questions) == (time, [])


def days(loaded):
    return [f"{each.recorded_at:%d %b %y}" for each in loaded.recordings]


@pytest.mark.parametrize("names", [["01-04-2024", "15-04-2024"], ["04-01-2024", "04-15-2024"]])
def test_one_clear_date_settles_the_order(names):
    loaded = loaded_from(names)
    assert (days(loaded), loaded.questions) == (["01 Apr 24", "15 Apr 24"], [])


@pytest.mark.parametrize("year", ["2024", "24"])
def test_an_open_order_is_asked_about(year):
    names = [f"01-04-{year}.npy", f"08-04-{year}.npy"]
    loaded = loaded_from(names)
    (question,) = loaded.questions
    assert (days(loaded), list(question.asks)) == (["01 Apr 24", "08 Apr 24"], ["dates"])
    answered = loaded_from(names, answers={question.shape: Layout(dates="month-first")})
    assert (days(answered), answered.questions) == (["04 Jan 24", "04 Aug 24"], [])


@pytest.mark.parametrize(
    ("pattern", "name"),
    [
        ("{machine}_{time}", "pump_1_2024-04-13_09-30.npy"),
        ("{machine}/{time}_{n}", "pump_1/13.04.2024 0930_7.npy"),
        ("{date}_{machine}_{time}", "20240413_pump_1_093000.npy"),
    ],
)
def test_machine_and_time_from_a_pattern(pattern, name):
    found, _ = loaded_from([name, name.replace("pump", "fan")], pattern=pattern).recordings
    assert (found.machine, found.label) == ("pump_1", None)
    assert found.recorded_at == datetime(2024, 4, 13, 9, 30)


@pytest.mark.parametrize(
    "text",
    [
        "file,machine,time\n2020-01-01.npy,pump,2024-04-13T21:30:00",
        "File;Asset;Date;Time\n2020-01-01.npy;pump;13.04.2024;21:30",
        "file,machine,timestamp\n2020-01-01.npy,pump,4/13/2024 9:30 PM",
        "file,machine,time\n2020-01-01.npy,pump,1713043800",
        "file,machine,time\n2020-01-01.npy,pump,45395.89583333",
    ],
)
def test_machine_and_time_from_a_labels_file(text):
    (found,) = loaded_from(["2020-01-01.npy"], text.encode()).recordings
    assert (found.machine, found.recorded_at) == ("pump", datetime(2024, 4, 13, 21, 30))


def test_a_time_that_is_no_date_is_said():
    loaded = loaded_from(["a.npy"], b"file,time\na.npy,week 3")
    assert (loaded.recordings[0].recorded_at, "not a date" in loaded.notes[-1]) == (None, True)
