"""What the clusters are called. Nothing here searches a signal, so a drag may call it."""

from typing import Literal, NamedTuple

from bearing_core.analysis import Analysis
from bearing_core.analysis.names import label_names, proposed_names
from bearing_core.session.tuning import TuningSession


class ClusterName(NamedTuple):
    """A cluster's name and its source. One from the signal is only proposed."""

    text: str
    source: Literal["user", "label", "signal"]

    @property
    def proposed(self) -> bool:
        return self.source == "signal"

    @property
    def shown(self) -> str:
        return self.text + "?" * self.proposed


def cluster_names(tuning: TuningSession, analysis: Analysis) -> list[ClusterName | None]:
    """For each cluster: the user's name, else its label, else the fault found in it so far."""
    current = named(tuning, analysis)
    names = {cluster: ClusterName(text, "signal") for cluster, text in current.proposed.items()}
    names |= {each: ClusterName(text, "label") for each, text in label_names(analysis).items()}
    names |= {cluster: ClusterName(text, "user") for cluster, text in current.names.items()}
    return [names.get(cluster) for cluster in range(analysis.n_clusters)]


def named(tuning: TuningSession, analysis: Analysis) -> Analysis:
    """The analysis with the tuning session's names on it, as it is saved, reported and applied."""
    analysis = analysis.with_window_names(tuning.window_names)
    return analysis.named(analysis.names, proposed_names(analysis, tuning.verdicts))


def rename(tuning: TuningSession, analysis: Analysis, cluster: int, name: str) -> None:
    """Name a cluster's windows, so that the name follows them as the clusters change."""
    rows = analysis.labels == cluster
    tuning.name_windows(tuning.window_names.given(analysis.space.table, rows, name))
