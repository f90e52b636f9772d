"""How many times fewer games duplicate sets need than independent deals.

Two games on independent deals would have twice the variance of one game. So the saving is
twice the variance of a game's score, over the variance of a set's total.
"""

from collections import Counter
from itertools import chain
from pathlib import Path
from statistics import variance

from arena.results.outcomes import contests_in
from arena.results.store.reader import open_results
from tests.benchmarks.measure import arena, report, workshop

GAMES = 2000


def saving(new, old):
    arena("run", new, old, "--games", GAMES, "--seed", "duplicate", "--out", "d.db", "--fresh")
    with open_results(Path("d.db")) as results:
        ((_, _, found),) = results.by_pairing()
    sets = [
        [score for result in games for _, _, score in contests_in(result)]
        for games in Counter(found.sets).elements()
    ]
    return 2 * variance(chain(*sets)) / variance(map(sum, sets))


def run():
    with workshop():
        for new, old in (("heuristic", "greedy"), ("counter", "heuristic")):
            report(f"{new} against {old}", saving(new, old), "×")
