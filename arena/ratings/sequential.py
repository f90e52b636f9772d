"""The generalised sequential probability ratio test, on the scores of duplicate sets.

It uses the exact likelihood. With most sets split 1–1, the usual normal approximation rejects
far too often.
"""

import math
from collections.abc import Sequence
from typing import Literal

Verdict = Literal["stronger", "not_stronger", "undecided"]

# Stopping here errs 5% of the time each way.
BOUND = math.log(19)

_SCORES = (0, 0.25, 0.5, 0.75, 1)
_EMPTY = 0.001


def log_likelihood_ratio(pairs: Sequence[int], elo0: float, elo1: float) -> float:
    """`pairs` counts the sets in which the new bot scored 0, ½, 1, 1½ and 2."""
    counts = [count or _EMPTY for count in pairs]
    return _misfit(counts, elo0) - _misfit(counts, elo1)


def _misfit(counts: Sequence[float], elo: float) -> float:
    """The log-likelihood given up by forcing the mean score to be that of `elo`."""
    mean = 1 / (1 + 10 ** (-elo / 400))
    cells = [(count, score - mean) for count, score in zip(counts, _SCORES, strict=True)]
    low, high = -1 / (1 - mean), 1 / mean
    root = 0.0
    for _ in range(200):  # Newton's method, kept inside a shrinking bracket
        value = slope = 0.0
        for count, offset in cells:
            ratio = offset / (1 + root * offset)
            value += count * ratio
            slope += count * ratio * ratio
        step = value / slope
        if abs(step) < 1e-13:
            break
        low, high = (root, high) if value > 0 else (low, root)
        root = root + step if low < root + step < high else (low + high) / 2
    return sum(count * math.log1p(root * offset) for count, offset in cells)


class SequentialTest:
    """Give it sets in their scheduled order. It takes no notice of any after its verdict."""

    def __init__(self, elo0: float, elo1: float) -> None:
        self.elo0, self.elo1 = elo0, elo1
        self.pairs = [0] * len(_SCORES)
        self.llr = 0.0

    @property
    def verdict(self) -> Verdict:
        if abs(self.llr) < BOUND:
            return "undecided"
        return "stronger" if self.llr > 0 else "not_stronger"

    def add(self, points: float) -> None:
        """A set in which the new bot took `points` of the two games."""
        if self.verdict == "undecided":
            self.pairs[round(2 * points)] += 1
            self.llr = log_likelihood_ratio(self.pairs, self.elo0, self.elo1)
