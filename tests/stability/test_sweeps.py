from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import silhouette_score

import bearing_core as bc
from bearing_core.analysis import Pipeline, Settings, analyze
from bearing_core.analysis.sweeps.plane_check import hidden_by_plane, mixed_by_plane
from bearing_core.analysis.sweeps.stability import Sweeps
from bearing_core.analysis.sweeps.stability_results import Ranking, SweepPoint
from bearing_core.figures.stability_pictures import outlines_figure
from bearing_core.figures.stability_sweeps import ranking_figure, sweep_figure
from bearing_core.jobs.cache import MemoryCache
from bearing_core.stability import efdse, pictures_of, redrawn
from harness.data import DRIVE_END, FAN_END
from tests.stability.tables import table_of, three_blobs

pytestmark = pytest.mark.usefixtures("one_process")

PLAIN = Settings(selection="all", scaling="linear")
BLOBS = Pipeline(three_blobs())
MEMORY = MemoryCache(1000)


def sweeps_of(algorithm="fcm", **changes):
    return Sweeps(BLOBS.run(replace(PLAIN, algorithm=algorithm, **changes)), memory=MEMORY)


def test_the_true_number_of_clusters_is_the_most_stable():
    sweep = sweeps_of().against_count()
    scores = sweep.to_frame()["anchored"]
    assert (sweep.values, sweep.present) == (tuple(range(2, 11)), 3)
    assert scores[3] > scores[4:].max() + 0.05
    assert f"c = 3, as on Tune, and it scores {scores[3]:.2f}" in sweep.reading


@pytest.mark.parametrize(
    ("algorithm", "name"), [("gk", "m"), ("fcmfp", "zeta"), ("fn-dbscan", "epsilon")]
)
def test_a_point_of_a_sweep_is_what_its_settings_give(monkeypatch, algorithm, name):
    monkeypatch.setattr("bearing_core.analysis.sweeps.stability.STEPS", 3)
    sweeps = sweeps_of(algorithm)
    sweep = sweeps.against_parameter()
    assert sweep.present == sweeps.analysis.settings.given[name]
    assert [point.settings.given[name] for point in sweep.points] == list(sweep.values)
    point = next(t for t in sweep.points if t.scores and t.settings != sweeps.analysis.settings)
    assert analyze(three_blobs(), point.settings).stability().mean == point.scores.mean
    assert {len(trace.x) for trace in sweep_figure(sweep).data} == {len(sweep.points)}


def test_an_algorithm_that_is_not_told_c_shows_only_counts_that_it_reaches():
    sweep = sweeps_of("dbscan").against_count()
    assert 3 in sweep.values and len(sweep.values) < 9
    assert [BLOBS.run(point.settings).n_clusters for point in sweep.points] == list(sweep.values)


def test_volumes_set_for_one_c_do_not_break_the_sweep_over_c():
    table = three_blobs(12)
    settings = replace(PLAIN, algorithm="gk", n_clusters=3, parameters={"volumes": (1, 2, 1)})
    sweep = Sweeps(analyze(table, settings)).against_count()
    assert set(sweep.values) == {2, 3, 4, 5, 6, *sweep.levels}


def test_the_ranking_has_every_algorithm_beside_independent_indices():
    sweeps = sweeps_of()
    table, X = sweeps.ranking().to_frame(), sweeps.analysis.space.X
    assert len(table) == 8 and table["anchored"].is_monotonic_decreasing
    labels = sweeps.analysis.labels
    squares = sum(len(X[labels == k]) * X[labels == k].var(axis=0).sum() for k in range(3))
    assert table.loc["FCM", "within_sum_of_squares"] == pytest.approx(squares)
    assert table.loc["FCM", "silhouette"] == pytest.approx(silhouette_score(X, labels), abs=1e-5)


@pytest.mark.parametrize(("radius", "count"), [(1e-9, 0), (10.0, 1)])
def test_one_cluster_or_none_is_ranked_last(radius, count):
    ranking = sweeps_of("dbscan", parameters={"radius": radius}).ranking()
    assert (ranking.points[-1].settings.algorithm, ranking.points[-1].count) == ("dbscan", count)
    assert "nan" not in ranking.reading + str(ranking_figure(ranking).data[0].text)
    assert Ranking.of(ranking.points[-1:]).reading.startswith("No algorithm")


def test_abandoned_work_goes_on_from_where_it_stopped():
    sweeps, stages = Sweeps(analyze(three_blobs(12), replace(PLAIN, algorithm="kmeans"))), set()

    def stop_at_five(stage, done, total):
        if stage == "Scoring c = 5":
            raise InterruptedError

    with pytest.raises(InterruptedError):
        sweeps.against_count(stop_at_five)
    sweep = sweeps.against_count(lambda stage, done, total: stages.add(stage))
    assert stages == {f"Scoring c = {count}" for count in sweep.values if count >= 5}
    assert sweeps.against_parameter() is None


