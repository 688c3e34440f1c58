"""Numerical work on one thread. On matrices this small, more only wait and change the rounding."""

import threading
from contextlib import AbstractContextManager, ExitStack
from functools import cache

from threadpoolctl import ThreadpoolController

from bearing_core.jobs.scheduler import give_way

# OpenBLAS has one limit for the whole process, so only the last block of any thread may lift it.
_first_limit = ExitStack()
_open_blocks = 0
_lock = threading.Lock()


def one_thread() -> AbstractContextManager[object]:
    """Limit BLAS and OpenMP to one thread: for a `with` block, or for good if it is just called.

    The block is a step of numerical work, so it first gives way to any drag.
    """
    global _open_blocks
    give_way()
    with _lock:
        limit = _controller().limit(limits=1)
        if not _open_blocks:
            _first_limit.enter_context(limit)
        _open_blocks += 1
    block = ExitStack()
    block.callback(_end_block)
    return block


def _end_block() -> None:
    global _open_blocks
    with _lock:
        _open_blocks -= 1
        if not _open_blocks:
            _first_limit.close()


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
