"""What a column measures, where its name or unit says that it is not vibration."""

import re
from functools import lru_cache

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.recordings.columns import timing
from bearing_core.recordings.columns.axes import called_time, key_of
from bearing_core.recordings.sheet import Column
from bearing_core.recordings.units import MOTION_UNITS, SPEED_UNITS, words

SPEED, TACHOMETER = "speed", "tachometer"
# For each quantity: the words that name it, and its units in lower case.
_QUANTITIES = {
    "temperature": (r"temp|temperatur[ea]?|tmp|thermo.*|温度", r"°[cf]|deg ?[cf]|celsius|℃"),
    TACHOMETER: (r"tach(o.*)?|keyphasor|keyphase|kph?|enc(oder)?|pulses?|opr|trigger|键相", ""),
    SPEED: (
        r"(shaft|motor|rotor|rot)?(speed|rpm)|omega|drehzahl|vitesse|rotations?|rot"
        r"|(shaft|rot)freq(uency)?|.*转速|回転数",
        r"rpm|rps",
    ),
    "current": (r"(motor|phase|stator)?(currents?|strom)|curr|courant|corriente|.*电流", r"[mk]?a"),
    "torque": (r"torque|(dreh)?moment|couple|.*[扭转]矩", r"k?n[.·* -]?m"),
    "force": (r"force|kraft", r"kn|n|lbf"),
    "power": (r"power|leistung", r"k?w"),
    "pressure": (r"pressure|druck", r"m?bar|psi|[km]pa"),
    "humidity": (r"humidity", r"%rh"),
}
_VIBRATION = re.compile(r"acc.*|vib.*|eddy|prox.*|disp.*|mic(rophone)?|sound|acoustic|gyro?.*")
# In `Sensor (A)` and `Bearing (N)` the letter is no unit.
_PLACE = re.compile(r"sensor|bearing|point|channel|ch|position")
_PHASES = {
    "current": re.compile(r"(motor|phase)?i(phase)?([abcuvwrst]|l?[123])|[uvw]phase|phase[abcuvw]"),
    "voltage": re.compile(r"(motor|phase)?[uv](phase)?([abcuvwrst]|l[123])"),
}
# Words that leave it open what is measured, when they end a name.
_QUALIFIER = re.compile(
    r"\d+|.|data|values?|signal|raw|act(ual)?|meas(ured)?|set(point)?|ref|cmd|avg|mean|filtered"
    r"|times?|counts?|angle|position|index|ttl|hz|rads?|rps|sec|ms|k?nm?|k?w|bar|in|out|ch"
)
_SURE = re.compile(r"tach.*|keyphasor|torque|currents?|temperatur.?")


def is_vibration(column: Column) -> bool:
    """Whether a column's name or unit says that it is vibration."""
    return column.unit in MOTION_UNITS or any(map(_VIBRATION.fullmatch, _words(column.name)))


def other_quantities(columns: list[Column]) -> dict[Column, str]:
    """The columns that are not vibration, each with its quantity, such as `current`."""
    found = {column: name for column in columns if (name := _quantity(column))}
    rest = [column for column in columns if column not in found and not is_vibration(column)]
    for quantity, form in _PHASES.items():
        phases = [column for column in rest if form.fullmatch(key_of(column))]
        found |= dict.fromkeys(phases if len(phases) > 1 else [], quantity)
    # Many accelerometers are recorded as `Voltage`, so the word alone says nothing.
    supply = {"phase", "supply", "motor", "stator", "mains", "line", "bus", "battery"}
    voltages = [
        c for c in rest if "voltage" in (own := _words(c.name)) and supply.intersection(own)
    ]
    return found | dict.fromkeys(voltages, "voltage")


def is_level(values: Floats) -> bool:
    """Whether values keep their sign, as a speed or a temperature does, and vibration does not."""
    sample = values[:: max(1, len(values) // 10_000)]
    above, below = np.count_nonzero(sample > 0), np.count_nonzero(sample < 0)
    return bool(min(above, below) <= 0.1 * max(above, below))


def _words(name: str) -> list[str]:
    """The words of a column's name, with its struct's where it is only `speed.data`."""
    *structs, own = name.split(".")
    plain = structs and re.fullmatch(r"data|values?|y|signal|\d*", own.lower())
    return words(f"{structs[-1]} {own}" if plain else own)


@lru_cache(maxsize=4096)
def _quantities_named(name: str) -> tuple[str, ...]:
    """The quantities that a name gives: mostly by its last word, so not `high_speed_shaft`."""
    if re.search(r"\d{3}[ _]?rpm", name, re.IGNORECASE):
        return ()
    own = _words(name)
    plain = [word for word in own if not _QUALIFIER.fullmatch(word)]
    first = [word for word in plain[:1] if word in {"speed", "rpm", "drehzahl", "temp", "force"}]
    load = ["force"] if re.fullmatch(r"(radial|axial|applied)?load(cell)?", "".join(plain)) else []
    telling = [*plain[-1:], "".join(plain[-2:]), *first, *load, *filter(_SURE.fullmatch, own)]
    return tuple(
        quantity
        for quantity, (forms, _) in _QUANTITIES.items()
        if any(re.fullmatch(forms, word) for word in telling)
    )


def _quantity(column: Column) -> str | None:
    if column.clock:
        return None
    own, named = _words(column.name), _quantities_named(column.name)
    unit = (column.unit or "").lower()
    # `temp` is also what programmers call any variable.
    if "temperature" in named and is_level(column.values):
        return "temperature"
    if is_vibration(column):
        travels = named == (SPEED,) and column.unit == "m/s" and is_level(column.values)
        return "linear speed" if travels else None
    if TACHOMETER in named:
        return TACHOMETER
    if called_time(column) and timing.is_ramp(column.values):  # Such as `t_rpm`.
        return None
    if len(unit) > 1 or not (own and _PLACE.fullmatch(own[-1])):
        for name, (_, units) in _QUANTITIES.items():
            if unit and re.fullmatch(units, unit):
                return name
    if SPEED in named or column.unit in SPEED_UNITS:
        return _turning(column, called_speed=SPEED in named or "shaft" in own)
    # Pressure in pascals, or swinging about nought, is a microphone's.
    sound = {"pressure"} if unit == "pa" or not is_level(column.values) else set()
    return next((name for name in named if name not in {"temperature", *sound}), None)


def _turning(column: Column, called_speed: bool) -> str | None:
    """The quantity of a column that seems a speed, but may be a gyroscope's, or a velocity."""
    if not is_level(column.values):
        return None
    if called_speed:
        return SPEED
    low, high = np.nanquantile(np.abs(column.values[:100_000]), [0.02, 0.98])
    if low < max(1, high / 4) or (np.diff(column.values) > 0).all():
        return None
    return "frequency" if column.unit == "Hz" else SPEED
