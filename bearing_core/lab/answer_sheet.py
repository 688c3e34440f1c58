"""The one file that a student hands in: answers, figures and settings. It has no script."""

from base64 import b64encode
from collections.abc import Iterable
from datetime import datetime
from itertools import groupby
from typing import Any

import plotly.graph_objects as go

from bearing_core.api.signal.report_figures import added_figures
from bearing_core.errors import BearingLensError
from bearing_core.export import plots
from bearing_core.export.figure_files import figure_bytes
from bearing_core.export.figure_style import FigureStyle
from bearing_core.export.report import MOST_CLUSTERS_LISTED, settings_in_words
from bearing_core.export.script import settings_source
from bearing_core.export.tables import clusters_table
from bearing_core.export.templating import template_environment
from bearing_core.figures.style import colour
from bearing_core.lab.student_work import task_outcomes
from bearing_core.lessons.lesson import Lesson
from bearing_core.session.cluster_names import named
from bearing_core.session.project import Project


def sheet_html(project: Project, lessons: Iterable[Lesson]) -> str:
    """The answer sheet. Settings that give no clusters cost it its map, and never its answers."""
    tasks = task_outcomes(project.progress, lessons)
    try:
        result, problem = _result(project), ""
    except BearingLensError as error:
        result, problem = None, str(error)
    template = template_environment().get_template("answer_sheet.html")
    return template.render(
        name=project.progress.name,
        title=project.title,
        now=f"{datetime.now():%Y-%m-%d %H:%M}",
        simulated=any(each.simulated for each in project.recordings.values()),
        tasks=tasks,
        lessons=[(title, [*own]) for title, own in groupby(tasks, lambda task: task.lesson)],
        result=result,
        problem=problem,
        pictures=added_figures(project),
        source=settings_source((result["analysis"] if result else project.tuning).settings),
    )


def _result(project: Project) -> dict[str, Any]:
    tuning = project.tuning
    shown = tuning.result_of(tuning.settings)
    analysis = named(tuning, shown.analysis)
    figures = plots.figures_of(analysis, shown.slots, ("contours", "spectra"))
    return {
        "analysis": analysis,
        "clusters": clusters_table(analysis).head(MOST_CLUSTERS_LISTED).to_dict("records"),
        "colours": [colour(slot) for slot in shown.slots],
        "figures": {name: _data_url(each) for name, each in figures.items()},
        "settings": settings_in_words(analysis),
    }


def _data_url(figure: go.Figure) -> str:
    content = figure_bytes(figure, FigureStyle(format="svg", caption=False))
    return f"data:image/svg+xml;base64,{b64encode(content).decode()}"
