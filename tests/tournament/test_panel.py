import json
from collections import defaultdict

from tests.site.hosting import BOT
from tests.support import wayward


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
