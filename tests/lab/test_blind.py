"""Nothing that a student receives tells the truth, until the lecturer reveals it."""

import io
import re
import shutil
import zipfile
from functools import partial

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from bearing_core.analysis import Settings
from bearing_core.analysis.sweeps.stability import Sweeps
from bearing_core.api.downloads import Downloads
from bearing_core.api.encoding import to_json
from bearing_core.clustering import ALGORITHMS
from bearing_core.clustering.suggest.ward_tree import WardTree
from bearing_core.comparison.result import compare_case
from bearing_core.datasets.simulator import simulate_rig
from bearing_core.errors import DataError
from bearing_core.export.tables import TABLES
from bearing_core.lab.answer_sheet import sheet_html
from bearing_core.lab.open_on_tune import open_with_truth
from bearing_core.projects.home import claim
from bearing_core.projects.read_choices import with_pattern
from bearing_core.session.access import EVERYTHING, NOTHING, WithheldError
from bearing_core.session.view import View
from bearing_core.storage import APP_FOLDER
from bearing_core.workflows import diagnoses, intake, plant
from harness.sessions import upload
from tests.lab.classroom import LESSONS, SIGNAL, TUNE, look, reveal, tune, visit, write_set

# What differs from one run to the next: revisions, Plotly's ids, and the time of day.
_PASSING = (
    rb'"revision": ?\d+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{4}-\d\d-\d\d( \d\d:\d\d)?'
)


def as_sent(answer):
    return to_json(answer).encode()


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b"".join(name.encode() + archive.read(name) for name in archive.namelist())


def received(session):
    """The answer to every request of the live views, and every download."""
    tune(session, values={"n_clusters": 3})
    asked = {"row": 0, "fact": "file", "name": "m", "count": 2, "value": True, "work": False}
    style = {"format": "svg", "width": "page", "greyscale": False, "names": True, "caption": True}
    asked |= {"style": style, "zoom": {}, "colourBy": "cluster"}
    tune(session, "tree_stability", count=2)  # The tree has whatever marks are known by then.
    answers = {
        f"tune {name}": as_sent(tune(session, name, **({} if name == "frame" else asked)))
        for name in TUNE
    }
    for name in SIGNAL.keys() - {"speed", "report", "figure"}:  # These take what a page sends.
        answers[name] = as_sent(look(session, name, recording="recording 1.npz", wait=True))
    view = View.of(session.project)
    answers |= {name: Downloads(view).table(name, ".csv") for name in TABLES}
    answers |= {
        "lens": members(Downloads(view).saved_analysis()),
        "project": members(intake.project_bytes(session.project)),
        "report": Downloads(view).report().encode(),
        "live": Downloads(view).live_figure().encode(),
        "script": Downloads(view).python_script(with_paths=False).encode(),
        "sheet": sheet_html(session.lab, LESSONS).encode(),
        "projects": repr([each.title for each in session.summaries()]).encode(),
    }
    return {name: re.sub(_PASSING, b"", content) for name, content in answers.items()}


def page(name, session, monkeypatch):
    monkeypatch.setattr("pages.views.current.session", lambda: session)
    script = (
        "import runpy, streamlit as st\n"
        "from bearing_core.session.access import WithheldError\n"
        "st.page_link = lambda *_, **__: None\n"
        f"try: runpy.run_path({str(APP_FOLDER / 'pages' / f'{name}.py')!r})\n"
        "except WithheldError as error: st.info(str(error))"
    )
    with monkeypatch.context() as patch:
        patch.setattr("streamlit.page_link", None)  # so that it is put back
        app = AppTest.from_string(script, default_timeout=240).run()
    assert not app.exception
    return app


def test_all_that_a_student_receives_is_the_same_whatever_the_truth(serve, folder, tmp_path):
    """The same signals under other labels, names, channel names, tags and times, in other order."""
    first = received(visit(users := serve(folder)))
    other = write_set(
        tmp_path / "other", [f"Secret-{each}" for each in "xxxxyyyyy"], range(9)[::-1]
    )
    (home := tmp_path / "home").mkdir()
    shutil.copy(users.home.folder / "key", home)
    second = received(visit(serve(other, home=home)))
    assert claim(home).key == users.home.key
    assert [name for name in first if first[name] != second[name]] == []
    for name, content in first.items():
        assert not re.search(rb"(?i)secret-|" + re.escape(bytes(tmp_path)), content), name
    assert b"Secret-" in Downloads(View.of(visit(users, "owner").project)).table(
        "recordings", ".csv"
    )


def test_no_page_tells_the_truth_or_searches_for_faults(serve, folder, monkeypatch, one_process):
    student = visit(serve(folder))
    monkeypatch.setattr("pages.views.compare.loaded.compare_case", partial(compare_case, n_runs=3))
    monkeypatch.setattr("bearing_core.analysis.fitted.N_REPEATS", 3)
    monkeypatch.setattr("bearing_core.diagnosis.faults.search.verdict_on", pytest.fail)
    monkeypatch.setattr(WardTree, "default", property(lambda _: pytest.fail("It was counted.")))
    for name in sorted(each.stem for each in (APP_FOLDER / "pages").glob("[a-z]*.py")):
        app = page(name, student, monkeypatch)
        sent = b"".join(
            each.proto.SerializeToString() for each in app.main if getattr(each, "proto", None)
        )
        assert sent and b"secret" not in sent.lower(), name
        if name in ("diagnose", "trend"):
            assert "hidden until" in app.info[0].value
    assert not student.project.tuning.verdicts
    found = look(student, "verdict", recording="recording 1.npz")
    assert (found["name"], found["evidence"], found["rpm"]) == (None, [], None)
    for search in (diagnoses.diagnosis_of, diagnoses.judged_so_far, plant.trends_of):
        with pytest.raises(WithheldError):
            search(student.project, lambda *step: None)


