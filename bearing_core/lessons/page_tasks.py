"""Tasks that sit on Tune or Signal: what a condition can name there, and what Show me sets."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import msgspec
import numpy as np

from bearing_core.analysis import Settings
from bearing_core.analysis.levels import with_count_open
from bearing_core.analysis.settings import SCALINGS, SELECTIONS, parse_values
from bearing_core.api.signal.query import link_to, recording_called
from bearing_core.api.tune import actions
from bearing_core.bearings import ABBREVIATIONS
from bearing_core.clustering import ALGORITHMS
from bearing_core.errors import BearingLensError, SettingError
from bearing_core.lessons.controls import Values, written
from bearing_core.recordings import Recording
from bearing_core.session.cluster_names import named
from bearing_core.session.project import Project

# A tick on one of these would tell how many states there are, or which fault a recording has.
TELLING = {"clusters", "n_clusters", "ari", "cursor", "cursor_order", "cursor_on", "sidebands"}
# Rolling elements slip, so their lines lie this near to where the geometry puts them.
SLIP = 0.02

_TABS = {"tree": "Cluster tree", "map": "Parameter map", "details": "Details"}
_GENERAL = {"algorithm": str, "selection": str, "scaling": str, "n_features": int, "seed": int}
_TUNE_RESULTS = ("clusters", "separation", "stability", "ari", "noise", "named", "pinned")
_SIGNAL_CHOICES = {
    "axis": ("hz", "orders", "cpm"),
    "scale": ("linear", "db"),
    "quantity": ("acceleration", "velocity"),
    "whiten": ("on", "off"),
}
_SPANS = ("time", "range", "envelope", "band")


class PageState(msgspec.Struct, frozen=True):
    """The state of Tune or Signal that only the browser knows.

    `band` and `cursor` are None until the student sets them.
    """

    tab: str = ""
    colour_by: str = ""
    recording: str | None = None
    channel: str | None = None
    axis: str = ""
    scale: str = ""
    quantity: str = ""
    whiten: str | None = None
    versus: str | None = None
    band: tuple[float, float] | None = None
    cursor: float | None = None
    sidebands: float | None = None
    shaft: float = 0.0


class TaskPage(NamedTuple):
    """How tasks are checked and shown on one page.

    `settings` are the names that Show me can set, and `results` those that a condition can test:
    numbers, apart from the `options` and `texts`. They are functions because plugins add
    algorithms. `known` gives at least the results that are asked for. `show` does what it can on
    the server, and returns the rest for the browser.
    """

    settings: Callable[[], Collection[str]]
    results: Callable[[], Collection[str]]
    options: Callable[[], Mapping[str, Collection[str]]]
    texts: tuple[str, ...]
    check: Callable[[Values], object]
    known: Callable[[Project, PageState, Collection[str]], Values]
    show: Callable[[Project, PageState, Values], dict[str, str]]


def _parameters() -> list[str]:
    return list({each.name: None for method in ALGORITHMS.values() for each in method.parameters})


def _tuned(settings: Settings, values: Values) -> Settings:
    """The settings after Show me has set these values."""
    general = {name: values[name] for name in _GENERAL if name in values}
    for name, value in general.items():
        if not isinstance(value, _GENERAL[name]):
            form = "a whole number" if _GENERAL[name] is int else "a text in quotes"
            raise SettingError(f"Make {name} {form}.")
    if values.get("view", "tree") not in tuple(_TABS):
        raise SettingError(f"Make view one of {', '.join(_TABS)}.")
    own = {name: written(values[name]) for name in _parameters() if name in values}
    if own.keys() - {"n_clusters"} and "algorithm" not in values:
        raise SettingError('Name the algorithm too, as in algorithm = "fcm".')
    if "n_clusters" in own and not own["n_clusters"].isdecimal():
        raise SettingError("Make n_clusters a whole number.")
    if any(getattr(settings, name) != value for name, value in general.items()):
        settings = settings.untuned(**general)
    count = {"n_clusters": int(own.pop("n_clusters"))} if "n_clusters" in own else {}
    # ζ or the radius sets the count, so it is found anew for the one that is asked for.
    if count and settings.method.main != "n_clusters":
        settings = settings.untuned()
    elif count:
        settings = with_count_open(settings)
    return settings.tuned(parse_values(settings.method, own) | count)


def _known_on_tune(project: Project, view: PageState, asked: Collection[str]) -> Values:
    tuning = project.tuning
    analysis = tuning.settled(tuning.watched()).analysis
    settings, scored = analysis.settings, "stability" in asked and analysis.n_clusters > 1
    return {
        **{name: getattr(settings, name) for name in _GENERAL},
        **settings.given,
        "view": next((key for key, title in _TABS.items() if title == view.tab), None),
        "colour_by": view.colour_by.removeprefix("fact:"),
        "clusters": analysis.n_clusters,
        "separation": analysis.problem.separation.silhouette(analysis.labels),
        "stability": actions.stability(project, {})["value"] if scored else None,
        "ari": analysis.agreement and analysis.agreement.ari,
        "noise": float(np.mean(analysis.labels < 0)),
        "named": len(named(tuning, analysis).names),
        "pinned": tuning.pinned_settings is not None,
    }


def _show_on_tune(project: Project, view: PageState, values: Values) -> dict[str, str]:
    tuning = project.tuning
    before = tuning.settings
    tuning.change(_tuned(before, values), about="Show me")
    try:
        tuning.settled()
    except BearingLensError:
        tuning.retract(before)
        raise
    return {"tab": _TABS[values["view"]]} if "view" in values else {}


def _check_signal(values: Values) -> None:
    for name, value in values.items():
        if name in _SIGNAL_CHOICES:
            fits, form = (
                value in _SIGNAL_CHOICES[name],
                f"one of {', '.join(_SIGNAL_CHOICES[name])}",
            )
        elif name in _SPANS:
            pair = isinstance(value, list) and len(value) == 2 and all(map(_is_size, value))
            fits, form = pair and value[0] < value[1], "[lowest, highest]"
        elif name == "channel":
            fits, form = isinstance(value, int) and value > 0, "its number, from 1"
        else:
            fits, form = _is_size(value), "a number of hertz"
        if not fits:
            raise SettingError(f"Make {name} {form}.")


def _is_size(value: object) -> bool:
    return isinstance(value, int | float) and 0 <= value < np.inf


def _known_on_signal(project: Project, view: PageState, asked: Collection[str]) -> Values:
    recording = recording_called(project, view.recording)
    low, high = view.band or (None, None)
    order = view.cursor / view.shaft if view.cursor and view.shaft else None
    row = recording.row_of(view.channel or "")
    return {
        **{name: getattr(view, name) for name in _SIGNAL_CHOICES},
        "recording": recording.name,
        "channel": None if row is None else row + 1,
        "band_low": low,
        "band_high": high,
        "cursor": view.cursor or None,
        "cursor_order": order,
        "cursor_on": order and _mark_at(order, recording),
        "sidebands": view.sidebands or None,
        "comparing": view.versus is not None,
    }


def _mark_at(order: float, recording: Recording) -> str | None:
    """The shaft or the part of the bearing whose order this is, if any."""
    orders = recording.orders
    marks = {"shaft": 1.0} | {str(part): orders.of(part) for part in ABBREVIATIONS if orders}
    nearest = min(marks, key=lambda name: abs(order / marks[name] - 1))
    return nearest if abs(order / marks[nearest] - 1) < SLIP else None


def _show_on_signal(project: Project, view: PageState, values: Values) -> dict[str, str]:
    """What Show me sets on Signal, as the query of the page's address."""
    recording = recording_called(project, view.recording)
    query = {name: written(value) for name, value in values.items()}
    if (number := values.get("channel")) is not None:
        if number > len(recording.channels):
            raise SettingError(f"This recording has no channel {number}.")
        query["channel"] = recording.channel_names[number - 1]
    return query | {"recording": link_to(recording)}


PAGES = {
    "tune": TaskPage(
        settings=lambda: (*_GENERAL, *_parameters(), "view"),
        results=lambda: (*_GENERAL, *_parameters(), "view", "colour_by", *_TUNE_RESULTS),
        options=lambda: {
            "algorithm": ALGORITHMS,
            "selection": SELECTIONS,
            "scaling": SCALINGS,
            "view": _TABS,
        },
        texts=("colour_by",),
        check=lambda values: _tuned(Settings(), values),
        known=_known_on_tune,
        show=_show_on_tune,
    ),
    "signal": TaskPage(
        settings=lambda: ("channel", *_SIGNAL_CHOICES, *_SPANS, "cursor", "sidebands"),
        results=lambda: (
            *("channel", *_SIGNAL_CHOICES, "band_low", "band_high"),
            *("cursor", "cursor_order", "cursor_on", "sidebands", "comparing"),
        ),
        options=lambda: {**_SIGNAL_CHOICES, "cursor_on": ("shaft", *ABBREVIATIONS)},
        texts=(),
        check=_check_signal,
        known=_known_on_signal,
        show=_show_on_signal,
    ),
}
