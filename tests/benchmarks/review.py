"""Whether a default review names planted habits first, follows the ladder, and spares `search`."""

from tests.benchmarks.measure import report, workshop
from tests.review.planting import PLANTS, planted
from tests.support import Arena

LADDER = ("random", "greedy", "heuristic", "counter", "search")
GAMES = 40


# Plants of these two cost `counter` less than its own play against nils does, so a true ranking
# can't have them first. They are tried where a nil earns nothing.
WITHOUT_NILS = ("needless_bags", "misses_sets")


def review(arena, bot, **rules):
    """Play the bot against `counter`, and return its default review."""
    name = bot if isinstance(bot, str) else bot["name"]
    bots, file = [bot, {"name": "rival", "path": "counter"}], f"{name}.toml"
    rules["max_hands"] = 100
    arena("run", arena.tournament(bots, file, games=GAMES, rules=rules, seed=f"bench {name}"))
    return arena.json("review", file, "--bot", name)


def run():
    with workshop() as folder, Arena(folder) as arena:
        for bot in LADDER:
            found = review(arena, bot, preset="classic")
            report(f"{bot}: loss in a hand", 100 * found["loss"], "%")
            report("  at most", 100 * found["loss_high"], "%")
            report("  habits named", len(found["habits"]), most=0 if bot == "search" else None)
        places = []
        for habit, plants in PLANTS.items():
            rules = {"nil": 0} if habit in WITHOUT_NILS else {}
            for plant in plants:
                found = review(arena, planted(plant), preset="standard", **rules)
                named = [each["habit"] for each in found["habits"]]
                places.append(named.index(habit) if habit in named else None)
                report(f"{plant}: margin in a hand", found["margin"], "points")
                print(f"    planted {habit}, named {', '.join(named) or 'none'}")
        report("planted habits that were named first", places.count(0), least=0.9 * len(places))
        report("  that were not named at all", places.count(None))
