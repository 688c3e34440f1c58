import pytest

from bearing_core.analysis import Settings
from bearing_core.projects.store import ProjectStore
from bearing_core.session.session import Session
from bearing_core.workflows import intake
from harness.sessions import upload
from tests.projects.files import two_classes


@pytest.fixture
def tuned():
    return Settings(n_clusters=2, parameters={"m": 1.4}, healthy="normal")


@pytest.fixture
def project(session, tuned):
    project = upload(session, two_classes())
    project.tuning.change(tuned)
    return project


@pytest.fixture
def restart():
    """The session that a new server would give, from nothing but what is on disk."""

    def restart(session, access=None):
        assert session.autosave.flush()
        again = Session(ProjectStore(session.store.folder), access or session.access)
        intake.finish(again, lambda *step: None)
        return again

    return restart
