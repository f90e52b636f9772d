"""What a ladder saves over a round-robin, and whether its intervals hold, in seeded simulations."""

from statistics import mean

import numpy as np

from tests.benchmarks.measure import report
from tests.ratings.ladders import Club

GAMES_EACH, WITHIN_ELO = 200, 75


def error_of(clubs):
    return float(np.sqrt(np.mean(np.concatenate([club.misses()[0] for club in clubs]) ** 2)))


def coverage_of(clubs):
    return 100 * np.concatenate([abs(e) <= w for e, w in map(Club.misses, clubs)]).mean()


def run():
    for size, repeats in ((10, 60), (30, 30), (100, 10), (300, 4)):
        print(f"  {size} entrants")
        ladders, robins = ([Club(size, seed) for seed in range(repeats)] for _ in range(2))
        sets = -(-GAMES_EACH // 2 // (size - 1))
        for ladder, robin in zip(ladders, robins, strict=True):
            ladder.climb(GAMES_EACH)
            robin.meet_everyone(sets)
        games, robin_games = (mean(club.games for club in each) for each in (ladders, robins))
        report("ladder: games", games)
        report("  root mean square error", error_of(ladders), "Elo")
        report("  intervals that cover", coverage_of(ladders), "%", least=93)
        report("round-robin: games", robin_games)
        report("  root mean square error", error_of(robins), "Elo")
        saving = robin_games * error_of(robins) ** 2 / (games * error_of(ladders) ** 2)
        report("saving, for equal error", saving, "×")

        placed = []
        for club in ladders:
            for number in range(max(1, 20 // repeats)):
                placed.append(club.games_to_place(club.upgrade(number), WITHIN_ELO))
                club.climb(GAMES_EACH)
        report(f"games that place a new version within {WITHIN_ELO} Elo", np.median(placed))
        report("intervals that cover, after new versions", coverage_of(ladders), "%", least=93)
