"""What is usual for one machine at one duty, and how far a reading stands above it."""

from dataclasses import dataclass
from statistics import median

import numpy as np

from bearing_core.arrays import Floats, Mask
from bearing_core.trend.indicators import BANDS, HARMONICS, N_BANDS, ONCE_A_TURN, PEAK
from bearing_core.trend.limits import OWN_GROWTH_DB, Limits
from bearing_core.trend.reading import Reading

# Of a normal distribution, from its 20th to its 80th percentile.
_SIGMAS_IN_RANGE = 1.68


@dataclass(frozen=True, eq=False)
class Rise:
    """One channel of a reading against its baseline, in dB.

    `overall` and `broadband` are over the top of the usual range: the first is the rms, and the
    second the median band, which one resonance or one tone cannot move. `grown` has the columns of
    `Indicators.levels`, over the baseline's median, and `beyond` the same over the range's top,
    or 0 where chance explains it. `line` is about the envelope lines that have grown most: the
    frequency of the first, the highest peak-to-noise ratio, and its multiple of the baseline's.
    """

    channel: int
    overall: float
    broadband: float
    overall_grown: float
    broadband_grown: float
    grown: list[float]
    beyond: list[float]
    line: tuple[float, float, float]
    deviation: float

    @property
    def band(self) -> int:
        """The index of the band that has risen most."""
        return self.beyond.index(max(self.beyond[BANDS]))

    @property
    def shaft_lines(self) -> float:
        return max(self.beyond[ONCE_A_TURN], self.beyond[HARMONICS])

    @property
    def leader(self) -> int | None:
        """The column that has outgrown the spectrum, if any. A shaft line stands for its band."""
        line = max((ONCE_A_TURN, HARMONICS), key=self.beyond.__getitem__)
        return next((column for column in (line, self.band) if self.outgrew(column)), None)

    def outgrew(self, column: int) -> bool:
        own = self.grown[column] - self.broadband_grown
        return self.beyond[column] > 0 and own >= OWN_GROWTH_DB


