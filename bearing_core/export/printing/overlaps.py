"""What can be settled only once the panels have their sizes: equal units, and crowded text."""

from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator
from matplotlib.transforms import Bbox

from bearing_core.export.printing import typography
from bearing_core.export.printing.panels import Subplot
from bearing_core.figures.style import TAG

_LABEL_ROWS = 3
_DIRECTIONS = np.array([(np.sin(turn), np.cos(turn)) for turn in np.arange(12) * np.pi / 6])
_REACHES = (5, 10, 16, 24, 34, 48)


def space_ticks(panel: Subplot) -> bool:
    """Turn names along the x axis that collide, or thin numbers. Returns whether any collided."""
    axis, (low, high) = panel.axes.xaxis, sorted(panel.axes.get_xlim())
    labels = [each for each in axis.get_ticklabels() if low <= each.get_position()[0] <= high]
    boxes = [each.get_window_extent().padded(1.5) for each in labels]

    def collide(step: int) -> bool:
        return any(first.overlaps(second) for first, second in pairwise(boxes[::step]))

    if not collide(1) or panel.x.kind == "date":
        return False
    if panel.x.kind == "category":
        for label in labels:
            label.set(rotation=40, ha="right", rotation_mode="anchor")
    else:
        step = next(step for step in range(2, len(labels) + 1) if not collide(step))
        axis.set_major_locator(FixedLocator([each.get_position()[0] for each in labels[::step]]))
    return True


def equalise_units(panel: Subplot) -> None:
    """Widen one axis until a distance is the same in every direction."""
    axes = panel.axes
    limits = np.array([axes.get_xlim(), axes.get_ylim()])
    halves = axes.bbox.size * (np.ptp(limits, axis=1) / axes.bbox.size).max() / 2
    (left, bottom), (right, top) = limits.mean(axis=1) - halves, limits.mean(axis=1) + halves
    axes.set(xlim=(left, right), ylim=(bottom, top))


def separate_texts(axes: Axes) -> None:
    """Move colliding labels down a line, and clusters' tags to where they hide least."""
    taken: list[Bbox] = []
    texts: list[Any] = list(axes.texts)
    for label in (each for each in texts if each.get_gid() == "label"):
        across, up = label.xyann
        for row in range(_LABEL_ROWS):
            label.xyann = across, up - row * typography.SMALL * typography.LINE_SPACING
            if not (box := _box(label)).count_overlaps(taken):
                taken.append(box)
                if row:  # it now lies over what it labels
                    label.set_bbox({"facecolor": "white", "linewidth": 0, "pad": 0.5})
                break
        else:
            label.set_visible(False)
    cells = [each for each in texts if each.get_gid() == "cell"]
    if any(_box(first).overlaps(_box(second)) for first, second in pairwise(cells)):
        for cell in cells:  # the colour bar still tells their values
            cell.set_visible(False)
    markers = (each.get_offsets() for each in axes.collections if isinstance(each, PathCollection))
    points = axes.transData.transform(np.vstack([np.empty((0, 2)), *map(np.asarray, markers)]))
    tags = [each for each in texts if each.get_gid() == TAG]
    for tag in tags:
        _place_tag(axes, tag, points, taken)


def _box(text: Any) -> Bbox:
    """A text's bounding box, without an annotation's leader."""
    if hasattr(text, "update_positions"):
        text.update_positions(text.figure.canvas.get_renderer())
    return Text.get_window_extent(text)


def _place_tag(axes: Axes, tag: Any, points: np.ndarray, taken: list[Bbox]) -> None:
    """Move a tag to the best free place near its point. At 72 dpi, pixels are points."""
    anchor = axes.transData.transform(tag.xy)
    if not axes.bbox.contains(*anchor):
        return
    half = np.array(_box(tag).size) / 2 + 2

    def box_at(shift: np.ndarray) -> Bbox:
        return Bbox([anchor + shift - half, anchor + shift + half])

    def cost(option: tuple[float, np.ndarray]) -> float:
        reach, box = option[0], box_at(option[1])
        inside = axes.bbox.contains(*box.min) and axes.bbox.contains(*box.max)
        hidden = box.padded(1).count_contains(points)
        return 1e6 * (not inside) + 1e4 * box.count_overlaps(taken) + reach + 12 * hidden**0.5

    options = [(reach, way * (reach + half)) for reach in _REACHES for way in _DIRECTIONS]
    shift = min(options, key=cost)[1]
    tag.xyann = tuple(shift)
    taken.append(box_at(shift))
