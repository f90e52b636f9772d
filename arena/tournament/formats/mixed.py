"""The mixed format: every bot partners every other equally often, and is rated by itself.

The circle method splits all partnerships into rounds in which no bot appears twice. Within a
round, each run of neighbouring partnerships makes a table. So the tables grow with the square
of the field, where every possible table would grow with its fourth power.
"""

from collections.abc import Iterator

from arena.records.key import Pairing, in_order
from arena.tournament.formats.base import FixedFormat, circle


class Mixed(FixedFormat):
    fixed_pairings = False

    def _tables_per_round(self) -> int:
        pairs = len(self.entrants) // 2
        return 1 if pairs == self.layout.teams else pairs

    def meetings(self) -> int:
        size = len(self.entrants)
        return (size - 1 + size % 2) * self._tables_per_round()

    def pairings(self) -> Iterator[Pairing]:
        bots = in_order(self.entrants)
        for pairs in circle(len(bots)):
            sides = [(bots[one], bots[other]) for one, other in pairs] * 2
            for start in range(self._tables_per_round()):
                yield Pairing.of(*sides[start : start + self.layout.teams])
