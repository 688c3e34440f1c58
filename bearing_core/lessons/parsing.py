"""From a lesson's file to a `Lesson`. A file holds only texts and numbers, and never code."""

import math
import re
from collections.abc import Mapping
from typing import Any

from bearing_core.arrays import digest_of
from bearing_core.errors import SettingError
from bearing_core.lessons import page_tasks
from bearing_core.lessons.controls import SEED, Control, Values, written
from bearing_core.lessons.exhibits import EXHIBITS
from bearing_core.lessons.lesson import Between, Lesson, Task, Wanted
from bearing_core.lessons.markup import Formula, mathml_of
from bearing_core.lessons.toml_tables import TomlTable, one_of, parsed

WORDS = ("name", "title", "text", "avoid", "try")
OF_AN_EXHIBIT = ("exhibit", "extras", "controls", "readings", "settings", "offer", "formula")
OF_A_QUESTION = ("id", "ask", "on", "recording")
OF_A_TASK = ("id", "do", "see", "on", "recording", "set", "expect", "press", "safe")


def read_lesson(file: str, content: bytes, *, own: bool = False) -> Lesson:
    """The lesson in a file's content. A mistake in it raises, with its line."""
    source = parsed(file, content)
    source.allow((*WORDS, *OF_AN_EXHIBIT), "field of a lesson")
    exhibit = EXHIBITS.get(source.choice("exhibit", EXHIBITS))
    if not exhibit and (key := next((key for key in OF_AN_EXHIBIT if key in source), None)):
        remedy = f"Add exhibit = and one of: {', '.join(EXHIBITS)}. Or remove {key}."
        raise source.mistake(key, f"{key} belongs to an exhibit, and there is none.", remedy)
    known = {each.name: each for each in (*exhibit.controls, SEED)} if exhibit else {}
    known |= _offered(source.table("offer"), known)
    for name in source.names("controls"):
        source.require("controls", name, known, "control of this exhibit")
    for name in source.names("extras"):
        source.require("extras", name, exhibit.extras if exhibit else (), "extra of this exhibit")
    shown = (*source.names("controls"), *exhibit.needs, SEED.name) if exhibit else ()
    controls = {name: known[name] for name in shown}
    defaults = {name: control.opening for name, control in known.items()}
    defaults |= _values(source.table("settings"), known, "setting of this exhibit")
    number, key = re.findall(r"(?:(\d+)-)?(.+)", file.removesuffix(".toml"))[0]
    title = source.get("title", str)
    return Lesson(
        key=key,
        number=number,
        name=source.get("name", str, title),
        title=title,
        text=source.get("text", str, ""),
        avoid=source.get("avoid", str, ""),
        exhibit=exhibit,
        extras=tuple(source.names("extras")),
        controls=controls,
        defaults=defaults,
        displayed=tuple(source.names("readings")),
        formulas=tuple(_formula(each, known) for each in source.tables("formula")),
        tasks=_tasks(source, controls, defaults),
        own=own,
        source=source,
    )


def _offered(offer: TomlTable, known: Mapping[str, Control]) -> dict[str, Control]:
    """The controls that the `offer` table narrows."""
    offer.allow(known, "control of this exhibit")
    narrowed = {}
    for name in offer.fields:
        control, listed = known[name], offer.get(name, list)
        if control.kind == "choice" and listed:
            for option in offer.names(name):
                offer.require(name, option, control.options, f"option of {name}")
        elif not control.has_ends(listed):
            ends = f"Give two ends, the lower first, each {control.takes}."
            remedy = ends if control.is_number else one_of("", control.options)
            raise offer.mistake(name, f"{name} cannot offer that.", remedy)
        narrowed[name] = control.narrowed(listed)
    return narrowed


def _values(table: TomlTable, controls: Mapping[str, Control], what: str) -> dict[str, Any]:
    table.allow(controls, what)
    values = {}
    for name, value in table.fields.items():
        control, text = controls[name], written(value)
        try:
            values[name] = control.read(text)
            if control.is_number and values[name] != float(text):
                raise ValueError(text)
        except ValueError:
            remedy = one_of(text, control.options) if control.options else f"Use {control.takes}."
            raise table.mistake(name, f"{name} cannot be {text}.", remedy) from None
    return values


def _formula(table: TomlTable, known: Mapping[str, Control]) -> Formula:
    table.allow(("latex", "when"), "field of a formula")
    when, latex = table.table("when"), table.get("latex", str)
    when.allow([name for name, each in known.items() if each.options], "choice of this exhibit")
    for name in when.fields:
        for option in when.names(name):
            when.require(name, option, known[name].options, f"option of {name}")
    if re.search(r"[\b\f\r]|\t(?=[a-z])", latex):  # as in "\frac" and "\text"
        cause = "Double quotes have swallowed a backslash."
        raise table.mistake("latex", cause, "Put LaTeX in 'single quotes'.")
    try:
        return Formula(mathml_of(latex), when.fields)
    except Exception:  # The converter's errors share no class, and have no words.
        remedy = r"Check its braces, and that each \left has a \right."
        raise table.mistake("latex", "This LaTeX cannot be read.", remedy) from None


