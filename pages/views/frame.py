"""What every page has: the strip that names the data, progress, and plain errors."""

import html
import logging
import time
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from bearing_core.analysis import Settings
from bearing_core.analysis.pipeline import Data
from bearing_core.errors import BearingLensError
from bearing_core.features import FeatureTable
from bearing_core.figures.captions import Subject, about
from bearing_core.jobs.scheduler import give_way
from bearing_core.progress import Report
from bearing_core.session.access import WithheldError
from bearing_core.session.tuning import Shown
from bearing_core.words import counted
from pages.views import current, figure_saving
from pages.views.bound import key_showing
from pages.views.text import plain

# Work shorter than this shows no bar, which would only flicker.
QUIET_SECONDS = 0.4
# A slow browser draws new tables and charts only in the pauses between updates of the bar.
SECONDS_BETWEEN_UPDATES = 0.7
PLOTLY_CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    # Dragging zooms, and each figure has a camera of ours, so these would only cover the legend.
    "modeBarButtonsToRemove": [
        "zoom",
        "pan",
        "zoomIn",
        "zoomOut",
        "autoScale",
        "select",
        "lasso",
        "toImage",
    ],
}


@contextmanager
def progress() -> Iterator[Report]:
    """A progress bar. Streamlit stops the work at its next report once a widget changes."""
    slot, due = st.empty(), time.monotonic() + QUIET_SECONDS

    def report(stage: str, done: int, total: int) -> None:
        nonlocal due
        # Any look at the state lets Streamlit stop a run whose widgets have changed.
        st.session_state.get("progress")
        give_way()
        if time.monotonic() >= due:
            due = time.monotonic() + SECONDS_BETWEEN_UPDATES
            slot.progress(min(done / max(total, 1), 1.0), f"{plain(stage)}…")

    try:
        yield report
    finally:
        slot.empty()


def settled() -> Shown:
    """The present result, for any page that shows it."""
    with progress() as report:
        return current.project().tuning.settled(report)


def chart(figure: go.Figure, *, of: Subject, **options: Any) -> Any:
    """Show a figure with its button for saving. The saved caption says what it is made `of`."""
    name = about(figure).name
    key = options.get("key", name)
    with st.container(key=f"figure-{key}", gap=None):
        shown = st.plotly_chart(figure, config=PLOTLY_CONFIG, **options)
        figure_saving.camera(lambda: go.Figure(figure), name, of, key)
    return shown


def file_name(stem: str) -> str:
    """A download's name, which says if the data is simulated, as its content has no room to."""
    data = current.project().tuning.pipeline.data
    simulated = data.simulated if isinstance(data, FeatureTable) else data[0].simulated
    return f"simulated-{stem}" if simulated else stem


def data_strip(shown: tuple[str, Data] | None, *, offer_upload: bool) -> None:
    """Name the data in use, or what is `shown` in its place, and say if it is simulated."""
    project = current.project()
    title, data = shown or (project.title, project.tuning.pipeline.data)
    settings = Settings() if shown else project.tuning.settings
    if isinstance(data, FeatureTable):
        simulated, n_classes = data.simulated, len(data.classes)
        counts = [counted(len(data.values), "row"), counted(len(data.features), "feature")]
    else:
        simulated = any(recording.simulated for recording in data)
        n_classes = len({recording.label for recording in data} - {None})
        counts = [counted(len(data), "recording")]
    if not settings.use_labels:
        n_classes = len({label for *_, label in settings.window_labels})
    counts.append(counted(n_classes, "class", "classes") if n_classes else "no labels")
    if settings.only:
        counts.append("only {}: {}".format(*settings.only))
    badge = '<span class="lens-badge">Simulated</span>' if simulated else ""
    words = html.escape(" · ".join(counts))
    st.html(
        f'<div class="lens-strip">{badge}<b>{html.escape(title)}</b> {words}</div>',
        width="content",
    )
    if project.kind == "rig" and offer_upload:
        st.page_link("pages/recordings.py", label="Load your own", icon=":material/upload:")
    st.space("stretch")


def bound(preferences: MutableMapping[str, Any], name: str, default: object) -> dict[str, Any]:
    """A widget's arguments that make it show one preference, and change it."""
    key = key_showing(name.replace(" ", "-"), preferences.get(name, default))
    return {"key": key, "on_change": lambda: preferences.update({name: st.session_state[key]})}


def show_error(error: Exception) -> bool:
    """Show an error that reached the top of a page, with ways out and never as a traceback."""
    if isinstance(error, WithheldError):
        st.info(plain(error), icon=":material/visibility_off:")
        st.page_link("pages/signal.py", label="Work it out on Signal", icon=":material/ssid_chart:")
        return True
    if isinstance(error, BearingLensError):
        st.error(plain(error), icon=":material/error:")
    else:
        logging.getLogger("bearing_lens").error("A page failed", exc_info=error)
        st.error("Something went wrong on this page. Your recordings and settings are kept.")
    project = current.project()
    tuning = project.tuning
    with st.container(horizontal=True):
        if tuning.history:
            st.button("Undo the last change", icon=":material/undo:", on_click=project.undo)
        if tuning.settings != Settings():
            st.button("Reset settings", on_click=tuning.change, args=(Settings(),))
        st.page_link("pages/recordings.py", label="Open Recordings", icon=":material/graphic_eq:")
    return True
