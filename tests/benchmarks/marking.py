"""What playing on only while a mark is in doubt does to marks, on simulated games."""

from itertools import product
from typing import NamedTuple

import numpy as np

from arena.ratings.marking import Scheme, Won
from tests.benchmarks.measure import report

STAGES = 4
SCHEMES = {
    "one house bot": Scheme({"a": 100}, 0.5, 0.2, 0, 0),
    "60, 25 and 15": Scheme({"a": 60, "b": 25, "c": 15}, 0.5, 0.2, 0, 0),
}


class Found(NamedTuple):
    """`bias` is against everyone playing every stage, and `error` against endless games. Both are
    shares of the total. `covered` is how often the interval held the mark of endless games."""

    bias: float
    error: float
    covered: float
    stages: float


def simulated(scheme, shares, games, entrants):
    """Marks entrants who win each game against each house bot with these chances."""
    wins = np.random.default_rng(1).binomial(games, shares, (entrants, STAGES, len(shares)))
    true = sum(p * scheme.earned_by(s) for p, s in zip(scheme.points.values(), shares, strict=True))
    rows = []
    for so_far in wins.cumsum(axis=1).tolist():
        stages = [
            {name: Won(won, games * stage) for name, won in zip(scheme.points, each, strict=True)}
            for stage, each in enumerate(so_far, 1)
        ]
        last = next((n for n, each in enumerate(stages) if scheme.is_settled(each)), STAGES - 1)
        mark, low, high = scheme.mark(stages[last])
        bias, error = mark - scheme.mark(stages[-1]).value, mark - true
        is_covered = low - 1e-9 <= true <= high + 1e-9
        rows.append((bias / scheme.total, error / scheme.total, is_covered, last + 1))
    return Found(*np.mean(rows, axis=0))


def run():
    ladders = {
        "one house bot": [[share / 100] for share in range(4, 76, 2)],
        # Each house bot is harder than the one before.
        "60, 25 and 15": [
            [share / 100, max(0.01, share / 100 - gap), max(0.01, share / 100 - 2 * gap)]
            for share, gap in product(range(10, 100, 5), (0.1, 0.3))
        ],
    }
    for (name, scheme), games in product(SCHEMES.items(), (40, 100)):
        found = [simulated(scheme, shares, games, 2000) for shares in ladders[name]]
        print(f"  {name}, with games = {games}")
        report("the rule's largest bias", 100 * max(abs(each.bias) for each in found), "%")
        report("furthest from endless games", 100 * max(abs(each.error) for each in found), "%")
        report("least coverage", 100 * min(each.covered for each in found), "%")
