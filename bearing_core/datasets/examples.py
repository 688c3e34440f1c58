"""Simulated recordings that the rig's analysis has not seen, for a first look."""

from dataclasses import replace
from functools import cache

from bearing_core.bearings import Fault
from bearing_core.datasets.simulator import simulate_recording
from bearing_core.recordings import Recording


@cache
def unseen_recordings() -> list[Recording]:
    """Four unlabelled recordings: three known states, and a cage fault, which the rig never had."""
    states: list[tuple[list[Fault], float]] = [
        ([], 1),
        (["outer"], 1),
        (["inner", "ball"], 1),
        (["cage"], 4),
    ]
    return [
        replace(
            simulate_recording(faults, severity=severity, rpm=900, seconds=3, seed=1000),
            name=f"simulated {letter}",
            label=None,
        )
        for letter, (faults, severity) in zip("ABCD", states, strict=True)
    ]
