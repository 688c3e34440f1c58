"""Answering the Learn page. A request carries all of a lesson's state, and no project is read."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bearing_core.api.encoding import packed
from bearing_core.figures.style import colour, shape
from bearing_core.lessons.catalogue import lesson_called
from bearing_core.lessons.controls import written
from bearing_core.lessons.exhibit import Panel
from bearing_core.lessons.lesson import Lesson


def answer(request: Mapping[str, Any], folder: Path | None = None) -> dict[str, Any]:
    """One frame of a lesson, as the browser draws it.

    `request` has `lesson`, `values` as texts, and `listening` if the sound is wanted.
    """
    lesson = lesson_called(str(request.get("lesson")), folder)
    values, notice = read_values(lesson, request.get("values", {}))
    frame, known = lesson.drawn(values)
    values |= frame.forced
    texts = {name: written(value) for name, value in values.items()}
    texts |= {name: readout.text for name, readout in frame.readouts.items()}
    shown = {key: frame.readouts[key] for key in lesson.displayed if key in frame.readouts}
    result = {
        "values": {name: values[name] for name in lesson.controls},
        "idle": sorted(frame.idle),
        "rows": [[_panels(cell, lesson) for cell in row] for row in frame.rows],
        "formulas": [
            formula.filled(texts)
            for formula in lesson.formulas
            if frame.readouts
            and all(values[name] in any_of for name, any_of in formula.when.items())
        ],
        "readings": [
            {"key": key, "name": each.name, "text": each.text, "words": each.words}
            for key, each in shown.items()
        ],
        "done": [task.id for task in lesson.tasks if not task.on and task.is_done(known)],
        "steps": frame.n_steps,
        "audible": frame.sound is not None,
        "notice": notice,
        "drafting": frame.drafting,
    }
    if frame.sound and request.get("listening"):
        result["sound"] = {"samples": packed(frame.sound[0], "float32"), "rate": frame.sound[1]}
    return result


def read_values(lesson: Lesson, texts: Mapping[str, str]) -> tuple[dict[str, Any], str]:
    """All of a lesson's values from their texts, and a notice of those that had to be changed."""
    values, unread, notes = dict(lesson.defaults), [], []
    for name, control in lesson.controls.items():
        if name not in texts:
            continue
        try:
            values[name] = control.read(text := str(texts[name]))
        except ValueError:
            unread.append(name)
        else:
            if control.is_number and values[name] != float(text):
                notes.append(f"{control.label} cannot be {text}, so it is {written(values[name])}.")
    if unread:
        notes.append(f"Not understood in the link, and reset: {', '.join(unread)}.")
    return values, " ".join(notes)


def _panels(cell: Panel | list[Panel], lesson: Lesson) -> list[dict[str, Any]]:
    return [
        {
            **vars(panel),
            "handles": [vars(each) for each in panel.handles if each.name in lesson.controls],
            "keys": [
                {"name": name, "colour": colour(slot), "shape": shape(slot)}
                for name, slot in panel.keys
            ],
        }
        for panel in (cell if isinstance(cell, list) else [cell])
    ]
