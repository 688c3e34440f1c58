"""Figures that the user has added to the report. They are kept as drawn, in the project."""

import msgspec

from bearing_core.api.signal.query import BEHIND
from bearing_core.errors import DataError
from bearing_core.projects.report_figures import KEY, MOST_FIGURES, Figure, Image, Title, figures_in
from bearing_core.session.project import Project


class AddedFigure(msgspec.Struct, frozen=True):
    title: Title
    image: Image


def listed_figures(project: Project) -> list[Figure]:
    return figures_in(project.preferences)


def added_figures(project: Project) -> list[AddedFigure]:
    """The added figures with their images. Those whose image is lost are left out."""
    loaded = (each.loaded(project.stored_files) for each in listed_figures(project))
    return [AddedFigure(each.title, each.image) for each in loaded if each.image]


def add_figure(project: Project, added: AddedFigure) -> None:
    figure = Figure(added.title, added.image).stored(project.stored_files)
    figures = [each for each in listed_figures(project) if each != figure]
    if len(figures) >= MOST_FIGURES:
        raise DataError(f"The report holds {MOST_FIGURES} figures. Remove one, below the charts.")
    project.prefer(KEY, msgspec.to_builtins([*figures, figure]), "adding a figure")
    if figure not in listed_figures(project):
        raise DataError(BEHIND)


def remove_figure(project: Project, figure: Figure) -> None:
    kept = [each for each in listed_figures(project) if each != figure]
    project.prefer(KEY, msgspec.to_builtins(kept), "removing a figure")
