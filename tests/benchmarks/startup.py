"""How long short commands take, start to end."""

from statistics import median

from tests.benchmarks.measure import arena, report, workshop


def run():
    with workshop():
        report(
            "arena --help",
            1000 * median(arena("--help").seconds for _ in range(15)),
            "ms",
            most=150,
        )
        two_games = median(
            arena("run", "greedy", "heuristic", "--games", 2).seconds for _ in range(9)
        )
        report("a two-game run of Python bots", two_games, "s", most=1)
        demo = median(arena("run", "demo", "--fresh").seconds for _ in range(3))
        report("arena run demo", demo, "s", most=10)
