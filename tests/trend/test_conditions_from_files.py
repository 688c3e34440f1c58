"""Speeds, loads, times and machines as files state them: in the command, Python and the page."""

import warnings
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.io import wavfile
from scipy.signal import lfilter
from streamlit.testing.v1 import AppTest

import bearing_core as bc
from bearing_core.cli import main
from bearing_core.datasets import simulator
from bearing_core.export.trend_report import headline
from bearing_core.progress import silent
from bearing_core.workflows import plant
from harness.data import ROOT
from harness.sessions import upload

FS, N = 12_000, 3600


def noise(seed, gain=1.0):
    return gain * lfilter([0.02], [1, -0.8], np.random.default_rng(seed).standard_normal(N))


def week(number):
    return date(2024, 1, 1) + timedelta(weeks=number)


def write(path, samples, fs=FS):
    path.parent.mkdir(parents=True, exist_ok=True)
    wavfile.write(path, fs, samples.astype(np.float32))


def weekly(folder, gains, name="{}.wav", first=0, seed=0):
    files = [name.format(week(first + n)) for n in range(len(gains))]
    for n, (file, gain) in enumerate(zip(files, gains, strict=True)):
        write(folder / file, noise(seed + n, gain))
    return files


def labels(folder, **columns):
    pd.DataFrame(columns).to_csv(folder / "labels.csv", index=False)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "site").mkdir()
    return tmp_path / "site"


@pytest.fixture
def follow(folder, session, monkeypatch):
    """The machines' statuses and the readings' table, once all three ways agree on them."""
    monkeypatch.setattr("streamlit.page_link", lambda *_, **__: None)

    def agreed():
        out = folder.parent / "out"
        result = CliRunner().invoke(main, ["trend", str(folder), "--out", str(out)])
        assert result.exit_code == 0, result.output
        machines, rows = (
            pd.read_csv(out / name, keep_default_na=False) for name in ("machines.csv", "trend.csv")
        )
        with warnings.catch_warnings(action="ignore"):
            in_python = bc.follow_machines(bc.read(folder))
        files = {
            path.relative_to(folder.parent).as_posix(): path.read_bytes()
            for path in folder.rglob("*.*")
        }
        on_page = plant.trends_of(upload(session, files), silent)
        for trends in (in_python, on_page):
            assert [each.status for each in trends] == machines["status"].tolist()
            assert pd.concat(each.rows for each in trends)["status"].tolist() == list(
                rows["status"]
            )
        page = AppTest.from_file(ROOT / "pages" / "trend.py", default_timeout=300).run()
        assert not page.exception
        assert page.subheader[0].value.replace("\\", "").replace("\u2060", "") == headline(on_page)
        return machines.set_index("machine"), rows

    return agreed


@pytest.mark.parametrize(
    ("heading", "low", "high"),
    [
        ("Load", "30", "90"),
        ("load (%)", "30", "90"),
        ("load_kw", "0,3", "0,9"),
        ("load", "1 100", "1 900"),
        ("Speed", "1000", "1500"),
    ],
)
def test_a_higher_load_or_speed_is_a_new_duty(folder, follow, heading, low, high):
    files = weekly(folder, [1] * 6 + [4] * 2)
    labels(folder, file=files, **{heading: [low] * 6 + [high] * 2})
    machines, rows = follow()
    assert rows["status"].tolist() == ["ok"] * 6 + ["check"] * 2
    assert "new duty" in machines["reason"].iloc[0]


def test_a_speed_of_zero_is_a_stop(folder, follow):
    files = weekly(folder, [1] * 6 + [0.5, 1])
    labels(folder, file=files, rpm=[1500] * 6 + [0, 1500])
    assert follow()[1]["status"].tolist() == ["ok"] * 6 + ["stopped", "ok"]


def test_times_keep_their_order_when_the_clocks_go_back(folder, follow):
    times = [f"2024-10-27T02:{minute}0:00+02:00" for minute in range(1, 6)]
    times += ["2024-10-27T02:55:00+02:00", "2024-10-27T02:05:00+01:00"]
    for name, gain in zip("gfedcba", [1] * 6 + [9], strict=True):
        write(folder / f"{name}.wav", noise(ord(name), gain))
    labels(folder, file=[f"{name}.wav" for name in "gfedcba"], time=times)
    machines, rows = follow()
    assert machines["status"].tolist() == ["danger"]
    assert rows["time"].is_monotonic_increasing


def test_named_folders_are_machines_whatever_their_dates(folder, follow):
    weekly(folder / "pump", [1] * 5 + [9])
    weekly(folder / "fan", [1] * 5, first=6, seed=20)
    assert follow()[0]["status"].to_dict() == {"pump": "danger", "fan": "ok"}


def test_folders_named_like_dates_are_one_series(folder, follow):
    weekly(folder, [1] * 5 + [9], "{}/reading.wav")
    assert follow()[0]["status"].tolist() == ["danger"]


@pytest.mark.parametrize("form", ["%B", "%b %Y", "%Y/%b", "%m-%Y", "%Y/%m", "%Y/%m/%d"])
def test_folders_named_by_month_follow_the_calendar(folder, form):
    first = date(2023, 10, 15) if "Y" in form else date(2024, 1, 15)
    for n, gain in enumerate([1] * 5 + [9]):
        write(folder / f"{first + timedelta(days=30 * n):{form}}" / "a.wav", noise(n, gain))
    [trend] = bc.follow_machines(bc.read(folder))
    assert trend.rows["status"].tolist() == ["ok"] * 5 + ["danger"]


def test_each_point_has_its_own_history_and_the_machine_takes_the_worst(folder, follow):
    weekly(folder, [1] * 6 + [3.4] * 2, "{}_1.wav")
    weekly(folder, [4] * 8, "{}_2.wav", seed=20)
    machines, rows = follow()
    assert machines[["status", "point"]].to_numpy().tolist() == [["danger", 1]]
    assert machines["reason"].iloc[0].startswith("At point 1")
    assert set(rows.query("point == 2")["status"]) == {"ok"}


def test_a_channel_that_joins_late_can_reach_zone_d(folder, follow):
    time = np.arange(N) / FS
    for n in range(9):
        columns = {"time (s)": time, "x (g)": noise(n)}
        if n >= 6:
            columns["y (g)"] = noise(50 + n) + 0.7 * (n == 8) * np.sin(2 * np.pi * 50 * time)
        pd.DataFrame(columns).to_csv(folder / f"{week(n)}.csv", index=False, float_format="%.7f")
    machines, rows = follow()
    assert rows["status"].tolist() == ["ok"] * 8 + ["danger"]
    assert machines["zone"].tolist() == ["D"]


def test_a_machine_that_was_not_measured_for_long_is_to_be_checked(folder, follow):
    weekly(folder / "pump", [1] * 5)
    weekly(folder / "fan", [1] * 5, first=109, seed=20)
    machines, _ = follow()
    assert machines["status"].to_dict() == {"pump": "check", "fan": "ok"}
    assert "25 months" in machines["reason"]["pump"]


def test_undated_files_with_unrelated_names_are_each_judged_alone(folder, follow):
    machines = ("blower", [], 2900, 0.02), ("mill", ["outer"], 1500, 1), ("saw", [], 1500, 1)
    for name, faults, rpm, gain in machines:
        made = simulator.simulate_recording(faults, rpm=rpm, seconds=0.5, seed=len(name))
        write(folder / f"{name}.wav", gain * made.samples[0], int(simulator.FS))
    machines, _ = follow()
    assert machines["status"].to_dict() == {
        "mill.wav": "alert",
        "blower.wav": "ok",
        "saw.wav": "ok",
    }
