"""Which of the user's settings still apply once the data has changed."""

from dataclasses import replace

from bearing_core.analysis import Settings
from bearing_core.analysis.pipeline import Data
from bearing_core.errors import BearingLensError
from bearing_core.features import FeatureTable, plan_windows
from bearing_core.features.extract import FAMILIES, describe
from bearing_core.features.plan import Planned, WindowPlan
from bearing_core.recordings import Recording


def labels_in(data: Data) -> list[str]:
    if isinstance(data, FeatureTable):
        return sorted(data.classes)
    return sorted({recording.label for recording in data if recording.label})


def planned(recordings: list[Recording], settings: Settings) -> Planned:
    return plan_windows(
        recordings, length=settings.window_length, channels=settings.channels, rate=settings.rate
    )


def carried(settings: Settings, old: Data, new: Data) -> Settings:
    """Values such as ε belong to one set of points, and c to one number of classes."""
    if isinstance(old, FeatureTable) or isinstance(new, FeatureTable):
        if isinstance(old, FeatureTable) and isinstance(new, FeatureTable):
            return settings if old.digest == new.digest else _refitted(settings, old, new)
        return Settings(algorithm=settings.algorithm, seed=settings.seed)
    if _points(old, settings) != _points(new, settings):
        return _refitted(settings, old, new)
    same_speeds = [each.rpm for each in old] == [each.rpm for each in new]
    return (
        settings if same_speeds or settings.only[:1] != ("speed",) else replace(settings, only=())
    )


def _refitted(settings: Settings, old: Data, new: Data) -> Settings:
    followed_classes = settings.n_clusters == len(labels_in(old)) != len(labels_in(new))
    return fitted_to(new, replace(settings, only=()), keep_count=not followed_classes)


def fitted_to(new: Data, settings: Settings, *, keep_count: bool) -> Settings:
    """Without what the data lacks, and without the values that suited other points."""
    classes = labels_in(new)
    names = set() if isinstance(new, FeatureTable) else {n for r in new for n in r.channel_names}
    settings = replace(
        settings,
        healthy=settings.healthy if settings.healthy in ("", *classes) else None,
        channels=tuple(name for name in settings.channels if name in names),
    )
    offered = _feature_names(new, settings)
    features = tuple(name for name in settings.features if name in offered)
    by_hand = settings.selection == "by-hand"
    needs_labels = settings.selection in ("separation", "information-gain")
    lost = not features if by_hand else needs_labels and len(classes) < 2
    fresh = settings.untuned(
        features=features,
        pair=settings.pair if by_hand and features == settings.features else (),
        selection="auto" if lost else settings.selection,
    )
    keep_count &= settings.method.main == "n_clusters"
    return replace(fresh, n_clusters=settings.n_clusters) if keep_count else fresh


def _plan(data: Data, settings: Settings) -> WindowPlan | None:
    try:
        return None if isinstance(data, FeatureTable) else planned(list(data), settings).plan
    except BearingLensError:
        return None


def _points(recordings: Data, settings: Settings) -> object:
    """All that decides where the windows lie."""
    assert not isinstance(recordings, FeatureTable)
    facts = [(each.name, each.digest, each.fs, each.label) for each in recordings]
    return facts, _plan(recordings, settings)


def _feature_names(data: Data, settings: Settings) -> set[str]:
    if isinstance(data, FeatureTable):
        return set(data.names)
    if (plan := _plan(data, settings)) is None:
        return set(settings.features)
    return {feature.name for feature in describe(plan, tuple(FAMILIES))}
