"""Trend with each of its rules removed in turn, and with the rules chosen without each rig."""

from dataclasses import replace
from math import inf
from typing import Any

from bearing_core.trend.limits import LIMITS
from benchmarks.measuring import report
from benchmarks.trend import Measured, measured, score, show, total
from harness.histories import RIGS

# The value at which each has no effect. The other limits are counts that a rule cannot do without,
# or are about readings that are out of date, which these cases do not have.
REMOVED: dict[str, Any] = {
    "silent_db": inf,
    "surely_silent_db": LIMITS.silent_db,
    "suspect_db": LIMITS.silent_db,
    "other_unit_db": inf,
    "run_in_db": inf,
    "creep_db": inf,
    "top": 0.5,
    "sigmas": 0,
    "sure_db": inf,
    "least_spread_db": 1e-6,
    "moved": 0,
    "broad_bands": 24,
    "duty_db": 0,
    "db_a_decade": 0,
    "band_watch": inf,
    "line": inf,
    "new_line": 0,
    "whitened_line": 0,
    "broadband_alert": inf,
    "broadband_danger": inf,
    "damaged_danger": inf,
    "jump_danger": inf,
    "shaft_alert": inf,
    "overall_alert": inf,
    "overall_danger": inf,
    "memory": 1,
}


def compare(rigs: dict[str, Measured]) -> None:
    whole = {rig: score(cases) for rig, cases in rigs.items()}
    changed: dict[str, set[str]] = {}
    for name, value in REMOVED.items():
        limits = replace(LIMITS, **{name: value})
        changed[name] = {rig for rig, cases in rigs.items() if score(cases, limits) != whole[rig]}
        where = ", ".join(sorted(changed[name])) or "nothing"
        report(f"Without {name}", f"changes {where}", "", bool(changed[name]))
    report("Development", total(list(whole.values())).words)
    held_out = []
    for rig, cases in rigs.items():
        idle = {name: REMOVED[name] for name, where in changed.items() if not where - {rig}}
        held_out.append(score(cases, replace(LIMITS, **idle)))
        show(f"{rig} left out, less {', '.join(idle) or 'no rule'}", cases, held_out[-1])
    report("Each rig left out", total(held_out).words)


def main() -> None:
    compare({rig: measured(rig) for rig in RIGS})


if __name__ == "__main__":
    main()
