"""Whole fuzzy fits on overlapping blobs, and FCM beside scikit-fuzzy's, in processor time."""

import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np
import skfuzzy

import bearing_core as bc
from bearing_core.arrays import Floats
from bearing_core.jobs.threads import one_thread
from benchmarks.measuring import report

T = TypeVar("T")
N_FEATURES, N_CLUSTERS, M, SPREAD = 12, 10, 1.7, 0.2
# Points, the number of data sets of that size, and the aim.
CASES = ((2000, 10, 10), (100_000, 3, 40))


def blobs(n_points: int, seed: int) -> Floats:
    random = np.random.default_rng(seed)
    centres = random.random((N_CLUSTERS, N_FEATURES))
    X = centres[random.integers(N_CLUSTERS, size=n_points)]
    return X + random.normal(0, SPREAD, X.shape)


def timed(work: Callable[[], T]) -> tuple[float, T]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def main() -> None:
    one_thread()
    bc.FCM(N_CLUSTERS, M).fit(blobs(500, 0))
    for n_points, n_sets, aim in CASES:
        sets = [blobs(n_points, seed) for seed in range(n_sets)]
        # scikit-fuzzy makes one start.
        peers = [
            timed(partial(skfuzzy.cmeans, X.T, N_CLUSTERS, M, 1e-5, 300, seed=0)) for X in sets
        ]
        theirs = np.mean([seconds for seconds, _ in peers])
        lowest = np.array([result[4][-1] for _, result in peers])
        for starts, n_init in (("one start", 1), ("ten starts", 10)):
            fits = [timed(partial(bc.FCM(N_CLUSTERS, M, n_init=n_init).fit, X)) for X in sets]
            ours = np.mean([seconds for seconds, _ in fits])
            ratios = [fit.objective_ for _, fit in fits] / lowest
            report(
                f"FCM fit, {n_points:,} points, {starts}",
                f"{1000 * ours:.0f} ms; scikit-fuzzy {1000 * theirs:.0f} ms; {theirs / ours:.1f}×; "
                f"objective {ratios.min():.3f}–{ratios.max():.3f} of its",
                f"≥ {aim}×",
                bool(theirs >= aim * ours and ratios.mean() <= 1 + 1e-7),
            )
        zeta = n_points / 20_000
        for model in (bc.GustafsonKessel(10, M), bc.FCMFP(12, M, zeta), bc.GKFP(12, M, zeta)):
            seconds = timed(partial(model.fit, sets[0]))[0]
            report(f"{type(model).__name__} fit, {n_points:,} points", f"{1000 * seconds:.0f} ms")


if __name__ == "__main__":
    main()
