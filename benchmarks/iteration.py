"""One FCM iteration beside scikit-fuzzy's, from the same start."""

from functools import partial

import numpy as np
import skfuzzy

from bearing_core import FCM
from benchmarks.measuring import best_seconds, report

N_FEATURES, N_ITER = 12, 50
CASES = ((4, 2.0), (10, 2.0), (10, 1.7))


def main() -> None:
    random = np.random.default_rng(0)
    for n_windows, n_clusters, m in [(n, c, m) for n in (2000, 100_000) for c, m in CASES]:
        centres = random.random((n_clusters, N_FEATURES))
        X = centres[random.integers(n_clusters, size=n_windows)]
        X += random.normal(0, 0.15, X.shape)
        first = FCM(n_clusters, m, init=centres, max_iter=1).fit(X).membership_.T
        # With no tolerance both run every iteration. Each side's set-up is in its time.
        model = FCM(n_clusters, m, init=centres, max_iter=N_ITER, tol=0)
        runs = 15 if n_windows < 10_000 else 2
        ours = best_seconds(partial(model.fit, X), runs) / N_ITER
        cmeans = partial(skfuzzy.cmeans, X.T, n_clusters, m, 0, N_ITER, init=first)
        theirs = best_seconds(cmeans, runs) / N_ITER
        report(
            f"FCM iteration, {n_windows:,} windows, c = {n_clusters}, m = {m}",
            f"{1000 * ours:.2f} ms; scikit-fuzzy {1000 * theirs:.2f} ms; {theirs / ours:.1f}×",
            "≥ 4×",
            theirs >= 4 * ours,
        )


if __name__ == "__main__":
    main()
