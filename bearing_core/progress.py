"""The callbacks by which long work tells how far it is. Raising from one abandons the work."""

from collections.abc import Callable

# Called with the steps done, and their total.
Progress = Callable[[int, int], object]
# Called with what is being done, the steps done, and their total.
Report = Callable[[str, int, int], None]
# Called between steps, with any arguments, so that it can stand for either of those.
Check = Callable[..., None]


def silent(*progress: object) -> None:
    """The callback of work that shows no progress and is never abandoned."""
