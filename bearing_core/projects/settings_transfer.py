"""Which of the user's settings still apply once the data has changed."""

from dataclasses import replace

from bearing_core.analysis import Settings
from bearing_core.analysis.metadata_groups import UNKNOWN
from bearing_core.analysis.pipeline import Data
from bearing_core.analysis.recipe_choice import families_for, plan_of
from bearing_core.errors import BearingLensError
from bearing_core.features import FeatureTable
from bearing_core.features.families.catalogue import describe, every_family
from bearing_core.features.selection.picks import still_offered


def labels_in(data: Data) -> list[str]:
    if isinstance(data, FeatureTable):
        return sorted(data.classes)
    return sorted({recording.label for recording in data if recording.label})


def carried(settings: Settings, old: Data, new: Data) -> Settings:
    """The settings that still apply to `new` data.

    Values such as ε belong to one set of points, and c to one number of classes.
    """
    if isinstance(old, FeatureTable) != isinstance(new, FeatureTable):
        return Settings(algorithm=settings.algorithm, plugin=settings.plugin, seed=settings.seed)
    if points_of(old) == points_of(new):
        return _filter_following(settings, old, new)
    followed_classes = settings.n_clusters == len(labels_in(old)) != len(labels_in(new))
    return fitted_to(new, replace(settings, only=()), keep_count=not followed_classes)


def still_valid(pinned: Settings, old: Data, new: Data) -> Settings | None:
    """Pinned settings for `new` data: the same values, without what the data no longer offers."""
    if isinstance(old, FeatureTable) != isinstance(new, FeatureTable):
        return None
    if points_of(old) == points_of(new):
        return _filter_following(pinned, old, new)
    fitted = fitted_to(new, replace(pinned, only=()), keep_count=True)
    return replace(fitted, n_clusters=pinned.n_clusters, parameters=pinned.parameters)


def fitted_to(new: Data, settings: Settings, *, keep_count: bool) -> Settings:
    """The settings without what the data lacks, or the values that suited other points."""
    classes = labels_in(new)
    names = set() if isinstance(new, FeatureTable) else {n for r in new for n in r.channel_names}
    settings = replace(
        settings,
        healthy=settings.healthy if settings.healthy in ("", *classes) else None,
        channels=tuple(name for name in settings.channels if name in names),
    )
    features = settings.features and _offered(new, settings)
    if isinstance(new, FeatureTable):
        families = {feature.family for feature in new.features}
    else:
        families = set(families_for(new, settings.purpose))
    by_hand = settings.selection == "by-hand"
    needs_labels = settings.selection in ("separation", "information-gain")
    lost = not features if by_hand else needs_labels and len(classes) < 2
    fresh = settings.untuned(
        features=features,
        families=tuple(family for family in settings.families if family in families),
        pair=settings.pair if by_hand and features == settings.features else (),
        selection="auto" if lost else settings.selection,
    )
    keep_count &= settings.method.main == "n_clusters"
    return replace(fresh, n_clusters=settings.n_clusters) if keep_count else fresh


def _filter_following(settings: Settings, old: Data, new: Data) -> Settings:
    """The settings with a filter on a machine or a point renamed along with it, or dropped."""
    if isinstance(old, FeatureTable) or isinstance(new, FeatureTable) or not settings.only:
        return settings
    column, value = settings.only
    if column not in ("machine", "point"):
        return settings
    pairs = [
        (getattr(before, column) or UNKNOWN, getattr(after, column) or UNKNOWN)
        for before, after in zip(old, new, strict=True)
    ]
    if any(after == value for _, after in pairs):
        return settings
    now = {after for before, after in pairs if before == value} - {UNKNOWN}
    return replace(settings, only=(column, now.pop()) if len(now) == 1 else ())


def points_of(data: Data) -> object:
    """All that decides where the windows lie. Speeds and bearings help to choose the features."""
    if isinstance(data, FeatureTable):
        return data.digest
    return [(r.name, r.digest, r.fs, r.label, r.rpm, r.orders) for r in data]


def _offered(data: Data, settings: Settings) -> tuple[str, ...]:
    """Those of the features picked by hand that this data can give."""
    if isinstance(data, FeatureTable):
        return still_offered(settings.features, data.features)
    try:
        plan = plan_of(data, settings).plan
    except BearingLensError:
        return settings.features
    return still_offered(settings.features, describe(plan, every_family()))
