"""The outcomes as arrays, in which entrants are numbered in the order of their names."""

import numpy as np

from arena.ratings.contests import Contests, Integers
from arena.results.outcomes import OUTCOMES, Outcomes, is_retired


class Totals:
    """The outcomes as numpy arrays, ready for the fit.

    `names` are the entrants who have played a game. `counts` has a row for each of them: wins,
    draws, losses and forfeits.
    """

    def __init__(self, outcomes: Outcomes) -> None:
        repeats = np.array(outcomes.repeats, dtype=np.int64)
        kinds, entrants, outcome, forfeited = _columns(outcomes.places, 4)
        size, times = len(outcomes.numbers), repeats[kinds]
        counts = np.bincount(entrants * 3 + outcome, times, size * 3).reshape(size, len(OUTCOMES))
        has_played = counts.sum(axis=1) > 0
        self.names = sorted(name for name, n in outcomes.numbers.items() if has_played[n])
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.current = [name for name in self.names if not is_retired(name)]

        order = [outcomes.numbers[name] for name in self.names]
        forfeits = np.bincount(entrants, times * forfeited, size)
        self.counts: Integers = np.column_stack([counts, forfeits])[order].astype(np.int64)
        renumbered = np.zeros(size, dtype=np.int64)
        renumbered[order] = np.arange(len(order))

        rows = _columns(outcomes.contests, 6)
        rows = rows[:, repeats[rows[0]] > 0]
        members = renumbered[rows[1:5].T]
        # A lone entrant among pairs is listed twice, at half the weight each time.
        width = 1 if np.array_equal(members[:, ::2], members[:, 1::2]) else 2
        self.contests = Contests(
            members=np.ascontiguousarray(members[:, :: 3 - width]),
            weights=np.repeat([1 / width, -1 / width], width),
            scores=rows[5] / 2,
            sets=rows[0],
            repeats=repeats.astype(np.float64),
        )

    def games_of(self, name: str) -> int:
        return int(self.counts[self.numbers[name], :3].sum()) if name in self.numbers else 0


def _columns(flat: object, width: int) -> Integers:
    return np.array(flat, dtype=np.int64).reshape(-1, width).T
