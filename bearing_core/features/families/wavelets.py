"""Energy of wavelet packets at level 4, in frequency order.

The periodic packet transform is linear and repeats every 16 samples. So each node is a sum of 16
circular convolutions, one for each phase of the signal, and Parseval's theorem gives its energy
from one small matrix product for each frequency. PyWavelets supplies the impulse responses.
"""

from functools import lru_cache

import numpy as np
import pywt
from numpy.typing import NDArray
from scipy import fft

from bearing_core.arrays import Floats
from bearing_core.features.feature import Family, Feature, Statistic
from bearing_core.features.windows.plan import WindowPlan

WAVELETS = ("coif4", "sym8", "bior6.8", "rbio6.8", "db7")
LEVEL = 4
N_NODES = 2**LEVEL


def _nodes_kept(plan: WindowPlan) -> int:
    return int(N_NODES * 2 * plan.top_hz / plan.fs + 1e-9)


def _describe(plan: WindowPlan, channel: str) -> list[Feature]:
    width = plan.fs / 2 / N_NODES
    return [
        Statistic("energy", f"{wavelet} energy", amplitude=True).of(
            "wavelet", channel, f"{wavelet}_node{node:02d}", (node * width, (node + 1) * width)
        )
        for wavelet in WAVELETS
        for node in range(_nodes_kept(plan))
    ]


@lru_cache(maxsize=4)
def _responses(n_coefficients: int) -> NDArray[np.complex64]:
    """The nodes' frequency responses, (frequency, phase, node). Their squares add up to energy."""
    impulses = np.eye(N_NODES, N_NODES * n_coefficients)
    nodes = [
        node.data
        for wavelet in WAVELETS
        for node in pywt.WaveletPacket(impulses, wavelet, "periodization", LEVEL).get_level(
            LEVEL, "freq"
        )
    ]
    spectra = fft.rfft(nodes, norm="ortho")
    spectra[..., 1 : (n_coefficients + 1) // 2] *= np.sqrt(2)  # these stand for two lines each
    return np.ascontiguousarray(spectra.T, dtype=np.complex64)


def _compute(windows: Floats, plan: WindowPlan) -> Floats:
    n_coefficients = plan.length // N_NODES
    level = np.sqrt(np.vecdot(windows, windows))[:, None]  # keeps single precision in range
    scaled = (windows[:, : N_NODES * n_coefficients] / level).astype(np.float32)
    phases = fft.rfft(scaled.reshape(len(windows), n_coefficients, N_NODES), axis=1)
    parts = (phases.transpose(1, 0, 2) @ _responses(n_coefficients)).view(np.float32)
    squared = np.einsum("fwn,fwn->wn", parts, parts)
    energy = (squared[:, ::2] + squared[:, 1::2]) * level**2
    by_wavelet = energy.reshape(len(windows), len(WAVELETS), N_NODES)
    return by_wavelet[:, :, : _nodes_kept(plan)].reshape(len(windows), -1)


WAVELET = Family("Wavelet packets", _describe, _compute)
