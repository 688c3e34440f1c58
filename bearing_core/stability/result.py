"""EFDSE's scores, and what they say in words."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from bearing_core.arrays import Floats, Ints
from bearing_core.stability.canvas import Canvas
from bearing_core.stability.fourier import Series

Verdict = Literal["stable", "fairly stable", "unstable", "dissolved"]

_STABLE_OUTLINE, _FAIR_OUTLINE = 0.8, 0.6
_SURE_OVERLAP, _STABLE_OVERLAP, _FAIR_OVERLAP, _DISSOLVED_OVERLAP = 0.95, 0.85, 0.75, 0.5


@dataclass(frozen=True, eq=False)
class Repeat:
    """One subset. Its `labels` count clusters by their place in `Stability.clusters`."""

    rows: Ints
    labels: Ints
    series: tuple[Series | None, ...]  # None for a cluster that vanished.


@dataclass(frozen=True, eq=False)
class Stability:
    """Scores for the c clusters, in the order of their labels, `clusters`. Noise is no cluster.

    `shape`, `anchored` and `jaccard` are (c,) means over the (repeats, c) arrays `*_repeats`,
    and `*_spread` their standard deviations.
    """

    clusters: Ints
    shape_repeats: Floats
    anchored_repeats: Floats
    jaccard_repeats: Floats
    canvas: Canvas
    labels: Ints  # Each window's place in `clusters`, or −1.
    series: tuple[Series, ...]
    repeats: tuple[Repeat, ...]

    @property
    def shape(self) -> Floats:
        return self.shape_repeats.mean(axis=0)

    @property
    def anchored(self) -> Floats:
        return self.anchored_repeats.mean(axis=0)

    @property
    def jaccard(self) -> Floats:
        return self.jaccard_repeats.mean(axis=0)

    @property
    def shape_spread(self) -> Floats:
        return self.shape_repeats.std(axis=0)

    @property
    def anchored_spread(self) -> Floats:
        return self.anchored_repeats.std(axis=0)

    @property
    def jaccard_spread(self) -> Floats:
        return self.jaccard_repeats.std(axis=0)

    @property
    def mean(self) -> float:
        """The headline: the anchored score over all clusters, or 0 when there are none."""
        return float(self.anchored.mean()) if len(self.clusters) else 0.0

    @property
    def worst(self) -> float:
        return float(self.anchored.min()) if len(self.clusters) else 0.0

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        return tuple(map(_verdict, self.anchored, self.jaccard))

    @property
    def misdrawn(self) -> Ints:
        """The clusters whose outline and windows disagree: one holds, and the other does not."""
        outline_only = (self.anchored >= _STABLE_OUTLINE) & (self.jaccard < _STABLE_OVERLAP)
        windows_only = (self.anchored < _FAIR_OUTLINE) & (self.jaccard >= _STABLE_OVERLAP)
        return self.clusters[outline_only | windows_only]

    @property
    def readings(self) -> tuple[str, ...]:
        """A sentence or two for each cluster."""
        absences = [
            sum(not np.any(self.labels[repeat.rows] == cluster) for repeat in self.repeats)
            for cluster in range(len(self.clusters))
        ]
        return tuple(
            _reading(anchored, jaccard) + _absence(absent, len(self.repeats))
            for anchored, jaccard, absent in zip(self.anchored, self.jaccard, absences, strict=True)
        )

    @property
    def summary(self) -> str:
        """One sentence on the whole clustering."""
        total, stable = len(self.clusters), self.verdicts.count("stable")
        if total == 0:
            return "Every window is noise, so there is no cluster to score."
        if total == 1:
            return f"The only cluster is {self.verdicts[0]}."
        if stable == total:
            return "Every cluster is stable."
        return f"{stable or 'None'} of the {total} clusters {'are' if stable > 1 else 'is'} stable."


def _verdict(anchored: float, jaccard: float) -> Verdict:
    """Overlap is measured in feature space, so it overrules what the plane shows."""
    if jaccard <= _DISSOLVED_OVERLAP:
        return "dissolved"
    if jaccard >= _SURE_OVERLAP:
        return "stable"
    if jaccard >= _STABLE_OVERLAP:
        return "stable" if anchored >= _STABLE_OUTLINE else "fairly stable"
    return "fairly stable" if jaccard >= _FAIR_OVERLAP and anchored >= _FAIR_OUTLINE else "unstable"


def _reading(anchored: float, jaccard: float) -> str:
    verdict = _verdict(anchored, jaccard)
    if verdict == "stable" and anchored >= _STABLE_OUTLINE:
        reason = "the same windows come back, in the same outline."
    elif jaccard >= _STABLE_OVERLAP:
        reason = "the same windows come back, but their outline in the plane moves."
    elif anchored >= _STABLE_OUTLINE:
        reason = "its outline holds, but its windows change in a way that the plane hides."
    elif verdict == "fairly stable":
        reason = "its core comes back, but its border moves."
    elif verdict == "unstable":
        reason = "its windows and its outline depend on which data are left out."
    else:
        reason = "it does not come back when some of the data are left out."
    return f"{verdict.capitalize()}: {reason}"


def _absence(absent: int, repeats: int) -> str:
    if absent == 0:
        return ""
    return f" It rests on little data: {absent} of the {repeats} subsets held none of its windows."
