"""Where recordings come from: uploads, the CWRU site, and the command line."""

import os
from functools import partial

import streamlit as st

from bearing_core.datasets.download import CWRU_SETS, CWRU_URL, download_cwru
from bearing_core.errors import BearingLensError
from bearing_core.projects.added_files import restored
from bearing_core.recordings.sources import from_path
from bearing_core.session.project import MAIN
from bearing_core.workflows import intake
from pages.views import current, frame
from pages.views.recordings import uploads
from pages.views.text import plain

CWRU = {"fan-end": ("Fan end", 4), "drive-end": ("Drive end", 10)}


def show() -> None:
    files, folder, public = st.columns([10, 11, 8])
    with files:
        more = f"{uploads.FORMATS}. Also ready features, a labels file, a .lens or a project."
        uploads.uploader(MAIN, "Drop recordings here, or choose files", help=more)
    with folder:
        more = "The names of its subfolders become the labels."
        uploads.uploader(MAIN, "Or a whole folder", folder=True, help=more)
    with public:
        chosen = _cwru_buttons()
    if chosen:
        _download(chosen)
    here = current.session()
    given = here.access.given
    present = current.files().files.keys()
    if given and given.id == here.selected.id and given.files.files.keys() - present:
        st.button(
            "Bring back the recordings that the app started on",
            on_click=intake.queue_reload,
            args=(here, "bringing back the recordings", restored, given.files),
        )


def _cwru_buttons() -> str | None:
    access = current.session().access
    shared = access.quota_bytes is not None or access.withheld.truth
    about = (
        "Visitors cannot make this server download files. Whoever runs it can start it on them."
        if shared
        else "Fetched once from the Case Western Reserve University Bearing Data Center."
    )
    with st.container(key="cwru", gap="xsmall"):
        st.markdown(":small[Or real recordings from CWRU]", help=about)
        with st.container(horizontal=True, gap="xsmall"):
            pressed = [
                name
                for name, (title, n_classes) in CWRU.items()
                if st.button(
                    title,
                    icon=":material/download:",
                    help=f"{len(CWRU_SETS[name])} recordings in {n_classes} classes",
                    disabled=shared,
                    width="stretch",
                )
            ]
    return pressed[0] if pressed and not shared else None


def _download(name: str) -> None:
    url = os.environ.get("BEARING_LENS_CWRU_URL", CWRU_URL)
    try:
        with st.spinner("Fetching from CWRU…"), frame.progress() as report:
            paths = download_cwru(name, partial(report, "Downloading"), url)
            sources = [from_path(path, path.name) for path in paths]
    except BearingLensError as error:
        st.error(plain(error), icon=":material/cloud_off:")
    else:
        intake.open_public(current.session(), name, f"CWRU {CWRU[name][0].lower()}", sources)
        st.rerun()
