"""How much memory this process may use."""

from contextlib import suppress
from pathlib import Path

import psutil


def available_bytes(root: Path = Path("/")) -> int:
    """The machine's memory, or the limit of a Linux container or service if that is lower."""
    limits = [psutil.virtual_memory().total]
    for file in _limit_files(root):
        with suppress(OSError, ValueError):  # No limit is written as "max".
            limits.append(int(file.read_text(encoding="ascii")))
    return min(limits)


def _limit_files(root: Path) -> list[Path]:
    """The files with the memory limits of this process's control groups, in cgroup v1 and v2."""
    try:
        lines = (root / "proc/self/cgroup").read_text(encoding="utf-8").splitlines()
    except OSError:
        return []
    files = []
    for _, controllers, group in (line.split(":", 2) for line in lines):
        own = Path(group.lstrip("/"))
        for folder in (own, *own.parents):
            if not controllers:
                files.append(root / "sys/fs/cgroup" / folder / "memory.max")
            elif "memory" in controllers.split(","):
                files.append(root / "sys/fs/cgroup/memory" / folder / "memory.limit_in_bytes")
    return files
