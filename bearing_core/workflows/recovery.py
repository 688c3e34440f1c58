"""Making projects of the uploads that lie in the data folder, but that no project has."""

from functools import partial
from pathlib import PurePosixPath

from msgspec.structs import replace

from bearing_core.analysis.saved import SUFFIX
from bearing_core.progress import Report
from bearing_core.projects.part_names import numbered
from bearing_core.projects.records import (
    FileRecord,
    FilesRecord,
    ProjectRecord,
    SetRecord,
    TuningRecord,
)
from bearing_core.projects.stored_metadata import basis_of
from bearing_core.recordings import LoadedFiles, ReadOptions
from bearing_core.session.project import MAIN
from bearing_core.session.session import Session

TITLE = "Recovered uploads"


def recover(session: Session) -> None:
    """Queue the recovery. Each saved analysis becomes a project of its own, and so fails alone."""
    lost = session.store.lost_uploads()
    analyses = [file for file in lost if file.name.lower().endswith(SUFFIX)]
    for file in analyses:
        title, files = PurePosixPath(file.name).name, FilesRecord(analysis=file)
        _queue(session, ProjectRecord(title, "analysis", files, TuningRecord()))
    if others := [file for file in lost if file not in analyses]:
        # With no basis, they would be read by the rules of format 1.
        basis = basis_of(LoadedFiles(), ReadOptions())
        files = FilesRecord({MAIN: SetRecord(_named_apart(others), basis=basis)})
        _queue(session, ProjectRecord(TITLE, "files", files, TuningRecord()))


def _queue(session: Session, record: ProjectRecord) -> None:
    session.pending.append(partial(_adopt, session, record))


def _adopt(session: Session, record: ProjectRecord, report: Report) -> None:
    still_lost = {file.checksum for file in session.store.lost_uploads()}  # after a second press
    if record.files.all_files[0].checksum in still_lost:
        session.adopt(record, report)
        session.autosave.flush()


def _named_apart(files: list[FileRecord]) -> list[FileRecord]:
    """The files with equal names numbered, since they may come from several projects."""
    named: dict[str, FileRecord] = {}
    for file in files:
        name = next(each for each in numbered(file.name) if each not in named)
        named[name] = replace(file, name=name)
    return list(named.values())
