"""A status in words: what grew, the likely cause, and the next step."""

from collections.abc import Sequence
from datetime import timedelta

from bearing_core.bearings import PART_NAMES
from bearing_core.diagnosis.faults.verdict import Verdict
from bearing_core.trend.baseline import Rise
from bearing_core.trend.indicators import BAND_EDGES_HZ, HARMONICS, N_BANDS, ONCE_A_TURN
from bearing_core.trend.limits import OWN_GROWTH_DB, Limits
from bearing_core.words import capitalised

_NAMES = {str(part): name for part, name in PART_NAMES.items()} | {"bearing": "bearing damage"}
BEARING_CAUSES = frozenset(_NAMES)
_REMEDIES = {
    "bearing": "replace the bearing",
    "unbalance": "clean and balance the rotor",
    "misalignment": "align the shafts",
    "looseness": "tighten the mountings",
}
_SHAFT_LINES = {
    ONCE_A_TURN: "1× has grown {}, as with unbalance",
    HARMONICS: "the harmonics 2× to 5× have grown {}, as with misalignment or looseness",
}
# An rms that has grown within this many dB of the spectrum's median band stands for both.
_ALIKE_DB = 3.0
_FOLDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def growth(db: float) -> str:
    """A rise in words: `by 40%`, `2.5-fold` or `fivefold`."""
    factor = 10 ** (db / 20)
    whole = round(factor)
    if factor < 1.9:
        return f"by {factor - 1:.0%}"
    if whole > 10:
        return f"{whole:,}-fold"
    if factor < 4 and abs(factor - whole) > 0.15:
        return f"{factor:.1f}-fold"
    return f"{_FOLDS[whole - 2]}fold"


def cause(status: str, causes: Sequence[str]) -> str:
    """The likely cause in a few words. A trace is given only where it explains the status."""
    names = [_NAMES.get(each, each) for each in causes if each != "trace"]
    if names:
        return ", ".join(names).capitalize()
    if status == "ok":
        return "No fault found"
    return "Trace" if causes and status == "watch" else "Not known"


def action(status: str, causes: Sequence[str]) -> str:
    """The next step, in a line."""
    kinds = {"bearing" if each in BEARING_CAUSES else each for each in causes}
    if status == "watch" and "bearing" in kinds:
        return "Measure again soon, to see whether it lasts."
    if remedy := " and ".join(words for kind, words in _REMEDIES.items() if kind in kinds):
        return {
            "danger": f"Stop it as soon as you can, and {remedy}.",
            "alert": f"Plan to {remedy}; measure often until then.",
            "watch": f"At the next stop, {remedy}.",
        }[status]
    return {
        "danger": "Inspect it now, and stop it if you can.",
        "alert": "Inspect it soon; measure often until then.",
        "watch": "No repair yet: measure again to see whether it grows.",
        "ok": "Nothing to do before the next reading.",
    }[status]


def fault_words(causes: Sequence[str]) -> str:
    if "bearing" in causes:
        return "Bearing damage, part undecided"
    return f"{' and '.join(_NAMES[part] for part in causes).capitalize()} fault"


def trace_words(verdict: Verdict) -> str:
    return f"a trace: weak lines at {verdict.impact_hz:,.0f} Hz, as many sound bearings have"


def nothing_words(*, ready: bool, seen_hz: float | None) -> str:
    """The reason for `ok`. `seen_hz` is where the spectrum ends, if below the baseline's end."""
    if not ready:
        return "No fault found. With no baseline, a rise would not show."
    unseen = f" Its sampling rate shows nothing above {seen_hz:,.0f} Hz." if seen_hz else ""
    return f"Its levels are within the baseline's range.{unseen}"


def rise_clauses(rise: Rise, limits: Limits) -> list[str]:
    """What has grown: the whole spectrum, the shaft's lines, or else one band."""
    least, band = limits.band_watch, rise.band
    overall = f"the rms has grown {growth(rise.overall_grown)}"
    clauses = []
    if rise.broadband >= least:
        most = f"most of the spectrum has grown {growth(rise.broadband_grown)}"
        rms_follows = rise.overall_grown > rise.broadband_grown - _ALIKE_DB
        clauses.append(f"{overall}, across the spectrum" if rms_follows else most)
    for column, words in _SHAFT_LINES.items():
        if rise.beyond[column] >= least and rise.outgrew(column):
            clauses.append(words.format(growth(rise.grown[column])))
    in_lines = clauses and rise.shaft_lines > rise.beyond[band] - OWN_GROWTH_DB
    if rise.broadband < least and not in_lines:
        if rise.beyond[band] > 0:
            grown = growth(rise.grown[band])
            clauses.append(f"the band around {measure_name(band)} has grown {grown}")
        if rise.overall >= limits.broadband_alert:
            clauses.append(overall)
    return clauses or ([overall] if rise.overall > 0 else [])


def measure_name(column: int | None) -> str:
    """The name of a column of `Indicators.levels`, or for None of the overall rms."""
    if column is None or column >= N_BANDS:
        return {None: "rms", ONCE_A_TURN: "1×", HARMONICS: "2× to 5×"}[column]
    middle = float(f"{BAND_EDGES_HZ[column] * 2**0.25:.2g}")
    return f"{middle:g} Hz" if middle < 1000 else f"{middle / 1000:g} kHz"


def impacts_words(hertz: float, rpm: float | None) -> str:
    order = f" ({hertz * 60 / rpm:.2f}×)" if rpm else ""
    return f"impacts repeat at {hertz:,.0f} Hz{order}"


def duration(time: timedelta) -> str:
    weeks, months = round(time.days / 7), round(time.days / 30.44)
    return f"{months} months" if months > 2 else f"{weeks} weeks"


def sentence(clauses: list[str]) -> str:
    text = "; ".join(filter(None, clauses))
    return f"{capitalised(text)}." if text else ""
