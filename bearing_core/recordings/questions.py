"""Gathering what is in doubt, so that the files of one shape are asked about once."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from bearing_core.arrays import digest_of
from bearing_core.recordings.options import Layout, Question
from bearing_core.recordings.sheet import Sheet

_PREVIEW_ROWS = 8
_PREVIEW_COLUMNS = 50


def shape_of(sheet: Sheet) -> str:
    """A digest of a sheet's format and column names. A lone variable may go by any name."""
    columns = sheet.captures[0].columns if sheet.captures else sheet.columns
    names = [column.name.casefold() for column in columns] if len(columns) > 1 else []
    return digest_of(sheet.source + " cells" * bool(sheet.captures), names, sheet.fs is None)[:16]


def preview_of(shape: str, sheet: Sheet) -> Question:
    """A question that asks nothing yet."""
    shown = sheet.columns[:_PREVIEW_COLUMNS]
    return Question(
        shape=shape,
        files=(),
        asks={},
        proposed=Layout(),
        columns=tuple(column.name for column in sheet.columns),
        numeric_columns=tuple(column.name for column in sheet.columns if column.numeric),
        first_rows={column.name: column.values[:_PREVIEW_ROWS].tolist() for column in shown},
    )


@dataclass
class Shapes:
    """The files of each shape, with how they were read and what is in doubt."""

    _questions: dict[str, Question] = field(default_factory=dict)
    _files: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, name: str, preview: Question) -> None:
        self._questions.setdefault(preview.shape, preview)
        self._files[preview.shape].append(name)

    def was_read(
        self, shape: str, layout: Layout, asks: dict[str, str], remarks: list[str]
    ) -> None:
        known = self._questions[shape]
        proposed = layout if known.proposed == Layout() else known.proposed
        self._questions[shape] = replace(
            known,
            asks={**asks, **known.asks},
            proposed=proposed,
            remarks=tuple(dict.fromkeys([*known.remarks, *remarks])),
        )

    def ask(self, shape: str, topic: str, words: str, proposed: Any = None) -> None:
        """Add a question that only the set of files raises, such as the order of dates."""
        if topic not in (known := self._questions[shape]).asks:
            layout = replace(known.proposed, **{topic: proposed})
            self._questions[shape] = replace(
                known, asks={**known.asks, topic: words}, proposed=layout
            )

    def questions(self, without_rate: set[str], rate_unsaid: set[str]) -> list[Question]:
        """Each shape's question. In `rate_unsaid`, some files have a rate that nobody gave."""
        questions = []
        for shape, question in self._questions.items():
            asks = dict(question.asks)
            if shape not in without_rate | rate_unsaid:
                asks.pop("time_unit", None)
            elif shape in without_rate and "time_unit" not in asks:
                asks["fs"] = "What is the sampling rate?"
            questions.append(replace(question, files=tuple(self._files[shape]), asks=asks))
        return questions
