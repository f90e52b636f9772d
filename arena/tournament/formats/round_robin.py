"""A round-robin: every combination of entrants shares a table."""

from collections.abc import Iterable, Iterator
from itertools import chain, combinations, islice
from math import comb

from arena.records.key import Entrant, Pairing
from arena.tournament.formats.base import FixedFormat, circle

# How many entrants `_by_hosts` takes at a time. Their processes, four each, must fit among those
# that a table keeps warm.
_HOSTS = 12
# With more sets than this, starting the bots is a small part of a pairing.
_FEW_SETS = 20


class RoundRobin(FixedFormat):
    def meetings(self) -> int:
        return comb(len(self.entrants), self.layout.teams)

    def pairings(self) -> Iterator[Pairing]:
        size = len(self.entrants)
        tables: Iterable[tuple[int, ...]] = combinations(range(size), self.layout.teams)
        if self.layout.teams == 2 and size > _HOSTS and self.sets <= _FEW_SETS:
            tables = _by_hosts(size)
        elif self.layout.teams == 2:  # in rounds, so that everyone has played early on
            tables = chain.from_iterable(circle(size))
        for table in tables:
            yield Pairing.of(*((self.entrants[number],) for number in table))

    def opening(self, entrant: Entrant) -> Iterator[Pairing]:
        others = islice(
            (other for other in self.entrants if other != entrant), self.layout.teams - 1
        )
        yield Pairing.of((entrant,), *((other,) for other in others))


def _by_hosts(size: int) -> Iterator[tuple[int, int]]:
    """Yield every pair of entrants, in an order that keeps most processes warm.

    A few entrants at a time meet everyone whom they have not yet met.
    """
    for first in range(0, size, _HOSTS):
        for guest in range(first + 1, size):
            yield from ((host, guest) for host in range(first, min(guest, first + _HOSTS)))
