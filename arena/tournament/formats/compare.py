"""A comparison: two entrants play until the sequential test can say which is stronger."""

from collections.abc import Iterator, Sequence
from itertools import islice

from arena.ratings.sequential import SequentialTest
from arena.records.key import Entrant, Pairing
from arena.spades.layout import Layout
from arena.tournament.formats.base import Format, Match, Scoreboard, blocks, scores_of


class UntilSettled(Format):
    """A format in which two entrants play sets until `is_settled` says that there are enough."""

    def meetings(self) -> int:
        return 1

    def plan(self, scores: Scoreboard) -> Iterator[Match]:
        pairing = Pairing.of(*((entrant,) for entrant in self.entrants))
        if not self.is_settled(scores):
            yield from (Match(pairing, sets) for sets in blocks(self.sets))


class Compare(UntilSettled):
    """A format that stops when the sequential test reaches a verdict.

    Sets count in their scheduled order. If they were taken as they finish, short games would come
    first, and those are not a fair sample. `test` only remembers how far it has read.
    """

    def __init__(
        self, entrants: Sequence[Entrant], layout: Layout, sets: int, test: SequentialTest
    ) -> None:
        super().__init__(entrants, layout, sets)
        self.test = test

    def is_settled(self, scores: Scoreboard) -> bool:
        new, old = self.entrants
        counted = sum(self.test.pairs)
        for score in islice(scores_of(scores, new, old, counted), self.sets - counted):
            self.test.add(score.points, score.hands)
        return self.test.verdict != "undecided"
