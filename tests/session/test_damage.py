"""Damage to the data folder costs only what it hit, and never a recording."""

import base64
import errno
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from bearing_core.analysis import Settings
from bearing_core.api.downloads import Downloads
from bearing_core.api.signal.report_figures import (
    AddedFigure,
    add_figure,
    added_figures,
    listed_figures,
    remove_figure,
)
from bearing_core.bearings import FaultOrders
from bearing_core.projects import database
from bearing_core.projects.home import StorageError
from bearing_core.projects.own_bearings import OwnBearings
from bearing_core.projects.store import ProjectStore
from bearing_core.projects.stored_files import DAMAGED, GONE
from bearing_core.session.rig import RIG
from bearing_core.session.session import Session
from bearing_core.session.view import View
from bearing_core.workflows import intake, recovery
from harness.data import ROOT
from harness.sessions import upload
from tests.projects.files import npy, two_classes, wav, zipped
from tests.tables.made_up import as_csv, study

FIRST_FORMAT = Path(__file__).with_name("version-1")
ORDERS = FaultOrders(5.4, 3.6, 4.7)
LOSSES = {
    "moved aside": Path.unlink,
    "emptied": lambda path: path.write_bytes(b""),
    "overwritten": lambda path: path.write_bytes(b"not a database" * 999),
    "cut": lambda path: path.write_bytes(path.read_bytes()[:5000]),
}


@pytest.fixture
def folder(session, project):
    """Of a user with one project, all of it on disk."""
    project.edit_metadata({"inner/0.wav": {"rpm": 900}})
    assert session.autosave.flush()
    return session.store.folder


def started(folder):
    session = Session(ProjectStore(folder))
    intake.finish(session, lambda *step: None)
    session.autosave.flush()
    return session


def recovered(session):
    recovery.recover(session)
    session.finish_pending()
    return session.project


def sql(path, statement, *values):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement, values).fetchall()


def labels(project):
    return {name: each.label for name, each in project.recordings.items()}


def stored_path(session, name):
    return session.store.files.folder / session.selected.files.uploads[name].checksum


@pytest.mark.parametrize("loss", LOSSES)
def test_a_lost_database_comes_back_from_its_last_good_copy(folder, loss):
    LOSSES[loss](folder / "projects.db")
    again = started(folder)
    assert (len(again.project.recordings), again.project.recordings["inner/0.wav"].rpm) == (6, 900)
    assert "Restored from the last good copy: Your recordings" in again.notices[-1]
    assert again.store.lost_uploads() == started(folder).notices == []


@pytest.mark.parametrize("loss", LOSSES)
def test_with_the_copy_lost_too_the_uploads_wait_to_be_recovered(folder, project, loss):
    LOSSES[loss](folder / "projects.db")
    LOSSES[loss](folder / "backups" / "last-good.db")
    upload(first := started(folder), {"other.wav": wav(seed=40)})
    first.autosave.flush()
    again = started(folder)
    assert [each.name for each in again.store.lost_uploads()] == sorted(two_classes())
    recovery.recover(again)  # pressed twice
    assert labels(recovered(again)) == labels(project)
    last = started(folder)
    assert (last.project.title, labels(last.project)) == (recovery.TITLE, labels(project))
    assert last.store.lost_uploads() == []
    assert sum(each.title.startswith(recovery.TITLE) for each in last.summaries()) == 1


def test_an_older_backup_loses_nothing_that_came_after_it(session, folder, tmp_path):
    shutil.copy(folder / "projects.db", tmp_path)
    upload(session, {"later.wav": wav(seed=40)})
    session.start("Fan")
    upload(session, {"fan.wav": wav(seed=41)})
    session.autosave.flush()
    shutil.copy(tmp_path / "projects.db", folder)
    again = started(folder)
    assert len(again.project.recordings) == 6
    assert "Fan" in again.notices[0] and "backups/newer-" in again.notices[1]
    assert list(recovered(again).recordings) == ["later.wav"]
    assert started(folder).notices == []


def test_uploads_whose_names_are_lost_are_still_read(session, folder, project):
    upload(session, {"set.zip": zipped({"a/1.wav": wav(seed=40)}), "b.npy": npy(seed=41)})
    upload(session, {"pump.lens": Downloads(View.of(project)).saved_analysis()})
    session.autosave.flush()
    for each in ("names", "backups"):
        shutil.rmtree(folder / each)
    (folder / "projects.db").unlink()
    again = started(folder)
    assert {each.digest for each in recovered(again).recordings.values()} == {
        each.digest for each in project.recordings.values()
    }
    assert sorted(each.kind for each in again.summaries()) == ["analysis", "files", "rig"]


