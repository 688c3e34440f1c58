"""Which recipe suits a set of recordings and the settings, and the feature table that it gives."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from bearing_core import remedies
from bearing_core.analysis.contest import best_score, winner
from bearing_core.analysis.estimated_speeds import ESTIMATED, with_speeds
from bearing_core.analysis.settings import PUBLISHED_SELECTIONS, Settings
from bearing_core.errors import PluginError, SettingError
from bearing_core.features import FeatureTable, plan_windows
from bearing_core.features.families.catalogue import FAMILIES, STANDARD_FAMILIES, split_plugins
from bearing_core.features.families.plugin import feature_name, plugin_families, plugin_of
from bearing_core.features.recipes import (
    FAULT_FAMILIES,
    FAULTS,
    PUBLISHED,
    RESONANCES,
    Extraction,
    Recipe,
    WindowOptions,
    known_metadata,
    missing_metadata,
)
from bearing_core.features.selection.compensation import speeds_vary
from bearing_core.features.selection.picks import Pick, extra_bands
from bearing_core.features.table import mostly_labelled
from bearing_core.features.windows.plan import Planned, rate_of
from bearing_core.recordings import Recording

Extract = Callable[[Planned, tuple[str, ...]], FeatureTable]

# The published recipe is kept without a contest if it names this much of the held-out windows.
GOOD_ENOUGH = 0.85
# The choice of window is not to move with the number of features asked for.
_N_FEATURES = Settings().n_features
# Among fewer recordings, it is not worth asking for their speeds.
_MANY_RECORDINGS = 6
LEFT_OUT = "That feature is left out."
_ASK_SPEEDS = (
    "Shaft speeds are not known. If they differ, give them, so that their effect is taken out of "
    "the features."
)


def table_key(settings: Settings) -> Hashable:
    """All that `table_for` reads of the settings."""
    picks = [Pick.parse(text) for text in settings.features]
    return (
        settings.purpose,
        settings.use_labels or settings.purpose == "faults",
        settings.selection in PUBLISHED_SELECTIONS,
        settings.compensate,
        settings.window_length,
        settings.channels,
        settings.rate,
        settings.families,
        frozenset((pick.family, pick.band_hz) for pick in picks),
        _picked_channels(settings),
    )


def table_for(
    recordings: Sequence[Recording], settings: Settings, extract: Extract
) -> FeatureTable:
    """The table of the recipe that suits, with any family or band that was asked for by hand."""
    planned, families = choose_recipe(recordings, settings, extract)
    offered = families_for(planned.recordings, settings.purpose)
    built_in = split_plugins(settings.families)[0]
    if missing := [family for family in built_in if family not in offered]:
        raise SettingError(
            f"These recordings cannot give {missing[0]} features for this purpose. Give their "
            f"speed and bearing, or choose from: {', '.join(offered)}."
        )
    asked = {*built_in, *(Pick.parse(text).family for text in settings.features)}
    families += tuple(family for family in offered if family in asked - {*families})
    plan = replace(planned.plan, extra_bands=extra_bands(settings.features, planned.plan))
    return _with_plugins(Extraction(replace(planned, plan=plan), families), settings, extract)


def choose_recipe(
    recordings: Sequence[Recording], settings: Settings, extract: Extract
) -> Extraction:
    """What the recipe that suits would measure. Its notes name the recipe and say why.

    Only a contest calls `extract`, and it needs no more than the rows of `contest_rows`.
    """
    if plain := plain_choice(recordings, settings):
        recipe, reason = plain
        return extraction_by(recipe, recordings, settings).noted(recipe.note(reason))
    short, long = (extraction_by(each, recordings, settings) for each in (PUBLISHED, RESONANCES))
    if not settings.window_length and long.planned.plan.length == short.planned.plan.length:
        return short.noted(PUBLISHED.note("The recordings are too short for longer windows."))
    table = _with_plugins(short, settings, extract)
    if (score := best_score(table, _N_FEATURES)) is None:
        return short.noted(PUBLISHED.note("No class has a second recording to test another on."))
    if score >= GOOD_ENOUGH:
        return short.noted(PUBLISHED.note(f"{_named(score)}, so no other was tried."))

    other = _with_plugins(long, settings, extract)
    # Long windows may leave out a class's recordings, and then its score is not comparable.
    other_score = best_score(other, _N_FEATURES) if other.classes == table.classes else None
    if winner([score, other_score]):
        reason = f"{_named(other_score or 0)}, against {score:.0%} for “{PUBLISHED.name}”."
        chosen = long.noted(RESONANCES.note(reason))
    else:
        reason = f"{_named(score)}, and “{RESONANCES.name}” was not clearly better."
        chosen = short.noted(PUBLISHED.note(reason))
    if missing := missing_metadata(short.planned.recordings):
        where = "on other bearings and at other speeds"
        return chosen.noted(f"Give {missing} {remedies.FAULT_ORDERS}, which hold best {where}.")
    return chosen


def _named(score: float) -> str:
    return f"It named {score:.0%} of the windows of held-out recordings"


def plain_choice(recordings: Sequence[Recording], settings: Settings) -> tuple[Recipe, str] | None:
    """The recipe and the reason, where the settings and the metadata decide without a contest."""
    if settings.purpose == "faults":
        return FAULTS, "The purpose is to recognise faults on other machines."
    if settings.selection in PUBLISHED_SELECTIONS:
        return PUBLISHED, "The selection is a paper's, so the windows and features are too."
    kept = plan_of(recordings, settings).recordings
    if not _labels_choose(kept, settings):
        return RESONANCES, "It finds the states best where labels cannot choose the features."
    if speeds_vary(each.rpm for each in kept):
        return RESONANCES, "The speeds differ, and resonances do not move with the speed."
    return None


def extraction_by(
    recipe: Recipe, recordings: Sequence[Recording], settings: Settings
) -> Extraction:
    """What this recipe measures under the settings. Without labels, it may estimate the speeds."""
    kept, options = plan_of(recordings, settings).recordings, _options(recordings, settings)
    labelled, notes = _labels_choose(kept, settings), []
    if recipe is RESONANCES and not labelled:
        if settings.compensate and (timed := with_speeds(kept)):
            estimated = dict(zip(map(id, kept), timed, strict=True))
            recordings, notes = [estimated.get(id(each), each) for each in recordings], [ESTIMATED]
        elif len(kept) >= _MANY_RECORDINGS and not known_metadata(kept)["rpm"]:
            notes = [_ASK_SPEEDS]
    extraction = recipe.extraction(recordings, options, labelled).noted(*notes)
    if recipe is PUBLISHED and settings.selection in PUBLISHED_SELECTIONS:
        return extraction._replace(families=STANDARD_FAMILIES)
    return extraction


def plan_of(recordings: Sequence[Recording], settings: Settings) -> Planned:
    """The plan before any feature is computed. Only its length may yet change, to a longer one."""
    options = _options(recordings, settings)
    if settings.purpose == "faults":
        return FAULTS.extraction(recordings, options, False).planned
    return plan_windows(recordings, **options._asdict())


def families_for(recordings: Sequence[Recording], purpose: str) -> list[str]:
    """The families that suit the purpose, and that what is known of the machines allows."""
    known, names = known_metadata(recordings), FAULT_FAMILIES if purpose == "faults" else FAMILIES
    allowed = [name for name in names if all(known[need] for need in FAMILIES[name].needs)]
    return [*allowed, *plugin_families()]


def _labels_choose(recordings: Sequence[Recording], settings: Settings) -> bool:
    """Whether labels will choose the features. Copies count once, as labelled if one of them is."""
    distinct = {each.digest: each for each in sorted(recordings, key=lambda r: bool(r.label))}
    seconds = [each.n_samples / rate_of(each) for each in distinct.values()]
    return settings.use_labels and mostly_labelled((r.label for r in distinct.values()), seconds)


def _options(recordings: Sequence[Recording], settings: Settings) -> WindowOptions:
    """The user's window options. A recording that lacks a picked feature's channel is to go."""
    channels, picked = settings.channels, _picked_channels(settings)
    having = [each for each in recordings if all(each.row_of(name) is not None for name in picked)]
    several = any(len(each.channels) > 1 for each in recordings)
    if (
        not channels
        and settings.purpose == "states"
        and several
        and 0 < len(having) < len(recordings)
    ):
        channels = tuple(channel.name for channel in plan_windows(having).plan.channels)
    return WindowOptions(settings.window_length, channels, settings.rate)


def _picked_channels(settings: Settings) -> frozenset[str]:
    by_hand = settings.features if settings.selection in ("auto", "by-hand") else ()
    return frozenset(Pick.parse(text).channel for text in by_hand) - {""}


def _with_plugins(extraction: Extraction, settings: Settings, extract: Extract) -> FeatureTable:
    """The table, with the user's own features, which join all but the papers' selections."""
    planned, own = extraction.planned, split_plugins(settings.families)[1]
    asked = {*map(feature_name, own), *(text.partition(":")[0] for text in settings.features)}
    if settings.selection not in PUBLISHED_SELECTIONS:
        own = list(dict.fromkeys([*plugin_families(), *own]))
    left_out: list[str] = []
    while True:
        try:
            # Extracted tables are remembered without their plan's notes.
            table = extract(replace(planned, notes=()), (*extraction.families, *own))
        except PluginError as error:
            failed = [each for each in own if feature_name(each) == error.feature]
            if not failed or error.feature in asked or not plugin_of(failed[0]).optional:
                raise
            own.remove(failed[0])
            left_out.append(f"{error} {LEFT_OUT}")
        else:
            notes = dict.fromkeys([*planned.notes, *table.notes, *left_out])
            return replace(table, notes=tuple(notes))
