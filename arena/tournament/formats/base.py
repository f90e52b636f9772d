"""The base of every format: a pure function from the outcomes so far to the sets to play."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from arena.records.key import Entrant, Pairing
from arena.results.outcomes import SetScore
from arena.results.store.follower import Follower
from arena.spades.layout import Layout

# A long pairing is played in blocks, turn about with the others, so that the standings of a run
# in progress are even and no list of games grows with the run.
BLOCK_SETS = 1000


class Scoreboard(Protocol):
    def set_scores(self, pairing: Pairing, start: int = 0) -> Iterator[SetScore]: ...


class Planner(Scoreboard, Protocol):
    """The results so far, as a format needs them to plan its next games."""

    def so_far(self) -> Follower: ...


class Match(NamedTuple):
    pairing: Pairing
    sets: range


class Tie(NamedTuple):
    """A meeting of two entrants in a round.

    `second` is None for a bye. `points` is None until the tie is over.
    """

    first: Entrant
    second: Entrant | None
    sets: int = 0
    points: tuple[float, float] | None = None
    winner: Entrant | None = None
    decided_by: str = ""


class Format(ABC):
    """A way of choosing who plays whom. Formats keep no state, so a run resumes by asking again."""

    fixed_pairings = True
    """Whether who meets whom stays the same when others join, leave or change."""
    is_adaptive = False
    """Whether more may fall due once a plan has been played."""

    def __init__(self, entrants: Sequence[Entrant], layout: Layout, sets: int) -> None:
        self.entrants = entrants
        self.layout = layout
        self.sets = sets

    @abstractmethod
    def meetings(self) -> int:
        """Return how many pairings there will be."""

    @abstractmethod
    def plan(self, scores: Planner) -> Iterator[Match]:
        """Yield every set that is due so far, played or not, always in the same order."""

    def opening(self, entrant: Entrant) -> Iterator[Pairing]:
        """Yield the pairings that a latecomer may play ahead of the plan, for a first rating."""
        return iter(())

    def rest_s(self, scores: Planner) -> float:
        """Return how many seconds to wait before the next plan."""
        return 0

    def is_settled(self, scores: Scoreboard) -> bool:
        """Return whether play may stop before the plan is through."""
        return False

    def rounds(self, scores: Scoreboard) -> Iterator[list[Tie]]:
        """Yield the rounds so far, in a format that has them."""
        return iter(())

    def games(self) -> int:
        return self.meetings() * self.sets * self.layout.teams


class FixedFormat(Format):
    """A format whose pairings don't depend on any result."""

    @abstractmethod
    def pairings(self) -> Iterable[Pairing]: ...

    def plan(self, scores: Planner) -> Iterator[Match]:
        for sets in blocks(self.sets):
            for pairing in self.pairings():
                yield Match(pairing, sets)


class RoundsFormat(Format):
    """A format of two-sided ties, in which each round follows from the last."""

    fixed_pairings, is_adaptive = False, True

    def plan(self, scores: Scoreboard) -> Iterator[Match]:
        # Decided before any is played, so that ids don't depend on which tie ends first.
        for ties in list(self.rounds(scores)):
            for tie in ties:
                if tie.second:
                    pairing = Pairing.of((tie.first,), (tie.second,))
                    yield from (Match(pairing, sets) for sets in blocks(tie.sets))


def blocks(sets: int, start: int = 0) -> Iterator[range]:
    return (range(first, min(first + BLOCK_SETS, sets)) for first in range(start, sets, BLOCK_SETS))


def scores_of(
    scores: Scoreboard, first: Entrant, second: Entrant, start: int = 0
) -> Iterator[SetScore]:
    """Yield the score of each whole set between two entrants, from `first`'s side."""
    pairing = Pairing.of((first,), (second,))
    for score in scores.set_scores(pairing, start):
        turned = SetScore(2 - score.points, -score.margin, score.hands)
        yield score if pairing.sides[0] == (first,) else turned


def circle(size: int) -> Iterator[list[tuple[int, int]]]:
    """Yield rounds of pairs, in which every two of `size` entrants meet once.

    With an odd size, one entrant sits each round out.
    """
    turning = size - 1 + size % 2
    for turn in range(turning):
        pairs = [((turn + n) % turning, (turn - n) % turning) for n in range(1, turning // 2 + 1)]
        yield pairs if size % 2 else [(turn, size - 1), *pairs]
