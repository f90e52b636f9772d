from datetime import UTC, datetime

import numpy as np
import pytest

from arena.results.store.follower import Follower
from arena.results.store.reader import open_results
from arena.tournament.formats.ladder import SETTLED_GAMES
from tests.ratings.ladders import Club
from tests.site.hosting import BOT, Site
from tests.support import wait_until


def test_a_ladder_errs_less_than_a_round_robin_of_its_size_and_its_intervals_hold():
    ladders, robins = ([Club(21, seed) for seed in range(10)] for _ in range(2))
    for ladder, robin in zip(ladders, robins, strict=True):
        ladder.climb(120)
        robin.meet_everyone(3)
    errors, widths = np.concatenate([club.misses() for club in ladders], axis=1)
    others, _ = np.concatenate([club.misses() for club in robins], axis=1)
    assert np.mean(errors**2) * ladders[0].games < np.mean(others**2) * robins[0].games
    assert np.mean(abs(errors) <= widths) >= 0.9


def test_choosing_opponents_by_their_results_does_not_stretch_a_large_fields_ratings():
    clubs = [Club(100, seed) for seed in range(4)]
    for club in clubs:
        club.climb(50)
    errors = np.concatenate([club.misses()[0] for club in clubs])
    truth = np.concatenate([list(club.truth.values()) for club in clubs])
    assert abs(np.polyfit(truth, errors, 1)[0]) < 0.05  # a plain fit gives 0.13


@pytest.mark.slow
def test_placing_a_new_version_takes_about_as_many_games_in_a_field_five_times_the_size():
    def games(size):
        (club := Club(size, seed=1)).climb(100)
        return np.mean([club.games_to_place(club.upgrade(n), 100) for n in range(8)])

    assert games(50) < 1.5 * games(10)


def test_a_sites_ladder_rests_once_its_ratings_are_settled_and_wakes_for_a_new_version():
    club, day = Club(6, seed=1), 24 * 3600
    hopeless = club.entrants[0]
    club.truth[hopeless] = -5000
    assert club.serve(200, day)
    rows = club.rows()
    assert SETTLED_GAMES <= rows.pop(hopeless.name).games < SETTLED_GAMES + 100
    # One that never wins does not keep the others playing.
    assert 250 < np.median([row.games for row in rows.values()]) < SETTLED_GAMES / 2

    before = club.games
    assert club.serve(200, day) and club.games == before
    new = club.upgrade(1)
    assert club.serve(200, day)
    assert 250 < club.rows()[new.name].games == club.games - before < SETTLED_GAMES


@pytest.mark.slow
def test_an_old_version_informs_the_ratings_and_games_have_dates(arena):
    began = datetime.now(UTC).replace(microsecond=0)
    arena.write("mine.py", BOT)
    bots = ["greedy", "random", "./mine.py"]
    first = arena.play(bots, format="ladder", games=8)
    follower = Follower()
    with open_results(arena.folder / "results/t.db") as results:
        follower.catch_up(results)

    arena.write("mine.py", BOT.replace("= 3", "= 2"))
    games = arena.play(bots, format="ladder", games=8)
    assert {game["id"] for game in first} < {game["id"] for game in games}
    assert all(began <= datetime.fromisoformat(game["date"]) for game in games)
    standings = arena.json("standings", "--history")
    rows = {row["name"]: row for row in standings["standings"]}
    assert set(rows) == {"greedy", "random", "mine"}
    assert rows["greedy"]["games"] == sum("greedy" in game["teams"] for game in games)
    mine = [point for point in standings["history"] if point["name"] == "mine"]
    assert {point["revision"] for point in mine} == {1, 2}
    assert (mine[-1]["games"], mine[-1]["elo"]) == (rows["mine"]["games"], rows["mine"]["elo"])

    arena.write("games.jsonl", arena("export").stdout)
    assert arena.json("standings", "games.jsonl")["standings"] == standings["standings"]
    afresh = Follower()
    with open_results(arena.folder / "results/t.db") as results:
        follower.catch_up(results)
        afresh.catch_up(results)
    assert follower.pairings == afresh.pairings and follower.outcomes.games == len(games)


@pytest.mark.slow
def test_a_sites_ladder_plays_on_and_takes_a_new_version_without_a_restart(arena):
    site = Site(arena, ["greedy"], format="ladder").start()
    site.enter(token := site.invite("ada"))
    wait_until(lambda: site.games_of("ada") > 2)
    (player,) = (pid for pid, line in arena.processes().items() if "local.worker" in line)
    site.enter(token, BOT.replace("= 3", "= 2"))
    wait_until(lambda: site.ask("/api/history?name=ada").json["history"][-1]["revision"] == 2)
    assert player in arena.processes()
    assert "<svg" in site.ask("/entrants/ada.html").text
    site.stop()
