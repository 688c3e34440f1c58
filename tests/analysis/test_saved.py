import dataclasses
import io
import json
import zipfile
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator

from bearing_core.analysis import Pipeline, Settings, analyze
from bearing_core.analysis.apply.new_recordings import Applier
from bearing_core.analysis.explain.summary import summarise
from bearing_core.analysis.lens_file import archive, version_2
from bearing_core.analysis.names import WindowNames, state_names
from bearing_core.analysis.saved import OpenedPipeline, from_bytes, load, to_bytes
from bearing_core.analysis.selection import Selection
from bearing_core.bearings import FaultOrders
from bearing_core.clustering import ALGORITHMS, Clusterer
from bearing_core.clustering.optimiser.alternation import Prototypes
from bearing_core.datasets.simulator import simulate_recording, simulate_rig
from bearing_core.diagnosis import NoveltyReference
from bearing_core.errors import DataError, FileError, SettingError
from bearing_core.features import Feature, FeatureTable
from bearing_core.features.table import Origin
from bearing_core.features.windows.plan import WindowPlan
from bearing_core.projection import Plane
from bearing_core.recordings import ReadyTable
from bearing_core.recordings.recording import Channel

RIG = simulate_rig()[:135:3]
VERSION_1 = Path(__file__).with_name("version-1")


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline(RIG)


@pytest.fixture(scope="module")
def analysis(pipeline):
    return pipeline.run(Settings())


def rewritten(content, change):
    """The file with its members changed, and checksums that are right."""
    with zipfile.ZipFile(io.BytesIO(content)) as zipped:
        members = {name: zipped.read(name) for name in zipped.namelist()}
    document = json.loads(members["analysis.json"])
    change(document, members)
    members["analysis.json"] = json.dumps(document)
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, member in members.items():
            zipped.writestr(name, member)
    return stream.getvalue()


def assert_same(opened, saved, where="analysis"):
    """Every field and fitted attribute, however deep, so that a new one cannot be forgotten."""
    advice = f"{where} is not saved. Add it in analysis/lens_file/version_2.py."
    if dataclasses.is_dataclass(saved):
        fields = [each.name for each in dataclasses.fields(saved) if each.init]
        for name in {*fields} - {"whole_table", "suggestion"}:
            assert_same(getattr(opened, name), getattr(saved, name), f"{where}.{name}")
    elif isinstance(saved, BaseEstimator):
        assert_same(vars(opened), vars(saved), where)
    elif isinstance(saved, pd.DataFrame):
        pd.testing.assert_frame_equal(opened, saved, obj=advice)
    elif isinstance(saved, dict):
        for key in saved:
            assert key in opened, f"{key} of {advice}"
            assert_same(opened[key], saved[key], f"{where}.{key}")
    elif isinstance(saved, list | tuple):
        for after, before in zip(opened, saved, strict=True):
            assert_same(after, before, where)
    else:
        assert np.array_equal(opened, saved), advice


@pytest.mark.parametrize(
    ("kind", "struct"),
    [
        (Settings, version_2.Settings),
        (FeatureTable, version_2.Table),
        (Feature, version_2.Feature),
        (WindowPlan, version_2.Plan),
        (Channel, version_2.Channel),
        (Origin, version_2.Origin),
        (FaultOrders, version_2.Orders),
        (Selection, version_2.Selection),
        (Prototypes, version_2.Prototypes),
        (Plane, version_2.Plane),
        (NoveltyReference, version_2.Novelty),
    ],
)
def test_every_field_has_its_place_in_the_file(kind, struct):
    fields = {each.name for each in dataclasses.fields(kind) if each.init}
    assert fields == {*struct.__struct_fields__}, "See analysis/lens_file/version_2.py."


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_opens_to_the_same_result_with_no_refit(
    pipeline, algorithm, tmp_path, monkeypatch
):
    saved = pipeline.run(Settings(algorithm=algorithm, n_clusters=3))
    saved.save(tmp_path / "rig.lens")
    monkeypatch.setattr(Clusterer, "fit", None)
    monkeypatch.delattr("bearing_core.analysis.space.plane_of")
    opened = load(tmp_path / "rig.lens")
    assert opened.settings == saved.settings
    pd.testing.assert_frame_equal(opened.to_frame(), saved.to_frame(), check_exact=True)
    np.testing.assert_array_equal(opened.field()[0], saved.field()[0])
    np.testing.assert_array_equal(opened.novelty.prototypes, saved.novelty.prototypes)
    assert_same(opened, saved)
    assert to_bytes(opened) == (tmp_path / "rig.lens").read_bytes()


