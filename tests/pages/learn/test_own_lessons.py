"""A lecturer's folder of lessons: its format, its mistakes, and the lab to start from."""

import re
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from bearing_core.cli import main
from bearing_core.lessons import frames, markup
from bearing_core.lessons.catalogue import lessons, mistakes
from bearing_core.lessons.exhibits import EXHIBITS
from bearing_core.lessons.page_tasks import PAGES
from bearing_core.lessons.parsing import OF_A_TASK, OF_AN_EXHIBIT, WORDS
from bearing_core.lessons.validation import check_by_drawing
from harness.data import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::bearing_core.errors.CollapseWarning")
MANUAL = (ROOT / "docs" / "lessons.md").read_text(encoding="utf-8")
ON_PAGES, WITH_EXHIBIT = re.findall(r"```toml\n(.*?)```", MANUAL, re.S)


def write(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")


def own(folder):
    return [key for key, lesson in lessons(folder).items() if lesson.own]


def test_the_manuals_examples_load_ahead_of_the_built_in_lessons(tmp_path):
    write(tmp_path, "10-count.toml", WITH_EXHIBIT)
    write(tmp_path, "2-fault.toml", "\ufeff" + ON_PAGES.replace("\n", "\r\n"))
    write(tmp_path, ".#2-fault.toml", "an editor's lock")
    assert not mistakes(tmp_path)
    assert list(lessons(tmp_path))[:3] == ["fault", "count", "features"]
    (task,) = lessons(tmp_path)["count"].tasks
    for count, done in ((5, []), (3, [task.id])):
        request = {"lesson": "count", "values": {"n_clusters": str(count)}}
        assert frames.answer(request, tmp_path)["done"] == done


def test_the_manual_names_every_field_setting_and_condition():
    names = {*WORDS, *OF_AN_EXHIBIT, *OF_A_TASK, *PAGES["signal"].settings()}
    names |= {*PAGES["signal"].results(), *PAGES["tune"].results()} - {"volumes"}
    for key, exhibit in EXHIBITS.items():
        names |= {key, *exhibit.extras, *(each.name for each in exhibit.controls)}
    assert not names - set(re.findall(r"`\[*([\w-]+)", MANUAL))


@pytest.mark.parametrize("key", ["fuzzifier", "observer", "density", "map", "by-hand", "sandbox"])
def test_a_built_in_lesson_is_free_of_mistakes_as_a_lecturers_copy(key):
    assert check_by_drawing(lessons()[key]) is None


@pytest.mark.parametrize(
    ("text", "right", "wrong", "words"),
    [
        (ON_PAGES, "title =", "titel =", "Did you mean “title”"),
        (ON_PAGES, 'fault"\ntext', "fault\ntext", "Close the quotes"),
        (ON_PAGES, 'text = "', 'text = """', "Close the quotes"),
        (ON_PAGES, 'on = "tune"', "on = tune", "quotes"),
        (ON_PAGES, 'on = "tune"', 'on = "trend"', "one of: tune, signal"),
        (ON_PAGES, 'id = "why"', 'id = "line"', "id of its own"),
        (ON_PAGES, '[[try]]\nid = "why"', "[[try]]", "Add a short name"),
        (ON_PAGES, 'id = "why"', 'avoid = "x"\nid = "why"', "top of the file"),
        (ON_PAGES, "separation = [0.4, 1]", "seperation = [0.4, 1]", "“separation”"),
        (ON_PAGES, "[0.4, 1]", "[1, 0.4]", "lower first"),
        (ON_PAGES, "[0.4, 1]", '"high"', "is a number"),
        (ON_PAGES, '"outer" }', '"BPFO" }', "shaft, inner, outer"),
        (ON_PAGES, "n_clusters = 7", "zeta = 7", "FCM has no parameter zeta"),
        (ON_PAGES, "n_clusters = 7", "n_clusters = 0", "1 or more"),
        (ON_PAGES, "channel = 1", "band = 3", "[lowest, highest]"),
        (WITH_EXHIBIT, '"clusters"', '"cluster"', "“clusters”"),
        (WITH_EXHIBIT, '["n_clusters"]', '"n_clusters"', "square brackets"),
        (WITH_EXHIBIT, '"sureness"', '"speed"', "one of: clusters, ari"),
        (WITH_EXHIBIT, "controls =", 'extras = ["metric"]\ncontrols =', "name its algorithm"),
        (WITH_EXHIBIT, '"blobs"', '"blob"', "“blobs”"),
        (WITH_EXHIBIT, "n_clusters = 5", "n_clusters = 50", "whole number from 2 to 8"),
        (WITH_EXHIBIT, "[2, 8]", "[2, 800]", "from 1 to 16"),
        (WITH_EXHIBIT, "'c = @n_clusters'", r'"\sum"', "single quotes"),
        (WITH_EXHIBIT, "'c = @n_clusters'", r'"\frac{1}{2}"', "single quotes"),
        (WITH_EXHIBIT, "'c = @n_clusters'", r"'\left( c'", r"\right"),
        (WITH_EXHIBIT, "@n_clusters", "@n_cluster", "“n_clusters”"),
        (WITH_EXHIBIT, "{ n_clusters = 3 }", "{ m = 3 }", "control that this lesson shows"),
        (WITH_EXHIBIT, "[0.95, 1]", "[0, 0.1]", "After Show me, ari is"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_gets_its_line_and_remedy_and_harms_no_other(tmp_path, text, right, wrong, words):
    write(tmp_path, "bad.toml", text.replace(right, wrong, 1))
    write(tmp_path, "good.toml", ON_PAGES)
    (mistake,) = map(str, mistakes(tmp_path))
    line = text[: text.index(right)].count("\n") + 1
    assert mistake.startswith(f"bad.toml, line {line}: ") and words in mistake
    assert own(tmp_path) == ["good"] and len(lessons(tmp_path)) == 11


def test_any_value_of_any_field_is_a_lesson_or_a_mistake_with_a_cause(tmp_path):
    junk = [
        "1",
        "-1.5",
        "nan",
        "true",
        '"x"',
        "[]",
        "[[1]]",
        '["x", 1]',
        "{ a = {} }",
        "2020-01-01",
    ]
    for text in (ON_PAGES, WITH_EXHIBIT):
        for field in re.finditer(r'\w+ = ("[^"]*"|\[.*?\]|[\d.]+|(?=\{))', text):
            for value in junk if field[1] else ():
                write(tmp_path, "a.toml", text[: field.start(1)] + value + text[field.end(1) :])
                assert "cannot be drawn" not in str(mistakes(tmp_path)), (field[0], value)


def test_an_edit_shows_and_a_bad_one_leaves_the_last_good_lesson(tmp_path):
    write(tmp_path, "1-a.toml", WITH_EXHIBIT)
    (before,) = lessons(tmp_path)["a"].tasks
    write(tmp_path, "1-a.toml", WITH_EXHIBIT.replace("Ask for three.", "Try three."))
    (after,) = lessons(tmp_path)["a"].tasks
    assert (after.do, after.id) == ("Try three.", before.id)
    (tmp_path / "1-a.toml").write_bytes(b'title = "a"\ntext = "\xe9"')
    assert "line 2: It is not UTF-8" in str(mistakes(tmp_path)[0])
    assert lessons(tmp_path)["a"].tasks == (after,)
    write(tmp_path, "2-a.toml", ON_PAGES)
    assert "only in the number" in str(mistakes(tmp_path)[1])


def test_markup_in_a_lesson_stays_text():
    tag = "<img src=x onerror=alert(1)>"
    for render in (markup.inline, markup.paragraphs):
        html = render(f"{tag} [a](javascript:alert(1)) ![b](b.png) **c**")
        assert "<img" not in html and 'href="javascript' not in html and "<strong>" in html
    latex = rf"\text{{{tag}}} \href{{javascript:alert(1)}}{{x}} \style{{color:red}}{{y}} < 1"
    math = ElementTree.fromstring(markup.mathml_of(latex))
    assert "<img" in "".join(math.itertext())
    assert not [
        each for each in math.iter() if "img" in each.tag or {"href", "style"} & {*each.attrib}
    ]


def test_the_new_lab_is_whole_and_overwrites_nothing(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(main, ["lessons", *map(str, arguments)], catch_exceptions=False)

    lab = tmp_path / "new" / "lab"
    assert run("--new", lab).exit_code == run(lab).exit_code == 0
    assert own(lab) == ["states", "method", "faults"]
    minutes = [re.search(r"(\d+) minutes", lessons(lab)[key].text)[1] for key in own(lab)]
    assert sum(map(int, minutes)) == 90
    (lab / "1-states.toml").unlink()
    write(lab, "2-method.toml", "mine")
    again = run("--new", lab)
    assert again.exit_code == 1 and "2-method.toml: It is there already" in again.output
    assert (lab / "2-method.toml").read_text() == "mine" and not (lab / "1-states.toml").exists()
    checked = run(lab)
    assert checked.exit_code == 1 and "2-method.toml, line 1" in checked.output
