"""The machines' trends as tables, and as a report that is fit to print."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

import numpy as np
import pandas as pd
from markupsafe import Markup

from bearing_core.export.templating import template_environment
from bearing_core.figures.captions import is_simulated
from bearing_core.figures.status import LOOKS, sparkline
from bearing_core.trend import ALARMS, STATUSES, Trend

_READINGS_LISTED = 6
_DECIMALS = {"deviation": 3, "velocity_mm_s": 3, "peak_g": 4, "rise_db": 2, "change": 3}


def readings_table(trends: Sequence[Trend]) -> pd.DataFrame:
    """The table of `trend.csv`: a row for each reading."""
    rows = pd.concat([each.rows for each in trends], ignore_index=True).round(_DECIMALS)
    flags = "alarm", "stopped", "baseline", "trace"
    return rows.assign(**{name: rows[name].astype(str).str.lower() for name in flags})


def machines_table(trends: Sequence[Trend]) -> pd.DataFrame:
    """The table of `machines.csv`: a row for each machine.

    `since` and `latest` are times as in `trend.csv`, or else files.
    """

    def row(trend: Trend) -> dict[str, object]:
        rows, standing = trend.rows, trend.standing
        when = rows["time"].dropna().astype(str).reindex(rows.index).fillna(rows["file"])
        latest = trend.worst.places[-1]
        return {
            "machine": trend.machine,
            "status": trend.status,
            "since": when[trend.since],
            "reason": trend.reason,
            "change": trend.change,
            "change_of": trend.leading[0],
            **{name: rows[name][latest] for name in ("velocity_mm_s", "zone", "peak_g")},
            "latest": when[latest],
            "readings": len(rows),
            "status_since": when[trend.status_since],
            "point": rows["point"][latest],
            "cause": standing.cause,
            "action": standing.action,
        }

    return pd.DataFrame(map(row, trends)).round(_DECIMALS)


def headline(trends: Sequence[Trend]) -> str:
    """One sentence on how many machines need attention."""
    counts, total = Counter(each.status for each in trends), len(trends)
    if total == 1:
        return f"{trends[0].machine}: {trends[0].status}"
    if urgent := sum(counts[status] for status in ALARMS):
        return f"{urgent} of {total} machines need{'s' * (urgent == 1)} attention"
    found = ", ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status])
    return f"All {total} machines are ok" if counts["ok"] == total else f"No alerts: {found}"


def change_words(trend: Trend) -> str:
    """The change since the reading before, such as `rms +9%`."""
    if np.isnan(change := trend.change):
        return ""
    percent = f"{round(100 * change):+,}%".replace("-", "−")
    return f"{trend.leading[0]} {percent}"


def plant_notes(trends: Sequence[Trend]) -> dict[str, list[str]]:
    """Each note, with the machines that it is about."""
    notes: dict[str, list[str]] = {}
    for trend in trends:
        for note in trend.notes:
            notes.setdefault(note, []).append(trend.machine)
    return notes


def plant_report(trends: Sequence[Trend], title: str) -> str:
    """The report on all machines, as one HTML file with no script."""
    environment = template_environment()
    environment.filters |= {
        "chart": lambda trend, *size: Markup(sparkline(trend, *size)),
        "change": change_words,
        "number": lambda value: "" if np.isnan(value) else f"{value:.{1 if value >= 1 else 2}f}",
    }
    return environment.get_template("trend_report.html").render(
        title=title,
        today=date.today().isoformat(),
        headline=headline(trends),
        trends=trends,
        notes=plant_notes(trends),
        looks=LOOKS,
        listed=_READINGS_LISTED,
        simulated=any(map(is_simulated, trends)),
    )
