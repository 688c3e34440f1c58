"""The three recipes. Each says which windows to cut, which families to measure on them, and which
of those features the automatic selection may choose from.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from bearing_core.features.families.catalogue import PUBLISHED_FAMILIES, STANDARD_FAMILIES
from bearing_core.features.families.impacts import names_the_part, signature_top_hz
from bearing_core.features.feature import Feature
from bearing_core.features.selection.block_weights import block_of
from bearing_core.features.selection.compensation import OUTLIER_SHARE, speeds_vary, varying_terms
from bearing_core.features.table import FeatureTable
from bearing_core.features.windows.plan import Planned, rate_of
from bearing_core.features.windows.planning import (
    majority_floor,
    plan_any_machine,
    plan_windows,
    round_length,
)
from bearing_core.recordings import Recording

# A fault's lines stand clear of the shaft's from about 16 turns, and faint ones need more.
LONG_TURNS, FAULT_TURNS = 16, 32
# Where the speed is not known: 16 turns at about 1,000 rpm.
LONG_SECONDS = 1.0
# A long window is shortened until the set has this many.
ENOUGH_WINDOWS = 24
FAULT_FAMILIES = ("shape", "orders", "impacts", "signature")


class WindowOptions(NamedTuple):
    """The length in samples, the channels and the rate in Hz, as far as the user has set them."""

    length: int | None = None
    channels: tuple[str, ...] = ()
    rate: float | None = None


class Extraction(NamedTuple):
    """What to measure in a set of recordings: their windows, and the families of features."""

    planned: Planned
    families: tuple[str, ...]

    def noted(self, *notes: str) -> "Extraction":
        return self._replace(planned=replace(self.planned, notes=(*self.planned.notes, *notes)))


class Shortlist(NamedTuple):
    """Features that the automatic selection may choose from, and what people call them."""

    features: Sequence[Feature]
    title: str


class Recipe(NamedTuple):
    """One way from recordings to the features that may be selected.

    `extraction` takes the recordings, the user's options, and whether labels will choose the
    features. If they do, the `labelled` shortlists compete, in order of preference. Otherwise
    the `unlabelled` one is used.
    """

    name: str
    summary: str
    extraction: Callable[[Sequence[Recording], WindowOptions, bool], Extraction]
    labelled: Callable[[FeatureTable], list[Shortlist]]
    unlabelled: Callable[[FeatureTable], Shortlist]

    def note(self, reason: str = "") -> str:
        """The note by which a table, also a saved one, remembers its recipe and why it has it."""
        return f"Recipe “{self.name}”. {reason}".rstrip()


def known_metadata(recordings: Sequence[Recording]) -> dict[str, bool]:
    """Whether the speed (`rpm`), and whether the bearing (`orders`), is known for all but a few."""
    most = OUTLIER_SHARE * len(recordings)
    return {
        need: sum(not getattr(each, need) for each in recordings) <= most
        for need in ("rpm", "orders")
    }


def missing_metadata(recordings: Sequence[Recording]) -> str:
    """What the lines at the fault orders need and these recordings lack, in words, or nothing."""
    words = {"rpm": "the shaft speed", "orders": "the bearing"}
    return " and ".join(words[need] for need, has in known_metadata(recordings).items() if not has)


def is_standard(feature: Feature) -> bool:
    """Whether the published recipe measures it."""
    return feature.family in (*STANDARD_FAMILIES, "shaft")


def _published(recordings: Sequence[Recording], options: WindowOptions, _: bool) -> Extraction:
    planned = plan_windows(recordings, **options._asdict())
    speeds = all(each.rpm for each in planned.recordings)
    return Extraction(planned, (*STANDARD_FAMILIES, *["shaft"] * speeds))


def _resonances(
    recordings: Sequence[Recording], options: WindowOptions, labelled: bool
) -> Extraction:
    planned, families = _published(recordings, options, labelled)
    kept = planned.recordings
    shaft = "shaft" if "shaft" in families or speeds_vary(each.rpm for each in kept) else "line"
    families = (*STANDARD_FAMILIES, "floor", "resonance", "bursts", shaft)
    if length := options.length or _long_length(planned):
        planned = plan_windows(recordings, **options._replace(length=length)._asdict())
        if labelled and not missing_metadata(kept) and _holds_fault_lines(planned):
            families += ("signature",)
    return Extraction(planned, families)


def _long_length(short: Planned) -> int | None:
    """A window at least half as long again, which all but outliers hold twice."""
    fs, recordings = short.plan.fs, {each.digest: each for each in short.recordings}.values()
    slowest = min((recording.rpm for recording in recordings if recording.rpm), default=None)
    seconds = LONG_TURNS * 60 / slowest if slowest else LONG_SECONDS
    held = [each.n_samples * fs / rate_of(each) for each in recordings]
    wanted = round_length(min(seconds * fs, sum(held) / ENOUGH_WINDOWS))
    length = min(wanted, int(majority_floor(held) / 2) // 16 * 16)
    return length if length >= 1.5 * short.plan.length else None


def _holds_fault_lines(planned: Planned) -> bool:
    return all(
        2 * signature_top_hz(each.rpm, each.orders) <= planned.plan.fs
        for each in planned.recordings
        if each.rpm and each.orders
    )


def _faults(recordings: Sequence[Recording], options: WindowOptions, _: bool) -> Extraction:
    speeds = known_metadata(recordings)["rpm"]
    planned = plan_any_machine(
        recordings, turns=FAULT_TURNS if speeds else None, seconds=LONG_SECONDS, **options._asdict()
    )
    turns, seconds = planned.plan.turns, planned.plan.length / planned.plan.fs
    windows = (
        f"Windows last {f'{turns} shaft turns' if turns else f'{seconds:.3g} s'}. Each recording "
        "is measured at its own sampling rate, and each feature on its strongest channel."
    )
    if missing := missing_metadata(recordings):
        return Extraction(planned, ("shape", *["orders"] * speeds, "impacts")).noted(
            windows,
            f"Without {missing}, features cannot say which part is struck. "
            "They may hold at other speeds of this machine, but do not rely on them for another "
            "machine. The lines at the fault orders do generalise, and need both speed and "
            "bearing.",
        )
    found = Extraction(planned, ("orders", "signature")).noted(windows)
    if turns and turns < LONG_TURNS:
        return found.noted(f"Recordings of {FAULT_TURNS} turns would show fainter faults.")
    return found


def _listed(table: FeatureTable, title: str, holds: Callable[[Feature], object]) -> Shortlist:
    """The features for which this `holds`. The user's own join every list, but make none."""
    found = [each for each in table.features if each.is_own or holds(each)]
    own = sum(each.is_own for each in found)
    return Shortlist(found if own < len(found) else [], f"{title}, with your own" if own else title)


