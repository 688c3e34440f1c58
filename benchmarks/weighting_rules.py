"""Clusters with each rule of weighting and compensation removed in turn.

Each set's features are computed once. A rule that changes no set's ARI should be deleted.
"""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from math import inf
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import bearing_core as bc
from bearing_core.analysis import Pipeline, Settings, selection, space
from bearing_core.arrays import Ints, digest_of
from bearing_core.features import Feature, FeatureTable
from bearing_core.features.selection import block_weights, compensation, selectors
from harness.state_sets import state_sets

Tables = Mapping[str, FeatureTable]
Removal = AbstractContextManager[Any]

BLIND = Settings(use_labels=False)
# A smaller change of ARI does not show in the manual's figures.
NOTICED = 0.005
_SCORES: dict[str, tuple[float, float]] = {}


def blocks_with(prefix: str | None = None, **values: Any) -> Removal:
    blocks = [
        b._replace(**values) if prefix in (None, b.prefix) else b for b in block_weights.BLOCKS
    ]
    return patch.object(block_weights, "BLOCKS", blocks)


def equal_windows() -> Removal:
    return patch.object(space, "_equal_shares", lambda groups: np.ones(len(groups)))


def no_load(table: FeatureTable, among: object) -> tuple[compensation.Term, ...]:
    return compensation.varying_terms(table, ["speed"])


def removals() -> dict[str, dict[str, Removal]]:
    """For each kind of set, what undoes each rule that bears on it."""
    weights, fit = (lambda **v: patch.multiple(block_weights, **v)), compensation
    return {
        "unlabelled": {
            "Blocks have unequal weights": blocks_with(weight=1.0),
            **{
                f"The block {block.prefix.strip('_')}": blocks_with(block.prefix, weight=0.0)
                for block in block_weights.BLOCKS
            },
            "A block that hardly varies counts less": weights(FULL_DB=1e-9),
            "No block drowns the others": weights(FULL_DB=1e6),
            "Kurtosis is a ratio of powers": blocks_with(db_per_decade=20),
            "A prominent 1× counts more": weights(PROMINENT_WEIGHT=1.0),
            "Like recordings must agree": weights(_FEWEST_RECORDINGS=inf),
            "  in a second round": weights(_ROUNDS=1),
            "Recordings weigh the same": equal_windows(),
            "Speed and load are taken out": patch.object(selection, "varying_terms", lambda *_: ()),
            "  load too": patch.object(selection, "varying_terms", no_load),
            "  by a bent line": patch.multiple(fit, _LEVELS_TO_BEND=inf),
            "  with one slope for collinear terms": patch.multiple(fit, _COLLINEAR=1e-12),
            "  unless nothing would be left": patch.multiple(fit, _NOTHING_LEFT_DB=0),
            "Matches heed the noise floor": patch.multiple(fit, _MATCHED={"resonance": 1.0}),
            "  are made in rounds": patch.multiple(fit, _ROUNDS=1),
            "  are no further than usual": patch.multiple(fit, _MISMATCH=inf),
            # No set here needs it. A simulated fault seen only at high speed does, in the tests.
            "  are near the best": patch.multiple(fit, _SECOND_BEST=inf),
        },
        "labelled": {
            "Classes weigh the same": equal_windows(),
            "Speed is taken out": patch.object(selection, "varying_terms", lambda *_: ()),
            "  by a bent line": patch.multiple(fit, _LEVELS_TO_BEND=inf),
        },
        "Li et al.'s alone": {
            "Steady features count more": patch.multiple(selectors, _STEADY=-inf),
            "  only if most are noise": patch.multiple(selectors, _STEADY=inf),
        },
        "with a useless own feature": {
            "It counts less if it hardly varies": weights(_own_size=lambda values: 1.0),
            "It counts less if it is noise": weights(_MOSTLY_NOISE=inf),
        },
    }


def speed_codes(table: FeatureTable) -> Ints:
    known, codes = np.unique(table.conditions["speed"], return_inverse=True)
    return np.cumsum([0, *(known[1:] > 1.1 * known[:-1])])[codes]


