"""What names say by themselves: which state, and which speed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bearing_core.recordings.conditions import same_speed
from bearing_core.recordings.dates import is_period, without_dates
from bearing_core.recordings.metadata.provenance import FOLDER, FROM_NAMES, source_of, stating
from bearing_core.recordings.recording import Recording
from bearing_core.recordings.units import FASTEST_RPM, SLOWEST_RPM, words
from bearing_core.words import listed

_HEALTHY = {"healthy", "normal", "baseline", "good", "ok", "health", "undamaged", "intact"}
_HEALTHY |= {"nofault", "faultless", "gesund", "sano", "sain", "正常"}
_WEAKLY_HEALTHY = re.compile(r"n|h|nc|no|nor|norm|none|new|ref|reference|nominal|k00\d|0")
_NEGATIONS = {"no", "not", "non", "without", "free", "un"}
_DAMAGE = {"fault", "faults", "faulty", "defect", "damage", "damaged", "bad", "abnormal", "broken"}
_FAULTY = _DAMAGE | {"inner", "outer", "ball", "roller", "cage", "ir", "or", "imbalance"}
_FAULTY |= {"unbalance", "misalignment", "bpfi", "bpfo", "bsf", "anomaly"}
_NOT_A_CLASS = re.compile(
    r"train(ing)?|test(ing)?|val(id|idation)?|data|raw|recordings|csv|mat|wav"
    r"|(day|load|speed|rpm|session|part|seg|segment|sample|vload)\W?_?\d+"
    r"|[\d.]+[ _]?(rpm|k?hz|hp|nm|kn)",
    re.IGNORECASE,
)
# `run2`, or a speed and a run, as in `2000_1`.
RUN = re.compile(r"(run|rep|repeat|trial|take)\W?_?\d+|[1-9]\d{1,3}0(rpm)?[_-]\d\d?", re.IGNORECASE)
_RPM = re.compile(r"(\d+(?:\.\d+)?)[ _-]?rpm|rpm[ _=-]?(\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Proposal:
    """The label and speed that a name suggests."""

    label: str | None = None
    rpm: float | None = None


def _is_healthy(name: str) -> bool:
    found = set(words(name))
    if found & _NEGATIONS:
        return bool(found & _DAMAGE)
    return bool(found & _HEALTHY) and not found & _FAULTY


def state_words(name: str) -> frozenset[str]:
    return frozenset(words(name)) & (_HEALTHY | _FAULTY)


def names_a_state(name: str) -> bool:
    return bool(state_words(name))


def is_a_state(name: str) -> bool:
    """Whether a name is a state and nothing more, as `normal` or `outer race` is."""
    return names_a_state(name) and set(words(name)) <= _HEALTHY | _FAULTY | {"race", "ring"}


def is_no_class(name: str) -> bool:
    """Whether a name is that of a split, a run, a speed or a date."""
    dated = name[:1].isdigit() and without_dates(name).startswith(" ")
    return dated or is_period(name) or bool(_NOT_A_CLASS.fullmatch(name) or RUN.fullmatch(name))


def without_speed(name: str) -> str:
    return _RPM.sub("", name)


def guess_healthy(labels: Iterable[str | None]) -> str | None:
    """The label that most likely means healthy, or `None` if no label suggests it."""
    names = sorted({label for label in labels if label}, key=lambda name: (len(name), name))
    weak = [name for name in names if _WEAKLY_HEALTHY.fullmatch(name.strip().lower())]
    return next(iter([name for name in names if _is_healthy(name)] + weak), None)


def spelled_alike(labels: Sequence[str | None]) -> tuple[list[str | None], list[str]]:
    """`Normal`, `normal` and `normal.` in their commonest spelling, and a note if any changed."""
    usual: dict[str, str] = {}
    spelling = {}
    for label, _ in Counter(filter(None, labels)).most_common():
        plain = unicodedata.normalize("NFKC", label).removesuffix(".")
        # `B` and `b` may well be two classes.
        spelling[label] = usual.setdefault(plain.casefold() if len(plain) > 1 else plain, label)
    changed = [f"“{old}” as “{new}”" for old, new in spelling.items() if old != new]
    notes = [f"Labels that differ only in spelling are one class: {listed(changed)}."]
    return [label and spelling[label] for label in labels], notes if changed else []


def _tokens(name: str) -> list[str]:
    stem = re.sub(r"\.[A-Za-z]\w{1,6}( \[.*\])?$", "", name.rpartition("/")[2])
    stem = _RPM.sub(" ", without_dates(stem))
    return re.findall(r"(?:\d\.\d|[^\s_,.()-])+", stem)


def _label(tokens: list[str], speed: str | None) -> str:
    """The name, less its speed and its run number."""
    kept = [token for token in tokens if token != speed and not is_no_class(token)]
    # Only the last number counts runs: one before it may be a fault's size.
    if kept and kept[-1].isdigit() and kept[-1] == tokens[-1]:
        number = kept.pop()
        if kept and is_no_class(kept[-1] + number):
            kept.pop()
    return " ".join(kept)


def _speeds(tokens: list[list[str]]) -> list[str | None]:
    """Each name's speed: a bare number that is in range, and round or shared by several files."""
    low, high = SLOWEST_RPM, FASTEST_RPM
    candidates = [
        [t for t in own[1:] if re.fullmatch(r"[1-9][0-9]{2,4}", t) and low <= int(t) <= high]
        for own in tokens
    ]
    counts = Counter(own[0] for own in candidates if len(own) == 1)
    values = sorted(map(int, counts))
    counting = any(value + 1 in values for value in values[:50])
    believable = not counting and all(n > 1 or int(t) % 10 == 0 for t, n in counts.items())
    return [own[0] if believable and len(own) == 1 else None for own in candidates]


