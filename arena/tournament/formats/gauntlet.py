"""A gauntlet: the first entrant meets every other, or at a larger table every group of others."""

from collections.abc import Iterator
from itertools import combinations, islice
from math import comb

from arena.records.key import Entrant, Pairing
from arena.tournament.formats.base import FixedFormat


class Gauntlet(FixedFormat):
    def meetings(self) -> int:
        return comb(len(self.entrants) - 1, self.layout.teams - 1)

    def pairings(self) -> Iterator[Pairing]:
        first, *others = self.entrants
        for opponents in combinations(others, self.layout.teams - 1):
            yield Pairing.of((first,), *((opponent,) for opponent in opponents))

    def opening(self, entrant: Entrant) -> Iterator[Pairing]:
        table = islice(
            dict.fromkeys([self.entrants[0], entrant, *self.entrants]), self.layout.teams
        )
        yield Pairing.of(*((member,) for member in table))
