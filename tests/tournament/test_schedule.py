"""Cutting a plan into sittings."""

import random
from contextlib import contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.records.terms import Clock, Terms
from arena.results.store import database
from arena.results.store.setup import Setup
from arena.results.store.writer import open_store
from arena.spades.rules import CLASSIC
from arena.tournament.formats.base import Match
from arena.tournament.schedule import Schedule
from tests.games import pairing, record_of

pytestmark = pytest.mark.quick

TERMS = Terms(CLASSIC.replace(max_hands=1), Clock(), "test")


@contextmanager
def new_store(folder):
    database.create(folder / "t.db", TERMS, Setup("t"))
    with open_store(folder / "t.db") as store:
        yield store


def ids(lane):
    return [fixture.id for fixture in lane.fixtures]


@settings(max_examples=40)
@given(st.integers(2, 4), st.integers(1, 30), st.integers())
def test_each_game_is_played_once_and_no_sitting_meets_a_deal_twice(tmp_path, sides, sets, seed):
    dice, played, sittings = random.Random(seed), [], []
    plan = [Match(pairing(*names[:sides]), range(sets)) for names in ("abcd", "efgh")]
    with new_store(tmp_path) as store:
        schedule = Schedule(iter(plan), store)
        while (lane := schedule.take(most := dice.randint(1, 9))) or sittings:
            if lane:
                keys = list(map(lane.key, lane.fixtures))
                assert len({key.set_name for key in keys}) == len(keys) <= most
                assert len({key.order for key in keys}) == 1
                sittings.append(lane)
            if not lane or dice.random() < 0.5:  # any one ends, perhaps early
                ended = sittings.pop(dice.randrange(len(sittings)))
                done = dice.randint(0, len(ended.fixtures))
                played += [(each.id, ended.key(each)) for each in ended.fixtures[:done]]
                schedule.give_back(ended, done, 1)
    total = 2 * sets * sides
    assert sorted(number for number, _ in played) == list(range(1, total + 1))
    assert len({key for _, key in played}) == total


def test_stored_games_are_skipped_and_the_lowest_ids_go_first(tmp_path):
    with new_store(tmp_path) as store:
        store.reserve(pair := pairing("a", "b"), range(3))
        store.add(pair, [record_of(TERMS, 1)])
        schedule = Schedule(iter([Match(pair, range(3))]), store)
        first = schedule.take(2)
        schedule.give_back(first, 1, 1)
        assert [ids(first), ids(schedule.take(9)), ids(schedule.take(9))] == [
            [2, 4],
            [3, 5],
            [4, 6],
        ]
        assert schedule.take(9) is None


def test_a_sitting_is_sized_by_the_pace_of_the_last(tmp_path):
    with new_store(tmp_path) as store:
        schedule = Schedule(iter([Match(pairing("a", "b"), range(1000))]), store)
        schedule.give_back(schedule.take(1000), 2, time_used=1)
        lane = schedule.take(1000)
        assert len(lane.fixtures) == 4
        schedule.give_back(lane, 4, time_used=0.01)
        assert len(schedule.take(1000).fixtures) == 601
