"""The matrices here are small: BLAS threads only wait for each other, and change the rounding."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


def one_thread() -> AbstractContextManager[object]:
    """Limit BLAS and OpenMP to one thread: for a `with` block, or for good if it is just called."""
    return _controller().limit(limits=1)