def test_the_suggested_count_is_never_worked_out(serve, folder, monkeypatch):
    """Not for any algorithm, nor after labelling, nor in a saved copy that is opened again."""
    users = serve(folder)
    student = visit(users)
    monkeypatch.setattr(WardTree, "default", property(lambda _: pytest.fail("It was counted.")))

    def explore():
        answer = tune(student)
        assert answer["controls"]["withheld"] and not answer["controls"]["reason"]
        assert tune(student, "tree")["levels"] == ()
        with pytest.raises(WithheldError):
            tune(student, command="suggest")

    for key in ALGORITHMS:
        student.project.tuning.change(Settings(algorithm=key))
        explore()
    student.project.tuning.change(Settings())
    analysis = student.project.tuning.settled().analysis
    assert analysis.n_clusters == 2 and not analysis.space.selection.used_labels
    assert "does not choose" in Sweeps(analysis).against_count().reading
    student.project.edit_metadata({"recording 1.npz": {"label": "mine"}})
    explore()
    saved = {
        "a.lens": Downloads(View.of(student.project)).saved_analysis(),
        "a.lensproject": intake.project_bytes(student.project),
    }
    for name, content in saved.items():
        assert upload(student, {name: content}) is not student.lab and not student.notices
        explore()
    with pytest.raises(WithheldError):
        diagnoses.diagnosis_of(student.project)


def test_reveals_come_in_turn_outlast_a_restart_and_leave_work_alone(serve, folder):
    users = serve(folder)
    ada, bob = visit(users), visit(users, "bob")
    tune(ada, command="algorithm", value="fn-dbscan")
    ada.lab.progress.write("lab", "why", "Because.")
    tune(bob, values={"n_clusters": 3, "m": 1.5})
    before = ada.lab.tuning.settled().analysis

    reveal(users, diagnosis=True)
    names = {look(visit(users), "verdict", recording=name)["name"] for name in ada.lab.recordings}
    assert len(names) == 3 and tune(ada, "tree")["levels"] == ()

    users = serve(folder)
    assert vars(users.config.blind.withheld) == vars(EVERYTHING) | {"diagnosis": False}
    reveal(users, suggestions=True)
    ada, bob = visit(users), visit(users, "bob")
    assert ada.lab.tuning.settings == before.settings and tune(bob, "tree")["levels"][0] == 3
    assert not any(each.label for each in ada.project.all_recordings)
    assert visit(users, "newcomer").lab.tuning.settled().analysis.n_clusters == 3

    reveal(users, truth=True)
    for users in (users, serve(folder)):  # noqa: B020
        ada, lab = visit(users), users.config.blind
        assert {name: each.label for name, each in ada.project.recordings.items()} == lab.labels
        scored = ada.project.tuning.settled().analysis
        np.testing.assert_array_equal(scored.space.X, before.space.X)
        np.testing.assert_array_equal(scored.labels, before.labels)
        assert scored.agreement and ada.lab.tuning.settings == before.settings
        assert ada.lab.progress.entry("lab", "why").answer == "Because."
    assert visit(users, "bob").project.tuning.settled().analysis.agreement.ari == 1


def test_a_rehearsal_can_be_hidden_again_also_from_those_who_are_away(serve, folder):
    reveal(users := serve(folder), truth=True)
    assert users.config.blind.withheld == NOTHING
    visit(users), visit(users, "away")
    here = visit(users := serve(folder))
    look(here, "verdict", recording="recording 1.npz")
    users.withhold(EVERYTHING)
    for student in (visit(users), users.session("away")):
        intake.finish(student, lambda *step: None)
        assert [each.title for each in student.summaries()] == ["Lab recordings"]
        assert not any(each.label for each in student.project.all_recordings)
        assert look(student, "verdict", recording="recording 1.npz")["name"] is None
        with pytest.raises(WithheldError):  # as from a tab that still has the button
            open_with_truth(student, student.lab, lambda *step: None)


def test_an_earlier_open_visit_to_the_same_files_gives_nothing(serve, folder):
    open_server = serve(folder, blind=False)
    visit(open_server).project.tuning.change(Settings(n_clusters=3))
    student = visit(users := serve(folder))
    assert users.class_key != open_server.class_key
    assert (len(student.summaries()), student.project.tuning.settings) == (1, Settings())
    assert not student.access.may_read(next(folder.glob("*/*.npz")))


def test_the_rig_is_blind_too_and_stays_simulated(serve, monkeypatch):
    few = simulate_rig()[::60]
    monkeypatch.setattr("bearing_core.lab.blind._signals", lambda files: files.data[::60])
    users = serve()
    student, rig = visit(users), visit(users, "owner").project
    assert sorted(users.config.blind.labels.values()) == sorted(each.label for each in few)
    assert [each.title for each in student.summaries()] == ["Lab recordings"]
    student.project.update(lambda files: with_pattern(files, "recording {run}"), "reading again")
    student = visit(serve())
    assert all(each.simulated and not each.label for each in student.project.all_recordings)
    with pytest.raises(DataError, match="Leave at least one"):
        student.project.update(lambda files: files.without(student.project.recordings), "removing")
    student.start()
    assert student.project is student.lab
    upload(student, {"rig.lensproject": intake.project_bytes(rig)})
    assert "hidden until" in student.notices[0] and student.project is student.lab
