"""`arena run` and `arena compare`, end to end."""

import json
import re
from collections import Counter

import pytest

from tests.support import ROOT, VECTORS, needs, wait_until, wayward

SAMPLES = ["random", "greedy", "heuristic", "counter"]


@pytest.mark.slow
def test_the_demo_ranks_the_samples_in_their_true_order_as_the_readme_shows(arena):
    table = arena("run", "demo", "--move-ms", 30_000).stdout
    assert re.findall(r"(?m)^ +\d +(\w+)", table) == SAMPLES[::-1]
    assert table in (ROOT / "README.md").read_text()


def test_the_one_line_bot_of_the_docs_plays_with_no_fault(arena):
    needs("jq")
    line = re.search(r"(?m)^jq .*$", (ROOT / "docs/protocol.md").read_text())[0]
    games = arena.play(
        [{"command": line}, "greedy"], rules={"max_hands": 3}, limits={"sandbox": "auto"}
    )
    assert [(game["seats"].count("jq"), game["faults"]) for game in games] == [(2, [])] * 2


@pytest.mark.slow
@pytest.mark.parametrize("table", ["two", "three", "four", "six", "eight"])
def test_every_sample_plays_each_ready_table_with_every_option_on(arena, table):
    needs("cc")
    text = (ROOT / f"tournaments/{table}-players.toml").read_text().replace("max_hands = 30", "")
    text = text.replace('"counter"', '"counter", "search"')
    options = (
        "max_hands = 2\nmercy = -900\ntime_limit_s = 60\nblind_nil = 200\nblind_nil_behind = 0\n"
    )
    arena.write("t.toml", f'format = "gauntlet"\n{text}{options}double_nil = 300\n')
    arena("run", "t.toml", "--games", 1, "--move-ms", 20, "--no-clock", "--sandbox", "off")
    games = arena.export()
    assert {bot for game in games for bot in game["seats"]} == {*SAMPLES, "search"}
    assert not any(game["faults"] for game in games)
    assert any(hand["blind"] for game in games for hand in game["hands"])
    arena("verify")


def test_a_set_is_the_same_deals_with_the_teams_swapped(arena):
    teams = {"odd": ["random", "greedy"], "even": ["heuristic", "heuristic"]}
    games = arena.play(["random", "greedy", "heuristic"], games=3, teams=teams)
    assert [game["id"] for game in games] == [1, 2, 3, 4]
    assert [game["teams"] for game in games[:2]] == [["even", "odd"], ["odd", "even"]]
    assert games[0]["seats"] == ["heuristic", "random", "heuristic", "greedy"]
    deals = [(game["set"], game["hands"][0]["deal"]) for game in games]
    assert deals[0] == deals[1] and deals[2] == deals[3] and deals[1][1] != deals[2][1]


@pytest.mark.slow
def test_without_a_seed_each_run_has_its_own_deals_and_file(arena):
    for _ in range(2):
        assert (
            "plays as greedy-2"
            in arena("run", "greedy", "greedy", "--games", 1, "--target", 1).stderr
        )
    first, second = (arena.export(path)[0] for path in (arena.folder / "results").iterdir())
    assert first["hands"][0]["deal"] != second["hands"][0]["deal"]


def test_each_set_starts_with_its_line_of_the_deals(arena):
    lines = (VECTORS / "hands.jsonl").read_text().splitlines()[:2]
    arena.write("hard.jsonl", "\n".join(lines))
    games = arena.play(["random", "greedy"], games=4, deals="hard.jsonl", rules={"max_hands": 2})
    for game, line in zip(games[::2], map(json.loads, lines), strict=True):
        first, second = game["hands"]
        assert (first["dealer"], first["deal"]) == (line["dealer"], line["deal"])
        assert second["dealer"] == (line["dealer"] + 1) % 4 and second["deal"] != line["deal"]
    arena.write("revealed.jsonl", arena("export", "--reveal").stdout)
    arena("verify", "revealed.jsonl")


@pytest.mark.slow
def test_a_rerun_plays_only_what_is_missing(arena):
    def new_games(bots, **keys):
        before = dict(known)
        games = {game["id"]: game for game in arena.play(bots, **keys)}
        assert all(game == before[number] for number, game in games.items() if number in before)
        known.update(games)
        return len(games), Counter(
            games[n]["set"].rpartition("/")[0] for n in games.keys() - before.keys()
        )

    known, source = {}, (ROOT / "sample_bots/random/bot.py").read_text()
    arena.write("mine.py", source)
    assert new_games(["mine.py", "greedy"]) == (2, {"greedy/mine": 2})
    assert ">>" not in arena("run", arena.tournament(["greedy", "mine.py"]), "--trace").stderr
    assert new_games(["mine.py", "greedy"], games=4) == (4, {"greedy/mine": 2})
    bots = ["mine.py", "greedy", "random"]
    assert new_games(bots) == (8, {"greedy/random": 2, "mine/random": 2})
    arena.write("mine.py", source + "# changed\n")
    assert new_games(bots) == (6, {"greedy/mine@2": 2, "mine@2/random": 2})
    assert "Verified 12 games" in arena("verify").stdout
    arena.write("mine.py", source)
    assert new_games(bots) == (8, {})


