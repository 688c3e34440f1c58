"""Taking uploads into a user's projects, within the user's limits, and exporting a project."""

import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

import msgspec

from bearing_core.analysis.saved import SUFFIX, OpenedPipeline
from bearing_core.errors import DataError
from bearing_core.progress import Progress, Report
from bearing_core.projects import project_file, report_figures
from bearing_core.projects.added_files import completed, with_files
from bearing_core.projects.folder_watch import with_news
from bearing_core.projects.own_bearings import OwnBearings
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.projects.records import FilesRecord, ProjectRecord, TuningRecord
from bearing_core.projects.set_records import file_record
from bearing_core.projects.stored_files import DAMAGED, GONE, StoredFile
from bearing_core.recordings import Source
from bearing_core.recordings.sources import clean_name
from bearing_core.session.project import MAIN, NEW, SIGNALS, Project
from bearing_core.session.project_records import record_of
from bearing_core.session.revisions import Tab, acting
from bearing_core.session.session import Session
from bearing_core.words import size_in_words

# Visitors never fill the disk: this much is left for everyone's settings, and for the system.
RESERVE_BYTES = 10**9
PUBLIC = "public-"  # starts the id of a project that holds a public data set
Change = Callable[[RecordingSet, Progress], RecordingSet]


class NoRoomError(DataError):
    """More was loaded than may be held. What was there before is untouched."""


def no_room(n_bytes: int, room: int) -> NoRoomError:
    return NoRoomError(
        f"There is no room for these files: they need at least {size_in_words(n_bytes)}, and "
        f"{size_in_words(room)} is free. Nothing was changed. "
        "Load fewer, or delete a project first."
    )


def receive(
    session: Session, files: Iterable[tuple[str, bytes]], role: str = MAIN, into: str = ""
) -> None:
    """Keep uploads on disk at once, and queue their reading.

    Saved analyses and project files become projects. Recordings join the project with the id
    `into`, by default the selected one, or start a new one if that takes no uploads.
    """
    recordings = []
    for name, content in ((clean_name(name), content) for name, content in files):
        if name.lower().endswith(SUFFIX):
            session.pending.append(partial(open_analysis, session, name, content))
        elif name.lower().endswith(project_file.SUFFIX):
            session.pending.append(partial(_open_project_file, session, name, content))
        else:
            recordings.append((name, content))
    if not recordings:
        return
    with session.lock:
        _make_room(session, sum(len(content) for _, content in recordings))
        with session.store.files.all_or_none():
            stored = [session.store.files.put(*file) for file in recordings]
        project = session.holder(role)
        if meant := [each for each in session.open_projects if each.id == into != project.id]:
            project = session.show(meant[0])
        if role == MAIN and (project.kind != "files" or project.id.startswith(PUBLIC)):
            project = session.start()
        stored = _under_known_names(stored, project.own_files)
        project.arriving = {**project.arriving, role: [*project.arriving.get(role, ()), *stored]}
        session.autosave.soon()
        session.autosave.flush()  # so that a file which is then refused counts as released


def _under_known_names(uploads: Iterable[StoredFile], files: RecordingSet) -> list[StoredFile]:
    """The uploads, where one that mends a stored copy takes that copy's name."""
    absent = {error.file for error in files.skipped if error.cause in (GONE, DAMAGED)}
    names = {file.checksum: name for name, file in files.uploads.items() if name in absent}
    return [replace(each, name=names.get(each.checksum, each.name)) for each in uploads]


def finish(session: Session, report: Report) -> None:
    """Do the queued work, and read the uploads that wait, also from before the server stopped."""
    session.finish_pending(report)
    if waiting := [each for each in session.open_projects if each.arriving]:
        session.pending.extend(partial(_read_arrivals, session, each) for each in waiting)
        session.finish_pending(report)


def look_in_folders(session: Session) -> None:
    """Read what is new in the selected project's folders. Every tab is then behind."""
    project = session.selected
    if not has_work(session) and (news := project.watch.news(project.files)):
        session.pending.append(partial(_read, session, project, partial(with_news, news), "", MAIN))
        with acting(Tab("folder watch")):
            session.finish_pending()


def has_work(session: Session) -> bool:
    return bool(session.pending) or any(each.arriving for each in session.open_projects)


def queue_reload(
    session: Session,
    about: str,
    change: Callable[..., RecordingSet],
    *values: object,
    role: str = MAIN,
) -> None:
    """Queue `change(files, *values, progress)`, which reads the project's files again.

    `about` completes the words “Undo …”.
    """

    def changed(files: RecordingSet, progress: Progress) -> RecordingSet:
        return change(files, *values, progress)

    if session.revisions.may_change():
        session.pending.append(partial(_read, session, session.holder(role), changed, about, role))


