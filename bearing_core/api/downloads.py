"""The files under Save or export, made from what a tab shows."""

from dataclasses import dataclass

from bearing_core.analysis.diagnosing import Diagnosis, diagnose_as_set
from bearing_core.analysis.saved import to_bytes
from bearing_core.api.signal.report_figures import added_figures
from bearing_core.api.tune.live_figure import live_figure
from bearing_core.export import script
from bearing_core.export.report import report_html
from bearing_core.export.spreadsheets import FORMATS
from bearing_core.export.tables import TABLES, paper_table
from bearing_core.features import FeatureTable
from bearing_core.recordings import Recording
from bearing_core.session.cluster_names import named
from bearing_core.session.view import View
from bearing_core.workflows.diagnoses import diagnosis_of


@dataclass(frozen=True)
class Downloads:
    view: View

    def saved_analysis(self) -> bytes:
        return to_bytes(self.view.analysis)

    def table(self, name: str, suffix: str) -> bytes:
        analysis = self.view.analysis
        frame = paper_table(analysis, name) if suffix == ".tex" else TABLES[name][1](analysis)
        return FORMATS[suffix](frame)

    def report(self) -> str:
        shown = self.view.tuning.result_of(self.view.settings)
        analysis = named(self.view.tuning, shown.analysis)
        recordings = self.view.files.recordings or list(self.view.project.recordings.values())
        return report_html(
            analysis,
            recordings,
            self._diagnosis(recordings),
            title=self.view.project.title,
            slots=shown.slots,
            skipped=self.view.files.skipped,
            pictures=[(each.title, each.image) for each in added_figures(self.view.project)],
        )

    def _diagnosis(self, recordings: list[Recording]) -> Diagnosis | None:
        if self.view.project.withheld.diagnosis:
            return None
        if self.view.files is self.view.project.files:
            return diagnosis_of(self.view.project)
        return diagnose_as_set(recordings, self.view.settings)

    def live_figure(self) -> str:
        shown = self.view.tuning.result_of(self.view.settings)
        analysis = named(self.view.tuning, shown.analysis)
        return live_figure(analysis, self.view.project.title, shown.slots).html

    def python_script(self, *, with_paths: bool) -> str:
        analysis, data, files = self.view.analysis, self.view.tuning.pipeline.data, self.view.files
        if files.files:
            sources = [each for name, each in files.files.items() if name not in files.missing]
            tables = [table.name for table in files.tables_in_use]
            return script.script_for_files(
                analysis, data, sources, files.options, with_paths=with_paths, tables_in_use=tables
            )
        if isinstance(data, FeatureTable):
            saved = self.view.project.analysis_file
            return script.script_for_saved(
                analysis, saved.name if saved else self.view.project.title, with_paths=with_paths
            )
        return script.script_for_rig(analysis, data, with_paths=with_paths)
