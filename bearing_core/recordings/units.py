"""Units: their factors, and how instruments, headings and file names spell them."""

import math
import re
import unicodedata
from functools import lru_cache

SECONDS = {"s": 1.0, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9, "min": 60.0, "h": 3600.0, "d": 86400.0}
MILLIVOLTS = {"V": 1e3, "mV": 1.0}
MM_PER_S = {"mm/s": 1.0, "m/s": 1000.0, "in/s": 25.4, "ips": 25.4}
# Readers give acceleration in g or m/s². An analysis that version 0.1 saved may be in mg.
METRES_PER_S2 = {"g": 9.80665, "m/s²": 1.0, "mg": 9.80665e-3}
# Other units of acceleration are converted on reading: the factor, and the unit that it gives.
CONVERTED = {
    "mg": (1e-3, "g"),
    "µg": (1e-6, "g"),
    "mm/s²": (1e-3, "m/s²"),
    "cm/s²": (1e-2, "m/s²"),
    "in/s²": (0.0254, "m/s²"),
}
MOTION_UNITS = {*METRES_PER_S2, *CONVERTED, *MM_PER_S, "µm", "um", "mil", "mils"}
# Units of a sampling rate, in lower case.
HERTZ = dict.fromkeys(("hz", "s/s", "sa/s", "sps", "samples/s"), 1.0)
HERTZ |= dict.fromkeys(("khz", "ks/s", "ksa/s", "ksps", "k"), 1e3) | {"mhz": 1e6, "ms/s": 1e6}
# A speed of one turn a second, in each unit.
SPEED_UNITS = {"rpm": 60.0, "Hz": 1.0, "rad/s": 2 * math.pi, "°/s": 360.0}
# Few drives go beyond 400 Hz, so a speed above this that states no unit is in rpm.
SURELY_RPM = 400
# The range in which a bare number is believed to be a shaft's speed.
SLOWEST_RPM, FASTEST_RPM = 100, 30_000

# Of a load or a speed. A heading may also have one letter, which in a name could be anything.
_OF_DUTY = r"%|rpm|k?hz|hp|kw|k?nm?|kg|lb[fs]?|bar"
_DUTY_IN_HEADING = re.compile(rf"{_OF_DUTY}|m?w|k?n[ .·]m|a|t", re.IGNORECASE)
_DUTY_SPELLED = {"pct": "%", "percent": "%", "1/min": "rpm", "r/min": "rpm", "u/min": "rpm"}
_QUANTITY_IN_NAME = re.compile(rf"\d+(?=(?:{_OF_DUTY}|g|[cm]m)(?![a-z]))", re.IGNORECASE)

_SPELLINGS = {
    "g": r"g|gs|g's|gn|g-?force",
    "mg": r"mg|milli-?g",
    "µg": r"[uμ]g",
    "mm/s²": r"mm/s(ec)?(\^|\*\*)?2|mm/s/s",
    "cm/s²": r"cm/s(ec)?(\^|\*\*)?2|gal",
    "in/s²": r"in/s(ec)?(\^|\*\*)?2",
    "m/s²": r"m/s(ec)?(\^|\*\*)?2|m/s/s|m[.*·]?s\^?[-−]2|mps2|m_s2",
    "s": r"s|secs?|seconds?|sek|sekunden?|秒|с|сек",
    "ms": r"ms|msecs?|millis|milliseconds?|毫秒|мс",
    "µs": r"[uμ]s|[uμ]secs?|micros|microseconds?|微秒|мкс",
    "ns": r"ns|nsecs?|nanos|nanoseconds?",
    "min": r"mins?|minutes?",
    "h": r"h|hrs?|hours?",
    "V": r"v|volts?",
    "mV": r"mv|millivolts?",
    "rad/s": r"rad/s(ec)?|rad[.*·]?s\^?[-−]1",
    "°/s": r"(°|deg)/s(ec)?|dps",
    "Hz": r"hz",
    "kHz": r"khz",
    "rpm": r"rpm|r/min|1/min|u/min|rev/min|tr/min|min\^?[-−]1",
}
_OTHER_UNITS = re.compile(
    r"[mk]?a|[mcuμ]?m(/s)?|in/s|ips|mils?|[km]?pa|m?bar|psi|k?n([.·*-]?m)?|lbf|k?w|(°|deg)?c"
    r"|(°|deg)f|rad|deg|rps|1/s|db|%|%rh|-"
)
_BRACKETED = re.compile(r"(.*?)\s*[(\[]([^()\[\]]{1,16})[)\]]")
_SUFFIXED = re.compile(
    r"(.+?)(\s*/\s*|\s+in\s+|[_ ,]+)([^\s_/,]{1,4}/(?:s|sec|min)(?:\^?2|²|/s)?|m_s2|[^\s_/,]+)"
)


