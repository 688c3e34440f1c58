"""The owner and the visitors of one server."""

import gc
import os
import time

import pytest

from bearing_core.analysis import Settings
from bearing_core.server import users as users_module
from bearing_core.server.arrivals import Arrivals
from bearing_core.server.users import COOKIE, OWNER, cookie_for, new_token
from bearing_core.session.rig import rig_pipeline
from bearing_core.workflows.intake import NoRoomError
from harness.sessions import upload
from tests.projects.files import two_classes, wav, zipped

SHARED = {"address": "192.0.2.1"}  # Nothing listens here: it only makes the server a shared one.


def test_only_the_key_makes_an_owner(serve):
    users, token = serve(), new_token()
    assert users.name_in({users.owner_cookie: cookie_for(users.home.key), COOKIE: token}) == OWNER
    visitor = users.name_in({users.owner_cookie: "guess", COOKIE: token})
    assert visitor not in (OWNER, token, None)
    assert [users.name_in({COOKIE: text}) for text in (OWNER, "", visitor)] == [None] * 3


def test_visitors_are_apart_and_one_who_only_looks_leaves_nothing(serve):
    users = serve(**SHARED)
    mine, other = users.session("me"), users.session("other")
    mine.project.edit_metadata({name: {"label": "mine"} for name in mine.project.recordings})
    assert other.project.tuning.pipeline is rig_pipeline()
    mine.project.undo()
    assert mine.project.tuning.pipeline is rig_pipeline()
    upload(mine, two_classes())
    users.save_all()
    assert len(other.summaries()) == len(users.session(OWNER).summaries()) == 1
    assert not other.store.folder.exists()


def test_the_quota_refuses_a_batch_whole_and_removing_makes_room(serve):
    files = two_classes()
    users = serve(**SHARED, quota_bytes=sum(map(len, files.values())) + 1000)
    project = upload(visitor := users.session("me"), files)
    with pytest.raises(NoRoomError, match="Nothing was changed"):
        upload(visitor, {"more.wav": wav(seed=9)})
    assert len(project.recordings) == 6
    project.update(lambda old: old.without(["inner/0.wav"]), "removing")
    with pytest.raises(NoRoomError):
        upload(visitor, {"long.wav": wav(n_samples=40_000)})
    assert project.history.last.about == "removing"
    assert "more.wav" in upload(visitor, {"more.wav": wav(seed=9)}).recordings
    assert len(upload(users.session(OWNER), files | {"more.wav": wav(seed=9)}).recordings) == 7


def test_a_zip_that_unpacks_past_the_limit_is_refused_whole(serve):
    visitor = serve(**SHARED, memory_bytes=20_000_000).session("me")
    project = upload(visitor, two_classes())
    before = project.files
    upload(visitor, {"big.zip": zipped({f"{n}.wav": wav(seed=n) for n in range(30)})})
    assert "Nothing was changed" in visitor.notices[0]
    assert (project.files, project.arriving) == (before, {})


def test_a_crowd_takes_visitors_out_of_memory_and_costs_them_nothing(serve, monkeypatch):
    monkeypatch.setattr(users_module, "MOST_IN_MEMORY", 5)
    users = serve(**SHARED)
    upload(users.session("me"), two_classes()).tuning.change(Settings(seed=1))
    held = users.session("held")
    users.save_all()
    for number in range(20):
        users.session(str(number))
    gc.collect()
    assert "me" not in users._alive and len(users._recent) == 5
    assert users.session("held") is held
    (again := users.session("me")).finish_pending()
    assert (len(again.project.recordings), again.project.tuning.settings.seed) == (6, 1)


@pytest.mark.parametrize(("options", "expires"), [(SHARED, True), ({}, False)])
def test_visitors_projects_expire_only_on_a_shared_server(serve, options, expires):
    users, folders = serve(**options), {}
    for name, days in (("old", 8), ("recent", 6), (OWNER, 800)):
        upload(users.session(name), {"a.wav": wav()})
        users.save_all()
        folders[name] = users.session(name).store.folder
        os.utime(folders[name], (time.time() - days * 86400,) * 2)
    serve(**options).session("newcomer")
    assert [folder.exists() for folder in folders.values()] == [not expires, True, True]


def test_uploads_stop_arriving_once_past_the_limit():
    arrivals = Arrivals()
    assert [arrivals.admit(60, room=100) for _ in range(4)] == [True, True, False, False]
    assert arrivals.close() == 240
    assert arrivals.admit(60, room=100)
    assert arrivals.close() == 0
