"""How each entrant did against each other."""

from collections import defaultdict

from msgspec import Struct

from arena.results.outcomes import Outcomes, contests_in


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

    def add(self, score: float, times: int) -> None:
        self.wins += times * (score == 1)
        self.draws += times * (score == 0.5)
        self.losses += times * (score == 0)


Crosstable = dict[str, dict[str, HeadToHead]]


def crosstable_of(outcomes: Outcomes) -> Crosstable:
    """By entrant, then opponent. Those who never met have no cell."""
    table: Crosstable = defaultdict(lambda: defaultdict(HeadToHead))
    for sides, result, times in outcomes.games():
        for one, other, score in contests_in(result):
            for name in sides[one]:
                for opponent in sides[other]:
                    table[name][opponent].add(score, times)
                    table[opponent][name].add(1 - score, times)
    return {name: dict(row) for name, row in table.items()}
