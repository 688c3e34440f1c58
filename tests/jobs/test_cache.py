import os
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

import numpy as np
import pytest

from bearing_core.arrays import Floats
from bearing_core.jobs.cache import DiskCache, MemoryCache, once, trim


@dataclass
class Kept:
    values: Floats
    level: float
    time: datetime


KEPT = Kept(
    np.arange(600, dtype=np.float32).reshape(2, -1),
    np.float64("inf"),
    datetime(2024, 3, 1, tzinfo=timezone(timedelta(hours=2))),
)


@pytest.fixture
def cache(tmp_path):
    cache = DiskCache(tmp_path, Kept)
    cache["a"] = KEPT
    return cache


def test_a_value_comes_back_exactly(cache):
    found = once(cache, "a", pytest.fail)
    np.testing.assert_array_equal(found.values, KEPT.values, strict=True)
    assert (found.level, found.time.isoformat()) == (np.inf, KEPT.time.isoformat())
    assert cache.get("b") is None


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda old: old[:99], lambda old: old[:500] + b"?" + old[501:]]
)
def test_a_damaged_entry_is_computed_again(cache, tmp_path, damage):
    (entry,) = tmp_path.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.get("a") is None
    assert once(cache, "a", lambda: KEPT) is KEPT
    assert cache.get("a") is not None


def test_other_code_finds_nothing(cache, monkeypatch):
    monkeypatch.setattr("bearing_core.jobs.cache.code_digest", lambda: "a later release")
    assert cache.get("a") is None


def test_a_folder_that_cannot_be_written_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    assert once(DiskCache(tmp_path / "file" / "cache", Kept), "a", lambda: KEPT) is KEPT


def test_trimming_spares_what_was_used_and_what_is_not_its_own(cache, tmp_path):
    cache["b"] = cache["c"] = KEPT
    (tmp_path / "notes.txt").write_text("mine")
    for path in tmp_path.iterdir():
        os.utime(path, (100, 100))
    cache.get("b")
    trim(tmp_path, 10**6, used_before=200)
    assert len(list(tmp_path.iterdir())) == 4
    trim(tmp_path, 0, used_before=200)
    assert [key for key in "abc" if cache.get(key)] == ["b"]
    assert (tmp_path / "notes.txt").exists()


def test_memory_drops_the_longest_unused_and_keeps_a_heavy_value_alone():
    memory = MemoryCache(5, len)
    memory["a"], memory["b"] = "aa", "bb"
    assert memory.once("a", lambda: "again") == "aa"
    memory["c"] = "cc"
    assert [memory.get(key) for key in "abc"] == ["aa", None, "cc"]
    memory["d"] = "d" * 9
    assert [memory.get(key) for key in "acd"] == [None, None, "d" * 9]
