import json

import pytest

from arena.errors import InputError
from arena.results.sources import Sources
from arena.results.tables.standings import standings_of
from tests.support import wayward

pytestmark = pytest.mark.smoke


def game(teams, places, **more):
    return json.dumps({"teams": teams.split(), "places": places, **more})


def duel(teams, wins, losses):
    return [game(teams, [1, 2])] * wins + [game(teams, [2, 1])] * losses


def rated(arena, lines, **options):
    standings = standings_of(Sources([arena.write("games.jsonl", "\n".join(lines))]), **options)
    return {row.name: row for row in standings.standings}


def test_it_says_which_neighbours_are_not_separated_and_which_groups_never_met(arena):
    arena.write(
        "games.jsonl", "\n".join(duel("a b", 21, 19) + duel("b c", 90, 10) + duel("x y", 60, 0))
    )
    rows = arena.json("standings", "games.jsonl")["standings"]
    assert [row["name"] for row in rows] == ["a", "b", "c", "x", "y"]
    assert [(row["group"], row["rank"]) for row in rows] == [(1, 1), (1, 2), (1, 3), (2, 1), (2, 2)]
    assert [row["separated_from_next"] for row in rows] == [False, True, None, True, None]
    table = arena("standings", "games.jsonl").stdout
    for words in ("not yet separated", "never met", "unbeaten", "winless", " over ", " under "):
        assert words in table


def test_an_anchor_is_1500(arena):
    assert rated(arena, duel("a b", 30, 10), anchor="b")["b"].elo == 1500
    with pytest.raises(InputError, match="Did you mean `greedy`"):
        rated(arena, duel("a greedy", 3, 1), anchor="gredy")


def test_games_that_share_a_set_are_one_sample(arena):
    split = [game("a b", places, set=str(n)) for n in range(50) for places in ([1, 2], [2, 1])]
    paired, loose = rated(arena, split)["a"], rated(arena, duel("a b", 50, 50))["a"]
    assert paired.elo_high - 1500 < (loose.elo_high - 1500) / 3


def test_a_forfeit_at_a_larger_table_says_nothing_about_the_others(arena):
    played = [game("a b c", [1, 2, 3])] * 6 + [game("a b c", [3, 2, 1])] * 2
    forfeits = [game("a b c", [1, 1, 3], end="forfeit")] * 200
    ties = [game("a b c", [1, 1, 3])] * 200
    after, diluted = rated(arena, played + forfeits), rated(arena, played + ties)
    assert after["a"].elo - after["b"].elo > 100 > 20 > diluted["a"].elo - diluted["b"].elo
    assert (after["c"].forfeits, after["c"].wins, after["c"].losses) == (200, 2, 206)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"teams": ["a", "b"], "places": [1', "JSON"),
        ("[1, 2]", "JSON object"),
        ('{"teams": ["a", "b"]}', "`places` is missing"),
        (game("a b", [1, 2, 3]), "a place for each team"),
        (game("a b", [1, "first"]), "a place for each team"),
        (game("a a", [1, 2]), "twice"),
        (game("a", [1]), "`teams`"),
        (game("a b", [1, 2], version=2), "newer release"),
        ("[" * 50_000, "nested too deeply"),
    ],
    ids=range(9),
)
def test_a_broken_line_is_refused_with_its_number(arena, line, cause):
    with pytest.raises(InputError, match=f"games.jsonl, line 3: .*{cause}"):
        rated(arena, [game("a b", [1, 2]), "", line])


@pytest.mark.slow
def test_files_and_exports_are_read_together_and_an_export_tells_the_same_story(arena):
    bots = ["greedy", "heuristic", wayward("exits_at_trick", 3)]
    arena("run", arena.tournament(bots, games=6, rules={"max_hands": 3}))
    arena.write("t.jsonl", arena("export").stdout)
    extras = ("--crosstable", "--stats", "--faults")
    stored, exported = (arena.json("standings", each, *extras) for each in ("t", "t.jsonl"))
    for row in stored["stats"]:
        assert 0 < row["mean_think_ms"] <= row["worst_think_ms"]
        row.update(mean_cpu_ms=None, mean_think_ms=None, worst_think_ms=None)
    assert exported["stats"] == [row for row in stored["stats"] if row["name"] != "wayward"]
    assert exported | {"stats": None} == stored | {"stats": None}
    assert stored["crosstable"]["greedy"]["wayward"] == {"wins": 6, "draws": 0, "losses": 0}

    arena("run", "random", "greedy", "--games", 2, "--out", "other.db")
    together = arena.json("standings", "t.jsonl", "other.db", "./other.db")
    assert (together["games"], len(together["standings"]), together["groups"]) == (20, 4, 1)


def test_statistics_match_a_count_of_the_exported_hands(arena):
    games = arena.play(["counter", "random"], games=6, rules={"max_hands": 6})
    hands = [(hand, game["teams"].index("counter")) for game in games for hand in game["hands"]]

    def total(hand, key, team):
        return hand[key][team] + hand[key][team + 2]

    def made(team_of):
        bid = [(hand, team_of(team)) for hand, team in hands if total(hand, "bids", team_of(team))]
        return sum(total(h, "taken", t) >= total(h, "bids", t) for h, t in bid) / len(bid)

    nils = [h["taken"][s] for h, t in hands for s in (t, t + 2) if h["bids"][s] == 0]
    expected = {
        "points_per_hand": sum(h["points"][t] for h, t in hands) / len(hands),
        "margin_per_hand": sum(h["points"][t] - h["points"][1 - t] for h, t in hands) / len(hands),
        "mean_bid": sum(total(h, "bids", t) for h, t in hands) / len(hands) / 2,
        "bags_per_hand": sum(max(0, total(h, "taken", t) - total(h, "bids", t)) for h, t in hands)
        / len(hands),
        "contracts_made": made(lambda team: team),
        "opponents_set": 1 - made(lambda team: 1 - team),
        "nils_tried": len(nils),
        "nils_made": nils.count(0),
    }
    found = arena.json("standings", "--stats")["stats"][0]
    assert {key: found[key] for key in expected} == pytest.approx(expected, abs=1e-3)


def test_exported_decisions_are_the_requests_that_were_sent(arena):
    file = arena.tournament(["greedy", "random"], rules={"max_hands": 2})
    trace = arena("run", file, "--trace", "--jobs", 1).stderr
    sent = [json.loads(line.split(" >> ")[1]) for line in trace.splitlines() if " >> " in line]
    decisions = arena.export("--decisions")
    assert [each["request"] for each in decisions] == [each for each in sent if "seed" in each]
    assert all(each["move"] in each["request"]["legal"] for each in decisions)
    first, second = (
        [d["request"]["seed"] for d in decisions if d["game"] == n][:4] for n in (1, 2)
    )
    assert first == second
