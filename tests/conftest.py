import os
import sys

import pytest

from bearing_core.plugins import registry
from bearing_core.projects.store import ProjectStore
from bearing_core.session.session import Session
from harness.data import DATA, unavailable

# Parallel workers take files in order, so none is left with a long one when the others are done.
SLOW_FIRST = ("tests/browser/", "tests/test_docs.py")
MAIN = sys.modules["__main__"]


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.nodeid.startswith(SLOW_FIRST))


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests never touch the user's own cache or projects. Parallel workers share one cache."""
    own = tmp_path_factory.getbasetemp()
    whole_run = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    os.environ["BEARING_LENS_CACHE"] = str(whole_run / "cache")
    os.environ["BEARING_LENS_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def own_plugins():
    with registry.restoring():
        yield


@pytest.fixture(autouse=True)
def own_main_module():
    """Streamlit leaves the last page as `__main__`, which a spawned process would run again."""
    sys.modules["__main__"] = MAIN


@pytest.fixture
def session(tmp_path_factory, monkeypatch):
    """One user's projects, which pages show too."""
    session = Session(ProjectStore(tmp_path_factory.mktemp("projects")))
    monkeypatch.setattr("pages.views.current.session", lambda: session)
    yield session
    session.autosave.flush()


@pytest.fixture(scope="session")
def data():
    """The folder of real recordings."""
    if not (DATA / "cwru").is_dir():
        unavailable("the real recordings are not in ../shared/data")
    return DATA


@pytest.fixture
def one_process(monkeypatch):
    """No work is worth starting workers for, whose imports would only cost processor time."""
    monkeypatch.setattr("bearing_core.jobs.pool.Workers.are_worth", lambda *_: False)


@pytest.fixture
def eager_workers(monkeypatch):
    """Any work is worth starting workers for, and waits until they are ready."""
    monkeypatch.setattr("bearing_core.jobs.pool.WORTH_WORKERS_S", -1)
