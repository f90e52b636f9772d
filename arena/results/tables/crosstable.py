"""The crosstable: how each entrant did against each other."""

from collections.abc import Iterable
from itertools import permutations

import numpy as np
from msgspec import Struct

from arena.results.outcomes import OUTCOMES
from arena.results.tables.totals import Totals


class HeadToHead(Struct):
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def share(self) -> float:
        return (self.wins + self.draws / 2) / self.games


Crosstable = dict[str, dict[str, HeadToHead]]


def crosstable_of(
    totals: Totals, rows: Iterable[str] | None = None, columns: Iterable[str] | None = None
) -> Crosstable:
    """Return the head-to-head results, by entrant and then by opponent.

    `rows` and `columns` name the entrants to include, and default to all. Entrants who never met
    have no cell.
    """
    names, size, contests = totals.names, len(totals.names), totals.contests
    is_row, is_column = (
        np.isin(names, totals.current if chosen is None else list(chosen))
        for chosen in (rows, columns)
    )
    members, width = contests.members, contests.members.shape[1] // 2
    is_first = np.ones(members.shape, dtype=bool)  # a lone entrant among pairs is listed twice
    if width == 2:
        is_first[:, 1::2] = members[:, 1::2] != members[:, ::2]
    cells, times = [], []
    for one, other in permutations(range(2 * width), 2):
        if (one < width) != (other < width):
            ours, theirs = members[:, one], members[:, other]
            kept = is_row[ours] & is_column[theirs] & is_first[:, one] & is_first[:, other]
            outcome = 2 * (1 - contests.scores if one < width else contests.scores)
            cells.append(((ours * size + theirs) * 3 + outcome.astype(np.int64))[kept])
            times.append(contests.counts[kept])
    found, slots = np.unique(np.concatenate(cells), return_inverse=True)
    sums = np.bincount(slots, np.concatenate(times)).tolist()
    table: Crosstable = {}
    for cell, games in zip(found.tolist(), sums, strict=True):
        row = table.setdefault(names[cell // 3 // size], {})
        met = row.setdefault(names[cell // 3 % size], HeadToHead())
        setattr(met, OUTCOMES[cell % 3], int(games))
    return table