@pytest.mark.slow
def test_other_terms_are_refused_by_name_and_fresh_keeps_the_old_file(arena):
    before = arena.play(["random", "greedy"])
    for flags, difference in [
        (["--target", 300], "target was 500 and is now 300"),
        (["--move-ms", 5], "move_ms was 30000 and is now 5"),
        (["--no-clock"], "the clock was on"),
        (["--seed", "other"], "the seed"),
    ]:
        assert difference in arena.refuses("run", "t.toml", *flags)
    arena("run", "t.toml", "--seed", "other", "--fresh")
    assert arena.export("results/t.old.db") == before != arena.export()


def test_run_does_not_quietly_leave_out_a_class_or_a_contest(arena):
    arena.write("entries/ada.py", ""), arena.write("results/t.db.site/uploads/1-ada/a", "")
    assert "Copy it here" in arena.refuses("run", "class")
    assert "contest site" in arena.refuses("run", arena.tournament(["random", "greedy"]))


def test_a_fault_is_named_and_the_tournament_goes_on(arena):
    done = arena(
        "run", arena.tournament([wayward("revokes"), "greedy", "random"]), "--format", "json"
    )
    rows = json.loads(done.stdout)["standings"]
    assert [(row["games"], row["forfeits"]) for row in rows] == [(4, 0), (4, 0), (4, 4)]
    assert re.search(r"4 illegal faults.*were led.*\nSee it again: arena replay \d", done.stderr)


@pytest.mark.slow
def test_a_bot_that_always_hangs_is_benched_until_it_changes(arena):
    def kinds(**keys):
        games = arena.play(
            [bot, "greedy"], "--jobs", 1, clock={"move_ms": 300, "bank_ms": 0}, **keys
        )
        return Counter(
            fault["kind"] for game in games for fault in game["faults"] if fault["bot"] != "greedy"
        )

    bot = wayward("sleeps", "bid", 300)
    assert kinds(games=40) == {"timeout": 6, "unplayed": 34}
    assert kinds(games=50) == {"timeout": 6, "unplayed": 44}
    arena("verify")
    bot = wayward("none")
    assert "unplayed" not in kinds()


def test_a_timed_game_ends_by_the_clock_and_verifies(arena):
    rules = {"target": False, "max_hands": 100, "time_limit_s": 0.1}
    games = arena.play([wayward("sleeps", "bid", 0.02, 999), "greedy"], rules=rules)
    assert {game["end"] for game in games} == {"time_limit"}
    assert all(1 <= len(game["hands"]) <= 3 for game in games)
    arena("verify")


@pytest.mark.slow
@pytest.mark.parametrize("format", ["swiss", "knockout", "mixed"])
def test_a_format_resumes_to_the_same_games(arena, format):
    gate = arena.folder / "gate"
    bots = [wayward("waits_for_file", gate), *SAMPLES]
    file = arena.tournament(bots, format=format, rules={"max_hands": 2})
    run = arena.start("run", file, "--jobs", 2)
    wait_until((arena.folder / "gate.thinking").exists)
    run.terminate()
    assert run.wait() == 130
    gate.touch()
    shown = arena("run", file).stdout
    whole = arena.json("run", file, "--jobs", 1, "--out", "whole.db")
    assert arena.export("results/t.db") == arena.export("whole.db")
    assert len(whole["standings"]) == 5
    if format == "knockout":
        assert f"Champion: {whole['champion']}" in shown and "Semi-finals" in shown
    if format == "mixed":
        arena.write("t.jsonl", arena("export", "t").stdout)
        assert arena.json("standings", "t.jsonl")["standings"] == whole["standings"]


@pytest.mark.slow
def test_a_late_entrant_leaves_mixed_partnerships_equal(arena):
    arena.play(SAMPLES, format="mixed")
    games = arena.play([*SAMPLES, wayward("none")], format="mixed")
    partnerships = Counter(team for game in games for team in game["teams"])
    assert len(partnerships) == 10 and len(set(partnerships.values())) == 1


@pytest.mark.slow
def test_compare_gives_a_verdict_resumes_and_does_not_depend_on_jobs(arena):
    command = ["compare", "heuristic", "random", "--target", 50, "--seed", "s", "--elo1", 100]
    assert arena.json(*command, "--max-games", 4)["verdict"] == "undecided"
    found = arena.json(*command)
    assert len(list((arena.folder / "results").iterdir())) == 1
    assert found == arena.json(*command, "--jobs", 1, "--out", "other.db")
    assert found["verdict"] == "stronger" and found["games"] == 2 * sum(found["pairs"])
    assert 0 < found["elo_low"] < found["elo"] < found["elo_high"] and found["llr"] > 2.94
    assert arena(*command).stdout.startswith("heuristic is stronger than random: +")


@pytest.mark.slow
def test_compare_finds_a_copy_no_stronger_under_a_tournaments_rules(arena):
    file = arena.tournament(["random"], rules={"players": 2})
    found = arena.json("compare", "greedy", "greedy", "--for", file)
    assert (found["verdict"], found["elo"]) == ("not_stronger", 0)
    assert arena.export()[0]["rules"]["players"] == 2
    assert "two teams" in arena.refuses("compare", "greedy", "random", "--players", 3)
    assert "below" in arena.refuses("compare", "greedy", "random", "--elo0", 30)
