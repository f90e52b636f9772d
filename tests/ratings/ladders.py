"""Ladders and round-robins between entrants of known strength, planned by the real formats."""

import math
from collections import Counter

import numpy as np
from msgspec.structs import replace

from arena.results.outcomes import PairingOutcomes
from arena.results.store.follower import Follower
from arena.results.store.reader import rated_as
from arena.results.store.setup import Setup
from arena.results.tables.standings import standings_from
from arena.results.tables.totals import Totals
from arena.spades.layout import LAYOUTS
from arena.tournament.formats.ladder import Ladder
from arena.tournament.formats.round_robin import RoundRobin
from tests.games import entrant
from tests.ratings.simulation import play_set

# About as in a class, whose bots run from `greedy` to `counter`.
SPREAD_ELO = 300


class Club:
    def __init__(self, size, seed):
        self.dice = np.random.default_rng(seed)
        self.entrants = [entrant(f"bot{n}") for n in range(size)]
        self.truth = dict(zip(self.entrants, self.dice.normal(0, SPREAD_ELO, size), strict=True))
        self.retired, self._format = [], "ladder"
        self._follower, self._sets, self._numbers = Follower(), {}, {}

    def so_far(self):
        return self._follower

    @property
    def games(self):
        return self._follower.outcomes.games

    def setup(self, sets=1):
        return Setup("club", "ladder", sets, entrants=(*self.entrants,), retired=(*self.retired,))

    def play(self, pairing, sets):
        elos = [self.truth[each] for each in pairing.entrants]
        played = self._sets.setdefault(pairing, Counter())
        played.update(tuple(sorted(play_set(self.dice, elos))) for _ in range(sets))
        self._note(pairing)

    def _note(self, pairing):
        sides = tuple((rated_as(each, self.retired),) for each in pairing.entrants)
        played = self._sets[pairing]
        found = PairingOutcomes(sides, dict(played), [0, 0], 0, 0, played.total())
        self._follower.note(self._numbers.setdefault(pairing, len(self._numbers)), pairing, found)

    def climb(self, games, until=lambda: False):
        """As a ladder in which each version is due so many games."""
        while matches := list(Ladder(self.setup(games // 2), LAYOUTS[4]).plan(self)):
            for pairing, sets in matches:
                self.play(pairing, len(sets))
            if until():
                return

    def serve(self, games, seconds=math.inf):
        """As a site's ladder, for so long. Games take no time. Tell whether it came to rest."""
        ladder = Ladder(replace(self.setup(games // 2), is_endless=True), LAYOUTS[4])
        while (seconds := seconds - ladder.rest_s(self)) > 0:
            if not (matches := list(ladder.plan(self))):
                return True
            for pairing, sets in matches:
                self.play(pairing, len(sets))
        return False

    def meet_everyone(self, sets, only=None):
        self._format = "round-robin"
        for pairing in RoundRobin(self.entrants, LAYOUTS[4], sets).pairings():
            if only in (None, *pairing.entrants):
                self.play(pairing, sets)

    def upgrade(self, number):
        """The new version is anything from somewhat worse to much better."""
        old = self.entrants[number]
        self.entrants[number] = new = entrant(old.name, old.revision + 1)
        self.truth[new] = self.truth[old] + self.dice.normal(50, 150)
        self.retired.append(old)
        for pairing in self._sets:
            if old in pairing.entrants:
                self._note(pairing)
        return new

    def rows(self):
        outcomes = self._follower.outcomes
        setup = replace(self.setup(), format=self._format)
        found = standings_from(outcomes, Totals(outcomes), [setup], "club").standings
        return {row.name: row for row in found}

    def misses(self):
        """For each entrant, its rating less its true one, and the half-width of its interval."""
        rows = self.rows()
        errors = np.array([rows[each.name].elo - self.truth[each] for each in self.entrants])
        counted = [rows[each.name].record is None for each in self.entrants]
        widths = [rows[each.name].elo_high - rows[each.name].elo for each in self.entrants]
        return errors - errors[counted].mean(), np.array(widths)

    def games_to_place(self, version, within_elo):
        """Until its interval is that narrow."""
        before = self.games

        def is_placed():
            row = self.rows().get(version.name)
            return row and not row.record and row.elo_high - row.elo <= within_elo

        for quota in (2 * round(4 * 1.1**step) for step in range(60)):
            self.climb(quota, is_placed)
            if is_placed():
                break
        return self.games - before
