"""Which windows and which families of features suit a set of recordings and a purpose."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial

from bearing_core import remedies
from bearing_core.analysis.contest import ENOUGH_LABELLED, MARGIN, holding_best
from bearing_core.analysis.estimated_speeds import ESTIMATED, with_speeds
from bearing_core.analysis.settings import PUBLISHED_SELECTIONS, Settings
from bearing_core.errors import PluginError, SettingError
from bearing_core.features import FeatureTable, plan_windows
from bearing_core.features.families.catalogue import FAMILIES, STANDARD_FAMILIES
from bearing_core.features.families.impacts import signature_top_hz
from bearing_core.features.families.plugin import (
    feature_name,
    is_plugin,
    plugin_families,
    plugin_of,
)
from bearing_core.features.selection.compensation import OUTLIER_SHARE, speeds_vary
from bearing_core.features.selection.picks import Pick, extra_bands
from bearing_core.features.windows.plan import Planned, rate_of
from bearing_core.features.windows.planning import majority_floor, plan_any_machine, round_length
from bearing_core.recordings import Recording

Extract = Callable[[Planned, tuple[str, ...]], FeatureTable]

# A fault's lines stand clear of the shaft's from about 16 turns, and faint ones need more.
LONG_TURNS, FAULT_TURNS = 16, 32
# Where the speed is not known: 16 turns at about 1,000 rpm.
LONG_SECONDS = 1.0
# A long window is shortened until the set has this many.
ENOUGH_WINDOWS = 24
# Among fewer recordings, it is not worth asking for their speeds.
_MANY_RECORDINGS = 6
FAULT_FAMILIES = ("shape", "orders", "impacts", "signature")
# Li et al.'s features are kept without a contest if they name this much of the held-out windows.
HOLDS = 0.85
# The choice of window is not to move with the number of features asked for.
_N_FEATURES = Settings().n_features
LEFT_OUT = "That feature is left out."


def table_key(settings: Settings) -> Hashable:
    """All that `table_for` reads of the settings."""
    labels = settings.use_labels or settings.purpose == "faults"
    windows = settings.window_length, settings.channels, settings.rate
    picks = frozenset(
        (pick.family, pick.band_hz, pick.channel) for pick in map(Pick.parse, settings.features)
    )
    published = settings.selection in PUBLISHED_SELECTIONS
    return (
        settings.purpose,
        labels,
        published,
        settings.compensate,
        *windows,
        settings.families,
        picks,
    )


def plan_of(recordings: Sequence[Recording], settings: Settings) -> Planned:
    """The plan before any feature is computed. Only its length may yet change, to a longer one."""
    length, channels, rate = settings.window_length, settings.channels, settings.rate
    if settings.purpose == "states":
        channels = channels or _with_picked_channels(recordings, settings)
        return plan_windows(recordings, length=length, channels=channels, rate=rate)
    turns = FAULT_TURNS if _known(recordings)[0] else None
    return plan_any_machine(
        recordings, turns=turns, seconds=LONG_SECONDS, length=length, channels=channels, rate=rate
    )


def _with_picked_channels(recordings: Sequence[Recording], settings: Settings) -> tuple[str, ...]:
    """Where a recording lacks a channel of the features picked by hand, the recording goes."""
    by_hand = settings.features if settings.selection in ("auto", "by-hand") else ()
    picked = {Pick.parse(text).channel for text in by_hand} - {""}
    having = [each for each in recordings if all(each.row_of(name) is not None for name in picked)]
    if len(having) in (0, len(recordings)) or all(len(each.channels) == 1 for each in recordings):
        return ()
    return tuple(channel.name for channel in plan_windows(having).plan.channels)


def table_for(
    recordings: Sequence[Recording], settings: Settings, extract: Extract
) -> FeatureTable:
    """The table that suits the data, with any family or band that was asked for by hand."""
    extract = partial(_with_plugins, extract, settings)
    if settings.purpose == "faults":
        planned, families = plan_for_faults(recordings, settings)
    else:
        planned, families = _for_states(recordings, settings, extract)
    offered = families_for(planned.recordings, settings.purpose)
    built_in = [family for family in settings.families if not is_plugin(family)]
    if missing := [family for family in built_in if family not in offered]:
        raise SettingError(
            f"These recordings cannot give {missing[0]} features for this purpose. Give their "
            f"speed and bearing, or choose from: {', '.join(offered)}."
        )
    asked = {*built_in, *(Pick.parse(text).family for text in settings.features)}
    families += tuple(family for family in offered if family in asked - {*families})
    plan = replace(planned.plan, extra_bands=extra_bands(settings.features, planned.plan))
    # Extracted tables are remembered by their plan alone, so the notes are added afterwards.
    table = extract(replace(planned, plan=plan, notes=()), families)
    return replace(table, notes=tuple(dict.fromkeys([*planned.notes, *table.notes])))


def _with_plugins(
    extract: Extract, settings: Settings, planned: Planned, families: tuple[str, ...]
) -> FeatureTable:
    """The user's own features join all but the papers' selections."""
    own = [family for family in settings.families if is_plugin(family)]
    picks = {text.partition(":")[0] for text in settings.features}
    asked = {*map(feature_name, own), *picks}
    if settings.selection not in PUBLISHED_SELECTIONS:
        own = list(dict.fromkeys([*plugin_families(), *own]))
    notes: list[str] = []
    while True:
        try:
            table = extract(planned, (*families, *own))
        except PluginError as error:
            failed = [each for each in own if feature_name(each) == error.feature]
            if not failed or error.feature in asked or not plugin_of(failed[0]).optional:
                raise
            own.remove(failed[0])
            notes.append(f"{error} {LEFT_OUT}")
        else:
            return replace(table, notes=(*table.notes, *notes)) if notes else table


def families_for(recordings: Sequence[Recording], purpose: str) -> list[str]:
    """The families that suit the purpose, and that what is known of the machines allows."""
    known = dict(zip(("rpm", "orders"), _known(recordings), strict=True))
    names = FAULT_FAMILIES if purpose == "faults" else FAMILIES
    allowed = [name for name in names if all(known[need] for need in FAMILIES[name].needs)]
    return [*allowed, *plugin_families()]


def plan_for_faults(
    recordings: Sequence[Recording], settings: Settings
) -> tuple[Planned, tuple[str, ...]]:
    """The plan, and the families that what is known of the machines allows."""
    speeds, bearings = _known(recordings)
    planned = plan_of(recordings, settings)
    turns, seconds = planned.plan.turns, planned.plan.length / planned.plan.fs
    notes = [
        f"Windows last {f'{turns} shaft turns' if turns else f'{seconds:.3g} s'}. Each recording "
        "is measured at its own sampling rate, and each feature on its strongest channel."
    ]
    if speeds and bearings:
        families: tuple[str, ...] = ("orders", "signature")
        if turns and turns < LONG_TURNS:
            notes.append(f"Recordings of {FAULT_TURNS} turns would show fainter faults.")
    else:
        families = ("shape", *["orders"] * speeds, "impacts")
        notes.append(
            f"Without {_missing(speeds, bearings)}, features cannot say which part is struck. "
            "They may hold at other speeds of this machine, but do not rely on them for another "
            "machine. The lines at the fault orders do generalise, and need both speed and bearing."
        )
    return replace(planned, notes=(*planned.notes, *notes)), families


def usual_families(recordings: Sequence[Recording]) -> tuple[str, ...]:
    """The features of Li et al. (2018), and the shaft's orders if every speed is known."""
    return (*STANDARD_FAMILIES, *["shaft"] * all(each.rpm for each in recordings))


