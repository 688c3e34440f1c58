"""Features of many windows, with where each window came from."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import cast

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from bearing_core import remedies
from bearing_core.arrays import Floats, Ints, Mask, digest_of
from bearing_core.bearings import FaultOrders
from bearing_core.errors import DataError, FileError, SettingError
from bearing_core.features.feature import DEFINITIONS_VERSION, Feature
from bearing_core.features.nouns import Nouns
from bearing_core.features.ready_tables import by_file, features_named, notes_on, rows_of, tags_of
from bearing_core.features.windows.plan import WindowPlan
from bearing_core.recordings import NO_COLUMN, Layout, ReadyTable, guess_healthy
from bearing_core.recordings.columns.table_kinds import names_a_file
from bearing_core.recordings.conditions import load_heading
from bearing_core.recordings.loading.ready_tables import ready_table, sheet_of_frame
from bearing_core.recordings.metadata.names import names_a_state
from bearing_core.recordings.sources import blamed_on
from bearing_core.recordings.units import words

_MOST_COMPARED = 400
_OF_VIBRATION = {"rms", "kurtosis", "kurt", "crest", "impacts", "signature"}
# With less of the data labelled, features chosen for the labels could hide the other states.
ENOUGH_LABELLED = 0.75


def mostly_labelled(labels: Iterable[str | None], sizes: Sequence[float] | None = None) -> bool:
    """Whether two classes or more cover enough of the data. `sizes` say how much each item is."""
    codes, classes = pd.factorize(pd.Series([label or None for label in labels], dtype=object))
    return len(classes) > 1 and bool(np.average(codes >= 0, weights=sizes) >= ENOUGH_LABELLED)


@dataclass(frozen=True)
class Origin:
    """What is remembered of a recording, to know it again and to read it as before."""

    digest: str
    fs: float | None = None
    rpm: float | None = None
    orders: FaultOrders | None = None
    checksum: str | None = None
    run: str | None = None


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """The features of many windows, with each window's file, label and metadata.

    `values` has a row for each row of `windows`, and a column for each of `features`.
    `windows` has the columns `file`, `start_s`, `label` and `clipped`. `metadata` has each
    file's folder, speed, source, time and tags, where known. `plan` is None for a ready table.
    `digest` identifies the values, the labels and the metadata. `window_rpm` has each window's
    speed where a tachometer shows it to vary, and otherwise 0.

    In a ready table, `group` names the column that gave `file`. It is `NO_COLUMN` if rows are
    independent, and None if each table is a group. `row_tags` are the tags that vary within a
    file, with a row for each window.
    """

    values: Floats
    features: tuple[Feature, ...]
    windows: pd.DataFrame
    metadata: pd.DataFrame
    digest: str
    plan: WindowPlan | None = None
    simulated: bool = False
    excluded: tuple[FileError, ...] = ()
    notes: tuple[str, ...] = ()
    stated_healthy: str | None = None
    origins: Mapping[str, Origin] = field(default_factory=dict)
    definitions_version: int = DEFINITIONS_VERSION
    window_rpm: Floats | None = None
    group: str | None = None
    row_tags: pd.DataFrame | None = None

    @classmethod
    def from_ready(cls, tables: Sequence[ReadyTable], *, simulated: bool = False) -> "FeatureTable":
        """The user's own features. A row's `file` is its group, and its `start_s` its number."""
        first = tables[0]
        for table in tables:
            if table.feature_names != first.feature_names:
                raise FileError(
                    table.name,
                    f"Its columns differ from those of {first.name}.",
                    "Load feature tables with the same columns, or one at a time.",
                )
        values = np.vstack([table.values for table in tables]).astype(np.float64)
        whole = np.all(np.isfinite(values), axis=1)
        if not whole.any():
            raise FileError(first.name, "Every row has a missing value.", "Fill or remove them.")
        features = features_named(first.feature_names, values[whole])
        windows, tags = rows_of(tables), tags_of(tables)
        group = next((table.group for table in tables if table.group), None)
        if not group and all(table.independent for table in tables):
            group = NO_COLUMN
        metadata = by_file(tags, windows["file"])
        checksums = [table.checksum for table in tables for _ in table.labels]
        notes = [*notes_on(tables, values[whole])]
        notes += [] if whole.all() else [f"Rows excluded for a missing value: {(~whole).sum()}."]
        found = cls(
            values,
            features,
            windows,
            metadata,
            digest_of(values, features, windows.to_dict("list"), group, tags.to_dict("list")),
            simulated=simulated,
            origins={
                str(file): Origin(digest_of(values[rows]), checksum=checksums[rows[0]])
                for file, rows in windows.groupby("file", sort=False).indices.items()
            },
            group=group,
            row_tags=None if (rest := tags.drop(columns=metadata.columns)).empty else rest,
        )
        if not group:
            notes.append(remedies.GROUP_FOR_ROWS if found.by_row else remedies.GROUP_FOR_TABLES)
        return replace(found, notes=tuple(notes)).take(whole)

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        *,
        label: str | None = None,
        group: str | None = None,
        tags: str | Iterable[str] = (),
        ignore: str | Iterable[str] = (),
        features: str | Iterable[str] = (),
        name: str = "DataFrame",
    ) -> "FeatureTable":
        """The user's own features, from a DataFrame with a row for each sample.

        Columns that are given no role here get one from their names.
        `label` and `group` may be `"none"`. With `features`, no other column is one. `notes` says
        where every column went, and is logged if a column or a row is left out unasked.
        """

        def names(given: str | Iterable[str]) -> tuple[str, ...]:
            return (given,) if isinstance(given, str) else tuple(map(str, given))

        layout = Layout(
            "features",
            names(features),
            label=None if label is None else str(label),
            group=None if group is None else str(group),
            tags=names(tags),
            ignore=names(ignore),
        )
        notes: list[str] = []
        with blamed_on(name):
            read = ready_table(name, sheet_of_frame(frame), layout, notes)
        table = cls.from_ready([read])
        table = replace(table, notes=(*table.notes, *notes))
        unasked = read.roles.keys() - dict(layout.roles).keys() if not layout.signals else ()
        if notes or any(read.roles[each] not in ("feature", "label") for each in unasked):
            logging.getLogger("bearing_lens").warning("%s: %s", name, " ".join(table.notes))
        return table

    @cached_property
    def by_row(self) -> bool:
        """Whether each row is a measurement of its own, as in a table of features with no group."""
        if self.plan is not None:
            return False
        lone_table = self.group is None and len({each.digest for each in self._origins}) == 1
        # Rows with a start are windows of recordings, even if each recording has only one.
        singles = len(self.metadata) == len(self.windows) and "start_s" not in self.attributes
        return lone_table or self.group == NO_COLUMN or singles

    @property
    def nouns(self) -> Nouns:
        if self.plan is not None:
            return Nouns()
        of_files = names_a_file(self.group or "file")
        return Nouns("row", "row" if self.by_row else "recording" if of_files else "group")

    @cached_property
    def of_machines(self) -> bool:
        """Whether anything says that the data are from machines, so that a class may be healthy."""
        if self.plan is not None or self.stated_healthy or self.conditions.notna().any(axis=None):
            return True
        vibration = (_OF_VIBRATION.intersection(words(name)) for name in self.names)
        return any(map(names_a_state, self._labels)) or any(vibration)

    @property
    def attributes(self) -> list[str]:
        """The names of the metadata and of the row tags."""
        return [*self.metadata, *(() if self.row_tags is None else self.row_tags)]

    @property
    def places(self) -> pd.DataFrame:
        """Each window's `file`, `start_s` and `label`; a table's own, where it has such tags."""
        places = self.windows[["file", "start_s", "label"]]
        if self.row_tags is None:
            return places
        files = filter(names_a_file, self.row_tags)
        if file := next(files, None):
            places = places.assign(file=self.row_tags[file].fillna(places["file"]))
        if "start_s" in self.row_tags:
            starts = self.row_tags["start_s"].dropna()
            with suppress(ValueError):  # Unlike pandas, `float` reads back every digit.
                places = places.assign(start_s=starts.map(float))
        return places

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @cached_property
    def families(self) -> frozenset[str]:
        return frozenset(feature.family for feature in self.features)

    @cached_property
    def any_machine(self) -> bool:
        """Whether its features were made for any machine. Read back, those have no channel."""
        if self.plan is not None:
            return self.plan.any_machine
        return any(e.family in ("impacts", "signature") and not e.channel for e in self.features)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """The labels in use, healthy first."""
        return tuple(sorted(self._labels, key=lambda label: label != self.healthy))

    @cached_property
    def healthy(self) -> str | None:
        """The label that means healthy: as the user said, or else a guess from the words."""
        if self.stated_healthy is None:
            return guess_healthy(self._labels) if self.of_machines else None
        return self.stated_healthy if self.stated_healthy in self._labels else None

    @cached_property
    def _labels(self) -> list[str]:
        return sorted(set(self.windows["label"].dropna()))

    @cached_property
    def class_codes(self) -> Ints:
        """Each window's place in `classes`, or -1 if it has no label."""
        return pd.Index(self.classes, dtype=object).get_indexer(self.windows["label"])

    @cached_property
    def mostly_labelled(self) -> bool:
        """Whether the labels are enough to choose features, and to weigh the classes."""
        return mostly_labelled(self.windows["label"])

    @cached_property
    def file_codes(self) -> Ints:
        """Each window's file, numbered in order of appearance."""
        return pd.factorize(self.windows["file"])[0]

    @cached_property
    def run_codes(self) -> Ints:
        """For each window, the independent measurement that it belongs to.

        Copies of a file, and pieces of one run, share a code. Codes follow the content, and not
        the order or the names of the files. Independent rows have one each.
        """
        if self.by_row:
            return self.canonical()[1]
        contents = np.unique([each.digest for each in self._origins], return_inverse=True)[1]
        runs = pd.factorize(pd.Series([each.run for each in self._origins], dtype=object))[0]
        count, linked = contents.max() + 1, runs >= 0
        edges = np.ones(linked.sum()), (contents[linked], count + runs[linked])
        graph = coo_array(edges, shape=(count + runs.max() + 1,) * 2)
        return connected_components(graph, directed=False)[1][contents][self.file_codes]

    @cached_property
    def _origins(self) -> list[Origin]:
        return [self.origins.get(file) or Origin(file) for file in self.windows["file"].unique()]

    @cached_property
    def conditions(self) -> pd.DataFrame:
        """Each window's `speed` in rpm and its stated `load`, or NaN."""
        unknown = pd.Series(np.nan, self.windows.index)
        speeds = self.per_window("speed").astype(float) if "speed" in self.attributes else unknown
        if self.window_rpm is not None:
            speeds = speeds.mask(self.window_rpm > 0, self.window_rpm)
        heading = load_heading(self.attributes)
        load = self.per_window(heading) if heading else unknown
        return pd.DataFrame({"speed": speeds.where(speeds > 0), "load": load})

    def canonical(self) -> tuple["FeatureTable", Ints]:
        """The table to fit on, and the row there of each window here.

        Its recordings are in order of content, and each is there once, so that neither the order
        of the files nor a copy of one changes a result.
        """
        rows = list(self.windows.groupby(self.file_codes).indices.values())
        labels, stated = self.windows["label"].to_numpy(), self.conditions.to_numpy()
        keys = [
            repr((each.digest, each.fs, each.orders, len(own), labels[own[0]], *stated[own[0]]))
            for each, own in zip(self._origins, rows, strict=True)
        ]
        _, kept, twins = np.unique(keys, return_index=True, return_inverse=True)
        starts = np.cumsum([0, *(len(rows[file]) for file in kept)])
        places = np.empty(len(labels), int)
        for own, twin in zip(rows, twins, strict=True):
            places[own] = starts[twin] + np.arange(len(own))
        return self._rows(np.concatenate([rows[file] for file in kept])), places

    def recording_means(self, values: Floats) -> Floats:
        """Each recording's mean of `values`, which have a row for each window."""
        codes = self.file_codes
        return coo_array((1 / np.bincount(codes)[codes], (codes, np.arange(len(codes))))) @ values

    @property
    def some_recordings(self) -> Ints:
        """The codes of all recordings, or of as many as can be compared in pairs."""
        count = self.file_codes.max() + 1
        return np.arange(count)[:: -(-count // _MOST_COMPARED)]

    def values_of(self, features: Sequence[Feature]) -> Floats:
        """A copy of these features' columns."""
        return self.values[:, self.columns_of([feature.name for feature in features])]

    def logarithms(self, features: Sequence[Feature]) -> Floats:
        """The natural logarithms of these features, finite even at 0."""
        values = self.values_of(features)
        return np.log(np.maximum(values, np.finfo(np.float32).tiny, out=values), out=values)

    def per_window(self, column: str) -> pd.Series:
        """One column of `metadata` or `row_tags`, or the file's name, for each window."""
        if self.varies_within_files(column):
            return cast("pd.DataFrame", self.row_tags)[column]
        files = self.windows["file"]
        return files if column == "file" else files.map(self.metadata[column]).rename(column)

    def varies_within_files(self, column: str) -> bool:
        return self.row_tags is not None and column in self.row_tags

    def columns_of(self, names: Sequence[str]) -> list[int]:
        places = {name: place for place, name in enumerate(self.names)}
        if missing := [name for name in names if name not in places]:
            raise SettingError(
                f"This data has no feature called {missing[0]}. "
                f"Names look like {self.features[0].name}; the Features page lists them."
            )
        return [places[name] for name in names]

    def take(self, rows: Mask) -> "FeatureTable":
        if not rows.any():
            raise DataError("No window is left. Remove the filter.")
        return self._rows(np.flatnonzero(rows))

    def _rows(self, rows: Ints) -> "FeatureTable":
        if np.array_equal(rows, np.arange(len(self.windows))):
            return self
        windows, tags = self.windows.iloc[rows].reset_index(drop=True), self.row_tags
        return replace(
            self,
            values=self.values[rows],
            windows=windows,
            metadata=self.metadata.loc[windows["file"].unique()],
            digest=digest_of(self.digest, rows),
            window_rpm=None if self.window_rpm is None else self.window_rpm[rows],
            row_tags=None if tags is None else tags.iloc[rows].reset_index(drop=True),
        )

    def with_healthy(self, label: str) -> "FeatureTable":
        return replace(self, stated_healthy=label, digest=digest_of(self.digest, "healthy", label))

    def without_labels(self) -> "FeatureTable":
        unlabelled = self.windows.assign(label=None)
        return replace(self, windows=unlabelled, digest=digest_of(self.digest, "no labels"))

    def to_frame(self) -> pd.DataFrame:
        """A column for each feature, indexed by file, start and label."""
        index = pd.MultiIndex.from_frame(self.places)
        return pd.DataFrame(self.values, index=index, columns=self.names)