def _tasks(
    source: TomlTable, controls: Mapping[str, Control], defaults: Values
) -> tuple[Task, ...]:
    # Show me leaves the reader's own choices alone, unless a task has set them.
    so_far = {name: defaults[name] for name, each in controls.items() if not each.personal}
    tasks: dict[str, Task] = {}
    for table in source.tables("try"):
        task = _task(table, controls, so_far)
        if task.id in tasks:
            cause = "An earlier task has the same " + ("id." if "id" in table else "condition.")
            raise table.mistake(
                "id", cause, 'Give this one an id of its own, such as id = "again".'
            )
        tasks[task.id] = task
        so_far = so_far if task.on or task.values is None else dict(task.values)
    return tuple(tasks.values())


def _task(table: TomlTable, controls: Mapping[str, Control], before: Values) -> Task:
    asks = "ask" in table
    for key in table.fields.keys() & {*WORDS, *OF_AN_EXHIBIT}:
        cause = f"{key} stands under a [[try]], so it belongs to that task."
        raise table.mistake(key, cause, "Move it to the top of the file.")
    table.allow((*OF_A_TASK, "ask"), "field of a task")
    if asks:
        table.allow(OF_A_QUESTION, "field of a question")
    do = table.get("ask" if asks else "do", str)
    on = table.choice("on", page_tasks.PAGES)
    if (recording := table.get("recording", str, "")) and on != "signal":
        cause = "Only a task on Signal opens a recording."
        raise table.mistake("recording", cause, 'Add on = "signal".')
    if not (asks or on or controls):
        remedy = 'Add on = "tune" or on = "signal", or write ask in place of do.'
        raise table.mistake("do", "This task has nowhere to be done.", remedy)
    press = table.choice("press", () if on else ("listen", "play"))
    expect = _conditions(table.table("expect"), controls if not on else {})
    values: Values | None = None
    if on:
        values = _page_values(table, on)
    elif "set" in table or press:
        changes = _values(table.table("set"), controls, "control that this lesson shows")
        values = {**before, **changes}
        expect = _reached(changes, controls) | expect
    if not (asks or expect or recording):
        remedy = "Add expect = { name = value }, or write ask in place of do."
        raise table.mistake("do", "Nothing would tick this task.", remedy)
    see, safe = table.get("see", str, ""), table.get("safe", bool, False)
    return Task(_id(table), do, see, asks, on, recording, values, expect, press, safe, table)


def _id(table: TomlTable) -> str:
    """A task's id. In an exhibit it may come from the conditions, so rewording keeps the ticks."""
    if "id" in table:
        if not re.fullmatch(r"[\w-]{1,60}", id := table.get("id", str)):
            raise table.mistake("id", f"“{id}” is no id.", "Use only letters, digits and hyphens.")
        return id
    if "ask" in table or "on" in table:
        remedy = 'Add a short name that you never change, such as id = "count".'
        raise table.mistake(None, "This task has no id to keep students' work under.", remedy)
    deed = [sorted(table.table(key).fields.items()) for key in ("set", "expect")]
    return digest_of(repr(deed))[:8]


def _page_values(table: TomlTable, on: str) -> Values | None:
    page, changes = page_tasks.PAGES[on], table.table("set")
    expect = table.table("expect")
    expect.allow(page.results(), f"setting or result of {on.title()}")
    for name, options in page.options().items():
        wanted = expect.fields.get(name, [])
        for option in wanted if isinstance(wanted, list) else [wanted]:
            expect.require(name, written(option), options, f"option of {name}")
    for name, wanted in _conditions(expect, {}).items():
        if name not in (*page.options(), *page.texts) and not isinstance(wanted, Between):
            raise expect.mistake(name, f"{name} is a number.", "Give one, or [lowest, highest].")
    changes.allow(page.settings(), f"setting of {on.title()}")
    try:
        page.check(changes.fields)
    except SettingError as error:
        raise table.mistake("set", "Show me cannot set this.", str(error)) from None
    return changes.fields if "set" in table else None


def _conditions(expect: TomlTable, controls: Mapping[str, Control]) -> dict[str, Wanted]:
    conditions: dict[str, Wanted] = {}
    for name, wanted in expect.fields.items():
        listed = wanted if isinstance(wanted, list) else [wanted]
        if listed and all(isinstance(each, str) for each in listed):
            for text in listed if name in controls and controls[name].options else ():
                expect.require(name, text, controls[name].options, f"option of {name}")
            conditions[name] = frozenset(listed)
        elif len(listed) in (1, 2) and all(map(_is_number, listed)) and listed[0] <= listed[-1]:
            conditions[name] = Between(listed[0], listed[-1])
        else:
            remedy = 'Give a number, a range such as [0.8, 1] with the lower first, or a "text".'
            raise expect.mistake(name, f"The condition on {name} has the wrong form.", remedy)
    return conditions


def _is_number(value: object) -> bool:
    return isinstance(value, int) or (isinstance(value, float) and not math.isnan(value))


def _reached(changes: Values, controls: Mapping[str, Control]) -> dict[str, Wanted]:
    """The conditions that `set` implies: each slider and choice must stand where it says."""
    return {
        name: frozenset([value]) if controls[name].options else Between(*controls[name].near(value))
        for name, value in changes.items()
        if controls[name].options or controls[name].is_number
    }
