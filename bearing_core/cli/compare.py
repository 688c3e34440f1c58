"""`bearing-lens compare`: every algorithm on the same samples, or a published study."""

from collections.abc import Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any, get_args

import click
import pandas as pd

from bearing_core import comparison
from bearing_core.analysis import Pipeline, Settings, data_of
from bearing_core.analysis.scores import read_ari, read_silhouette
from bearing_core.analysis.settings import parse_values
from bearing_core.cli.bulk import tell_about
from bearing_core.cli.figure_options import figure_options, paper_files
from bearing_core.cli.inputs import Inputs, optional_reading_options, tell
from bearing_core.cli.outputs import out_folder, write_json, writing_results
from bearing_core.cli.plugin_options import Offered
from bearing_core.cli.progress import Bars
from bearing_core.cli.settings_options import comparison_options
from bearing_core.clustering import ALGORITHMS
from bearing_core.comparison import held_out_scores, wording
from bearing_core.comparison.folds import folds_of
from bearing_core.comparison.result import N_RUNS, Comparison, Over, runs_frame, stability_of
from bearing_core.comparison.studies import STUDIES, Study
from bearing_core.comparison.studies.study import AS_PUBLISHED, suffix_of
from bearing_core.export import publication
from bearing_core.export.figure_style import FigureStyle
from bearing_core.export.spreadsheets import write_table
from bearing_core.jobs.pool import FEW_JOBS, in_parallel
from bearing_core.version import VERSION


@click.command()
@out_folder
@click.option(
    "--study",
    type=click.Choice(list(STUDIES)),
    help="Rerun a published study. two-bearing is simulated, and needs no PATH.",
)
@click.option(
    "--algorithm",
    "algorithms",
    multiple=True,
    type=Offered(ALGORITHMS.keys),
    help="An algorithm to compare. Repeat it. Default: all.",
)
@click.option(
    "--runs", "n_runs", type=click.IntRange(2), default=N_RUNS, metavar="N", help="Default: 30."
)
@click.option(
    "--over",
    type=click.Choice(get_args(Over)),
    help="What differs from run to run: the sample of recordings (the default) and the start, or "
    "only the start.",
)
@click.option(
    "--hold-out",
    "ways",
    multiple=True,
    metavar="FIELD",
    help="Also score with each file, load, speed or tag held out in turn. Repeat it.",
)
@click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Cores to use. Default: up to four."
)
@optional_reading_options
@comparison_options
@figure_options
def compare(
    inputs: Inputs,
    settings: Settings,
    values: dict[str, str],
    out: Path,
    study: str | None,
    algorithms: tuple[str, ...],
    ways: tuple[str, ...],
    over: Over | None,
    style: FigureStyle | None,
    n_runs: int,
    jobs: int | None,
) -> None:
    """Run the algorithms on the same samples of recordings, and test whether they differ.

    Writes runs.csv and summary.json, and for a study also figures/ and tables/. Each algorithm
    takes the values that it has, and the rest are suggested from the data.

    \b
    Examples:
      bearing-lens compare recordings/ --hold-out load --out results
      bearing-lens compare --study two-bearing --out results
    """
    context = click.get_current_context()
    context.with_resource(in_parallel(jobs or FEW_JOBS))
    report = context.with_resource(closing(Bars()))
    if study is None:
        if not inputs.paths:
            raise click.UsageError("Give a PATH to compare on, or --study two-bearing.")
        entries = comparison.entries_for(settings, algorithms or ALGORITHMS, values)
        entries = [_parsed(entry, values) for entry in entries]
        _on_data(inputs, entries, ways, out, style, n_runs, over or "recordings", report)
    elif values or algorithms or ways or over or settings != Settings(seed=settings.seed):
        raise click.UsageError(
            "A study has its own settings. Only --seed, --runs, --jobs and the figures' apply."
        )
    elif inputs.paths and not STUDIES[study].records:
        raise click.UsageError(f"The {study} study is simulated. Leave out the PATH.")
    else:
        _rerun(STUDIES[study], inputs, settings.seed, out, style or FigureStyle(), n_runs, report)
    click.echo(f"Results are in {out}.")


def _parsed(entry: Settings, texts: dict[str, str]) -> Settings:
    """The settings with their values parsed from text, as this algorithm declares them."""
    own = {name: text for name, text in texts.items() if name in entry.parameters}
    return entry.tuned(parse_values(entry.method, own))


