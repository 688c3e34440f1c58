"""The contest between sets of features: which names most windows of held-out recordings."""

import warnings
from collections.abc import Sequence

import numpy as np

from bearing_core.arrays import Floats, Ints
from bearing_core.clustering import FCM
from bearing_core.clustering.indices import overlap_table
from bearing_core.errors import CollapseWarning
from bearing_core.features import Feature, FeatureTable, SeparationSelector
from bearing_core.features.families.known_names import subject_of
from bearing_core.features.recipes import PUBLISHED, Shortlist, is_standard, recipe_of
from bearing_core.features.selection.generalisation import held_out_score

# A later entry must name this much more of the windows: a few recordings make noisy scores.
MARGIN = 0.05
# Held-out recordings are still this machine's, so they cannot show what leaving the fault lines
# would cost on another.
_MARGIN_OVER_LINES = 0.15


def winner(scores: Sequence[float | None], margin: float = MARGIN) -> int:
    """The place of the first entry that no other beats by more than the margin."""
    known = [score or 0.0 for score in scores]
    return next(place for place, score in enumerate(known) if score >= max(known) - margin)


def best_score(table: FeatureTable, n_features: int) -> float | None:
    """The score of the table's winning shortlist, or None if no recording can be held out."""
    table = table.canonical()[0]
    place, scores = _contest(table, _entries(table), n_features)
    return scores[place]


def shortlist(table: FeatureTable, n_features: int) -> tuple[Sequence[Feature], str]:
    """The features that the automatic selection chooses from, and why, if there was a choice."""
    if not table.mostly_labelled:
        features, title = (recipe_of(table) or PUBLISHED).unlabelled(table)
        narrowed = len(features) < len(table.features)
        return features, f"Features come from {title}." if narrowed else ""
    if len(entries := _entries(table)) == 1:
        return entries[0].features, ""
    place, scores = _contest(table, entries, n_features)
    (features, title), score = entries.pop(place), scores.pop(place)
    if score is None:
        return features, (
            f"Features come from {title}. With two recordings or more of a class, "
            "that choice would be checked on held-out recordings."
        )
    others = "; ".join(f"{e.title}: {other:.0%}" for e, other in zip(entries, scores, strict=True))
    return features, (
        f"Features come from {title}, which named {score:.0%} of the windows "
        f"of held-out recordings ({others})."
    )


def selector_for(
    table: FeatureTable, features: Sequence[Feature], n_features: int
) -> SeparationSelector:
    """The separation selector, set up for these features of the table."""
    return SeparationSelector(
        n_features,
        # Other features than Li et al.'s have long windows, and so few of them in a class.
        pooled=not all(is_standard(each) or each.is_own for each in features),
        # Those for any machine each stand for a part or an order, so none repeats another.
        distinct=not table.any_machine,
        subjects=list(map(subject_of, features)),
    )


def _entries(table: FeatureTable) -> list[Shortlist]:
    entries = [each for each in (recipe_of(table) or PUBLISHED).labelled(table) if each.features]
    return entries or [Shortlist(table.features, "the whole table")]


def _contest(
    table: FeatureTable, entries: Sequence[Shortlist], n_features: int
) -> tuple[int, list[float | None]]:
    """The winner's place, and every entry's score."""
    scores = [
        held_out_score(table, features, selector_for(table, features, n_features), _name_clusters)
        for features, _ in entries
    ]
    has_lines = table.any_machine and "signature" in table.families
    return winner(scores, _MARGIN_OVER_LINES if has_lines else MARGIN), scores


def _name_clusters(trained: Floats, codes: Ints, unseen: Floats) -> Ints:
    """The class of each unseen point's cluster.

    Features must not only part the classes: clustering, which sees no labels, must find them.
    """
    classes, codes, sizes = np.unique(codes, return_inverse=True, return_counts=True)
    model = FCM(len(classes), n_init=3, tol=1e-4, random_state=0)
    with warnings.catch_warnings(action="ignore", category=CollapseWarning):
        model.fit(trained, sample_weight=1 / sizes[codes])
    counts = overlap_table(codes, model.labels_, len(classes), len(model.cluster_centers_))
    return classes[(counts / sizes[:, None]).argmax(axis=0)][model.predict(unseen)]