def _for_states(
    recordings: Sequence[Recording], settings: Settings, extract: Extract
) -> tuple[Planned, tuple[str, ...]]:
    """Long windows and features that hold at any speed, unless labels show Li et al.'s to do."""
    usual = plan_of(recordings, settings)
    if settings.selection in PUBLISHED_SELECTIONS:
        return usual, STANDARD_FAMILIES
    blind = not (settings.use_labels and _mostly_labelled(usual.recordings))
    if blind and settings.compensate and (timed := with_speeds(usual.recordings)):
        recordings = [*timed, *(each for each in recordings if each not in usual.recordings)]
        planned, families = _for_states(recordings, settings, extract)
        return _noted(planned, ESTIMATED), families
    kept, length = usual.recordings, settings.window_length or _long_length(usual)
    longer = plan_of(recordings, replace(settings, window_length=length)) if length else usual
    speeds, bearings = _known(kept)
    mixed = speeds_vary(each.rpm for each in kept)
    shaft = "shaft" if mixed or "shaft" in usual_families(kept) else "line"
    families = (*STANDARD_FAMILIES, "floor", "resonance", "bursts", shaft)
    if blind:
        if speeds or len(kept) < _MANY_RECORDINGS:
            return longer, families
        note = "Shaft speeds are not known. If they differ, give them, so that their effect is "
        return _noted(longer, f"{note}taken out of the features."), families
    if length and speeds and bearings and _hold_fault_lines(longer):
        families += ("signature",)
    if mixed:
        return longer, families
    published = usual, usual_families(kept)
    if length is None or (score := _score(table := extract(*published))) is None or score >= HOLDS:
        return published
    other, notes = extract(longer, families), []
    if not (speeds and bearings):
        notes.append(
            f"Give {_missing(speeds, bearings)} {remedies.FAULT_ORDERS}, which hold "
            "best on other bearings and at other speeds."
        )
    if other.classes != table.classes or (other_score := _score(other) or 0) <= score + MARGIN:
        return _noted(usual, *notes), published[1]
    contest = (
        f"Windows are {length:,} samples long, with amplitude-normalised features added: "
        f"they named {other_score:.0%} of the windows of held-out recordings, against "
        f"{score:.0%} for those of Li et al. (2018) alone on {usual.plan.length:,} samples."
    )
    return _noted(longer, contest, *notes), families


