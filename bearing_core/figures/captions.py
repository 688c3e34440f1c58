"""Every caption: what a figure shows, of which data, and with which settings."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from typing import Any, NamedTuple

import plotly.graph_objects as go

from bearing_core.analysis import Analysis, Settings, Space
from bearing_core.analysis.settings import PURPOSES, SCALINGS, SELECTIONS
from bearing_core.analysis.sweeps.stability import Sweeps
from bearing_core.comparison import Comparison, wording
from bearing_core.jobs.scheduler import give_way
from bearing_core.recordings import Recording
from bearing_core.trend import Trend

SIMULATED = "Simulated data"
_MOST_FEATURES_NAMED = 4


class About(NamedTuple):
    """A figure's own description, which travels in its layout. `name` is for its file.

    On paper its panels flow into fewer columns, rather than be narrower than `panel_mm`.
    """

    name: str = "figure"
    shows: str = ""
    source: str = ""
    simulated: bool = False
    panel_mm: float = 38


class FeatureInputs(NamedTuple):
    """The subject of a figure that shows features, and no particular clustering."""

    space: Space
    settings: Settings


Subject = Analysis | list[Analysis] | Comparison | FeatureInputs | Recording | Sweeps | Trend


def about(figure: go.Figure) -> About:
    """A figure's description, which is blank for one that the user made."""
    meta = figure.layout.meta
    return About(**meta.get("about", {})) if isinstance(meta, dict) else About()


def described(figure: go.Figure, name: str, shows: str, **more: Any) -> go.Figure:
    """The figure with its file's name, and the plain text that says what it `shows`."""
    give_way()  # A report or a set of downloads is long work, a figure at a time.
    return _with(figure, name=name, shows=shows, **more)


def captioned(figure: go.Figure, subject: Subject) -> go.Figure:
    """The figure with the rest of its caption: the data and settings that it was made from."""
    return _with(figure, source=_joined(subject), simulated=is_simulated(subject))


def _with(figure: go.Figure, **changes: Any) -> go.Figure:
    figure.layout.meta = {"about": about(figure)._replace(**changes)._asdict()}
    return figure


def caption_of(figure: go.Figure) -> str:
    """What a figure shows, its data, and every setting that is needed to make it again."""
    told = about(figure)
    return f"{_lead(told.simulated)}{told.shows} {told.source}".strip()


def is_simulated(subject: Subject) -> bool:
    match subject:
        case Recording():
            return subject.simulated
        case Trend():
            return any(each.simulated for each in subject.history.recordings)
        case Comparison():
            return subject.case.space.table.simulated
        case list():
            return subject[0].space.table.simulated
        case Sweeps():
            return subject.analysis.space.table.simulated
    return subject.space.table.simulated


def source_of(subject: Subject) -> str:
    """The data and settings, for a table's caption."""
    return _lead(is_simulated(subject)) + _joined(subject)


def _lead(simulated: bool) -> str:
    return f"{SIMULATED}. " * simulated


def _joined(subject: Subject) -> str:
    return " ".join(filter(None, _sentences(subject)))


def _sentences(subject: Subject) -> Iterator[str]:
    match subject:
        case Recording():
            rates = (subject.fs, "Hz"), (subject.rpm, "rpm")
            known = (f"{value:,.6g} {unit}" for value, unit in rates if value)
            yield f"Recording: {', '.join([subject.name, *known])}."
        case Trend():
            yield f"Machine: {subject.machine}, {len(subject.rows):,} readings."
        case Sweeps(analysis=analysis):
            yield subsets_text(analysis, subject.by_recording)
            yield from _sentences(analysis)
        case Comparison():
            seeds = subject.scores.index
            yield f"There were {len(seeds)} {wording.protocol(subject)}, from seed {seeds[0]} on."
            yield wording.settings_used(subject)
            yield from _inputs(subject.case.space, subject.ranked[0].settings)
            yield wording.small_print(subject)
        case Analysis():
            yield from _sentences([subject])
        case list():
            yield f"{'; '.join(algorithm_text(each.settings) for each in subject)}."
            yield from _inputs(subject[0].space, subject[0].settings)
            yield max((each.label_use for each in subject), key=len)
            for own in dict.fromkeys(own for each in subject for own in each.plugins):
                yield f"The {own.kind} {own.name} is from {own.file or 'Python'}."
        case FeatureInputs():
            yield from _inputs(*subject)


def subsets_text(analysis: Analysis, by_recording: bool) -> str:
    nouns = analysis.space.table.nouns
    unit = nouns.group if by_recording and analysis.has_recordings else nouns.point
    return f"Subsets are drawn by {unit}."


def algorithm_text(settings: Settings) -> str:
    return f"{settings.method.title} ({wording.settings_text(settings)})".removesuffix(" ()")


def _inputs(space: Space, settings: Settings) -> Iterator[str]:
    table, selection = space.table, space.selection
    plan = table.plan
    size = f", each of {plan.length:,} samples at {plan.fs:,.6g} Hz" if plan else ""
    yield f"Data: {wording.data_text(table)}{'' if plan and plan.any_machine else size}."
    count = len(selection.axes)
    features = f"{count} {'features' if selection.loadings is None else 'components'}"
    if count <= _MOST_FEATURES_NAMED or selection.method == "by-hand":
        features = ", ".join(axis.title for axis in selection.axes)
    yield f"In use: {features}. Selection: {SELECTIONS[selection.method]}."
    yield f"{'; '.join([f'Seed {settings.seed}', *_changed(settings)])}."


def _changed(settings: Settings) -> Iterator[str]:
    """The settings that are not at their defaults. One that has no words goes by its name."""
    usual = Settings()
    for name in (each.name for each in fields(Settings)):
        if name not in _ALWAYS_TOLD and (value := getattr(settings, name)) != getattr(usual, name):
            yield _WORDS[name](value) if name in _WORDS else f"{name.replace('_', ' ')}: {value}"


_ALWAYS_TOLD = ("algorithm", "n_clusters", "parameters", "seed", "selection", "plugin")
_WORDS: dict[str, Callable[[Any], str]] = {
    "balance": lambda _: "no weights",
    "use_labels": lambda _: "labels not used",
    "label_weight": "weight of the labels λ = {:g}".format,
    "window_labels": lambda given: f"stretches labelled by hand: {len(given):,}",
    "healthy": lambda label: f"healthy class: {label or 'none'}",
    "purpose": lambda key: f"purpose: {PURPOSES[key].lower()}",
    "n_features": "at most {} features".format,
    "features": lambda names: f"{len(names)} features picked by hand",
    "pair": lambda _: "only these two features are clustered",
    "scaling": lambda key: f"scaling: {SCALINGS[key].lower()}",
    "only": lambda only: "only {}: {}".format(*only),
    "window_length": "window set to {:,} samples".format,
    "channels": lambda names: f"channels: {', '.join(names)}",
    "rate": "rate set to {:,.6g} Hz".format,
    "families": lambda names: f"families of features: {', '.join(names)}",
    "compensate": lambda _: "speed and load not compensated",
}
