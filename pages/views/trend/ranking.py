"""The machines, the most urgent first."""

from collections.abc import Sequence
from urllib.parse import quote

import streamlit as st

from bearing_core.export.spreadsheets import csv_bytes
from bearing_core.export.trend_report import (
    change_words,
    headline,
    machines_table,
    plant_report,
    readings_table,
)
from bearing_core.figures.status import sparkline
from bearing_core.session.project import Project
from bearing_core.trend import Trend
from bearing_core.workflows.plant import title_of
from pages.views.text import plain
from pages.views.trend import rows

_HEADINGS = "Machine", "Status", "Since", "Reason", "Latest change", "Over time"


def show(project: Project, trends: Sequence[Trend]) -> Trend:
    """Show the ranking, and return the machine that is open."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(plain(headline(trends)), anchor=False, width="content")
        st.space("stretch")
        _downloads(project, trends)
    if len(trends) == 1:
        return trends[0]
    machines = [each.machine for each in trends]
    # The address holds the open machine, so it survives a reload and a change of rank.
    named = st.query_params.get("machine")
    opened = machines.index(named) if named in machines else 0

    def open_machine(place: int) -> None:
        st.query_params["machine"] = machines[place]

    rows.show_rows(
        "machines", _HEADINGS, len(trends), lambda n: _row(trends[n]), open_machine, opened
    )
    return trends[opened]


def _row(trend: Trend) -> rows.TableRow:
    chart = f"data:image/svg+xml,{quote(sparkline(trend, 150, 32))}"
    cells = [
        rows.status_cell(trend.status),
        rows.text_cell(trend.when(trend.status_since) if trend.has_past else ""),
        rows.text_cell(trend.reason),
        rows.text_cell(change_words(trend)),
        f'<img src="{chart}" alt="">',
    ]
    return rows.TableRow(trend.machine, trend.machine, cells)


def _downloads(project: Project, trends: Sequence[Trend]) -> None:
    simulated = any(each.simulated for trend in trends for each in trend.history.recordings)
    title = title_of(project)
    for label, name, make in (
        ("Report", "machines.html", lambda: plant_report(trends, title).encode()),
        ("machines.csv", "machines.csv", lambda: csv_bytes(machines_table(trends))),
        ("trend.csv", "trend.csv", lambda: csv_bytes(readings_table(trends))),
    ):
        st.download_button(
            label,
            make,
            f"simulated-{name}" if simulated else name,
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
