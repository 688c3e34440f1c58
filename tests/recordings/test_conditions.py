from datetime import UTC, datetime

import pytest

from bearing_core.recordings import ReadOptions
from bearing_core.recordings.conditions import Conditions, quantity
from bearing_core.recordings.dates import times_in
from harness.samples import read_uploads
from tests.projects.files import wav


def described(heading, *cells):
    rows = "".join(f"{number}.wav;{cell}\n" for number, cell in enumerate(cells))
    files = {f"{number}.wav": wav(number) for number in range(len(cells))}
    loaded = read_uploads([*files.items(), ("labels.csv", f"file;{heading}\n{rows}".encode())])
    assert not loaded.skipped
    return [each.conditions for each in loaded.recordings]


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("2 hp", 2, "hp"),
        ("11lb", 11, "lb"),
        ("0,3", 0.3, ""),
        ("1 100", 1100, ""),
        ("1\u202f100,5 kW", 1100.5, "kW"),
        ("1'900", 1900, ""),
        ("1,100.5", 1100.5, ""),
        ("1.100,5", 1100.5, ""),
        ("-1e-05", -1e-5, ""),
        ("heavy", None, ""),
        ("1,100", None, ""),
    ],
)
def test_a_quantity_is_read_as_people_write_it(text, value, unit):
    assert (quantity(text).value, quantity(text).unit) == (value, unit)


@pytest.mark.parametrize("heading", ["load", "Load", "load (%)", "load_kw", "Motor load", "Speed"])
@pytest.mark.parametrize(
    "cells", [("0,3", "0,31", "0,9"), ("1 100", "1 120", "1 900"), ("low", "Low", "high")]
)
def test_another_load_or_speed_is_another_duty(heading, cells):
    first, again, other = described(heading, *cells)
    assert first.same_duty(again)
    assert not first.same_duty(other)


@pytest.mark.parametrize(
    "heading", ["LoadPct", "loadKW", "% load", "pump_load", "Shaft RPM", "motor_rpm", "fan speed"]
)
def test_a_heading_may_say_whose_load_or_speed_it_is(heading):
    low, high = described(heading, "600", "900")
    assert not low.same_duty(high)
    assert low.rpm == (None if "load" in heading.lower() else 600)


def test_the_plainest_heading_counts():
    [stated] = described("fan speed;Speed;load zone;pump load;load_kw", "3000;900;A;7;5")
    assert stated.duty == "900 rpm, load 5 kw"


def test_a_load_keeps_its_unit():
    [stated] = described("load_kw", "3")
    assert stated.duty == "load 3 kw"
    assert not stated.same_load(Conditions(load=quantity("3 hp")))


@pytest.mark.parametrize(
    ("heading", "cells", "speeds"),
    [
        ("Speed", ("300", "1 480"), [300, 1480]),
        ("speed (rpm)", ("90", "120"), [90, 120]),
        ("Speed", ("25", "50"), [None, None]),
        ("Speed (%)", ("50", "500"), [None, None]),
    ],
)
def test_a_bare_speed_is_in_rpm_only_if_it_can_be_nothing_else(heading, cells, speeds):
    assert [each.rpm for each in described(heading, *cells)] == speeds


@pytest.mark.parametrize("heading", ["rpm", "Speed"])
def test_stopped_is_not_unknown(heading):
    running, stopped, unknown = described(heading, "50", "0", "")
    assert [each.stopped for each in (running, stopped, unknown)] == [False, True, False]
    assert not running.same_speed(stopped)


def test_a_speed_for_all_files_does_not_start_a_stopped_machine():
    files = [("pump_0_de.wav", wav(0)), ("other.wav", wav(1))]
    loaded = read_uploads(files, ReadOptions(rpm=1500, pattern="{machine}_{rpm}_{point}"))
    assert [(each.rpm, each.point) for each in loaded.recordings] == [(0, "de"), (1500, None)]


def test_times_are_ordered_with_their_offsets():
    earlier, later = described("time", "2024-10-27T02:40:00+02:00", "2024-10-27 02:10+01:00")
    assert earlier.moment < later.moment
    assert earlier.time.isoformat() == "2024-10-27T02:40:00+02:00"


@pytest.mark.parametrize(
    ("text", "hour"),
    [
        ("2024-04-01T09:30:00Z", 9),
        ("2024-04-01 09:30:00.250-05:00", 14),
        ("2024-04-01 09:30:00 -0500", 14),
        ("pump_20240401T093000+0200.wav", 7),
    ],
)
def test_offsets_in_their_usual_forms(text, hour):
    assert times_in(text)["year-first"] == datetime(2024, 4, 1, hour, 30, tzinfo=UTC)


def test_a_counter_after_a_time_is_no_offset():
    assert times_in("20240401-0930-0100.wav")["year-first"].tzinfo is None


def test_a_speed_after_a_date_is_no_time_of_day():
    files = [("2024-04-01_1800rpm.wav", wav(0)), ("2024-04-02_0930_1500rpm.wav", wav(1))]
    found = read_uploads(files, ReadOptions(from_names=True)).recordings
    assert [(each.recorded_at.hour, each.rpm) for each in found] == [(0, 1800), (9, 1500)]
