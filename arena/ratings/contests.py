"""The fit's input: contests between two sides, grouped into sets. Entrants are numbers."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# One side, the other, and the first side's score: 1, ½ or 0.
Contest = tuple[Sequence[int], Sequence[int], float]


class Contests(NamedTuple):
    """A sparse matrix of contests, with a row x for each.

    Row r has `weights` in the columns `members[r]`. The first half of those are one side's
    entrants, and the rest are the other side's.

    Sets that went the same way are given once, with `repeats`, so the fit's time depends on the
    number of pairings and not of games.
    """

    members: Integers
    weights: Floats
    scores: Floats
    sets: Integers
    repeats: Floats

    @classmethod
    def of(cls, sets: Iterable[tuple[Sequence[Contest], int]]) -> "Contests":
        """Build the matrix from each distinct set's contests, and how often that set occurred."""
        rows: list[Contest] = []
        sizes, repeats = [], []
        for contests, times in sets:
            rows += contests
            sizes.append(len(contests))
            repeats.append(times)
        sides = [side for row in rows for side in row[:2]]
        width = max(map(len, sides), default=1)
        # A lone entrant among pairs is listed twice, at half the weight each time.
        members = [side[place % len(side)] for side in sides for place in range(width)]
        return cls(
            members=np.array(members, dtype=np.int64).reshape(-1, 2 * width),
            weights=np.repeat([1 / width, -1 / width], width),
            scores=np.array([row[2] for row in rows], dtype=np.float64),
            sets=np.repeat(np.arange(len(sizes)), sizes),
            repeats=np.array(repeats, dtype=np.float64),
        )

    @property
    def counts(self) -> Floats:
        return self.repeats[self.sets]

    def gaps(self, strengths: Floats) -> Floats:
        """Return x·θ for each contest: how much stronger its first side is."""
        return strengths[self.members] @ self.weights

    def sum_rows(self, size: int, values: Floats) -> Floats:
        """Return Σ value × x over the contests."""
        terms = np.outer(values, self.weights)
        return np.bincount(self.members.ravel(), terms.ravel(), size).astype(np.float64)

    def sum_squares(self, size: int, values: Floats) -> Floats:
        """Return Σ value × x xᵀ over the contests."""
        half = np.zeros((size, size))
        for (a, first), (b, second) in combinations(enumerate(self.weights), 2):
            cells = self.members[:, a] * size + self.members[:, b]
            half += np.bincount(cells, first * second * values, size * size).reshape(size, size)
        total = half + half.T
        total[np.diag_indices(size)] -= total.sum(axis=1)  # each x sums to 0, so each row does
        return total
