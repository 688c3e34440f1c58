"""The project and settings that one tab shows."""

from dataclasses import dataclass

from bearing_core.analysis import Analysis, Settings
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.session.cluster_names import named
from bearing_core.session.project import Project
from bearing_core.session.tuning import TuningSession


@dataclass(frozen=True)
class View:
    """A project as of one `revision`, whatever other tabs have made of it since."""

    revision: int
    project: Project
    files: RecordingSet
    tuning: TuningSession
    settings: Settings

    @classmethod
    def of(cls, project: Project) -> "View":
        tuning, revision = project.tuning, project.history.revisions.present
        return cls(revision, project, project.files, tuning, tuning.settings)

    @property
    def analysis(self) -> Analysis:
        return named(self.tuning, self.tuning.result_of(self.settings).analysis)
