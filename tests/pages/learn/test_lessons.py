"""What each lesson tells the reader to do gives what it says."""

import html
import json
import re

import pytest

from bearing_core.api.encoding import to_json
from bearing_core.errors import SettingError
from bearing_core.lessons import frames
from bearing_core.lessons.catalogue import lessons
from bearing_core.lessons.controls import written
from bearing_core.lessons.shapes import NESTS

pytestmark = pytest.mark.filterwarnings("ignore::bearing_core.errors.CollapseWarning")
every_lesson = pytest.mark.parametrize("lesson", lessons().values(), ids=lessons())


def ask(key, **values):
    texts = {name: written(value) for name, value in values.items()}
    return json.loads(to_json(frames.answer({"lesson": key, "values": texts})))


def numbers_in(answer):
    found = re.findall(r'class="now">([^<]*)', "".join(answer["formulas"]))
    texts = [html.unescape(text).replace("−", "-").replace(",", "") for text in found]
    return [float(text) if re.match(r"-?\d", text) else text for text in texts]


def test_there_are_nine_lessons_and_the_sandbox():
    assert [lesson.number for lesson in lessons().values()] == [*"123456789", ""]


@every_lesson
@pytest.mark.parametrize("seed", [0, 1, 2])
def test_each_task_gives_what_it_says_and_had_not_before(lesson, seed):
    before = ask(lesson.key, seed=seed)
    assert not any(before["done"])
    for task in lesson.tasks:
        after = ask(lesson.key, **{**task.values, "seed": seed})
        assert task.id not in before["done"], task.do
        assert task.id in after["done"], (task.see, after["readings"])
        assert numbers_in(after) and "?" not in numbers_in(after)
        before = after


@every_lesson
def test_show_me_leaves_the_seed_and_the_readers_points_alone(lesson):
    for task in lesson.tasks:
        assert not task.values.keys() & {"seed", "point", "points"}


@every_lesson
def test_every_option_and_both_ends_of_every_slider_give_a_picture(lesson):
    for name, control in lesson.controls.items():
        ends = {"place": [(0, 0), (9, 9)], "number": control.span, "integer": control.span}
        for value in control.options or ends.get(control.kind, ()):
            answer = ask(lesson.key, **{**lesson.tasks[1].values, name: value})
            assert answer["rows"][0] and not answer["notice"]
            assert "?" not in numbers_in(answer)


@every_lesson
def test_the_values_that_are_sent_back_restore_the_frame(lesson):
    answer = ask(lesson.key, **{**lesson.tasks[-1].values, "seed": 1})
    assert ask(lesson.key, **answer["values"])["rows"] == answer["rows"]


def test_a_sandbox_task_is_not_done_by_choosing_its_shape_or_before_the_fit_ends():
    assert not any(ask("sandbox", shape="unequal")["done"])
    for task in lessons()["sandbox"].tasks:
        assert not any(ask("sandbox", **{**task.values, "step": 1})["done"])


@pytest.mark.parametrize("fault", ["outer", "inner", "ball"])
def test_the_fault_formula_adds_up_and_the_envelope_agrees(fault):
    answer = ask("fault", fault=fault, rpm=900)
    *sizes, shaft, rate = numbers_in(answer)
    if fault == "ball":
        pitch, ball = sizes[:2]
        order = (pitch**2 - ball**2) / (pitch * ball)
    else:
        count, pitch, ball = sizes[:3]
        order = count * (pitch + (ball if fault == "inner" else -ball)) / (2 * pitch)
    assert shaft == 15
    assert rate == pytest.approx(order * shaft, abs=0.05)
    assert float(answer["readings"][1]["text"]) == pytest.approx(rate, rel=0.01)


def test_the_membership_formula_adds_up():
    *terms, membership = numbers_in(ask("fuzzifier", m=2.5, probe=(0.9, 0.3)))
    first, *all_three = (d**-power for d, power in zip(terms[::2], terms[1::2], strict=True))
    assert membership == pytest.approx(first / sum(all_three), abs=0.015)


def test_the_other_formulas_add_up():
    rms, least, most, _, scaled = numbers_in(ask("features", point=100))
    assert scaled == pytest.approx((rms - least) / (most - least), abs=0.01)
    across, mixed, _, up = numbers_in(ask("stretch", stretch=4))
    assert across * up - mixed**2 == pytest.approx(1, abs=0.05)
    zeta, height, weight, _, risen = numbers_in(ask("observer", zeta=5, height=0.5))
    assert risen == pytest.approx(zeta * height / (weight + zeta), abs=0.001)
    error, total, stress = numbers_in(ask("map", bend=1))
    assert stress == pytest.approx(error / total, abs=0.001)


def test_the_density_formula_never_contradicts_itself():
    roles = set()
    for point in range(0, 290, 10):
        _, density, sign, needed, role = numbers_in(ask("density", point=point))
        assert (density >= needed) == (sign == "≥") == (role == "core")
        roles.add(role)
    assert roles == {"core", "border", "noise"}


def test_each_harmonic_brings_the_outline_nearer():
    misses = [ask("stability", harmonics=count)["readings"][0]["text"] for count in (1, 2, 5, 15)]
    percents = [int(miss.rstrip("%")) for miss in misses]
    assert percents == sorted(set(percents), reverse=True)


@pytest.mark.parametrize(("algorithm", "count"), [("fn-dbscan", 2), ("fcm", 3)])
def test_the_tree_marks_the_row_on_show_whether_or_not_it_can_be_dragged(algorithm, count):
    (tree,) = ask("stability", algorithm=algorithm, n_clusters=3)["rows"][0][-1]
    assert [len(row["slots"]) for row in tree["parts"]["tree"] if row["present"]] == [count]
    assert len(tree["handles"]) == (algorithm == "fcm")


def test_the_sound_is_sent_only_to_a_listener():
    assert "sound" not in ask("fault")
    assert frames.answer({"lesson": "fault", "listening": True})["sound"]["rate"] == 50_000


def test_a_damaged_link_keeps_what_it_can_and_says_what_it_lost():
    answer = ask("observer", zeta="lots", height=1e9, focal_point="nan,1", seed=3)
    assert answer["notice"].endswith("zeta, focal_point.")
    assert "cannot be 1000000000, so it is 5." in answer["notice"]
    assert answer["values"] == {"zeta": 0.1, "height": 5, "focal_point": [0.35, 0.76], "seed": 3}
    with pytest.raises(SettingError, match="no such lesson"):
        ask("astrology")


def test_the_class_plans_exercises_have_the_answers_given():
    def readings(key, **values):
        return [each["text"] for each in ask(key, **values)["readings"]]

    assert numbers_in(ask("fault", rpm=900))[-1] == 83.4
    assert [readings("stretch", stretch=stretch)[0] for stretch in (8, 14)] == ["1.00", "0.00"]
    for nest in NESTS:
        assert readings("observer", zeta=3, height=0.8, focal_point=tuple(nest))[0] == "4"
    assert readings("density", epsilon=0.9936, nu=40)[3] == "100%"
    beside = readings("sandbox", shape="unequal", versus="fn-dbscan", starts="", epsilon=0.99)
    assert float(beside[0]) < 0.5 < 0.8 < float(beside[1])
