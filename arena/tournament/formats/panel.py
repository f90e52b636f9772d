"""A panel: every entrant plays the same house bots, on the same deals, and no one else.

Under a marking scheme, an entrant whose mark is still in doubt plays as many sets again, and so on.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice
from math import comb

from arena.ratings.marking import Won
from arena.records.key import Entrant, Pairing
from arena.results.outcomes import PairingOutcomes, contests_in
from arena.results.store.follower import Follower
from arena.results.store.setup import Setup
from arena.spades.layout import Layout
from arena.tournament.formats.base import FixedFormat, Match, Planner, blocks


class Panel(FixedFormat):
    def __init__(self, setup: Setup, layout: Layout) -> None:
        super().__init__(setup.entrants, layout, setup.sets)
        self._house_bots = [entrant for entrant in setup.entrants if entrant.name in setup.house]
        self._scheme = setup.scheme
        self.is_adaptive = bool(setup.scheme)

    def meetings(self) -> int:
        tables = comb(len(self._house_bots), self.layout.teams - 1)
        return (len(self.entrants) - len(self._house_bots)) * tables

    def pairings(self) -> Iterator[Pairing]:
        for entrant in self.entrants:
            yield from self._pairings_of(entrant)

    def opening(self, entrant: Entrant) -> Iterator[Pairing]:
        return islice(self._pairings_of(entrant), 1)

    def plan(self, scores: Planner) -> Iterator[Match]:
        further = []
        if self._scheme:
            so_far = scores.so_far()
            further = [(entrant, self._sets_due(entrant, so_far)) for entrant in self.entrants]
        yield from super().plan(scores)
        for entrant, due in further:
            for sets in blocks(due, start=self.sets):
                yield from (Match(pairing, sets) for pairing in self._pairings_of(entrant))

    def games_left(self, entrant: Entrant, so_far: Follower) -> int:
        """Return how many of the entrant's games are due and not played."""
        due = self._sets_due(entrant, so_far) * self.layout.teams
        played = (so_far.pairings.get(pairing) for pairing in self._pairings_of(entrant))
        return sum(max(0, due - (outcomes.games if outcomes else 0)) for outcomes in played)

    def _sets_due(self, entrant: Entrant, so_far: Follower) -> int:
        """Return how many sets the entrant should have with each table, going by those played.

        The mark is looked at only when a stage is whole, so the order of play changes nothing.
        """
        pairings = list(self._pairings_of(entrant))
        played = [so_far.pairings[pairing] for pairing in pairings if pairing in so_far.pairings]
        if not self._scheme or len(played) < len(pairings) or not played:
            return self.sets
        most = max(self.sets, self._scheme.max_sets)
        stages = -(-max(outcomes.sets_begun for outcomes in played) // self.sets)
        due = min(most, stages * self.sets)
        is_whole = all(outcomes.games >= due * self.layout.teams for outcomes in played)
        if is_whole and not self._scheme.is_settled(won_against(played)):
            return min(most, due + self.sets)
        return due

    def _pairings_of(self, entrant: Entrant) -> Iterator[Pairing]:
        if entrant not in self._house_bots:
            for house_bots in combinations(self._house_bots, self.layout.teams - 1):
                yield Pairing.against(entrant, house_bots)


def won_against(pairings: Iterable[PairingOutcomes]) -> dict[str, Won]:
    """Return how often one entrant of a panel finished ahead of each house bot."""
    totals: dict[str, Won] = {}
    for pairing in pairings:
        for results, times in pairing.sets.items():
            for result in results:
                for side, other, score in contests_in(result):
                    if side == 0:
                        house_bot = pairing.sides[other][0]
                        wins, games = totals.get(house_bot, (0, 0))
                        totals[house_bot] = Won(wins + score * times, games + times)
    return totals
