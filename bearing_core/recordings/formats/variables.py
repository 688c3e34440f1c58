"""Named arrays, as MAT, HDF5 and NPZ files hold them, as one sheet."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bearing_core.recordings.columns import timing
from bearing_core.recordings.columns.named_values import rate_and_speed
from bearing_core.recordings.formats.non_signals import not_signals
from bearing_core.recordings.limits import MIN_SAMPLES, UnreadableError, check_columns
from bearing_core.recordings.metadata.names import names_a_state
from bearing_core.recordings.sheet import Along, Column, Sheet
from bearing_core.recordings.units import spell_unit, split_unit
from bearing_core.words import listed

Variable = tuple[str, NDArray[Any]]
# Shorter arrays beside a long one are settings, such as a filter's coefficients.
_SETTINGS_SIZE = 32
_SCALE = re.compile(r"(?i)scal(e|ing)|^gain|slope|sensitivity|calib.*fac|conversion|(^|_)lsb")
_ELEMENT = re.compile(r"(.*?)\(\d+\)")


def _is_word(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind == "U" and value.size == 1


def text_vector(cells: Sequence[Any] | NDArray[Any]) -> NDArray[Any] | None:
    """A cell array of words, such as labels, as one array."""
    if len(cells) > 1 and all(map(_is_word, cells)):
        return np.array([cell.item() for cell in cells])
    return None


def cell_array(
    name: str, cells: Collection[Any], variables_in: Callable[[str, Any], Iterable[Variable]]
) -> list[Variable]:
    """The variables in each element of a cell array, or one vector if all are words."""
    variables = [
        variable
        for number, cell in enumerate(cells, 1)
        for variable in variables_in(f"{name}({number})" if len(cells) > 1 else name, cell)
    ]
    texts = text_vector([array for _, array in variables])
    return variables if texts is None else [(name, texts)]


@dataclass(frozen=True)
class _Attributes:
    """The numbers and words beside the arrays, by the struct that they are in and their field."""

    by_struct: dict[str, dict[str, Any]]

    @classmethod
    def among(cls, variables: list[Variable]) -> "_Attributes":
        by_struct: dict[str, dict[str, Any]] = defaultdict(dict)
        for name, array in variables:
            struct, _, field = name.rpartition(".")
            if array.size == 1 and array.dtype.kind in "iuf":
                by_struct[struct][field] = float(array.item())
            elif array.dtype.kind == "U" and array.size:
                words = np.char.strip(array).ravel().tolist()
                by_struct[struct][field.lower()] = words if len(words) > 1 else words[0]
        return cls(dict(by_struct))

    def near(self, name: str) -> list[dict[str, Any]]:
        """An array's own attributes, its struct's fields, and so on outwards."""
        parts = name.split(".")
        structs = (".".join(parts[:end]) for end in range(len(parts), -1, -1))
        return [self.by_struct[struct] for struct in structs if struct in self.by_struct]

    def word(self, name: str, *fields: str) -> str | list[str] | None:
        found = (said.get(field) for said in self.near(name) for field in fields)
        return next((each for each in found if isinstance(each, str | list) and each), None)

    def title(self, name: str) -> str | None:
        """An array's name in its struct of Name and Data, as loggers such as dSPACE write it."""
        struct, _, field = name.rpartition(".")
        title = self.by_struct.get(struct, {}).get("name") if field.lower() == "data" else None
        return title if isinstance(title, str) else None

    def scale(self, name: str) -> str | None:
        """The name of a factor that may turn an array's counts into its unit."""
        fields = (field for said in self.near(name) for field, v in said.items() if v != 1)
        return next(filter(_SCALE.search, fields), None)

    def own_rate(self, name: str) -> float | None:
        """An array's own rate, in its attributes or its struct, which may not be the file's."""
        own = (self.by_struct.get(key, {}) for key in (name, name.rpartition(".")[0]) if key)
        return next(filter(None, (rate_and_speed(_single(said))[0] for said in own)), None)

    @property
    def pairs(self) -> list[tuple[str, Any]]:
        return [pair for said in self.by_struct.values() for pair in _single(said)]

    @property
    def scalars(self) -> dict[str, float]:
        return {field: value for field, value in self.pairs if isinstance(value, float)}

    @property
    def label(self) -> str | None:
        labels = {v for field, v in self.pairs if field == "label" and isinstance(v, str)}
        return labels.pop() if len(labels) == 1 else None

    def rate_and_speed(self) -> tuple[float | None, float | None]:
        (fs, rpm), scalars = rate_and_speed(self.pairs), self.scalars
        # Beside a sampling rate, as in MFPT's files, `rate` is the shaft's, in Hz.
        if 0 < scalars.get("rate", 0) < scalars.get("sr", 0) / 10:
            rpm = rpm or 60 * scalars["rate"]
        return fs, rpm


