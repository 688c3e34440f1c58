"""Drawing a lesson before its readers do, to find the mistakes that only its results can show."""

from collections.abc import Iterator

from bearing_core.errors import BearingLensError, DataError
from bearing_core.lessons.controls import Values, written
from bearing_core.lessons.lesson import Lesson
from bearing_core.lessons.toml_tables import TomlTable


def check_by_drawing(lesson: Lesson) -> None:
    """Raise the first mistake: a name that is no result, or a Show me that would not tick."""
    if lesson.exhibit is None:
        return
    source, tasks = lesson.source, [task for task in lesson.tasks if not task.on]
    opening = _known(lesson, {}, source, "settings")
    after = {
        task.id: _known(lesson, task.values, task.source, "set")
        for task in tasks
        if task.values is not None
    }
    names = {name: None for known in (opening, *after.values(), *_others(lesson)) for name in known}
    results = [name for name in names if name not in lesson.defaults]
    for name in lesson.displayed:
        source.require("readings", name, results, "result of this lesson")
    for formula, table in zip(lesson.formulas, source.tables("formula"), strict=True):
        for name in formula.slots:
            table.require("latex", name, names, "setting or result of this lesson")
    for task in tasks:
        task.source.table("expect").allow(names, "setting or result of this lesson")
        if (known := after.get(task.id)) and (unmet := task.unmet(known)):
            value = known.get(name := unmet[0], "missing")
            text = f"{value:.4g}" if isinstance(value, float) else written(value)
            cause = f"After Show me, {name} is {text}, so the task would not tick."
            raise task.source.mistake("expect", cause, "Change set or expect until they agree.")


def _known(lesson: Lesson, changes: Values, table: TomlTable, key: str) -> Values:
    try:
        return lesson.drawn(changes)[1]
    except BearingLensError as error:
        raise table.mistake(
            key, f"Nothing can be drawn. {error}", "Choose other values."
        ) from error
    except (AttributeError, LookupError, TypeError) as error:
        if not lesson.extras:
            raise
        cause = "An extra does not suit an algorithm that this lesson can show."
        remedy = "Remove it, or name its algorithm under [settings] and [offer]."
        raise lesson.source.mistake("extras", cause, remedy) from error


def _others(lesson: Lesson) -> Iterator[Values]:
    """The results under each option of each choice.

    An option that finds no clusters is no mistake, since the reader is told so.
    """
    for name, control in lesson.controls.items():
        for option in control.options:
            try:
                yield _known(lesson, {name: option}, lesson.source, "controls")
            except BearingLensError as mistake:
                if not isinstance(mistake.__cause__, DataError):
                    raise
