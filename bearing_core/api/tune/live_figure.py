"""The live figure: Tune's map and sliders in one HTML file, which needs no server."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from bearing_core.analysis import Analysis
from bearing_core.analysis.colours import colour_slots
from bearing_core.analysis.names import state_names
from bearing_core.api.encoding import packed, shades, to_json
from bearing_core.api.tune import panels
from bearing_core.api.tune.engine_inputs import inputs_of, model_of
from bearing_core.api.tune.picture import picture_of
from bearing_core.api.tune.scene import scene_of
from bearing_core.errors import DataError
from bearing_core.export.atomic_files import writing
from bearing_core.export.bundling import bundled
from bearing_core.export.report import TITLE
from bearing_core.export.templating import template_environment
from bearing_core.session.tuning import Shown
from bearing_core.storage import ASSETS

HOLDS = "It holds features and the names of files and classes, but no signals."
FRAME_HEIGHT = 620
_STYLES = ("live/live.css", "figure/figure.css")


@dataclass(frozen=True)
class LiveFigure:
    """The live figure as a page of HTML. A notebook shows it when it is a cell's last value."""

    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page. It holds features and names, but no signals."""
        with writing(Path(path)) as partial:
            partial.write_bytes(self.html.encode())

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="Live figure" sandbox="allow-scripts" srcdoc="{escape(self.html)}" '
            f'style="width: 100%; height: {FRAME_HEIGHT}px; border: 0"></iframe>'
        )


def live_figure(
    analysis: Analysis, title: str = TITLE, slots: list[int] | None = None
) -> LiveFigure:
    """The live figure of an analysis. `slots` are the clusters' indices in the palette."""
    shown = Shown(analysis, colour_slots(analysis) if slots is None else slots)
    model = model_of(analysis)
    contents = {
        "title": title,
        "scene": scene_of(analysis.space),
        "saved": {
            "draft": False,
            "picture": picture_of(shown),
            "controls": panels.sliders_of(analysis),
            "labelling": {"weight": None},
            "scores": panels.scores_of(analysis) | {"notices": analysis.warnings},
            "model": model,
        },
        "names": _names(shown),
        "stability": _stability(analysis),
        "windows": _windows(analysis),
        "inputs": model and inputs_of(analysis),
        "worker": model and bundled("engine/worker.js"),
    }
    template = template_environment().get_template("live.html")
    return LiveFigure(
        template.render(
            title=title,
            simulated=analysis.space.table.simulated,
            style="\n".join((ASSETS / each).read_text("utf-8") for each in _STYLES),
            contents=json.loads(to_json(contents)),
            script=bundled("figure/figure.js"),
        )
    )


def _names(shown: Shown) -> Mapping[int, str]:
    """The clusters' names by palette slot, without those that are only numbers."""
    named = enumerate(zip(shown.slots, state_names(shown.analysis), strict=True))
    return {slot: name for cluster, (slot, name) in named if name != f"cluster {cluster}"}


def _stability(analysis: Analysis) -> dict[str, Any]:
    try:
        return panels.stability_of(analysis.stability())
    except DataError as error:
        return {"error": str(error)}


def _windows(analysis: Analysis) -> dict[str, Any]:
    """What the tooltip tells of each window."""
    table = analysis.space.table
    codes, files = pd.factorize(table.windows["file"])
    return {
        "files": list(files),
        "fileCodes": packed(codes, "int32"),
        "starts": packed(table.windows["start_s"], "float32"),
        "timed": table.plan is not None,
        "best": shades(analysis.model.closeness(analysis.space.X) if analysis.fuzzy else []),
    }
