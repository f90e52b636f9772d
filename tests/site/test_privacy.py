"""What one contestant may not learn of another, nor of deals that are still to be played."""

import sqlite3
from contextlib import closing

import pytest

from tests.site.hosting import BOT, Site, contest_file
from tests.support import Arena

CRASHER = BOT.replace("        move =", "        assert message['type'] != 'play'\n        move =")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Games 1 and 2 are a whole set, and game 3 lacks its other rotation. The site has no
    entrants of its own, so it leaves them so."""
    with Arena(tmp_path_factory.mktemp("private")) as arena:
        arena.write("ada.py", CRASHER)
        arena.write("bo/bot.toml", 'command = "./bo"\nbuild = "sh -c \'echo private code; false\'"')
        site = Site(arena, ["ada.py", "bo", "greedy"], games=4)
        arena("run", "t.toml", "--skip-broken")
        with closing(sqlite3.connect(site.results)) as db, db:
            db.execute("DELETE FROM games WHERE id = 4")
        contest_file(arena)
        yield site.start()
        site.stop()


@pytest.mark.parametrize(
    ("path", "owner", "secret"),
    [
        ("/games/1.html", "ada", "a private log line"),
        ("/entrants/ada.html", "ada", "AssertionError"),
        ("/entrants/bo.html", "bo", "private code"),
    ],
)
def test_only_its_owner_sees_what_a_bot_printed(site, path, owner, secret):
    assert secret in site.ask(path, cookie=site.invite(owner)).text
    for cookie in (None, "wrong", site.invite("rival")):
        answer = site.ask(path, cookie=cookie)
        assert answer.status == 200
        assert secret not in answer.text
        assert "private" in answer.headers["Cache-Control"]


def test_the_standings_name_an_unranked_bot_without_its_build_log(site):
    assert [each["name"] for each in site.standings()["unranked"]] == ["bo"]
    assert "private code" not in site.ask("/api/standings").text + site.ask("/").text


def test_a_game_is_hidden_until_its_deals_have_been_played_each_way(site):
    answer = site.ask("/games/3.html", cookie=site.invite("ada"))
    assert (answer.status, "hidden until" in answer.text) == (404, True)
    page = site.ask("/entrants/ada.html").text
    assert "games/2.html" in page
    assert "games/3.html" not in page


def test_standings_that_have_not_changed_are_not_sent_again(site):
    etag = site.ask("/").headers["ETag"]
    assert site.ask("/", headers={"If-None-Match": etag}).status == 304
    assert site.ask("/", headers={"If-None-Match": '"older"'}).status == 200
