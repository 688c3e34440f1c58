"""Plotly's axes as Matplotlib's: what their values mean, and their ticks."""

from collections.abc import Sequence
from datetime import date
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import dates, ticker
from matplotlib.axis import Axis

from bearing_core.arrays import Floats
from bearing_core.export.printing import typography

_MOST_STEPS = 30


class Scale:
    """One axis of a panel: linear, log, date or category.

    `layout` is Plotly's axis, and `columns` the values that its traces have along it.
    """

    def __init__(self, layout: Any, columns: Sequence[Any]) -> None:
        self.layout = layout
        known = (value for column in columns for value in column if not pd.isna(value))
        first = next(known, 0)
        self.kind: str = layout.type
        if self.kind in (None, "-"):
            timed = isinstance(first, date | np.datetime64)
            self.kind = "date" if timed else "category" if isinstance(first, str) else "linear"
        self._columns = columns
        named = columns if self.kind == "category" else ()
        self.categories = list(dict.fromkeys(str(value) for column in named for value in column))

    def places(self, values: Any) -> Floats:
        """Values as Matplotlib's coordinates."""
        if self.kind == "date":
            # Like Plotly, it shows the time on the clock where it was read.
            return dates.date2num(pd.DatetimeIndex(values).tz_localize(None).to_numpy())
        if self.kind == "category":
            return np.array([self.categories.index(str(value)) for value in values], float)
        return np.array(values, float)

    def place(self, value: Any) -> float:
        """One value as a coordinate. A number on an axis of categories is a place among them."""
        return float(value if isinstance(value, Real) else self.places([value])[0])

    def position(self, value: Any) -> float:
        """An annotation's or a range's coordinate. Plotly gives its logarithm on a log axis."""
        return 10 ** self.place(value) if self.kind == "log" else self.place(value)

    @property
    def span(self) -> float:
        """The length of its range, or else of its values."""
        shown = [self.layout.range] if self.layout.range else self._columns
        places = np.concatenate([[], *map(self.places, shown)])
        return float(np.ptp(np.ma.masked_invalid(places).compressed().tolist() or [0])) or 1.0

    def limits(self, found: tuple[float, float]) -> tuple[float, float]:
        layout, (low, high) = self.layout, sorted(found)
        if layout.range is not None:
            low, high = map(self.position, layout.range)
        elif self.kind == "category":
            low, high = -0.5, len(self.categories) - 0.5
        elif layout.rangemode == "tozero":
            low = 0
        return (high, low) if layout.autorange == "reversed" else (low, high)

    def set_ticks(self, axis: Axis, limits: tuple[float, float], room: float) -> None:
        """Set the ticks and their texts. A category's name is wrapped to `room` points."""
        layout, (low, high) = self.layout, sorted(limits)
        axis.set_minor_locator(ticker.NullLocator())
        if self.kind == "date":
            axis.set_major_locator(days := dates.AutoDateLocator(minticks=3, maxticks=7))
            axis.set_major_formatter(dates.ConciseDateFormatter(days))
            return
        texts: dict[float, str] = {}
        locator: ticker.Locator
        if self.kind == "category":
            names = map(typography.plain, self.categories)
            texts = dict(enumerate(typography.wrapped(n, room, typography.SMALL) for n in names))
            locator = ticker.FixedLocator(list(texts))
        elif layout.tickvals is not None:
            given = () if layout.ticktext is None else map(typography.plain, layout.ticktext)
            texts = dict(zip(layout.tickvals, given, strict=False))
            locator = ticker.FixedLocator(list(layout.tickvals))
        elif self.kind == "log":
            steps = (1.0,) if high > 200 * low else (1.0, 2.0, 5.0)
            locator = ticker.LogLocator(subs=steps, numticks=7)
        elif isinstance(layout.dtick, int | float) and high - low < _MOST_STEPS * layout.dtick:
            locator = ticker.MultipleLocator(float(layout.dtick))
        else:
            locator = ticker.MaxNLocator(layout.nticks or "auto", steps=[1, 2, 5, 10])
        axis.set_major_locator(locator)
        axis.set_major_formatter(_TickTexts(self, texts))


class _TickTexts(ticker.Formatter):
    """The `given` texts, or else numbers. Evenly spaced ticks all get as many decimals."""

    def __init__(self, scale: Scale, given: dict[float, str]) -> None:
        in_percent = (scale.layout.tickformat or "").endswith("%")
        self.factor, self.suffix = (100, "%") if in_percent else (1, scale.layout.ticksuffix or "")
        self.given, self.linear = given, scale.kind == "linear"

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.format_ticks([x])[0]

    def format_ticks(self, values: list[float]) -> list[str]:
        numbers = [round(self.factor * each, 12) for each in values]
        texts = [typography.number(each) for each in numbers]
        if self.linear and not any("⁻" in each or "×" in each for each in texts):
            decimals = max((len(each.partition(".")[2]) for each in texts), default=0)
            texts = [f"{round(each, decimals) + 0:,.{decimals}f}" for each in numbers]
        return [
            self.given.get(value) or text.replace("-", "−") + self.suffix
            for value, text in zip(values, texts, strict=True)
        ]
