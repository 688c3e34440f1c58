"""Wherever a task is ticked, its deed has been done and what it says is true.

Each control goes over its whole range in turn, and then all together over what was accepted.
"""

import json
from itertools import product

import numpy as np
import pytest

from bearing_core.api.encoding import to_json
from bearing_core.datasets.simulator import ORDERS
from bearing_core.lessons.catalogue import lessons
from bearing_core.lessons.lesson import Between
from bearing_core.lessons.shapes import NESTS, draw_shape
from tests.engine.in_node import unpacked

pytestmark = pytest.mark.filterwarnings("ignore::bearing_core.errors.CollapseWarning")
N_STOPS, N_MIXED = 5, 4
PLACES = list(product((0.04, 0.35, 0.7, 1.05, 1.36), (0.04, 0.24, 0.76)))


class Seen:
    """A frame as its reader has it: settings and results as attributes, and the pictures."""

    def __init__(self, lesson, values):
        self.lesson, self.values = lesson, values
        self.frame, self.known = lesson.drawn(values)
        vars(self).update(self.known)

    def but(self, **changes):
        return Seen(self.lesson, {**self.values, **changes})

    def text(self, name):
        return self.frame.readouts[name].text

    def panel(self, title):
        return next(each for each in flat(self.frame.rows) if each.title == title)

    def picture(self):
        return to_json([vars(panel) | {"handles": None} for panel in flat(self.frame.rows)])

    def curve(self, title):
        trace = json.loads(to_json(self.panel(title).parts["chart"]["traces"][0]))
        return unpacked(trace["x"]), unpacked(trace["y"])

    def line_at(self, hertz):
        """How many times the envelope spectrum's median it is."""
        x, y = self.curve("Envelope spectrum")
        return y[abs(x - hertz) <= 1].max() / np.median(y)

    def hump(self):
        x, y = self.curve("Spectrum")
        return np.average(x[x > 1000], weights=y[x > 1000] ** 2)

    def clusters_in_groups(self, title):
        """A row for each true group, the outliers last, and a column for each cluster and noise."""
        labels = unpacked(json.loads(to_json(self.panel(title).parts["picture"]["labels"])))
        groups = draw_shape(self.shape, self.seed, self.stretch)[1]
        table = np.zeros((groups.max() + 2, labels.max() + 2), int)
        np.add.at(table, (groups, labels), 1)
        return table

    def parts(self, title):
        """Into how many clusters each true group falls."""
        return (self.clusters_in_groups(title)[:-1, :-1] > 5).sum(axis=1).tolist()

    def striped_rows(self):
        rows = self.panel("Cluster tree").parts["tree"]
        return {len(row["slots"]) for row in rows if any(row["shifts"])}


def about(value, wanted, share):
    return abs(value / wanted - 1) <= share


def under_the_ring(s):
    return np.linalg.norm(NESTS - s.focal_point, axis=1).argmin()


def inner_hz(s):
    return ORDERS.inner * s.rpm / 60


