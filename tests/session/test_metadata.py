"""Metadata stays as it was shown, and machines are records."""

import os
import time
from dataclasses import replace
from itertools import starmap

import pytest

from bearing_core.analysis import Settings
from bearing_core.bearings import FaultOrders
from bearing_core.projects.added_files import with_files
from bearing_core.projects.folder_watch import FolderWatch
from bearing_core.projects.given_files import Given
from bearing_core.projects.machine_edits import with_machine_changed
from bearing_core.projects.proposals import proposed_edits
from bearing_core.projects.read_choices import with_answer
from bearing_core.projects.store import ProjectStore
from bearing_core.recordings import Layout, ReadOptions, read_paths
from bearing_core.recordings.metadata.machines import by_machine
from bearing_core.recordings.sources import from_bytes
from bearing_core.session.access import Access
from bearing_core.session.project import NEW
from bearing_core.session.session import Session
from bearing_core.workflows import intake
from harness.sessions import upload
from tests.projects.files import added, csv, npy, tone, two_classes, wav, write, zipped

ORDERS, OTHER_ORDERS = FaultOrders(5.4, 3.6, 4.7), FaultOrders(7.1, 4.9, 5.3)


def files(*names):
    return {name: wav(seed=sum(name.encode()), n_samples=4000) for name in names}


def of(loaded, field):
    return {each.name: getattr(each, field) for each in loaded.all_recordings}


def site(days=(1, 2)):
    return files(*(f"site/{name}/2024-05-0{day}.wav" for name in ("fan", "pump") for day in days))


def test_the_last_class_keeps_its_label_after_a_restart(session, restart):
    project = upload(session, files("a/1.wav", "b/1.wav", "c/1.wav"))
    project.update(lambda loaded: loaded.without(["a/1.wav", "b/1.wav"]), "removing")
    assert of(restart(session).project, "label") == {"c/1.wav": "c"}


@pytest.mark.parametrize("folders", [("week1", "week2"), ("north", "south")])
@pytest.mark.parametrize("later", [("a", "b"), ("b",)])
def test_later_folders_join_the_classes_that_there_are(folders, later):
    first = added(files(f"{folders[0]}/a/1.wav", f"{folders[0]}/b/1.wav"))
    both = added(files(*(f"{folders[1]}/{name}/1.wav" for name in later)), first)
    assert list(of(both, "label").values()) == ["a", "b", *later]


def test_a_folder_that_came_alone_is_offered_its_label():
    both = added(files("worn/1.wav"), added(files("fresh/1.wav")))
    assert of(both, "label") == {"fresh/1.wav": None, "worn/1.wav": "worn"}
    assert proposed_edits(both) == {"fresh/1.wav": {"label": "fresh"}}


def test_a_class_keeps_its_spelling():
    first = added(files("Normal/1.wav", "inner/1.wav"))
    both = added(files("normal/2.wav", "normal/3.wav"), first)
    assert set(of(both, "label").values()) == {"Normal", "inner"}


@pytest.mark.parametrize("name", ["{0}_{1}/1.wav", "{0}_{1}rpm/1.wav", "{0}_{1}/{0}_{1}_1.wav"])
def test_accepted_speeds_leave_the_classes(name):
    cases = [(label, rpm) for label in ("B", "IR") for rpm in (800, 1000)]
    loaded = added(files(*(name.format(*case) for case in cases)))
    accepted = loaded.editing(proposed_edits(loaded))
    assert [(each.label, each.rpm) for each in accepted.recordings] == cases
    assert not proposed_edits(accepted)


def test_a_labels_file_overrules_edits_whatever_comes_with_it():
    listed = {"labels.csv": csv(file=["a/1.wav"], label=["a"])}
    edited = added(files("a/1.wav", "b/1.wav")).editing({"a/1.wav": {"label": "x", "rpm": 900}})
    for more in ({}, files("b/2.wav")):
        first = added(listed | more, edited).recordings[0]
        assert (first.label, first.rpm, first.provenance["label"]) == ("a", 900, "labels.csv")


def test_each_weeks_labels_file_speaks_of_that_weeks_files():
    def week(label, seed):
        return {"a.wav": wav(seed=seed), "labels.csv": csv(file=["a.wav"], label=[label])}

    both = added(week("worn", 2), added(week("good", 1)))
    assert of(both, "label") == {"a.wav": "good", "a (2).wav": "worn"}
    assert of(both.read(), "label") == of(both, "label")
    assert len(set(of(both, "id").values())) == 2


