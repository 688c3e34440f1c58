"""A lecturer's small labelled set, and what students do with it."""

from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import numpy as np
import pandas as pd

from bearing_core.api.signal.actions import ACTIONS as SIGNAL
from bearing_core.api.tune.actions import ACTIONS as TUNE
from bearing_core.datasets.simulator import ORDERS, simulate_recording
from bearing_core.recordings.metadata.orders import in_cell
from bearing_core.workflows import intake

FAULTS = [(), ("inner",), ("outer",)] * 3
LABELS = ["Secret-sound", "Secret-pitted", "Secret-spalled"] * 3


def _task(id, do, asks=False):
    return SimpleNamespace(id=id, do=do, asks=asks)


LESSONS = [
    SimpleNamespace(key="ours", title="Ours", own=False, tasks=[_task("a", "Not set.")]),
    SimpleNamespace(
        key="lab",
        title="The lab",
        own=True,
        tasks=[_task("count", "Choose a count."), _task("why", "Why <i>that</i>?", asks=True)],
    ),
]


@cache
def signal(number):
    made = simulate_recording(FAULTS[number], rpm=1500, seconds=0.6, severity=2, seed=number)
    return made.samples[0]


def write_set(folder, labels=LABELS, order=range(9)):
    """Every name, column, tag and time in it tells the label."""
    rows = []
    for place, number in enumerate(order):
        label = labels[number]
        name = f"{label}/{place}-{label}.npz"
        (folder / label).mkdir(parents=True, exist_ok=True)
        np.savez(folder / name, **{f"probe {label}": signal(number)}, fs=50_000.0, unit="g")
        told = {"label": label, "machine": f"{label} pump", "load": f"{label} load", "run": label}
        when = f"2024-01-{place + 1:02} 10:00"
        rows.append({"file": name, "rpm": 1500, "orders": in_cell(ORDERS), "time": when, **told})
    pd.DataFrame(rows).to_csv(folder / "secret-list.csv", index=False)
    return folder


def visit(users, name="ada"):
    """As any page does first."""
    session = users.session(name)
    intake.finish(session, lambda *step: None)
    assert not session.notices
    return session


def tune(session, action="frame", **request):
    return TUNE[action](session.project, request)


def look(session, action, **request):
    return SIGNAL[action](session.project, request)


def reveal(users, **changes):
    """`truth=True` reveals it, and `truth=False` hides it again."""
    hidden = {name: not shown for name, shown in changes.items()}
    users.withhold(replace(users.config.blind.withheld, **hidden))
