"""Analyses and projects keep a plugin's results and name, and open without it."""

import runpy
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import bearing_core as bc
from bearing_core.analysis.diagnosing import Diagnosis
from bearing_core.analysis.explain.summary import summarise
from bearing_core.analysis.saved import OpenedPipeline, from_bytes, to_bytes
from bearing_core.api.downloads import Downloads
from bearing_core.api.tune import actions
from bearing_core.errors import PluginError
from bearing_core.export.report import report_html
from bearing_core.plugins import registry
from bearing_core.projects.store import ProjectStore
from bearing_core.session.session import Session
from bearing_core.session.view import View
from bearing_core.workflows import intake
from harness import plugins


@pytest.mark.parametrize("key", ["mixture", "hdbscan", "ward"])
def test_an_analysis_opens_whole_without_its_plugin(mine, blobs, tmp_path, key):
    analysis = bc.analyze(blobs, bc.Settings(algorithm=key))
    analysis.save(file := tmp_path / "a.lens")
    field = analysis.field()[0]
    with zipfile.ZipFile(file) as archive:
        document = archive.read("analysis.json").decode()
        assert all(name.endswith((".json", ".npy")) for name in archive.namelist())
    assert "mine.py" in document and "sklearn" not in document and str(tmp_path) not in document
    registry.put([])
    opened = bc.load(file)
    assert not registry.registered()
    assert opened.settings == analysis.settings
    assert opened.to_frame().to_csv() == analysis.to_frame().to_csv()
    assert np.allclose(opened.field()[0], field)
    assert np.array_equal(from_bytes(to_bytes(opened)).membership, analysis.membership)
    assert "mine.py, which is not loaded" in summarise(opened)["efdse"]["not_scored"]
    assert "not loaded" in opened.show().html and "mine.py" in report_html(
        opened, [], Diagnosis([]), title="a"
    )
    with pytest.raises(PluginError, match=f"“{key}” of the plugin mine.py"):
        bc.analyze(blobs, opened.settings)
    assert OpenedPipeline(opened).run(opened.settings.untuned("fcm")).n_clusters == 3


def test_new_points_need_the_plugin_to_give_the_same_clusters(mine, blobs):
    analysis = bc.analyze(blobs, bc.Settings(algorithm="mixture", n_clusters=6))
    content, new = to_bytes(analysis), analysis.space.X + 0.05
    assert np.allclose(from_bytes(content).model.membership(new), analysis.model.membership(new))
    edited = plugins.ALGORITHMS.replace("GaussianMixture()", "GaussianMixture(reg_covar=0.5)")
    mine.write_text(edited.replace('"reg_covar": (1e-6', '"tol": (1e-6'))
    bc.load_plugin(mine)
    opened = from_bytes(content)
    assert np.array_equal(opened.labels, analysis.labels)
    assert OpenedPipeline(opened).run(replace(opened.settings)) is opened
    assert replace(opened.settings).parameters == {"tol": 1e-3}
    registry.put([])
    with pytest.raises(PluginError, match="not loaded"):
        from_bytes(content).model.membership(new)


def test_new_recordings_need_the_feature_as_it_was(tmp_path):
    bc.load_plugin(file := plugins.write(tmp_path, plugins.FEATURE))
    recordings = plugins.ramps(count=6)
    content = to_bytes(bc.analyze(recordings[:4]))
    file.write_text(f"# A comment changes nothing.\n{plugins.FEATURE}")
    bc.load_plugin(file)
    placed = from_bytes(content).apply(recordings[4:]).placements
    assert placed[0].cluster != placed[1].cluster
    file.write_text(plugins.FEATURE.replace("** 3", "** 5"))
    bc.load_plugin(file)
    with pytest.raises(PluginError, match="edited since"):
        from_bytes(content).apply(recordings[4:])
    registry.put([])
    with pytest.raises(PluginError, match=r"“ramp” of the plugin mine\.py, which is not loaded"):
        from_bytes(content).apply(recordings[4:])


