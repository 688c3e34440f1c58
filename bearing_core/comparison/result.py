"""One case's comparison: its runs, their tests, and its tables."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from typing import Any, Literal, get_args

import pandas as pd

from bearing_core.analysis import Analysis, Pipeline, Settings
from bearing_core.analysis.pipeline import Data, pipeline_on
from bearing_core.analysis.sweeps.shared_jobs import quickest_first
from bearing_core.analysis.sweeps.stability import Sweeps
from bearing_core.analysis.sweeps.stability_results import Ranking
from bearing_core.clustering import ALGORITHMS, Suggestion
from bearing_core.comparison.cases import (
    DETECTION,
    STATES,
    Case,
    detection_case,
    entries_for,
    why_no_detection,
)
from bearing_core.comparison.runs import SCORES, Memory, Runs, jobs_of_runs
from bearing_core.comparison.samples import HalfSamples
from bearing_core.comparison.statistics import Tests, tests_over_samples, tests_over_starts
from bearing_core.errors import DataError, SettingError
from bearing_core.jobs.cache import MemoryCache
from bearing_core.jobs.pool import in_parallel
from bearing_core.progress import Report, silent

N_RUNS = 30
Over = Literal["recordings", "starts"]


@dataclass(frozen=True, eq=False)
class Comparison:
    """Every algorithm's runs on one case, and the tests between them.

    `runs` and `left_out` are keyed by the algorithms' titles. `score` is what ranks them. Without
    `samples`, the runs differ only in their starts. So they do if those are too few.
    """

    case: Case
    runs: Mapping[str, Runs]
    left_out: Mapping[str, str]
    score: str
    samples: HalfSamples | None = None

    @property
    def score_title(self) -> str:
        return SCORES[self.score]

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The ranking score, in a row for each seed and a column for each algorithm."""
        return pd.DataFrame({title: runs.table[self.score] for title, runs in self.runs.items()})

    @cached_property
    def tests(self) -> Tests:
        if self.samples is None:
            return tests_over_starts(self.scores)
        return tests_over_samples(self.scores, self.samples)

    @property
    def resampled(self) -> bool:
        return self.samples is not None and self.samples.are_enough

    @property
    def ranked(self) -> list[Runs]:
        return [self.runs[title] for title in self.tests.order]

    def settled(self, title: str) -> Analysis:
        """An algorithm's settings fitted as `analyze` and Tune fit them, from several starts."""
        runs = self.runs[title]
        return Analysis(self.case.space, runs.settings, runs.model, Suggestion(runs.settings.given))

    def by(self, score: str) -> "Comparison":
        """The same runs, ranked by another score."""
        return replace(self, score=score)

    def overview(self) -> pd.DataFrame:
        """A row for each algorithm, best first: its scores, and a typical run's size and time."""
        rows = {
            runs.title: {
                **runs.table[self.score].agg(["mean", "median", "min", "max"]),
                "clusters": int(runs.table["n_clusters"].mode()[0]),
                "seconds": runs.table["seconds"].median(),
            }
            for runs in self.ranked
        }
        return pd.DataFrame.from_dict(rows, orient="index")

    def to_frame(self) -> pd.DataFrame:
        """A row for each run: algorithm, case, seed, rand, ari; and without labels, silhouette."""
        tables = {runs.settings.algorithm: runs.table for runs in self.runs.values()}
        frame = pd.concat(tables, names=["algorithm"]).reset_index().assign(case=self.case.key)
        extra = [] if self.case.labelled else ["silhouette"]
        return frame.reindex(columns=["algorithm", "case", "seed", "rand", "ari", *extra])

    def to_dict(self) -> dict[str, Any]:
        tests = self.tests
        return {
            "case": self.case.key,
            "score": self.score,
            "over": "recordings" if self.resampled else "starts",
            "best": tests.best,
            "features": [axis.name for axis in self.case.space.selection.axes],
            "algorithms": [
                {
                    "algorithm": runs.settings.algorithm,
                    "title": runs.title,
                    "settings": runs.settings.given,
                    "deterministic": runs.fixed,
                    **runs.table.agg(["min", "mean", "median", "max"]).to_dict(),
                }
                for runs in self.ranked
            ],
            "left_out": self.left_out,
            "friedman": tests.friedman and asdict(tests.friedman),
            "pairs": [{**asdict(pair), "winner": pair.winner} for pair in tests.pairs],
        }


