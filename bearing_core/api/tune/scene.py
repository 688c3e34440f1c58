"""The part of Tune's map that no slider changes: the points, their classes, and the menus."""

from typing import Any

import numpy as np

from bearing_core.analysis import Space
from bearing_core.analysis.labels.window_labels import LabelledSpace, base_of
from bearing_core.analysis.metadata_groups import UNKNOWN, seconds
from bearing_core.api.encoding import packed, shades
from bearing_core.arrays import Mask, digest_of
from bearing_core.clustering import ALGORITHMS
from bearing_core.errors import SettingError
from bearing_core.figures import style

PALETTE = {
    "colours": style.COLOURS,
    "shapes": style.SHAPES,
    "neutral": style.NEUTRAL,
    "ramp": style.MEMBERSHIP_RAMP,
}


def scene_of(space: Space) -> dict[str, Any]:
    plane, table, selection = space.plane, space.table, space.selection
    timed = table.plan is not None and np.ptp(seconds(table)) > 0
    scaled = " (scaled)" if selection.scaler and selection.loadings is None else ""
    return {
        "id": space.digest,
        "layout": layout_of(space),
        "simulated": table.simulated,
        "points": packed(plane.points, "float32"),
        "bounds": plane.bounds,
        "grid": plane.fade.shape[::-1],
        "fade": shades(plane.fade),
        "axes": [axis.title + scaled for axis in selection.axes] if plane.stress is None else None,
        "offered": [{"name": each.name, "title": each.title} for each in selection.offered[:100]],
        "nOffered": len(selection.offered),
        "classes": table.classes,
        "classCodes": packed(table.class_codes, "int32"),
        "fileCodes": packed(table.file_codes, "int32"),
        "nouns": {"point": table.nouns.point, "group": table.nouns.group},
        "labelled": packed(_marked(space), "uint8"),
        "facts": [*space.groups, *(["time"] if timed else [])],
        "algorithms": [
            {"key": each.key, "title": each.title, "summary": table.nouns(each.summary)}
            for each in ALGORITHMS.values()
        ],
        "palette": PALETTE,
    }


def layout_of(space: Space) -> str:
    """A digest of the windows' features. Unlike the space's, it stays as labels are given."""
    return digest_of(space.X)


def _marked(space: Space) -> Mask:
    """The labelled windows. Where every recording has a label, only those relabelled by hand."""
    if isinstance(space, LabelledSpace) and space.by_hand.all():  # It would set none apart.
        return ~space.by_hand
    if not (base_of(space).table.class_codes >= 0).all():
        return space.table.class_codes >= 0
    return space.by_hand if isinstance(space, LabelledSpace) else np.zeros(len(space.X), bool)


def colouring_of(space: Space, attribute: str) -> dict[str, Any]:
    """Each window's group by a kind of metadata, or its shade by time."""
    if attribute == "time":
        times = seconds(space.table)
        ends = [_duration(times.min()), _duration(times.max())]
        return {"shades": shades((times - times.min()) / (np.ptp(times) or 1)), "ends": ends}
    if attribute not in space.groups:
        raise SettingError(f"These {space.table.nouns.point}s do not differ by {attribute}.")
    groups = space.groups[attribute]
    names = list(groups.cat.categories)
    slots = [-1 if name == UNKNOWN else slot for slot, name in enumerate(names)]
    return {"codes": packed(groups.cat.codes, "int32"), "names": names, "slots": slots}


def _duration(time_s: float) -> str:
    units = ((172_800, 86_400, "days"), (7200, 3600, "h"), (120, 60, "min"), (0, 1, "s"))
    return next(f"{time_s / size:.3g} {unit}" for least, size, unit in units if time_s >= least)
