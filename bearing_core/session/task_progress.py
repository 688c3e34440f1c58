"""One student's name, ticks and written answers."""

import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from bearing_core.errors import SettingError

LONGEST_ANSWER = 5000


class TaskRecord(msgspec.Struct, frozen=True, omit_defaults=True):
    """A student's work on one task. It was `shown` if Show me did it, and `at` is a Unix time."""

    ticked: bool = False
    shown: bool = False
    answer: str = ""
    at: float = 0.0


class TaskProgress:
    """One student's work, by lesson key and task id, so that it outlasts edits of a lesson.

    Each change concerns one task. No tab is therefore too stale to make one, and it raises no
    revision: `on_change` only has it saved.
    """

    def __init__(
        self, saved: Mapping[str, Any] | None = None, on_change: Callable[[], object] = lambda: None
    ) -> None:
        saved = saved or {}
        self.name = name if isinstance(name := saved.get("name"), str) else ""
        self._entries: dict[str, TaskRecord] = {}
        for key, entry in tasks.items() if isinstance(tasks := saved.get("tasks"), dict) else ():
            with suppress(msgspec.ValidationError):  # Damage to one answer costs no other.
                self._entries[key] = msgspec.convert(entry, TaskRecord)
        self._on_change, self._lock = on_change, threading.Lock()

    def entry(self, lesson: str, task: str) -> TaskRecord:
        return self._entries.get(f"{lesson}/{task}", TaskRecord())

    def rename(self, name: str) -> None:
        self.name = name
        self._on_change()

    def tick(self, lesson: str, task: str, *, shown: bool = False) -> None:
        if not self.entry(lesson, task).ticked:
            self._change(lesson, task, ticked=True, shown=shown)

    def untick(self, lesson: str, tasks: Iterable[str]) -> None:
        for task in tasks:
            self._change(lesson, task, ticked=False, shown=False)

    def write(self, lesson: str, task: str, answer: str) -> None:
        if len(answer) > LONGEST_ANSWER:
            raise SettingError(
                f"An answer holds up to {LONGEST_ANSWER:,} characters, and this has "
                f"{len(answer):,}. Shorten it."
            )
        self._change(lesson, task, answer=answer)

    def plain(self) -> dict[str, Any]:
        """The progress as it is saved: empty until something has been done."""
        values = {"name": self.name, "tasks": msgspec.to_builtins(self._entries)}
        return {key: value for key, value in values.items() if value}

    def _change(self, lesson: str, task: str, **values: Any) -> None:
        with self._lock:
            old = self.entry(lesson, task)
            if (new := replace(old, **values)) == old:
                return
            self._entries = {**self._entries, f"{lesson}/{task}": replace(new, at=time.time())}
        self._on_change()
