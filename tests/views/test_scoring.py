"""A hand's points and a game's end, in words."""

import pytest

from arena.spades.rules import Rules
from arena.views.rules import goal_text
from arena.views.scoring import reasons_text


@pytest.mark.parametrize(
    ("options", "bids", "taken", "blind", "bags", "words"),
    [
        ({}, (3, 4), (3, 4), (), 9, "made 7 (+70)"),
        ({}, (3, 4), (3, 3), (), 9, "fell short of 7 (-70)"),
        (
            {"failed_nil_tricks": "count"}, (1, 0), (4, 1), (), 7,
            "made 1 (+10), nil failed (-100), 4 bags (+4), penalty for 11 bags in all (-100)",
        ),
        ({"blind_nil": 200}, (0, 2), (0, 2), (0,), 0, "made 2 (+20), blind nil made (+200)"),
        ({"double_nil": 400}, (0, 0), (0, 1), (), 0, "nil made and nil failed (+0), 1 bag (+1)"),
        ({"ten_for_200": True}, (5, 5), (5, 5), (), 0, "made 10 (+200)"),
    ],
)  # fmt: skip
def test_each_part_of_a_hands_points_is_named(options, bids, taken, blind, bags, words):
    rules = Rules.preset("standard", **options)
    by_seat = [(first, 3, second, 3) for first, second in (bids, taken)]
    assert reasons_text(rules, 0, *by_seat, blind, bags) == words


def test_the_goal_names_each_way_that_a_game_ends():
    rules = Rules.preset("standard", target=300, mercy=-200, max_hands=5)
    words = "The game ends at 300 points, if a score falls to -200 or after 5 hands."
    assert goal_text(rules) == words
    assert goal_text(rules.replace(target=None, mercy=None)) == "The game ends after 5 hands."
