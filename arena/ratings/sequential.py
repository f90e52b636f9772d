"""The generalised sequential probability ratio test, on the scores of duplicate sets.

It uses the exact likelihood. With most sets split 1–1, the usual normal approximation rejects
far too often.
"""

import math
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from arena.ratings.contests import Floats
from arena.ratings.fit import ELO_PER_UNIT
from arena.ratings.student import t_975

Verdict = Literal["stronger", "not_stronger", "undecided"]

# Stopping here errs 5% of the time each way.
BOUND = math.log(19)

_SCORES = (0, 0.25, 0.5, 0.75, 1)
_EMPTY = 0.001
_SETS_A_LOOK = 8
# Gains add up hand by hand, as log odds do, so they turn into Elo by the slope at an even game.
ELO_PER_SHARE = 4 * ELO_PER_UNIT
# That slope holds only so far. Single hands can show that a gap is larger, but not by how much.
MOST_ELO_BY_HANDS = 200
# Before any hand is played, the test counts this many very large gains, and as many such losses.
# Where bots differ seldom but by much, it would otherwise stop before it had seen one.
_UNSEEN_WEIGHT = 2


def log_likelihood_ratio(pairs: Sequence[int], elo0: float, elo1: float) -> float:
    """Return the log-likelihood ratio of a gap of `elo1` to a gap of `elo0`.

    `pairs` counts the sets in which the new bot scored 0, ½, 1, 1½ and 2.
    """
    counts = [count or _EMPTY for count in pairs]
    return _misfit(counts, elo0) - _misfit(counts, elo1)


def _misfit(counts: Sequence[float], elo: float) -> float:
    """Return the log-likelihood that is lost by forcing the mean score to be that of `elo`."""
    mean = 1 / (1 + 10 ** (-elo / 400))
    cells = [(count, score - mean) for count, score in zip(counts, _SCORES, strict=True)]

    def slopes(root: float) -> tuple[float, float]:
        value = slope = 0.0
        for count, offset in cells:
            ratio = offset / (1 + root * offset)
            value += count * ratio
            slope += count * ratio * ratio
        return value, slope

    root = _root(slopes, -1 / (1 - mean), 1 / mean)
    return sum(count * math.log1p(root * offset) for count, offset in cells)


def _root(slopes: Callable[[float], tuple[float, float]], low: float, high: float) -> float:
    """Find a root by Newton's method, kept inside a shrinking bracket."""
    root = 0.0
    for _ in range(200):
        value, slope = slopes(root)
        step = value / slope
        if abs(step) < 1e-13:
            break
        low, high = (root, high) if value > 0 else (low, root)
        root = root + step if low < root + step < high else (low + high) / 2
    return root


class Point(NamedTuple):
    """A test's state after some `hands`. `doubt` is the half-width of a 95% interval."""

    hands: int
    llr: float
    elo: float
    doubt: float


class _Test:
    """A sequential test. Add sets in their scheduled order. It ignores any after its verdict."""

    def __init__(self, elo0: float, elo1: float) -> None:
        self.elo0, self.elo1 = elo0, elo1
        self.llr = 0.0
        self.hands = 0
        self.course: list[Point] = []

    @property
    def verdict(self) -> Verdict:
        if abs(self.llr) < BOUND:
            return "undecided"
        return "stronger" if self.llr > 0 else "not_stronger"

    def last_verdict(self, low: float, high: float) -> Verdict:
        """Return the verdict once the budget is spent, given the 95% interval of the gain.

        The test is slow to accept a gain that is far beyond `elo1`, since it only weighs that
        against `elo0`. One look at the interval settles such a case."""
        if self.verdict != "undecided" or not self.hands:
            return self.verdict
        if low > self.elo0:
            return "stronger"
        return "not_stronger" if high < self.elo1 else "undecided"


class SequentialTest(_Test):
    def __init__(self, elo0: float, elo1: float) -> None:
        super().__init__(elo0, elo1)
        self.pairs = [0] * len(_SCORES)

    def add(self, points: float, hands: int = 0) -> None:
        """Add a set in which the new bot took `points` from the two games."""
        if self.verdict != "undecided":
            return
        self.pairs[round(2 * points)] += 1
        self.llr = log_likelihood_ratio(self.pairs, self.elo0, self.elo1)
        self.hands += hands
        sets, cells = sum(self.pairs), list(zip(self.pairs, _SCORES, strict=True))
        mean = (0.25 + sum(count * score for count, score in cells)) / (sets + 0.5)
        squares = 0.125 + sum(count * (score - mean) ** 2 for count, score in cells)
        doubt = t_975(max(1, sets - 1)) * math.sqrt(squares) / sets / (mean * (1 - mean))
        elo = math.log(mean / (1 - mean))
        self.course.append(Point(self.hands, self.llr, elo * ELO_PER_UNIT, doubt * ELO_PER_UNIT))


class HandsTest(_Test):
    """The sequential test on duplicated hands.

    Each hand gives a gain: an estimate of how far the new bot's share of wins is above a half.
    `unseen` is the size of a gain that is possible, even if none so large has come yet. Without it,
    a run of equal hands would prove the bots equal at once.
    """

    def __init__(self, elo0: float, elo1: float, unseen: float) -> None:
        super().__init__(elo0, elo1)
        self.gains: list[float] = []
        self._unseen = max(unseen, 2 * max(-elo0, elo1) / ELO_PER_SHARE)
        self._look_at = _SETS_A_LOOK

    def add(self, gain: float) -> None:
        if self.verdict == "undecided":
            self.gains.append(gain)
            self.hands += 2
            if len(self.gains) >= self._look_at:
                self._look_at += max(_SETS_A_LOOK, self._look_at // 100)
                point = self.now()
                self.course.append(point)
                self.llr = point.llr

    def now(self) -> Point:
        gains, sets = np.array(self.gains), len(self.gains)
        if sets < 2:
            return Point(self.hands, 0, 0, 0)
        values, counts = np.unique(gains, return_counts=True)
        middle = (self.elo0 + self.elo1) / 2 / ELO_PER_SHARE
        values = np.append(values, [middle - self._unseen, middle + self._unseen])
        weights = np.append(counts.astype(float), [_UNSEEN_WEIGHT, _UNSEEN_WEIGHT])
        lower, upper = (
            _misfit_of(weights, values - elo / ELO_PER_SHARE) for elo in (self.elo0, self.elo1)
        )
        # As for games, a little is added so that equal bots don't get ±0.
        squares = gains.var() * sets + self._unseen**2 / 8
        doubt = t_975(sets - 1) * math.sqrt(squares) / sets
        elo = float(gains.mean()) * ELO_PER_SHARE
        return Point(self.hands, lower - upper, elo, doubt * ELO_PER_SHARE)


def _misfit_of(counts: Floats, offsets: Floats) -> float:
    """Return what `_misfit` does, but with numpy, which is quicker for very many cells."""

    def slopes(root: float) -> tuple[float, float]:
        ratios = offsets / (1 + root * offsets)
        return float(counts @ ratios), float(counts @ ratios**2)

    root = _root(slopes, -1 / offsets.max(), -1 / offsets.min())
    return float(counts @ np.log1p(root * offsets))
