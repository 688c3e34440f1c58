"""Clusters without labels, and recognition at new speeds and loads.

The held-out-rig figure takes the block weights and the tree's constants that do best on the
other rigs.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score, homogeneity_score

import bearing_core as bc
from bearing_core.analysis import Pipeline, Settings
from bearing_core.clustering.suggest import ward_tree
from bearing_core.comparison import held_out
from bearing_core.features import FeatureTable
from bearing_core.features.extract import Measured
from bearing_core.features.selection import block_weights
from harness import rigs
from harness.data import FAN_END
from harness.generalising import applied
from harness.state_sets import state_sets

Tables = Mapping[tuple[str, str], FeatureTable]

BLIND = Settings(use_labels=False)
RESONANCE_WEIGHTS, LEVEL_WEIGHTS = (2.0, 3.5, 5.0), (0.5, 1.0)
TREE_CONSTANTS = {
    "SCATTERS": (1.5, 2.5, 3.5),
    "SHARE_OF_SPLIT": (0.13, 0.2, 0.3),
    "PRICE": (0.35, 0.45, 0.6),
}
# A set is "right when the count is given" from this ARI.
RIGHT = 0.85
MOST_REMOVED = 12


class Scorer:
    """One set's levels against its labels, which the clustering never sees."""

    def __init__(self, table: FeatureTable) -> None:
        self.pipeline, self.truth = Pipeline(table), table.class_codes
        self.at = cache(self._at)

    def _at(self, count: int) -> tuple[float, float]:
        labels = self.pipeline.run(replace(BLIND, n_clusters=count)).labels
        return adjusted_rand_score(self.truth, labels), homogeneity_score(self.truth, labels)

    def scores(self) -> dict[str, float]:
        levels = ward_tree.ward_tree(self.pipeline.space(BLIND).problem(BLIND)).levels()
        states = len(set(self.truth))
        return {
            "states": states,
            "count given": self.at(states)[0],
            "default c": levels[0],
            "default": self.at(levels[0])[0],
            "homogeneity": self.at(levels[0])[1],
            "best level": max(self.at(count)[0] for count in levels),
        }


def with_other_constants(tables: Tables) -> Iterator[pd.DataFrame]:
    for resonance, level in product(RESONANCE_WEIGHTS, LEVEL_WEIGHTS):
        weights = {"resonance_": resonance, "time_rms": level}
        blocks = [b._replace(weight=weights.get(b.prefix, b.weight)) for b in block_weights.BLOCKS]
        scorers = {key: Scorer(table) for key, table in tables.items()}
        for values in product(*TREE_CONSTANTS.values()):
            constants: dict[str, Any] = dict(zip(TREE_CONSTANTS, values, strict=True))
            with (
                patch.object(block_weights, "BLOCKS", blocks),
                patch.multiple(ward_tree, **constants),
            ):
                scores = {key: each.scores() for key, each in scorers.items()}
            yield pd.DataFrame(scores).T


def levels(tables: Tables) -> None:
    own = pd.DataFrame({key: Scorer(table).scores() for key, table in tables.items()}).T
    right, tried = own["count given"] >= RIGHT, list(with_other_constants(tables))

    def left_out(rig: str) -> pd.DataFrame:
        def merit(scores: pd.DataFrame) -> float:
            others = scores[right & (scores.index.get_level_values(0) != rig)]
            return float(others[["default", "homogeneity"]].groupby(level=0).mean().stack().mean())

        return max(tried, key=merit).loc[[rig]]

    unseen = pd.concat(map(left_out, dict.fromkeys(rig for rig, _ in tables)))
    for title, scores in {"Development": own, "Held-out rig": unseen}.items():
        means, merged = scores[right].mean(), (scores[right]["homogeneity"] < 0.9).sum()
        print(
            f"{title}\n{scores.round(2).to_string()}\nOver the {right.sum()} sets that are right "
            f"when the count is given: default {means['default']:.2f}, homogeneity "
            f"{means['homogeneity']:.2f} and under 0.9 in {merged}, best level "
            f"{means['best level']:.2f}"
        )


def one_file_fewer(tables: Tables) -> None:
    """A cliff is a default that moves by over two clusters, and by over a quarter."""
    cliffs, removals = {}, 0
    for key, table in tables.items():
        files = np.unique(table.file_codes)
        parts = [
            table.take(table.file_codes != f) for f in files[:: -(-len(files) // MOST_REMOVED)]
        ]
        whole, *counts = (
            Pipeline(t).suggestion(BLIND).values["n_clusters"] for t in [table, *parts]
        )
        removals += len(counts)
        if far := [count for count in counts if abs(count - whole) > max(2, whole / 4)]:
            cliffs[key] = whole, far
    print(
        f"Cliffs in {sum(len(far) for _, far in cliffs.values())} of {removals} removals of a file"
    )
    for key, (whole, far) in cliffs.items():
        print(f"  {', '.join(key)}: from {whole} to {far}")


def clusters() -> None:
    features: dict[str, Measured] = {}
    tables = {key: Pipeline(recordings, features).table(BLIND) for key, recordings in state_sets()}
    levels(tables)
    one_file_fewer(tables)


def new_speeds() -> None:
    for rig, recordings in {
        "HIT-SM": rigs.hit_sm(),
        "ADI": rigs.adi(*rigs.ADI_BEARING_STATES),
        "Simulated": bc.simulate_rig()[::5],
    }.items():
        low, middle, high = rigs.speed_folds(recordings)
        inside, outside = applied([middle]), applied([low, high])
        races = {
            each.label
            for each in recordings
            if str(each.label).startswith(("IR", "OR", "inner", "outer"))
            and "+" not in str(each.label)
        }
        unseen = applied(
            [
                (
                    [r for r in recordings if r.label != race],
                    [r for r in recordings if r.label == race],
                )
                for race in races
            ]
        )
        right, undecided = outside["state"] == outside["label"], outside["state"] == "new speed"
        print(
            f"{rig}: in between, {sum(inside['state'] == inside['label'])} of {len(inside)} "
            f"recognised and {inside['novel'].sum()} novel; outside, {right.sum()} of "
            f"{len(outside)} recognised and {undecided.sum()} left at “new speed”; "
            f"unseen race faults, {unseen['novel'].sum()} of {len(unseen)} novel"
        )


def new_loads() -> None:
    for rig, recordings in {
        "CWRU fan end": bc.read(FAN_END),
        "CWRU drive end": rigs.cwru(),
        "ADI": rigs.adi(*rigs.ADI_BEARING_STATES),
        "Simulated": bc.simulate_rig(),
    }.items():
        score = held_out(Pipeline(recordings), Settings(), "load")
        print(f"{rig}, a held-out load: {score.balanced_accuracy:.0%} right, {score.remainder}")


def main() -> None:
    clusters()
    new_speeds()
    new_loads()


if __name__ == "__main__":
    main()