def confounded(tables: Tables) -> Iterator[tuple[str, FeatureTable]]:
    """Parts of the sets at three speeds, in which the speed says something of the state."""
    for name in ("HIT-SM, three speeds", "ADI, 5 states", "Simulated, one repeat"):
        table = tables[name]
        states, speeds = table.class_codes, speed_codes(table)
        yield f"{name}, each at one speed", table.take(speeds == states % 3)
        yield f"{name}, three at a speed each", table.take(speeds == states)
        yield f"{name}, some only fast", table.take((speeds == 2) | (states % 2 == 0))
        # As on a fan. The load is simulated, and so is an error of 1% in each measured speed.
        stated = table.metadata["speed"]
        errors = np.random.default_rng(0).normal(1, 0.01, len(stated))
        fan = table.metadata.assign(speed=stated * errors, load=(stated / 1000) ** 3)
        yield f"{name}, load follows speed", replace(table, metadata=fan)


def with_useless_features(tables: Tables) -> Iterator[tuple[str, FeatureTable]]:
    """Simulated features: noise, and a level that differs by 0.1% between recordings."""
    random = np.random.default_rng(0)
    for name, table in tables.items():
        noise = random.normal(size=len(table.values))
        for kind, column in {
            "noise": noise,
            "constant": 1 + 1e-3 * noise[table.file_codes],
        }.items():
            values = np.column_stack([table.values, column.astype(np.float32)])
            features = (*table.features, Feature(kind, kind, "own"))
            yield f"{name}, {kind}", replace(table, values=values, features=features)


def tones() -> FeatureTable:
    """Simulated states that differ in one faint tone, so that nearly all features are noise."""
    random, times = np.random.default_rng(0), np.arange(24_000) / 12_000
    return bc.extract_features(
        [
            bc.Recording.from_samples(
                f"{hz} {run}",
                np.sin(2 * np.pi * hz * times) + random.normal(0, 2, len(times)),
                fs=12_000,
                label=str(hz),
            )
            for hz in (260, 1900, 4100)
            for run in range(3)
        ]
    )


def sets() -> dict[str, tuple[Settings, Tables]]:
    named = {", ".join(key): recordings for key, recordings in state_sets()}
    pipelines = {name: Pipeline(recordings) for name, recordings in named.items()}
    blind = {name: each.table(BLIND) for name, each in pipelines.items()}
    labelled = {name: each.table(Settings()) for name, each in pipelines.items()}
    firsts = {name.partition(",")[0]: name for name in reversed(pipelines)}.values()
    published = {name: bc.extract_features(named[name]) for name in firsts}
    useless = dict(with_useless_features({name: blind[name] for name in firsts}))
    return {
        "unlabelled": (BLIND, blind | dict(confounded(blind))),
        "labelled": (Settings(), labelled),
        "Li et al.'s alone": (BLIND, published | {"Simulated tones": tones()}),
        "with a useless own feature": (BLIND, useless),
    }


def scores(table: FeatureTable, settings: Settings) -> tuple[float, float]:
    """The ARI with the count given, and by default. Points that have not moved are not refitted."""
    pipeline = Pipeline(table)
    problem = pipeline.space(settings).problem(settings)
    if (key := digest_of(problem.X, problem.weights)) not in _SCORES:
        given, default = (
            adjusted_rand_score(table.class_codes, pipeline.run(each).labels)
            for each in (replace(settings, n_clusters=len(table.classes)), settings)
        )
        _SCORES[key] = given, default
    return _SCORES[key]


def scored(tables: Tables, settings: Settings) -> pd.DataFrame:
    rows = {name: scores(table, settings) for name, table in tables.items()}
    return pd.DataFrame.from_dict(rows, "index", columns=["given", "default"])


def main() -> None:
    idle, rules = [], removals()
    for kind, (settings, tables) in sets().items():
        usual = scored(tables, settings)
        given, default = usual.mean()
        print(f"{len(tables)} sets, {kind}: ARI {given:.3f} (count given), {default:.3f} (default)")
        print(f"{'Without the rule':<42}{'given':>7}{'default':>9}{'worse':>7}{'better':>8}  worst")
        for rule, removal in rules[kind].items():
            with removal:
                change = scored(tables, settings) - usual
            (given, default), by_set = change.mean(), change.mean(axis=1)
            worse, better = (by_set <= -NOTICED).sum(), (by_set >= NOTICED).sum()
            worst = f"{by_set.min():+.2f} {by_set.idxmin()}" if worse else ""
            print(
                f"{rule:<42}{given:>+7.3f}{default:>+9.3f}{worse:>7}{better:>8}  {worst}",
                flush=True,
            )
            if change.abs().max(axis=None) < NOTICED:
                idle.append(f"{rule.strip()} ({kind})")
    print(f"Changing nothing: {', '.join(idle) or 'none'}")


if __name__ == "__main__":
    with warnings.catch_warnings(action="ignore"):
        main()
