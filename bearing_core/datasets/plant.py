"""A small simulated plant: six machines, each measured once a week."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache

import numpy as np

from bearing_core.arrays import Floats, digest_of
from bearing_core.bearings import Fault
from bearing_core.datasets.simulator import FS, MODEL_VERSION, ORDERS, simulate_recording
from bearing_core.recordings import Channel, Recording

SOURCE = "simulated plant"
WEEKS = 30
_START = datetime(2024, 3, 4, 8)
_SECONDS = 0.4
# The rig is lighter than a plant's machines, and shakes more.
_GAIN = 0.35


@dataclass(frozen=True)
class _State:
    """A machine in one week. `unbalance` is added at 1× and `hiss` to the highest bands, in g."""

    rpm: float
    fault: Fault = "outer"
    severity: float = 0.0
    unbalance: float = 0.0
    hiss: float = 0.0
    gain: float = _GAIN


@dataclass(frozen=True)
class _Reading:
    state: _State
    seed: int

    def samples(self) -> Floats:
        state, rng = self.state, np.random.default_rng(self.seed)
        faults = [state.fault] if state.severity else []
        rig = simulate_recording(
            faults, severity=state.severity, rpm=state.rpm, seconds=_SECONDS, seed=self.seed
        )
        signal = state.gain * rig.samples[:1]
        angle = 2 * np.pi * state.rpm / 60 * np.arange(rig.n_samples) / FS
        phase = np.angle(signal @ np.exp(-1j * angle))  # of the 1× that the rig has already
        hiss = np.diff(rng.standard_normal(rig.n_samples + 3), 3) / 20**0.5
        return signal + state.unbalance * np.cos(angle + phase) + state.hiss * hiss


def _after(week: int, start: int, end: int = WEEKS - 1) -> float:
    """A ramp from 0 in the week `start` to 1 in the week `end`."""
    return min(max(0.0, (week - start) / (end - start)), 1.0)


_MACHINES: dict[str, Callable[[int], _State]] = {
    "Feed pump": lambda week: _State(1480, "outer", 0.2 * (week > 17) * 12 ** _after(week, 18)),
    "Exhaust fan": lambda week: _State(1470, unbalance=0.115 * _after(week, 19)),
    "Compressor": lambda week: _State(2950, hiss=0.016 * _after(week, 17, 22)),
    "Mixer": lambda week: _State(1480 if week < WEEKS - 2 else 1780),
    "Cooling pump": lambda week: _State(1485, gain=_GAIN / 50 if week in (11, 12) else _GAIN),
    "Conveyor": lambda week: _State(1460),
}


@cache
def simulate_plant() -> list[Recording]:
    """Readings of an outer-race fault, unbalance, poor lubrication, a new speed, and health."""
    recordings = []
    for number, (machine, state_in) in enumerate(_MACHINES.items()):
        for week in range(WEEKS):
            reading = _Reading(state_in(week), 3000 + number * WEEKS + week)
            time = _START + timedelta(weeks=week)
            recordings.append(
                Recording(
                    name=f"simulated {machine.lower()} {time:%Y-%m-%d}",
                    channels=(Channel("bearing", "g"),),
                    n_samples=round(_SECONDS * FS),
                    digest=digest_of(SOURCE, MODEL_VERSION, reading),
                    load=reading.samples,
                    fs=FS,
                    rpm=reading.state.rpm,
                    orders=ORDERS,
                    source=SOURCE,
                    simulated=True,
                    recorded_at=time,
                    machine=machine,
                )
            )
    return recordings
