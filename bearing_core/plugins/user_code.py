"""Which code is the user's own, and which belongs to Python, a library or this package."""

import sysconfig
from functools import cache
from pathlib import Path

_NOT_OWN = (Path(sysconfig.get_path("stdlib")).resolve(), Path(__file__).resolve().parents[1])


def is_cell(filename: str) -> bool:
    """Whether code was typed into a notebook or a prompt, and so has no file to name."""
    return filename.startswith("<") or Path(filename).parent.name.startswith("ipykernel_")


@cache
def is_own(filename: str) -> bool:
    if is_cell(filename):
        return not filename.startswith("<frozen")
    path = Path(filename).resolve()
    installed = {"site-packages", "dist-packages"} & {*path.parts}
    compiled = path.suffix in (".pyx", ".pxd", ".pxi", ".so", ".pyd")
    return not (installed or compiled or any(map(path.is_relative_to, _NOT_OWN)))
