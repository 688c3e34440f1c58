"""Projects on disk: what comes back, what travels, and what happens when the disk fails."""

import errno
import io
import json
import os
import sqlite3
import stat
import time
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from bearing_core.analysis import Settings
from bearing_core.api.downloads import Downloads
from bearing_core.bearings import FaultOrders
from bearing_core.projects import database, home
from bearing_core.projects.given_files import Given
from bearing_core.projects.home import StorageError
from bearing_core.projects.own_bearings import OwnBearings
from bearing_core.projects.read_choices import with_answer
from bearing_core.projects.store import ProjectStore
from bearing_core.recordings import Layout, ReadOptions, read_paths
from bearing_core.session.access import Access
from bearing_core.session.cluster_names import cluster_names, rename
from bearing_core.session.project import NEW
from bearing_core.session.rig import RIG
from bearing_core.session.session import Session
from bearing_core.session.view import View
from bearing_core.workflows import intake
from harness.sessions import upload
from tests.projects.files import npy, two_classes, wav, write, zipped

ORDERS = FaultOrders(5.4, 3.6, 4.7)


def all_of(project):
    tuning = project.tuning
    analysis = View.of(project).analysis
    return {
        "recordings": [
            (r.name, r.digest, r.fs, r.rpm, r.label, r.orders) for r in project.recordings.values()
        ],
        "new": [each.name for each in project.files_in(NEW).recordings],
        "settings": tuning.settings,
        "pinned": tuning.pinned and tuning.pinned.analysis.settings,
        "names": cluster_names(tuning, analysis),
        "preferences": {**project.preferences},
        "windows": analysis.to_frame().to_csv(),
    }


def worked_on(session):
    project = upload(session, {"set.zip": zipped(two_classes()), "loose.npy": npy(1500, 9)})
    [question] = [each for each in project.files.layouts if each.asks]
    intake.queue_reload(session, "the answer", with_answer, question, Layout(fs=8000))
    upload(session, {"next.wav": wav(seed=20)}, NEW)
    project.edit_metadata({"loose.npy": {"label": "inner", "rpm": 900, "orders": ORDERS}})
    project.update(lambda files: files.without(["set.zip/inner/0.wav"]), "removing")
    project.tuning.change(Settings(n_clusters=2))
    project.tuning.pin(project.tuning.settled())
    project.tuning.change(Settings(algorithm="gk", n_clusters=2, parameters={"m": 1.7}))
    rename(project.tuning, project.tuning.settled().analysis, 1, "=worn <b>")
    project.preferences["baseline"] = [0, 3]
    session.rename("Pump 7")
    return project


def given(folder, **options):
    options = ReadOptions(**options)
    return Access(given=Given.of(read_paths(folder, options), [folder], options))


def started(store, access):
    session = Session(store, access)
    session.finish_pending()
    return session


def test_everything_comes_back_and_is_the_users_alone(session, restart):
    project = worked_on(session)
    session.preferences["bearings"] = ["mine"]
    expected = all_of(project)
    again = restart(session)
    assert (again.project.title, all_of(again.project)) == ("Pump 7", expected)
    assert again.preferences["bearings"] == ["mine"]
    folders = [path for path in session.store.folder.rglob("*") if path.is_dir()]
    assert {stat.S_IMODE(path.stat().st_mode) for path in folders} == {0o700}


def test_a_change_is_written_with_nobody_asking(session, project):
    project.tuning.tune({"m": 2.5})
    deadline = time.monotonic() + 60
    while not (saved := session.store.load(project.id)) or saved.tuning.settings["parameters"] != {
        "m": 2.5
    }:
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_an_upload_that_was_never_read_is_read_after_a_restart(session, restart):
    intake.receive(session, two_classes().items())
    assert len(restart(session).project.recordings) == 6


def test_projects_are_listed_with_their_size_and_deleting_one_frees_it(session, project, restart):
    size = sum(map(len, two_classes().values()))
    session.start()
    other = upload(session, {"same.wav": two_classes()["inner/0.wav"]})
    listed = session.summaries()
    assert [each.title for each in listed] == [
        "Your recordings (2)",
        "Your recordings",
        "Two-bearing rig",
    ]
    assert size < listed[1].n_bytes < size + 5000
    assert session.store.files.n_bytes == size
    session.delete(project.id)
    assert session.store.files.n_bytes == size // 6
    again = restart(session)
    assert [each.id for each in again.summaries()] == [other.id, RIG]
    assert list(again.project.recordings) == ["same.wav"]


