"""Results kept in memory or on disk, by what they were computed from. Nothing is pickled."""

import os
import threading
import zlib
from collections.abc import Callable, Hashable
from contextlib import suppress
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar
from weakref import WeakValueDictionary

import msgspec
import numpy as np
from cachetools import LRUCache

from bearing_core.arrays import digest_of
from bearing_core.jobs.scheduler import give_way
from bearing_core.storage import atomic_path

T = TypeVar("T")
Other = TypeVar("Other")


class Store(Protocol[T]):
    """Values by key: a `MemoryCache`, a `DiskCache`, or any mapping."""

    def get(self, key: str, /) -> T | None: ...

    def __setitem__(self, key: str, value: T, /) -> None: ...


def once(store: Store[T] | None, key: str, compute: Callable[[], T]) -> T:
    """The stored value, or else a new one, which is stored if there is a store."""
    if store is not None and (known := store.get(key)) is not None:
        return known
    give_way()
    value = compute()
    if store is not None:
        store[key] = value
    return value


class MemoryCache(Generic[T]):
    """The values last used, up to a total weight, for any thread. By default each weighs 1.

    A value above the bound is kept alone, or every use of it would compute it again.
    """

    def __init__(self, most: int, weigh: Callable[[T], int] = lambda value: 1) -> None:
        self._values: LRUCache[Hashable, T] = LRUCache(most, lambda value: min(weigh(value), most))
        self._lock = threading.Lock()
        self._claims: WeakValueDictionary[Hashable, threading.Semaphore] = WeakValueDictionary()

    def get(self, key: Hashable, /) -> T | None:
        with self._lock:
            return self._values.get(key)

    def __setitem__(self, key: Hashable, value: T, /) -> None:
        with self._lock:
            self._values[key] = value

    def once(
        self, key: Hashable, compute: Callable[[], T], waiting: Callable[[], object] | None = None
    ) -> T:
        """The value for this key, computed if it is not known. The first answer stands.

        With `waiting`, only one thread computes it. The others call that until it is done, and may
        raise from it to give up. Without, no thread is ever held up by another.
        """
        if (known := self.get(key)) is not None:
            return known
        if waiting is None:
            give_way()
            value = compute()
            with self._lock:
                return self._values.setdefault(key, value)
        with self._lock:
            claim = self._claims.setdefault(key, threading.Semaphore())
        claimed = claim.acquire(blocking=False)
        while not claimed:
            waiting()
            claimed = claim.acquire(timeout=0.1)
        try:
            return self.once(key, compute)
        finally:
            claim.release()


@cache
def code_digest() -> str:
    """A digest of this package's source, so that no cached result outlives a change to it."""
    package = Path(__file__).parents[1]
    files = [file for file in package.rglob("*") if file.suffix in {".py", ".csv"}]
    return digest_of(*sorted(digest_of(file.read_text(encoding="utf-8")) for file in files))


class DiskCache(Generic[T]):
    """Values of one `kind` in a folder: dataclasses, arrays and plain types.

    Processes may share the folder. An entry that is damaged or cannot be written only costs time.
    """

    def __init__(self, folder: Path, kind: type[T]) -> None:
        self.folder, self.kind = folder, kind

    def of(self, kind: type[Other]) -> "DiskCache[Other]":
        """The same cache, for values of another kind."""
        twin: Any = copy(self)
        twin.kind = kind
        return twin

    def get(self, key: str) -> T | None:
        path = self._path(key)
        try:
            content = memoryview(path.read_bytes())
            os.utime(path)  # `trim` goes by the time of last use.
            if content[:4] != _checksum(content[4:]):
                return None
            return msgspec.convert(msgspec.msgpack.decode(content[4:]), self.kind, dec_hook=_array)
        except (OSError, msgspec.DecodeError):
            return None

    def __setitem__(self, key: str, value: T) -> None:
        plain = msgspec.to_builtins(value, builtin_types=(bytes,), enc_hook=_plain)
        content = msgspec.msgpack.encode(plain)
        with suppress(OSError), atomic_path(self._path(key)) as partial:
            partial.write_bytes(_checksum(content) + content)

    def _path(self, key: str) -> Path:
        return self.folder / f"{digest_of(code_digest(), self.kind.__name__, key)}.result"


def trim(folder: Path, most_bytes: int, *, used_before: float) -> None:
    """Delete the longest unused entries until the rest fit. Those used since a time all stay."""
    with suppress(OSError):  # Another run may be trimming too.
        entries = [(path.stat(), path) for path in folder.glob("*.result")]
        excess = sum(stat.st_size for stat, _ in entries) - most_bytes
        for stat, path in sorted(entries, key=lambda entry: entry[0].st_mtime):
            if excess <= 0 or stat.st_mtime >= used_before:
                return
            path.unlink()
            excess -= stat.st_size


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(4)


def _plain(value: np.ndarray | np.generic) -> object:
    if isinstance(value, np.generic):
        return value.item()
    return value.dtype.str, value.shape, value.tobytes()


def _array(kind: type, plain: Any) -> Any:
    if kind is object:
        return plain
    dtype, shape, content = plain
    return np.frombuffer(content, dtype).reshape(shape)
