"""Uploaders of recordings. What they take is on disk at once, so a click cannot lose it."""

from functools import partial
from typing import Any

from bearing_core.session.project import MAIN
from bearing_core.workflows import intake
from pages.views import current
from pages.views.uploader import show

FORMATS = "MAT, CSV and other text, Excel, WAV, NPY, HDF5, Parquet, TDMS, LVM, UFF, or a zip"


def uploader(role: str, label: str, *, folder: bool = False, help: str | None = None) -> None:
    way, several = ("folder", "directory") if folder else ("files", True)
    _widget(f"{role}_{way}", role, label, accept_multiple_files=several, help=help)


def saved_uploader(label: str, suffix: str) -> None:
    _widget(suffix.strip("."), MAIN, label, type=suffix)


def _widget(place: str, role: str, label: str, **options: Any) -> None:
    take = partial(intake.receive, role=role, into=current.holder(role).id)
    show(place, label, take, **options)
