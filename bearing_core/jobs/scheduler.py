"""When long work may run: a drag goes first, and work that nobody waits for goes one job at a time.

Python runs one thread at once, so any work beside any visitor's drag slows every frame. No page or
request has to ask for its work to rest. The caches call `give_way` before they compute, and so does
`one_thread`, in which every fit, every stage and every file or recording is worked on.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from math import inf
from time import monotonic, sleep, thread_time

# A hand is still dragging for this long after its last frame.
BETWEEN_FRAMES_S = 0.08
# In a class someone is always dragging, so work does not stop: it rests after each short stint.
STINT_S, REST_S = 0.05, 0.3
# A step that takes longer no longer holds up the queue.
LONGEST_TURN_S = 0.5
# A job moves behind newer ones for each stretch of this length that it has run.
FAIR_SHARE_S = 1.0
# A job that goes last begins as if it had run for this long.
LAST_S = 5.0
LOOK_AGAIN_S = 0.02

_frames: set[object] = set()
_last_frame = -inf
# The thread's processor time when its stint began. Each request and page run has its own.
_stint_began: ContextVar[float | None] = ContextVar("stint began", default=None)


@contextmanager
def dragging() -> Iterator[None]:
    """Mark one frame of a drag. Its own work never rests, and other threads' work does."""
    global _last_frame
    _frames.add(frame := object())
    endless_stint = _stint_began.set(inf)
    try:
        yield
    finally:
        _stint_began.reset(endless_stint)
        _last_frame = monotonic()
        _frames.remove(frame)


def give_way() -> None:
    """Rest if this thread has had a stint beside a drag. Work shorter than a stint never rests."""
    if not _is_dragged():
        return
    if (began := _stint_began.get()) is None:
        _stint_began.set(thread_time())
    elif thread_time() - began >= STINT_S:
        _rest()


def _is_dragged() -> bool:
    return bool(_frames) or monotonic() - _last_frame < BETWEEN_FRAMES_S


def _rest() -> None:
    until = monotonic() + REST_S
    while _is_dragged() and monotonic() < until:
        sleep(LOOK_AGAIN_S)
    _stint_began.set(thread_time() if _is_dragged() else None)


@contextmanager
def queued(check: Callable[[], object], *, last: bool = False) -> Iterator[Callable[..., None]]:
    """Run a background job in its turn. Yields a function to call before each of its steps.

    Thirty jobs at once would all finish late, and would slow the answers that people wait for.
    `check` may raise, to abandon the job. Work that comes as many short jobs goes `last`, or it
    would always pass a long one.
    """
    job, begun = _queue.join(LAST_S * last), False

    def step(*progress: object) -> None:
        nonlocal begun
        _queue.wait_for_turn(job, check)
        if not begun:  # Many short jobs in a row are long work too.
            begun = True
            _rest()
        give_way()

    try:
        yield step
    finally:
        _queue.leave(job)


class _Queue:
    """The background jobs, by their numbers. The next step is that of the first to have come."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._numbers = count()
        self._seconds_run: dict[int, float] = {}
        self._step_began: dict[int, float] = {}
        self._waiting: set[int] = set()

    def join(self, seconds_run: float) -> int:
        self._seconds_run[job := next(self._numbers)] = seconds_run
        return job

    def wait_for_turn(self, job: int, check: Callable[[], object]) -> None:
        with self._changed:
            if job in self._step_began:
                self._seconds_run[job] += monotonic() - self._step_began.pop(job)
            self._waiting.add(job)
            check()
            while not self._is_turn_of(job):
                self._changed.wait(LOOK_AGAIN_S)
                check()
            self._waiting.remove(job)
            self._step_began[job] = monotonic()

    def leave(self, job: int) -> None:
        with self._changed:
            self._step_began.pop(job, None)
            self._waiting.discard(job)
            del self._seconds_run[job]
            self._changed.notify_all()

    def _is_turn_of(self, job: int) -> bool:
        if any(monotonic() - began < LONGEST_TURN_S for began in self._step_began.values()):
            return False
        return job == min(self._waiting, key=lambda j: (self._seconds_run[j] // FAIR_SHARE_S, j))


_queue = _Queue()
