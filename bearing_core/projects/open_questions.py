"""The reader's questions about files, without those that removals and typed rates have settled."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from bearing_core.projects.part_names import all_origins, origins
from bearing_core.recordings import Layout, Question, Recording
from bearing_core.recordings.metadata.provenance import ANSWER, EDIT, source_of


def still_open(
    questions: Iterable[Question],
    recordings: Sequence[Recording],
    present: Collection[str],
    *,
    rate_given: bool,
) -> list[Question]:
    """The questions as they stand for the files that are `present`."""
    without_rate = all_origins(each.name for each in recordings if each.fs is None)
    typed = {
        origin: each.fs
        for each in recordings
        if source_of(each, "fs") in (ANSWER, EDIT)
        for origin in origins(each.name)
    }
    layouts = []
    for question in questions:
        answered = set()
        if without_rate.isdisjoint(question.files):
            stated = rate_given or typed.keys() >= set(question.files)
            answered = {"fs", "time_unit"} if stated else {"fs"}
        asks = {key: words for key, words in question.asks.items() if key not in answered}
        meant = without_rate if asks.keys() == {"fs"} else present
        if files := tuple(file for file in question.files if file in meant):
            rates = {typed.get(file) for file in files}
            proposed = Layout(fs=rates.pop() if len(rates) == 1 else None).over(question.proposed)
            layouts.append(replace(question, files=files, asks=asks, proposed=proposed))
    return layouts
