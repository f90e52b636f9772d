"""A summary of who beat whom, whose size follows the pairings and not the games."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Literal, NamedTuple

FORFEIT = "F"
OUTCOMES = ("wins", "draws", "losses")
# Starts a retired revision's name. Entrants' names are stripped, so none starts with a space.
_RETIRED = " "
# Leads are kept in 420ths of a point, so that a mean over up to seven other teams is whole.
_PARTS = 420

# The entrants' names, for each side of a table.
Sides = tuple[tuple[str, ...], ...]
# A character for each side: its place, or FORFEIT, which sorts after every place.
Result = str


def result_of(places: Sequence[int], forfeiter: int | None) -> Result:
    return "".join(
        FORFEIT if side == forfeiter else str(1 + sum(other < place for other in places))
        for side, place in enumerate(places)
    )


def outcome_of(place: str, result: Result) -> Literal["wins", "draws", "losses"]:
    return "losses" if place != "1" else "wins" if result.count("1") == 1 else "draws"


def places_of(result: Result) -> list[int]:
    return [len(result) if place == FORFEIT else int(place) for place in result]


def contests_in(result: Result) -> Iterator[tuple[int, int, float]]:
    """Yield each pair of sides, with the first side's score against the second.

    After a forfeit, only pairs with the side that forfeited are yielded, since the result says
    nothing of how the rest compare.
    """
    for one, other in combinations(range(len(result)), 2):
        mine, theirs = result[one], result[other]
        if FORFEIT not in result or FORFEIT in (mine, theirs):
            yield one, other, 0.5 if mine == theirs else float(mine < theirs)


class SetScore(NamedTuple):
    """A whole set at a table of two sides, from the first side's view."""

    points: float
    margin: int
    hands: int = 0


def retired_name(name: str, revision: int) -> str:
    """Return the name under which a ladder's old revision is rated apart, and not shown.

    No entrant can have such a name.
    """
    return f"{_RETIRED}{name}@{revision}"


def is_retired(name: str) -> bool:
    return name.startswith(_RETIRED)


class Outcomes:
    """The results of sets, gathered for rating.

    Sets that went the same way are one *kind*, and are kept once. The rows are flat, so that numpy
    can add them up. Whatever was added can be taken away again, with a negative number.
    """

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.kinds: dict[tuple[tuple[Sides, Result], ...], int] = {}
        self.repeats = array("q")
        """The number of sets of each kind."""
        self.contests = array("q")
        """Rows of a kind, two members of one side, two of the other, and the first's score × 2."""
        self.places = array("q")
        """Rows of a kind, an entrant, its place in `OUTCOMES`, and whether it forfeited."""
        self.games = 0
        self.is_ladder = False
        """Whether an export says that it is a ladder's. A results file says so in its setup."""
        self.sandboxed: Counter[bool] = Counter()
        self._leads: Counter[str] = Counter()
        self._played_out: Counter[str] = Counter()

    @property
    def most_teams(self) -> int:
        """The number of teams at the largest table."""
        return max((len(sides) for games in self.kinds for sides, _ in games), default=2)

    def add_sets(self, games: tuple[tuple[Sides, Result], ...], times: int = 1) -> None:
        if (kind := self.kinds.get(games)) is None:
            kind = self.kinds[games] = len(self.repeats)
            self.repeats.append(0)
            for sides, result in games:
                self._add_rows(kind, sides, result)
        self.repeats[kind] += times
        self.games += times * len(games)

    def _add_rows(self, kind: int, sides: Sides, result: Result) -> None:
        numbers = self.numbers
        members = [[numbers.setdefault(name, len(numbers)) for name in side] for side in sides]
        contests, places = _meaning(result)
        for one, other, halves in contests:
            ours, theirs = members[one], members[other]
            self.contests.extend((kind, ours[0], ours[-1], theirs[0], theirs[-1], halves))
        for side, place in zip(members, places, strict=True):
            for entrant in side:
                self.places.extend((kind, entrant, *place))

    def add_scores(self, sides: Sides, totals: Sequence[int], games: int) -> None:
        """Add each side's total score over `games` games that were played out."""
        for side, total in zip(sides, totals, strict=True):
            lead = total * _PARTS - (sum(totals) - total) * _PARTS // (len(sides) - 1)
            for name in side:
                self._leads[name] += lead
                self._played_out[name] += games

    def margin(self, name: str) -> float | None:
        """Return an entrant's mean lead over the other teams, or None if it played no game out."""
        games = self._played_out[name]
        return round(self._leads[name] / _PARTS / games, 1) if games else None


@lru_cache(maxsize=4096)
def _meaning(result: Result) -> tuple[list[tuple[int, int, int]], list[tuple[int, bool]]]:
    return (
        [(one, other, int(2 * score)) for one, other, score in contests_in(result)],
        [(OUTCOMES.index(outcome_of(place, result)), place == FORFEIT) for place in result],
    )


class PairingOutcomes(NamedTuple):
    """The summed outcomes of one pairing's games.

    `sets` counts the sets that had each combination of results. `totals` are the sides' scores in
    the games that were `played_out`. `sets_begun` is one more than the number of the last set.
    """

    sides: Sides
    sets: dict[tuple[Result, ...], int]
    totals: list[int]
    played_out: int
    sandboxed: int
    sets_begun: int

    @property
    def games(self) -> int:
        return sum(len(results) * times for results, times in self.sets.items())

    @property
    def has_gaps(self) -> bool:
        return self.games < self.sets_begun * len(self.sides)

    def add_to(self, outcomes: Outcomes, sign: int = 1) -> None:
        for results, times in self.sets.items():
            outcomes.add_sets(tuple([(self.sides, result) for result in results]), sign * times)
        outcomes.add_scores(self.sides, [sign * n for n in self.totals], sign * self.played_out)
        outcomes.sandboxed[True] += sign * self.sandboxed
        outcomes.sandboxed[False] += sign * (self.played_out - self.sandboxed)