def compare(
    data: Pipeline | Data | pd.DataFrame,
    algorithms: Sequence[str | Settings] | None = None,
    *,
    settings: Settings | None = None,
    n_runs: int = N_RUNS,
    over: Over = "recordings",
    jobs: int | None = None,
    report: Report = silent,
) -> list[Comparison]:
    """Compare algorithms on every state and, if a class is healthy, on healthy against faulty.

    `data` are recordings or a table of features. `algorithms` are names, by default all, which
    share the features of `settings`; or `Settings` for each, on the same features. Runs are `over`
    samples of the `recordings`, or over random `starts` on all of them. `jobs` is the most
    processes to use: by default those of `in_parallel`, or up to four.
    """
    given = [algorithms] if isinstance(algorithms, str) else algorithms or ALGORITHMS
    entries = [
        each if isinstance(each, Settings) else entries_for(settings or Settings(), [each])[0]
        for each in given
    ]
    if len({each.before_clustering() for each in entries}) > 1:
        raise SettingError(
            "Algorithms are compared on the same features, but these settings choose different "
            "ones. Let them differ only in the algorithm and its values."
        )
    if len({each.algorithm for each in entries}) < len(set(entries)):
        raise SettingError(
            "An algorithm can be compared only once, but one is given with two settings. "
            "Compare them in separate calls."
        )
    run = partial(compare_case, n_runs=n_runs, over=over, report=report)
    with in_parallel(jobs) if jobs else nullcontext():
        space = pipeline_on(data).space(entries[0], report)
        states = run(Case(STATES, space), entries)
        if not why_no_detection(space):
            case = detection_case(space, entries[0])
            return [states, run(case, [case.carried(entry) for entry in entries])]
    if states.case.labelled and space.table.healthy is not None:
        return [states, replace(states, case=Case(DETECTION, space))]
    return [states]


def compare_case(
    case: Case,
    entries: Sequence[Settings],
    *,
    n_runs: int = N_RUNS,
    over: Over = "recordings",
    report: Report = silent,
    memory: Memory | None = None,
    so_far: Callable[[Comparison], object] | None = None,
) -> Comparison:
    """Run each entry `n_runs` times on one case.

    Values that an entry leaves open are suggested, with a cluster for each class. `so_far` is given
    the algorithms that are done, as each comes in.
    """
    if not entries or n_runs < 2:
        raise SettingError("A comparison needs an algorithm or more, and two runs or more.")
    if over not in get_args(Over):
        raise SettingError(f"Runs are over recordings or over starts, not over {over}.")
    samples = HalfSamples.of(case.space.table) if over == "recordings" else None
    resampled = samples is not None and samples.are_enough
    seeds = tuple((entries[0].seed + run) % 2**32 for run in range(n_runs))
    requests = [case.aimed(entry) for entry in entries]
    jobs = jobs_of_runs(case.space, seeds, resampled, memory or MemoryCache(len(requests)))
    found: dict[Settings, Runs | str] = {}

    def gathered() -> Comparison:
        titled = {each.method.title: found[each] for each in requests if each in found}
        runs = {title: each for title, each in titled.items() if isinstance(each, Runs)}
        left_out = {title: each for title, each in titled.items() if isinstance(each, str)}
        return Comparison(case, runs, left_out, "ari" if case.labelled else "silhouette", samples)

    def check(*_: int) -> None:
        report(f"{case.title}: running the algorithms", len(found), len(requests))

    with closing(jobs.results(quickest_first(requests), check)) as results:
        for request, runs in results:
            found[request] = runs
            if so_far and isinstance(runs, Runs):
                so_far(gathered())
    if not (whole := gathered()).runs:
        raise DataError(str(found[requests[0]]))
    return whole


def runs_frame(comparisons: Sequence[Comparison]) -> pd.DataFrame:
    return pd.concat([each.to_frame() for each in comparisons], ignore_index=True)


def stability_of(
    comparison: Comparison,
    report: Report = silent,
    *,
    by_recording: bool = True,
    memory: Memory | None = None,
) -> Ranking:
    """EFDSE and the internal indices of each algorithm's settled fit."""
    entries = [runs.settings for runs in comparison.runs.values()]
    first = comparison.settled(entries[0].method.title)
    return Sweeps(first, by_recording, memory or MemoryCache(len(entries))).ranking(report, entries)
