"""A data folder and a project file in their first format, with made-up signals.

Never write them again: they stand for what users already have.
"""

import shutil
from pathlib import Path

import pytest

from bearing_core.bearings import FaultOrders, OtherFrequency
from bearing_core.progress import silent
from bearing_core.projects.store import ProjectStore
from bearing_core.session.cluster_names import cluster_names
from bearing_core.session.project import NEW
from bearing_core.session.session import Session
from bearing_core.workflows import plant
from harness.sessions import upload

FOLDER = Path(__file__).with_name("version-1")


def from_the_folder(tmp_path):
    shutil.unpack_archive(FOLDER / "owner.zip", tmp_path)
    session = Session(ProjectStore(tmp_path))
    session.finish_pending()
    return session.project


def from_the_file(tmp_path):
    content = (FOLDER / "pump.lensproject").read_bytes()
    return upload(Session(ProjectStore(tmp_path)), {"pump.lensproject": content})


@pytest.mark.parametrize("opened", [from_the_folder, from_the_file])
def test_it_opens_whole(opened, tmp_path):
    project = opened(tmp_path)
    recordings, tuning = project.recordings, project.tuning
    assert (project.title, {**project.preferences}) == ("Pump 7", {"resample": "Windows"})
    assert [(name, each.label) for name, each in recordings.items()] == [
        ("set.zip/inner/1.wav", "inner"),
        ("set.zip/normal/0.wav", "normal"),
        ("set.zip/normal/1.wav", "normal"),
        ("volts.csv", "inner"),
    ]
    answered = recordings["volts.csv"]
    assert (answered.fs, answered.rpm, answered.orders) == (8000, 900, FaultOrders(5.4, 3.6, 4.7))
    assert [(each.name, each.unit) for each in answered.channels] == [("y", "g")]
    assert [each.name for each in project.files_in(NEW).recordings] == ["next.wav"]
    assert (tuning.settings.algorithm, tuning.settings.parameters) == ("gk", {"m": 1.7})
    assert tuning.settings.n_clusters == tuning.last_tuned["gk"].n_clusters
    assert tuning.pinned.analysis.settings.algorithm == "fcm"
    assert "worn" in [
        each and each.text for each in cluster_names(tuning, tuning.settled().analysis)
    ]


@pytest.fixture
def several(tmp_path):
    shutil.unpack_archive(FOLDER / "several.zip", tmp_path)
    session = Session(ProjectStore(tmp_path))
    session.finish_pending()
    return session


def chosen(session, title):
    session.select(next(each.id for each in session.summaries() if each.title == title))
    return session.selected


@pytest.mark.parametrize("as_file", [False, True])
def test_machines_and_new_recordings_are_carried_over(several, restart, as_file):
    if as_file:
        upload(several, {"site.lensproject": (FOLDER / "site.lensproject").read_bytes()})
    for project in (several.project, restart(several).project):
        assert len(project.recordings) == 14
        assert {each.name: (each.label, each.machine) for each in project.new_recordings} == {
            "site/pump/2024-03-08.wav": ("pump", "site/pump"),
            "site/fan/2024-03-01 (2).wav": ("again", "site/fan"),
            "bare.npy": (None, None),
        }
        assert project.new_recordings[-1].fs == 8000
        fan, pump = (project.recordings[f"site/{n}/2024-03-01.wav"] for n in ("fan", "pump"))
        assert (fan.label, fan.rpm, fan.orders) == ("fan", 900, FaultOrders(7.1, 4.9, 5.3))
        assert fan.other_frequencies == (OtherFrequency.parse("belt=0.42x"),)
        assert (pump.rpm, pump.conditions.load.value, bool(pump.orders)) == (1480, 80, True)
        names = {each.id: each.name for each in project.all_recordings}
        fan, pump = project.machine("site/fan"), project.machine("site/pump")
        assert [names[id][-9:-4] for id in fan.baselines[0]] == ["03-02", "03-07"]
        assert [names[id] for id in pump.repairs] == ["site/pump/2024-03-07.wav"]
        assert (fan.machine_class, pump.machine_class) == (None, "medium-rigid")


def test_a_class_that_went_by_the_projects_title_stays_with_its_machine(several):
    [trend] = plant.trends_of(chosen(several, "Mixer"), silent)
    assert several.selected.machine(trend.machine).machine_class == "large-flexible"


def test_the_rig_and_a_saved_analysis_keep_their_new_recordings(several):
    analysis = chosen(several, "mixer.lens")
    assert [each.name for each in analysis.new_recordings] == ["2024-03-01 (2).wav"]
    several.select("rig")
    assert [each.name for each in several.project.new_recordings] == ["rig-new.wav"]
    assert several.project.machine("Conveyor").machine_class == "large-rigid"
    names = {each.id: each.name for each in plant.simulated_plant()}
    [repair] = several.project.machine("Feed pump").repairs
    assert names[repair] == "simulated feed pump 2024-05-06"


def test_text_keeps_the_encoding_that_was_guessed_for_it(tmp_path):
    shutil.unpack_archive(FOLDER / "chinese.zip", tmp_path)
    session = Session(ProjectStore(tmp_path))
    session.finish_pending()
    found = [(each.label, each.channel_names) for each in session.project.recordings.values()]
    assert found == [("内圈故障", ("垂直",)), ("外圈", ("channel 1",))]
