"""The cluster tree of the result on show, and the colour that each of its branches keeps."""

from dataclasses import dataclass

from bearing_core.analysis import Analysis, Settings, Space
from bearing_core.analysis.colours import Colouring, colour_slots
from bearing_core.analysis.levels import with_count_open
from bearing_core.analysis.sweeps.cluster_tree import cuts_of, with_present
from bearing_core.progress import Progress


@dataclass(frozen=True)
class Shown:
    """A result with the palette slot of each of its clusters."""

    analysis: Analysis
    slots: list[int]

    @property
    def colouring(self) -> Colouring:
        return self.analysis.labels, self.slots


@dataclass(frozen=True)
class _Tree:
    subject: tuple[Space, Settings]
    cuts: list[Analysis]
    colours: dict[int, Colouring]


class Branches:
    """The latest cluster tree with its colours, kept for as long as only the count changes."""

    def __init__(self) -> None:
        self._tree: _Tree | None = None

    def colouring_at(self, analysis: Analysis) -> Colouring | None:
        """How the tree has drawn the cut with this result's count, if it has."""
        tree = self._tree_of(analysis)
        return tree.colours.get(analysis.n_clusters) if tree else None

    def around(self, shown: Shown, progress: Progress) -> list[Shown]:
        """The tree's cuts, coarsest first. A new one takes its neighbour's colours."""
        present = shown.analysis
        if (tree := self._tree_of(present)) is None:
            tree = self._tree = _Tree(_subject(present), cuts_of(present, progress), {})
        cuts = with_present(tree.cuts, present)
        coarser = [each for each in reversed(cuts) if each.n_clusters < present.n_clusters]
        finer = [each for each in cuts if each.n_clusters > present.n_clusters]
        coloured = {present.n_clusters: shown}
        for way in (coarser, finer):
            last = shown
            for cut in way:
                worn = tree.colours.get(cut.n_clusters) or last.colouring
                last = coloured[cut.n_clusters] = Shown(cut, colour_slots(cut, worn, worn))
        tree.colours.update({count: each.colouring for count, each in coloured.items()})
        return [coloured[each.n_clusters] for each in cuts]

    def _tree_of(self, analysis: Analysis) -> _Tree | None:
        tree = self._tree
        return tree if tree and tree.subject == _subject(analysis) else None


def _subject(analysis: Analysis) -> tuple[Space, Settings]:
    return analysis.space, with_count_open(analysis.settings)