def test_a_recovered_table_has_the_features_that_it_had(session):
    before = upload(session, {"mine.csv": as_csv(study())}).files.data
    session.autosave.flush()
    shutil.rmtree(session.store.folder / "backups")
    (session.store.folder / "projects.db").unlink()
    after = recovered(started(session.store.folder)).files.data
    assert (after.names, after.group) == (before.names, before.group)


def test_only_what_the_user_let_go_is_deleted(session, folder, project):
    removed, undone = stored_path(session, "inner/1.wav"), stored_path(session, "inner/2.wav")
    for name in ("inner/1.wav", "inner/2.wav"):
        project.update(lambda files, name=name: files.without([name]), "removing")
        session.autosave.flush()
    project.undo()
    session.autosave.flush()
    (folder / "projects.db").unlink()
    shutil.rmtree(folder / "backups")
    again = started(folder)
    assert (removed.exists(), undone.exists(), len(again.store.lost_uploads())) == (False, True, 5)
    again.store.delete_lost_uploads()
    assert again.store.lost_uploads() == [*(folder / "files").iterdir()] == []


def test_a_deleted_project_is_in_no_backup_and_stays_deleted(tmp_path):
    shutil.unpack_archive(FIRST_FORMAT / "owner.zip", tmp_path)
    session = started(tmp_path)
    assert sql(tmp_path / "backups" / "before-version-2.db", "PRAGMA user_version") == [(1,)]
    session.delete(session.project.id)
    session.autosave.flush()
    contents = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert not [each for each in contents if b"Pump 7" in each or b"volts.csv" in each]
    assert [each.id for each in started(tmp_path).summaries()] == [RIG]


def test_no_changed_byte_of_the_database_costs_an_upload_or_the_start(folder, tmp_path):
    whole, rng = (folder / "projects.db").read_bytes(), random.Random(0)
    places = [at for at, byte in enumerate(whole) if byte and not 60 <= at < 64]  # the version
    for trial, at in enumerate([*range(16, 60, 3), *rng.sample(places, 45)]):
        copy = shutil.copytree(folder, tmp_path / str(trial))
        (copy / "projects.db").write_bytes(whole[:at] + b"\xff" + whole[at + 1 :])
        again = started(copy)
        assert (len(again.project.recordings), again.autosave.problem) == (6, None), at
        assert again.summaries() and len(again.store.files.checksums) == 6, at


def test_a_copy_that_a_later_release_wrote_is_kept_and_blocks_nothing(folder):
    sql(folder / "backups" / "last-good.db", "PRAGMA user_version = 99")
    assert len(started(folder).project.recordings) == 6
    assert sql(next(folder.glob("backups/newer-*")), "PRAGMA user_version") == [(99,)]
    assert sql(folder / "backups" / "last-good.db", "SELECT count(*) FROM projects") == [(1,)]


def test_damage_while_the_app_runs_is_mended_then(session, folder, project):
    LOSSES["overwritten"](folder / "projects.db")
    project.tuning.change(Settings(seed=5))
    assert session.autosave.flush() and "was damaged" in session.notices[0]
    assert started(folder).project.tuning.settings.seed == 5