def _state_among(folders: list[str]) -> str:
    """The last folder that names a state. One that all files share can only suggest a label."""
    return next(filter(names_a_state, reversed(folders)), "").removesuffix(".zip")


def _shared_labels(labels: list[str]) -> list[str]:
    """The labels if they group the files. `normal1` and `normal2` do once their numbers go."""
    if len(set(labels)) not in {1, len(labels)}:
        return labels
    bare = [re.sub(r"(?<=[^\W\d]{4})\d+$", "", label) for label in labels]
    return bare if any(map(names_a_state, bare)) else [""] * len(labels)


def propose_from_names(recordings: Sequence[Recording]) -> dict[str, Proposal]:
    """Labels and speeds that names such as `IR2_600.mat` suggest, where none is known yet.

    A label from a folder loses the speed that it holds.
    """
    tokens = [_tokens(recording.name) for recording in recordings]
    speeds = _speeds(tokens)
    labels = _shared_labels(list(map(_label, tokens, speeds)))
    folders = [recording.name.split("/")[:-1] for recording in recordings]
    numbers = [[word for part in own for word in _tokens(part)] for own in folders]
    in_folders = _speeds([["", *(part for part in own if part.endswith("0"))] for own in numbers])
    speeds = [speed or other for speed, other in zip(speeds, in_folders, strict=True)]
    labels = [label or _state_among(own) for label, own in zip(labels, folders, strict=True)]
    proposals = {}
    for recording, label, speed in zip(recordings, labels, speeds, strict=True):
        stated = _RPM.search(recording.name)
        rpm = float((stated[1] or stated[2]) if stated else speed or 0)
        known_rpm = recording.rpm or rpm
        proposal = Proposal(
            _less_speed(recording, rpm if same_speed(rpm, known_rpm) else 0)
            if recording.label
            else label or None,
            rpm or None if recording.rpm is None else None,
        )
        if proposal != Proposal():
            proposals[recording.name] = proposal
    return proposals


def _less_speed(recording: Recording, rpm: float) -> str | None:
    """A folder's label without its speed: `B` for `B_800`."""
    if not rpm or source_of(recording, "label") != FOLDER:
        return None
    speed = re.compile(rf"[\W_]*(rpm[ _=-]?)?(?<![\d.])0*{rpm:g}(?![\d.])([ _-]?rpm)?", re.I)
    label, count = speed.subn("", recording.label or "")
    return label.strip("/_- ") or None if count else None


def accept_proposals(recordings: Sequence[Recording]) -> list[Recording]:
    proposals = propose_from_names(recordings)
    return [
        stating(recording, FROM_NAMES, **vars(proposals.get(recording.name, Proposal())))
        for recording in recordings
    ]
