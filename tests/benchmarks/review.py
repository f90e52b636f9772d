"""Whether a default review names planted faults, orders the samples, and spares `search`."""

import time

from tests.benchmarks.measure import report, workshop
from tests.review.planting import FAULTS, planted
from tests.support import Arena

LADDER = ("random", "greedy", "heuristic", "counter", "search")


def review(arena, bot, opponent):
    name = bot if isinstance(bot, str) else bot["name"]
    rival = {"name": "rival", "path": opponent}
    arena.tournament(
        [bot, rival], games=24 if bot == "search" else 48, rules={"max_hands": 100}, seed="review"
    )
    arena("run", "t.toml", "--fresh")
    began = time.monotonic()
    found = arena.json("review", "t.toml", "--bot", name)
    report(f"{name}: the time for {found['judged_games']} games", time.monotonic() - began, "s", 60)
    report("  loss in a hand", 100 * found["loss"], "%")
    report("  give or take", 100 * (found["loss_high"] - found["loss"]), "%")
    report(
        "  mistakes in a game", sum(k["mistakes"] for k in found["kinds"]) / found["judged_games"]
    )
    for kind in found["kinds"][:2]:
        report(f"  {kind['kind']}", 100 * kind["loss"], "%")


def run():
    with workshop() as folder, Arena(folder) as arena:
        for fault in FAULTS:
            review(arena, planted(fault), "counter")
        for bot in LADDER:
            review(arena, bot, "counter")
