"""Health over time: how far each recording's levels have risen above a healthy baseline."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.ndimage import label

from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.diagnosis.history import History
from bearing_core.errors import DataError, SettingError

MIN_BASELINE = 5
GOOD_BASELINE = 20
ALARM_SIGMAS = 5.0
IN_A_ROW = 3
# A fifth of the running rms, on every channel.
_STOPPED_DB = -14.0
# Temperature alone moves levels this much, however steady the baseline happened to be.
_LEAST_SPREAD_DB = 0.5
# Times the median deviation of the baseline's recordings.
_ODD = 2.5


@dataclass(frozen=True, eq=False)
class Trend:
    """`rows` has the columns `file`, `time`, `deviation`, `alarm` and `stopped`, in time order.

    `time` is missing throughout if the order comes from the names. `baseline` is the rows taken as
    healthy, from the first up to but not including the second.
    """

    rows: pd.DataFrame
    baseline: tuple[int, int]
    threshold: float

    @property
    def dated(self) -> bool:
        return bool(self.rows["time"].notna().all())

    @property
    def first_alarm(self) -> int | None:
        """Its place in `rows`."""
        alarms = np.flatnonzero(self.rows["alarm"])
        return int(alarms[0]) if len(alarms) else None

    def alarmed_files(self, most: int = 9) -> list[str]:
        """Up to `most` of the recordings under alarm, spread from the first to the last."""
        files = self.rows["file"][self.rows["alarm"]].tolist()
        places = np.linspace(0, len(files) - 1, min(most, len(files))).round().astype(int)
        return [files[place] for place in places]

    @property
    def reading(self) -> str:
        running = self.rows[~self.rows["stopped"]]
        if self.first_alarm is not None:
            first = self.rows.iloc[self.first_alarm]
            when = f"on {first.time:%Y-%m-%d %H:%M}" if self.dated else f"at {first.file}"
            since = "is still on" if running["alarm"].iloc[-1] else "has since cleared"
            sentences = [f"The alarm first came {when}, and {since}."]
        elif (running.index >= self.baseline[1]).sum() < IN_A_ROW:
            sentences = [f"An alarm needs {IN_A_ROW} recordings after the baseline."]
        else:
            sentences = ["Levels have not stayed above the healthy baseline, so there is no alarm."]
        if n_stopped := len(self.rows) - len(running):
            sentences.append(f"The machine was stopped in {n_stopped} of the recordings.")
        if running.index.isin(range(*self.baseline)).sum() < GOOD_BASELINE:
            sentences.append(
                f"With under {GOOD_BASELINE} recordings in the baseline, the alarm level is rough."
            )
        return " ".join(sentences)


def follow_trend(history: History, baseline: tuple[int, int] | None = None) -> Trend:
    """Raise an alarm where one machine's levels stay high.

    The deviation is the rms, over features, of each level's rise in baseline standard deviations.
    Falls count as 0. By default the baseline is the start of the series, after any run-in.
    """
    rows, levels = history.rows, history.levels
    if baseline and not 0 <= baseline[0] < baseline[1] <= len(rows):
        raise SettingError(
            f"The baseline must be a stretch within recordings 1 to {len(rows)}, "
            f"not {baseline[0] + 1} to {baseline[1]}."
        )
    stopped = history.still | _quiet(history.rms_db, baseline)
    running = np.flatnonzero(~stopped)
    if baseline:
        healthy = running[(running >= baseline[0]) & (running < baseline[1])]
    else:
        healthy = running[_settled(levels[running].mean(axis=1))]
    if len(healthy) < MIN_BASELINE:
        raise DataError(
            f"A healthy baseline needs {MIN_BASELINE} recordings of the running machine, and this "
            f"one has {len(healthy)}. {'Widen it' if baseline else 'Load more recordings'}."
        )
    end = int(healthy[-1]) + 1
    healthy = healthy[_ordinary(levels[healthy])]
    baseline = baseline or (int(healthy[0]), end)

    deviation = _rise(levels, levels[healthy])
    # A baseline recording is measured against the others, as a later one is.
    deviation[healthy] = _held_out_rise(levels[healthy])
    usual = deviation[healthy]
    threshold = max(1.0, float(usual.mean() + ALARM_SIGMAS * usual.std(ddof=1)))
    watched = running[running >= baseline[1]]
    alarm = _alarms(deviation > threshold, watched)
    return Trend(
        rows.assign(deviation=deviation, alarm=alarm, stopped=stopped), baseline, threshold
    )


def _quiet(rms_db: Floats, baseline: tuple[int, int] | None) -> Mask:
    """Far below the healthy running level. Late levels are no guide, as damage raises them."""
    if not rms_db.size:
        return np.zeros(len(rms_db), dtype=bool)
    early = rms_db[slice(*baseline or (0, max(MIN_BASELINE, len(rms_db) // 3)))]
    running_db = np.quantile(early, 0.75, axis=0, method="lower")
    return np.all(rms_db < running_db + _STOPPED_DB, axis=1)


def _settled(level: Floats) -> slice:
    """The first stretch after which the overall level no longer falls, as it does in run-in."""
    count = len(level)
    size = max(MIN_BASELINE, min(GOOD_BASELINE, count // 3), count // 10)
    start, step = 0, size // 2
    while start + step <= count // 2 and start + 2 * size <= count:
        both = level[start : start + 2 * size]
        noise = np.diff(both).std() / np.sqrt(2)
        if both[:size].mean() - both[size:].mean() <= max(noise, _LEAST_SPREAD_DB / 2):
            break
        start += step
    return slice(start, start + size)


def _ordinary(levels: Floats) -> Ints:
    """The baseline's rows less those that would blunt the alarm: a last bit of run-in, or a knock.

    Several high rows together stay, as they may be another way in which the sound machine runs.
    """
    kept = np.arange(len(levels))
    while len(kept) > max(MIN_BASELINE, 0.75 * len(levels)):
        rise = _held_out_rise(levels[kept])
        high, worst = rise > max(1.0, _ODD * float(np.median(rise))), rise.argmax()
        runs = label(high)[0]
        together = np.count_nonzero(runs == runs[worst]) >= IN_A_ROW and runs[worst] != runs[0]
        if not high[worst] or together:
            break
        kept = np.delete(kept, worst)
    return kept


def _rise(levels: Floats, healthy: Floats) -> Floats:
    return _scaled_rise(levels - healthy.mean(axis=0), healthy.var(axis=0, ddof=1))


def _held_out_rise(healthy: Floats) -> Floats:
    """`_rise` of each row above all the other rows, in closed form."""
    count = len(healthy)
    centred = healthy - healthy.mean(axis=0)
    gaps = centred * count / (count - 1)
    return _scaled_rise(gaps, ((centred**2).sum(axis=0) - gaps * centred) / (count - 2))


def _scaled_rise(gaps: Floats, variances: Floats) -> Floats:
    # A few recordings give poor variances, so each is drawn halfway to the typical one.
    shrunk = (variances + np.median(variances, axis=-1, keepdims=True)) / 2
    squares = np.maximum(gaps, 0) ** 2 / np.maximum(shrunk, _LEAST_SPREAD_DB**2)
    return np.sqrt(squares.mean(axis=1))


def _alarms(high: Mask, watched: Ints) -> Mask:
    """On from the last of several high recordings in a row. A stop does not break the row."""
    alarm = np.zeros(len(high), dtype=bool)
    alarm[watched] = pd.Series(high[watched]).rolling(IN_A_ROW).sum() == IN_A_ROW
    return alarm
