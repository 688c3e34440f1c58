"""A lesson's draft is the frame that the server then sends, so nothing jumps at rest."""

import json

import numpy as np
import pytest

from bearing_core.api.encoding import to_json
from bearing_core.lessons import frames
from bearing_core.lessons.controls import written
from tests.engine.in_node import run, unpacked

pytestmark = pytest.mark.filterwarnings("ignore::bearing_core.errors.CollapseWarning")
STARTS = [0.2, 0.3, 0.7, 0.9, 1.1, 0.2]
CHANGES = [
    ("fuzzifier", {}, {"m": 1.4, "probe": [0.3, 0.6]}),
    ("stretch", {"stretch": 12}, {"max_ratio": 30}),
    ("observer", {}, {"zeta": 3}),
    ("observer", {"zeta": 3}, {"focal_point": [1.05, 0.24], "height": 0.12}),
    ("density", {}, {"epsilon": 0.9936, "nu": 6, "point": 70}),
    ("sandbox", {}, {"m": 1.6, "starts": STARTS}),
    ("sandbox", {"algorithm": "gk", "starts": [], "step": 9}, {"max_ratio": 4}),
    ("sandbox", {"algorithm": "fcmfp", "starts": [], "shape": "nested"}, {"zeta": 5}),
    ("sandbox", {"versus": "kmeans"}, {"m": 3}),
    ("sandbox", {"versus": "fn-dbscan", "shape": "rings"}, {"epsilon": 0.997}),
]


def frame(lesson, values):
    texts = {name: written(value) for name, value in values.items()}
    return json.loads(to_json(frames.answer({"lesson": lesson, "values": texts})))


def assert_alike(ours, theirs):
    if isinstance(theirs, dict) and "dtype" in theirs:
        theirs = unpacked(theirs).tolist()
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        ours, theirs = [ours[key] for key in theirs], list(theirs.values())
    if not isinstance(theirs, list):
        assert ours == theirs or ours == pytest.approx(theirs, abs=2e-3, rel=1e-3)
        return
    for own, other in zip(ours, theirs, strict=True):
        assert_alike(own, other)


@pytest.mark.parametrize(("lesson", "values", "changes"), CHANGES)
def test_a_draft_is_the_servers_frame(lesson, values, changes):
    ours = run("lesson-drafts.js", base=frame(lesson, values), changes=changes)
    theirs = frame(lesson, values | changes)
    for key in ("formulas", "readings", "steps"):
        assert ours[key] == theirs[key]
    panels = [
        [panel for row in each["rows"] for cell in row for panel in cell] for each in (ours, theirs)
    ]
    for own, other in zip(*panels, strict=True):
        for key in ("note", "bounds", "marks", "handles"):
            assert_alike(own[key], other[key])
        if picture := other["parts"].get("picture"):
            assert_alike(own["parts"]["stars"], other["parts"]["stars"])
            for key in ("labels", "slots"):
                assert_alike(own["parts"]["picture"][key], picture[key])
            shades = unpacked(picture["field"]).astype(int)
            assert np.abs(own["parts"]["picture"]["field"] - shades).max() <= 1


@pytest.mark.parametrize(
    ("lesson", "values", "changes"),
    [
        ("stretch", {}, {"stretch": 5}),
        ("sandbox", {"versus": "kmeans"}, {"starts": STARTS}),
        ("sandbox", {}, {"starts": STARTS[:4]}),
        ("sandbox", {"algorithm": "dbscan"}, {"radius": 0.1}),
        ("sandbox", {"algorithm": "fn-dbscan", "step": 2}, {"nu": 6}),
    ],
)
def test_other_changes_are_left_to_the_server(lesson, values, changes):
    assert run("lesson-drafts.js", base=frame(lesson, values), changes=changes) is None