def in_g(unit: str | None) -> float:
    """The factor from a unit of acceleration to g, and 1 for any other unit."""
    return METRES_PER_S2[unit] / METRES_PER_S2["g"] if unit in METRES_PER_S2 else 1.0


def speed_unit_of(per_turn: float | None) -> str | None:
    """The unit in which one turn a second has this value."""
    return next((unit for unit, value in SPEED_UNITS.items() if value == per_turn), None)


def duty_unit(ending: str) -> str:
    """The unit of load or speed that ends a heading, as `_kw` or ` (%)` do, or else nothing."""
    unit = ending.strip(" _-/,()[]").removeprefix("in ")
    unit = _DUTY_SPELLED.get(unit.lower(), unit)
    return unit if _DUTY_IN_HEADING.fullmatch(unit) else ""


def quantities_in(name: str) -> tuple[str, ...]:
    """The numbers in a file's name that are a load, a speed or a distance, as in `11lb`."""
    return tuple(_QUANTITY_IN_NAME.findall(name))


def _plain(unit: str) -> str:
    return unicodedata.normalize("NFKC", unit).strip("()[] ").replace(" ", "").lower()


@lru_cache(maxsize=4096)
def _known(unit: str) -> str | None:
    plain = _plain(unit)
    return next((name for name, forms in _SPELLINGS.items() if re.fullmatch(forms, plain)), None)


def spell_unit(unit: object) -> str | None:
    """The product's spelling of a unit that it knows, and the file's own of any other."""
    text = str(unit or "").strip("()[] \0")
    return _known(text) or (text if text.lower() not in {"", "none", "-"} else None)


def is_unit(cell: str) -> bool:
    bracketed = cell.startswith(("(", "[")) and cell.endswith((")", "]"))
    return bool(bracketed or _known(cell) or _OTHER_UNITS.fullmatch(_plain(cell)))


def split_unit(heading: str) -> tuple[str, str | None]:
    """A heading's name and unit: `Time (ms)` gives `Time` and `ms`. `accel_g` keeps its ending."""
    heading = " ".join(heading.split())[:200].replace("（", "(").replace("）", ")")
    if match := _BRACKETED.fullmatch(heading):
        # What has a slash is a unit even if it is not known here, as in `Flow (l/min)`.
        if is_unit(match[2]) or re.fullmatch(r"[^\s/]{1,6}/[^\s/]{1,6}", match[2]):
            return match[1] or heading, spell_unit(match[2])
        return heading, None
    if match := _SUFFIXED.fullmatch(heading):
        if match[2].strip() in {"/", "in"} and is_unit(match[3]):
            return match[1], spell_unit(match[3])
        if "/" in match[3]:
            return heading, spell_unit(match[3]) if is_unit(match[3]) else None
        # A lone letter is more often a direction (`acc_v`, `acc_h`) than a unit.
        if (unit := _known(match[3])) and match[3].lower() not in {"v", "h", "min"}:
            return heading, unit
    return heading, None


def words(name: str) -> list[str]:
    """A name's words in lower case: `bearing.sampleRate_2` gives bearing, sample, rate and 2."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return re.findall(r"[^\W\d_]+|\d+", spaced.lower())


def time_unit_in(name: str) -> str | None:
    """The unit of a time column that is called `millis`, `seconds_elapsed` or `timeMs`."""
    return next((unit for word in words(name) if (unit := _known(word)) in SECONDS), None)
