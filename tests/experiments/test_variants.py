from collections import Counter, defaultdict

import pytest

from tests.support import needs

# In C, to show that variants share a build. It bids its argument, or else its variable.
BOT = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(int count, char **words) {
    static char line[9999];
    while (fgets(line, sizeof line, stdin)) {
        char *legal = strstr(line, "\"legal\":["), *id = strstr(line, "\"id\":");
        if (!legal) continue;
        if (strstr(line, "\"type\":\"bid\"")) {
            usleep(20000);
            printf("{\"id\":%d,\"move\":%s}\n", atoi(id + 5), count > 2 ? words[2] : getenv("BID"));
        } else {
            legal[9 + strcspn(legal + 9, ",]")] = 0;
            printf("{\"id\":%d,\"move\":%s}\n", atoi(id + 5), legal + 9);
        }
        fflush(stdout);
    }
}
"""


@pytest.mark.slow
def test_variants_share_a_build_and_their_deals_and_their_cpu_time_is_not_the_clocks(arena):
    needs("cc")
    arena.write("my bot.c", BOT)
    arena.env["XDG_CACHE_HOME"] = str(arena.folder / "cache")
    variants = ["BID=1 './my bot.c'", "BID=2 './my bot.c'", "'./my bot.c' --bid 3"]
    flags = ["--same-deals", "--games", 2, "--target", 30, "--stats", "--plot", "elo.svg"]
    stats = {row["name"]: row for row in arena.json("run", "greedy", *variants, *flags)["stats"]}
    names = ["my bot BID=1", "my bot BID=2", "my bot --bid 3"]
    assert [stats[name]["mean_bid"] for name in names] == [1, 2, 3]
    assert all(0 < stats[name]["mean_cpu_ms"] < stats[name]["mean_think_ms"] / 2 for name in names)
    games = arena.export()
    assert len(games) == 6 and len({str(game["hands"][0]["deal"]) for game in games}) == 1
    assert len(list(arena.folder.glob("cache/**/*.done"))) == 2
    assert all(name in (arena.folder / "elo.svg").read_text() for name in names)
    assert ".svg, .png or .pdf" in arena.refuses("standings", "--plot", "elo.gif")


def test_a_budget_of_time_stops_when_all_have_played_alike(arena):
    arena("run", "greedy", "heuristic", "counter", "--time", "1s", "--target", 50, "--jobs", 2)
    by_pairing = Counter(frozenset(game["teams"]) for game in arena.export("--reveal"))
    assert len(by_pairing) == 3 and len(set(by_pairing.values())) == 1
    assert "90s, 10m or 2h" in arena.refuses("run", "demo", "--time", "soon")


def test_timed_variants_get_the_same_deals_and_every_command_knows_their_spelling(arena):
    variants = ["A=1 greedy", "greedy --depth 2"]
    arena("run", "random", *variants, "--same-deals", "--time", "1s", "--rule", "max_hands=1")
    deals = defaultdict(list)
    for game in arena.export():
        deals[min(game["teams"])].append(str(game["hands"][0]["deal"]))
    first, second = map(sorted, deals.values())
    assert first == second

    for spelling in (variants[0], "greedy A=1"):
        assert arena.json("standings", "--anchor", spelling)["anchor"] == "greedy A=1"
        assert arena.json("review", "--bot", spelling, "--games", 0)["bot"] == "greedy A=1"
        assert arena.export("--hands", "--bot", spelling)[0]["bot"] == "greedy A=1"
        assert "greedy A=1" in arena("games", "--bot", spelling).stdout
    refusal = arena.refuses("submit", variants[0], "--to", arena.tournament(["entries/*"]))
    assert "would play without `A=1`" in refusal
