"""A blind lab: the copies that students get, the truth behind them, and revealing it."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import msgspec

from bearing_core.analysis import Pipeline, Settings
from bearing_core.errors import BearingLensError, DataError
from bearing_core.features.extract import Measured
from bearing_core.lab import blind_copies
from bearing_core.lab.open_on_tune import open_with_truth
from bearing_core.lab.register import LabRegister
from bearing_core.progress import Report, silent
from bearing_core.projects.given_files import Given
from bearing_core.projects.home import Home
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.projects.store import ProjectStore
from bearing_core.recordings import Recording
from bearing_core.session.access import EVERYTHING, NOTHING, Access, Withheld
from bearing_core.session.project_records import Opener
from bearing_core.session.revisions import Revisions
from bearing_core.session.rig import rig_files
from bearing_core.session.session import Session
from bearing_core.storage import OWNER

LABS = "labs"
TITLE, TRUTH_TITLE = "Lab recordings", "Lab recordings, with the truth"
# In a student's preferences: what was withheld when their projects last caught up.
_CAUGHT_UP = "withheld"


class BlindLab:
    """A blind lab on the `given` files, or else the rig, with the lecturer's edits at its start.

    `truth` has the lecturer's own recordings by the names of their copies. It never enters a
    student's project.
    """

    def __init__(self, home: Home, given: Given | None) -> None:
        store, access = ProjectStore(home.folder / OWNER), Access(given=given)
        recordings = _signals(_lecturers_files(store, access))
        self.folder = home.folder / LABS / access.first_project
        self._copies, self._register_path = self.folder / "recordings", self.folder / "lab.json"
        register = self._register = LabRegister.load(self._register_path, home.key)
        register.enrol(recordings, home.key)
        self.truth = register.named(recordings)
        register.written = blind_copies.write_copies(self.truth, self._copies, register.written)
        register.save(self._register_path)
        self.given = blind_copies.read_copies(self.truth, self._copies, register.id, TITLE)
        self.truth_id = f"{register.id}-truth"
        self._cache = store.cache(Measured)
        self._pipelines = tuple(
            Pipeline(self.given.files.recordings, self._cache, suggests=each)
            for each in (False, True)
        )
        self._labelled: tuple[dict[str, str], Given, Pipeline] | None = None
        self._lock = threading.RLock()

    @property
    def withheld(self) -> Withheld:
        return self._register.withheld

    def prepare(self) -> None:
        """Compute the map that every student starts on. A page will say any error."""
        with suppress(BearingLensError):
            _ = self._pipelines[not self.withheld.suggestions].space(Settings()).plane

    def withhold(self, withheld: Withheld) -> None:
        """Set what is withheld. Revealing the truth reveals all. Sessions must then `follow`."""
        with self._lock:
            changed = msgspec.structs.replace(
                self._register, withheld=withheld if withheld.truth else NOTHING
            )
            changed.save(self._register_path)
            self._register = changed

    def take_labels(self, recordings: Sequence[Recording]) -> None:
        """Update the truth from the lecturer's recordings, which may be labelled during the lab."""
        now = self._register.named(recordings)
        self.truth = {name: now.get(name, each) for name, each in self.truth.items()}

    @property
    def labels(self) -> dict[str, str]:
        return {name: each.label for name, each in self.truth.items() if each.label}

    def name_of_copy(self, original: str) -> str:
        """A recording's neutral name, or its own if it has no copy."""
        return next((name for name, each in self.truth.items() if each.name == original), original)

    def for_student(self, access: Access, withheld: Withheld | None = None) -> Access:
        """A student's access: only the copies, less what is withheld."""
        withheld = withheld or self.withheld
        blind = replace(
            access,
            given=self.given,
            pipelines=self._pipelines,
            has_rig=False,
            withheld=withheld,
            with_truth=None,
            name_shown=self.name_of_copy,
        )
        return blind if withheld.truth else self.offering_truth(blind)

    def offering_truth(self, access: Access) -> Access:
        """The access with a further project: the copies under their true labels."""
        with self._lock:
            labels = self.labels
            if self._labelled is None or self._labelled[0] != labels:
                path = self.folder / "truth.csv"
                blind_copies.write_list(path, ("file", "label"), labels.items())
                given = blind_copies.read_copies(
                    self.truth, self._copies, self.truth_id, TRUTH_TITLE, path if labels else None
                )
                self._labelled = labels, given, Pipeline(given.files.recordings, self._cache)
            _, given, pipeline = self._labelled
        pipelines = tuple(dict.fromkeys([*access.pipelines, pipeline]))
        return replace(access, with_truth=given, pipelines=pipelines)

    def follow(self, student: Session) -> None:
        """Queue what a reveal changes, which is done before the student is shown anything."""
        student.pending.append(partial(self._catch_up, student))
        student.revisions.advance(for_all=True)

    def welcome(self, student: Session) -> None:
        """Catch up a student who has just been read from disk, and may have missed a reveal."""
        if self.withheld != _caught_up_to(student):
            self.follow(student)

    def _catch_up(self, student: Session, report: Report) -> None:
        """Apply the reveals since the student's last visit. If interrupted, it starts over."""
        before, now = _caught_up_to(student), self.withheld
        if before.suggestions and not now.suggestions and student.has_saved_work:
            student.change_access(self.for_student(student.access, before))
            _keep_clusters(student, report)
        student.change_access(self.for_student(student.access, now))
        if now.truth and not before.truth:
            student.delete(self.truth_id)
        elif before.truth and not now.truth:
            open_with_truth(student, student.lab, report)
        if now != before:
            student.preferences[_CAUGHT_UP] = msgspec.to_builtins(now)


def _caught_up_to(student: Session) -> Withheld:
    saved = student.preferences.get(_CAUGHT_UP)
    return msgspec.convert(saved, Withheld) if saved else EVERYTHING


def _keep_clusters(student: Session, report: Report) -> None:
    """Fix the settings that were left open, which would otherwise jump to the suggested ones."""
    tuning = student.lab.tuning
    with suppress(BearingLensError):
        tuning.change(tuning.pipeline.run(tuning.settings, report).settings, undoable=False)


def _lecturers_files(store: ProjectStore, access: Access) -> RecordingSet:
    if record := store.load(access.first_project):
        return Opener(store, access, Revisions()).open(access.first_project, record, silent).files
    return access.given.files if access.given else rig_files()


def _signals(files: RecordingSet) -> list[Recording]:
    if not isinstance(files.data, list):
        raise DataError(
            "A blind lab needs signals for students to work from, and these files give none. "
            "Start it on recordings, or with no files for the simulated rig."
        )
    return files.data
