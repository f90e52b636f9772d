"""Whether the intervals and `compare` keep their word, in seeded simulations."""

from tests.benchmarks.measure import report
from tests.ratings.simulation import SCENES, coverage, verdicts


def run():
    for scene in SCENES:
        for sets, tournaments in ((10, 2000), (100, 500)):
            share = 100 * coverage(scene, sets, tournaments)
            report(f"{scene}, {sets} sets: intervals that cover", share, "%", least=93)
    for elo, error in ((0, "stronger"), (20, "not_stronger")):
        found, games = verdicts(elo, 0, 20, tests=4000)
        report(f"compare at a true {elo} Elo: wrong verdicts", 100 * found[error], "%")
        report("  mean games", games)
