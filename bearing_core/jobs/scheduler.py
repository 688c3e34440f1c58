"""Whose turn it is: drags go first, and background jobs go one at a time, a step at a time.

Python runs one thread at once, so a job beside a drag, of any visitor, slows every frame.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from time import monotonic, sleep

# A hand is still dragging for this long after its last frame.
BETWEEN_FRAMES_S = 0.08
# In a class someone is always dragging, so jobs do get one step this often.
LONGEST_REST_S = 0.3
# A step that takes longer no longer holds up the other jobs.
LONGEST_TURN_S = 0.5
# A job moves behind newer ones for each stretch of this length that it has run.
FAIR_SHARE_S = 1.0
# One that goes last begins as if it had run for this long.
LAST_S = 5.0
# While a hand drags, a page's work rests for this many times as long as it works.
REST_PER_WORK = 6
LOOK_AGAIN_S = 0.02


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._arrivals = count()
        self._spent: dict[int, float] = {}  # by job
        self._waiting: set[int] = set()
        self._stepping: dict[int, float] = {}  # since when
        self._frames = 0
        self._last_frame = self._last_step = monotonic() - BETWEEN_FRAMES_S

    @contextmanager
    def dragging(self) -> Iterator[None]:
        """Around one frame of a drag. It never waits."""
        with self._changed:
            self._frames += 1
        try:
            yield
        finally:
            with self._changed:
                self._frames -= 1
                self._last_frame = monotonic()

    @contextmanager
    def background(
        self, check: Callable[[], object], *, last: bool = False
    ) -> Iterator[Callable[..., None]]:
        """Gives a function to call before each step. `check` may raise, to abandon the job.

        Work that comes as many short jobs goes `last`, or it would always pass a long one.
        """
        job = next(self._arrivals)
        self._spent[job] = LAST_S * last

        def step(*progress: object) -> None:
            with self._changed:
                self._end_step(job)
                self._waiting.add(job)
                check()
                while not self._is_turn_of(job):
                    self._changed.wait(LOOK_AGAIN_S)
                    check()
                self._waiting.remove(job)
                self._stepping[job] = monotonic()

        try:
            yield step
        finally:
            with self._changed:
                self._end_step(job)
                self._waiting.discard(job)
                self._spent.pop(job, None)
                self._changed.notify_all()

    def giving_way(self) -> Callable[[], None]:
        """For work that a page waits on, which takes no turns but slows down beside a drag.

        Gives a function to call between steps.
        """
        resumed = monotonic()

        def rest() -> None:
            nonlocal resumed
            until = monotonic() + min(REST_PER_WORK * (monotonic() - resumed), LONGEST_REST_S)
            while self._dragged and (left := until - monotonic()) > 0:
                sleep(min(left, LOOK_AGAIN_S))
            resumed = monotonic()

        return rest

    @property
    def _dragged(self) -> bool:
        return self._frames > 0 or monotonic() - self._last_frame < BETWEEN_FRAMES_S

    def _end_step(self, job: int) -> None:
        if (began := self._stepping.pop(job, None)) is not None:
            self._last_step = monotonic()
            self._spent[job] = self._spent.get(job, 0) + self._last_step - began

    def _is_turn_of(self, job: int) -> bool:
        now = monotonic()
        if any(now - began < LONGEST_TURN_S for began in self._stepping.values()):
            return False
        if self._dragged and (self._stepping or now - self._last_step < LONGEST_REST_S):
            return False
        return job == min(self._waiting, key=lambda j: (self._spent.get(j, 0) // FAIR_SHARE_S, j))


# One for the process, as there is one interpreter.
TURNS = Turns()
