"""The first entrant against each other, or at a larger table each combination of others."""

from collections.abc import Iterator
from itertools import combinations
from math import comb

from arena.records.key import Pairing
from arena.tournament.formats.base import FixedFormat


class Gauntlet(FixedFormat):
    def meetings(self) -> int:
        return comb(len(self.entrants) - 1, self.layout.teams - 1)

    def pairings(self) -> Iterator[Pairing]:
        first, *others = self.entrants
        for opponents in combinations(others, self.layout.teams - 1):
            yield Pairing.of((first,), *((opponent,) for opponent in opponents))