@pytest.mark.parametrize(
    "settings",
    [
        Settings(use_labels=False, n_clusters=3),
        Settings(selection="efdse-pair", scaling="none", only=("load", "heavy")),
        Settings(algorithm="gkfp", parameters={"focal_point": (0.1, 0.2), "zeta": 0.1}),
    ],
)
def test_the_summary_is_the_same_whatever_the_settings(pipeline, settings):
    saved = pipeline.run(settings)
    assert summarise(from_bytes(to_bytes(saved))) == summarise(saved)


def test_metadata_names_and_checksums_are_kept():
    times = [datetime(2020, 1, 1, 3), None, datetime(2020, 1, 2, tzinfo=UTC)]
    for count in (2, 3):
        dated = [replace(each, recorded_at=times[n % count]) for n, each in enumerate(RIG[::5])]
        dated[0] = replace(dated[0], name="Pumpe ü/<b>.csv", label=None, tags={})
        saved = analyze([*dated, replace(RIG[1], fs=100.0)]).named({1: "Käfig"}, {0: "Ball"})
        opened = from_bytes(to_bytes(saved))
        before, after = saved.space.table, opened.space.table
        pd.testing.assert_frame_equal(after.metadata, before.metadata)
        pd.testing.assert_frame_equal(after.windows, before.windows)
        assert (opened.names, opened.proposed) == ({1: "Käfig"}, {0: "Ball"})
        assert [each.digest for each in after.origins.values()] == [each.digest for each in dated]
        assert [each.file for each in after.excluded] == [RIG[1].name]


def test_the_names_of_merged_clusters_come_back_when_they_part(pipeline, analysis):
    names = WindowNames()
    for cluster, name in enumerate("abc"):
        names = names.given(analysis.space.table, analysis.labels == cluster, name)
    merged = pipeline.run(Settings(n_clusters=2)).with_window_names(names)
    assert len(merged.names) < 3
    opened = from_bytes(to_bytes(merged))
    assert opened.names == merged.names
    parted = OpenedPipeline(opened).run(analysis.settings)
    assert parted.with_window_names(opened.window_names).names == dict(enumerate("abc"))


def test_names_given_by_number_are_names_of_windows_too(analysis):
    opened = from_bytes(to_bytes(analysis.named({0: "a", 1: "b"})))
    assert opened.window_names.of_clusters(analysis) == {0: "a", 1: "b"}
    renamed = from_bytes(to_bytes(opened.named({1: "c"})))
    assert renamed.window_names.of_clusters(analysis) == renamed.names == {1: "c"}
    old = load(VERSION_1 / "fcm-faults.lens")  # with one window a recording
    assert from_bytes(to_bytes(old)).window_names.of_clusters(old) == old.names != {}


@pytest.mark.parametrize("narrowed", [{"only": ("load", "heavy")}, {"use_labels": False}])
def test_a_filter_can_be_lifted_and_labels_switched_on_after_opening(analysis, narrowed):
    pipeline = Pipeline(analysis.space.table)
    saved = pipeline.run(Settings(n_clusters=2, **narrowed))
    opened = OpenedPipeline(from_bytes(to_bytes(saved)))
    assert_same(opened.analysis, saved)
    pd.testing.assert_frame_equal(opened.run(Settings()).to_frame(), analysis.to_frame())


@pytest.mark.parametrize("path", sorted(VERSION_1.glob("*.lens")), ids=lambda path: path.stem)
def test_a_version_1_file_is_saved_again_as_the_present_version(path):
    old = load(path)
    content = to_bytes(old)
    header = json.loads(zipfile.ZipFile(io.BytesIO(content)).read("analysis.json"))
    assert header["format_version"] == archive.FORMAT.version
    assert_same(from_bytes(content), old)


