"""A plugin's sliders and suggestions, from its declaration alone. Only a fit needs its code."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from bearing_core.clustering.algorithm import Algorithm, Parameter, Problem, Suggestion, Values
from bearing_core.clustering.estimators.plugin_clusterer import PluginClusterer
from bearing_core.clustering.suggest import by_count
from bearing_core.clustering.suggest.ward_tree import FINEST, MOST_LEVELS
from bearing_core.errors import PluginError
from bearing_core.plugins.declaration import Declaration, Slider
from bearing_core.progress import Progress
from bearing_core.words import counted

STOPS_TRIED = 16


@lru_cache(maxsize=64)
def algorithm_of(declared: Declaration) -> Algorithm:
    """A plugin as an `Algorithm`. Without a count, its first slider sets the number of clusters."""
    own = {each.name: each for each in declared.sliders}
    of_count = [_count(own.pop(declared.clusters, None))] if declared.clusters else []
    parameters = (*of_count, *map(_parameter, own.values()))
    defaults = {name: each.default for name, each in own.items()}

    def along_slider(
        algorithm: Algorithm, problem: Problem, given: Values, progress: Progress
    ) -> Suggestion:
        return _by_first_slider(algorithm, problem, defaults, given, progress)

    origin = f"the plugin {declared.file}" if declared.file else "your own code"
    return Algorithm(
        key=declared.name,
        title=declared.name,
        summary=f"{declared.name}: from {origin}.",
        parameters=parameters,
        main=parameters[0].name if parameters else "",
        build=lambda problem, values: PluginClusterer(declared, dict(values), problem.seed),
        suggest=by_count.suggesting_count(lambda problem: defaults) if of_count else along_slider,
        contours="Membership" if declared.fuzzy else "Margin",
        weighted=declared.weighted,
        plugin=declared,
    )


def _count(slider: Slider | None) -> Parameter:
    if slider is None:
        return by_count.N_CLUSTERS
    return replace(by_count.N_CLUSTERS, span=_parameter(slider).span)


def _parameter(slider: Slider) -> Parameter:
    """A plugin's slider as a parameter, under the estimator's own name for it."""
    return Parameter(
        slider.name,
        "",
        slider.name,
        f"The estimator's {slider.name}.",
        lambda problem, values: (slider.low, slider.high),
        kind="integer" if slider.whole else "number",
        scale="log" if slider.log else "linear",
    )


def _by_first_slider(
    algorithm: Algorithm, problem: Problem, defaults: Values, given: Values, progress: Progress
) -> Suggestion:
    """The registered values or, if a count is asked for, the middle of those that come nearest."""
    main, values = algorithm.main, {**defaults, **given}
    wanted = values.pop("n_clusters", None)
    if not main or main in given:
        return Suggestion(values)
    count, ranges = problem.remembered(
        (algorithm.plugin, *sorted(values.items())),
        lambda: _counts_along(algorithm, problem, values, progress),
    )
    middles = {each: stops[len(stops) // 2] for each, stops in ranges.items()}
    middles[count] = values[main]
    reason = "These are the values that the plugin starts with."
    widest = [each for each in sorted(ranges, key=lambda c: -len(ranges[c])) if 1 < each <= FINEST]
    if not (wanted or count) and widest:
        count = widest[0]
        reason = f"The plugin's own {main} leaves only noise, and this one gives {count} clusters."
    if wanted:
        count = min(middles, key=lambda each: (not each, abs(each - wanted), each != count))
        reason = f"This {main} gives {counted(count, 'cluster')}."
        reason += f" None that was tried gives {wanted}." * (count != wanted)
    others = [each for each in widest if each != count][: MOST_LEVELS - 1]
    runners_up = tuple((f"{each} clusters", {main: middles[each]}) for each in others)
    counts = (count, *others) if count else ()
    return Suggestion({**values, main: middles[count]}, reason, runners_up, counts)


def _counts_along(
    algorithm: Algorithm, problem: Problem, values: Values, progress: Progress
) -> tuple[int, dict[int, list[float]]]:
    """The number of clusters at these values, and the main slider's stops by the number there."""
    main = algorithm.parameter(algorithm.main)

    def count_at(value: float) -> int:
        model = algorithm.fit(problem, {**values, main.name: value}, problem.sweep_rows)
        return len(model.cluster_centers_)

    count, ranges = count_at(values[main.name]), defaultdict(list)
    stops = main.stops(main.span(problem, values), STOPS_TRIED)
    for done, stop in enumerate(stops):
        progress(done, len(stops))
        with suppress(PluginError):  # Few windows may not allow every value.
            ranges[count_at(stop)].append(stop)
    return count, dict(ranges)