def _whole(table: FeatureTable, title: str = "the whole table") -> Shortlist:
    return Shortlist(table.features, title)


def _standard_or_others(table: FeatureTable) -> list[Shortlist]:
    return [
        _listed(table, "the features of Li et al. (2018)", is_standard),
        _listed(table, "the amplitude-normalised set", lambda each: not is_standard(each)),
    ]


def _blocks(table: FeatureTable, *more_families: str) -> Shortlist:
    title = "the resonances, the noise floor, the level and the shaft's orders"
    return _listed(table, title, lambda each: block_of(each) or each.family in more_families)


def _resonance_lists(table: FeatureTable) -> list[Shortlist]:
    # Li et al.'s bands hold tones, which move from one band to another with the speed.
    mixed = varying_terms(table, ["speed"])
    return [_blocks(table, "signature")] if mixed else _standard_or_others(table)


def _fault_lists(table: FeatureTable) -> list[Shortlist]:
    """The least bound to this machine comes first."""
    if "signature" in table.families:
        return [
            _listed(table, "the fault lines' shares and modulation depths", names_the_part),
            _listed(table, "the whole fault signature", lambda each: each.family == "signature"),
            _whole(table, "the fault signature and shaft-order bands"),
        ]
    impacts = "the impacts' peak-to-noise ratio and kurtosis"
    return [
        _listed(table, impacts, lambda each: each.family == "impacts"),
        _whole(table, "impacts and the spectrum's shape"),
    ]


def _fault_lines_or_whole(table: FeatureTable) -> Shortlist:
    return _fault_lists(table)[0] if "signature" in table.families else _whole(table)


PUBLISHED = Recipe(
    "published",
    "The features of Li et al. (2018), on short windows.",
    _published,
    _standard_or_others,
    _whole,
)
RESONANCES = Recipe(
    "resonances",
    "Resonances, noise floor and band kurtosis as well as Li et al.'s features, on long windows.",
    _resonances,
    _resonance_lists,
    _blocks,
)
FAULTS = Recipe(
    "faults",
    "Envelope lines and spectral shape, which generalise to other machines.",
    _faults,
    _fault_lists,
    _fault_lines_or_whole,
)
RECIPES = {recipe.name: recipe for recipe in (PUBLISHED, RESONANCES, FAULTS)}


def recipe_of(table: FeatureTable) -> Recipe | None:
    """The recipe that a table's features show, also if they were written out and read back."""
    if table.any_machine:
        return FAULTS
    if "resonance" in table.families:
        return RESONANCES
    return PUBLISHED if table.families.issuperset(PUBLISHED_FAMILIES) else None


def recipe_and_reason(table: FeatureTable) -> tuple[Recipe | None, str]:
    """The table's recipe, and why it was chosen if the table's notes say so."""
    for recipe in RECIPES.values():
        for note in table.notes:
            if note.startswith(recipe.note()):
                return recipe, note.removeprefix(recipe.note()).strip()
    return recipe_of(table), ""