def restarted(session):
    session.autosave.flush()
    again = Session(ProjectStore(session.store.folder))
    again.finish_pending()
    assert not again.notices
    return again


@pytest.fixture
def tuned(session, tmp_path, ramps_folder):
    """A project that needs a plugin's algorithm and its feature."""
    bc.load_plugin(plugins.write(tmp_path, plugins.ALGORITHMS + plugins.FEATURE))
    files = sorted(ramps_folder.rglob("*.wav"))
    intake.receive(
        session, [(f"{each.parent.name}/{each.name}", each.read_bytes()) for each in files]
    )
    intake.finish(session, lambda *_: None)
    tuning = session.project.tuning
    for value in (0.02, 0.01):
        tuning.change(bc.Settings(algorithm="mixture", parameters={"reg_covar": value}))
        tuning.pin(tuning.settled())
        session.autosave.flush()
    assert len(session.store.files.checksums) == len(files) + 1
    return session


def test_a_project_keeps_its_result_and_settings_without_the_plugin(tuned):
    loaded, before = registry.registered(), tuned.project.tuning
    settings, result = before.settings, before.settled().analysis
    assert [each.name for each in result.plugins] == ["mixture", "ramp"]
    registry.put([])
    session = restarted(tuned)
    project = session.project
    assert actions.frame(project, {})["controls"]["notLoaded"]
    assert np.array_equal(project.tuning.settled().analysis.membership, result.membership)
    assert len(actions.tree(project, {})["cuts"]) == 1
    with pytest.raises(PluginError, match="not loaded"):
        actions.frame(project, {"values": {"n_clusters": 3}})
    session.rename("Renamed")
    session = restarted(session)
    assert (session.project.title, session.project.tuning.settings) == ("Renamed", settings)
    actions.frame(session.project, {"command": "algorithm", "value": "kmeans"})
    session = restarted(session)
    assert [each.name for each in session.project.tuning.settled().analysis.plugins] == ["ramp"]
    actions.frame(session.project, {"command": "algorithm", "value": "mixture"})
    assert np.array_equal(session.project.tuning.settled().analysis.labels, result.labels)
    registry.put(loaded)
    tuning = restarted(session).project.tuning
    assert tuning.settings == settings and tuning.pinned.analysis.settings == result.settings
    assert tuning.settled().analysis.efdse(2).jaccard.min() == 1


def test_a_project_file_carries_the_result(tuned, tmp_path):
    labels = tuned.project.tuning.settled().analysis.labels
    content = intake.project_bytes(tuned.project)
    registry.put([])
    other = Session(ProjectStore(tmp_path / "other"))
    intake.receive(other, [("theirs.lensproject", content)])
    intake.finish(other, lambda *_: None)
    assert np.array_equal(other.project.tuning.settled().analysis.labels, labels)
    assert not registry.registered()
    assert "raise SystemExit" in Downloads(View.of(other.project)).python_script(with_paths=True)


def test_a_project_outlives_an_edit_of_the_sliders(tuned, tmp_path):
    text = plugins.ALGORITHMS.replace('"reg_covar"', '"tol"') + plugins.FEATURE
    tuned.autosave.flush()
    bc.load_plugin(plugins.write(tmp_path, text))
    analysis = restarted(tuned).project.tuning.settled().analysis
    assert analysis.settings.parameters == {"tol": 1e-3}


def test_the_script_loads_the_plugin(tuned, ramps_folder, tmp_path, monkeypatch):
    view = View.of(tuned.project)
    assert str(tmp_path) not in Downloads(view).python_script(with_paths=False)
    script = plugins.write(tmp_path, Downloads(view).python_script(with_paths=True), "analysis.py")
    membership = view.analysis.membership
    registry.put([])
    for each in ramps_folder.iterdir():
        (tmp_path / each.name).symlink_to(each)
    monkeypatch.chdir(tmp_path)
    assert np.array_equal(runpy.run_path(script)["analysis"].membership, membership)