class Baseline:
    """The usual range of each level at one duty, on the channels in `rows`.

    It learns from readings as they come, until it is full and the levels no longer fall.
    """

    def __init__(self, rows: Mask, limits: Limits) -> None:
        self.rows, self._limits = rows, limits
        self.members: list[Reading] = []
        self._learning = True
        self._waiting: list[Reading] = []
        self._ceiling: Floats | None = None

    @property
    def ready(self) -> bool:
        return len(self.members) >= self._limits.least_baseline

    @property
    def damaged(self) -> bool:
        """Whether most of its first readings already show damage beyond doubt."""
        first = [each.verdict for each in self.members[: self._limits.least_baseline]]
        return 2 * sum(each.damaged and not each.weak for each in first) > len(first)

    def adopt(self, readings: list[Reading]) -> None:
        """Take the readings that the user chose. It learns further only if they are too few."""
        self._take([each.only(self.rows) for each in readings])
        self._learning = not self.ready

    def offer(self, reading: Reading, *, raised: bool) -> None:
        """Add a reading while learning. A raised one joins only if the levels fall back later."""
        if not self._learning or any(each.place == reading.place for each in self.members):
            return
        reading, limits = reading.only(self.rows), self._limits
        if np.isnan(reading.total_db):
            return
        self._waiting.append(reading)
        if raised or self._crept(reading):
            return
        self._take([*self.members, *self._waiting])
        self._waiting = []
        if len(self.members) >= limits.full_baseline:
            self._learning = self._running_in()
            if self._learning:
                self._take(self.members[limits.least_baseline :])

    def _crept(self, reading: Reading) -> bool:
        """Whether a reading is well above the first ones. Following a climb would hide it."""
        return self._ceiling is not None and bool((reading.levels > self._ceiling)[:, :PEAK].any())

    def _running_in(self) -> bool:
        levels = [each.total_db for each in self.members]
        half = len(levels) // 2
        return median(levels[:half]) - median(levels[half:]) > self._limits.run_in_db

    def _take(self, members: list[Reading]) -> None:
        self.members, limits = members, self._limits
        levels = np.array([each.levels for each in members], float)
        low, self._middle, self._top = _quantiles(levels, (1 - limits.top, 0.5, limits.top))
        spread = (self._top - low) / _SIGMAS_IN_RANGE
        self._spread = np.fmax(spread, limits.least_spread_db)
        by_chance = self._middle + limits.sigmas * self._spread
        self._chance = np.minimum(by_chance, self._top + limits.sure_db)
        if self._ceiling is None and self.ready:
            self._ceiling = self._top + limits.creep_db
        self._power = 10 ** (np.stack([self._middle, self._top])[..., BANDS] / 10)
        (lines,) = _quantiles(np.array([each.lines for each in members]), (limits.top,))
        # A line near the end of its third of an octave strays into the next.
        beside = np.pad(lines, ((0, 0), (1, 1)), mode="edge")
        self._lines = np.maximum.reduce([lines, beside[:, 2:], beside[:, :-2], np.ones_like(lines)])

    def rises(self, reading: Reading, allowance_db: float = 0.0) -> list[Rise]:
        """A reading's rise on each shared channel, less the `allowance_db` for another duty."""
        levels, limits = reading.levels - allowance_db, self._limits
        grown, over = levels - self._middle, levels - self._top
        beyond = np.where(levels > self._chance, over, 0.0)
        # Lines come and go by chance, so only a whole baseline can say that one is new.
        impacts = self.ready & (reading.whitened_peak > limits.whitened_line)
        lines = reading.lines * impacts[:, None] / self._lines
        rises = []
        for channel, shared in enumerate(np.isfinite(over[:, BANDS])):
            if not len(bands := np.flatnonzero(shared)):
                continue
            power, usual = reading.power[channel, bands], self._power[:, channel, bands]
            overall_grown, overall = 10 * np.log10(power.sum() / usual.sum(axis=1)) - allowance_db
            if beyond[channel, BANDS].any():
                beyond[channel, bands[_moved(power - usual[0], limits.moved)]] = 0.0
            broad = bands[-limits.broad_bands :]
            multiple = float(lines[channel].max())
            risen = reading.lines[channel] * (lines[channel] >= multiple / 2)
            line = int(np.argmax(risen >= 0.7 * risen.max()))
            sigmas = np.maximum(grown[channel, bands], 0) / self._spread[channel, bands]
            rises.append(
                Rise(
                    channel=channel,
                    overall=overall,
                    broadband=median(over[channel, broad].tolist()),
                    overall_grown=overall_grown,
                    broadband_grown=median(grown[channel, broad].tolist()),
                    grown=grown[channel].tolist(),
                    beyond=beyond[channel].tolist(),
                    line=(
                        float(reading.lines_hz[channel, line]),
                        float(risen.max()),
                        multiple,
                    ),
                    deviation=float(sigmas @ sigmas / N_BANDS) ** 0.5,
                )
            )
        return rises


def _moved(gained: Floats, most: float) -> Mask:
    """Bands that gained what a neighbour lost, as when a tone drifts across their border."""
    lost = np.zeros(len(gained))
    lost[1:] -= np.minimum(gained[:-1], 0)
    lost[:-1] -= np.minimum(gained[1:], 0)
    return (gained < most * lost) & (lost < most * gained)


def _quantiles(values: Floats, shares: tuple[float, ...]) -> list[Floats]:
    """Quantiles along the first axis, passing over NaN. `np.nanquantile` is 100 times slower."""
    ordered = np.sort(values, axis=0)
    last = np.maximum(np.isfinite(values).sum(axis=0) - 1, 0)
    return [
        np.take_along_axis(ordered, np.rint(share * last).astype(int)[None], axis=0)[0]
        for share in shares
    ]
