"""Long results, kept so that a reload, another page or another visitor loses none."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

import streamlit as st

from bearing_core.analysis.pipeline import Report
from bearing_core.jobs.scheduler import TURNS
from bearing_core.session.shared_results import RESULTS
from bearing_core.session.tuning import Abandoned
from pages.views import current, frame

T = TypeVar("T")


@contextmanager
def working() -> Iterator[Report]:
    """A progress bar for work that ends when a control changes, here or in another tab."""
    give_way = TURNS.giving_way()
    try:
        with frame.progress() as show:

            def report(stage: str, done: int, total: int) -> None:
                show(stage, done, total)
                give_way()

            yield current.project().tuning.watched(report)
    except Abandoned:
        st.rerun()


def waited(work: Callable[[Report], T]) -> T:
    with working() as report:
        return work(report)


def remembered(subject: str, question: Hashable, compute: Callable[[Report], T]) -> T:
    """All visitors share the answer, so `subject` and `question` must hold all that decides it."""
    key = subject, question
    with working() as report, RESULTS.turn(key, partial(report, "Working", 0, 1)):
        return RESULTS.once(key, partial(compute, report))
