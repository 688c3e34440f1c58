"""EFDSE's scores, and what they say in words."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.features.nouns import Nouns
from bearing_core.stability.canvas import Canvas
from bearing_core.stability.fourier import FourierSeries
from bearing_core.stability.subsets import Subsets

StabilityVerdict = Literal["stable", "fairly stable", "unconfirmed", "unstable", "dissolved"]

_STABLE_OUTLINE, _FAIR_OUTLINE = 0.8, 0.6
_SURE_OVERLAP, _STABLE_OVERLAP, _FAIR_OVERLAP, _DISSOLVED_OVERLAP = 0.95, 0.85, 0.75, 0.5


@dataclass(frozen=True, eq=False)
class Repeat:
    """One subset. Its `labels` count clusters by their place in `Stability.clusters`."""

    rows: Ints
    labels: Ints
    series: tuple[FourierSeries | None, ...]  # None for a cluster that vanished or was left out.
    shape: tuple[float, ...]
    anchored: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Stability:
    """Scores for the c clusters, in the order of their labels, `clusters`. Noise is no cluster.

    `shape`, `anchored` and `jaccard` are (c,) means over the (repeats, c) arrays `*_repeats`,
    and `*_spread` their standard deviations. A repeat that left a cluster out has NaN for it.
    """

    clusters: Ints
    shape_repeats: Floats
    anchored_repeats: Floats
    jaccard_repeats: Floats
    canvas: Canvas
    labels: Ints  # Each window's place in `clusters`, or −1.
    series: tuple[FourierSeries, ...]
    repeats: tuple[Repeat, ...]
    subsets: Subsets
    nouns: Nouns = field(default_factory=Nouns)

    @property
    def shape(self) -> Floats:
        return _over_repeats(self.shape_repeats, np.nanmean)

    @property
    def anchored(self) -> Floats:
        return _over_repeats(self.anchored_repeats, np.nanmean)

    @property
    def jaccard(self) -> Floats:
        return _over_repeats(self.jaccard_repeats, np.nanmean)

    @property
    def shape_spread(self) -> Floats:
        return _over_repeats(self.shape_repeats, np.nanstd)

    @property
    def anchored_spread(self) -> Floats:
        return _over_repeats(self.anchored_repeats, np.nanstd)

    @property
    def jaccard_spread(self) -> Floats:
        return _over_repeats(self.jaccard_repeats, np.nanstd)

    @property
    def mean(self) -> float:
        """The mean outline score over all clusters, or 0 when there are none."""
        return float(self.anchored.mean()) if len(self.clusters) else 0.0

    @property
    def worst(self) -> float:
        return float(self.anchored.min()) if len(self.clusters) else 0.0

    @property
    def verdicts(self) -> tuple[StabilityVerdict, ...]:
        return tuple(map(_verdict, self.anchored, self.jaccard, self._untested))

    @property
    def _untested(self) -> Mask:
        return self.subsets.lone | np.isnan(self.jaccard_repeats).all(axis=0)

    @property
    def method(self) -> str:
        """What the subsets were drawn from, as the end of a sentence."""
        subsets = self.subsets
        start = f"{len(self.repeats)} random subsets, each three quarters of the"
        if not subsets.whole.any():
            n_windows = subsets.windows.max() + 1
            different = " different" * int(n_windows < len(self.labels))
            return f"{start} {n_windows:,}{different} {self.nouns.point}s"
        whole = f"{start} {subsets.recordings.max() + 1:,} recordings"
        split = "; one that alone holds a cluster gives three quarters of its windows"
        return self.nouns(whole if subsets.whole.all() else whole + split)

    @property
    def misdrawn(self) -> Ints:
        """The clusters whose outline and windows disagree: one holds, and the other does not."""
        outline_only = (self.anchored >= _STABLE_OUTLINE) & (self.jaccard < _STABLE_OVERLAP)
        windows_only = (self.anchored < _FAIR_OUTLINE) & (self.jaccard >= _STABLE_OVERLAP)
        return self.clusters[outline_only | windows_only]

    @property
    def changing_unseen(self) -> Ints:
        """The clusters whose outline holds though their windows do not come back."""
        return self.clusters[(self.anchored >= _STABLE_OUTLINE) & (self.jaccard < _FAIR_OVERLAP)]

    @property
    def outline_verdicts(self) -> tuple[str, ...]:
        """For each cluster, by its outline alone: "holds", "shifts" or "untested"."""
        left_out = np.isnan(self.anchored_repeats).all(axis=0)
        shifts = (self.anchored < _STABLE_OUTLINE) & ~left_out
        return tuple(np.select([shifts, self._untested], ["shifts", "untested"], "holds").tolist())

    @property
    def outline_reading(self) -> str:
        """A few words on how many outlines hold, to go with `mean`."""
        total, untested = len(self.clusters), self._untested
        if total < 2:
            return "needs two clusters"
        if shifting := self.outline_verdicts.count("shifts"):
            return f"{shifting} of {total} clusters {'shift' if shifting > 1 else 'shifts'}"
        if untested.all():
            return self.nouns("too few recordings to tell")
        if untested.any():
            return f"{np.sum(~untested)} of {total} hold; too few {self.nouns.group}s of the rest"
        return "every cluster holds"

    @property
    def readings(self) -> tuple[str, ...]:
        """A sentence or two for each cluster."""
        return tuple(map(self.nouns, map(_reading, self.verdicts, self.anchored, self.jaccard)))

    @property
    def summary(self) -> str:
        """A sentence or two on the whole clustering."""
        return self.nouns(self._summary())

    def _summary(self) -> str:
        verdicts = self.verdicts
        total, stable, lone = len(verdicts), verdicts.count("stable"), verdicts.count("unconfirmed")
        if total == 0:
            return "Every window is noise, so there is no cluster to score."
        if total == 1:
            return "There is only one cluster, so its stability says nothing."
        if stable == total:
            if not (moving := int(np.sum(self.anchored < _STABLE_OUTLINE))):
                return "Every cluster is stable."
            outlines = "one outline shifts" if moving == 1 else f"{moving} outlines shift"
            return f"Every cluster's windows come back, but {outlines}."
        if self.subsets.lone.all():
            return (
                "Each cluster rests on one recording, which is too few to show that it would come "
                "again. Add more recordings of each state."
            )
        held = f"{stable or 'None'} of the {total} clusters {'are' if stable > 1 else 'is'} stable."
        rest = f" {lone} {'rest' if lone > 1 else 'rests'} on one recording, too few to tell."
        return held + rest * (lone > 0)


def _over_repeats(scores: Floats, statistic: Callable[..., Floats]) -> Floats:
    """A statistic (c,) of scores (repeats, c), and 0 for a cluster that every repeat left out."""
    return statistic(np.where(np.isnan(scores).all(axis=0), 0.0, scores), axis=0)


def _verdict(anchored: float, jaccard: float, untested: bool) -> StabilityVerdict:
    """A cluster's verdict. Windows of one recording can refute a cluster, but never confirm it."""
    by_scores = _by_scores(anchored, jaccard)
    holds = by_scores in ("stable", "fairly stable")
    return "unconfirmed" if untested and (holds or jaccard == 0) else by_scores


def _by_scores(anchored: float, jaccard: float) -> StabilityVerdict:
    """The verdict by the scores alone. Jaccard, from feature space, overrules the plane."""
    if jaccard <= _DISSOLVED_OVERLAP:
        return "dissolved"
    if jaccard >= _SURE_OVERLAP:
        return "stable"
    if jaccard >= _STABLE_OVERLAP:
        return "stable" if anchored >= _STABLE_OUTLINE else "fairly stable"
    return "fairly stable" if jaccard >= _FAIR_OVERLAP and anchored >= _FAIR_OUTLINE else "unstable"


def _reading(verdict: StabilityVerdict, anchored: float, jaccard: float) -> str:
    if verdict == "unconfirmed":
        reason = "it rests on one recording, which is too few to show that it would come again."
    elif verdict == "stable" and anchored >= _STABLE_OUTLINE:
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
