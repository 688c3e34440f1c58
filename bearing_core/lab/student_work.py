"""What one student has done: the tasks, and how their clusters match the truth."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from bearing_core.analysis import Analysis, Settings
from bearing_core.analysis.scores import Agreement
from bearing_core.arrays import digest_of
from bearing_core.errors import BearingLensError
from bearing_core.export.report import settings_in_words
from bearing_core.features import FeatureTable
from bearing_core.jobs.cache import MemoryCache
from bearing_core.lessons.lesson import Lesson
from bearing_core.progress import Report
from bearing_core.session.project import Project
from bearing_core.session.task_progress import TaskProgress, TaskRecord
from bearing_core.words import printable

LONGEST_NAME = 80


class TaskOutcome(NamedTuple):
    """One task, with what the student did about it. Its `number` is like 2.3."""

    lesson: str
    number: str
    do: str
    asks: bool
    entry: TaskRecord

    @property
    def done(self) -> bool:
        return bool(self.entry.answer.strip()) if self.asks else self.entry.ticked

    @property
    def outcome(self) -> str:
        """The answer, or how the task was ticked. Empty if it is not done."""
        if self.asks:
            return self.entry.answer.strip()
        return ("✓ by Show me" if self.entry.shown else "✓") * self.entry.ticked


def assigned_lessons(lessons: Iterable[Lesson]) -> list[Lesson]:
    """The lessons that count: the lecturer's own, or the built-in ones if there are none."""
    every = list(lessons)
    return [each for each in every if each.own] or every


def task_outcomes(progress: TaskProgress, lessons: Iterable[Lesson]) -> list[TaskOutcome]:
    """Every task of the assigned lessons, with what the student did about it."""
    return [
        TaskOutcome(
            lesson.title,
            f"{place}.{number}",
            task.do.replace("**", ""),
            task.asks,
            progress.entry(lesson.key, task.id),
        )
        for place, lesson in enumerate(assigned_lessons(lessons), 1)
        for number, task in enumerate(lesson.tasks, 1)
    ]


def give_name(progress: TaskProgress, name: str) -> None:
    """Set the student's name, as one printable line."""
    progress.rename(printable(" ".join(name.split()))[:LONGEST_NAME])


@dataclass(frozen=True, eq=False)
class StudentClusters:
    """A student's result, small enough to keep for a whole class.

    `files` and `labels` have each window's recording and cluster. `caveat` says how labels shaped
    the clusters, and `problem` why there are none.
    """

    settings: Settings
    in_words: Mapping[str, str]
    files: pd.Series
    labels: np.ndarray
    n_clusters: int = 0
    caveat: str = ""
    problem: str = ""

    @classmethod
    def of(cls, analysis: Analysis) -> "StudentClusters":
        files = analysis.space.table.windows["file"].astype("category")
        words = settings_in_words(analysis)
        caveat = analysis.label_use
        return cls(analysis.settings, words, files, analysis.labels, analysis.n_clusters, caveat)

    @classmethod
    def failed(cls, settings: Settings, error: BearingLensError) -> "StudentClusters":
        return cls(settings, {}, pd.Series(dtype=object), np.empty(0), problem=str(error))

    def against(self, truth: Mapping[str, str]) -> Agreement | None:
        """The clusters' agreement with the true labels, or None with fewer than two classes.

        `truth` has the labels by the recordings' names.
        """
        codes, classes = pd.factorize(self.files.astype(object).map(truth), sort=True)
        if len(classes) < 2:
            return None
        return Agreement(tuple(classes), codes, self.labels, self.n_clusters)


_clusters = MemoryCache[StudentClusters](400)


def clusters_in(project: Project, report: Report) -> StudentClusters:
    """A student's clusters, as they see them on Tune."""
    pipeline, settings = project.tuning.pipeline, project.tuning.settings

    def clustered() -> StudentClusters:
        try:
            return StudentClusters.of(pipeline.run(settings, report))
        except BearingLensError as error:
            return StudentClusters.failed(settings, error)

    data = pipeline.data
    content = data.digest if isinstance(data, FeatureTable) else digest_of(data)
    return _clusters.once((content, settings, pipeline.suggests), clustered)


def counts_table(agreement: Agreement) -> pd.DataFrame:
    """How many windows of each true class lie in each cluster."""
    table = pd.DataFrame(agreement.counts).add_prefix("Cluster ")
    if (noise := agreement.class_sizes - agreement.counts.sum(axis=1)).any():
        table["Noise"] = noise
    table.insert(0, "True class", agreement.classes)
    return table