def test_a_labels_file_for_new_recordings_never_reaches_an_analysed_namesake():
    later = {"a.wav": wav(seed=2), "labels.csv": csv(file=["a.wav"], label=["worn"], fs=[100])}
    both = with_files(
        added({"a.wav": wav(seed=1)}), starmap(from_bytes, later.items()), held_out=True
    )
    for loaded in (both, both.read()):
        assert [(each.label, each.fs) for each in loaded.all_recordings] == [
            (None, 8000),
            ("worn", 100),
        ]


def test_discarding_edits_takes_back_a_typed_rate_and_keeps_an_answer():
    loaded = added({"a.wav": wav(), "b.npy": npy()})
    [question] = [each for each in loaded.layouts if each.asks]
    answered = with_answer(loaded, question, Layout(fs=4000))
    assert not answered.is_edited
    mistyped = answered.editing({"a.wav": {"fs": 80.0}, "b.npy": {"fs": 40.0}})
    assert of(mistyped.without_edits(), "fs") == {"a.wav": 8000, "b.npy": 4000}


def test_a_date_in_doubt_follows_the_date_that_settles_it():
    first = added(files("03-01-2024.wav", "03-02-2024.wav", "03-03-2024.wav"))
    for settling, month in (("03-13-2024.wav", 3), ("13-03-2024.wav", 1)):
        assert added(files(settling), first).recordings[0].recorded_at.month == month


def test_editing_a_label_keeps_the_pin(project):
    project.tuning.change(Settings(algorithm="fcmfp", parameters={"zeta": 0.3}))
    project.tuning.pin(project.tuning.settled())
    pinned = project.tuning.pinned_settings
    project.edit_metadata({"inner/0.wav": {"label": "outer"}})
    assert project.tuning.pinned.analysis.settings == pinned


def test_a_file_that_lacks_a_channel_costs_no_picked_feature(session):
    def table(seed, *names):
        return csv(**{name: tone(300 * seed, seed) for name in names}, fs=[8000] * 12_000)

    project = upload(session, {f"{seed}.csv": table(seed, "x", "y") for seed in (1, 2)})
    picks = ("time_rms:y", "time_kurtosis:y")
    project.tuning.change(Settings(selection="by-hand", features=picks, n_clusters=2))
    upload(session, {"only.csv": table(3, "x")})
    space = project.tuning.settled().analysis.space
    assert project.tuning.settings.features == picks
    assert [error.file for error in space.table.excluded] == ["only.csv"]


def test_next_weeks_folders_continue_the_machines_and_a_loose_file_is_not_guessed():
    later = files("2024-05-27/fan/a.wav", "2024-05-27/pump/a.wav", "2024-05-28.wav")
    machines = of(added(later, added(site())), "machine")
    assert [machines[name] for name in later] == ["site/fan", "site/pump", None]


@pytest.mark.parametrize(
    ("earlier", "later", "machine"),
    [
        ("fan/{}.wav", "{}.wav", None),
        ("fan_{}.wav", "{}.wav", None),
        ("fan/{}.wav", "fan/{}.wav", "fan"),
        ("fan/{}.wav", "fan_{}.wav", "fan"),
        ("fan_{}.wav", "fan_{}.wav", "fan"),
        ("{}.wav", "{}.wav", "Machine"),
    ],
)
def test_later_files_join_the_only_machine_if_their_names_show_it(earlier, later, machine):
    first = added(files(*map(earlier.format, ("2024-05-01", "2024-05-02"))))
    both = added(files(*map(later.format, ("2024-05-08", "2024-05-09"))), first)
    assert [each.machine for each in both.recordings[2:]] == [machine] * 2
    assert len(by_machine(both.recordings)) == (1 if machine else 3)


def test_a_namesake_elsewhere_is_not_taken_for_the_machine():
    assert of(added(files("hall/fan/a.wav"), added(site())), "machine")["hall/fan/a.wav"] is None


def test_a_later_folder_does_not_join_the_loose_series():
    loose = added(files("2024-05-08.wav", "2024-05-09.wav"))
    both = added(files("fan/2024-05-01.wav", "fan/2024-05-02.wav"), loose)
    assert list(of(both, "machine").values()) == ["Machine", "Machine", "fan", "fan"]


def test_a_machine_keeps_its_bearing_and_class_through_renames_and_hands_them_on(session, restart):
    project = upload(session, site())
    project.edit_metadata({name: {"orders": ORDERS} for name in site() if "fan" in name})
    project.change_machine("site/fan", "the class", machine_class="medium-rigid")
    project.rename_machine("site/fan", "Fan 1")
    session.rename("Another title")
    assert not project.files.edits
    project = upload(restart(session), files("2024-05-27/fan/a.wav"), NEW)
    [new] = project.new_recordings
    assert (new.machine, new.orders) == ("Fan 1", ORDERS)
    assert project.machine("Fan 1").machine_class == "medium-rigid"