# For each task, in order: everything that its `do` and `see` say.
CLAIMS = {
    "fault": [
        lambda s: (
            about(s.rpm, 1200, 0.025),
            about(s.tallest, 111, 0.03) and s.line_at(s.tallest) > 4,
            about(s.hump(), s.but(rpm=600).hump(), 0.1),
        ),
        lambda s: (
            s.fault == "inner" and about(s.tallest, inner_hz(s), 0.04),
            all(s.line_at(s.tallest + side * s.rpm / 60) > 3 for side in (-1, 1)),
        ),
        lambda s: (about(s.noise, 12, 0.1), s.kurtosis < 4, s.line_at(inner_hz(s)) > 3),
        lambda s: (s.severity == 0.1, s.fault != "none", s.text("found") == "none"),
    ],
    "features": [
        lambda s: (s.scaling == "log", s.ari > s.but(scaling="linear").ari + 0.2),
        lambda s: (s.choice == "best", about(s.kept, 12, 0.2), s.ari >= 0.95),
        lambda s: (
            s.kept == 817 and s.panel("Map of 817 features"),
            s.ari < s.but(n_features=12).ari - 0.1,
            s.sureness < s.but(n_features=12).sureness - 0.1,
        ),
    ],
    "fuzzifier": [
        lambda s: (s.m == 1.05, s.sureness > 0.99, s.like_kmeans > 0.98),
        lambda s: (s.m == 10, s.sureness < 0.45, s.parts("FCM") == [1, 1, 1]),
        lambda s: (about(s.m, 1.2, 0.05), s.d1 > 0.35, s.text("u") == "1.00"),
    ],
    "stretch": [
        lambda s: (s.stretch == 20, s.parts("FCM") == [2, 2], s.parts("GK") == [1, 1]),
        lambda s: (
            s.max_ratio == 1 and s.text("versus_ellipse") == "1.0",
            [s.text(f"versus_m{at}") for at in (11, 12, 22)] == ["1.00", "0.00", "1.00"],
            s.parts("FCM") == s.parts("GK") == [2, 2],
        ),
    ],
    "observer": [
        lambda s: (
            about(s.zeta, 3, 0.13),
            s.parts("FCMFP") == [3 if each == under_the_ring(s) else 1 for each in range(4)],
        ),
        lambda s: (under_the_ring(s) == 3, s.parts("FCMFP")[::3] == [1, 3]),
        lambda s: (about(s.height, 0.8, 0.13), s.parts("FCMFP") == [1] * 4, s.clusters == 4),
    ],
    "density": [
        lambda s: (
            about(s.versus_r, 0.08, 0.15),
            s.parts("FN-DBSCAN") == [1, 1] and s.versus_clusters == 2,
            s.parts("FCM") == [2, 2],
        ),
        lambda s: (s.shape == "rings", s.versus_r > 0.2, s.versus_clusters == 1),
        lambda s: (
            about(s.versus_r, 0.08, 0.1) and about(s.nu, 8, 0.1),
            s.clusters_in_groups("FN-DBSCAN")[-1, -1] > 20,
            s.clusters_in_groups("FCM")[-1, -1] == 0,
        ),
    ],
    "map": [
        lambda s: (about(s.bend, 0.4, 0.06), s.stress > s.but(bend=0.0).stress, s.kept > 0.85),
        lambda s: (s.bend == 1, s.stress > 0.04, s.kept < 0.8),
        lambda s: (s.bend == 1, about(s.true_gaps, 1, 0.08), s.gaps > 1.4),
    ],
    "stability": [
        lambda s: (s.harmonics == 15, s.miss < 0.03, s.stable_share == 1),
        lambda s: (s.algorithm == "fcm", s.ari < 0.4, s.anchored >= 0.8, s.shape == "moons"),
        lambda s: (s.algorithm == "fcm", s.clusters == 2, 2 in s.striped_rows()),
        lambda s: (s.clusters == 4, s.striped_rows() & {3, 4, 5} == {3, 5}),
    ],
    "by-hand": [
        lambda s: (abs(s.band - 3800) <= 200, s.line_at(90) > 10 > s.but(band=1000).line_at(90)),
        lambda s: (round(s.hertz) == 90, s.text("order") == "3.00", s.line_at(s.hertz) > 6),
        lambda s: (
            abs(s.rpm - 1769) <= 2,
            s.text("order") == s.text("outer") == "3.05",
            all(s.line_at(s.hertz * third / 3) < 6 for third in (1, 2, 4, 5)),
        ),
        lambda s: (
            s.machine == "b" and s.text("order") == "3.00" and abs(s.rpm - 1769) <= 3,
            all(s.line_at(order * 1769 / 60) > 4 for order in range(1, 9)),
        ),
    ],
    "sandbox": [
        lambda s: (s.groups_started_on == 3, s.parts("FCM")[0] > 1),
        lambda s: (s.parts("FCM") == [1] * 4, s.versus_ari < 0.8, s.versus == "kmeans"),
        lambda s: (s.algorithm == "fcm", s.parts("FN-DBSCAN") == [1, 1], s.frame.n_steps > 5),
    ],
}
TASKS = [
    pytest.param(lesson, task, claim, id=f"{lesson.key}-{number}")
    for lesson in lessons().values()
    for number, (task, claim) in enumerate(zip(lesson.tasks, CLAIMS[lesson.key], strict=True), 1)
]


