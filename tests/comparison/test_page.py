from dataclasses import replace
from functools import partial

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from bearing_core.analysis import Pipeline, Settings
from bearing_core.comparison import result, runs
from bearing_core.comparison.studies import Rerun, Study
from bearing_core.progress import silent
from bearing_core.workflows import intake
from harness.data import ROOT
from harness.sessions import use
from tests.comparison.made_up import CENTRES, table_of, three_states


@pytest.fixture(autouse=True)
def few_runs(one_process, monkeypatch):
    monkeypatch.setattr(st, "page_link", lambda *args, **options: None)  # needs the navigation
    few = partial(result.compare_case, n_runs=6)
    monkeypatch.setattr("pages.views.compare.loaded.compare_case", few)


def visit(algorithms=("fcm", "fn-dbscan"), **state):
    page = AppTest.from_file(ROOT / "pages" / "compare.py", default_timeout=300)
    for name, value in {"algorithms": list(algorithms), **state}.items():
        page.session_state[f"compare-{name}"] = value
    assert not page.run().exception
    assert " nan" not in words_on(page)
    return page


def words_on(page):
    shown = (*page.subheader, *page.markdown, *page.caption, *page.info, *page.code)
    return " ".join(each.value for each in shown).replace("\\", "")


def test_it_shows_the_chosen_case_with_a_quotation_and_remembers_it(session, monkeypatch):
    use(session, three_states())
    words = words_on(visit())
    for part in ("telling 3 states apart", "unseen recording", "not of other machines"):
        assert part in words
    assert "telling healthy from faulty" in words_on(visit(case="Healthy against faulty"))
    monkeypatch.setattr(runs, "_fitted", None)
    assert words_on(visit()) == words


@pytest.mark.parametrize(("case", "count"), [("Every state", 3), ("Healthy against faulty", 2)])
def test_a_result_opens_exactly(session, monkeypatch, case, count):
    use(session, three_states(spread=2))
    page, went = visit(["kmeans", "fcmfp"], case=case), []
    monkeypatch.setattr(st, "switch_page", lambda page: went.append(page) or st.stop())
    button = next(each for each in page.button if each.key.startswith("open-FCMFP"))
    button.click().run()
    intake.finish(session, silent)
    opened = session.project.tuning.settled().analysis
    assert went == ["pages/tune.py"] and len(opened.space.table.classes) == count
    assert button.key == f"open-{opened.settings.method.title}-ARI {opened.agreement.ari:.3f}"


def test_a_study_opens_the_variant_that_is_chosen(session, monkeypatch):
    table = three_states()
    variants = {
        name: result.compare(Pipeline(table), [Settings(n_clusters=count)], n_runs=2)
        for name, count in (("as published", 2), ("retuned", 5))
    }
    monkeypatch.setattr(Study, "rerun", lambda *_, **__: Rerun(table, [], variants))
    monkeypatch.setattr(Study, "recordings", lambda *_: [])
    use(session, table)
    page = visit(subject="Comparison study: simulated rig", **{"variant-two-bearing": "retuned"})
    monkeypatch.setattr(st, "switch_page", lambda page: st.stop())
    next(each for each in page.button if each.label == "Open this set-up on Tune").click().run()
    intake.finish(session, silent)
    assert "retuned" in session.project.title
    assert session.project.tuning.settled().analysis.n_clusters == 5


def test_tuned_settings_are_used_only_on_the_features_they_were_tuned_on(session):
    def clusters(**state):
        return visit(["fcm", "kmeans"], **state).dataframe[0].value["clusters"].to_dict()

    use(session, three_states(), Settings(algorithm="kmeans", n_clusters=5))
    session.project.tuning.settled()
    session.project.tuning.change(Settings(n_clusters=4))
    assert clusters() == {"FCM": 4, "k-means": 5}
    assert clusters(settings="Suggested") == {"FCM": 3, "k-means": 3}
    session.project.tuning.change_features(scaling="none")
    assert clusters() == {"FCM": 4, "k-means": 3}


def test_without_labels_it_compares_by_silhouette_and_stability(session):
    use(session, three_states(), Settings(use_labels=False))
    words = words_on(visit(["kmeans"]))
    assert "mean silhouette" in words and "Would the clusters come again?" in words


def test_partly_labelled_data_with_one_recording_a_class_says_why_none_is_held_out(session):
    recordings = [(label, "a", centre) for label, centre in CENTRES.items()]
    use(session, table_of([*recordings, (None, "a", (0, 6))]))
    assert "none can be held out" in words_on(visit())


def test_all_noise_is_drawn_and_loses(session):
    nothing = Settings(algorithm="dbscan", parameters={"radius": 1e-6, "min_samples": 5})
    use(session, three_states(), nothing)
    assert "DBSCAN worst (0.000)" in words_on(visit(["fcm", "dbscan"]))


def test_a_study_names_the_records_that_it_lacks_and_changes_nothing(session):
    use(session, three_states())
    tuning = session.project.tuning
    words = words_on(visit(subject="Comparison study: CWRU"))
    assert "not loaded: 97, 278–285 and 294–297" in words and "Cmax is not published" in words
    assert session.project.tuning is tuning


def test_the_held_out_cards_stand_beside_the_in_sample_one(session):
    def script():
        from pages.views import current, frame, held_out

        held_out.show(current.project().tuning, frame.settled())

    table = three_states()
    use(session, replace(table, metadata=table.metadata.assign(load=list("aaaabcabc"))))
    page = AppTest.from_function(script, default_timeout=300).run()
    assert [(card.label, card.value) for card in page.metric] == [
        ("These same rows", "100%"),
        ("Unseen recording", "100%"),
        ("Unseen load", "100%"),
    ]
    assert words_on(page).count("0% undecided, 0% wrong") == 2
    assert "With only one load, healthy cannot be held out" in words_on(page)