def test_merged_machines_keep_their_bearings_and_later_files_follow(session):
    project = upload(session, site())
    orders = {name: ORDERS if "fan" in name else OTHER_ORDERS for name in site()}
    project.edit_metadata({name: {"orders": own} for name, own in orders.items()})
    project.rename_machine("site/fan", "SITE/pump")
    assert of(project, "orders") == orders
    upload(session, site([3]))
    assert set(of(project, "machine").values()) == {"site/pump"}
    project.undo()
    project.undo()
    assert set(of(project, "machine").values()) == {"site/fan", "site/pump"}


def test_a_filter_on_a_machine_follows_its_renaming(session):
    project = upload(session, site())
    project.tuning.change(Settings(only=("machine", "site/fan"), n_clusters=2))
    project.rename_machine("site/fan", "Fan 1")
    table = project.tuning.settled().analysis.space.table
    assert table.metadata["machine"].tolist() == ["Fan 1", "Fan 1"]


def test_a_record_follows_its_recordings_to_a_new_name():
    loaded = with_machine_changed(added(site()), "site/fan", machine_class="large-rigid")
    fan = [name for name in site() if "fan" in name]
    typed = loaded.editing({name: {"machine": "F1"} for name in fan})
    listed = added({"labels.csv": csv(file=fan, machine=["F1"] * 2)}, loaded)
    for each in (typed, listed):
        assert each.machines[each.machine_ids["F1"]].machine_class == "large-rigid"


def test_new_recordings_leave_the_fit_alone_until_they_are_added_to_it(session, project):
    tuning, name = project.tuning, "inner/0 (2).wav"
    upload(session, {"inner/0.wav": wav(seed=50)}, NEW)
    assert project.tuning is tuning
    assert [each.name for each in project.files_in(NEW).recordings] == [name]
    assert len({each.id for each in project.all_recordings}) == len(two_classes()) + 1
    project.update(lambda loaded: loaded.holding_out([name], held_out=False), "adding")
    assert name in project.recordings


def test_clearing_new_recordings_takes_their_labels_file_too(session, project):
    before = project.files.files.keys()
    more = {"z.zip": zipped(files("a.wav")), "labels.csv": csv(file=["a.wav"], rpm=[900])}
    upload(session, more, NEW)
    assert of(project, "rpm")["z.zip/a.wav"] == 900
    assert project.files_in(NEW).files.keys() == more.keys()
    assert project.files.without_part(held_out=True).files.keys() == before


def aged(folder):
    for path in folder.rglob("*"):
        os.utime(path, (time.time() - 60, path.stat().st_mtime - 60))


def looked(session):
    session.selected.watch = FolderWatch(session.selected.watch.folders)
    intake.look_in_folders(session)
    return session.selected


@pytest.fixture
def on_folder(tmp_path):
    def start(**access):
        folder, options = write(tmp_path / "plant", site()), ReadOptions(rpm=900)
        aged(folder)
        given = Given.of(read_paths(folder, options), [folder], options)
        session = Session(ProjectStore(tmp_path / "home"), Access(given=given, **access))
        session.finish_pending()
        return session, folder

    return start


def test_a_project_on_a_folder_notices_new_and_changed_files(on_folder, restart):
    session, folder = on_folder()
    session = restart(session, replace(session.access, given=None))
    project, (first, second, *_) = session.selected, site()
    project.update(lambda loaded: loaded.without([second]), "removing")
    project.tuning.change(tuned := Settings(algorithm="fcmfp", parameters={"zeta": 0.3}))
    before = project.recordings[first]
    write(folder, {first: wav(seed=7), "site/fan/2024-05-09.wav": wav(seed=8)})
    assert len(looked(session).recordings) == 3, "They may still be being written."
    aged(folder)
    now = looked(session).recordings
    new = now["site/fan/2024-05-09.wav"]
    assert (new.machine, new.rpm, second in now) == ("site/fan", 900, False)
    assert (now[first].id, now[first].digest != before.digest) == (before.id, True)
    assert project.tuning.settings == tuned
    present = session.revisions.present
    assert looked(session) and session.revisions.present == present


def test_visitors_reach_no_file_that_is_put_in_the_folder_later(on_folder):
    session, folder = on_folder(owner=False)
    aged(write(folder, files("site/fan/secret.wav")))
    assert len(looked(session).recordings) == 4


def test_a_project_file_names_no_folder(on_folder):
    session, _ = on_folder()
    copy = upload(session, {"copy.lensproject": intake.project_bytes(session.selected)})
    assert (len(copy.recordings), copy.watch.folders) == (4, [])
