"""A page's long work: a progress bar, abandoning it on a new setting, and keeping its result."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

import streamlit as st

from bearing_core.progress import Report
from bearing_core.session.tuning import Abandoned
from bearing_core.workflows.shared_results import RESULTS
from pages.views import current, frame

T = TypeVar("T")


@contextmanager
def working() -> Iterator[Report]:
    """A progress bar for work that ends when a control changes, here or in another tab."""
    try:
        with frame.progress() as report:
            yield current.project().tuning.watched(report)
    except Abandoned:
        st.rerun()


def waited(work: Callable[[Report], T]) -> T:
    """The result of some work, done under `working`."""
    with working() as report:
        return work(report)


def remembered(subject: str, question: Hashable, compute: Callable[[Report], T]) -> T:
    """A result that all visitors share. `subject` and `question` must hold all that decides it."""
    with working() as report:
        waiting = partial(report, "Working", 0, 1)
        return RESULTS.once((subject, question), partial(compute, report), waiting)
