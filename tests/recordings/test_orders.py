from dataclasses import astuple

import numpy as np
import pytest

from bearing_core.bearings import FaultOrders
from bearing_core.errors import SettingError
from bearing_core.recordings import ReadOptions, orders_of_bearing, read
from harness.samples import SIGNAL, read_uploads, wav

GIVEN = FaultOrders(7, 5, 6)


@pytest.mark.parametrize(
    ("name", "inner"),
    [
        ("6205", 5.4152),
        ("SKF 6205-2RS", 5.4152),
        ("cwru fan end", 4.9469),
        ("mfpt", 4.755),
        ("za2115", 8.9079),
    ],
)
def test_a_short_name_finds_the_bearing(name, inner):
    assert orders_of_bearing(name).inner == pytest.approx(inner, rel=1e-3)


@pytest.mark.parametrize("name", ["cwru", "6406", "62050", "2", "drive end", ""])
def test_a_vague_or_unknown_bearing_is_refused(name):
    with pytest.raises(SettingError, match="6205"):
        orders_of_bearing(name)


def read_with(labels):
    files = [(f"{name}.wav", wav(signal=SIGNAL * n)) for n, name in enumerate("abcd", 1)]
    return read_uploads([*files, ("labels.csv", labels.encode())], ReadOptions(orders=GIVEN))


def test_a_labels_file_overrides_the_option_file_by_file():
    loaded = read_with("file;bearing;orders\na;6203;\nb;6203;5,5 3,5 4,7\nc;K001;\n")
    a, b, c, d = loaded.recordings
    assert (a.orders, astuple(b.orders)[:3]) == (orders_of_bearing("6203"), (5.5, 3.5, 4.7))
    assert (c.orders, d.orders, c.tags["bearing"]) == (GIVEN, GIVEN, "K001")
    assert "No fault orders are known for the bearing K001" in " ".join(loaded.notes)


def test_wrong_orders_name_their_row():
    (error,) = read_with('file,orders\nb.wav,"3,5,4"\n').skipped
    assert "orders of b.wav" in str(error)


def test_the_catalogue_does_not_give_away_the_faulty_bearing(data):
    assert [each.orders for each in read([data / "cwru/105.mat", data / "cwru/278.mat"])] == [
        None,
        None,
    ]


@pytest.mark.parametrize("orders", [(7, 5, 6), [7.0, 5.0, 6.0], "7,5,6"])
def test_read_takes_orders_as_plain_numbers(tmp_path, orders):
    np.save(tmp_path / "pump.npy", np.random.default_rng(0).normal(size=4000))
    assert read(tmp_path, fs=8000, orders=orders)[0].orders == GIVEN
    with pytest.raises(SettingError, match="three numbers"):
        read(tmp_path, fs=8000, orders=orders[:2])
