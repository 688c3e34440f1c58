"""The algorithms and features that are registered in this process."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bearing_core import remedies
from bearing_core.errors import PluginError
from bearing_core.plugins.declaration import Declaration, Kind
from bearing_core.plugins.error_locations import blamed
from bearing_core.plugins.fingerprint import fingerprint
from bearing_core.plugins.user_code import is_cell

_PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True, eq=False)
class Plugin:
    """An estimator or a function, with the `filename` and `line` that registered it.

    `source` is a digest of the files that were run for it. An `optional` feature that fails is
    left out, and stops nothing.
    """

    declared: Declaration
    code: Any
    filename: str
    line: int
    source: str = ""
    optional: bool = False

    @property
    def key(self) -> tuple[Kind, str]:
        return self.declared.kind, self.declared.name

    @property
    def digest(self) -> str:
        """Its part of the keys of cached results. Any edit of its files changes it."""
        return self.declared.version + self.source

    def versioned(self) -> "Plugin":
        """A copy whose declaration has its file's name and its code's fingerprint."""
        file = "" if is_cell(self.filename) else Path(self.filename).name
        declared = replace(self.declared, file=file, version=fingerprint(self.code))
        return replace(self, declared=declared)

    @contextmanager
    def blamed(self, on: str = "") -> Iterator[None]:
        kind, name = self.key
        try:
            with blamed(
                self.filename, self.line, f"The {kind} “{name}” failed{on and f' on {on}'}"
            ):
                yield
        except PluginError as error:
            error.feature = name if kind == "feature" else ""
            raise


_registered: tuple[Plugin, ...] = ()
# A worker may serve several callers at once, each with plugins of its own.
_in_use: ContextVar[tuple[Plugin, ...] | None] = ContextVar("plugins", default=None)


def registered(kind: Kind | None = None) -> tuple[Plugin, ...]:
    plugins = _registered if (own := _in_use.get()) is None else own
    return tuple(each for each in plugins if kind in (None, each.declared.kind))


def find(kind: Kind, name: str) -> Plugin | None:
    return next((each for each in registered(kind) if each.declared.name == name), None)


def is_loaded(declared: Declaration) -> bool:
    return find(declared.kind, declared.name) is not None


def require(declared: Declaration) -> Plugin:
    """The plugin that is now registered under this name, or an error that says how to load it."""
    if plugin := find(declared.kind, declared.name):
        return plugin
    remedy = remedies.PLUGIN if declared.file else "Register it again."
    raise PluginError(f"This needs {declared.in_words}, which is not loaded. {remedy}")


def digests() -> tuple[tuple[str, str], ...]:
    return tuple((each.declared.name, each.digest) for each in registered())


def register(declared: Declaration, code: Any) -> None:
    """Add a plugin. One of the same name is replaced, as when a notebook's cell is run again."""
    frame = sys._getframe()
    while frame.f_back and Path(frame.f_code.co_filename).is_relative_to(_PACKAGE):
        frame = frame.f_back
    plugin = Plugin(declared, code, frame.f_code.co_filename, frame.f_lineno).versioned()
    put({each.key: each for each in (*registered(), plugin)}.values())


def put(plugins: Iterable[Plugin]) -> None:
    """Replace all that is registered by these plugins."""
    global _registered
    if _in_use.get() is None:
        _registered = tuple(plugins)
    else:
        _in_use.set(tuple(plugins))


@contextmanager
def using(plugins: tuple[Plugin, ...]) -> Iterator[None]:
    """A block in which this thread alone sees these plugins, in place of the registered ones."""
    token = _in_use.set(plugins)
    try:
        yield
    finally:
        _in_use.reset(token)


@contextmanager
def restoring() -> Iterator[None]:
    """A block after which any plugin that was registered in it is forgotten."""
    before = registered()
    try:
        yield
    finally:
        put(before)


def make_optional() -> None:
    """Have features that fail left out. The app must outlive a failure on someone's recordings."""
    put(replace(each, optional=True) for each in registered())
