"""A JavaScript module of `assets` joined with all that it imports, as one script."""

import posixpath
import re
from collections.abc import Callable
from functools import cache

from bearing_core.storage import ASSETS

# Our modules export only declarations, and import one another in no circle.
_IMPORT = re.compile(r'^import (?:(\{[^}]*\}|\* as \w+) from )?"([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(
    r"^export ((?:async )?(?:function\*?|class|const) (\w+|\[[^]]*\]))", re.MULTILINE
)


@cache
def bundled(entry: str) -> str:
    """A classic script, for a page opened from disk, which can import nothing."""
    script = _joined(entry, lambda name: "location.href")
    return f'"use strict";\nconst modules = {{}};\n{script}'


@cache
def bundled_module(entry: str) -> str:
    """An ES module with the entry's exports, which a browser gets in one request.

    A module that several of these hold still runs once on a page, so views share its state.
    """
    up = "../" * entry.count("/")
    script = _joined(entry, lambda name: f'new URL("{up}{name}", import.meta.url)')
    exports = f'export const {{ {_exports(entry)} }} = modules["{entry}"];'
    return f"const modules = (globalThis.lensModules ??= {{}});\n{script}\n{exports}\n"


def _joined(entry: str, address: Callable[[str], str]) -> str:
    """Each module after those that it imports, as a function that fills its place in `modules`.

    `address` gives the JavaScript that stands for a module's `import.meta.url`.
    """
    bodies: dict[str, str] = {}

    def add(name: str) -> None:
        def link(found: re.Match[str]) -> str:
            source = posixpath.normpath(posixpath.join(posixpath.dirname(name), found[2]))
            if source not in bodies:
                add(source)
            names = (found[1] or "{}").removeprefix("* as ").replace(" as ", ": ")
            return f'const {names} = modules["{source}"];'

        body = _EXPORT.sub(r"\1", _IMPORT.sub(link, _source(name)))
        bodies[name] = body.replace("import.meta.url", address(name))

    add(entry)
    return "\n".join(
        f'modules["{name}"] ??= (() => {{\n{body}\nreturn {{ {_exports(name)} }};\n}})();'
        for name, body in bodies.items()
    )


def _exports(name: str) -> str:
    return ", ".join(declared.strip("[]") for _, declared in _EXPORT.findall(_source(name)))


@cache
def _source(name: str) -> str:
    return (ASSETS / name).read_text("utf-8")
