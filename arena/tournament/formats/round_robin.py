"""Every combination of entrants shares a table."""

from collections.abc import Iterable, Iterator
from itertools import chain, combinations
from math import comb

from arena.records.key import Pairing
from arena.tournament.formats.base import FixedFormat, circle


class RoundRobin(FixedFormat):
    def meetings(self) -> int:
        return comb(len(self.entrants), self.layout.teams)

    def pairings(self) -> Iterator[Pairing]:
        size = len(self.entrants)
        tables: Iterable[tuple[int, ...]] = combinations(range(size), self.layout.teams)
        if self.layout.teams == 2:  # in rounds, so that everyone has played early on
            tables = chain.from_iterable(circle(size))
        for table in tables:
            yield Pairing.of(*((self.entrants[number],) for number in table))
