"""Which machine and measuring point each recording is of, as far as folders and names show it.

Two machines taken for one can hide a failure, whereas one taken for two only lacks a baseline.
So what the names leave open stays apart.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from natsort import natsort_keygen, ns

from bearing_core.recordings.dates import is_period, nested_month, unnested, without_dates
from bearing_core.recordings.metadata import provenance
from bearing_core.recordings.metadata.folders import without_zip_ending
from bearing_core.recordings.metadata.names import names_a_state, without_speed
from bearing_core.recordings.metadata.provenance import is_labels_file, source_of, stating
from bearing_core.recordings.recording import Recording

Path = tuple[str, ...]

UNTITLED = "Machine"
# More numbers than this count readings, and not sensors.
_MOST_POINTS = 16
# So few readings make no baseline, so nothing is lost by taking their numbers for names.
_FEW = 4

# A sort key that puts `pump 2` before `Pump 10`.
natural_order = natsort_keygen(alg=ns.PATH | ns.IGNORECASE)
_EXTENSION_OR_COPY = re.compile(r"( \(\d+\))?(\.[A-Za-z]\w{1,6})+(?= \[|$)")
_NUMBERED_PART = re.compile(r" \[\D*(\d+)\]$")
_RANDOM = re.compile(r"(?<![^\W_])(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{6,}(-[\da-f]{4,})*(?![^\W_])")
_LAST_NUMBER = re.compile(r"(.*?)(\d+)(\D*)", re.DOTALL)
_SENSOR = re.compile(r"(?<![^\W_])(sensor|ch|channel|point|pt|mic)[\W_]*$", re.IGNORECASE)
_POSITION = re.compile(r"(?<![^\W_])(n?de|fe|[xyz]|horizontal|vertical|axial)[\W_]*$", re.I)
_DATE_MARK = "\0"


@dataclass
class _Name:
    """A recording's name taken apart. `stem` is what is left of it without the last `number`."""

    recording: Recording
    folders: Path
    when: tuple[datetime | None, Path] | None
    stem: str
    numbered_stem: str
    number: str = ""
    number_is_point: bool = False
    point: str | None = None


def by_machine(recordings: Iterable[Recording], title: str = "") -> dict[str, list[Recording]]:
    """Each machine's recordings. One of no known machine stands alone, by its name.

    Only for recordings that were built by hand is the machine worked out here.
    """
    recordings = list(recordings)
    if not all(map(_is_decided, recordings)):
        recordings = with_machines(recordings, title)
    machines = defaultdict(list)
    for each in recordings:
        machines[each.machine or each.name].append(each)
    return {name: machines[name] for name in sorted(machines, key=natural_order)}


def with_machines(recordings: Sequence[Recording], title: str = "") -> list[Recording]:
    """The recordings with a `machine` and `point`, unless stated. `title` names loose files."""
    places: dict[Path, list[_Name]] = defaultdict(list)
    stated: dict[str, list[_Name]] = defaultdict(list)
    by_month = all(map(_lies_in_its_month, recordings))
    names = [_taken_apart(each, by_month=by_month) for each in recordings]
    for name in names:
        if machine := name.recording.machine:
            stated[machine].append(name)
        elif not _is_decided(name.recording):
            places[name.folders].append(name)
    for members in stated.values():
        _by_stem(members)  # which finds their points
    series: dict[Path, list[_Name]] = defaultdict(list)
    for place, members in places.items():
        is_top = all(other[: len(place)] == place for other in places)
        has_name = bool(place or (title and len(members) == len(names)))
        for path, own in _series_in(place, members, is_top=is_top, has_name=has_name).items():
            series[path] += own
    known = {tuple(machine.split("/")): members for machine, members in stated.items()}
    machines = _joined(series, known, title or UNTITLED)
    found = {name.recording: machines[path] for path, own in series.items() for name in own}
    return [_located(name, *found.get(name.recording, (None, ""))) for name in names]


def _is_decided(recording: Recording) -> bool:
    return bool(recording.machine) or "machine" in recording.provenance


def _located(name: _Name, machine: str | None, source: str) -> Recording:
    own = name.recording
    if not _is_decided(own):
        sources = {**own.provenance, "machine": source if machine else provenance.UNDECIDED}
        own = replace(own, machine=machine, provenance=sources)
    return own if own.point else stating(own, provenance.NAME, point=name.point)


def _lies_in_its_month(recording: Recording) -> bool:
    """Whether folders such as `2024/01/` agree with its time. If not, `01` is a machine."""
    month, time = nested_month(recording.name), recording.recorded_at
    return not (month and time) or month == (time.year, time.month)


