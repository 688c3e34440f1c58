"""The one file that a student hands in: answers, figures and settings. It has no script."""

from base64 import b64encode
from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import groupby
from typing import Any

import plotly.graph_objects as go

from bearing_core.api.signal.report_figures import added_figures
from bearing_core.errors import BearingLensError, DataError
from bearing_core.export import plots
from bearing_core.export.figure_files import figure_bytes
from bearing_core.export.figure_style import FigureStyle
from bearing_core.export.report import MOST_CLUSTERS_LISTED, WIDTH, settings_in_words
from bearing_core.export.script import settings_source
from bearing_core.export.tables import clusters_table
from bearing_core.export.templating import template_environment
from bearing_core.figures.style import colour
from bearing_core.lab.student_work import task_records
from bearing_core.lessons.lesson import Lesson
from bearing_core.session.cluster_names import named
from bearing_core.session.project import Project


def sheet_html(project: Project, lessons: Iterable[Lesson]) -> str:
    """Settings that give no clusters cost the sheet its map, and never its answers."""
    tasks = task_records(project.progress, lessons)
    try:
        result, problem = _result(project), ""
    except BearingLensError as error:
        result, problem = None, str(error)
    simulated = any(each.simulated for each in project.recordings.values())
    return (
        template_environment()
        .get_template("sheet.html", globals={"width": WIDTH})
        .render(
            name=project.progress.name,
            title=project.title,
            now=f"{datetime.now():%Y-%m-%d %H:%M}",
            table={"simulated": simulated},
            tasks=tasks,
            lessons=[(title, [*own]) for title, own in groupby(tasks, lambda task: task.lesson)],
            result=result,
            problem=problem,
            pictures=added_figures(project),
            source=settings_source(project.tuning.settings),
        )
    )


def _result(project: Project) -> dict[str, Any]:
    tuning = project.tuning
    shown = tuning.result_of(tuning.settings)
    analysis, slots = named(tuning, shown.analysis), shown.slots
    return {
        "analysis": analysis,
        "clusters": clusters_table(analysis).head(MOST_CLUSTERS_LISTED).to_dict("records"),
        "colours": [colour(slot) for slot in slots],
        "contours": _image(lambda: plots.plot_contours(analysis, slots=slots)),
        "spectra": _image(lambda: plots.plot_spectra(analysis, slots=slots)),
        "settings": settings_in_words(analysis),
        "source": settings_source(analysis.settings),
    }


def _image(plot: Callable[[], go.Figure]) -> str | None:
    """As a data URL. None for a figure that this analysis cannot have."""
    try:
        content = figure_bytes(plot(), FigureStyle(format="svg", caption=False))
    except DataError:
        return None
    return f"data:image/svg+xml;base64,{b64encode(content).decode()}"
