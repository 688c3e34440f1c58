"""Changes to the windows and features that lose nothing that was chosen by hand."""

from dataclasses import replace
from typing import Any

from bearing_core.analysis import Settings
from bearing_core.analysis.recipe_choice import plan_of
from bearing_core.errors import BearingLensError
from bearing_core.features import FeatureTable
from bearing_core.features.selection.picks import Pick, picked, pinned
from bearing_core.projects.settings_transfer import fitted_to
from bearing_core.session.project import Project
from bearing_core.session.tuning import TuningSession

_UNCHOSEN = {"selection": "auto", "features": (), "families": ()}


def change_windows(tuning: TuningSession, **changes: Any) -> None:
    """Set the window, rate or channels. A value that would leave no recording raises."""
    data, before = tuning.pipeline.data, tuning.settings
    wanted = replace(before, features=_pinned(tuning), **changes)
    if not isinstance(data, FeatureTable):
        try:
            plan_of(data, wanted)
        except BearingLensError:
            if _has_plan(tuning, before):
                raise
    tuning.change(fitted_to(data, wanted, keep_count=True), about="the change of windows")


def switch_purpose(project: Project, purpose: str) -> None:
    """Change the purpose of the features. Each purpose remembers its own choice of them."""
    tuning, before = project.tuning, project.tuning.settings
    left = {name: getattr(before, name) for name in _UNCHOSEN} | {"features": _pinned(tuning)}
    project.preferences[f"features for {before.purpose}"] = {
        name: value if isinstance(value, str) else list(value) for name, value in left.items()
    }
    chosen = project.preferences.get(f"features for {purpose}", _UNCHOSEN)
    wanted = replace(before, purpose=purpose, pair=(), **chosen)
    tuning.change(
        fitted_to(tuning.pipeline.data, wanted, keep_count=True), about="the change of purpose"
    )


def _pinned(tuning: TuningSession) -> tuple[str, ...]:
    """The picks, each with the band that it now means. Those of a link may have only names."""
    settings = tuning.settings
    if not (loose := [text for text in settings.features if not Pick.parse(text).band_hz]):
        return settings.features
    try:
        found = picked(tuning.pipeline.table(settings), loose)[0]
    except BearingLensError:
        return settings.features
    return tuple(pinned(found[text]) if text in found else text for text in settings.features)


def _has_plan(tuning: TuningSession, settings: Settings) -> bool:
    data = tuning.pipeline.data
    try:
        return isinstance(data, FeatureTable) or bool(plan_of(data, settings))
    except BearingLensError:
        return False
