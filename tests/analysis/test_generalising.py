"""What default settings must reach on other bearings, speeds and machines."""

import pandas as pd
import pytest
from click.testing import CliRunner

import bearing_core as bc
from bearing_core.cli import main
from harness import generalising, rigs

FAULTS = ("inner", "outer", "ball")


@pytest.mark.parametrize("trained", [FAULTS, (*FAULTS, "healthy")])
def test_cwru_fault_type_on_unseen_bearings(data, trained):
    assert (
        generalising.score(generalising.METHODS["faults"], rigs.size_folds(rigs.cwru(), *trained))
        >= 0.85
    )


def test_hit_sm_at_an_unseen_speed(data):
    assert (
        generalising.score(generalising.METHODS["states"], rigs.speed_folds(rigs.hit_sm())) >= 0.9
    )


def test_hit_sm_s_fault_lines_without_labels(data):
    assert generalising.unlabelled(rigs.hit_sm(), count_given=True, purpose="faults").ari >= 0.6


@pytest.mark.parametrize(
    ("unknown", "count_given", "least"),
    [((), True, 0.95), ((), False, 0.85), (("rpm",), False, 0.7)],
)
def test_hit_sm_s_states_are_found_at_mixed_speeds(data, unknown, count_given, least):
    recordings = rigs.without(rigs.hit_sm(), *unknown)
    assert generalising.unlabelled(recordings, count_given=count_given).ari >= least


def test_adi_s_bearing_faults_are_found_at_mixed_speeds_and_loads(data):
    recordings = rigs.adi(*rigs.ADI_BEARING_STATES)
    assert generalising.unlabelled(recordings, count_given=True).ari >= 0.6


def test_hit_sm_is_recognised_at_a_speed_in_between(data):
    frame = generalising.applied(rigs.speed_folds(rigs.without(rigs.hit_sm(), "orders"))[1:2])
    assert (frame["state"] == frame["label"]).all()


def test_a_model_from_cwru_diagnoses_hit_sm_and_mfpt(data, tmp_path, one_process):
    def run(*words):
        result = CliRunner().invoke(main, list(map(str, words)))
        assert result.exit_code == 0, result.output

    def labels_file(recordings):
        rows = [(each.name, each.label, each.fs, each.rpm) for each in recordings]
        path = tmp_path / "labels.csv"
        pd.DataFrame(rows, columns=["file", "label", "fs", "rpm"]).to_csv(path, index=False)
        return "--labels", path

    trained = rigs.by_type(rigs.cwru(), *FAULTS, "healthy")
    bc.analyze(trained, bc.Settings(purpose="faults")).save(tmp_path / "analysis.lens")
    for folder, recordings, bearing in (
        ("hit_sm", rigs.hit_sm(), ("--bearing", "6205")),
        ("mfpt", rigs.mfpt(), ("--orders", "4.755,3.245,5.113")),
    ):
        metadata = labels_file(rigs.without(recordings, "label"))
        model = "--model", tmp_path / "analysis.lens"
        run("diagnose", data / folder, *metadata, *bearing, *model, "--out", tmp_path / folder)
        states = pd.read_csv(tmp_path / folder / "recordings.csv", index_col="file")["state"]
        truth = {each.name: each.label for each in rigs.by_type(recordings, *FAULTS, "healthy")}
        # A sound bearing has no lines to be known by, so it may pass for something new.
        wrong = {(truth[file], state) for file, state in states.items() if state != truth[file]}
        assert len(states) == len(truth)
        assert wrong <= {("healthy", "novel")}
