"""How strong `search` is, and whether its values come true. It takes over an hour, so
`make bench` leaves it out.

python -m tests.benchmarks.search [--out FOLDER] [--games N] [--jobs N] [--seed TEXT] [ROW...]

With --out, the games are kept, and the same command goes on from them.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tomlkit

from arena.spades.layout import LAYOUTS
from tests.benchmarks.measure import ARENA, report

QUICK = "search --work 10000"


class Row(NamedTuple):
    rival: str
    rules: dict
    games: int
    required: float | None = None
    bot: str = "search"

    @property
    def teams(self):
        return LAYOUTS[self.rules.get("players", 4)].teams


ROWS = {
    "street": Row("counter", {"preset": "street"}, 48, 0.75),
    "whiz": Row("counter", {"bidding": "whiz"}, 48, 0.75),
    "two": Row("counter", {"players": 2}, 48, 0.75),
    "three": Row("counter", {"players": 3}, 48, 2 / 3),
    "six": Row("counter", {"players": 6}, 48, 2 / 3),
    "eight": Row("counter", {"players": 8}, 48, 2 / 4),
    # Unequal work, or the games of a set would be one game over again.
    **{
        f"self-{players}": Row("search --work 9000", {"players": players}, games, bot=QUICK)
        for players, games in ((2, 400), (3, 600), (4, 400), (6, 150), (8, 360))
    },
}


def arena(folder, *arguments):
    return subprocess.check_output([ARENA, *map(str, arguments)], cwd=folder, text=True)


def entry(name, bot):
    path, *arguments = bot.split()
    return {"name": name, "path": path, "args": arguments}


def play(folder, name, row, flags):
    bots = [entry("search", row.bot), *(entry(f"rival{n}", row.rival) for n in range(1, row.teams))]
    settings = {"bots": bots, "games": flags.games or row.games, "seed": flags.seed}
    settings |= {"rules": {"preset": "standard"} | row.rules, "clock": {"bank_ms": 60_000}}
    (folder / f"{name}.toml").write_text(tomlkit.dumps(settings))
    arena(folder, "run", f"{name}.toml", "--jobs", flags.jobs)
    return json.loads(arena(folder, "standings", f"{name}.toml", "--stats", "--format", "json"))


def mean_and_doubt(groups):
    """Of the numbers in all groups, with a 95% interval that counts each group as one sample."""
    count = sum(map(len, groups))
    mean = sum(map(sum, groups)) / count
    spread = sum((sum(group) - mean * len(group)) ** 2 for group in groups)
    return mean, 1.96 * math.sqrt(spread) / count


def share_of_first(game, team):
    return (game["places"][team] == 1) / game["places"].count(1)


def report_strength(row, games, standings):
    if any(each["forfeits"] for each in standings["standings"]):
        sys.exit("There were forfeits, so these games say nothing of strength.")
    sets = defaultdict(list)
    for game in games.values():
        sets[game["set"]].append(share_of_first(game, game["teams"].index("search")))
    share, doubt = mean_and_doubt(sets.values())
    least = row.required and round(100 * row.required, 1)
    report(f"first, in {len(games)} games", 100 * share, "%", least=least)
    report("  give or take", 100 * doubt, "%")
    for each in standings["stats"]:
        report(f"CPU time for a move of {each['name']}", each["mean_cpu_ms"], "ms")
    return share >= (row.required or 0)


def best_sureness(moves, teams):
    """What to multiply SURENESS in the bot's chance.c by, for the least squared error."""
    values, won = np.transpose([move[:2] for move in moves])
    rivals = teams - 1

    def error(sureness):
        odds = (values * rivals) ** sureness
        return np.mean((odds / (odds + rivals * (1 - values) ** sureness) - won) ** 2)

    return min(np.arange(0.3, 2, 0.01), key=error)


def valued_moves(folder, name, games, bots):
    """Of each move that was given a value: that, its team's share of the win, and its set."""
    command = [ARENA, "export", f"{name}.toml", "--decisions"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as export:
        for decision in map(json.loads, export.stdout):
            if decision["bot"] in bots and (values := decision.get("values")):
                value, game = values[str(decision["move"])], games[decision["game"]]
                yield value, share_of_first(game, decision["team"]), game["set"]


def report_calibration(moves, teams):
    """By the nearest tenth of the value."""
    given, won = defaultdict(list), defaultdict(lambda: defaultdict(list))
    for value, share, set_name in moves:
        given[round(10 * value)].append(value)
        won[round(10 * value)][set_name].append(share)
    for tenth, values in sorted(given.items()):
        share, doubt = mean_and_doubt(won[tenth].values())
        what = f"won, of {len(values):,} moves valued at {sum(values) / len(values):.1%}"
        report(f"{what} (± {100 * doubt:.1f})", 100 * share, "%")
    report("the best factor for its sureness", best_sureness(moves, teams), "×")


def measure(folder, name, flags):
    row = ROWS[name]
    print(f"\n{name}: {row.bot} against {row.rival}", flush=True)
    standings = play(folder, name, row, flags)
    lines = arena(folder, "export", f"{name}.toml").splitlines()
    games = {game["id"]: game for game in map(json.loads, lines)}
    passed = report_strength(row, games, standings)
    # Values assume equal opponents, so only such games can test them.
    if name.startswith("self"):
        bots = {each["name"] for each in standings["stats"]}
        moves = list(valued_moves(folder, name, games, bots))
        report_calibration(moves, row.teams)
    return passed


def main():
    parser = argparse.ArgumentParser(description="Measure the sample bot `search`.")
    parser.add_argument("rows", nargs="*", default=list(ROWS), metavar="ROW")
    parser.add_argument("--out", type=Path)
    parser.add_argument("--games", type=int)
    parser.add_argument("--jobs", default=2)
    parser.add_argument("--seed", default="measured")
    flags = parser.parse_args()
    if not ROWS.keys() >= set(flags.rows):
        parser.error(f"the rows are {', '.join(ROWS)}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = flags.out or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        passed = [measure(folder, name, flags) for name in flags.rows]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
