"""Playing a format in whole rounds until the time is up, so that all entrants play as much."""

from collections.abc import Iterator
from itertools import pairwise
from time import monotonic

from arena.tournament.formats.base import FixedFormat, Format, Match, Planner, blocks

# The pace is not sure, so a round is planned to take only this share of the time that is left,
# and to be at most this many times as long as all those before it.
_SHARE_OF_TIME, _MOST_GROWTH = 0.6, 4


class Timed(Format):
    """A format that plans another one a round at a time.

    The first round is played however long it takes.
    """

    is_adaptive = True

    def __init__(self, format: Format, deadline: float) -> None:
        super().__init__(format.entrants, format.layout, format.sets)
        self._format, self._deadline = format, deadline
        self._ends = [0]
        """The number of sets that each pairing has after each round."""
        self._began: float | None = None
        self._last_sets = 1

    def meetings(self) -> int:
        return self._format.meetings()

    def games(self) -> int:
        return self._format.games()

    def plan(self, scores: Planner) -> Iterator[Match]:
        format, began = self._format, self._began
        self._began = now = monotonic()
        if not isinstance(format, FixedFormat):
            return format.plan(scores) if began is None or now < self._deadline else iter(())
        if began is None:  # an earlier run's games are levelled up first
            played = (scores.so_far().pairings.get(pairing) for pairing in format.pairings())
            end = max((outcomes.sets_begun for outcomes in played if outcomes), default=0) + 1
        else:
            end = self._ends[-1] + self._sets_that_fit(now - began, self._deadline - now)
        if end == self._ends[-1]:
            return iter(())
        if self.sets == self._ends[-1] or (began is None and end > self.sets):
            self._ends = [0, self.sets]
            return format.plan(scores)  # a marking scheme may ask for more
        self._ends.append(min(end, self.sets))
        return (
            Match(pairing, sets)
            for start, stop in pairwise(self._ends)
            for sets in blocks(stop, start)
            for pairing in format.pairings()
        )

    def _sets_that_fit(self, last_round_s: float, left_s: float) -> int:
        fitting = max(0, left_s) / max(last_round_s, 1e-3) * self._last_sets
        sets = max(min(1, round(fitting)), int(_SHARE_OF_TIME * fitting))
        self._last_sets = min(sets, _MOST_GROWTH * self._ends[-1])
        return self._last_sets
