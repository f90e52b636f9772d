"""Who beat whom, in a form whose size follows the pairings and not the games."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Literal, NamedTuple

FORFEIT = "F"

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
    """Each two sides, and the first one's score. A forfeit says nothing of how the rest compare."""
    for one, other in combinations(range(len(result)), 2):
        mine, theirs = result[one], result[other]
        if FORFEIT not in result or FORFEIT in (mine, theirs):
            yield one, other, 0.5 if mine == theirs else float(mine < theirs)


class SetScore(NamedTuple):
    """A whole set at a table of two sides, from the first side's view."""

    points: float
    margin: int


@dataclass
class Outcomes:
    sets: Counter[tuple[tuple[Sides, Result], ...]] = field(default_factory=Counter)
    """How often each combination of games made up a set."""
    margins: dict[Sides, list[int]] = field(default_factory=dict)
    """Each side's total score over the games that were played out, and then their number."""
    sandboxed: set[bool] = field(default_factory=set)

    def add_scores(self, sides: Sides, games: Sequence[Sequence[int]]) -> None:
        totals = self.margins.get(sides) or self.margins.setdefault(sides, [0] * (len(sides) + 1))
        for side, *scores in zip(range(len(sides)), *games, strict=False):
            totals[side] += sum(scores)
        totals[-1] += len(games)

    def games(self) -> Iterator[tuple[Sides, Result, int]]:
        for games, times in self.sets.items():
            for sides, result in games:
                yield sides, result, times
