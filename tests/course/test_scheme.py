"""The marking scheme, and the rule by which an entrant plays more sets."""

import pytest

from arena.errors import InputError
from arena.ratings.marking import Scheme, Won
from arena.tournament.config.file import tournament_from
from arena.tournament.config.settings import Overrides
from tests.benchmarks.marking import SCHEMES, simulated

SCHEME = Scheme({"greedy": 60, "heuristic": 25, "counter": 15}, 0.5, 0.2, 0.1, 200)


def scheme_of(marks, **keys):
    values = {"format": "panel", "bots": ["greedy", "heuristic"], "games": 100, "marks": marks}
    return tournament_from(values | keys, None, Overrides()).scheme


def test_points_rise_in_a_straight_line_between_the_two_shares():
    against = {"greedy": Won(80, 100), "heuristic": Won(35, 100), "counter": Won(5, 100)}
    mark = SCHEME.mark(against)
    assert mark.value == pytest.approx(60 + 12.5 + 0)
    # Wilson's interval for 35 of 100 is 0.2636 to 0.4475, and luck can't move the other two.
    assert (mark.low, mark.high) == pytest.approx((65.30, 80.62), abs=0.01)
    assert not SCHEME.is_settled(against)
    assert SCHEME.is_settled(against | {"heuristic": Won(140, 400)})


def test_the_table_has_defaults_and_forgives_plain_spellings():
    assert scheme_of({}) == Scheme({"greedy": 50, "heuristic": 50}, 0.5, 0.2, 0, 200)
    typed = {"Points": {"Greedy": "7.5"}, "full-at": "60%", "late": "0.25", "max_games": 101}
    assert scheme_of(typed) == Scheme({"greedy": 7.5}, 0.6, 0.2, 0.25, 51)


@pytest.mark.parametrize(
    ("marks", "keys", "words"),
    [
        ({}, {"format": "swiss"}, 'need format = "panel"'),
        ({"points": {"greedi": 1}}, {}, "Did you mean `greedy`"),
        ({"points": {"greedy": -1}}, {}, "must be a number from 0"),
        ({"points": {"greedy": 0}}, {}, "add up to more than 0"),
        ({"points": 100}, {}, "a number for each house bot"),
        ({"full_at": 50}, {}, "a share from 0 to 1"),
        ({"none_at": 0.5}, {}, "must be less than `full_at`"),
        ({"max_games": 99}, {}, "at least `games`"),
        ({}, {"late": 0.1}, r"belongs under \[marks\]"),
    ],
)
def test_a_wrong_table_is_refused(marks, keys, words):
    with pytest.raises(InputError, match=words):
        scheme_of(marks, **keys)


@pytest.mark.parametrize("share", [0.1, 0.2, 0.35, 0.5, 0.6])
def test_stopping_early_moves_the_average_mark_by_under_a_hundredth(share):
    found = simulated(SCHEMES["one house bot"], [share], games=100, entrants=2000)
    assert abs(found.bias) < 0.01