def _on_data(
    inputs: Inputs,
    entries: list[Settings],
    ways: Sequence[str],
    out: Path,
    style: FigureStyle | None,
    n_runs: int,
    over: Over,
    report: Bars,
) -> None:
    pipeline = Pipeline(data_of(inputs.read()))
    table = pipeline.space(entries[0], report).table
    tell_about(table)
    for way in ways:  # refused now, and not after the runs
        folds_of(table, way)
    cases = comparison.compare(pipeline, entries, n_runs=n_runs, over=over, report=report)
    states, summary = cases[0], {"simulated": table.simulated, **_summary(cases)}
    report.close()
    click.echo(f"{summary['quotation']}\n")
    for each in cases:
        _print(each)
    items = publication.of_comparisons(cases)
    if not states.case.labelled:
        ranking = stability_of(states, report)
        report.close()
        items = chain(items, publication.of_ranking(ranking, states, by_recording=True))
        summary["stability"] = ranking.to_frame().to_dict("index")
        click.echo(f"{ranking.reading}\n")
    ran = [states.case.aimed(entry) for entry in entries if entry.method.title in states.runs]
    summary["held_out"] = {way: _held_out(pipeline, ran, states, way, report) for way in ways}
    with writing_results(out, paper_files(items, style)) as file:
        write_table(runs_frame(cases), file("runs.csv"))
        write_json({"version": VERSION, **summary}, file("summary.json"))


def _held_out(
    pipeline: Pipeline, entries: Sequence[Settings], states: Comparison, way: str, report: Bars
) -> dict[str, Any]:
    scores = comparison.held_out_each(pipeline, entries, way, report)
    report.close()
    rows = {
        title: {
            "in_sample": comparison.in_sample(states.settled(title)),
            "held_out": score.balanced_accuracy,
            "undecided": score.undecided,
            "wrong": score.wrong,
        }
        for title, score in zip(states.runs, scores, strict=True)
    }
    click.echo(f"{scores[0].title}, balanced accuracy\n{_text(pd.DataFrame(rows).T)}\n")
    for note in (notes := held_out_scores.caveats(scores)):
        tell(f"Note: {note}")
    return {"balanced_accuracy": rows, "notes": notes}


def _rerun(
    study: Study,
    inputs: Inputs,
    seed: int,
    out: Path,
    style: FigureStyle,
    n_runs: int,
    report: Bars,
) -> None:
    loaded = inputs.read().recordings if inputs.paths else ()
    found = study.rerun(loaded, seed=seed, n_runs=n_runs, report=report)
    report.close()
    summary = {
        "version": VERSION,
        "study": study.key,
        "simulated": found.table.simulated,
        "assumptions": study.assumptions,
        "findings": [each._asdict() for each in found.findings],
        "variants": {name: _summary(cases) for name, cases in found.variants.items()},
        "stability": found.ranking and found.ranking.to_frame().to_dict("index"),
    }
    with writing_results(out, paper_files(publication.of_study(study, found), style)) as file:
        for name, cases in found.variants.items():
            write_table(runs_frame(cases), file(f"runs{suffix_of(name)}.csv"))
        write_table(pd.DataFrame(found.findings), file("findings.csv"))
        if found.sweep:
            write_table(found.sweep.runs, file("cluster_counts.csv"))
        write_json(summary, file("summary.json"))
    click.echo(f"{study.title}. {study.summary}\n")
    for question, published, ours, verdict in found.findings:
        claim = f"\n  Published: {published}" if published else ""
        click.echo(f"{question}{f': {verdict}' if verdict else ''}{claim}\n  Here: {ours}")
    click.echo(f"\nTo quote, {AS_PUBLISHED}\n{wording.quotation(found.variants[AS_PUBLISHED])}")
    click.echo("".join(["\nAssumptions\n", *(f"- {each}\n" for each in study.assumptions)]))
    click.echo(f"As published and retuned: {wording.SCOPE}")


def _summary(cases: Sequence[Comparison]) -> dict[str, Any]:
    return {
        "quotation": wording.quotation(cases),
        "cases": [{**each.to_dict(), "notes": wording.caveats(each)} for each in cases],
    }


def _print(result: Comparison) -> None:
    table, read = result.overview(), read_ari if result.case.labelled else read_silhouette
    table["reading"] = table["mean"].map(read)
    click.echo(f"{result.case.title}, by {result.score_title}\n{_text(table)}\n")
    for note in wording.caveats(result):
        tell(f"Note: {note}")


def _text(table: pd.DataFrame) -> str:
    return table.to_string(float_format="{:.3f}".format)
