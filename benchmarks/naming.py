"""Fault naming on ten rigs: right, undecided, missed, wrong and accused, beside their peers.

Each count is given with the product's thresholds (development), and in brackets, where it differs,
with the fitted ones chosen on the other rigs (held-out rig). The hard cases take the first 100
turns of each recording; name some to run only those. With `--cost`, it measures time and memory.
"""

import sys
import tempfile
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile

from bearing_core import Settings, analyze
from bearing_core.datasets.simulator import simulate_recording
from bearing_core.diagnosis import Verdict, name_fault, verdict_on
from bearing_core.recordings import Recording, read
from benchmarks.isolated import cost_of
from benchmarks.measuring import report
from harness import impacts, trials
from harness import naming as cases
from harness.rigs import cwru as drive_end
from harness.rigs import size_folds

FITTED = {
    "loudness": (2.1, 2.7, 3.3),
    "excess": (3.0, 3.6, 4.2),
    "own_support": (2.0, 3.0, 4.0),
    "own_lead": (0.5, 1.0, 1.5),
    "louder": (1.1, 1.3, 1.5, 1.7, 2.0),
    "impulsive": (1.5, 3.0, 6.0),
    "rotor_rise": (2.0, 3.0, 4.0, 5.0, 6.0),
}
FITTED_ON = ("As recorded", "No speed")
FAULT_OUTCOMES = ("right", "undecided", "missed", "wrong")
KINDS = {"inner": "race", "outer": "race", "ball": "ball", "none": "sound"}
Rigs = dict[str, list[Recording]]
Changes = dict[str, float]


def held_out_thresholds(groups: dict[tuple[str, str], list[trials.Case]]) -> dict[str, Changes]:
    """For each rig, the middle of the values that do best on the others, each weighing the same."""
    tried = [(name, value) for name, values in FITTED.items() for value in values]
    worth = {rig: np.zeros(len(tried)) for _, rig in groups}
    for (title, rig), group in groups.items():
        _, *found = trials.judged(group, [dict([each]) for each in tried])
        worth[rig] += [trials.worth(trials.tally(group, each)) / len(group) for each in found]
        print_row(title, rig, group, None)

    def best(name: str, total: np.ndarray) -> float:
        pairs = zip(tried, total, strict=True)
        scores = {value: score for (own, value), score in pairs if own == name}
        top = max(scores.values())
        return float(np.median([each for each in scores if scores[each] > top - 1e-9]))

    total = np.sum(list(worth.values()), axis=0)
    print(f"On all rigs: { ({name: best(name, total) for name in FITTED}) }")
    return {rig: {name: best(name, total - worth[rig]) for name in FITTED} for rig in worth}


def print_row(title: str, rig: str, group: Sequence[trials.Case], held_out: Changes | None) -> None:
    found = trials.judged(group, [held_out] if held_out else [])

    def counts(outcomes: Sequence[str], kind: str | None = None) -> str:
        places = [
            place
            for place, each in enumerate(group)
            if kind in {None, KINDS.get(str(each.recording.label), "other")}
        ]
        tallies = [
            trials.tally([group[at] for at in places], [f[at] for at in places]) for f in found
        ]
        own, *other = (", ".join(str(each[outcome]) for outcome in outcomes) for each in tallies)
        return own + "".join(f" ({each})" for each in other if each != own)

    kinds = Counter(KINDS.get(str(each.recording.label), "other") for each in group)
    cells = [f"{kind} {counts(FAULT_OUTCOMES, kind)}" for kind in sorted(kinds.keys() - {"sound"})]
    if kinds["sound"]:
        cells.append(
            f"of {kinds['sound']} sound {counts(['accused', 'trace', 'sound unknown'], 'sound')}"
        )
    cells.append(f"speeds {counts(['speed right', 'speed wrong', 'false drift'])}")
    cells.append(f"rotor {counts(['rotor right', 'rotor missed', 'rotor wrong'])}")
    if title.startswith("At "):
        cells.append(f"faults called none {counts(['cleared unseen'])}")
    if title.startswith("Belt"):
        cells.append(f"belt offered {sum('a belt' in each.reading for each in found[0])}")
    print(f"{title:<23}{rig:<10}{' | '.join(cells)}", flush=True)


def by_rig(rigs: Rigs, titles: Sequence[str]) -> None:
    print(
        "Faults: right, undecided, missed, wrong. Sound: accused, trace, unknown. "
        "Confirmed speeds: right, wrong; false drifts. Rotor: right, missed, wrong."
    )
    # No threshold was chosen on these.
    for rig, load in cases.SPARSE_RIGS.items():
        print_row("As recorded", rig, [trials.Case(each, each.rpm) for each in load()], None)
    for kind, made in {"bearings": impacts.bearings, "rotors": impacts.rotors}.items():
        print_row("Simulated", kind, [trials.Case(each, None) for each in made()], None)
    whole = {(title, rig): trials.group_of(title, rigs[rig]) for title in FITTED_ON for rig in rigs}
    held_out = held_out_thresholds(whole)
    for rig, changes in held_out.items():
        print(f"Without {rig}: {changes}")
    for (title, rig), group in whole.items():
        print_row(title, rig, group, held_out[rig])
    short = cases.shortened(rigs)
    for title in (each for each in titles or trials.rows() if each not in FITTED_ON):
        for rig, recordings in short.items():
            if group := trials.group_of(title, recordings):
                print_row(title, rig, group, held_out[rig])