@pytest.mark.parametrize("has_copy", [True, False])
@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE projects SET title = CAST(x'50ff' AS TEXT) WHERE id = ?",
        "UPDATE projects SET changed_at = 'x', kind = 'fil' WHERE id = ?",
        "UPDATE projects SET files = substr(files, 1, 50) WHERE id = ?",
        """UPDATE projects SET files = replace(files, '"sets"', '"zets"') WHERE id = ?""",
        """UPDATE projects SET tuning = '{"settings": {"seed": "x"}}' WHERE id = ?""",
        "UPDATE state SET value = '{' WHERE name != 'selected' AND ? != ''",
        "UPDATE state SET value = '[1]' WHERE name != 'selected' AND ? != ''",
        "INSERT INTO projects VALUES ('rig', ?, 'rig', 1, '{', '')",
    ],
)
def test_a_damaged_row_fails_alone(session, folder, project, damage, has_copy):
    session.start("Fan")
    upload(session, {"fan.wav": wav(seed=41)})
    session.autosave.flush()
    sql(folder / "projects.db", damage, project.id)
    if not has_copy:
        shutil.rmtree(folder / "backups")
    again = started(folder)
    assert (list(again.project.recordings), len(again.summaries())) == (["fan.wav"], 3)
    again.switch(project.id)
    again.finish_pending()
    if again.project.id != project.id:
        assert not has_copy and "record is damaged" in again.notices[-1]
        recovered(again)
    assert labels(again.project) == labels(project)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-1] + b"x"), DAMAGED),
        (LOSSES["cut"], DAMAGED),
        (Path.unlink, GONE),
    ],
)
@pytest.mark.parametrize("in_a_new_project", [False, True])
def test_a_damaged_upload_is_not_analysed_and_the_original_mends_it(
    session, folder, damage, cause, in_a_new_project
):
    damage(stored_path(session, "inner/0.wav"))
    again = started(folder)
    mine = again.project
    assert [(each.file, each.cause) for each in mine.files.skipped] == [("inner/0.wav", cause)]
    assert len(mine.recordings) == 5
    if in_a_new_project:
        again.start()
    assert not upload(again, {"0.wav": two_classes()["inner/0.wav"]}).files.skipped
    again.select(mine.id)
    again.autosave.flush()
    mended = started(folder).project.recordings
    assert (len(mended), mended["inner/0.wav"].rpm) == (6, 900)


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:-5],
        lambda text: text.replace(b"Zed,5.4,3.6,4.7", b"Zed,5.4"),
        lambda text: text.replace(b"Zed", b"Z\xffd"),
        lambda text: text.replace(b"Zed", b'"Zed') + b"Fan,5.4,3.6,4.7,\r\n",
        lambda text: text.replace(b"Zed,5", b"Zed,\0").replace(b"BPFO", b"BP"),
    ],
)
def test_a_damaged_line_of_the_bearings_costs_only_itself(session, damage):
    own, path = OwnBearings(session.store.folder), session.store.folder / "bearings.csv"
    own.add(dict.fromkeys(["Fan", "Lüfter", "Zed"], ORDERS))
    path.write_bytes(damage(path.read_bytes()))
    assert own.all() == dict.fromkeys(["Fan", "Lüfter"], ORDERS) and "Z" in own.damage()
    assert len(upload(session, {"a.wav": wav()}).recordings) == 1
    own.add({"Zed": ORDERS})
    assert (len(own.all()), own.damage()) == (3, None)
    assert b"Z" in path.with_name("bearings-damaged.txt").read_bytes()


def test_a_batch_that_fills_the_disk_leaves_none_of_its_files(session, folder, monkeypatch):
    def fill(path, content, write=Path.write_bytes):
        if len(session.store.files.checksums) == 8:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, content)

    new = two_classes() | {f"{n}.wav": wav(seed=40 + n) for n in range(3)}
    other = Session(ProjectStore(folder.with_name(f"{folder.name}-other")))
    as_project = intake.project_bytes(upload(other, new))
    monkeypatch.setattr(Path, "write_bytes", fill)
    with pytest.raises(StorageError, match="The disk is full"):
        upload(session, new)
    upload(session, {"p.lensproject": as_project})
    assert "The disk is full" in session.notices[0]
    assert len([*(folder / "files").iterdir()]) == len(started(folder).project.recordings) == 6


def test_a_project_is_deleted_on_a_full_disk(session, folder, project, monkeypatch):
    class Full(sqlite3.Connection):
        def execute(self, statement, *values):
            if statement.startswith("DELETE") and any((folder / "files").iterdir()):
                raise OSError(errno.ENOSPC, "No space left for a journal")
            return super().execute(statement, *values)

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: connect(*a, **k, factory=Full))
    session.delete(project.id)
    assert [each.id for each in session.summaries()] == [RIG]


