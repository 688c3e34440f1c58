"""Saved figures: their sizes and type, their greys, their names, and what they draw."""

import io
import re
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from matplotlib.collections import PathCollection
from PIL import Image

import bearing_core as bc
from bearing_core.analysis import Pipeline, Settings
from bearing_core.comparison import compare, entries_for
from bearing_core.export.figure_files import figure_bytes
from bearing_core.export.figure_style import FigureStyle
from bearing_core.export.printing.colours import Inks, rgba
from bearing_core.export.printing.render import drawn
from bearing_core.figures.style import colour, shape
from tests.comparison.made_up import table_of, three_states

MARKUP = r"_$\beta$ <b>&amp; 50%{x} ζ"


@pytest.fixture(scope="module")
def analysis():
    return Pipeline(three_states()).run(Settings())


def texts(figure, **style):
    drawing = ElementTree.fromstring(figure_bytes(figure, FigureStyle(format="svg", **style)))
    return [each for each in drawing.iter() if each.tag.endswith("}text")]


def words(figure, **style):
    return " ".join("".join(each.itertext()) for each in texts(figure, **style))


@pytest.mark.parametrize(("width", "mm"), [("column", 88), ("page", 180), (480, 127)])
def test_a_pdf_is_as_wide_as_asked_and_needs_no_browser(analysis, tmp_path, monkeypatch, width, mm):
    figure = bc.plot_contours(analysis)
    figure_bytes(go.Figure(), FigureStyle())  # Matplotlib's first look for fonts runs fc-list
    monkeypatch.setattr(subprocess, "Popen", None)
    bc.write_figure(figure, tmp_path / "a.pdf", width=width)
    content = (tmp_path / "a.pdf").read_bytes()
    points = float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", content)[1])
    assert points == pytest.approx(mm / 25.4 * 72)
    assert b"/FontFile2" in content and b"/Type3" not in content


def test_a_size_in_pixels_is_kept(analysis, tmp_path):
    bc.write_figure(bc.plot_contours(analysis), tmp_path / "a.png", width=700, height=450)
    assert Image.open(tmp_path / "a.png").size == pytest.approx((2100, 1350), abs=1)


@pytest.mark.parametrize("plot", [bc.plot_clusters, bc.plot_features])
def test_type_is_readable_in_a_column(analysis, plot):
    styles = [each.get("style") for each in texts(plot(analysis), width="column")]
    assert min(float(re.search(r"([\d.]+)px", each)[1]) for each in styles) >= 7


def test_points_are_where_the_analysis_has_them(analysis):
    axes = drawn(bc.plot_contours(analysis), FigureStyle()).axes[0]
    groups = [np.asarray(each.get_offsets()) for each in axes.findobj(PathCollection)]
    for cluster in range(3):
        own = analysis.space.plane.points[analysis.labels == cluster]
        assert any(np.array_equal(own, each) for each in groups)


def test_a_map_has_one_unit_in_both_directions():
    figure = go.Figure(go.Scatter(x=[0, 10], y=[0, 1])).update_yaxes(scaleanchor="x")
    to_paper = drawn(figure, FigureStyle()).axes[0].transData.transform
    across, up = to_paper((1, 1)) - to_paper((0, 0))
    assert across == pytest.approx(up)


def test_notes_and_ranges_on_a_log_axis_are_logarithms_and_shapes_are_not():
    figure = go.Figure(go.Scatter(x=[1, 2], y=[1, 1000])).update_yaxes(type="log", range=[0, 3])
    figure.add_annotation(x=1, y=2, text="a", showarrow=False).add_hline(100)
    axes = drawn(figure, FigureStyle()).axes[0]
    assert axes.get_ylim() == (1, 1000)
    assert axes.texts[0].xy[1] == axes.lines[-1].get_ydata()[0] == 100