def _single(said: dict[str, Any]) -> list[tuple[str, Any]]:
    return [(field, value) for field, value in said.items() if not isinstance(value, list)]


def sheet_of(variables: Iterable[Variable], source: str, along: Along | None) -> Sheet:
    """A file's variables as a sheet. Fields are named `struct.field`, and elements `cell(1)`."""
    every = list(variables)
    sheet = _sheet(every, source, along)
    elements, shared = _elements(every)
    cells = {element.rpartition("(")[0] for element in elements}
    captures = []
    for element, own in elements.items():
        capture = _sheet(shared + own, source, along)
        cell = element.rpartition("(")[0]
        called = cell if len(cells) > 1 and names_a_state(cell) else None
        captures.append(replace(capture, part=element, label=capture.label or called))
    return replace(sheet, captures=captures)


def _elements(variables: list[Variable]) -> tuple[dict[str, list[Variable]], list[Variable]]:
    """The elements of cell and struct arrays that may each be a capture, and what they share."""
    said, elements, shared = _Attributes.among(variables), defaultdict(list), []
    for name, array in variables:
        if (match := _ELEMENT.match(name)) is None:
            shared.append((name, array))
            continue
        inside = name[match.end() :].lstrip(".")
        if said.title(name) or (not inside and _is_axis(array)):
            return {}, []
        elements[match[0]].append((f"signal{inside}" if inside[:1] in "(" else inside, array))
    long = {k: own for k, own in elements.items() if any(a.size >= MIN_SAMPLES for _, a in own)}
    signals = [a for _, a in shared if a.size >= MIN_SAMPLES and not _is_axis(a)]
    return (long if len(long) > 1 and not signals else {}), shared


def _is_axis(array: NDArray[Any]) -> bool:
    vector = array.dtype.kind in "iuf" and array.size == max(array.shape, default=1)
    return vector and timing.is_ramp(array.ravel())


def _sheet(variables: list[Variable], source: str, along: Along | None) -> Sheet:
    said = _Attributes.among(variables)
    usable, notes = _usable_arrays(variables, said, along)
    along = along or _along([array for _, array in usable])
    columns = []
    for name, array in usable:
        own = _columns(name, array, said, along)
        if array.dtype.kind in "iu" and (scale := said.scale(name)) and not _is_axis(array):
            own = [replace(column, unit=None) for column in own]
            notes.append(
                f"“{name}” holds whole numbers, and it is not known how “{scale}” applies to "
                "them. They are read as counts, with no unit."
            )
        columns += own
    check_columns(len(columns))
    longest = max((len(column.values) for column in columns), default=0)
    rates = {column.fs for column in columns if len(column.values) == longest} - {None}
    fs, rpm = said.rate_and_speed()
    fs = fs or (rates.pop() if len(rates) == 1 else None)
    return Sheet(
        columns,
        source,
        along=along,
        fs=fs,
        rpm=rpm,
        label=said.label,
        scalars=said.scalars,
        notes=notes,
    )


