"""Whatever the user does, and in whatever order, nothing changes that the step did not name."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from bearing_core.bearings import FaultOrders
from bearing_core.projects.store import ProjectStore
from bearing_core.session.project import MAIN, NEW
from bearing_core.session.session import Session
from bearing_core.workflows import intake
from harness.sessions import upload
from tests.projects.files import csv, wav, zipped

FIELDS = ("name", "digest", "label", "fs", "rpm", "orders", "machine", "point", "run")
FIELDS += ("recorded_at", "tags")
FOLDERS = ["", "normal/", "Normal/", "inner/", "week1/a/", "week2/a/", "week2/b/", "B_800/"]
FOLDERS += ["site/fan/", "site/pump/", "2024-05-27/fan/", "hall/fan/", "inner/run2/"]
FILES = ["1.wav", "2.wav", "mixer.wav", "2024-05-01.wav", "2024-05-13.wav", "fan_2024-06-01.wav"]
CONTENTS = [wav(seed=seed, n_samples=600) for seed in range(4)]
NAMES = st.builds(str.__add__, st.sampled_from(FOLDERS), st.sampled_from(FILES))
EDITS = {
    "label": ["x", "y", None],
    "fs": [4000.0, 9000.0],
    "rpm": [0.0, 900.0, None],
    "orders": [FaultOrders(5.4, 3.6, 4.7), FaultOrders(7.1, 4.9, 5.3), None],
    "point": ["DE"],
}


class Steps(RuleBasedStateMachine):
    """`expected` has each recording's metadata by id, and `earlier` what Undo leads back to."""

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.session = Session(ProjectStore(self.folder))
        self.expected, self.earlier = {}, []

    def teardown(self):
        self.session.autosave.flush()
        shutil.rmtree(self.folder)

    @property
    def project(self):
        return self.session.selected

    def shown(self):
        files = self.project.files
        return {
            each.id: {name: getattr(each, name) for name in FIELDS}
            | {"held_out": files.is_held_out(each.name)}
            for each in files.all_recordings
        }

    def some(self, data):
        by_name = sorted(self.expected, key=lambda id: self.expected[id]["name"])
        return data.draw(st.lists(st.sampled_from(by_name), min_size=1, max_size=4, unique=True))

    def names(self, ids):
        return [self.expected[id]["name"] for id in ids]

    def expect(self, changes, gone=()):
        self.earlier.append(self.expected)
        self.expected = {
            id: self.expected.get(id, {}) | changes.get(id, {})
            for id in self.expected | changes
            if id not in gone
        }

    @initialize(names=st.lists(NAMES, min_size=1, max_size=4, unique=True))
    def start(self, names):
        upload(self.session, dict.fromkeys(names, CONTENTS[0]))
        self.expected = self.shown()

    @rule(
        files=st.dictionaries(NAMES, st.sampled_from(CONTENTS), min_size=1, max_size=4),
        role=st.sampled_from([MAIN, NEW]),
        in_zip=st.booleans(),
    )
    def upload(self, files, role, in_zip):
        role = role if self.project.files.recordings else MAIN
        upload(self.session, {"set.zip": zipped(files)} if in_zip else files, role)
        now = self.shown()
        changes = {id: values for id, values in now.items() if id not in self.expected}
        # A held-out file that is uploaded again, for the fit, joins the fit.
        again = [id for id in self.expected if role == MAIN and not now[id]["held_out"]]
        self.expect(changes | {id: {"held_out": False} for id in again})

    @precondition(lambda self: self.expected)
    @rule(data=st.data(), label=st.sampled_from(["listed", "other"]))
    def upload_labels(self, data, label):
        ids = self.some(data)
        listed = csv(file=self.names(ids), label=[label] * len(ids))
        upload(self.session, {"labels.csv": listed})
        self.expect({id: {"label": label} for id in ids})

    @precondition(lambda self: self.expected)
    @rule(data=st.data())
    def remove(self, data):
        ids = self.some(data)
        self.project.update(lambda files: files.without(self.names(ids)), "removing")
        self.expect({}, gone=ids)

    @precondition(lambda self: self.expected)
    @rule(data=st.data(), field=st.sampled_from(sorted(EDITS)))
    def edit(self, data, field):
        ids, values = self.some(data), {field: data.draw(st.sampled_from(EDITS[field]))}
        self.project.edit_metadata(dict.fromkeys(self.names(ids), values))
        self.expect(dict.fromkeys(ids, values))

    @precondition(lambda self: self.project.files.machine_ids)
    @rule(data=st.data())
    def rename_machine(self, data):
        old = data.draw(st.sampled_from(sorted(self.project.files.machine_ids)))
        new = f"Unit {len(self.earlier)} of {self.session.revisions.present}"
        self.project.rename_machine(old, new)
        own = [id for id, values in self.expected.items() if values["machine"] == old]
        self.expect({id: {"machine": new} for id in own})

    @precondition(lambda self: self.earlier)
    @rule()
    def undo(self):
        self.project.undo()
        self.expected = self.earlier.pop()

    @rule()
    def restart(self):
        assert self.session.autosave.flush()
        self.session, self.earlier = Session(ProjectStore(self.folder)), []
        self.session.finish_pending()

    @rule()
    def export_and_import(self):
        upload(self.session, {"copy.lensproject": intake.project_bytes(self.project)})
        self.earlier = []

    @invariant()
    def nothing_else_has_changed(self):
        assert not self.session.notices
        assert self.shown() == self.expected


TestSteps = Steps.TestCase
TestSteps.settings = settings(
    max_examples=40, stateful_step_count=15, deadline=None, derandomize=True, database=None
)
