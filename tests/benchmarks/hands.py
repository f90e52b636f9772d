"""`compare --by hands` against whole games: its bias, its saving and its error rates."""

import random
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from arena.ratings.sequential import ELO_PER_SHARE
from arena.spades.rules import STANDARD
from tests.benchmarks.measure import report
from tests.experiments.versions import by_games, by_hands, version

SETS, MODELS, TESTS = 1500, 6, 400
RIVALS = ("heuristic", "bidding 0.3 higher", "bolder nils", "3% random cards")
ROWS = [("counter", rival, STANDARD) for rival in RIVALS]
ROWS.append(("gambler", "3% random cards", STANDARD.replace(max_hands=2)))


def measure(row):
    random.seed(0)
    *names, rules = row
    bots = list(map(version, names))
    found, hands = by_games(rules, *bots, SETS, "measure")
    # Several models, since each has errors of its own.
    parts = [by_hands(rules, *bots, len(hands) // 2 // MODELS, f"m{n}") for n in range(MODELS)]
    gains = np.concatenate([gains for gains, _ in parts])
    reachable = [elo for elo in (0, 20) if elo / ELO_PER_SHARE < abs(gains).mean()]
    return np.array(found), gains, len(hands), [errors(gains, parts[0][1], e) for e in reachable]


def errors(gains, scorer, elo):
    """Real gains, drawn again with their signs set so that the true gain is `elo`."""
    dice, wrong, hands = np.random.default_rng(elo), 0, 0
    upwards = (1 + elo / ELO_PER_SHARE / abs(gains).mean()) / 2
    for _ in range(TESTS):
        test = scorer.test(0, 20)
        while test.verdict == "undecided":
            for gain in abs(dice.choice(gains, 200)) * np.where(dice.random(200) < upwards, 1, -1):
                test.add(gain)
        wrong, hands = wrong + ((test.verdict == "stronger") != bool(elo)), hands + test.hands
    return 100 * wrong / TESTS, hands / TESTS


def run():
    with ProcessPoolExecutor() as pool:
        for (new, old, _), measured in zip(ROWS, pool.map(measure, ROWS), strict=True):
            found, gains, hands, tests = measured
            print(f"  {new} against {old}, over {hands:,} hands each way")
            doubts = []
            for name, sample in (("by games", found[:, 0]), ("by hands", gains)):
                doubts.append(100 * sample.std() / len(sample) ** 0.5)
                report(f"{name}: share of the wins over a half", 100 * sample.mean(), "%")
                report("  standard error", doubts[-1], "%")
            report("variance saved", (doubts[0] / doubts[1]) ** 2, "×")
            report("lead in points, in a game", found[:, 1].mean())
            report("  standard error", found[:, 1].std() / SETS**0.5)
            for elo, (wrong, length) in zip((0, 20), tests, strict=False):
                report(f"wrong verdicts at {elo} Elo", wrong, "%")
                report("  mean hands", length)
