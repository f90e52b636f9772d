"""A contest from its start to its final, through stops and kills."""

import hashlib
import json
import signal
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from tests.site.hosting import BOT, Site, bot_zip, contest_file
from tests.support import wait_until

pytestmark = pytest.mark.slow

SLOW_BOT = BOT.replace("        move =", "        __import__('time').sleep(0.002)\n        move =")


def deals(games):
    return {str(game["hands"][0]["deal"]) for game in games}


def test_a_site_killed_in_mid_upload_and_mid_game_loses_nothing_that_it_accepted(arena):
    site = Site(arena, ["greedy"], games=100_000).start()
    ada, bo, cy = map(site.invite, ("ada", "bo", "cy"))
    site.enter(ada, SLOW_BOT)
    wait_until(lambda: site.games_of("ada"))
    with closing(site.begin_upload(cy, bot_zip())):
        assert site.upload(bo, bot_zip()).status == 202
        site.stop(signal.SIGKILL)
    before = arena.export()

    games = 2 * max(int(game["set"].rpartition("/")[2]) + 2 for game in before)
    contest_file(arena, ["greedy"], games=games)
    standings = site.start().after_games(3 * games)
    assert {row["name"] for row in standings["standings"]} == {"greedy", "ada", "bo"}
    assert standings == arena.json("standings")
    assert site.uploads(cy) == []
    assert [path.name for path in site.stored()] == ["1-ada", "2-bo"]
    assert site.stop(signal.SIGINT) == 130
    after = arena.export()
    assert all(game in after for game in before)
    assert not any(game["faults"] for game in after)


def test_an_upload_that_a_stop_cuts_short_is_told_to_come_again(arena):
    site = Site(arena).start()
    with closing(site.begin_upload(site.invite("ada"), bot_zip())) as connection:
        assert site.stop() == 130
        answer = connection.getresponse()
        assert (answer.status, answer.headers["Retry-After"]) == (503, "10")
        assert "is stopping" in json.load(answer)["error"]
    assert site.stored() == []


def test_the_last_good_bots_play_a_final_on_the_seed_that_was_promised(arena):
    site = Site(arena, closes=datetime.now(UTC) + timedelta(days=1), anchor="ada").start()
    promised = site.ask("/api/contest").json
    assert (promised["phase"], promised["entrants"]) == ("open", 0)
    assert "No game has been played yet" in site.ask("/").text
    assert promised["final_seed_sha256"] in site.ask("/").text
    ada, bo, cy = map(site.invite, ("ada", "bo", "cy"))
    site.upload(ada, bot_zip())
    site.upload(bo, bot_zip())
    site.after_games(2)
    assert site.upload(cy, bot_zip()).status == 202  # just in time, and not yet checked
    site.stop()

    contest_file(arena, closes=datetime.now(UTC))
    late = site.start().upload(ada, bot_zip())
    assert (late.status, "closed" in late.json["error"]) == (403, True)
    wait_until(lambda: site.ask("/api/contest").json["phase"] == "finished")
    assert site.standings()["games"] == 6
    assert "Final standings" in site.ask("/").text
    site.stop()

    final = arena.export("t.final", "--reveal")
    assert hashlib.sha256(final[0]["seed"].encode()).hexdigest() == promised["final_seed_sha256"]
    assert not deals(final) & deals(arena.export("results/t.db"))

    contest_file(arena, closes=datetime.now(UTC) + timedelta(days=1))
    assert "The final has begun" in arena.refuses("serve", "t.toml", "--port", 0)


def test_a_running_site_closes_by_itself_and_plays_the_rounds_that_its_field_allows(arena):
    bots = ["greedy", "random", "./absent"]
    site = Site(arena, bots, format="swiss", rounds=5).start()
    with site.organiser().ledger.changing() as change:
        change.set_facts(moved_to=datetime.now(UTC) + timedelta(seconds=2))
    wait_until(lambda: site.ask("/api/contest").json["phase"] == "finished")
    assert 'type="file"' not in site.ask("/bot.html").text
    assert [tie["round"] for tie in site.standings()["rounds"]] == [1]
    site.stop()
    assert "Not ranked: absent: there is no such file" in site.log