def test_the_rigs_edits_last_until_it_is_reset(session, restart):
    name = next(iter(session.project.recordings))
    session.project.edit_metadata({name: {"label": "mine"}})
    again = restart(session)
    assert again.project.recordings[name].label == "mine"
    again.delete(RIG)
    assert restart(again).project.recordings[name].label == "healthy"


def test_the_same_path_opens_with_its_edits_and_with_its_new_files(session, tmp_path, restart):
    write(tmp_path, {f"{name}.npy": npy(seed=n) for n, name in enumerate("abc")})
    first = started(session.store, given(tmp_path, fs=8000))
    project = upload(first, {"mine.wav": wav(seed=7)})
    project.edit_metadata({"a.npy": {"label": "worn"}})
    project.update(lambda files: files.without(["b.npy"]), "removing")
    first.select(RIG)
    write(tmp_path, {"d.npy": npy(seed=5)})
    again = restart(first, given(tmp_path))
    assert [(r.name, r.fs, r.label) for r in again.project.recordings.values()] == [
        ("a.npy", 8000, "worn"),
        ("c.npy", 8000, None),
        ("d.npy", 8000, None),
        ("mine.wav", 8000, None),
    ]
    assert list(restart(again, Access()).project.recordings) == list(again.project.recordings)


def test_a_missing_source_file_is_named_and_keeps_its_edits(session, tmp_path, restart):
    write(tmp_path, two_classes())
    first = started(session.store, given(tmp_path))
    first.project.edit_metadata({"inner/0.wav": {"rpm": 900}})
    (tmp_path / "inner" / "0.wav").unlink()
    for access in (Access(), given(tmp_path)):
        first = restart(first, access)
        assert first.project.files.missing == ["inner/0.wav"]
        first.project.edit_metadata({"inner/1.wav": {"rpm": 600}})
    write(tmp_path, two_classes())
    assert restart(first, Access()).project.recordings["inner/0.wav"].rpm == 900


def test_a_path_that_is_not_valid_text_is_kept_too(session, tmp_path, restart):
    write(tmp_path, {os.fsdecode(b"Pr\xfcfstand 100%41.wav"): wav()})
    again = restart(started(session.store, given(tmp_path)), Access())
    assert (len(again.selected.recordings), again.selected.files.missing) == (1, [])


def test_a_labels_file_may_name_an_own_bearing_and_only_that_one_travels(session, tmp_path):
    OwnBearings(session.store.folder).add({"Pump DE": ORDERS, "Other": FaultOrders(7.1, 4.9, 5.2)})
    project = upload(session, {"a.wav": wav(), "labels.csv": b"file,bearing\na.wav,Pump DE\n"})
    opened = upload(
        Session(ProjectStore(tmp_path)), {"p.lensproject": intake.project_bytes(project)}
    )
    assert opened.recordings["a.wav"].orders == ORDERS
    assert list(opened.files.options.bearings) == ["Pump DE"]


def test_a_visitor_reopens_only_files_that_are_still_on_offer(session, tmp_path, restart):
    write(tmp_path, two_classes())
    visitor = started(session.store, replace(given(tmp_path), owner=False))
    visitor.project.tuning.change(Settings(seed=1))
    again = restart(visitor, Access(owner=False))
    assert (len(again.selected.files.missing), again.project.kind) == (6, "rig")


def test_one_file_carries_a_whole_project_to_a_colleague(session, tmp_path):
    project = worked_on(session)
    colleague = Session(ProjectStore(tmp_path))
    opened = upload(colleague, {"pump.lensproject": intake.project_bytes(project)})
    assert (opened.title, all_of(opened)) == ("Pump 7", all_of(project))


