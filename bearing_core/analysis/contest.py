"""Which of a table's features the automatic selection may choose from."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from bearing_core.arrays import Floats, Ints
from bearing_core.clustering import FCM
from bearing_core.clustering.indices import overlap_table
from bearing_core.errors import CollapseWarning
from bearing_core.features import Feature, FeatureTable, SeparationSelector
from bearing_core.features.families.catalogue import STANDARD_FAMILIES
from bearing_core.features.families.impacts import names_the_part
from bearing_core.features.families.known_names import subject_of
from bearing_core.features.selection.block_weights import block_of
from bearing_core.features.selection.compensation import varying_terms
from bearing_core.features.selection.generalisation import held_out_score

# With fewer windows labelled, features chosen for the labels could hide the other states.
ENOUGH_LABELLED = 0.75
# A later list must name this much more of the held-out windows: a few recordings make noisy scores.
MARGIN = 0.05
# Held-out recordings are still this machine's, so they cannot show what leaving the fault lines
# would cost on another.
_MARGIN_OVER_LINES = 0.15
_ANY_SPEED = "the resonances, the noise floor, the level and the shaft's orders"
_STANDARD = {*STANDARD_FAMILIES, "shaft", "own"}


class Shortlist(NamedTuple):
    features: Sequence[Feature]
    title: str
    reason: str = ""

    def selector(self, n_features: int) -> SeparationSelector:
        """Features that generalise have long windows, and so few of them in a class."""
        pooled = any(each.family not in _STANDARD and not each.plugin for each in self.features)
        # Those for any machine, which have no channel, each stand for a part or an order.
        distinct = any(feature.channel or feature.family == "own" for feature in self.features)
        subjects = list(map(subject_of, self.features))
        return SeparationSelector(n_features, pooled=pooled, distinct=distinct, subjects=subjects)


def mostly_labelled(table: FeatureTable) -> bool:
    return len(table.classes) > 1 and bool(np.mean(table.class_codes >= 0) >= ENOUGH_LABELLED)


def shortlist(table: FeatureTable, n_features: int) -> Shortlist:
    """With labels, the features that hold on held-out recordings; without, those of any speed."""
    lists = _lists(table)
    if not mostly_labelled(table):
        return _unlabelled(table, lists)
    if len(lists) == 1:
        return lists[0]
    chosen, scores = holding_best(table, n_features)
    if not scores:
        reason = (
            f"Features come from {chosen.title}. With two recordings or more of a class, "
            "that choice would be checked on held-out recordings."
        )
        return chosen._replace(reason=reason)
    others = "; ".join(
        f"{name}: {score:.0%}" for name, score in scores.items() if name != chosen.title
    )
    reason = (
        f"Features come from {chosen.title}, which named {scores[chosen.title]:.0%} of the windows "
        f"of held-out recordings ({others})."
    )
    return chosen._replace(reason=reason)


def holding_best(table: FeatureTable, n_features: int) -> tuple[Shortlist, dict[str, float]]:
    """The first list that no other clearly beats, and every list's score by its title."""
    lists = _lists(table)
    scores = {}
    for each in lists:
        score = held_out_score(table, each.features, each.selector(n_features), _named_by_clusters)
        if score is not None:
            scores[each.title] = score
    margin = _MARGIN_OVER_LINES if "signature" in _portable(table) else MARGIN
    enough = max(scores.values(), default=0.0) - margin
    return next(each for each in lists if scores.get(each.title, 0.0) >= enough), scores


def _named_by_clusters(trained: Floats, codes: Ints, unseen: Floats) -> Ints:
    """Features must not only part the classes: clustering, which sees no labels, must find them."""
    classes, codes, sizes = np.unique(codes, return_inverse=True, return_counts=True)
    model = FCM(len(classes), n_init=3, tol=1e-4, random_state=0)
    with warnings.catch_warnings(action="ignore", category=CollapseWarning):
        model.fit(trained, sample_weight=1 / sizes[codes])
    counts = overlap_table(codes, model.labels_, len(classes), len(model.cluster_centers_))
    return classes[(counts / sizes[:, None]).argmax(axis=0)][model.predict(unseen)]


def _portable(table: FeatureTable) -> set[str]:
    """The table's families, if it was made for any machine."""
    any_machine = table.plan is not None and table.plan.any_machine
    return {feature.family for feature in table.features} if any_machine else set()


def _lists(table: FeatureTable) -> list[Shortlist]:
    """In order of preference. For any machine, that is the least bound to this one first."""
    where = partial(_where, table)

    if "signature" in _portable(table):
        lists = [
            where("the fault lines' shares and modulation depths", names_the_part),
            where("the whole fault signature", lambda each: each.family == "signature"),
            Shortlist(table.features, "the fault signature and shaft-order bands"),
        ]
    elif _portable(table):
        lists = [
            where(
                "the impacts' peak-to-noise ratio and kurtosis",
                lambda each: each.family == "impacts",
            ),
            Shortlist(table.features, "impacts and the spectrum's shape"),
        ]
    elif has_resonances(table) and varying_terms(table, ["speed"]):
        lists = [where(_ANY_SPEED, lambda each: bool(block_of(each)) or each.family == "signature")]
    else:
        lists = [
            where("the features of Li et al. (2018)", lambda each: each.family in _STANDARD),
            where("the amplitude-normalised set", lambda each: each.family not in _STANDARD),
        ]
    return [each for each in lists if each.features]


def _where(table: FeatureTable, title: str, holds: Callable[[Feature], object]) -> Shortlist:
    """The user's own features are on every list, but make none by themselves."""
    own = [each for each in table.features if each.plugin]
    found = [each for each in table.features if not each.plugin and holds(each)]
    return Shortlist(found and found + own, f"{title}, with your own" if own else title)


def _unlabelled(table: FeatureTable, lists: Sequence[Shortlist]) -> Shortlist:
    if "signature" in _portable(table):
        return lists[0]._replace(reason=f"Features come from {lists[0].title}.")
    if has_resonances(table):
        return _where(table, _ANY_SPEED, block_of)
    return Shortlist(table.features, "the whole table")


def has_resonances(table: FeatureTable) -> bool:
    return any(feature.family == "resonance" for feature in table.features)
