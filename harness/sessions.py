"""Putting data in use without a browser."""

from bearing_core.analysis import Settings
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.session.project import MAIN, Project
from bearing_core.workflows import intake


def use(session, data, settings=None, title="Test"):
    """Select a project of recordings or a table that have no files."""
    sets = {MAIN: RecordingSet.of(data)}
    id = f"test-{session.revisions.present}"
    project = Project(id, title, "files", sets, session.revisions, session.opener)
    project.tuning.settings = settings or Settings()
    return session.show(project)


def upload(session, files, role=MAIN):
    """Upload contents by name, and read them. Returns the selected project."""
    intake.receive(session, files.items(), role)
    intake.finish(session, lambda *step: None)
    return session.selected