def test_files_that_are_read_in_place_travel_too_but_not_their_neighbours(session, tmp_path):
    files = {"runs.zip": zipped({"a.npy": npy(), "b.npy": npy(seed=1)}), "private.docx": b"secret"}
    folder = write(tmp_path / "pump", files)
    content = intake.project_bytes(started(session.store, given(folder, fs=8000)).project)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    assert b"secret" not in everything and str(tmp_path).encode() not in everything
    opened = upload(Session(ProjectStore(tmp_path / "colleague")), {"p.lensproject": content})
    assert [(r.name, r.fs) for r in opened.recordings.values()] == [
        ("runs.zip/a.npy", 8000),
        ("runs.zip/b.npy", 8000),
    ]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda document: document.update(format_version=99), "newer Bearing Lens"),
        (lambda document: document["project"]["tuning"].update(settings={"seed": -1}), "damaged"),
        (
            lambda document: document["project"]["files"]["sets"]["main"]["files"].append(
                {"name": "x.wav", "size": 1, "path": __file__}
            ),
            "damaged",
        ),
    ],
)
def test_a_bad_project_file_is_refused_and_changes_nothing(session, project, damage, words):
    with zipfile.ZipFile(io.BytesIO(intake.project_bytes(project))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    damage(document := json.loads(members["project.json"]))
    assert (
        upload(session, {"p.lensproject": zipped(members | {"project.json": json.dumps(document)})})
        is project
    )
    [notice] = session.notices
    assert notice.startswith("p.lensproject") and words in notice
    assert len(session.summaries()) == 2


def test_an_opened_analysis_lasts_with_its_names_and_finds_its_signals(session, project, restart):
    rename(project.tuning, project.tuning.settled().analysis, 0, "mine")
    expected = all_of(project)
    opened = upload(session, {"pump.lens": Downloads(View.of(project)).saved_analysis()})
    assert opened is not project
    opened.edit_metadata({"inner/0.wav": {"rpm": 900}})
    again = restart(session).project
    found = all_of(again)
    assert (again.title, found["names"], found["windows"]) == (
        "pump.lens",
        expected["names"],
        expected["windows"],
    )
    assert (len(again.recordings), again.recordings["inner/0.wav"].rpm) == (6, 900)


def test_a_full_disk_is_said_and_loses_nothing(session, project, monkeypatch, restart):
    def connect_to_full(*arguments, connect=sqlite3.connect, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    session.autosave.flush()
    with monkeypatch.context() as full:
        full.setattr(sqlite3, "connect", connect_to_full)
        full.setattr("os.fsync", fail)
        project.preferences["long"] = "x" * 100_000
        assert not session.autosave.flush()
        assert "The disk is full" in session.autosave.problem
        with pytest.raises(StorageError, match="The disk is full"):
            upload(session, {"more.wav": wav(seed=30)})
    again = restart(session)
    assert session.autosave.problem is None
    assert (len(again.project.recordings), len(again.project.preferences["long"])) == (6, 100_000)
    assert len(list(session.store.files.folder.iterdir())) == 6


def test_a_read_only_folder_is_said_and_its_projects_still_open(
    session, project, monkeypatch, restart
):
    def read_only(path, connect=sqlite3.connect, **options):
        address = f"{path.as_uri()}?mode=ro" if isinstance(path, Path) else path
        return connect(address, uri=True, **options)

    def refuse(*arguments, **options):
        raise PermissionError(errno.EACCES, "Permission denied")

    session.autosave.flush()
    with monkeypatch.context() as locked:
        locked.setattr(sqlite3, "connect", read_only)
        again = restart(session)
        again.project.tuning.change(Settings(seed=4))
        assert not again.autosave.flush()
        assert "read-only" in again.autosave.problem
        locked.setattr(Path, "mkdir", refuse)
        with pytest.raises(StorageError, match="elsewhere: The data folder is read-only"):
            home.claim(session.store.folder / "elsewhere")
    assert restart(again).project.tuning.settings.seed == 4


def test_migrations_run_in_order_once_and_whole(session, project, monkeypatch, restart):
    session.autosave.flush()
    path, known = session.store.folder / "projects.db", database._scripts(database.MIGRATIONS)
    later = "ALTER TABLE projects ADD COLUMN note TEXT"
    with monkeypatch.context() as upgraded:
        upgraded.setattr(database, "_scripts", lambda _: [*known, f"{later}; NOT SQL"])
        with pytest.raises(StorageError):
            session.store.summaries()
        upgraded.setattr(database, "_scripts", lambda _: [*known, later])
        again = restart(session)
        assert len(again.project.recordings) == 6
        again.autosave.flush()
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (len(known) + 1,)
    with pytest.raises(StorageError, match="newer Bearing Lens"):
        Session(session.store)


def test_a_project_file_that_unpacks_past_the_limit_is_refused(project, tmp_path):
    visitor = Session(ProjectStore(tmp_path), Access(owner=False, memory_bytes=100_000))
    upload(visitor, {"p.lensproject": intake.project_bytes(project)})
    assert "p.lensproject: It unpacks to" in visitor.notices[0]
    assert not visitor.store.files.checksums