def open_public(session: Session, name: str, title: str, sources: Sequence[Source]) -> None:
    """Select the project of a public data set, with all of its files."""
    id = PUBLIC + name

    def work(report: Report) -> None:
        if id not in {each.id for each in session.summaries()}:
            session.start(title, id=id)
        session.select(id, report)
        _read(session, session.selected, partial(completed, sources), "the download", MAIN, report)

    session.pending.append(work)


def open_analysis(session: Session, name: str, content: bytes, report: Report) -> None:
    """A saved analysis as a new project, with those of the last project's files that it names."""
    _make_room(session, len(content))
    before, title = session.project, PurePosixPath(name).name
    with session.store.files.all_or_none():
        files = FilesRecord(analysis=file_record(session.store.files.put(name, content)))
        project = session.adopt(ProjectRecord(title, "analysis", files, TuningRecord()), report)
    assert isinstance(project.tuning.pipeline, OpenedPipeline)
    wanted = {each.digest for each in project.tuning.pipeline.analysis.space.table.origins.values()}
    at_hand = before.own_files
    others = [each.name for each in at_hand.all_recordings if each.digest not in wanted]
    if at_hand.files and len(others) < len(at_hand.all_recordings):
        signals = replace(at_hand.without(others), held_out=frozenset())
        project.sets = {**project.sets, SIGNALS: signals}
        session.autosave.soon()


def project_bytes(project: Project) -> bytes:
    """The project as one file, with its signals."""
    sources = [file for files in project.sets.values() for file in files.files_in_use]
    project.keep_plugin_result()
    result = project.plugin_result.file(project.stored_files) if project.plugin_result else None
    sources += filter(None, [project.analysis_file, result])
    record = report_figures.with_images_loaded(record_of(project), project.stored_files)
    return project_file.pack(record, {file_record(each): each for each in sources})


def _open_project_file(session: Session, name: str, content: bytes, report: Report) -> None:
    store, most = session.store.files, session.access.memory_bytes
    try:
        with store.all_or_none():
            record = project_file.unpack(name, content, store, most, partial(_make_room, session))
            session.adopt(record, report)
    except (msgspec.MsgspecError, KeyError) as error:
        raise project_file.FORMAT.damaged(name, error) from error


def _read_arrivals(session: Session, project: Project, report: Report) -> None:
    def add(role: str, files: RecordingSet, progress: Progress) -> RecordingSet:
        reserved = project.saved_names if role == NEW else ()
        new = project.arriving[role]
        return with_files(files, new, progress, held_out=role == NEW, reserved=reserved)

    def forget(role: str) -> None:
        project.arriving = {other: new for other, new in project.arriving.items() if other != role}
        session.autosave.soon()

    for role in project.arriving:
        try:
            _read(session, project, partial(add, role), "the upload", role, report)
        except Exception:  # Streamlit's interruptions are no `Exception`: the files then wait.
            forget(role)
            raise
        forget(role)


def _read(
    session: Session, project: Project, change: Change, about: str, role: str, report: Report
) -> None:
    """Change a set in a way that reads its files, within the user's memory limit."""
    most = session.access.memory_bytes

    def bounded(old: RecordingSet) -> RecordingSet:
        own = OwnBearings(session.store.folder).all()
        within = old.within(most).knowing({**old.options.bearings, **own})
        new = change(within, partial(report, "Reading files"))
        if new.n_bytes > max(most, old.n_bytes):
            raise no_room(new.n_bytes - old.n_bytes, max(most - old.n_bytes, 0))
        return old if new is within else new.knowing(new.options.bearings, in_use_only=True)

    project.update(bounded, about, role)


def _make_room(session: Session, n_bytes: int) -> None:
    """Raise unless `n_bytes` fit the user's quota. Files that only Undo needs give way."""
    if (quota := session.access.quota_bytes) is None:
        return

    def room() -> int:
        folder = next(each for each in session.store.folder.parents if each.exists())
        free = shutil.disk_usage(folder).free - RESERVE_BYTES
        return max(0, min(quota - session.store.files.n_bytes, free))

    if n_bytes > room():
        session.drop_unused_files()
    if n_bytes > room() and session.autosave.flush():
        only_for_undo = session.store.files.n_bytes - session.store.needed_bytes
        if n_bytes > (most := room() + only_for_undo):
            raise no_room(n_bytes, most)
        for project in session.open_projects:
            project.history.clear()
        session.drop_unused_files()
    if n_bytes > (free := room()):
        raise no_room(n_bytes, free)
