import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from bearing_core.analysis.scores import Agreement


@pytest.mark.parametrize("seed", range(30))
def test_ari_is_scikit_learns_with_noise_apart_and_unlabelled_windows_left_out(seed):
    random = np.random.default_rng(seed)
    n_windows, n_clusters = random.integers(2, 60), random.integers(0, 5)
    codes = np.append([0, 1], random.integers(-1, 3, n_windows - 2))
    labels = np.where(random.random(n_windows) < 0.7, codes, 0).clip(max=n_clusters - 1)
    apart = np.where(labels < 0, 10 + np.arange(n_windows), labels)
    expected = adjusted_rand_score(codes[codes >= 0], apart[codes >= 0])
    assert Agreement(tuple("abc"), codes, labels, n_clusters).ari == pytest.approx(expected)
