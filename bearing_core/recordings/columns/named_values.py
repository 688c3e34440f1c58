"""Rate and speed from named values: scalar variables, or the lines above a table."""

import math
import re
from collections.abc import Iterable

from bearing_core.recordings.units import HERTZ, SECONDS, spell_unit, split_unit, words

_RATE = re.compile(
    r"fs|sr|fsamp|srate|sfreq|(sampl(e|es|ing)?|samp|scan|acquisition|data)(rate|freq|frequency)"
    r"|samplespersec(ond)?|abtast(rate|frequenz)|采样(频)?率"
)
_INTERVAL = re.compile(
    r"dt|ts|delta[tx]|[xt]?increment|tinterval|time(step|increment|interval)"
    r"|sampl(e|ing)(interval|period)"
)
_SPEED = re.compile(r"(shaft|motor|rotation|rotational|rotating)?(speed|rpm)|drehzahl|转速")
_QUANTITY = re.compile(
    r"(\d{1,3}(?:[ ,.']\d{3})+(?![\d.,])|\d*[.,]?\d+(?:[eE][-+]?\d+)?)\s*([^\d\s]\S*|)"
)
# No shaft that this product meets turns as fast, so a bare `rate` above it is a sampling rate.
_FASTEST_SHAFT_HZ = 1000


def _key(name: str) -> tuple[str, str | None]:
    name, unit = split_unit(name)
    *start, ending = re.split("[_ ,]+", name)
    if unit and start and spell_unit(ending) == unit:
        name = " ".join(start)
    return "".join(words(name)), unit


def _quantity(value: float | str, unit: str | None) -> tuple[float, str | None]:
    if not isinstance(value, str):
        return value, unit
    match = _QUANTITY.match(value.strip()[:80])
    if not match:
        return math.nan, None
    digits, unit = match[1], match[2].strip("()[],;.") or unit
    grouped = re.fullmatch(r"[1-9]\d{0,2}([ ,.']\d{3})+", digits)
    if grouped and (unit or "hz").lower() in {"hz", "rpm"}:
        # 12.000 Hz is twelve thousand in Germany and twelve in England.
        return math.nan if "." in digits else float(re.sub(r"\D", "", digits)), unit
    try:
        return float(digits.replace(",", ".")), unit
    except ValueError:
        return math.nan, None


def _agreed(values: list[float]) -> float | None:
    usable = [value for value in values if 0 < value < math.inf]
    if not usable or max(usable) > 1.01 * min(usable):
        return None
    return float(f"{usable[0]:.10g}")


def rate_and_speed(
    pairs: Iterable[tuple[str, float | str]],
) -> tuple[float | None, float | None]:
    """Sampling rate in Hz and speed in rpm. Values that contradict each other give neither."""
    rates, intervals, speeds = [], [], []
    for name, written in pairs:
        key, key_unit = _key(name)
        value, unit = _quantity(written, key_unit)
        hertz = value * HERTZ.get((unit or "hz").lower(), math.nan)
        if _RATE.fullmatch(key) or (key == "rate" and hertz >= _FASTEST_SHAFT_HZ):
            rates.append(hertz)
        elif _INTERVAL.fullmatch(key) and value > 0:
            seconds = value * SECONDS.get(spell_unit(unit) or "s", math.nan)
            if seconds > 0 and (unit or plausible_in_seconds(seconds)):
                intervals.append(1 / seconds)
        elif _SPEED.fullmatch(key) or key == "shaftrate":
            in_rpm = spell_unit(unit) == "rpm" or key.endswith("rpm")
            speeds.append(value if in_rpm else 60 * hertz if unit else math.nan)
    return _agreed(rates or intervals), _agreed(speeds)


def plausible_in_seconds(step: float) -> bool:
    """Whether a step with no unit can only be seconds: 0.02 is as likely 50 kHz in ms as 50 Hz."""
    return step < 0.0101


def rate_of_step(step: float, tolerance: float) -> float:
    """The sampling rate of a rounded step: 0.000488 s gives 2,048 Hz.

    Analysers sample at powers of two, or at 2.56 times a round span.
    """
    usual = (2**twos * 5**fives for fives in range(8) for twos in range(24))
    nearest = min(usual, key=lambda rate: abs(rate * step - 1))
    return float(nearest) if abs(nearest * step - 1) <= tolerance else roundest(1 / step, tolerance)


def roundest(value: float, tolerance: float) -> float:
    """The number with the fewest digits that is within a relative tolerance of `value`."""
    candidates = (float(f"{value:.{digits}g}") for digits in range(1, 11))
    return next((c for c in candidates if abs(c - value) <= tolerance * value), value)