def test_a_migration_may_rebuild_a_table_and_runs_once_among_threads(folder, monkeypatch):
    rebuild = """
        CREATE TABLE rebuilt (id TEXT PRIMARY KEY, title, kind, changed_at, files, tuning);
        INSERT INTO rebuilt SELECT * FROM projects;  -- a comment; with a semicolon
        DROP TABLE projects;
        ALTER TABLE rebuilt RENAME TO projects;
        INSERT INTO state VALUES ('migrated', '"once;"')
    """
    known, path, errors = database._scripts(database.MIGRATIONS), folder / "projects.db", []
    monkeypatch.setattr(database, "_scripts", lambda _: [*known, rebuild])
    monkeypatch.setattr(threading, "excepthook", errors.append)
    together = threading.Barrier(6)

    def write():
        together.wait()
        with database.transaction(path, backed_up=True):
            pass

    for thread in (threads := [threading.Thread(target=write) for _ in range(6)]):
        thread.start()
    for thread in threads:
        thread.join()
    assert (errors, sql(path, "SELECT count(*) FROM stored_files")) == ([], [(6,)])
    before = folder / "backups" / f"before-version-{len(known) + 1}.db"
    assert sql(before, "PRAGMA user_version") == [(len(known),)]


def test_report_figures_are_files_that_last_travel_and_go(session, folder, project, tmp_path):
    image = f"data:image/png;base64,{base64.b64encode(random.Random(0).randbytes(10**5)).decode()}"
    add_figure(project, figure := AddedFigure("Spectrum", image))
    remove_figure(project, listed_figures(project)[0])
    session.drop_unused_files()
    project.undo()
    session.autosave.flush()
    assert sql(folder / "projects.db", "SELECT length(tuning) < 2000 FROM projects") == [(1,)]
    colleague = Session(ProjectStore(tmp_path))
    opened = upload(colleague, {"p.lensproject": intake.project_bytes(project)})
    again = started(folder)
    assert added_figures(again.project) == added_figures(opened) == [figure]
    remove_figure(again.project, listed_figures(again.project)[0])
    again.autosave.flush()
    assert len(started(folder).store.files.checksums) == 6


def test_the_first_formats_figures_leave_the_database(tmp_path):
    shutil.unpack_archive(FIRST_FORMAT / "several.zip", tmp_path)
    path = next(tmp_path.rglob("projects.db"))
    [(id, tuning)] = sql(path, "SELECT id, tuning FROM projects WHERE tuning LIKE '%base64%'")
    for _ in range(2):
        (session := started(path.parent)).select(id)
        [figure] = added_figures(session.project)
        assert figure.image in tuning and session.autosave.flush()
        assert session.notices == session.store.lost_uploads() == []
    assert sql(path, "SELECT id FROM projects WHERE tuning LIKE '%base64%'") == []


KILLED = """
import os, sys
from pathlib import Path
from bearing_core.projects import records
from bearing_core.projects.store import ProjectStore

def work(store):
    store.start()
    for id in ("first", "second"):
        files = [store.files.put(name, f"{id} {name}".encode()) for name in "ab"]
        listed = [records.FileRecord(each.name, each.size, each.checksum) for each in files]
        held = records.FilesRecord({"main": records.SetRecord(listed)})
        store.save({id: records.ProjectRecord(id, "files", held, records.TuningRecord())}, {})
        (store.folder / f"{id} saved").touch()
    store.delete("first")

def kill_at(left):
    def count(event, arguments):
        nonlocal left
        if event in ("open", "os.rename", "os.remove", "os.mkdir", "sqlite3.connect"):
            if (left := left - 1) < 0:
                os._exit(9)
    return count

for step in range(1000):
    if not os.fork():
        store = ProjectStore(Path(sys.argv[1], str(step)))
        sys.addaudithook(kill_at(step))
        work(store)
        os._exit(0)
    if not os.wait()[1]:
        break
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="It needs a process for every step")
def test_a_kill_at_any_step_leaves_whole_projects_and_no_false_alarm(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED, tmp_path], cwd=ROOT, check=True)
    folders = [*tmp_path.iterdir()]
    assert 50 < len(folders) < 999
    for folder in folders:
        (store := ProjectStore(folder)).start()
        ids = [each.id for each in store.summaries()]
        held = [file.checksum for id in ids for file in store.load(id).files.all_files]
        waiting = [file.checksum for file in store.lost_uploads()]
        assert sorted(held + waiting) == sorted(each.name for each in folder.glob("files/*"))
        assert store.notices == [], folder
        if (folder / "second saved").exists():
            assert "second" in ids and waiting == [], folder
        elif (folder / "first saved").exists():
            assert "first" in ids, folder
