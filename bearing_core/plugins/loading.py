"""Running a plugin's file."""

import ast
import linecache
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from types import ModuleType

import cloudpickle

from bearing_core.arrays import digest_of
from bearing_core.errors import FileError, PluginError
from bearing_core.plugins import registry
from bearing_core.plugins.error_locations import blamed, place
from bearing_core.plugins.user_code import is_own

# The modules beside each plugin that it imported, by the plugin's folder.
_helpers: dict[Path, set[str]] = {}


def load_plugin(path: str | os.PathLike[str]) -> None:
    """Run a Python file that calls `register_algorithm` or `register_feature`.

    It may import the modules beside it. If it fails, nothing of it stays registered.
    """
    file = Path(path).expanduser().absolute()
    try:
        source = file.read_bytes()
    except OSError as error:
        cause = f"It cannot be opened ({error.strerror or error})."
        raise FileError(str(path), cause, "Give the path of a Python file.") from error
    before = registry.registered()
    with registry.using(()):
        helpers = _run(file, source)
        digest = digest_of(source, helpers, _imported_later(source, file.parent, {}))
        # Only now is everything defined that the registered code refers to.
        own = [replace(each, source=digest).versioned() for each in registry.registered()]
    if not own:
        remedy = "Call bc.register_algorithm or bc.register_feature at its top level."
        raise FileError(str(path), "It registers nothing.", remedy)
    others = {each.key: each for each in before if each.source and each.filename != str(file)}
    for each in own:
        if (other := others.get(each.key)) and other.filename != each.filename:
            raise PluginError(
                f"{place(each.filename, each.line)}: There is already {other.declared.in_words}. "
                "Give one of them another name."
            )
    kept = [each for each in before if each.filename != str(file)]
    registry.put({each.key: each for each in (*kept, *own)}.values())


def _run(file: Path, source: bytes) -> list[bytes]:
    """Run the file as a module. Returns the text of the modules beside it that it has imported."""
    module = ModuleType(f"bearing_lens_plugin_{digest_of(file)[:12]}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    names = _helpers.setdefault(file.parent, set())
    for name in names:  # They may have been edited too.
        sys.modules.pop(name, None)
    linecache.checkcache()
    known = set(sys.modules)
    try:
        with _importing_from(file.parent), blamed(str(file), None, "The plugin failed to load"):
            exec(compile(source, str(file), "exec", dont_inherit=True), vars(module))
    finally:
        new = sorted(set(sys.modules) - known)
        helpers = {name: found for name in new if (found := _beside(sys.modules[name], file))}
        names.update(helpers)
    # Workers then get the code as it was loaded, and need no copy of its files.
    for each in (module, *(sys.modules[name] for name in helpers)):
        cloudpickle.register_pickle_by_value(each)
    return [each.read_bytes() for each in helpers.values()]


def _beside(module: ModuleType, plugin: Path) -> Path | None:
    name = getattr(module, "__file__", None)
    if not (isinstance(name, str) and is_own(name)):
        return None
    top = plugin.parent / module.__name__.partition(".")[0]
    return Path(name) if Path(name).with_suffix("").is_relative_to(top) else None


def _imported_later(source: bytes, folder: Path, found: dict[Path, bytes]) -> list[bytes]:
    """The text of the modules in the folder that any import names, even one within a function."""
    with suppress(SyntaxError, ValueError):  # It is told when that module is imported.
        for node in ast.walk(ast.parse(source)):
            names = [each.name for each in node.names] if isinstance(node, ast.Import) else []
            names += [node.module] if isinstance(node, ast.ImportFrom) and node.module else []
            for top in (folder / name.partition(".")[0] for name in names):
                for path in [top.with_suffix(".py"), *sorted(top.rglob("*.py"))]:
                    if path not in found and path.is_file() and is_own(str(path)):
                        found[path] = path.read_bytes()
                        _imported_later(found[path], folder, found)
    return list(found.values())


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let the plugin import from its folder, which stays last on the path so as to hide nothing.

    It stays there for imports within functions. Bytecode is not written, since an edit within the
    same second would not replace it.
    """
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = before