def test_times_keep_their_clock_and_stacked_bars_add_up():
    times = pd.date_range("2026-01-01", periods=2, tz="Asia/Tokyo")
    bars = [go.Bar(x=times, y=[1, 2]), go.Bar(x=times, y=[3, 4])]
    axes = drawn(go.Figure(bars, {"barmode": "stack"}), FigureStyle()).axes[0]
    assert [each.get_y() + each.get_height() for each in axes.patches] == [1, 2, 4, 6]
    assert axes.patches[0].get_center()[0] % 1 == pytest.approx(0)


def test_each_algorithm_has_its_own_runs_in_its_own_row():
    pipeline = Pipeline(three_states(spread=3))
    cases = compare(pipeline, entries_for(Settings(), ["fcm", "dbscan"]), n_runs=5, jobs=1)
    axes = drawn(bc.plot_comparison(cases), FigureStyle()).axes[0]
    rows = [each.get_text() for each in axes.get_yticklabels()]
    dots = {rows[round(each.get_ydata().mean())]: each for each in axes.lines if each.get_alpha()}
    assert dots.keys() == {"FCM", "DBSCAN"}
    for title, line in dots.items():
        assert list(line.get_xdata()) == list(cases[0].scores[title])
    titles = [each.get_title() for each in drawn(bc.plot_clusters(cases), FigureStyle()).axes]
    assert titles[0] == "(a) True classes" and rows[0] in titles[1] and rows[1] in titles[2]


def test_greyscale_has_no_colour(analysis):
    def chroma(greyscale):
        style = FigureStyle(format="png", width=300, greyscale=greyscale)
        picture = Image.open(io.BytesIO(figure_bytes(bc.plot_contours(analysis), style)))
        return np.ptp(np.array(picture.convert("RGB")), axis=2).max()

    assert chroma(False) > 100 and chroma(True) == 0


def test_greys_keep_classes_apart():
    inks = Inks(greyscale=True)
    markers = {(shape(n), inks.marker(rgba(colour(n)), shape(n))) for n in range(21)}
    fills = {str(inks.area(rgba(colour(n)))) for n in range(-1, 12)}
    dashes = {inks.dash(rgba(colour(n)), None, keyed=True) for n in range(6)}
    assert (len(markers), len(fills), len(dashes)) == (21, 13, 6)


def test_names_leave_the_points_and_stay_in_the_legend(analysis):
    figure = bc.plot_contours(analysis.named({0: "worn"}))
    assert [words(figure, names=names).count("worn") for names in (True, False)] == [2, 1]


def test_users_text_stays_text():
    table = table_of([(MARKUP, "a", (0, 0)), ("other", "a", (9, 9))])
    analysis = Pipeline(table).run(Settings())
    assert MARKUP in words(bc.plot_clusters(analysis))
    assert words(bc.plot_contours(analysis)).count(MARKUP) == 2


def test_simulated_data_says_so_even_without_a_caption():
    recording = bc.simulate_rig()[-1]
    shown = words(bc.plot_envelope(recording), caption=False)
    assert shown.count("Simulated data") == 1 and recording.name not in shown
    assert "Simulated" not in words(bc.plot_envelope(replace(recording, simulated=False)))


def test_the_same_figure_gives_the_same_file(analysis):
    figure = bc.plot_contours(analysis)
    assert figure_bytes(figure, FigureStyle()) == figure_bytes(figure, FigureStyle())


@pytest.mark.parametrize(
    ("figure", "name", "options", "refusal"),
    [
        (go.Figure(), "a.eps", {}, r"\.svg, \.pdf or \.png"),
        (go.Figure(), "a.pdf", {"width": "half"}, "column, page"),
        (go.Figure(), "a.pdf", {"width": 3.5}, "100 to 5000 pixels"),
        (go.Figure(go.Pie(values=[1])), "a.pdf", {}, "a pie trace"),
        ("contours", "a.pdf", {}, "plot_ function"),
    ],
)
def test_what_cannot_be_drawn_is_refused(tmp_path, figure, name, options, refusal):
    with pytest.raises(bc.BearingLensError, match=refusal):
        bc.write_figure(figure, tmp_path / name, **options)
    assert not any(tmp_path.iterdir())