def test_visitors_who_ask_at_once_share_the_work(monkeypatch):
    scored, score = [], SweepPoint.of
    monkeypatch.setattr(SweepPoint, "of", lambda *given: scored.append(given[0]) or score(*given))
    analysis = analyze(three_blobs(12), replace(PLAIN, algorithm="kmeans"))
    sweeps = Sweeps(analysis)
    with ThreadPoolExecutor(3) as visitors:
        found = list(visitors.map(lambda _: sweeps.against_count().values, range(3)))
    assert found == [found[0]] * 3 and found[0][:5] == (2, 3, 4, 5, 6)
    others = [count for count in found[0] if count != 3]
    assert sorted(each.n_clusters for each in scored if each is not analysis) == others


def test_one_recording_a_class_is_too_few(data):
    analysis = analyze(bc.read([data / "cwru" / f"{n}.mat" for n in (97, 278, 282, 294)]))
    result, sweep = analysis.stability(), Sweeps(analysis).against_count()
    assert set(result.verdicts) == {"unconfirmed"} and result.jaccard.min() > 0.95
    assert "too few" in result.summary
    assert sweep.to_frame()["anchored"].idxmax() <= 4


def test_copies_of_a_file_are_no_evidence_and_the_order_of_files_is_none_either(data):
    recordings = bc.read(FAN_END[:7])
    copies = [replace(recordings[1], name=f"copy {n}") for n in range(8)]
    result = analyze(copies, Settings(n_clusters=14)).stability()
    assert "stable" not in result.verdicts and result.mean < 0.8
    forward, backward = (analyze(recordings[::way]).stability() for way in (1, -1))
    np.testing.assert_allclose(forward.jaccard, backward.jaccard)
    np.testing.assert_allclose(forward.anchored, backward.anchored, atol=1e-3)


def test_one_memory_keeps_data_and_resampling_apart():
    memory, means = MemoryCache(100), set()
    for n, by_recording in ((30, False), (30, True), (33, False)):
        analysis = analyze(three_blobs(n, n_files=3), PLAIN)
        found = Sweeps(analysis, by_recording, memory).sensitivity().by_image_size[192].mean
        assert found == analysis.stability(by_recording=by_recording).mean
        means.add(found)
    assert len(means) == 3


def test_redrawing_equals_scoring_afresh_on_that_image():
    analysis, image = sweeps_of(n_clusters=5).analysis, {"image_size": 96, "clip": 0.16}
    points = analysis.space.plane.points
    afresh = efdse(
        analysis.model, analysis.space.X, embedding=points, refit=analysis.refit, **image
    )
    again = redrawn(analysis.stability(), points, **image)
    assert np.array_equal(again.anchored_repeats, afresh.anchored_repeats)
    assert not np.array_equal(again.anchored, analysis.stability().anchored)


def test_the_harmonics_slider_runs_from_an_ellipse_to_the_scored_outlines():
    result = sweeps_of().analysis.stability()
    steps = outlines_figure(pictures_of(result, 2, 1), 0).layout.sliders[0].steps
    assert [step.label for step in steps] == [str(k) for k in range(1, 16)]
    x, y = (np.array(steps[0].args[0][axis][0]) for axis in "xy")
    conic = np.column_stack([x * x, x * y, y * y, x, y, np.ones_like(x)])
    assert np.linalg.svd(conic, compute_uv=False)[-1] < 1e-5
    assert f"{result.anchored_repeats[2, 1]:.2f}" in str(steps[-1].args[1])


def test_it_is_said_when_the_plane_hides_the_clusters():
    """Two thin sheets, one above the other, fall on each other in the plane."""
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.uniform(0, 10, (1200, 2)), np.repeat([0, 1.0], 600)])
    apart = {"radius": 0.95, "min_samples": 3}
    sheets = analyze(
        table_of(X), replace(PLAIN, scaling="none", algorithm="dbscan", parameters=apart)
    )
    assert mixed_by_plane(sheets).tolist() == [0, 1]
    assert "mixes clusters 0 and 1" in hidden_by_plane(sheets, sheets.stability())[0]
    blobs = sweeps_of().analysis
    assert hidden_by_plane(blobs, blobs.stability()) == []


@pytest.mark.parametrize("files", [FAN_END, DRIVE_END], ids=["fan end", "drive end"])
def test_on_real_data_scores_follow_jaccard_and_barely_feel_the_image(data, files):
    sweeps = Sweeps(analyze(bc.read(files)), by_recording=False)
    sweep, sensitivity = sweeps.against_count(), sweeps.sensitivity()
    for table in (sweep.to_frame(), sweep.cluster_scores):
        assert spearmanr(table["anchored"], table["jaccard"]).statistic > 0.7
    assert sweep.jaccard_reading.startswith("The outline score follows Jaccard")
    assert sensitivity.shift(sensitivity.by_image_size) < 0.05
    assert sensitivity.shift(sensitivity.by_clip) < 0.05
    assert sensitivity.reading.endswith("No verdict changes.")
