"""The students' sheets, and the lecturer's table of the class."""

import csv
import io
import os
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from bearing_core.analysis import Settings
from bearing_core.export.spreadsheets import csv_bytes
from bearing_core.lab.answer_sheet import sheet_html
from bearing_core.lab.class_table import MATCH, NO_NAME, class_frame, class_rows
from bearing_core.lab.open_on_tune import open_settings, open_with_truth
from bearing_core.lab.student_work import give_name
from bearing_core.projects.database import transaction
from bearing_core.session.revisions import Tab, acting
from bearing_core.workflows import intake
from harness.sessions import upload
from tests.lab.classroom import LESSONS, reveal, tune, visit
from tests.projects.files import wav

AWKWARD = ["=SUM(A1:A9)", "<img src=x onerror=alert(1)>", "**b** $x^2$ {{ 7*7 }}", '@a,"b"\n-c']


def rows_of(users):
    return class_rows(users.visitors(), LESSONS, users.true_labels())


def silent(*step):
    pass


def test_thirty_students_work_at_once_through_a_restart_and_a_reveal(serve, folder):
    def begin(number):
        student = visit(users, f"v{number}")
        give_name(student.lab.progress, f"Student {number:02}")
        tune(student, values={"n_clusters": 2 + number % 3})
        if number % 2:
            student.lab.progress.tick("lab", "count")

    def finish(number):
        visit(users, f"v{number}").lab.progress.write("lab", "why", f"Answer {number:02}")

    users = serve(folder)
    visit(users, "onlooker")
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(begin, range(30)))
        users = serve(folder)
        finishing = pool.map(finish, range(20))
        reveal(users, suggestions=True)
        list(finishing)
    table, truth = class_frame(rows_of(users)), users.config.blind.labels
    assert table["Name"].tolist() == [f"Student {number:02}" for number in range(30)]
    assert table["Tasks done"].tolist() == [n % 2 + (n < 20) for n in range(30)]
    assert table["1.2 Why <i>that</i>?"][19:21].tolist() == ["Answer 19", ""]
    for number in range(30):
        analysis = visit(users, f"v{number}").lab.tuning.settled().analysis
        expected = adjusted_rand_score(
            analysis.space.table.windows["file"].map(truth), analysis.labels
        )
        assert table["Clusters"][number] == 2 + number % 3
        assert table[MATCH][number] == pytest.approx(expected, abs=5e-4)
    own = visit(users, "v7").lab
    sheet = sheet_html(own, LESSONS).rpartition("<body>")[2]
    assert sheet.count("Student ") == sheet.count("Answer ") == 1 and "Answer 07" in sheet
    assert b"Student 08" not in intake.project_bytes(own)


def test_markup_and_formulas_stay_text(serve, folder):
    users = serve(folder)
    for number, text in enumerate(AWKWARD):
        progress = visit(users, str(number)).lab.progress
        give_name(progress, text)
        progress.write("lab", "why", text)
    visit(users, "shy").lab.progress.tick("lab", "count", shown=True)
    content = csv_bytes(class_frame(rows_of(serve(folder)))).decode("utf-8-sig")
    *named, shy = csv.DictReader(io.StringIO(content, newline=""))
    assert (shy["Name"], shy["1.1 Choose a count."]) == (NO_NAME, "✓ by Show me")
    answers = {row["1.2 Why <i>that</i>?"] for row in named}
    assert answers == {f"'{AWKWARD[0]}", *AWKWARD[1:3], f"'{AWKWARD[3]}"}
    assert not any(row["Name"].startswith(("=", "@")) for row in named)
    markup, formula = (sheet_html(visit(users, name).lab, LESSONS) for name in "12")
    assert AWKWARD[1] not in markup and markup.count("&lt;img src=x onerror=alert(1)&gt;") == 3
    assert "<i>that" not in markup and formula.count(AWKWARD[2]) == 3


def test_settings_that_fail_cost_neither_the_sheet_nor_the_table(serve, folder):
    work = visit(users := serve(folder)).lab
    work.progress.write("lab", "why", "No idea.")
    work.tuning.change(Settings(selection="separation"))
    sheet, (row,) = sheet_html(work, LESSONS), rows_of(users)
    assert "No idea." in sheet and "needs labels" in sheet
    assert row.match is None and "needs labels" in class_frame([row])["Note"][0]


