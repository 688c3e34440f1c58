"""Dates and times, as names, labels files and the cells of tables write them.

In names and labels files the date matters, and its order of day and month may be open. In a column
of stamps only the time of day matters, since it gives the sampling rate.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone
from typing import TYPE_CHECKING

import numpy as np

from bearing_core.arrays import Floats

if TYPE_CHECKING:
    import pandas as pd

DATE_ORDERS = ("day-first", "month-first", "year-first")
# A bare number in one of these ranges is a date: seconds since 1970, or a spreadsheet's days.
EPOCH_SECONDS = (6e8, 4e9)
SPREADSHEET_DAYS = (30_000, 60_000)

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_YEAR, _DAY, _GAP = r"(?:19|20)\d\d", r"\d\d?", r"[-_./ ]"
# Where the year has two digits, the separators must be those of dates, and alike.
_FORMS = (
    rf"{_YEAR}{_GAP}{_DAY}{_GAP}{_DAY}|{_YEAR}[-_.]?\d\d[-_.]?\d\d",
    rf"{_DAY}{_GAP}{_DAY}{_GAP}{_YEAR}|\d\d\d\d20[0-3]\d",
    rf"{_YEAR}{_GAP}?{_MONTH}{_GAP}?{_DAY}|{_DAY}{_GAP}?{_MONTH}{_GAP}?(?:{_YEAR}|\d\d)"
    rf"|{_MONTH}{_GAP}?{_DAY},?{_GAP}{_YEAR}",
    rf"(?<!\d[-.])(?:\d\d-\d\d-\d\d|\d\d\.\d\d\.\d\d|{_DAY}/{_DAY}/\d\d)(?![-.]\d)",
)
_CLOCK = r"(?:\d\d[-_.:h]?\d\d(?:[-_.:m]?\d\d)?|\d[:h]\d\d(?::\d\d)?)(?: ?[ap]m)?"
# In a name, `0930-0100` is more likely a time and a counter than a time and an offset.
_OFFSET = (
    r"(?:[.,]\d+)? ?(?:(?:UTC|GMT)?(?:\+[01]\d(?::?[0-5]\d)?|-[01]\d:[0-5]\d)|Z|UTC|GMT)(?![a-z])"
    r"|(?<=:\d\d)(?:[.,]\d+)? ?-[01]\d(?:[0-5]\d)?"
)
_SPEED_UNIT = r" ?(?:rpm|hz)(?![a-z\d])"  # `1800rpm` is not six in the evening.
_TIME_OF_DAY = rf"(?:[-_.T /,]{{0,3}}({_CLOCK})(?!{_SPEED_UNIT})({_OFFSET})?)?(?!\d)"
_DATED = [re.compile(rf"(?<!\d)({form}){_TIME_OF_DAY}", re.IGNORECASE) for form in _FORMS]
# Narrower than `EPOCH_SECONDS`, as names hold serial numbers too.
_EPOCH = r"1\d{9}(?:\d{3}|\.\d+)?"
# For patterns: a date with or without its time of day, or only the latter. It has no groups.
STAMP = rf"{_EPOCH}|(?:{'|'.join(_FORMS)})(?:[-_.T ]{{0,3}}{_CLOCK}(?:{_OFFSET})?)??|{_CLOCK}"
_PERIOD = re.compile(
    # A round year by itself, such as 2000, is more likely a speed.
    rf"20[1-3]\d|{_YEAR}{_GAP}?(0[1-9]|1[0-2]|[qw]\d\d?|{_MONTH})|q[1-4]{_GAP}?{_YEAR}"
    rf"|(0[1-9]|1[0-2]){_GAP}20[1-3]\d|{_MONTH}({_GAP}?\d+)?"
    rf"|(day|week|wk|cw|kw|month|round){_GAP}?\d+({_GAP}{_YEAR})?",
    re.IGNORECASE,
)
_NESTED = re.compile(r"(?<![^/])(20[1-3]\d)/(0[1-9]|1[0-2])(/(?:0[1-9]|[12]\d|3[01]))?(?=/)")

# Stamps in cells. Arrow runs these on whole columns, so they cannot look behind as those above do.
# Their date is passed over, and so its month may be in any language.
_ANY_DATE = r"\d{1,4}[-/. ]+(\d{1,2}|[a-z]{3,9})[-/. ,]+\d{2,4}|[a-z]{3,9} \d{1,2},? \d{4}"
_CELL_CLOCK = r"(?P<minus>^-)?(?:(?P<h>\d{1,2}):)?(?P<m>\d{1,2}):(?P<s>\d\d)(?:[.,:](?P<f>\d+))?"
_CELL_CLOCK += r"\s*(?P<half>[ap]m)?"
# As a number, a stamp such as 20240501235959123 would lose its last digits.
_ALL_DIGITS = rf"^{_YEAR}[01]\d[0-3]\d[t_]?([012]\d)([0-5]\d)([0-5]\d)\.?((?:\d{{3}})*)$"
_CELL_STAMP = re.compile(
    rf"{_ALL_DIGITS}|"
    rf"(({_ANY_DATE})[t _,]+|-?\d+ days?,? \+?)?{_CELL_CLOCK}\s*(z|utc|[-+]\d\d:?\d\d)?"
)
# Among other values on a line, as a serial monitor prints it. It has no groups.
PRINTED_CLOCK = r"\d\d?:\d\d:\d\d(?:\.\d+)?"

# A text's time under each of the `DATE_ORDERS` that gives a valid one.
ByOrder = dict[str, datetime]


@dataclass(frozen=True)
class Dated:
    """A set's times, read in one `order`. Another order would change the `doubtful` ones."""

    times: list[datetime | None]
    order: str
    doubtful: list[int]


