import hashlib
import re
from dataclasses import replace

import numpy as np
import pytest

import bearing_core as bc
from bearing_core.analysis.scores import IN_SAMPLE
from bearing_core.clustering import ALGORITHMS
from bearing_core.datasets.simulator import simulate_recording
from bearing_core.diagnosis import verdict_on
from bearing_core.export import plots
from tests.projects.files import added, feature_table, two_classes


@pytest.fixture(scope="module")
def simulated():
    return [
        replace(simulate_recording(faults, seed=seed), name=f"{faults} {seed}")
        for faults in ([], ["outer"])
        for seed in range(3)
    ]


@pytest.fixture
def words(tmp_path):
    def words(analysis, recordings=()):
        bc.write_report(analysis, tmp_path / "report.html", recordings)
        body = (tmp_path / "report.html").read_text(encoding="utf-8").rpartition("<body>")[2]
        return " ".join(re.sub(r"(?s)<script.*?</script>|<.*?>", " ", body).split())

    return words


def test_simulated_data_is_called_so_and_its_fault_is_named(words, simulated):
    text = words(bc.analyze(simulated), simulated)
    assert "These data are simulated" in text and "no files and no checksums" in text
    assert "Faults found in the signals: outer race." in text
    assert IN_SAMPLE in text and f"numpy&nbsp;{np.__version__}" in text


def test_checksums_are_those_of_the_files_and_survive_saving(words, tmp_path):
    files = two_classes()
    recordings = added(files).data
    analysis = bc.analyze(recordings, bc.Settings(use_labels=False))
    analysis.save(tmp_path / "a.lens")
    fresh, opened = words(analysis, recordings), words(bc.load(tmp_path / "a.lens"))
    for text in (fresh, opened):
        assert all(hashlib.sha256(content).hexdigest() in text for content in files.values())
        assert "simulated" not in text and IN_SAMPLE not in text
    assert "No fault signature found" in fresh and "that needs the signals" in opened


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_on_a_ready_table(words, algorithm):
    content = feature_table()
    analysis = bc.analyze(added({"a.csv": content}).data, bc.Settings(algorithm=algorithm))
    text = words(analysis)
    assert f"found {analysis.n_clusters} clusters in 60 rows." in text
    assert hashlib.sha256(content).hexdigest() in text
    assert not re.search(r"\bnan\b| None\b(?! of| used|,|})", text)


@pytest.mark.parametrize(
    "settings",
    [
        bc.Settings(algorithm="fn-dbscan", parameters={"epsilon": 0.999, "nu": 500}),
        bc.Settings(n_clusters=1, features=("rms",)),
    ],
)
def test_a_result_with_no_structure_still_has_a_report(words, settings):
    analysis = bc.analyze(added({"a.csv": feature_table()}).data, settings)
    assert analysis.n_clusters < 2 and "needs two clusters" in words(analysis)


@pytest.mark.parametrize("cluster", [None, 1])
def test_contours_lie_where_the_model_has_their_level(cluster):
    analysis = bc.analyze(added({"a.csv": feature_table()}).data)
    lines = [trace for trace in bc.plot_contours(analysis, cluster).data if trace.mode == "lines"]
    levels = analysis.field(cluster)[1]
    for line, level in zip(lines[3:], levels[3:], strict=True):  # The lowest may not be reached.
        points = np.column_stack([line.x, line.y])
        shares = analysis.model.membership(points[np.isfinite(points).all(axis=1)])
        drawn = shares.max(axis=1) if cluster is None else shares[:, cluster]
        assert np.median(drawn) == pytest.approx(level, abs=0.02)


def test_figures_show_in_a_notebook_and_say_that_they_are_simulated(simulated):
    analysis = bc.analyze(simulated)
    every = bc.plot_contours, bc.plot_features, bc.plot_spectra, bc.plot_stability
    for figure in [*(plot(analysis) for plot in every), bc.plot_envelope(simulated[-1])]:
        assert figure.data and "Simulated data" in figure._repr_html_()


def test_the_verdict_and_its_envelope_are_of_the_chosen_channel(words, monkeypatch):
    def both_ends(seed):
        faults = ["outer"] * (seed > 2)
        near = simulate_recording(faults, seed=seed, seconds=1)
        far = simulate_recording(["inner"], seed=seed, seconds=1, severity=3)
        samples, name = np.vstack([near.samples[0], far.samples[0]]), f"{faults} {seed}"
        made = bc.Recording.from_samples(name, samples, fs=near.fs)
        return replace(made, rpm=near.rpm, orders=near.orders)

    recordings, drawn, draw = [*map(both_ends, range(6))], [], plots.envelope_figure
    assert "inner" in verdict_on(recordings[-1]).fault
    monkeypatch.setattr(plots, "envelope_figure", lambda *of: drawn.append(of[0]) or draw(*of))
    text = words(
        bc.analyze(recordings, bc.Settings(channels=("channel 1",), n_clusters=2)), recordings
    )
    assert "Faults found in the signals: outer race." in text
    assert [(each.fault, each.channel) for each in drawn] == [("outer", 0)]
