"""Whether a default review names planted habits first, follows the ladder, and spares `search`."""

from tests.benchmarks.measure import report, workshop
from tests.review.planting import PLANTS, planted
from tests.support import Arena

LADDER = ("random", "greedy", "heuristic", "counter", "search")
GAMES = 40
# It takes this many to tell a plant that costs a few games in a hundred from one that costs none.
GAMES_FOR_A_COST = 1000

# Plants of these two cost `counter` less than its own play against nils does, so a true ranking
# can't have them first. They are tried where a nil earns nothing.
WITHOUT_NILS = ("needless_bags", "misses_sets")


def play(arena, bot, games, rules):
    """Play the bot against `counter`, and return its name and the tournament's file."""
    name = bot if isinstance(bot, str) else bot["name"]
    bots, file = [bot, {"name": "rival", "path": "counter"}], f"{name}-{games}.toml"
    rules = rules | {"max_hands": 100}
    arena("run", arena.tournament(bots, file, games=games, rules=rules, seed=f"bench {name}"))
    return name, file


def review(arena, bot, rules):
    name, file = play(arena, bot, GAMES, rules)
    return arena.json("review", file, "--bot", name)


def share_won(arena, bot, rules):
    name, file = play(arena, bot, GAMES_FOR_A_COST, rules)
    row = next(row for row in arena.json("standings", file)["standings"] if row["name"] == name)
    return (row["wins"] + row["draws"] / 2) / row["games"]


def run():
    with workshop() as folder, Arena(folder) as arena:
        for bot in LADDER:
            found = review(arena, bot, {"preset": "classic"})
            report(f"{bot}: loss in a hand", 100 * found["loss"], "%")
            report("  at most", 100 * found["loss_high"], "%")
            report("  habits named", len(found["habits"]), most=0 if bot == "search" else None)
        places = []
        for habit, plants in PLANTS.items():
            rules = {"preset": "standard"} | ({"nil": 0} if habit in WITHOUT_NILS else {})
            for plant in plants:
                found = review(arena, planted(plant), rules)
                named = [each["habit"] for each in found["habits"]]
                places.append(named.index(habit) if habit in named else None)
                print(f"  {plant}: planted {habit}, named {', '.join(named) or 'none'}", flush=True)
                if places[-1] != 0:
                    report(
                        "  games that it wins", 100 * share_won(arena, planted(plant), rules), "%"
                    )
        report("planted habits that were named first", places.count(0), least=0.9 * len(places))
        report("  that were not named at all", places.count(None))