@pytest.fixture(scope="module", params=["version 1", "present"])
def content(request):
    old = (VERSION_1 / "fcm-states.lens").read_bytes()
    return old if request.param == "version 1" else to_bytes(from_bytes(old))


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("table.plan.length", -4096),
        ("table.plan.length", 0),
        ("table.plan.fs", float("nan")),
        ("table.plan.fs", None),
        ("table.plan.fs", -1.0),
        ("table.plan.top_hz", 0),
        ("table.plan.turns", -1),
        ("table.plan.channels", []),
        ("table.origins.simulated 0-0.rpm", -3000),
        ("table.origins.simulated 0-0.orders.inner", 0),
        ("settings.window_length", -1),
        ("settings.rate", 0),
        ("settings.n_features", -1),
        ("settings.parameters.m", 1),
        ("plane.bounds", [1, 0, 0, 1]),
        ("plane.stress", -1),
        ("novelty.threshold_db", 0),
        ("novelty.window_variance", -1),
    ],
)
def test_an_impossible_value_is_refused(content, place, value):
    def change(document, members):
        *way, last = place.split(".")
        part = document["contents"]
        for step in way:
            part = part[step]
        assert last in part
        part[last] = value

    with pytest.raises(FileError, match="damaged"):
        from_bytes(rewritten(content, change))


def test_no_array_may_hold_nan(content):
    names = [name for name in zipfile.ZipFile(io.BytesIO(content)).namelist() if ".npy" in name]
    for name in names:

        def spoil(_, members, name=name):
            array = np.load(io.BytesIO(members[name])).astype(float)
            array.flat[-1] = np.nan
            np.save(spoilt := io.BytesIO(), array)
            members[name] = spoilt.getvalue()

        with pytest.raises(FileError, match="damaged"):
            from_bytes(rewritten(content, spoil))
    assert len(names) > 15


def test_what_would_be_refused_is_not_written(analysis):
    impossible = replace(analysis, settings=replace(analysis.settings, window_length=-1))
    with pytest.raises(DataError, match=r"would not open again.*window_length"):
        to_bytes(impossible)


def test_a_name_needs_its_cluster(analysis):
    with pytest.raises(SettingError, match="no cluster 3"):
        analysis.named({3: "one too many"})


def test_a_ready_table_is_saved_too():
    values = np.random.default_rng(0).random((30, 2))
    table = FeatureTable.from_ready([ReadyTable("own.csv", ("a", "b"), values, (None,) * 30)])
    saved = analyze(table, Settings(n_clusters=2))
    opened = from_bytes(to_bytes(saved))
    pd.testing.assert_frame_equal(opened.to_frame(), saved.to_frame())
    assert opened.novelty is None


def test_an_opened_analysis_can_be_tuned_further(pipeline, analysis):
    opened = OpenedPipeline(from_bytes(to_bytes(analysis)))
    assert opened.run(analysis.settings) is opened.analysis
    assert opened.run(Settings(algorithm="gk")).space is opened.analysis.space
    for settings in (Settings(algorithm="gk"), Settings(selection="pca")):
        expected = pipeline.run(settings).membership
        np.testing.assert_array_equal(opened.run(settings).membership, expected)


def test_raw_files_are_known_again_by_their_checksums(analysis):
    opened = OpenedPipeline(from_bytes(to_bytes(analysis)))
    renamed = replace(RIG[0], name="moved.wav", fs=None, rpm=None, orders=None)
    impostor = replace(simulate_rig(1)[0], name=RIG[1].name)
    (found,) = opened.recognise([renamed, impostor]).values()
    assert (found.name, found.fs, found.orders) == (RIG[0].name, RIG[0].fs, RIG[0].orders)


def test_damage_anywhere_gives_a_plain_message_or_does_no_harm(analysis):
    content, refused = to_bytes(analysis), 0
    ends = np.r_[0:200:20, len(content) - 1500 : len(content) : 100]
    for place in np.r_[ends, np.linspace(200, len(content) - 1500, 25).astype(int)]:
        damaged = bytearray(content)
        damaged[place] ^= 0x55
        try:
            assert to_bytes(from_bytes(bytes(damaged), "pump.lens")) == content
        except FileError as error:
            refused += error.file == "pump.lens"
    assert refused >= 25


