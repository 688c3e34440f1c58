"""One student's tasks: what their browser is told of each, and what it may ask.

Conditions are judged here, and never sent. A task's `see` is sent only once it is done.
"""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

import msgspec

from bearing_core.api.signal.query import link_to, recordings_of
from bearing_core.errors import DataError, FileError, SettingError
from bearing_core.lessons import catalogue, markup
from bearing_core.lessons.frames import read_values
from bearing_core.lessons.lesson import Lesson, Task
from bearing_core.lessons.page_tasks import PAGES, TELLING, PageState
from bearing_core.lessons.toml_tables import one_of
from bearing_core.projects.home import StorageError
from bearing_core.recordings import Recording
from bearing_core.session.session import Session

Answer = dict[str, Any]
UNTIL_REVEALED = "This is ticked only once your lecturer has revealed the truth."
NOT_HERE = "Its recording is not in this project."
_SENT_UNCHANGED = ("key", "number", "name", "title", "own")


class TaskRequest(msgspec.Struct, frozen=True):
    """What the browser asks about a task.

    A tick is asked for with the exhibit's `values`, or the page's `view`.
    """

    action: Literal["list", "tick", "clear", "write", "show", "return"]
    lesson: str = ""
    task: str = ""
    values: dict[str, Any] = {}
    view: PageState = PageState()
    shown: bool = False
    answer: str = ""


@dataclass(frozen=True)
class StudentTasks:
    """The lessons' tasks as one session sees them.

    `folder` holds the lecturer's own lessons. With `has_class`, the owner sees others' work.
    """

    session: Session
    folder: Path | None
    has_class: bool = False

    @property
    def is_watched(self) -> bool:
        """Whether a lecturer sees this session's work."""
        return self.has_class and not self.session.access.owner

    def for_learn(self) -> list[Answer]:
        """Every lesson with its tasks, for the Learn page."""
        return [
            {
                **{name: getattr(lesson, name) for name in _SENT_UNCHANGED},
                "text": markup.paragraphs(lesson.text),
                "avoid": markup.inline(lesson.avoid),
                "exhibit": lesson.exhibit is not None,
                "controls": [
                    {**asdict(control), "options": list(control.options.items())}
                    for control in lesson.controls.values()
                ],
                "defaults": {name: lesson.defaults[name] for name in lesson.controls},
                "tasks": [self._told(lesson, task) for task in lesson.tasks],
            }
            for lesson in catalogue.lessons(self.folder).values()
        ]

    def for_panel(self) -> list[Answer]:
        """The tasks that need no exhibit, of the lessons that have any on Tune or Signal."""
        return [
            self._told(lesson, task)
            for lesson in catalogue.lessons(self.folder).values()
            if any(task.on for task in lesson.tasks)
            for task in lesson.tasks
            if task.on or task.asks
        ]

    def mistakes(self) -> list[FileError]:
        """The mistakes in the lecturer's lessons. They may quote a condition: show no student."""
        found = catalogue.mistakes(self.folder)
        for lesson in catalogue.lessons(self.folder).values():
            for task in lesson.tasks:
                if task.recording and not self._recording(task):
                    names = [each.name for each in recordings_of(self.session.lab)]
                    remedy = one_of(task.recording, names, "Copy a name from the Recordings page.")
                    cause = f"No recording that is served is called “{task.recording}”."
                    found.append(task.source.mistake("recording", cause, remedy))
                    break
        return found

    def answer(self, request: TaskRequest) -> Answer:
        progress = self.session.lab.progress
        if request.action == "return":
            self.session.switch(self.session.lab.id)
            return {}
        if request.action == "list":
            every = catalogue.lessons(self.folder).values()
            return {"tasks": [self._told(each, task) for each in every for task in each.tasks]}
        lesson = catalogue.lesson_called(request.lesson, self.folder)
        if request.action == "clear":
            if not self.is_watched:  # or the ticks are work that has been handed in
                progress.untick(lesson.key, [task.id for task in lesson.tasks if not task.on])
            return {"tasks": [self._told(lesson, task) for task in lesson.tasks]}
        task = next((each for each in lesson.tasks if each.id == request.task), None)
        if task is None or (request.action == "write" and not task.asks):
            raise SettingError("This task has changed. Copy any answer, and reload the page.")
        shown = None
        if request.action == "write":
            progress.write(lesson.key, task.id, request.answer)
            # The browser lets go of its copy once it hears that the answer is saved.
            if not self.session.autosave.flush():
                raise StorageError(self.session.autosave.problem)
        elif request.action == "tick" and self._is_done(lesson, task, request):
            progress.tick(lesson.key, task.id, shown=request.shown)
        elif request.action == "show" and task.on and self._shows(task):
            view = request.view
            if task.recording and (recording := self._recording(task)):
                view = msgspec.structs.replace(view, recording=link_to(recording))
            shown = PAGES[task.on].show(self.session.project, view, task.values or {})
        return {"tasks": [self._told(lesson, task)], "view": shown}

    @property
    def is_elsewhere(self) -> bool:
        """Whether recordings are served, and another project is on show."""
        access = self.session.access
        return bool(access.given) and not access.given_as(self.session.project.id)

    def _is_done(self, lesson: Lesson, task: Task, request: TaskRequest) -> bool:
        if task.asks:
            return False
        if not task.on:
            return task.is_done(lesson.drawn(read_values(lesson, request.values)[0])[1])
        if self._waits(task) or self.is_elsewhere:
            return False
        try:
            known = PAGES[task.on].known(self.session.project, request.view, task.expect)
        except DataError:  # The page itself says why it has no result.
            return False
        wanted = self._recording(task)
        return task.is_done(known) and (
            not task.recording or (wanted is not None and wanted.name == known["recording"])
        )

    def _is_guarded(self, task: Task) -> bool:
        """Whether its words and values may give away what a blind lab withholds."""
        return bool(task.on) and not task.safe and self.session.lab.withheld.truth

    def _waits(self, task: Task) -> bool:
        """Whether a tick would give the truth away, and so must wait for its reveal."""
        return self._is_guarded(task) and not TELLING.isdisjoint(task.expect)

    def _shows(self, task: Task) -> bool:
        return task.values is not None and not self._is_guarded(task)

    def _recording(self, task: Task) -> Recording | None:
        name, session = self.session.access.name_shown(task.recording), self.session
        project = session.lab if session.access.given else session.project
        return next((each for each in recordings_of(project) if each.name == name), None)

    def _told(self, lesson: Lesson, task: Task) -> Answer:
        """A task as the browser gets it: see `assets/learn/task-types.d.ts`."""
        entry = self.session.lab.progress.entry(lesson.key, task.id)
        recording = self._recording(task) if task.recording else None
        ticked = entry.ticked and not task.asks
        note = NOT_HERE if task.recording and not recording else ""
        return {
            "lesson": lesson.key,
            "heading": lesson.name,
            "id": task.id,
            "do": markup.inline(task.do),
            "asks": task.asks,
            "on": task.on,
            "recording": recording and {"name": recording.name, "link": link_to(recording)},
            "shows": self._shows(task),
            "values": None if task.on else task.values,
            "press": task.press,
            "ticked": ticked,
            "see": markup.inline(task.see) if ticked and not self._is_guarded(task) else "",
            "answer": entry.answer,
            "note": note or (UNTIL_REVEALED if self._waits(task) and not ticked else ""),
        }