@pytest.mark.parametrize("label", [None, "mine"])
def test_a_row_opens_exactly_the_students_clusters(serve, folder, label):
    users = serve(folder)
    student, owner = visit(users), visit(users, "owner")
    student.lab.update(lambda files: files.without(["recording 4.npz"]), "removing")
    student.lab.edit_metadata({"recording 2.npz": {"label": label, "rpm": 1480}})
    tune(student, command="algorithm", value="gk")
    theirs, own = student.lab.tuning.settled().analysis, owner.lab.tuning.settings
    owner.change_access(users.config.blind.offering_truth(owner.access))
    open_with_truth(owner, student.lab, silent)
    opened = owner.project.tuning.settled().analysis
    np.testing.assert_array_equal(opened.membership, theirs.membership)
    assert len(opened.space.table.classes) == (1 if label else 3)
    assert owner.lab.tuning.settings == own and student.lab.tuning.settled().analysis is theirs


def test_an_open_lab_has_a_table_too_which_says_that_labels_were_used(serve, folder):
    users = serve(folder, blind=False)
    give_name((student := visit(users)).lab.progress, "Ada")
    tune(student, values={"n_clusters": 3, "m": 1.3})
    (row,) = rows_of(users)
    assert row.match.ari == student.lab.tuning.settled().analysis.agreement.ari
    assert "label" in class_frame([row])["Note"][0]
    open_settings(owner := visit(users, "owner"), student.lab, silent)
    assert owner.project.tuning.settings.given == {"n_clusters": 3, "m": 1.3}


def test_labels_given_during_the_lab_score_it_and_looking_is_no_visit(serve, folder):
    users = serve(folder)
    give_name(visit(users).lab.progress, "Ada")
    kept = users.session("ada").store.folder
    users = serve(folder)
    os.utime(kept, (then := kept.stat().st_mtime - 86400, then))
    owner = visit(users, "owner").lab
    owner.edit_metadata({name: {"label": "ab"["sound" in name]} for name in owner.recordings})
    assert rows_of(users)[0].match.classes == ("a", "b")
    users.save_all()
    assert kept.stat().st_mtime == pytest.approx(then, abs=1)


def leave_for_a_month(users, *names):
    users.save_all()
    for name in names:
        os.utime(users.visitor(name).store.folder, (time.time() - 30 * 86400,) * 2)


@pytest.mark.parametrize("blind", [True, False])
def test_handed_in_work_outlasts_all_else_of_an_idle_visitor(serve, folder, blind):
    users = serve(folder, blind=blind)
    ada, idler = visit(users), visit(users, "idler")
    ada.lab.progress.write("lab", "why", "Because")
    tune(ada, values={"n_clusters": 4})
    for each in (ada, idler):
        each.start()
        upload(each, {"private.wav": wav()})
    assert ada.store.files.checksums
    leave_for_a_month(users, "ada", "idler")
    visit(users := serve(folder, blind=blind), "owner")
    assert not idler.store.folder.exists() and not users.visitor("ada").store.files.checksums
    (row,) = rows_of(users)
    assert (row.tasks[1].outcome, row.clusters.n_clusters) == ("Because", 4)


def test_a_student_whose_project_is_damaged_is_kept(serve, folder):
    give_name(visit(users := serve(folder)).lab.progress, "Ada")
    users.save_all()
    kept = users.visitor("ada").store.folder
    for path in kept.rglob("*.db"):
        with transaction(path) as database:
            database.execute("UPDATE projects SET files = '{'")
    leave_for_a_month(users, "ada")
    visit(serve(folder), "owner")
    assert b"Ada" in (kept / "projects.db").read_bytes()


@pytest.mark.parametrize("blind", [True, False])
def test_removing_a_student_spares_the_others_and_their_other_courses(serve, folder, blind):
    give_name(visit(serve(blind=False)).lab.progress, "Ada on the rig")
    users = serve(folder, blind=blind)
    for name in ("ada", "bob"):
        give_name(visit(users, name).lab.progress, f"{name} Lovelace")
    users.save_all()
    with acting(Tab("the lecturer's", revision=0)):
        users.remove_student("ada")
    assert [row.name for row in rows_of(users)] == ["bob Lovelace"]
    assert [row.name for row in rows_of(serve(folder, blind=blind))] == ["bob Lovelace"]
    databases = list(users.visitor("ada").store.folder.rglob("*.db"))
    assert databases and not any(b"Lovelace" in path.read_bytes() for path in databases)
    assert "Ada on the rig" in [row.name for row in rows_of(serve(blind=False))]
