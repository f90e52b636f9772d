import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.ratings.sequential import SequentialTest
from arena.records.key import side_order
from arena.results.outcomes import SetScore
from arena.results.store.setup import Setup
from arena.spades.layout import LAYOUTS
from arena.tournament.formats import format_of
from arena.tournament.formats.compare import Compare
from arena.tournament.formats.swiss import most_rounds
from tests.games import entrant, pairing

pytestmark = pytest.mark.quick


class Board:
    """Plays a format to its end. `score(first, second, set)` gives the first one's points."""

    def __init__(self, name, size, score=lambda *_: 1, players=4, sets=2, rounds=None, margin=0):
        entrants = tuple(entrant(f"{n:02}") for n in range(size))
        self.format = format_of(Setup("t", name, sets, rounds, None, entrants), LAYOUTS[players])
        self.played = {}
        while due := [
            (match.pairing, number)
            for match in self.format.plan(self)
            for number in match.sets
            if (match.pairing, number) not in self.played
        ]:
            assert len(set(due)) == len(due)
            for each, number in due:
                names = [int(side[0].name) for side in each.sides]
                self.played[each, number] = SetScore(score(*names[:2], number), margin)
        self.tables = [each for each, number in self.played if number == 0]
        assert len(self.tables) == self.format.meetings()
        self.rounds = list(self.format.rounds(self))

    def set_scores(self, pairing, start=0):
        while (pairing, start) in self.played:
            yield self.played[pairing, start]
            start += 1

    def names(self):
        return sorted(tuple(int(each.name) for each in table.entrants) for table in self.tables)


@pytest.mark.parametrize("players", LAYOUTS)
@pytest.mark.parametrize("size", [4, 7])
def test_round_robin_and_gauntlet_seat_every_combination(players, size):
    tables = list(combinations(range(size), LAYOUTS[players].teams))
    assert Board("round-robin", size, players=players).names() == tables
    assert Board("gauntlet", size, players=players).names() == [t for t in tables if 0 in t]


@pytest.mark.parametrize("sides", [2, 3, 4])
def test_each_side_plays_each_hand_of_a_set_and_sits_left_of_each_other(sides):
    neighbours = Counter()
    for number in range(6):
        orders = [side_order(sides, number, rotation) for rotation in range(sides)]
        assert all(sorted(column) == list(range(sides)) for column in zip(*orders, strict=True))
        neighbours.update(order[:2] for order in orders)
    assert len(neighbours) == sides * (sides - 1) and len(set(neighbours.values())) == 1


@pytest.mark.parametrize(("players", "size"), [(p, n) for p in (4, 6, 8) for n in range(p, 13)])
def test_in_mixed_every_bot_partners_every_other_equally_often(players, size):
    tables = Board("mixed", size, players=players).tables
    partnerships = Counter(side for table in tables for side in table.sides)
    assert len(partnerships) == size * (size - 1) // 2 and len(set(partnerships.values())) == 1
    assert all(len(set(table.entrants)) == players for table in tables)


@given(st.integers(2, 24), st.integers(), st.data())
def test_swiss_has_no_rematch_and_no_second_bye(size, seed, data):
    rounds = data.draw(st.just((size + 1) // 2) | st.integers(1, most_rounds(size)))
    dice = random.Random(seed)
    board = Board("swiss", size, lambda *_: dice.choice([0, 1, 2]), rounds=rounds)
    meetings = [frozenset(tie[:2]) for ties in board.rounds for tie in ties]
    assert len(set(meetings)) == len(meetings) == rounds * ((size + 1) // 2)
    for ties in board.rounds:
        assert len({each for tie in ties for each in tie[:2] if each}) == size


def test_swiss_pairs_winners_with_winners_and_gives_the_bye_to_the_last():
    board = Board("swiss", 9, lambda *_: 0, rounds=2)  # the later entrant always wins
    first, second = (
        [[each and int(each.name) for each in tie[:2]] for tie in ties] for ties in board.rounds
    )
    assert first == [[0, 1], [2, 3], [4, 5], [6, 7], [8, None]]
    assert second[:2] == [[1, 3], [5, 7]] and second[-1] == [6, None]


def test_knockout_is_seeded_by_the_order_of_entry_with_byes_for_the_top():
    rounds = Board("knockout", 6, lambda *_: 2).rounds
    assert [[[each and int(each.name) for each in tie[:2]] for tie in ties] for ties in rounds] == [
        [[0, None], [3, 4], [1, None], [2, 5]], [[0, 3], [1, 2]], [[0, 1]],
    ]  # fmt: skip


def test_a_knockout_tie_is_played_off_and_an_endless_one_goes_to_the_higher_seed():
    ((final,),) = Board("knockout", 2, lambda _, __, number: 0 if number == 4 else 1).rounds
    assert (final.winner.name, final.sets, final.decided_by) == ("01", 5, "play-off")
    ((final,),) = Board("knockout", 2).rounds
    assert (final.winner.name, final.decided_by) == ("00", "seed")


@pytest.mark.parametrize(("margin", "winner"), [(1, "00"), (-1, "01")])
def test_a_knockout_tie_that_stays_level_goes_to_the_one_with_more_points(margin, winner):
    ((final,),) = Board("knockout", 2, margin=margin).rounds
    assert (final.winner.name, final.sets, final.decided_by) == (winner, 22, "points")


def test_a_play_off_waits_for_the_rest_of_its_round_so_that_ids_are_repeatable():
    board = Board("knockout", 4)
    board.played = {key: board.played[key] for key in ((pairing("00", "03"), n) for n in (0, 1))}
    assert [match.sets for match in board.format.plan(board)] == [range(2), range(2)]


def test_compare_counts_no_set_beyond_one_that_is_unfinished():
    board = Board("round-robin", 2, lambda *_: 2, sets=500)
    late = board.played.pop((pairing("00", "01"), 3))
    test = SequentialTest(0, 20)
    compare = Compare(board.format.entrants, LAYOUTS[4], 500, test)
    assert not compare.is_settled(board) and sum(test.pairs) == 3
    board.played[pairing("00", "01"), 3] = late
    assert compare.is_settled(board) and sum(test.pairs) < 500
