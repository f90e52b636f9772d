"""Practice games, as a script asks for them."""

import asyncio
import json
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from arena.contest.contest import Contest
from arena.contest.ledger import Ledger
from arena.contest.ledger.contents import Facts
from arena.contest.organiser import people
from arena.contest.requirements import as_contest
from arena.contest.running import turns
from arena.contest.uploads import Refusal
from arena.contest.workbench.messages import Games, PracticeJob, Reviewing
from arena.contest.workbench.practices import KEPT, MAX_UNFINISHED, REQUESTS_PER_WINDOW, Practices
from arena.results.store.reader import open_results
from tests.site.hosting import BOT, BROKEN_BOT, Site, bot_zip, organiser_in, store, zipped


def game_in(page):
    return json.loads(re.search(r'id="game" type="application/json">(.*?)</script>', page)[1])


def test_any_bot_is_played_on_fresh_deals_and_only_its_sender_sees_that(site, token):
    first = site.practise(token, "against=greedy&games=3", bot_zip())
    assert (first["state"], first["faults"], first["error"]) == ("done", 0, None)
    assert first["wins"] + first["draws"] + first["losses"] == len(first["replays"]) == 3
    assert first["score_low"] <= first["score"] <= first["score_high"]
    assert site.uploads(token) == []
    pages = [site.ask(f"/{each}", token=token).text for each in first["replays"]]
    assert "a private log line" in pages[0] and all("a note" in page for page in pages)
    winners = [game["teams"][n] for game in map(game_in, pages) for n in game["ending"]["winners"]]
    assert len(winners) - winners.count("greedy") == first["wins"] + first["draws"]

    stranger = site.invite("a stranger to practice")
    for address in (f"/api/practice/{first['id']}", f"/{first['replays'][0]}"):
        assert (site.ask(address).status, site.ask(address, token=stranger).status) == (401, 404)

    upload = site.enter(token, BOT.replace("a note", "an older note"))["id"]
    second = site.practise(token, f"against=upload:{upload}&games=1")
    assert (second["bot"], second["against"]) == (f"upload {upload}",) * 2
    pages.append(site.ask(f"/{second['replays'][0]}", cookie=token).text)
    assert "an older note" in pages[-1]
    deals = [game_in(page)["hands"][0]["deal"] for page in pages]
    assert deals[0] == deals[1] and len({str(each) for each in deals}) == 3
    for query in (f"against=upload:{upload}", f"against=greedy&upload={upload}"):
        assert site.ask(f"/api/practice?{query}", b"", stranger).status == 400


def test_a_build_that_fails_and_a_bot_that_crashes_say_why(site, token):
    unbuilt = zipped({"bot.toml": 'command = "./bot"\nbuild = "sh -c \'echo no luck; false\'"'})
    failed = site.practise(token, "against=greedy", unbuilt)
    assert (failed["state"], failed["replays"]) == ("failed", []) and "no luck" in failed["error"]
    crashed = site.practise(token, "against=random&games=2", bot_zip(BROKEN_BOT))
    assert (crashed["state"], crashed["losses"], crashed["faults"]) == ("done", 2, 2)
    assert "a private complaint" in crashed["error"]


def test_a_practising_bot_sees_none_of_the_sites_files(site, token):
    folder = Ledger(site.results).folder
    paths = [str(each) for each in (site.results, folder, folder / "practice", "/bot/bot.py")]
    looking = f"import os, sys\nprint(list(map(os.path.exists, {paths})), file=sys.stderr)\n{BOT}"
    practice = site.practise(token, "against=greedy&games=1", bot_zip(looking))
    assert "[False, False, False, True]" in site.ask(f"/{practice['replays'][0]}", token=token).text
    own = folder / "practice" / str(practice["id"]) / "games.db"
    with open_results(site.results) as contest, open_results(own) as practised:
        assert contest.terms.seed != practised.terms.seed