def without_dates(name: str, gap: str = " ") -> str:
    """A name with `gap` in place of each date and its time of day."""
    for form in _DATED[:-1]:
        name = form.sub(gap, name)
    return name


def is_period(name: str) -> bool:
    """Whether a folder is named like a date: `2024-05-27`, `2024-03`, `March` or `week 12`."""
    only_a_date = any(form.fullmatch(name) for form in _DATED) and times_in(name, is_name=True)
    return bool(only_a_date or _PERIOD.fullmatch(name))


def nested_month(path: str) -> tuple[int, int] | None:
    """The year and month that folders such as `2024/03/` and `2024/03/15/` may be."""
    found = _NESTED.search(path)
    return (int(found[1]), int(found[2])) if found else None


def unnested(path: str) -> str:
    """A path with `2024/03/15/` as the one folder `2024-03-15/`."""
    return _NESTED.sub(lambda found: found[0].replace("/", "-"), path)


def in_calendar_form(path: str) -> str:
    """A path with folders such as `March 2024` as `2024 3`, so that paths sort by time."""
    *folders, file = path.split("/")
    return "/".join([*map(_year_first, folders), file])


def _year_first(folder: str) -> str:
    if not _PERIOD.fullmatch(folder):
        return folder
    # `Mar 24` may be a day or a year, and keeps its month first.
    year = "".join(re.findall(_YEAR, folder)[:1])
    rest = folder.replace(year, "", 1).strip("-_. ").lower()
    rest = re.sub(_MONTH, lambda name: f"{1 + _MONTHS.index(name[0][:3])} ", rest)
    return f"{year} {rest}".strip()


def times_in(text: str, *, is_name: bool = False) -> ByOrder:
    """The last date in a text such as `pump_01-04-2024 09-30.csv`, in each order that is valid."""
    if re.fullmatch(_EPOCH, text):
        seconds = datetime.fromtimestamp(int(text[:10]), UTC).replace(tzinfo=None)
        return dict.fromkeys(DATE_ORDERS, seconds)
    days = float(text.replace(",", ".")) if re.fullmatch(r"\d{5}([.,]\d+)?", text) else 0
    if not is_name and SPREADSHEET_DAYS[0] <= days < SPREADSHEET_DAYS[1]:
        elapsed = timedelta(seconds=round(86_400 * days))
        return dict.fromkeys(DATE_ORDERS, datetime(1899, 12, 30) + elapsed)
    matches = [match for form in _DATED[:-1] for match in form.finditer(text)]
    for match in sorted(matches, key=lambda m: (m.start() - text.rfind("/") > 0, len(m[0])))[::-1]:
        if found := _in_each_order(match):
            return found
    return next(filter(None, map(_in_each_order, _DATED[-1].finditer(text))), {})


def _in_each_order(match: re.Match[str]) -> ByOrder:
    found = {}
    for order, (year, month, day) in _arrangements(match[1].lower()).items():
        with suppress(ValueError):
            found[order] = datetime(year + 2000 * (year < 100), month, day)
            found[order] = found[order].replace(**_time_of_day(match[2] or ""))  # type: ignore[arg-type]
            found[order] = found[order].replace(tzinfo=_zone(match[3]))
    return found


