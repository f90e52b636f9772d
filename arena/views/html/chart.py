"""The positions of interval bars and of a history's points, in per cent of their chart."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from arena.results.store.setup import Rating
from arena.results.tables.standings import Standing
from arena.views.tables.standings import has_too_few_games

# The axis takes the smallest of these steps that gives few enough labels to fit a phone.
_STEPS_ELO = (10, 25, 50, 100, 200, 250, 500, 1000, 2500, 10_000)
_MOST_TICKS = 5
_MARGIN = 0.06
_MOST_POINTS = 200
# Room round a history's line. The first intervals are far wider, and are cut off.
_AROUND_ELO = 120


class Chart(NamedTuple):
    low: float
    high: float

    def at(self, elo: float) -> float:
        return round(100 * min(1, max(0, (elo - self.low) / (self.high - self.low))), 1)

    def bar(self, row: Standing) -> tuple[float, float]:
        """Return the ends of a row's bar.

        An unbeaten or winless entrant has no far bound, so its bar runs off the chart.
        """
        return (
            0 if row.record == "winless" else self.at(row.elo_low),
            100 if row.record == "unbeaten" else self.at(row.elo_high),
        )

    def ticks(self) -> range:
        least = (self.high - self.low) / _MOST_TICKS
        step = next((size for size in _STEPS_ELO if size >= least), math.ceil(least))
        return range(math.ceil(self.low / step) * step, math.ceil(self.high), step)


def chart_of(rows: Sequence[Standing]) -> Chart:
    """Return a scale that fits every rating and its interval.

    An interval from too few games is left out, since it would squeeze all the others into dots.
    """
    elos = [row.elo for row in rows]
    rows = [row for row in rows if not has_too_few_games(row)]
    lows = [row.elo if row.record == "winless" else row.elo_low for row in rows]
    highs = [row.elo if row.record == "unbeaten" else row.elo_high for row in rows]
    low, high = min(lows + elos, default=1500), max(highs + elos, default=1500)
    margin = max(_STEPS_ELO[0], (high - low) * _MARGIN)
    return Chart(low - margin, high + margin)


class HistoryChart(NamedTuple):
    """A chart of one entrant's ratings over time.

    Each of `points` has a rating, its position across, and the heights of its Elo and its two
    bounds. Points are evenly spaced, since a new revision's ratings come within minutes and the
    rest a day apart.
    """

    points: list[tuple[Rating, float, float, float, float]]
    ticks: list[tuple[int, float]]


def history_chart(history: Sequence[Rating]) -> HistoryChart | None:
    if len(history) < 2:
        return None
    shown = history[:: -(1 + len(history) // _MOST_POINTS)][::-1]
    elos = [rating.elo for rating in shown]
    scale = Chart(min(elos) - _AROUND_ELO, max(elos) + _AROUND_ELO)
    points = [
        (
            rating,
            round(100 * number / (len(shown) - 1), 1),
            scale.at(rating.elo),
            scale.at(rating.elo_low),
            scale.at(rating.elo_high),
        )
        for number, rating in enumerate(shown)
    ]
    return HistoryChart(points, [(tick, scale.at(tick)) for tick in scale.ticks()])
