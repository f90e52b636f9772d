"""The Swiss format: a few rounds, in which entrants with like results meet. No rematches."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from arena.records.key import Entrant
from arena.spades.layout import Layout
from arena.tournament.formats.base import RoundsFormat, Scoreboard, Tie, circle, scores_of

Pair = tuple[int, int]


def most_rounds(size: int) -> int:
    return size - 1 + size % 2


class Swiss(RoundsFormat):
    """A Swiss tournament, whose entrants are numbered by their order of entry.

    With an odd field, one more number stands for the bye, so that "no rematches" also means that
    nobody has two byes.
    """

    def __init__(
        self, entrants: Sequence[Entrant], layout: Layout, sets: int, rounds: int | None
    ) -> None:
        super().__init__(entrants, layout, sets)
        self.round_count = rounds or (len(entrants) - 1).bit_length()
        self._size = len(entrants) + len(entrants) % 2

    def meetings(self) -> int:
        return len(self.entrants) // 2 * self.round_count

    def rounds(self, scores: Scoreboard) -> Iterator[list[Tie]]:
        ties_won = dict.fromkeys(range(len(self.entrants)), 0.0)
        games_won = ties_won.copy()
        met: dict[int, set[int]] = defaultdict(set)
        # Pairing by results can run into a dead end after half of all possible rounds. That is
        # most of a round-robin, so it takes a round-robin's rounds.
        fixed = circle(self._size) if 2 * self.round_count > self._size else None

        for _ in range(self.round_count):
            order = sorted(ties_won, key=lambda n: (-ties_won[n], -games_won[n], n))
            pairs = next(fixed) if fixed else self._pair(order, met)
            ties = [self._tie(scores, *sorted(pair)) for pair in pairs]
            yield sorted(ties, key=lambda tie: tie.second is None)
            if any(tie.second and not tie.points for tie in ties):
                return
            for (one, other), tie in zip(map(sorted, pairs), ties, strict=True):
                met[one].add(other)
                met[other].add(one)
                # A bye is a tie won, with half of the games.
                ours, theirs = tie.points or (self.sets, 0)
                for number, own, against in ((one, ours, theirs), (other, theirs, ours)):
                    if number in ties_won:
                        if own > against:
                            ties_won[number] += 1
                        elif own == against:
                            ties_won[number] += 0.5
                        games_won[number] += own

    def _tie(self, scores: Scoreboard, one: int, other: int) -> Tie:
        first = self.entrants[one]
        if other == len(self.entrants):
            return Tie(first, None)
        second = self.entrants[other]
        played = list(islice(scores_of(scores, first, second), self.sets))
        if len(played) < self.sets:
            return Tie(first, second, self.sets)
        points = sum(score.points for score in played)
        winner = None if points == self.sets else first if points > self.sets else second
        return Tie(first, second, self.sets, (points, 2 * self.sets - points), winner)

    def _pair(self, order: list[int], met: dict[int, set[int]]) -> list[Pair]:
        pairs: list[Pair] = []
        waiting = order.copy()
        if len(order) < self._size:
            bye = len(order)
            lowest = next(number for number in reversed(order) if number not in met[bye])
            waiting.remove(lowest)
            pairs.append((lowest, bye))
        stuck = []
        while waiting:
            top = waiting.pop(0)
            other = next((number for number in waiting if number not in met[top]), None)
            if other is None:
                stuck.append(top)
            else:
                waiting.remove(other)
                pairs.append((top, other))
        for one, another in zip(stuck[::2], stuck[1::2], strict=True):
            _swap_in(one, another, pairs, met)
        return pairs


def _swap_in(one: int, other: int, pairs: list[Pair], met: dict[int, set[int]]) -> None:
    """Find opponents for two entrants who have met all that were left, by splitting a pair.

    The lowest pair that suits is split. Each of the two has met fewer than half of the field, so
    between them they can play at least twice as many entrants as there are pairs, and some pair
    must suit.
    """
    for pair in reversed(pairs):
        for first, second in (pair, pair[::-1]):
            if first not in met[one] and second not in met[other]:
                pairs.remove(pair)
                pairs += [(first, one), (second, other)]
                return
    raise AssertionError("no pair suits")
