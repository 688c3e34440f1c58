"""A digest of a function or an estimator, with all of the user's code and values that it uses.

It is the same in every process, and an edit elsewhere in the file leaves it alone.
"""

import inspect
import linecache
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from bearing_core.arrays import digest_of
from bearing_core.plugins.user_code import is_own

_PLAIN = (str, bytes, int, float, complex, type(None), np.generic, PurePath)
_DEEPEST = 40
# What Python keeps in a class about where it was written.
_OF_THE_PLACE = {"__module__", "__firstlineno__", "__dict__", "__weakref__", "__slotnames__"}


def fingerprint(code: object) -> str:
    return digest_of(*_parts(code, {}, 0))[:16]


def _parts(value: Any, seen: dict[int, object], depth: int) -> Iterator[object]:
    if isinstance(value, _PLAIN) or (isinstance(value, np.ndarray) and value.dtype != object):
        yield value
    elif depth < _DEEPEST and id(value) not in seen:
        seen[id(value)] = value  # Held, or a temporary value's id could be met again.
        for each in _contents(value):
            yield from _parts(each, seen, depth + 1)
        if isinstance(value, tuple):  # Whether equal tuples are one object is Python's affair.
            del seen[id(value)]


def _contents(value: Any) -> list[object]:
    if isinstance(value, Mapping):
        return [part for pair in value.items() for part in pair]
    if isinstance(value, list | tuple):
        return [len(value), *value]
    if isinstance(value, set | frozenset):
        return [*sorted(map(fingerprint, value))]
    if isinstance(value, ModuleType):
        file = getattr(value, "__file__", None)
        return [value.__name__, linecache.getlines(file) if file and is_own(file) else None]
    if isinstance(value, FunctionType) and is_own(value.__code__.co_filename):
        return _of_function(value)
    if isinstance(value, type) and _is_own_class(value):
        members = {name: each for name, each in vars(value).items() if name not in _OF_THE_PLACE}
        return [value.__bases__, members]
    if isinstance(value, property):
        return [value.fget]
    if inspect.ismethod(value):
        return [value.__self__, value.__func__]
    if wrapped := getattr(value, "__wrapped__", None):
        return [wrapped]
    if isinstance(name := getattr(value, "__qualname__", None), str):
        return [name]
    with suppress(Exception):  # An open file or a lock has no value, but only a type.
        return [each for each in value.__reduce_ex__(4) if not isinstance(each, Iterator)]
    return [type(value)]


def _of_function(function: FunctionType) -> list[object]:
    codes = list(_nested(function.__code__))
    names = dict.fromkeys(name for code in codes for name in code.co_names)
    used = {name: function.__globals__[name] for name in names if name in function.__globals__}
    enclosed = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # It has no value yet.
            enclosed.append(cell.cell_contents)
    return [_text(codes), function.__defaults__, function.__kwdefaults__, enclosed, used]


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield from _nested(each)


def _text(codes: list[CodeType]) -> object:
    """A function's source, or failing that its bytecode, which varies with Python's version."""
    first, file = codes[0].co_firstlineno, codes[0].co_filename
    last = max(end or first for code in codes for _, end, _, _ in code.co_positions())
    if not file.startswith("<string") and (lines := linecache.getlines(file)[first - 1 : last]):
        return [line.rstrip() for line in lines]
    constants = [each for code in codes for each in code.co_consts if type(each) is not CodeType]
    return [[(code.co_code, code.co_names) for code in codes], constants]


def _is_own_class(kind: type) -> bool:
    module = sys.modules.get(kind.__module__)
    if file := getattr(module, "__file__", None):
        return is_own(file)
    return module is None or kind.__module__ == "__main__"
