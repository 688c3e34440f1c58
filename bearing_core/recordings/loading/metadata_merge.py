"""What a set of recordings gets from its names, folders, labels files and the user's options."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isclose
from typing import Any

from bearing_core.errors import FileError
from bearing_core.recordings.conditions import same_speed
from bearing_core.recordings.dates import read_dates, times_in
from bearing_core.recordings.metadata import cwru, provenance
from bearing_core.recordings.metadata.fields import GROUPING_FIELDS
from bearing_core.recordings.metadata.folders import folder_labels, folder_run
from bearing_core.recordings.metadata.labels import LabelsFile, filled_cells
from bearing_core.recordings.metadata.machines import with_machines
from bearing_core.recordings.metadata.names import accept_proposals, spelled_alike
from bearing_core.recordings.metadata.patterns import Match, Pattern
from bearing_core.recordings.options import Layout, ReadOptions
from bearing_core.recordings.questions import Shapes
from bearing_core.recordings.recording import Recording
from bearing_core.recordings.sheet import distinct
from bearing_core.recordings.units import METRES_PER_S2, MILLIVOLTS


@dataclass
class FileRecording:
    """A recording, with the file and the shape that it came from."""

    recording: Recording
    file: str
    shape: str
    named: Match = field(default_factory=Match)

    def update(self, **metadata: Any) -> None:
        self.recording = replace(self.recording, **metadata)

    def state(self, source: str, **metadata: Any) -> None:
        self.recording = provenance.stating(self.recording, source, **metadata)


@dataclass
class MetadataMerger:
    """Applies the sources of metadata in turn. `noted` has each note's recordings."""

    entries: list[FileRecording]
    options: ReadOptions
    shapes: Shapes
    noted: dict[str, list[str]]
    notes: list[str] = field(default_factory=list)

    @property
    def recordings(self) -> list[Recording]:
        return [entry.recording for entry in self.entries]

    def from_names(self) -> None:
        """Apply folders and the pattern. It overrules the file's own label, and that folders."""
        self._set(cwru.separate_classes(self.recordings))
        self._match_pattern()
        names = distinct(each.name for each in self.recordings)
        labels = folder_labels([each.named.rest or each.file for each in self.entries])
        for entry, name, in_folders in zip(self.entries, names, labels, strict=True):
            named, own = entry.named, entry.recording
            entry.update(name=name)
            entry.state(
                provenance.FOLDER,
                label=None if own.label else in_folders,
                run=folder_run(entry.file),
            )
            cells = filled_cells(own.tags)
            entry.state(provenance.FILE, **{key: cells.get(key) for key in GROUPING_FIELDS})
            tags = {**own.tags, **named.tags} if named.tags else None
            entry.state(provenance.PATTERN, **named.texts, tags=tags)
        self._fill_in("fs", provenance.PATTERN, lambda entry: entry.named.fs)

    def from_labels_file(self, labels: LabelsFile, folder: str = "") -> list[str]:
        """Apply a labels file, and return its notes. A faulty one raises, and changes nothing."""
        files = [entry.file for entry in self.entries]
        recordings, notes = replace(labels, bearings=self.options.bearings).apply(
            self.recordings, files, folder
        )
        self._set(recordings)
        return notes

    def from_sidecar(self, sidecar: LabelsFile) -> None:
        """Apply `a.json` or `a.wav.json` to `a.wav`."""
        own = self._by_stem.get(sidecar.name.rpartition(".")[0].casefold())
        if not own:
            raise FileError(
                sidecar.name,
                "It is JSON metadata, and no recording beside it has its name.",
                "To apply it to other recordings, put what it says in a labels file.",
            )
        sidecar = replace(sidecar, bearings=self.options.bearings)
        for entry in own:
            entry.recording = sidecar.describe(entry.recording, sidecar.rows[0], {})
            self._note(entry, "Took the metadata in the JSON file of the same name.")

    @cached_property
    def _by_stem(self) -> dict[str, list[FileRecording]]:
        entries = defaultdict(list)
        for entry in self.entries:
            for stem in {entry.file, entry.file.rpartition(".")[0]}:
                entries[stem.casefold()].append(entry)
        return entries

    def finish(self, title: str = "") -> None:
        """Apply the options, and settle times, machines and units. `title` names loose files."""
        self._fill_in("fs", provenance.OPTIONS, lambda _: self.options.fs)
        self._settle_speeds()
        labels, notes = spelled_alike([each.label for each in self.recordings])
        self.notes += notes
        machines, _ = spelled_alike([each.machine for each in self.recordings])
        for entry, label, machine in zip(self.entries, labels, machines, strict=True):
            entry.update(label=label, machine=machine)
            entry.state(
                provenance.OPTIONS,
                other_frequencies=self.options.other_frequencies or None,
                orders=None if entry.recording.orders else self.options.orders,
            )
        self._date()
        self._set(with_machines(self.recordings, title))
        self._spell_channels_alike()
        self._convert_volts()
        self._ask_about_volts()

    def _set(self, recordings: Sequence[Recording]) -> None:
        for entry, recording in zip(self.entries, recordings, strict=True):
            entry.recording = recording

    def _layout(self, entry: FileRecording) -> Layout:
        return self.options.for_file(entry.file).layout_for(entry.shape)

    def _note(self, entry: FileRecording, note: str) -> None:
        self.noted[note].append(entry.recording.name)

    def _match_pattern(self) -> None:
        if not self.options.pattern:
            return
        matches = Pattern(self.options.pattern).matches([entry.file for entry in self.entries])
        for entry, match in zip(self.entries, matches, strict=True):
            entry.named = match or Match()
            if match is None:
                self._note(entry, f"The name does not fit the pattern {self.options.pattern}.")

    def _fill_in(
        self, attribute: str, source: str, given: Callable[[FileRecording], float | None]
    ) -> None:
        unit = "Hz" if attribute == "fs" else "rpm"
        for entry in self.entries:
            own, value = getattr(entry.recording, attribute), given(entry)
            measured = attribute == "rpm" and entry.recording.tachometer
            if value is None:
                continue
            if own is None:
                entry.state(source, **{attribute: float(value)})
            elif not (same_speed(own, value) if measured else isclose(own, value, rel_tol=0.005)):
                self._note(
                    entry,
                    f"Kept the known {own:g} {unit}: the {value:g} {unit} given only fills in what "
                    "is unknown. A labels file overrides it.",
                )

    def _settle_speeds(self) -> None:
        for entry in self.entries:
            self._calibrate(entry, entry.named.rpm or self.options.rpm)
        self._fill_in("rpm", provenance.PATTERN, lambda entry: entry.named.rpm)
        if self.options.from_names:
            self._set(accept_proposals(self.recordings))
        self._fill_in(
            "rpm",
            provenance.OPTIONS,
            lambda entry: self.options.rpm if entry.named.rpm is None else None,
        )
        for entry in self.entries:
            self._ask_about_speed(entry)

    def _calibrate(self, entry: FileRecording, stated: float | None) -> None:
        """Find a tachometer's pulses a turn, or its unit, from a stated speed."""
        own = entry.recording
        if stated and own.tachometer and _is_assumed(own):
            found = own.tachometer.calibrated(own.fs, own.n_samples, stated)
            entry.update(tachometer=found)
            if found.per_turn:
                self._note(entry, f"The stated speed fits “{found.channel}” {found.scale}.")

    def _ask_about_speed(self, entry: FileRecording) -> None:
        own = entry.recording
        if not (own.tachometer and _is_assumed(own)):
            return
        name = f"“{own.tachometer.channel}”"
        if own.tachometer.kind != "speed":
            read_as = f" Read as 1, which gives {own.rpm:,.0f} rpm." if own.rpm else ""
            words = f"How many pulses a turn does {name} give?{read_as}"
            self.shapes.ask(entry.shape, "pulses", words, 1 if own.rpm else None)
        elif not own.rpm:
            self.shapes.ask(entry.shape, "speed_unit", f"What unit is {name} in?")

    def _date(self) -> None:
        """Give each its time: a stated one, or else the file's own, or else a date in its name."""
        stated, unstated = [], []
        for entry in self.entries:
            tags = dict(entry.recording.tags)
            text = " ".join(filter(None, (tags.pop(key, "") for key in ("date", "time"))))
            if times_in(text):
                entry.update(tags=tags)
                stated.append((entry, text))
                continue
            if text:
                self._note(entry, "The time given is not a date such as 2024-04-01 09:30.")
            if not entry.recording.recorded_at:
                unstated.append((entry, entry.file))
        for group in (stated, unstated):
            orders = [self._layout(entry).dates for entry, _ in group]
            dated = read_dates(
                [times_in(text, is_name=group is unstated) for _, text in group], orders
            )
            for (entry, _), time in zip(group, dated.times, strict=True):
                said_by = provenance.source_of(entry.recording, "tags")
                entry.state(said_by if group is stated else provenance.DATE, recorded_at=time)
            for entry, text in (group[place] for place in dated.doubtful):
                time = entry.recording.recorded_at
                entry.state(provenance.DATE_IN_DOUBT, recorded_at=time)
                read_as = f"{time.day} {time:%B %Y}" if time else ""
                words = f"Does the day or the month come first in “{text}”? Read as {read_as}."
                self.shapes.ask(entry.shape, "dates", words, dated.order)

    def _spell_channels_alike(self) -> None:
        usual: dict[str, str] = {}
        names = Counter(name for each in self.recordings for name in each.channel_names)
        for name in sorted(names, key=lambda name: (-names[name], name)):
            usual.setdefault(name.casefold(), name)
        for entry in self.entries:
            own = entry.recording.channels
            alike = tuple(replace(channel, name=usual[channel.name.casefold()]) for channel in own)
            if alike != own and len({channel.name for channel in alike}) == len(own):
                entry.update(channels=alike)

    def _convert_volts(self) -> None:
        """Convert volts to g, or mV to V. No unit counts as volts only if nothing else is."""
        given = [self._layout(entry).sensitivity for entry in self.entries]
        pairs = list(zip(self.entries, given, strict=True))
        of_volts = {each for entry, each in pairs if _units(entry.recording) & MILLIVOLTS.keys()}
        volts = {unit for each in self.recordings for unit in _units(each) if unit in MILLIVOLTS}
        for entry, sensitivity in pairs:
            own = _units(entry.recording)
            if sensitivity:
                for unit in sorted(own & (volts if sensitivity in of_volts else {None}), key=str):
                    factor = MILLIVOLTS[unit or "V"] / sensitivity
                    entry.recording = entry.recording.converted(unit, "g", factor)
                    source = unit or "no stated unit, taken as V,"
                    self._note(entry, f"Converted from {source} to g at {sensitivity:g} mV/g.")
            elif len(volts) > 1 and "mV" in own:
                entry.recording = entry.recording.converted("mV", "V", 1e-3)
                self._note(entry, "Converted from mV to V.")

    def _ask_about_volts(self) -> None:
        if not any(_units(each) & METRES_PER_S2.keys() for each in self.recordings):
            return
        words = "Some are in volts, and others in g or m/s². What is the sensor's sensitivity?"
        for entry in self.entries:
            if _units(entry.recording) <= MILLIVOLTS.keys():
                self.shapes.ask(entry.shape, "sensitivity", words)


def _units(recording: Recording) -> set[str | None]:
    return {channel.unit for channel in recording.channels}


def _is_assumed(recording: Recording) -> bool:
    """Whether the speed rests on a tachometer whose pulses a turn, or unit, nobody has given."""
    found = recording.tachometer
    return found is not None and found.per_turn is None and recording.rpm == found.mean_rpm
