import json
from collections import defaultdict

import pytest

from arena.tournament.config.file import read_tournament
from arena.tournament.entries_folder import Place
from tests.site.hosting import BOT
from tests.support import wayward


@pytest.mark.slow
def test_every_entrant_meets_only_the_house_on_the_same_deals_and_no_process_meets_them_twice(
    arena,
):
    house = [wayward("notes_its_process", name="house"), "greedy"]
    students = [f"./{arena.write(f'{name}.py', BOT).name}" for name in ("ada", "bo", "cy")]
    games = arena.play([*house, *students], format="panel", house=["house", "Greedy"])
    assert len(games) == 12
    met = defaultdict(list)
    for game in games:
        (student,) = set(game["teams"]) - {"house", "greedy"}
        (hand,), seats = game["hands"], game["seats"]
        met[student].append(([n != student and n for n in seats], hand["dealer"], hand["deal"]))
    assert met["ada"] == met["bo"] == met["cy"]

    deals, seen = {game["id"]: str(game["hands"][0]["deal"]) for game in games}, defaultdict(list)
    for decision in arena.export("--decisions"):
        if decision["bot"] == "house" and decision["note"]:
            seen[json.loads(decision["note"])[0]].append(deals[decision["game"]])
    assert seen and all(len(set(each)) == len(each) for each in seen.values())

    arena.write("games.jsonl", arena("export", "--reveal").stdout)
    assert "Verified 12" in arena("verify", "games.jsonl").stdout
    assert "panel" in arena.refuses("run", arena.tournament([*house, *students]))


def test_a_panel_that_lists_everyone_by_name_must_say_who_the_house_is(arena):
    arena.write("ada.py", BOT)
    assert "`house`" in arena.refuses("run", arena.tournament(["random", "ada.py"], format="panel"))


@pytest.mark.parametrize("name", ["ada", "a[1]*"])
@pytest.mark.parametrize("neighbour", [None, "old/bot.py", "random.py"])
def test_an_entry_that_is_added_to_a_panel_is_no_house_bot_and_brings_no_other(
    arena, name, neighbour
):
    if neighbour:
        arena.write(f"entries/{neighbour}", BOT)
    arena.write("handins/bo.py", BOT)
    file = arena.folder / arena.tournament(["random", "handins/*"], format="Panel")
    assert Place(file, name).fill(arena.write("mine/bot.py", BOT).parent)
    tournament = read_tournament(file)
    assert (tournament.house, list(tournament.lineups)) == (("random",), ["random", "bo", name])


def test_the_only_student_in_a_listed_download_is_no_house_bot(arena):
    arena.write("download/Ana Ruiz_1001_assignsubmission_file_bot.py", BOT)
    file = arena.folder / arena.tournament(["random", "download"], format="panel")
    assert read_tournament(file).house == ("random",)