def _mostly_labelled(recordings: Sequence[Recording]) -> bool:
    distinct = {each.digest: each for each in sorted(recordings, key=lambda r: bool(r.label))}
    seconds = [(each.n_samples / rate_of(each), each.label) for each in distinct.values()]
    labelled = sum(duration for duration, label in seconds if label)
    several = len({label for _, label in seconds if label}) > 1
    return several and labelled >= ENOUGH_LABELLED * sum(duration for duration, _ in seconds)


def _hold_fault_lines(planned: Planned) -> bool:
    return all(
        2 * signature_top_hz(each.rpm, each.orders) <= planned.plan.fs
        for each in planned.recordings
        if each.rpm and each.orders
    )


def _long_length(usual: Planned) -> int | None:
    """A window at least half as long again, which all but outliers hold twice."""
    fs, recordings = usual.plan.fs, {each.digest: each for each in usual.recordings}.values()
    slowest = min((recording.rpm for recording in recordings if recording.rpm), default=None)
    seconds = LONG_TURNS * 60 / slowest if slowest else LONG_SECONDS
    held = [each.n_samples * fs / rate_of(each) for each in recordings]
    wanted = round_length(min(seconds * fs, sum(held) / ENOUGH_WINDOWS))
    length = min(wanted, int(majority_floor(held) / 2) // 16 * 16)
    return length if length >= 1.5 * usual.plan.length else None


def _score(table: FeatureTable) -> float | None:
    chosen, scores = holding_best(table.canonical()[0], _N_FEATURES)
    return scores.get(chosen.title)


def _known(recordings: Sequence[Recording]) -> tuple[bool, bool]:
    """Whether the speeds, and whether the bearings, are known for all but a few."""
    most = OUTLIER_SHARE * len(recordings)
    return (
        sum(not recording.rpm for recording in recordings) <= most,
        sum(not recording.orders for recording in recordings) <= most,
    )


def _missing(speeds: bool, bearings: bool) -> str:
    missing = ["the shaft speed"] * (not speeds) + ["the bearing"] * (not bearings)
    return " and ".join(missing)


def _noted(planned: Planned, *notes: str) -> Planned:
    return replace(planned, notes=(*planned.notes, *notes))
