"""Simulated windows as points: how scaling and selection decide what clustering can see."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.spatial import ConvexHull

from bearing_core.analysis import scores
from bearing_core.arrays import Floats, Ints
from bearing_core.bearings import Fault
from bearing_core.clustering import FCM
from bearing_core.datasets.simulator import CHANNELS, FS, simulate_recording
from bearing_core.features import FeatureTable, LogScaler, SeparationSelector, extract_features
from bearing_core.figures.style import colour
from bearing_core.lessons.charts import spectrum_panel, waveform_panel
from bearing_core.lessons.controls import POINT, Control, Values
from bearing_core.lessons.exhibit import (
    INK,
    Exhibit,
    ExhibitFrame,
    Handle,
    Panel,
    bounds_around,
    grouped_dots,
    lines,
    readout,
)
from bearing_core.projection import plane_points

STATES: dict[str, tuple[tuple[Fault, ...], float]] = {
    "healthy": ((), 1.0),
    "slight outer": (("outer",), 0.5),
    "slight inner": (("inner",), 0.5),
    "severe ball": (("ball",), 10.0),
}
WINDOWS_A_STATE, WINDOW_SECONDS, RPM, SCATTER = 30, 0.1, 900, 0.15
CHANNEL = CHANNELS[0].name
PAIR = (f"time_rms:{CHANNEL}", f"time_kurtosis:{CHANNEL}")
MOST_BANDS_MARKED = 12

CONTROLS = (
    Control(
        "scaling",
        "Scale",
        "Whether the logarithm is taken before features are scaled from 0 to 1.",
        "linear",
        "choice",
        options={"linear": "Linear", "log": "Logarithm"},
    ),
    Control(
        "choice",
        "Features",
        "Two classic features, or those that best separate the states.",
        "pair",
        "choice",
        options={"pair": "rms, kurtosis", "best": "Best first"},
    ),
    Control(
        "n_features", "Features kept", "How many, the best first.", 12, "integer", span=(2, 817)
    ),
    POINT,
)


class Scaled(NamedTuple):
    """The scaled features.

    `columns` gives the table's column for each of `values`, and `ranking` the best first.
    """

    values: Floats
    columns: Ints
    ranking: Ints


@lru_cache(maxsize=4)
def _windows(seed: int) -> tuple[FeatureTable, Floats]:
    rng = np.random.default_rng(seed)
    recordings = []
    for number, (state, _) in enumerate(product(STATES, range(WINDOWS_A_STATE))):
        faults, severity = STATES[state]
        size, noise = rng.lognormal(sigma=SCATTER, size=2)
        made = simulate_recording(
            faults,
            severity=severity * size,
            rpm=RPM,
            noise=noise,
            seconds=WINDOW_SECONDS,
            seed=1000 * seed + number,
        )
        recordings.append(replace(made, name=f"simulated {number}", label=state))
    table = extract_features(
        recordings, window_length=round(WINDOW_SECONDS * FS), channels=[CHANNEL]
    )
    return table, np.array([recording.samples[0] for recording in recordings])


@lru_cache(maxsize=8)
def _scaled(seed: int, logarithm: bool) -> Scaled:
    table, _ = _windows(seed)
    scaler = LogScaler([feature.positive and logarithm for feature in table.features])
    values = scaler.fit_transform(table.values.astype(float))
    # The selector passes over features that repeat a chosen one, so those come last.
    distinct, every = (
        SeparationSelector(values.shape[1], distinct=each).fit(values, table.class_codes).chosen_
        for each in (True, False)
    )
    ranking = np.concatenate([distinct, every[~np.isin(every, distinct)]])
    return Scaled(values, np.flatnonzero(scaler.varies_), ranking)


@lru_cache(maxsize=16)
def _clustered(seed: int, logarithm: bool, kept: tuple[int, ...]) -> tuple[FCM, Floats]:
    X = _scaled(seed, logarithm).values[:, kept]
    points = plane_points(X)
    if len(kept) > 2:  # turned, so that the map holds still while features are added
        points = points @ orthogonal_procrustes(points, X[:, :2] - X[:, :2].mean(axis=0))[0]
    return FCM(len(STATES), n_init=4, tol=1e-3).fit(X), points


def _show(values: Values, extras: Sequence[str]) -> ExhibitFrame:
    seed, logarithm = values["seed"], values["scaling"] == "log"
    (table, signals), scaled = _windows(seed), _scaled(seed, logarithm)
    by_hand, row = values["choice"] == "pair", values["point"] % len(signals)
    pair = np.searchsorted(scaled.columns, table.columns_of(PAIR))
    kept = pair if by_hand else scaled.ranking[: values["n_features"]]
    features = [table.features[column] for column in scaled.columns[kept]]
    model, points = _clustered(seed, logarithm, tuple(kept))

    clusters = [points[model.labels_ == cluster] for cluster in range(len(STATES))]
    hulls = [_hull(members) for members in clusters if len(members) > 2]
    plane = Panel(
        f"{len(points)} windows" if len(kept) == 2 else f"Map of {len(kept)} features",
        bounds_around(points),
        [
            lines(hulls, None, fill=INK, opacity=0.06),
            lines(hulls, opacity=0.55, dash=[5, 3], width=1.2),
            *grouped_dots(points, table.class_codes, 4.2, opacity=0.9),
        ],
        [each.title.removeprefix(f"{CHANNEL} · ") for each in features] if len(kept) == 2 else None,
        note="dashed: FCM's clusters",
        keys=[(name, slot) for slot, name in enumerate(table.classes)],
        handles=[Handle("point", "Chosen window", points[row], among=points)],
        wide=1.5,
    )
    code = table.class_codes[row]
    waveform = waveform_panel(signals[row], FS, colour(code))
    waveform.title = f"The chosen window: {table.classes[code]}"
    bands = [each.band_hz for each in features[:MOST_BANDS_MARKED] if each.band_hz]
    shaded = [
        {"x": band, "colour": INK, "opacity": 0.12} for band in bands if band[1] - band[0] < FS / 4
    ]
    spectrum = spectrum_panel(signals[row], FS, FS / 2, colour(code), patches=shaded)
    if shaded:
        spectrum.note = "shaded: the best features' bands"

    ari = scores.Agreement(table.classes, table.class_codes, model.labels_, len(STATES)).ari
    words = scores.read_ari(ari).replace("classes", "states")
    top = float(model.membership_.max(axis=1).mean())
    rms = table.values[:, table.columns_of(PAIR)[0]]
    readouts = {
        "ari": readout(
            ari, "Agreement" if by_hand else "Agreement, on the windows that chose", words
        ),
        "sureness": readout(top, "Mean top membership", scores.read_crispness(top)),
        "kept": readout(len(kept), form="d"),
        "rms": readout(rms[row], form=".3f"),
        "least": readout(rms.min(), form=".3f"),
        "most": readout(rms.max(), form=".3f"),
        "scaled": readout(scaled.values[row, pair[0]]),
    }
    return ExhibitFrame(
        [[plane, [waveform, spectrum]]], readouts, {"n_features"} if by_hand else set()
    )


def _hull(points: Floats) -> Floats:
    corners = ConvexHull(points, qhull_options="QJ").vertices
    return points[np.append(corners, corners[0])]


EXHIBIT = Exhibit(CONTROLS, _show)
