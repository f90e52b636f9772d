"""Every entrant against the same house bots, on the same deals, and against no one else."""

from collections.abc import Iterator
from itertools import combinations, islice
from math import comb

from arena.records.key import Entrant, Pairing
from arena.results.store.setup import Setup
from arena.spades.layout import Layout
from arena.tournament.formats.base import FixedFormat


class Panel(FixedFormat):
    def __init__(self, setup: Setup, layout: Layout) -> None:
        super().__init__(setup.entrants, layout, setup.sets)
        self._house = [each for each in setup.entrants if each.name in setup.house]

    def meetings(self) -> int:
        tables = comb(len(self._house), self.layout.teams - 1)
        return (len(self.entrants) - len(self._house)) * tables

    def pairings(self) -> Iterator[Pairing]:
        for entrant in self.entrants:
            yield from self._pairings_of(entrant)

    def opening(self, entrant: Entrant) -> Iterator[Pairing]:
        return islice(self._pairings_of(entrant), 1)

    def _pairings_of(self, entrant: Entrant) -> Iterator[Pairing]:
        if entrant not in self._house:
            for house in combinations(self._house, self.layout.teams - 1):
                yield Pairing.against(entrant, house)
