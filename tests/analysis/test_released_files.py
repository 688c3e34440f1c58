"""Files that each release saved, from simulated recordings, and the results that it gave.

Never write them again: they stand for the files that users already have.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from bearing_core import load
from bearing_core.datasets.simulator import simulate_recording

FOLDER = Path(__file__).parent
THEN = {
    f"{results.parent.name}/{name}": then
    for results in sorted(FOLDER.glob("version-*/results.json"))
    for name, then in json.loads(results.read_text(encoding="utf-8")).items()
}


@cache
def opened_once(name):
    return load(FOLDER / f"{name}.lens")


@cache
def new_recordings():
    cases = [([], 1), (["inner"], 1), (["outer"], 1), (["ball"], 1), (["outer"], 20)]
    return [
        simulate_recording(faults, severity=severity, rpm=2950, seconds=0.5, seed=90 + number)
        for number, (faults, severity) in enumerate(cases)
    ]


def test_there_is_a_file_for_each_algorithm_and_purpose():
    algorithms = ["fcm", "gk", "fcmfp", "gkfp", "fn-dbscan", "kmeans", "clara", "dbscan"]
    kinds = [(1, "states"), (1, "faults"), (2, "faults")]
    wanted = {f"version-{n}/{name}-{purpose}" for name in algorithms for n, purpose in kinds}
    assert wanted <= THEN.keys()


@pytest.mark.parametrize("name", THEN)
def test_it_opens_whole(name):
    opened, then = opened_once(name), THEN[name]
    settings = json.loads(json.dumps(opened.settings.to_dict()))
    assert {key: settings[key] for key in then["settings"]} == then["settings"]
    assert {str(key): text for key, text in opened.names.items()} == then["names"]
    assert opened.labels.tolist() == then["labels"]
    assert opened.to_frame()["file"].nunique() == then["n_files"]
    np.testing.assert_allclose(opened.membership[::5], then["membership"], atol=1e-5)
    np.testing.assert_allclose(opened.space.plane.points[::5], then["points"], atol=1e-5)
    assert opened.field()[0].mean() == pytest.approx(then["field_mean"], abs=1e-5)


@pytest.mark.parametrize("name", THEN)
def test_it_applies_to_new_recordings_as_it_did(name):
    opened = opened_once(name)
    for recording, then in zip(new_recordings(), THEN[name]["applied"], strict=True):
        [row] = opened.apply([recording]).to_frame().to_dict("records")
        for column, value in then.items():
            near = pytest.approx(value, rel=2e-3, abs=2e-3) if isinstance(value, float) else value
            assert row[column] == near, column
