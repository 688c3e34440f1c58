"""The neutral copies keep the signals, the speed and the bearing, and nothing else."""

import shutil
from dataclasses import fields, replace

import numpy as np
import pytest

from bearing_core.errors import DataError
from bearing_core.lab import blind_copies
from bearing_core.recordings import Channel, Recording, read_paths
from bearing_core.recordings.speed.measured import Tachometer
from tests.lab.classroom import signal, visit
from tests.projects.files import feature_table, write


def copied(recordings, folder):
    originals = {f"recording {number}.npz": each for number, each in enumerate(recordings)}
    blind_copies.write_copies(originals, folder, {})
    files = blind_copies.read_copies(originals, folder, "id", "Lab").files
    assert not [each for each in files.layouts if each.asks]
    by_name = {each.name: each for each in files.recordings}
    return [by_name[name] for name in originals]


def assert_same_signals(recordings, folder):
    for original, copy in zip(recordings, copied(recordings, folder), strict=True):
        np.testing.assert_array_equal(copy.samples, original.samples)
        assert [each.unit for each in copy.channels] == [each.unit for each in original.channels]
        assert (copy.fs, copy.rpm, copy.orders) == (original.fs, original.rpm, original.orders)


def test_a_copy_has_nothing_but_what_is_kept(serve, folder):
    users = serve(folder)
    kept = {"name", "channels", "n_samples", "digest", "load", "fs", "rpm", "orders", "checksum"}
    kept |= {"id", "source", "provenance", "machine"}
    blank = Recording.from_samples("", [0, 1])
    for name, copy in visit(users).project.recordings.items():
        original = users.config.blind.truth[name]
        np.testing.assert_array_equal(copy.samples, original.samples)
        assert users.session("ada").access.name_shown(original.name) == name
        assert (copy.fs, copy.rpm, copy.orders) == (50_000, 1500, original.orders)
        assert copy.channels == (Channel("channel 1", "g"),)
        assert "Secret" in original.machine and copy.machine == "recordings"
        assert "secret" not in repr(vars(copy) | {"load": None}).lower()
        for other in (each.name for each in fields(Recording) if each.name not in kept):
            assert getattr(copy, other) == getattr(blank, other), other


def test_real_files_of_several_kinds_keep_their_signals(data, tmp_path):
    for kind in ("cwru", "mfpt", "adi", "motor_sound"):
        paths = sorted(each for each in (data / kind).rglob("*") if each.stat().st_size > 50_000)
        recordings = read_paths(paths[:: len(paths) // 2]).recordings
        rated = [replace(each, fs=each.fs or 20_000.0) for each in recordings]
        assert_same_signals(rated, tmp_path / kind)


def test_gaps_a_stopped_shaft_and_a_tachometer_are_kept(tmp_path):
    holed = signal(0).copy()
    holed[500:700] = np.nan
    recordings = [
        Recording.from_samples("gap", holed, fs=50_000.0, rpm=0.0),
        Recording.from_samples("volts", signal(1) / 3, channels=[Channel("a", "V")], fs=1234.5),
    ]
    assert_same_signals(recordings, tmp_path / "plain")
    at = np.linspace(0, 30_000, 200)
    turns = 20 * at / 50_000 + 4 * (at / 50_000) ** 2
    tachometer = Tachometer("secret tach", "pulses", at, turns, 1.0)
    ramp = Recording.from_samples("ramp", signal(2), fs=50_000.0, tachometer=tachometer)
    (copy,), times = copied([ramp], tmp_path / "ramp"), np.linspace(0.05, 0.55, 6)
    assert copy.channel_names == ("channel 1",) and "secret" not in repr(copy)
    np.testing.assert_allclose(copy.speed.rpm_at(times), 60 * (20 + 8 * times), rtol=0.005)


def test_a_sensor_keeps_its_number_where_files_lack_or_reorder_channels(tmp_path):
    rows = {"DE": signal(0), "FE": signal(1), "BA": signal(2)}
    recordings = [
        Recording.from_samples(
            "", [rows[each] for each in names], channels=[*map(Channel, names)], fs=1e4
        )
        for names in (["DE", "FE", "BA"], ["FE", "DE"], ["FE"], ["DE", "FE"])
    ]
    for copy in copied(recordings, tmp_path):
        np.testing.assert_array_equal(copy.samples[copy.row_of("channel 2")], rows["FE"])


def test_names_outlast_restarts_renames_and_new_files_and_need_the_secret(serve, folder, tmp_path):
    def names(**options):
        truth = serve(folder, **options).config.blind.truth
        return {each.digest: name for name, each in truth.items()}

    first = names()
    assert sorted(first.values()) == [f"recording {number}.npz" for number in range(1, 10)]
    assert len({str(names(home=tmp_path / each)) for each in "abc"} | {str(first)}) > 2
    (moved := next(folder.glob("*/*.npz"))).rename(moved.with_name("other.npz"))
    np.savez(folder / "0.npz", signal=signal(0)[::-1], fs=50_000.0)
    second = names()
    assert first.items() < second.items() and "recording 10.npz" in second.values()
    lab = serve(folder).config.blind
    shutil.rmtree(lab.folder / "recordings")
    assert names() == second


def test_the_lecturers_edits_hold_and_a_table_is_refused(serve, folder, tmp_path):
    project = visit(serve(folder, blind=False), "owner").project
    gone, slow, *_ = project.recordings
    project.edit_metadata({slow: {"rpm": 1490}})
    project.update(lambda files: files.without([gone]), "removing")
    speeds = [each.rpm for each in visit(serve(folder)).project.recordings.values()]
    assert sorted(speeds) == [1490, *[1500] * 7]
    with pytest.raises(DataError, match="needs signals"):
        serve(write(tmp_path / "table", {"table.csv": feature_table()}))
