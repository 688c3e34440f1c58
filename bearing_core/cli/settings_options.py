"""The options that make `Settings`. Those of the algorithms come from their declarations."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

import click

from bearing_core.analysis import Settings
from bearing_core.analysis.settings import PURPOSES, SCALINGS, SELECTIONS, parse_values
from bearing_core.cli.inputs import Command, add_options
from bearing_core.cli.plugin_options import Offered, slider_texts
from bearing_core.clustering import ALGORITHMS, BUILT_IN, Parameter
from bearing_core.features.families.catalogue import every_family

_METAVARS = {"number": "X", "integer": "N", "place": "mean|maxima|X,Y", "each": "X,X,..."}

_WINDOW_OPTIONS = {
    "purpose": click.option(
        "--purpose",
        type=click.Choice(list(PURPOSES)),
        default="states",
        help="states: tell these recordings apart (the default). "
        "faults: recognise faults on other machines.",
    ),
    "channels": click.option(
        "--channel", "channels", multiple=True, metavar="NAME", help="A channel to use. Repeat it."
    ),
    "window_length": click.option(
        "--window", "window_length", type=int, metavar="N", help="Samples in a window."
    ),
    "rate": click.option(
        "--rate",
        type=float,
        metavar="HZ",
        help="Resample to this rate. Default: the lowest, apart from the slowest quarter.",
    ),
}
_FEATURE_OPTIONS = {
    "use_labels": click.option(
        "--no-labels", "use_labels", flag_value=False, default=True, help="Ignore all labels."
    ),
    "healthy": click.option(
        "--healthy", metavar="LABEL", help="The label that means healthy. Default: a guess."
    ),
    "selection": click.option(
        "--selection",
        type=click.Choice(list(SELECTIONS)),
        default="auto",
        help="How features are chosen. Default: separation with labels, PCA without.",
    ),
    "n_features": click.option(
        "--n-features", type=click.IntRange(1), default=12, metavar="N", help="How many to choose."
    ),
    "features": click.option(
        "--feature", "features", multiple=True, metavar="NAME", help="A feature to use. Repeat it."
    ),
    "families": click.option(
        "--family",
        "families",
        multiple=True,
        type=Offered(every_family),
        help="A family to choose features from. Repeat it.",
    ),
    "compensate": click.option(
        "--no-compensation",
        "compensate",
        flag_value=False,
        default=True,
        help="Leave the effect of speed and load in the features.",
    ),
    "scaling": click.option(
        "--scaling",
        type=click.Choice(list(SCALINGS)),
        default="log",
        help="log (the default): logarithms, then 0 to 1. linear: 0 to 1. none: as they are.",
    ),
    "seed": click.option("--seed", type=int, default=0, metavar="N", help="Chooses random starts."),
}


def declared_options() -> dict[str, Callable[[Command], Command]]:
    """An option for each name of a parameter. Its help gives each meaning that the name has."""
    users: dict[str, dict[Parameter, list[str]]] = {}
    for key, algorithm in BUILT_IN.items():
        for parameter in algorithm.parameters:
            users.setdefault(parameter.name, {}).setdefault(parameter, []).append(key)
    return {
        name: click.option(
            f"--{name.replace('_', '-')}",
            metavar="|".join(dict.fromkeys(_METAVARS[each.kind] for each in meanings)),
            help=" ".join(f"{each.help} For {', '.join(keys)}." for each, keys in meanings.items()),
        )
        for name, meanings in users.items()
        if name != "n_clusters"
    }


_OWN = declared_options()
_CLUSTERING_OPTIONS = {
    "algorithm": click.option(
        "--algorithm",
        type=Offered(ALGORITHMS.keys),
        default="fcm",
        help="How windows are clustered. Default: fcm.",
    ),
    "n_clusters": click.option(
        "--clusters",
        "n_clusters",
        type=int,
        metavar="N",
        help="How many clusters. Algorithms that are not told a number look for settings that "
        "give it. Default: the number of classes, or the first level of the cluster tree.",
    ),
    **_OWN,
    "label_weight": click.option(
        "--label-weight",
        type=float,
        metavar="X",
        help="How hard labels steer the fuzzy algorithms. Default: 1, or 0 if all files have one.",
    ),
    "balance": click.option(
        "--no-weights",
        "balance",
        flag_value=False,
        default=True,
        help="Count every window the same, and not every class or recording.",
    ),
}


def _as_settings(
    options: Mapping[str, Callable[[Command], Command]], *, for_several: bool = False
) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_settings(*args: Any, **given: Any) -> Any:
            taken = {name: given.pop(name) for name in options}
            texts = {name: text for name in _OWN if (text := taken.pop(name, None)) is not None}
            texts |= slider_texts()
            settings = Settings(**taken)
            if for_several:  # each algorithm takes the values that it has
                return command(*args, settings=settings, values=texts, **given)
            tuned = settings.tuned(parse_values(settings.method, texts))
            return command(*args, settings=tuned, **given)

        return add_options(with_settings, [*options.values()])

    return decorate


# Each hands its command one `settings` argument.
window_options = _as_settings(_WINDOW_OPTIONS)
analysis_options = _as_settings(_CLUSTERING_OPTIONS | _WINDOW_OPTIONS | _FEATURE_OPTIONS)
_TUNING = {k: v for k, v in _CLUSTERING_OPTIONS.items() if k not in ("algorithm", "label_weight")}
comparison_options = _as_settings(_TUNING | _WINDOW_OPTIONS | _FEATURE_OPTIONS, for_several=True)
