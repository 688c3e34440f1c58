"""The lecturer's table of the class, and the key to a blind lab's names."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import pandas as pd

from bearing_core.analysis import Settings
from bearing_core.analysis.scores import Agreement
from bearing_core.lab.student_work import StudentClusters, TaskOutcome, clusters_in, task_outcomes
from bearing_core.lessons.lesson import Lesson
from bearing_core.progress import Report, silent
from bearing_core.projects.home import StorageError
from bearing_core.recordings import Recording
from bearing_core.session.session import Session
from bearing_core.session.task_progress import TaskProgress

NO_NAME = "(no name yet)"
MATCH = "Match (ARI)"
WHAT_THE_LECTURER_SEES = (
    "Your lecturer sees your name, ticks, answers, settings and clusters. Other students do not."
)


@dataclass(frozen=True)
class StudentRow:
    """One student in the class's table.

    `visitor` identifies their browser. `match` is the agreement of their clusters with the truth.
    """

    visitor: str
    name: str
    tasks: Sequence[TaskOutcome]
    clusters: StudentClusters
    match: Agreement | None

    @property
    def last_task_at(self) -> datetime | None:
        latest = max((task.entry.at for task in self.tasks), default=0)
        return datetime.fromtimestamp(int(latest)) if 0 < latest < 2**32 else None


def class_rows(
    visitors: Mapping[str, Session],
    lessons: Iterable[Lesson],
    truth: Mapping[str, str],
    report: Report = silent,
) -> list[StudentRow]:
    """A row for each student who has given a name or done a task, in order of name."""
    rows, lessons = [], list(lessons)
    for done, (visitor, session) in enumerate(visitors.items()):

        def waiting(*_: object, done: int = done) -> None:
            report("Scoring the students' clusters", done, len(visitors))

        waiting()
        try:
            if not (progress := session.lab.progress).plain():
                continue
            session.finish_pending(waiting)
            clusters = clusters_in(session.lab, waiting)
        except StorageError as error:  # One damaged project must not cost the whole table.
            progress, clusters = TaskProgress(), StudentClusters.failed(Settings(), error)
        tasks = task_outcomes(progress, lessons)
        rows.append(StudentRow(visitor, progress.name, tasks, clusters, clusters.against(truth)))
    return sorted(rows, key=lambda row: (not row.name, row.name.casefold(), row.visitor))


def class_frame(rows: Sequence[StudentRow]) -> pd.DataFrame:
    """A row for each student, with a column for each task, headed by its number and its text."""
    return pd.DataFrame(
        {
            "Name": row.name or NO_NAME,
            "Tasks done": sum(task.done for task in row.tasks),
            "Last task": row.last_task_at,
            MATCH: row.match and round(row.match.ari, 3),
            "Algorithm": row.clusters.settings.method.title,
            "Clusters": row.clusters.n_clusters,
            "Recordings": row.clusters.files.nunique(),
            **{heading(task): task.outcome for task in row.tasks},
            "Settings": "; ".join(f"{key}: {text}" for key, text in row.clusters.in_words.items()),
            "Note": row.clusters.problem or row.clusters.caveat,
        }
        for row in rows
    )


def heading(task: TaskOutcome) -> str:
    """A task's number and text, on one line."""
    return f"{task.number} {' '.join(task.do.split())}"


def key_frame(truth: Mapping[str, Recording]) -> pd.DataFrame:
    """The key to a blind lab: each copy's true class and original name."""
    return pd.DataFrame(
        {"Copy": name, "True class": each.label, "Original": each.name}
        for name, each in truth.items()
    )