def _zone(offset: str | None) -> timezone | None:
    if not offset:
        return None
    if not (parts := re.search(r"([+-])(\d\d):?(\d\d)?", offset)):
        return UTC
    ahead = timedelta(hours=int(parts[2]), minutes=int(parts[3] or 0))
    return timezone(ahead if parts[1] == "+" else -ahead)


def _arrangements(date: str) -> dict[str, tuple[int, int, int]]:
    """Year, month and day, under each order that the date's form allows."""
    if name := re.search("[a-z]{3}", date):
        day, year = sorted(re.findall(r"\d+", date), key=len)
        return dict.fromkeys(DATE_ORDERS, (int(year), 1 + _MONTHS.index(name[0]), int(day)))
    if parts := re.fullmatch(rf"({_YEAR})\D?(0[1-9]|1[0-2]|\d(?=\D))\D?({_DAY})", date):
        return dict.fromkeys(DATE_ORDERS, (int(parts[1]), int(parts[2]), int(parts[3])))
    numbers = [date[:2], date[2:4], date[4:]] if date.isdigit() else re.findall(r"\d+", date)
    if len(numbers) != 3 or len(numbers[0]) > 2:
        return {}
    first, second, third = map(int, numbers)
    year_last = {"day-first": (third, second, first), "month-first": (third, first, second)}
    return year_last | ({"year-first": (first, second, third)} if third < 100 else {})


def _time_of_day(clock: str) -> dict[str, int]:
    hour, minute, second = [*map(int, re.findall(r"\d\d?", clock)), 0, 0, 0][:3]
    if half := re.search("[ap]m$", clock.lower()):
        hour = hour % 12 + 12 * (half[0] == "pm")
    return {"hour": hour, "minute": minute, "second": second}


def read_dates(found: Sequence[ByOrder], orders: Sequence[str | None]) -> Dated:
    """One time for each text of a set. `orders` are those that the user gave.

    One date such as 13-04-2024 settles the order for all. Where several orders fit, the one that
    spaces the dates most evenly is taken for the time being.
    """
    fits = Counter(order for each in found for order in each)
    open_orders = [order for order in DATE_ORDERS if fits[order] == max(fits.values(), default=0)]
    likeliest = min(open_orders, key=lambda order: _unevenness(found, order))
    settled = all(likeliest in each for each in found if each)
    rivals = open_orders if settled else DATE_ORDERS
    return Dated(
        [
            each.get(given or likeliest) or next(iter(each.values()), None)
            for each, given in zip(found, orders, strict=True)
        ],
        likeliest,
        [
            place
            for place, (each, given) in enumerate(zip(found, orders, strict=True))
            if not given and len({each[order] for order in rivals if order in each}) > 1
        ],
    )


def _unevenness(found: Sequence[ByOrder], order: str) -> float:
    """The longest pause against the shortest. Months differ in length, so a tenth is nothing."""
    pauses = np.diff(sorted({each[order].toordinal() for each in found if order in each}))
    return round(float(np.log2(pauses.max() / pauses.min()))) if len(pauses) else 0


def start_time(stamp: str) -> datetime | None:
    """When a file began, on its recorder's own clock, from a stamp in ISO 8601.

    Other forms give none, since one file cannot settle the order of day and month.
    """
    with suppress(ValueError):
        return datetime.fromisoformat(stamp).replace(tzinfo=None) if "-" in stamp else None
    return None


def is_stamp(cell: str) -> bool:
    """Whether a cell in lower case is a time of day, with or without a date, or a duration."""
    return bool(_CELL_STAMP.fullmatch(cell))


def seconds_of_day(stamps: "pd.Series") -> Floats:
    """Seconds since midnight for a column of Arrow strings in lower case, and NaN for no stamp."""
    # At midnight, spreadsheets write only the date.
    for written, meant in ((_ALL_DIGITS, r"\1:\2:\3.\4"), (f"^(?:{_ANY_DATE})$", "0:00:00")):
        stamps = stamps.str.replace(written, meant, regex=True)
    parts = stamps.str.extract(_CELL_CLOCK).fillna("")

    def part(name: str, prefix: str = "0") -> Floats:
        return (prefix + parts[name]).astype("float64[pyarrow]").to_numpy(np.float64)

    half = parts["half"].to_numpy(str)
    hours = np.where(half == "", part("h"), part("h") % 12 + 12 * (half == "pm"))
    seconds = 3600 * hours + 60 * part("m") + part("s") + part("f", "0.")
    seconds[(parts["minus"] == "-").to_numpy(bool)] *= -1
    return np.where((parts["s"] != "").to_numpy(bool), seconds, np.nan)