def _usable_arrays(
    variables: list[Variable], said: _Attributes, along: Along | None
) -> tuple[list[Variable], list[str]]:
    """The vectors and matrices that are neither settings nor pictures, and notes on the rest."""
    arrays = [
        (name, np.squeeze(a)) for name, a in variables if a.size > 1 and a.dtype.kind in "iufcU"
    ]
    arrays, notes = _without_pictures(arrays, along)
    largest = max((array.size for _, array in arrays), default=0)
    arrays = [
        (name, array)
        for name, array in arrays
        if array.size >= min(largest, _SETTINGS_SIZE) or _names_speed(said.title(name) or name)
    ]
    usable = [(name, a) for name, a in arrays if a.ndim <= 2 and a.dtype.kind != "c"]
    if not any(array.size == largest for _, array in usable):
        raise UnreadableError(_why_unusable(arrays), "Save the waveform as a vector or a matrix.")
    return usable, notes


def _without_pictures(
    arrays: list[Variable], along: Along | None
) -> tuple[list[Variable], list[str]]:
    """The arrays less pictures and spectra, and a note. Stating `along` keeps the matrices."""
    unwanted = set(not_signals(arrays))
    if along:
        unwanted -= {name for name, a in arrays if a.ndim == 2 and a.dtype.kind != "c"}
    shown = [
        f"{name} ({' × '.join(f'{side:,}' for side in array.shape)})"
        for name, array in arrays
        if name in unwanted and array.size >= _SETTINGS_SIZE
    ]
    note = f"Excluded {listed(shown)}, as a picture, a spectrum or a table beside the signal."
    return [each for each in arrays if each[0] not in unwanted], [note] * bool(shown)


def _names_speed(name: str) -> bool:
    """Whether a name says tachometer or speed, whose array may well be short."""
    return bool(re.search("tach|puls|speed|rpm|keyph", name, re.IGNORECASE))


def _why_unusable(arrays: list[Variable]) -> str:
    if not arrays:
        return "It holds no array of numbers."
    name, array = max(arrays, key=lambda variable: variable[1].size)
    if array.dtype.kind == "c":
        return f"“{name}” holds complex numbers, as a spectrum does."
    return f"“{name}” has {array.ndim} dimensions."


def _along(arrays: list[NDArray[Any]]) -> Along:
    """Which way signals run: the largest matrix's long side, unless a vector fits the other."""
    matrices = [array for array in arrays if array.ndim == 2]
    if not matrices:
        return "columns"
    rows, columns = max(matrices, key=np.size).shape
    lengths = {len(array) for array in arrays if array.ndim == 1}
    wide = rows < columns if (rows in lengths) == (columns in lengths) else columns in lengths
    return "rows" if wide else "columns"


def _columns(name: str, array: NDArray[Any], said: _Attributes, along: Along) -> list[Column]:
    if array.dtype.kind == "U":
        return [Column(name, np.char.strip(array).astype(object))] if array.ndim == 1 else []
    values = array.astype(np.float64, copy=False)
    signals = [values] if values.ndim == 1 else values if along == "rows" else values.T
    check_columns(len(signals))
    field = name.rpartition(".")[2].lower()

    def for_each(words: str | list[str] | None) -> Sequence[str | None]:
        if isinstance(words, list) and len(words) == len(signals):
            return words
        return [words if isinstance(words, str) else None] * len(signals)

    stated = said.word(name, f"{field}_unit", f"{field}_units", f"unit_{field}", f"{field}unit")
    # A struct's unit is that of its signal, and not of the time beside it.
    if not stated and (name in said.by_struct or not _is_axis(values)):
        stated = said.word(name, "unit", "units")
    title = said.title(name) or name
    in_name = "g" if field == "gs" else split_unit(title)[1]
    fs = said.own_rate(name)
    # netCDF gives the unit of time as `seconds since 2024-04-13`.
    units = [
        in_name or spell_unit((unit or "").partition(" since ")[0]) for unit in for_each(stated)
    ]
    if values.ndim == 1:
        named = bool(title) and not _ELEMENT.fullmatch(title)
        return [Column(title or "signal", values, units[0], named=named, fs=fs)]
    given = said.word(
        name, "channels", "channel", "channel_names", "channelnames", "names", "columns"
    )
    names = for_each(given if isinstance(given, list) else None)
    return [
        Column(own or f"{title or 'column'} {number}", signal, unit, named=bool(own), fs=fs)
        for number, (signal, own, unit) in enumerate(zip(signals, names, units, strict=True), 1)
    ]