def tally(found: Iterable[tuple[Recording, Verdict]]) -> str:
    counts = Counter(cases.outcome(each.label, verdict.fault) for each, verdict in found)
    return "".join(f"{counts[outcome]:5}" for outcome in FAULT_OUTCOMES)


def single_cases(rigs: Rigs) -> None:
    """With the product's thresholds."""

    def share(title: str, recordings: Sequence[Recording]) -> None:
        print(f"{title:<38}{tally((each, verdict_on(each)) for each in recordings)}")

    for rig, recordings in rigs.items():
        by_bearing(f"Bearings, {rig}", [(each, verdict_on(each).fault) for each in recordings])
    model_on_unseen_bearings()
    adi, cwru = rigs["ADI"], {each.name: each for each in rigs["CWRU"]}
    lineless = "outer", "light", "00lb"
    races = [each for each in adi if each.label in cases.RACES]
    lined = [e for e in races if (e.label, e.tags["grade"], e.tags["load"]) != lineless]
    share("ADI races with lines", lined)
    share("ADI heavy balls", [e for e in adi if (e.label, e.tags["grade"]) == ("ball", "heavy")])
    for rig, recordings in rigs.items():
        alone = [each for each in recordings if each.label == "none"]
        share(f"Sound, {rig}", alone)
        share(f"Sound, {rig}, no speed", [replace(each, rpm=None) for each in alone])
    share("Pure tones", cases.pure_tones())
    spiked = verdict_on(cases.spiked_second(cwru["105.mat"]))
    print(f"A 20 g spike in 1 s of CWRU 105: {spiked.fault}, {spiked.quality.code}")
    sound, faulty = (
        next(e for e in rigs["HIT-SM"] if e.name == f"{n}_1200.mat") for n in ("Normal", "OR2")
    )
    signal = cases.passing_fault(sound, faulty, 600, 300, 460)
    long = name_fault(signal, sound.fs, sound.rpm, sound.orders)
    print(
        f"An outer fault from 300 to 460 s of 600: {long.fault}, {np.round(long.found_s).tolist()}"
    )


def by_bearing(title: str, found: Iterable[tuple[Recording, str]]) -> None:
    """A bearing is wrong if one of its recordings is, and else as most of them are."""
    bearings = defaultdict(list)
    for recording, answer in found:
        key = KINDS.get(str(recording.label), "other"), recording.tags["specimen"]
        bearings[key].append(cases.outcome(recording.label, answer))
    for kind in sorted({kind for kind, _ in bearings} - {"sound"}):
        counts = Counter(
            "wrong" if "wrong" in each else max(FAULT_OUTCOMES, key=each.count)
            for (own, _), each in bearings.items()
            if own == kind
        )
        print(
            f"{title:<32}{kind:<6}" + "".join(f"{counts[outcome]:5}" for outcome in FAULT_OUTCOMES)
        )


def model_on_unseen_bearings() -> None:
    """A model for `faults` is trained on two sizes of drive-end faults, and meets the third."""
    found = []
    for number, (known, unseen) in enumerate(size_folds(drive_end(), "inner", "outer", "ball")):
        placed = analyze(known, Settings(purpose="faults")).apply(unseen).placements
        for each, placement in zip(unseen, placed, strict=True):
            state = placement.state if placement.state in {*KINDS, "bearing"} else "unknown"
            found.append((replace(each, tags={"specimen": f"{each.label} {number}"}), state))
    by_bearing("Bearings, model for faults", found)


def one_second() -> float:
    """Processor seconds for a sound and a faulty second of two channels."""
    recordings = [simulate_recording(rpm=1800), simulate_recording(["inner"], rpm=1800)]
    arguments = [(each.samples, each.fs, each.rpm, each.orders) for each in recordings]
    times = []
    for _ in range(20):
        start = time.process_time()
        for each in arguments:
            name_fault(*each)
        times.append(time.process_time() - start)
    return min(times) / len(arguments)


def search_file(path: Path) -> str:
    return verdict_on(read(path, rpm=1800, orders=(5.4152, 3.5848, 4.7135))[0]).fault


def cost() -> None:
    with tempfile.TemporaryDirectory() as folder:
        report("Naming, 1 s of two channels", f"{1000 * one_second():.0f} ms")
        rng = np.random.default_rng(0)
        with soundfile.SoundFile(path := Path(folder, "long.wav"), "w", 51_200, 4, "FLOAT") as file:
            for _ in range(60):
                file.write(rng.standard_normal((512_000, 4), np.float32))
        _, seconds, megabytes = cost_of(search_file, path, warm_up=one_second)
        measured = f"{megabytes:,.0f} MB above the imports, {seconds:.0f} s"
        report(
            "Naming, 10 minutes of four channels at 51.2 kHz", measured, "< 1 GB", megabytes < 800
        )


def main() -> None:
    rigs = {rig: recordings() for rig, recordings in cases.RIGS.items()}
    by_rig(rigs, titles := sys.argv[1:])
    if not titles:
        print("\nEach recording alone. Right, undecided, missed, wrong.")
        single_cases(rigs)


if __name__ == "__main__":
    with warnings.catch_warnings(action="ignore"):
        cost() if "--cost" in sys.argv else main()
