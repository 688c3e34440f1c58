"""Bearing Lens: navigation and page set-up. Start it with `streamlit run app.py`."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware

from bearing_core.errors import BearingLensError
from bearing_core.jobs.threads import one_thread
from bearing_core.server.lifetime import serving
from bearing_core.server.middleware import Guard
from bearing_core.server.routes import ROUTES
from bearing_core.storage import ASSETS
from bearing_core.workflows.plant import readings_of, title_of
from pages.views import current, export_menu, frame, notices, plugin_notices, project_menu, tab

PAGES = (
    ("recordings", "Recordings", "graphic_eq"),
    ("signal", "Signal", "ssid_chart"),
    ("features", "Features", "checklist"),
    ("tune", "Tune", "tune"),
    ("stability", "Stability", "anchor"),
    ("compare", "Compare", "leaderboard"),
    ("diagnose", "Diagnose", "stethoscope"),
    ("trend", "Trend", "monitoring"),
    ("learn", "Learn", "school"),
)


def main() -> None:
    st.set_page_config("Bearing Lens", str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"), size="large")
    st.html(ASSETS / "app.css")
    pages = [
        st.Page(f"pages/{name}.py", title=title, icon=f":material/{icon}:", default=name == "tune")
        for name, title, icon in PAGES
    ]
    page = st.navigation(pages, position="top")
    uses_project = page.title != "Learn"  # lessons have data and links of their own
    with current.run():
        tab.finish_pending()
        if not tab.watch(follows_links=uses_project):
            return
        notices.show(page.title)
        if uses_project:
            _strip(page.title)
            notices.show_missing_files()
        about_plugins = st.container(key="plugins", gap="xsmall")
        try:
            page.run()
        except BearingLensError as error:
            frame.show_error(error)
        if uses_project:
            with about_plugins:  # Only now is the result known.
                plugin_notices.show(current.project())


def _strip(page: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="strip"):
        project = current.project()
        # The rig has no order in time, so Trend shows other recordings in its place.
        other = page == "Trend" and project.kind == "rig"
        shown = (title_of(project), [*readings_of(project).values()]) if other else None
        frame.data_strip(shown, offer_upload=page != "Recordings")
        if page != "Tune":  # which has the same Undo beside its sliders
            project_menu.undo_button()
        project_menu.menu()
        export_menu.menu()


@asynccontextmanager
async def _lifespan(_: object) -> AsyncIterator[None]:
    with serving(current.users()):
        yield


app = st.App(
    main,
    lifespan=_lifespan,
    routes=ROUTES,
    middleware=[Middleware(Guard, users=current.users)],
    on_script_error=frame.show_error,
)
one_thread()
# The collector would otherwise walk every imported library after each rerun.
gc.freeze()
