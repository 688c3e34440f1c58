"""The names of a board's clusters. Nothing here searches a signal, so a drag may call it."""

from typing import NamedTuple

from bearing_core.analysis import Analysis
from bearing_core.analysis.names import proposed_names
from pages.parts.board import Board


class ClusterName(NamedTuple):
    text: str
    proposed: bool


def cluster_names(board: Board, analysis: Analysis) -> list[ClusterName | None]:
    """For each cluster: the user's name, else the fault found in it so far, else None."""
    current = named(board, analysis)
    names = {cluster: ClusterName(text, True) for cluster, text in current.proposed.items()}
    names |= {cluster: ClusterName(text, False) for cluster, text in current.names.items()}
    return [names.get(cluster) for cluster in range(analysis.n_clusters)]


def named(board: Board, analysis: Analysis) -> Analysis:
    """The analysis with the board's names on it, as it is saved, reported and applied."""
    given = board.window_names.of_clusters(analysis)
    return analysis.named(given, proposed_names(analysis, board.verdicts))


def rename(board: Board, analysis: Analysis, cluster: int, name: str) -> None:
    """The name goes to the cluster's windows, and so follows them as the clusters change."""
    rows = analysis.labels == cluster
    board.window_names = board.window_names.given(analysis.space.table, rows, name)