@pytest.mark.parametrize(
    "change",
    [
        lambda document, members: document["contents"].pop("plane"),
        lambda document, members: document["contents"].update(
            X=document["contents"]["plane"]["points"]
        ),
        lambda document, members: document["contents"]["settings"].update(algorithm="other"),
        lambda document, members: document["contents"]["model"].update(predict=1),
        lambda document, members: document["contents"]["settings"].update(
            algorithm="kmeans", parameters={}
        ),
        lambda document, members: document["contents"].update(names={"9": "nothing"}),
        lambda document, members: members.pop("arrays/0.npy"),
    ],
)
def test_parts_that_do_not_fit_are_damage(analysis, change):
    with pytest.raises(FileError, match="damaged"):
        from_bytes(rewritten(to_bytes(analysis), change))


def test_an_array_of_objects_is_not_unpickled(analysis):
    np.save(pickled := io.BytesIO(), np.array([{}], dtype=object))
    content = rewritten(
        to_bytes(analysis), lambda _, members: members.update({"arrays/0.npy": pickled.getvalue()})
    )
    with pytest.raises(FileError, match="damaged") as caught:
        from_bytes(content)
    assert "allow_pickle" in str(caught.value.__cause__)


def test_other_files_are_refused(analysis, tmp_path):
    for content in (b"", b"time,x\n", to_bytes(analysis)[:-1000]):
        with pytest.raises(FileError, match="not a saved analysis"):
            from_bytes(content)
    with pytest.raises(FileError, match=r"absent\.lens: It cannot be opened"):
        load(tmp_path / "absent.lens")


def test_a_newer_file_asks_for_an_upgrade(analysis):
    newer = {
        "format_version": archive.FORMAT.version + 1,
        "written_by": "9.0",
        "contents": ["anything"],
    }
    with pytest.raises(FileError, match=r"newer Bearing Lens \(9.0\).*Upgrade"):
        from_bytes(rewritten(to_bytes(analysis), lambda document, _: document.update(newer)))


def test_the_size_is_limited_before_anything_is_unpacked(analysis):
    padded = rewritten(to_bytes(analysis), lambda _, members: members.update(pad=bytes(10**7)))
    assert len(padded) < 5 * 10**6
    with pytest.raises(FileError, match="limit is 5 MB"):
        from_bytes(padded, most_bytes=5 * 10**6)


def test_a_failed_save_leaves_the_earlier_file(analysis, tmp_path, monkeypatch):
    def full_disk(*arguments, **options):
        raise OSError(28, "No space left on device")

    analysis.save(path := tmp_path / "rig.lens")
    earlier = path.read_bytes()
    monkeypatch.setattr(np.lib.format, "write_array", full_disk)
    with pytest.raises(FileError, match="No space"):
        analysis.save(path)
    monkeypatch.setattr(archive, "MOST_BYTES", 1000)
    with pytest.raises(DataError, match="too large to open again"):
        analysis.save(path)
    assert [*tmp_path.iterdir()] == [path]
    assert path.read_bytes() == earlier


def test_the_version_1_sample_still_opens_and_gives_what_it_gave():
    """Never write this sample again: it stands for the files that users already have."""
    sample = load(VERSION_1 / "named.lens")
    assert (sample.settings.algorithm, sample.space.table.simulated) == ("gkfp", True)
    assert sorted(state_names(sample)) == ["healthy", "worn"]
    placed = Applier(sample).place_table(sample.space.table)
    assert [each.state for each in placed] == ["healthy"] * 3 + ["worn"] * 3
    then = [0.88654, 0.94234, 0.9711, 0.99851, 0.99875, 0.99773]
    assert [each.membership for each in placed] == pytest.approx(then, abs=1e-4)
    X = sample.space.selection.transform(sample.space.table)
    assert sample.model.membership(X) == pytest.approx(sample.membership, abs=1e-4)
    new = [simulate_recording(faults, rpm=3000, seconds=0.1, seed=10) for faults in ([], ["outer"])]
    assert [each.state for each in sample.apply(new).placements] == ["healthy", "worn"]