def _taken_apart(recording: Recording, *, by_month: bool) -> _Name:
    path = unnested(recording.name) if by_month else recording.name
    *parts, file = map(without_zip_ending, path.split("/"))
    undated = ["" if is_period(part) else without_dates(part, _DATE_MARK) for part in parts]
    periods = tuple(part for part, rest in zip(parts, undated, strict=True) if part != rest)
    folders = tuple(filter(None, (_tidied(p) if _DATE_MARK in p else p for p in undated)))
    moment = recording.conditions.moment
    when = (moment, periods) if moment or periods else None
    text = _NUMBERED_PART.sub(r" \1", _EXTENSION_OR_COPY.sub("", file))
    text = without_speed(without_dates(text, _DATE_MARK))
    text, point = _RANDOM.sub("", text), None
    if when:
        # In a series, a word such as `good` describes the reading and not the machine.
        text = re.sub(r"[^\W\d_]+", lambda word: "" if names_a_state(word[0]) else word[0], text)
        if position := _POSITION.search(text):
            text, point = text[: position.start()], position[1]
    name = _Name(recording, folders, when, _tidied(text), _tidied(text), point=point)
    if numbered := _LAST_NUMBER.fullmatch(text):
        before, name.number, after = numbered.groups()
        rest = _SENSOR.sub("", before)
        name.stem = _tidied(rest + after)
        follows_date = before.rstrip("-_. ").endswith(_DATE_MARK) and not _tidied(after)
        name.number_is_point = rest != before or follows_date or not name.stem
    return name


def _tidied(text: str) -> str:
    """A name without dates and separators, or nothing if only numbers are left."""
    text = re.sub(rf"[-_. ]*{_DATE_MARK}[-_. ]*", " ", text).strip("-_. ")
    return text if any(map(str.isalpha, text)) else ""


def _by_stem(names: Sequence[_Name]) -> dict[str, list[_Name]]:
    """Names by their stem. A number that recurs names a machine or point; others are counters."""
    alike, stems = defaultdict(list), defaultdict(list)
    for name in names:
        alike[name.stem.casefold()].append(name)
    for members in alike.values():
        numbered = [name for name in members if name.number and name.when]
        times = Counter(number for number, _ in {(name.number, name.when) for name in numbered})
        recur, few = max(times.values(), default=0) > 1, len(times) <= _FEW
        at_once = len({name.when for name in numbered}) == 1
        are_points = len(times) <= _MOST_POINTS and (recur or (few and at_once))
        for name in members:
            stem = members[0].stem
            if name.number and name.when and not name.number_is_point:
                stem = name.numbered_stem if recur or few else stem
            elif name.number and name.when and are_points:
                name.point = " ".join(filter(None, [str(int(name.number)), name.point]))
            stems[stem].append(name)
    return stems


def _series_in(
    place: Path, names: list[_Name], *, is_top: bool, has_name: bool
) -> dict[Path, list[_Name]]:
    """The series in one folder. Those that are left out are of no known machine.

    The top folder may be only what the files were sent in, so it names a machine only if they all
    agree. A lone series goes by its stem unless the folder `has_name`.
    """
    if is_top:
        # A file that carries its own label and no time is an example of a fault.
        names = [name for name in names if name.when or not _is_example(name.recording)]
    stems = _by_stem(names)
    repeated = [stem for stem, members in stems.items() if stem and len(members) > 1]
    if (len(repeated) < 2 and not is_top) or (not repeated and _is_one_series(names)):
        return {place: names}
    for stem in [stem for stem in stems if stem and stem not in repeated]:
        # `pump_DATE_noisy` among `pump_DATE`
        longer = [each for each in repeated if re.match(rf"{re.escape(each)}[\W_]+\D", stem)]
        if len(longer) == 1:
            stems[longer[0]] += stems.pop(stem)
        elif is_top and not stems[stem][0].when:
            del stems[stem]
    if len(stems) == 1 and sum(map(len, stems.values())) == len(names) and has_name:
        return {place: names}
    return {(*place, stem) if stem else place: members for stem, members in stems.items()}


def _is_example(recording: Recording) -> bool:
    own = source_of(recording, "label") in (provenance.FILE, provenance.CATALOGUE)
    return bool(recording.label) and own and (recording.simulated or bool(recording.checksum))


def _is_one_series(names: Sequence[_Name]) -> bool:
    """Whether each has its own dated folder or stated time, which makes any names one series."""
    if len(names) < 2 or len({name.when for name in names} - {None}) < len(names):
        return False
    return all(
        (name.when and name.when[1]) or is_labels_file(source_of(name.recording, "recorded_at"))
        for name in names
    )


def _joined(
    series: dict[Path, list[_Name]], stated: dict[Path, list[_Name]], title: str
) -> dict[Path, tuple[str | None, str]]:
    """Each series' machine, and what shows it. `fan` continues `site/fan`, if no other fan does."""
    times: dict[Path, set[datetime]] = defaultdict(set)
    spelling: dict[Path, Path] = {}
    for path, members in [*stated.items(), *series.items()]:
        moments = (name.recording.conditions.moment for name in members)
        times[spelling.setdefault(_folded(path), path)].update(filter(None, moments))
    by_ending: dict[Path, list[Path]] = defaultdict(list)
    for path in times:
        for start in range(1, len(path)):
            by_ending[_folded(path[start:])].append(path)

    def continued(path: Path) -> Path:
        longer = by_ending.get(_folded(path), [])
        return longer[0] if len(longer) == 1 and not times[path] & times[longer[0]] else path

    named = {path: continued(path) for path in times if path}
    machines: dict[Path, tuple[str | None, str]] = {
        path: ("/".join(whole), provenance.FOLDER if members[0].folders else provenance.NAME)
        for path, members in series.items()
        if (whole := named.get(spelling[_folded(path)]))
    }
    # Beside a named machine, files that name none may be another's, whatever their dates.
    machines[()] = None if named else title, provenance.NAME
    return machines


def _folded(path: Path) -> Path:
    return tuple(part.casefold() for part in path)