@pytest.mark.parametrize(
    ("query", "body", "status", "words"),
    [
        ("against=gredy", bot_zip(), 400, "Did you mean `greedy`?"),
        ("games=2", bot_zip(), 400, "Name an opponent"),
        ("against=greedy&games=0", bot_zip(), 400, "from 1 to 100"),
        ("against=greedy&games=101", bot_zip(), 400, "from 1 to 100"),
        ("against=greedy&games=²", bot_zip(), 400, "from 1 to 100"),
        ("against=greedy", b"", 400, "no bot entered"),
        ("against=greedy", b"print(1)", 400, "not a zip"),
        ("against=greedy", zipped({"../bot.py": BOT}), 400, "leads outside"),
        ("against=greedy", bytes(2_000_001), 413, "over 2 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_request_is_refused(site, query, body, status, words):
    address = f"/api/practice?{query.replace('²', '%C2%B2')}"
    answer = site.ask(address, body, site.invite("wrong practice"))
    assert (answer.status, words in answer.json["error"]) == (status, True), answer.text
    assert site.ask(address, b"").status == 401


@pytest.mark.slow
def test_practice_in_a_panel_follows_its_people_and_the_organisers_switch(arena):
    site = Site(arena, ["greedy", "random"], format="panel", rules={"players": 3}).start()
    ada, organiser = site.invite("ada"), site.organiser()
    store(organiser, "bo", bot_zip())
    organiser.publish(True)
    rival, nobody = (site.ask(f"/api/practice?against={n}", bot_zip(), ada) for n in ("bo", "zz"))
    assert (rival.status, rival.text.replace("`bo`", "`zz`")) == (400, nobody.text)
    done = site.practise(ada, "against=greedy&games=4", bot_zip())
    assert (done["state"], len(done["replays"])) == ("done", 4)

    hanging = bot_zip(BOT.replace("move = 3", "__import__('time').sleep(99); move = 3"))
    asked = [site.ask("/api/practice?against=greedy", hanging, ada) for _ in range(4)]
    assert [each.status for each in asked] == [202, 202, 202, 429]
    assert site.ask(f"/api/practice/{asked[2].json['id']}", token=ada).json["place"] in (2, 3)
    arena("contest", "practice", "t.toml", "--off")
    assert site.ask("/api/practice?against=greedy", bot_zip(), ada).status == 403

    people.rename(organiser, "ada", "ada l")
    site.stop()
    site.start()
    assert site.ask(f"/api/practice/{done['id']}", token=ada).json == done
    assert "a private log line" in site.ask(f"/{done['replays'][0]}", token=ada).text
    assert site.ask(f"/api/practice/{asked[0].json['id']}", token=ada).json["state"] == "failed"
    assert site.ask(f"/api/practice/{done['id']}", token=site.invite("ada")).status == 404

    cookie = {"Authorization": f"Bearer {organiser.new_token()}"}
    assert (
        "Practice games are on" in site.ask("/organiser.html", "do=practice", headers=cookie).text
    )
    assert site.practise(ada, "against=greedy&games=1", bot_zip())["id"] > asked[2].json["id"]
    site.stop()


def test_requests_are_limited_and_only_the_latest_are_kept(arena):
    organiser = organiser_in(arena, ["greedy"])
    ledger = organiser.ledger
    contest = Contest(as_contest(organiser.tournament), ledger.results, ledger, 10**6)
    store(organiser, "ada", bot_zip())
    contest.refresh()
    practices = Practices(contest, turns.Turns(contest, [[], []], print))
    (ada,), (upload,) = contest.contents.people.values(), contest.contents.uploads

    def play():
        with practices.request_of("ada"):
            return practices.play(ada, upload, "", practices.opponent("ada", "greedy"), 1)

    for _ in range(REQUESTS_PER_WINDOW - MAX_UNFINISHED):
        practices.stop(play())
    waiting = [play() for _ in range(MAX_UNFINISHED)]
    practices.stop(waiting[0])
    with pytest.raises(Refusal, match="30 times in 5 minutes") as refusal:
        play()
    assert 0 < refusal.value.wait_s <= 300
    kept = sorted(int(path.name) for path in (ledger.folder / "practice").iterdir())
    assert kept == list(range(REQUESTS_PER_WINDOW - KEPT + 1, REQUESTS_PER_WINDOW + 1))


class Endless:
    """A process whose jobs never end."""

    has_started = False

    def __init__(self, *_):
        pass

    async def run(self, job, on_value):
        await asyncio.Event().wait()

    async def close(self):
        pass


def test_contestants_take_turns_and_slow_games_give_way(monkeypatch):
    monkeypatch.setattr(turns, "JobProcess", Endless)
    monkeypatch.setattr(turns, "_LOOK_S", 0.001)
    contest = SimpleNamespace(contents=SimpleNamespace(facts=Facts()))
    ended, games = [], Games(Path(), None, None, 1)

    async def scenario():
        queue = turns.Turns(contest, [[0], [1]], print)

        def add(name, task=games):
            queue.add(turn := turns.Turn(name, PracticeJob(None, None, task), print, ended.append))
            return turn

        async def until(*expected):
            async with asyncio.timeout(60):
                while [queue.place_of(each) for each in everyone] != list(expected):
                    await asyncio.sleep(0.001)

        everyone = [add("ada", Reviewing(Path(), "ada", frozenset())), *map(add, "aabcd")]
        await until(6, 1, 5, 2, 3, 4)
        running = asyncio.create_task(queue.run())
        await until(3, None, 2, None, None, 1)
        assert queue.free_groups == 1

        _, a, _, b, c, d = everyone
        a.ran_s, b.ran_s, c.ran_s = (turns.LONG_S + n for n in (300, 1, 200))
        await until(3, None, 1, 2, None, None)
        queue.may_borrow = True
        await until(2, None, 1, None, None, None)
        assert queue.free_groups == 0
        queue.may_borrow = False
        await until(3, None, 1, 2, None, None)
        assert (queue.free_groups, ended) == (1, [])

        d.ran_s = turns.MOST_S
        await until(2, None, 1, None, None, None)
        assert ended == ["It was stopped after 10 minutes, which is the limit."]
        running.cancel()

    asyncio.run(scenario())
