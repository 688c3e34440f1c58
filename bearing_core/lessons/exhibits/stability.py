"""EFDSE's outlines over a shape, and one of them rebuilt from its harmonics."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from bearing_core.analysis import Analysis
from bearing_core.analysis.colours import colour_slots
from bearing_core.arrays import Floats
from bearing_core.errors import DataError
from bearing_core.figures.style import colour
from bearing_core.lessons import point_sets
from bearing_core.lessons.cluster_tree import tree_panel
from bearing_core.lessons.controls import POINT, Control, Values
from bearing_core.lessons.exhibit import (
    Exhibit,
    ExhibitFrame,
    Handle,
    Panel,
    bounds_around,
    grouped_dots,
    lines,
    readout,
)
from bearing_core.stability import Stability, efdse, pictures_of, repeat_outlines
from bearing_core.stability.fourier import curve_of, series_of

N_REPEATS = 10
MOST_HARMONICS = 15
# Harmonics beyond these add nothing that a pixel could show.
ALL_HARMONICS = 100

HARMONICS = Control(
    "harmonics",
    "Harmonics",
    "How many pairs of turning circles draw each outline.",
    1,
    "integer",
    "K",
    span=(1, MOST_HARMONICS),
)


@lru_cache(maxsize=16)
def _stability(analysis: Analysis) -> Stability:
    return efdse(
        analysis.model,
        analysis.space.X,
        n_repeats=N_REPEATS,
        random_state=analysis.settings.seed,
        harmonics=MOST_HARMONICS,
        refit=analysis.refit,
    )


@lru_cache(maxsize=16)
def _traced(stability: Stability, cluster: int) -> Floats:
    return pictures_of(stability, 0, cluster).full.outline


def _show(values: Values, extras: Sequence[str]) -> ExhibitFrame:
    point_set = point_sets.preset_points(values["shape"], values["seed"], values["stretch"])
    analysis = point_sets.clustered(point_set, point_sets.settings_for(values["algorithm"], values))
    if not analysis.n_clusters:
        raise DataError(analysis.warnings[0])
    stability, slots, harmonics = _stability(analysis), colour_slots(analysis), values["harmonics"]
    beside = []
    if "tree" in extras:
        tree, slots = tree_panel(point_set, analysis, stability)
        beside = [tree]
    row = values["point"] % len(point_set.X)
    marks = grouped_dots(point_set.X, np.append(slots, -1)[analysis.labels], 2.8, opacity=0.7)
    for cluster, slot in enumerate(slots):
        whole, again = repeat_outlines(stability, cluster, harmonics)
        marks += [lines(again, colour(slot), opacity=0.45), lines([whole], colour(slot), width=2.8)]
    overview = Panel(
        analysis.settings.method.title,
        bounds_around(point_set.X, 0.13),
        marks,
        note=f"bold: all points · thin: {N_REPEATS} subsets",
        handles=[Handle("point", "Chosen cluster", point_set.X[row], among=point_set.X)],
        wide=1.3,
    )

    cluster = max(0, int(analysis.labels[row]))
    outline, ink = _traced(stability, cluster), colour(slots[cluster])
    series = series_of(outline, ALL_HARMONICS)
    orders = np.arange(-ALL_HARMONICS, ALL_HARMONICS + 1)
    miss = np.linalg.norm(series[abs(orders) > harmonics]) / np.linalg.norm(series[orders != 0])
    circles = [
        (order, term.real, term.imag)
        for order, term in sorted(zip(orders, series, strict=True), key=lambda pair: abs(pair[0]))
        if abs(order) <= harmonics
    ]
    rebuilt = Panel(
        "The chosen outline",
        bounds_around(outline, 0.15),
        [
            lines([outline], None, fill=ink, opacity=0.16),
            lines([curve_of(series, harmonics)], ink, width=2.8),
        ],
        note="shaded: as traced",
        wide=0.8 if beside else 1,
        parts={"circles": circles},
    )
    verdicts = stability.outline_verdicts
    readouts = point_sets.result_readouts(analysis) | {
        "miss": readout(float(miss), "Outline missed by", "of its radius", ".0%"),
        "anchored": readout(stability.mean, "Stability", stability.outline_reading),
        "stable_share": readout(verdicts.count("holds") / len(verdicts)),
    }
    return ExhibitFrame([[overview, rebuilt, *beside]], readouts, point_sets.idle_controls(values))


EXHIBIT = Exhibit(
    (
        HARMONICS,
        point_sets.SHAPE,
        point_sets.STRETCH,
        point_sets.ALGORITHM,
        *point_sets.TUNING,
        POINT,
    ),
    _show,
    ("tree",),
)
