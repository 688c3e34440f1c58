"""The panels around Tune's map: sliders, names and scores."""

from typing import Any

import numpy as np

from bearing_core.analysis import Analysis, Settings, scores
from bearing_core.analysis.explain.profiles import followed_metadata
from bearing_core.analysis.links import to_query
from bearing_core.features.nouns import Nouns
from bearing_core.session.access import NO_SUGGESTIONS
from bearing_core.session.cluster_names import cluster_names
from bearing_core.session.tuning import Shown, TuningSession
from bearing_core.stability import Stability

MOST_TABULATED = 40
DECLARED = ("name", "label", "symbol", "kind", "scale", "rare")


def sliders_of(analysis: Analysis) -> dict[str, Any]:
    """The algorithm's parameters, each with its range and its value."""
    algorithm, values = analysis.settings.method, analysis.settings.given
    return {
        "algorithm": algorithm.key,
        "title": algorithm.title,
        "parameters": [
            {
                **{key: getattr(each, key) for key in DECLARED},
                "help": analysis.space.table.nouns(each.help),
                "span": None if each.kind == "place" else each.span(analysis.problem, values),
                "value": values[each.name],
            }
            for each in algorithm.parameters
        ],
    }


def controls_of(tuning: TuningSession, analysis: Analysis) -> dict[str, Any]:
    """The sliders, and the state of the other controls."""
    space, settings, advice = analysis.space, analysis.settings, tuning.advice(analysis)
    return {
        **sliders_of(analysis),
        "pair": settings.pair,
        "seed": settings.seed,
        "notLoaded": _not_loaded(settings, tuning.pipeline.saved_settings),
        "balance": settings.balance if settings.method.weighted else None,
        "reason": advice.reason if advice and advice.values == settings.given else "",
        "withheld": "" if space.suggests else NO_SUGGESTIONS,
        "hasSignals": space.table.plan is not None,
        "canUndo": bool(tuning.history),
        "query": to_query(tuning.settings),
    }


def _not_loaded(*settings: Settings | None) -> list[dict[str, str]]:
    """The algorithms that have a saved result to go back to, but no plugin."""
    methods = {each.algorithm: each.method for each in settings if each and each.lacks_plugin}
    return [
        {"key": key, "title": each.title, "summary": each.summary} for key, each in methods.items()
    ]


def names_of(tuning: TuningSession, shown: Shown) -> dict[str, str]:
    """The clusters' names by palette slot."""
    names = zip(shown.slots, cluster_names(tuning, shown.analysis), strict=True)
    return {str(slot): name.shown for slot, name in names if name}


def scores_of(analysis: Analysis) -> dict[str, Any]:
    """The score tiles, the table of classes against clusters, and any notices."""
    agreement = analysis.agreement
    tabulated = agreement and max(agreement.counts.shape) <= MOST_TABULATED
    notices = analysis.warnings
    if not analysis.draft and (followed := followed_metadata(analysis)):
        notices.append(
            f"These clusters follow {followed[0]}. Below, you can keep just one {followed[0]}."
        )
    return {
        "tiles": _worded(_tiles(analysis), analysis.space.table.nouns),
        "others": _worded(_other_scores(analysis), analysis.space.table.nouns),
        "counts": agreement.counts if agreement and tabulated else None,
        "mostTabulated": MOST_TABULATED,
        "classSizes": agreement and agreement.class_sizes,
        "recall": agreement and agreement.own[1],
        "caveat": analysis.label_use if agreement else "",
        "notices": notices,
        "drawnRight": None if analysis.draft else analysis.drawn_right,
    }


def _score(
    name: str, value: float | str | None, help: str, reading: str = "", key: str = ""
) -> dict[str, Any]:
    """One score as the view shows it. With a `key`, the browser computes it for its own drafts."""
    live = key and {"key": key, "steps": scores.WORDS[key], "undefinedAs": scores.NO_SILHOUETTE}
    return {"name": name, "value": value, "reading": reading, "help": help, "live": live or None}


def _worded(found: list[dict[str, Any]], nouns: Nouns) -> list[dict[str, Any]]:
    return [each | {"name": nouns(each["name"]), "help": nouns(each["help"])} for each in found]


def _tiles(analysis: Analysis) -> list[dict[str, Any]]:
    silhouette = analysis.problem.separation.silhouette(analysis.labels)
    reading = scores.read_silhouette(silhouette)
    if noise := float(np.mean(analysis.labels < 0)):
        reading += "; under 1% is noise" if noise < 0.01 else f"; {noise:.0%} is noise"
    about = (
        "The silhouette, from −1 to 1: how much nearer windows are to their own cluster than to "
        "the next."
    )
    tiles = [_score("Separation", silhouette, about, reading, "silhouette")]
    if agreement := analysis.agreement:
        about = "The adjusted Rand index (ARI) against the labels: 1 is a match and 0 is chance."
        tiles.append(
            _score("Agreement", agreement.ari, about, scores.read_ari(agreement.ari), "ari")
        )
    return tiles


def _other_scores(analysis: Analysis) -> list[dict[str, Any]]:
    others = []
    if analysis.fuzzy:
        top = float(analysis.membership.max(axis=1).mean())
        about = "A window's highest membership, on average: from 1/c to 1."
        others.append(_score("Mean top membership", top, about, scores.read_crispness(top), "top"))
    if not analysis.draft and analysis.drawn_right is not None:
        about = "The map flattens many features into two, so it may misplace some windows."
        name = "Windows drawn inside their own cluster"
        others.append(_score(name, f"{int(100 * analysis.drawn_right)}%", about))
    if (stress := analysis.space.plane.stress) is not None:
        about = "How far the map's distances are from those among the features: 0 is exact."
        others.append(_score("Stress of the Sammon map", f"{stress:.3f}", about))
    return others


def stability_of(stability: Stability) -> dict[str, Any]:
    """The Stability tile: the outlines' EFDSE, and a notice of changes that outlines hide."""
    hidden = ", ".join(map(str, stability.changing_unseen))
    return {
        "value": stability.mean,
        "reading": stability.outline_reading,
        "notice": hidden
        and stability.nouns(
            f"The outline holds but the windows change in cluster {hidden}. See Stability."
        ),
        "others": [
            _score("Stability of the weakest cluster", stability.worst, "Its EFDSE, from 0 to 1."),
            _score(
                "Stability of shape alone",
                stability.shape.mean(),
                "EFDSE as published, which ignores where an outline lies and how large it is.",
            ),
            _score(
                stability.nouns("Windows that come back (Jaccard)"),
                stability.jaccard.mean(),
                "A cluster's overlap with itself, when it is found again in part of the data.",
            ),
        ],
    }
