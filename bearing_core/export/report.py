"""One HTML file that tells the whole of an analysis. It fetches nothing, and is fit to print."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.metadata import version
from pathlib import Path
from platform import python_version

import plotly.graph_objects as go
from jinja2 import Template
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from bearing_core.analysis import Analysis, scores
from bearing_core.analysis.apply.verdict_override import outvoted
from bearing_core.analysis.colours import colour_slots
from bearing_core.analysis.diagnosing import Diagnosis, diagnose_as_set, doubt_words, velocity_words
from bearing_core.analysis.explain.profiles import followed_metadata
from bearing_core.analysis.names import members, pooled, proposed_names
from bearing_core.analysis.settings import PURPOSES, SCALINGS, SELECTIONS
from bearing_core.analysis.sweeps.plane_check import hidden_by_plane
from bearing_core.diagnosis import PooledVerdict, Verdict
from bearing_core.diagnosis.faults.verdict import damage_in, measurement_warnings
from bearing_core.errors import DataError, FileError
from bearing_core.export import plots
from bearing_core.export.atomic_files import writing
from bearing_core.export.script import settings_source
from bearing_core.export.tables import clusters_table, recordings_table
from bearing_core.export.templating import WIDTH, template_environment
from bearing_core.figures.status import LOOKS
from bearing_core.figures.style import colour
from bearing_core.recordings import Recording, audit
from bearing_core.stability import Stability
from bearing_core.version import VERSION

TITLE = "Bearing analysis"
MOST_ENVELOPES = 8
MOST_CLUSTERS_LISTED = 60
_LIBRARIES = ("numpy", "scipy", "scikit-learn", "pandas", "PyWavelets", "plotly")


@dataclass(frozen=True)
class ClusterFault:
    """What the signals of one cluster show, and a typical one of them."""

    cluster: int
    verdict: PooledVerdict
    n_searched: int
    n_recordings: int
    example: str | None


def write_report(
    analysis: Analysis,
    path: str | os.PathLike[str],
    recordings: Sequence[Recording] = (),
    *,
    title: str = TITLE,
) -> None:
    """Write the report. Faults are named only from the `recordings`, which hold the signals."""
    files = set(analysis.space.table.windows["file"])
    analysed = [each for each in recordings if each.name in files]
    diagnosis = diagnose_as_set(analysed, analysis.settings)
    content = report_html(analysis, recordings, diagnosis, title=title)
    with writing(Path(path)) as draft:
        draft.write_bytes(content.encode())


def report_html(
    analysis: Analysis,
    recordings: Sequence[Recording],
    diagnosis: Diagnosis | None,
    *,
    title: str,
    slots: Sequence[int] | None = None,
    skipped: Sequence[FileError] = (),
    pictures: Sequence[tuple[str, str]] = (),
) -> str:
    """The report's HTML.

    `skipped` are the files that could not be read. `pictures` are titles and data URLs. A student's
    report has no `diagnosis` while the lecturer withholds it.
    """
    withheld, diagnosis = diagnosis is None, diagnosis or Diagnosis(())
    analysed = set(analysis.space.table.windows["file"])
    verdicts = {file: each for file, each in diagnosis.verdicts.items() if file in analysed}
    analysis = analysis.named(analysis.names, proposed_names(analysis, verdicts))
    slots = slots or colour_slots(analysis)
    faults = _faults(analysis, verdicts)
    stability, unscored = _stability(analysis)
    damaged = (each.example for each in faults if each.verdict.damaged)
    envelopes = {}
    for file in [*filter(None, damaged)][:MOST_ENVELOPES]:
        with suppress(DataError):  # The diagnosis's recording has only the channels searched.
            envelopes[file] = _drawn(plots.plot_envelope(diagnosis.standings[file].recording))
    files = recordings_table(analysis)
    return _template().render(
        title=title,
        today=date.today().isoformat(),
        analysis=analysis,
        table=analysis.space.table,
        simulated=analysis.space.table.simulated,
        colours=[colour(slot) for slot in slots],
        clusters=clusters_table(analysis).head(MOST_CLUSTERS_LISTED).to_dict("records"),
        files=files.astype(object).where(files.notna(), None).to_dict("records"),
        excluded=[*skipped, *analysis.space.table.excluded],
        doubts=[*analysis.warnings, *audit(recordings), *measurement_warnings(verdicts)],
        followed=followed_metadata(analysis),
        stability=stability,
        unscored=unscored,
        hidden=hidden_by_plane(analysis, stability) if stability else [],
        diagnosis=diagnosis,
        withheld=withheld,
        faults=faults,
        parts=damage_in(verdicts.values()),
        outvoted=outvoted(analysis, verdicts),
        verdicts=verdicts,
        settings=settings_in_words(analysis),
        source=settings_source(analysis.settings),
        versions={"Bearing Lens": VERSION, "Python": python_version()}
        | {name: version(name) for name in _LIBRARIES},
        figures={name: _drawn(each) for name, each in plots.figures_of(analysis, slots).items()},
        envelopes=envelopes,
        pictures=pictures,
        plotly=Markup(get_plotlyjs()),
    )


@cache
def _template() -> Template:
    environment = template_environment()
    environment.filters |= {"show": format, "ari": scores.read_ari}
    environment.filters["silhouette"] = scores.read_silhouette
    environment.filters |= {"velocity": velocity_words, "doubts": doubt_words}
    return environment.get_template("report.html", globals={"looks": LOOKS})


def _faults(analysis: Analysis, verdicts: Mapping[str, Verdict]) -> list[ClusterFault]:
    faults = []
    for cluster, counts in enumerate(members(analysis)):
        if found := pooled(counts, verdicts):
            verdict, searched = found
            example = None if verdict.example is None else searched[verdict.example]
            faults.append(ClusterFault(cluster, verdict, len(searched), len(counts), example))
    return faults


def _stability(analysis: Analysis) -> tuple[Stability | None, str]:
    try:
        return analysis.stability(), ""
    except DataError as error:
        return None, str(error)


def settings_in_words(analysis: Analysis) -> dict[str, str]:
    """An analysis's main settings, as headings and values for a reader."""
    settings = analysis.settings
    own = {
        f"{each.label} {each.symbol}".strip(): _short(settings.given[each.name])
        for each in settings.method.parameters
        if settings.given.get(each.name) is not None
    }
    return {
        "Purpose": PURPOSES[settings.purpose],
        "Labels": "Used" if analysis.space.table.classes else "None used",
        "Selection": SELECTIONS[analysis.space.selection.method],
        "Scaling": SCALINGS[settings.scaling],
        "Algorithm": settings.method.title,
        **own,
        "Seed": str(settings.seed),
        **{
            f"Own {each.kind} {each.name}": f"From {each.file or 'Python'}"
            for each in analysis.plugins
        },
    }


def _short(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_short, value))
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _drawn(figure: go.Figure) -> Markup:
    figure.update_layout(width=WIDTH, font={"size": 11, "family": "sans-serif"})
    config = {"displaylogo": False, "showSendToCloud": False, "responsive": False}
    # Plotly writes <, > and / in its JSON as escapes, so no text can end the script.
    return Markup(figure.to_html(config, full_html=False, include_plotlyjs=False))
