"""Tournaments and comparisons between entrants of known strength.

The two games of a duplicate set share their luck: what helps one side in the first helps the
other in the second. `SHARED` is the chance that the cards alone decide the set's luck.
"""

import random
from collections import Counter

import numpy as np

from arena.ratings.sequential import SequentialTest
from arena.results.outcomes import Outcomes
from arena.results.tables.standings import rate
from arena.results.tables.totals import Totals
from arena.spades.layout import LAYOUTS
from arena.tournament.formats.mixed import Mixed
from arena.tournament.formats.round_robin import RoundRobin
from tests.games import entrant

SHARED = 0.4
SCENES = {"round-robin": (RoundRobin, 4), "mixed": (Mixed, 4), "three players": (RoundRobin, 3)}


def play_set(dice, elos):
    """A result for each rotation. Gumbel luck gives each two sides their Bradley-Terry odds."""
    strengths = np.array(elos) * np.log(10) / 400
    luck, shared = dice.gumbel(size=len(elos)), dice.random() < SHARED
    for rotation in range(len(elos)):
        form = strengths + (np.roll(luck, rotation) if shared else dice.gumbel(size=len(elos)))
        yield "".join(str(1 + (form > own).sum()) for own in form)


def coverage(scene, sets, tournaments, size=6, seed=1):
    """How often a 95% interval holds the true rating."""
    kind, players = SCENES[scene]
    dice, names = np.random.default_rng(seed), [f"bot{n}" for n in range(size)]
    pairings = list(kind([entrant(name) for name in names], LAYOUTS[players], sets).pairings())
    covered = 0
    for _ in range(tournaments):
        truth = dict(zip(names, dice.normal(0, 80, size), strict=True))
        outcomes = Outcomes()
        for pairing in pairings:
            sides = tuple(tuple(each.name for each in side) for side in pairing.sides)
            elos = [sum(truth[name] for name in side) / len(side) for side in sides]
            for _ in range(sets):
                outcomes.add_sets(tuple((sides, result) for result in play_set(dice, elos)))
        ratings, true = rate(Totals(outcomes)), np.array(list(truth.values()))
        centre = true[~ratings.unbeaten & ~ratings.winless].mean()
        covered += (abs(ratings.elo - (1500 + true - centre)) <= ratings.error).sum()
    return covered / (tournaments * size)


def verdicts(elo, elo0, elo1, tests, seed=1):
    """How often each verdict is given, and the mean number of games."""
    dice, chance = random.Random(seed), 1 / (1 + 10 ** (-elo / 400))
    found, games = Counter(), 0
    for _ in range(tests):
        test = SequentialTest(elo0, elo1)
        while test.verdict == "undecided":
            luck = dice.random()
            again = 1 - luck if dice.random() < SHARED else dice.random()
            test.add((luck < chance) + (again < chance))
        found[test.verdict] += 1 / tests
        games += 2 * sum(test.pairs)
    return found, games / tests
