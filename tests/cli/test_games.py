import csv
import io

import pytest

from arena.errors import InputError
from arena.results.store.setup import Setup, Unranked
from arena.views.tables.games import name_in


def ids(arena, *flags):
    return [game["id"] for game in arena.json("games", *flags)["games"]]


def test_games_agree_with_the_export(played):
    listed = played.json("games")["games"]
    shared = ("id", "set", "teams", "scores", "places", "end")
    assert [[game[key] for key in shared] for game in listed] == [
        [game[key] for key in shared] for game in played.games
    ]


def test_filters_count_as_the_standings_do(played):
    (row,) = [row for row in played.json("standings")["standings"] if row["name"] == "greedy"]
    assert row["wins"] and row["losses"]
    assert len(ids(played, "--bot", "Greedy", "--won")) == row["wins"]
    assert len(ids(played, "--bot", "greedy", "--lost", "--drawn")) == row["games"] - row["wins"]


def test_filters_combine(played):
    expected = [game["id"] for game in played.games if set(game["teams"]) == {"noter", "revoker"}]
    assert ids(played, "--faults", "--against", "noter") == expected
    assert "No games match" in played("games", "--bot", "revoker", "--won").stdout


def test_worst_puts_the_heaviest_defeats_first(played):
    def margin(game):
        team = game["teams"].index("noter")
        return game["scores"][team] - game["scores"][1 - team]

    worst = sorted((game for game in played.games if "noter" in game["teams"]), key=margin)
    assert ids(played, "--bot", "noter", "--worst", "--limit", 3) == [g["id"] for g in worst[:3]]


def test_table_and_csv_have_a_row_for_each_game(played):
    rows = list(csv.DictReader(io.StringIO(played("games", "--format", "csv").stdout)))
    assert [int(row["score1"]) for row in rows] == [game["scores"][1] for game in played.games]
    assert played("games").stdout.count("forfeit") == 6


@pytest.mark.parametrize(
    ("flags", "advice"), [(["--lost"], "need --bot"), (["--bot", "gredy"], "mean `greedy`")]
)
def test_filter_that_cannot_be_meant_is_refused(played, flags, advice):
    assert advice in played.refuses("games", *flags)


def test_limit_says_how_many_match(played):
    assert "3 of 12 games" in played("games", "--limit", 3).stdout


@pytest.mark.parametrize("spelling", ["Ada", "entries/ada/"])
def test_unranked_entrant_is_refused_with_the_reason(spelling):
    setup = Setup("t", unranked=(Unranked("ada", "no build."),), paths={"ada": "entries/ada"})
    with pytest.raises(InputError, match="ada was left out of t: no build"):
        name_in(setup, spelling)