def stops(control, ends):
    low, high = max(ends[0], control.span[0]), min(ends[1], control.span[1])
    if control.kind == "integer":
        return sorted({round(each) for each in np.linspace(np.ceil(low), int(high), N_STOPS)})
    return sorted({*(np.geomspace if control.scale == "log" else np.linspace)(low, high, N_STOPS)})


def accepted_values(control, task):
    """All that its own condition, if it has one, lets through."""
    wanted = task.expect.get(control.name)
    if control.is_number:
        return stops(control, wanted or control.span)
    return PLACES if control.kind == "place" else sorted(wanted or control.options)


@pytest.mark.parametrize(("lesson", "task", "claim"), TASKS)
def test_a_claim_holds_wherever_its_task_is_ticked(lesson, task, claim):
    def ticks(changes):
        seen = Seen(lesson, {**task.values, **changes})
        if done := task.is_done(seen.known):
            assert all(claim(seen)), (task.see, changes, claim(seen))
        return done

    assert ticks({})
    idle = Seen(lesson, task.values).frame.idle | {"seed", "point", "step"}
    accepted = {}
    for name, control in lesson.controls.items():
        tried = [] if name in idle else accepted_values(control, task)
        accepted[name] = [value for value in tried if ticks({name: value})]
        # Whoever does what the task says must get the tick.
        if isinstance(task.expect.get(name), Between) and name in task.source.fields["set"]:
            assert accepted[name] == tried, name
    rng = np.random.default_rng(0)
    for _ in range(N_MIXED):
        ticks({name: each[rng.integers(len(each))] for name, each in accepted.items() if each})


@pytest.mark.parametrize(
    ("key", "number", "early"), [("features", 2, {"n_features": 100}), ("fuzzifier", 0, {"m": 1.3})]
)
def test_a_task_is_not_ticked_on_the_way(key, number, early):
    lesson = lessons()[key]
    task = lesson.tasks[number]
    assert not task.is_done(Seen(lesson, {**task.values, **early}).known)


@pytest.mark.parametrize("lesson", lessons().values(), ids=lessons())
def test_every_slider_acts_along_its_whole_length(lesson):
    values = lesson.tasks[1].values
    idle = Seen(lesson, values).frame.idle
    for name, control in lesson.controls.items():
        # With its prototypes placed, the sandbox's count is theirs.
        free = {"starts": ()} if "starts" in values else {}
        if control.is_number and not control.in_picture and name not in idle:
            along = stops(control, control.span)
            pictures = {Seen(lesson, {**values, **free, name: at}).picture() for at in along}
            assert len(pictures) == len(along), name


def flat(nested):
    return [leaf for each in nested for leaf in (flat(each) if isinstance(each, list) else [each])]


def test_a_cursor_on_machine_as_line_is_on_machine_bs_too():
    lesson = lessons()["by-hand"]
    for cursor in (*np.arange(86, 94.5, 0.5), 91.4):
        on_a = Seen(lesson, {"cursor": cursor, "band": 3800, "rpm": 1769})
        on_b = on_a.but(machine="b", cursor=on_a.cursor)
        assert (on_a.text("order"), on_b.text("order"), on_b.between) == ("3.05", "3.00", 4)
    assert on_a.but(machine="b").text("order") == "3.00"
