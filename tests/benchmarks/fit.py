"""The fit with its intervals, for 1,000 entrants."""

import time

import numpy as np

from arena.ratings.contests import Contests
from arena.ratings.fit import fit
from tests.benchmarks.measure import report

SIZE = 1000


def timed(pairs, sets_each, dice):
    strengths = dice.normal(0, 1, SIZE)
    members = np.repeat(pairs, 2 * sets_each, axis=0)
    chance = 1 / (1 + np.exp(strengths[members[:, 1]] - strengths[members[:, 0]]))
    scores = (dice.random(len(members)) < chance).astype(float)
    sets = np.arange(len(members)) // 2
    contests = Contests(members, np.array([1.0, -1.0]), scores, sets, np.ones(len(members) // 2))
    start = time.perf_counter()
    ratings = fit(SIZE, contests)
    seconds = time.perf_counter() - start
    assert np.corrcoef(ratings.elo, strengths)[0, 1] > 0.95
    return seconds


def run():
    dice = np.random.default_rng(1)
    rounds = np.concatenate([dice.permutation(SIZE).reshape(-1, 2) for _ in range(10)])
    report("1,000 entrants, 10 rounds of 40 games", timed(rounds, 20, dice), "s", most=2)
    everyone = np.argwhere(np.triu(np.ones((SIZE, SIZE)), 1))
    report("1,000 entrants, all against all, 2 games", timed(everyone, 1, dice), "s", most=2)
