"""Benching gives the same results in whatever order games are finished."""

import random

import pytest
from msgspec.structs import replace

from arena.records.fault import Fault
from arena.tournament.benching import Bench
from arena.tournament.formats.base import Match
from tests.games import pairing, record_of
from tests.tournament.test_schedule import TERMS, new_store

PAIRING, GAMES = pairing("a", "b"), 12


def record(number, loser):
    """A game, which `loser` lost by a timeout unless that is a dash."""
    played = record_of(TERMS, number + 1, *divmod(number, 2))
    if loser == "-":
        return played
    seat = played.key.seats(TERMS.layout).index(loser)
    fault = Fault(seat=seat, bot=loser, kind="timeout", cause="silent")
    return replace(played, end="forfeit", faults=[fault])


@pytest.mark.parametrize(
    ("losers", "unplayed"),
    [
        ("aaaaaa--b---", "aaaaaa"),
        ("aaaaa-aaaaaa", ""),
        ("-aaaaaaaaaaa", ""),
        ("ababab------", "ababab"),
    ],
)
def test_only_a_pairings_first_games_decide_who_is_benched(tmp_path, losers, unplayed):
    records = [record(*each) for each in enumerate(losers)]
    for seed in range(4):
        random.Random(seed).shuffle(records)
        (folder := tmp_path / str(seed)).mkdir()
        with new_store(folder) as store:
            store.reserve(PAIRING, range(GAMES // 2))
            bench = Bench(store)
            stored = [game for each in records for game in bench.store(PAIRING, [each])]
            assert store.count() == len(stored) == GAMES
        faults = [game.forfeit for game in sorted(stored, key=lambda game: game.id)]
        assert "".join(f.bot for f in faults if f and f.kind == "unplayed") == unplayed


def test_a_plan_that_starts_after_the_first_games_plays_them_first(tmp_path):
    with new_store(tmp_path) as store:
        plan = Bench(store).with_trials([Match(PAIRING, range(5, 9))])
        assert [match.sets for match in plan] == [range(3), range(5, 9)]
