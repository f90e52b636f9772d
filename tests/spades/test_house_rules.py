"""The house rules: examples worked out from their wording, and every allowed combination."""

import json
import random
import re
from collections import Counter
from contextlib import suppress
from itertools import chain, product

import pytest

from arena import IllegalMove, InputError, Rules, State
from arena.records.record import GameRecord
from arena.records.replay import Replay
from arena.records.terms import Clock, Terms
from arena.referee.table import UNSCHEDULED
from arena.spades.decisions import MOVE_CODES
from arena.spades.errors import Clash
from arena.spades.game import Game
from arena.spades.layout import LAYOUTS
from arena.spades.scoring import score_team

pytestmark = [pytest.mark.quick, pytest.mark.smoke]

HANDS = [
    "AS KS QS JS AH KH QH JH AD KD QD AC KC",
    "TS 9S 8S 7S 6S TH 9H 8H JD TD 9D QC JC",
    "5S 4S 3S 2S 7H 6H 5H 8D 7D 6D TC 9C 8C",
    "4H 3H 2H 5D 4D 3D 2D 7C 6C 5C 4C 3C 2C",
]


def after(*moves, **options):
    """Seat 0 bids first."""
    state = State.from_hands(Rules.preset("standard", **options), HANDS, dealer=3)
    for move in moves:
        state.apply(move)
    return state


@pytest.mark.parametrize(
    ("options", "gone", "top_spades"),
    [
        ({"jokers": True}, "2C 2D", "KS AS LS BS"),
        ({"deuces": "spades"}, "", "QS KS AS 2S"),
        ({"deuces": "both"}, "2D", "KS AS 2S DS"),
        ({"jokers": True, "deuces": "spades"}, "2C 2D", "AS 2S LS BS"),
        ({"jokers": True, "deuces": "both"}, "2C 2D 2H", "2S DS LS BS"),
    ],
)
def test_the_deck_and_who_takes_a_trick_of_its_top_spades(options, gone, top_spades):
    rules, top = Rules.preset(break_spades=False, **options), top_spades.split()
    assert (len(rules.deck), rules.deck[-4:]) == (52, top)
    assert sorted(set(Rules().deck) - set(rules.deck)) == gone.split()
    for order, winner in (([0, 1, 2, 3], 3), ([2, 3, 0, 1], 1), ([3, 2, 1, 0], 0)):
        hands = [[top[n], *rules.deck[seat:48:4]] for seat, n in enumerate(order)]
        state = State.from_hands(rules, hands, dealer=3)
        for move in (3, 3, 3, 3, *(top[n] for n in order)):
            state.apply(move)
        assert state.tricks[0]["winner"] == winner


def test_a_promoted_two_of_diamonds_follows_as_a_spade():
    hands = [hand.replace("2D", "DS") for hand in HANDS]
    state = State.from_hands(Rules(deuces="both"), hands, dealer=3)
    for move in (3, 3, 3, 3, "AD", "9D", "6D"):
        state.apply(move)
    assert state.legal() == ["3D", "4D", "5D"]


@pytest.mark.parametrize(
    ("options", "before", "legal"),
    [
        ({"bidding": "mirror"}, [], [4]),
        ({"bidding": "mirror"}, [4, 5, 4], [0]),
        ({"bidding": "whiz"}, [4], [0, 5]),
        ({"bidding": "whiz"}, [4, 0, 0], [0]),
        ({"bidding": "suicide"}, [], [0, *range(4, 14)]),
        ({"bidding": "suicide"}, [6, 0], [0]),
        ({"bidding": "suicide"}, [6, 0, 0], [*range(4, 14)]),
        ({"min_team_bid": 4}, [], [*range(14)]),
        ({"min_team_bid": 4}, [1, 0], [*range(3, 14)]),
        ({"min_team_bid": 4}, [1, 0, 3], [*range(4, 14)]),
        ({"min_team_bid": 4}, [4, 0], [*range(14)]),
    ],
)
def test_the_bids_that_are_allowed(options, before, legal):
    assert after(*before, **options).legal() == legal


def test_a_blind_nil_is_offered_only_where_a_nil_is_allowed():
    options = {"min_team_bid": 4, "blind_nil": 200, "blind_nil_behind": 0}
    assert after("look", 4, "look", 1, **options).legal() == ["look", "blind_nil"]
    assert after("look", 3, "look", 1, **options).legal() == [*range(1, 14)]


@pytest.mark.parametrize(
    ("bids", "taken", "points"),
    [((5, 5), (5, 5), 200), ((6, 5), (7, 6), 202), ((5, 5), (5, 4), -200), ((5, 4), (6, 4), 91),
     ((10, 0), (10, 0), 300)],
)  # fmt: skip
def test_ten_for_200(bids, taken, points):
    assert score_team(Rules.preset("street"), (0, 1), bids, taken, [], 0).points == points


def test_a_nil_passes_first_and_only_its_partner_sees_the_cards():
    state = after(7, 3, 0, 1, "5S", "4S", nil_pass=2)
    asked = state.request()
    assert (asked["type"], asked["seat"], len(asked["hand"])) == ("pass", 0, 15)
    assert (asked["count"], asked["passed"], asked["received"]) == (2, [], ["5S", "4S"])
    with pytest.raises(IllegalMove):
        state.apply("3S")
    for move in ("4S", "QD", "AC"):
        state.apply(move)
    asked = state.request()
    assert (asked["passers"], asked["passed"], asked["received"]) == ([2, 0], [], [])
    assert {"4S", "QD"} < set(state.hands[2]) and "5S" in state.hands[0]


def test_two_nils_in_a_team_pass_once_and_a_blind_nil_has_its_own_number():
    assert after(0, 3, 0, 0, nil_pass=1).passers == [(0, 1), (2, 1), (3, 1), (1, 1)]
    options = {"blind_nil": 200, "blind_nil_behind": 0, "blind_nil_pass": 2}
    state = after("look", 0, "blind_nil", "look", 4, "look", 4, **options)
    assert state.passers == [(1, 2), (3, 2)]


def test_a_spade_may_be_led_at_once_if_they_need_not_be_broken():
    assert "AS" in after(3, 3, 3, 3, break_spades=False).legal()
    assert "AS" not in after(3, 3, 3, 3).legal()


@pytest.mark.parametrize(
    "options",
    [
        {"bidding": "mirror", "min_team_bid": 4},
        {"bidding": "whiz", "min_team_bid": 4},
        {"bidding": "mirror", "blind_nil": 200},
        {"bidding": "suicide", "players": 3},
        {"nil_pass": 2, "players": 2},
        {"jokers": True, "players": 6},
        {"deuces": "both", "players": 8},
        {"allow_nil": False, "blind_nil": 200},
        {"blind_nil_pass": 2, "blind_nil": False},
    ],
)
def test_options_that_clash_are_both_named(options):
    with pytest.raises(InputError) as refusal:
        Rules.preset(**options)
    assert all(f"`{key} = " in str(refusal.value) for key in options)


def every_combination():
    choices = {
        "players": LAYOUTS, "jokers": (False, True), "deuces": (None, "spades", "both"),
        "bidding": ("free", "mirror", "whiz", "suicide"), "min_team_bid": (None, 4),
        "ten_for_200": (False, True), "nil_pass": (None, 2), "blind_nil": (None, 200),
        "blind_nil_pass": (None, 3), "break_spades": (True, False),
    }  # fmt: skip
    for values in product(*choices.values()):
        with suppress(Clash):
            yield Rules(max_hands=1, blind_nil_behind=0, **dict(zip(choices, values, strict=True)))


@pytest.mark.slow
def test_every_allowed_combination_keeps_its_cards_and_its_secrets_and_replays_alike():
    dice, combinations = random.Random(0), list(every_combination())
    assert len(combinations) > 1000
    for number, rules in enumerate(combinations):
        terms = Terms(rules, Clock(), str(number))
        game, moves = Game(rules, terms.deals_of(UNSCHEDULED)), []
        state, deck = game.state, Counter(rules.deck * (1 + (rules.players > 4)))
        while not state.is_over:
            if dice.random() < (0.4 if state.is_passing else 0.04):
                undrawn = state.stock[2 * len(state.draws) :]
                assert Counter(chain(*state.hands, *state.discards, state.plays, undrawn)) == deck
                seat, request = state.seat, state.request()
                known = {*state.plays, *state.hand_of(seat), *undrawn[: "card" in request]}
                known |= {*chain(*state.discards[seat : seat + 1], *state.passed[seat : seat + 1])}
                shown = set(re.findall(r'"(\w[CDHS])"', json.dumps(request)))
                assert shown <= (known if "hand" in request else set())
                if dice.random() < 0.2:
                    assert State.sample(request, rules, dice).request() == request
            moves.append(dice.choice(state.moves[: 4 if state.kind.tag == "bid" else None]))
            game.apply(moves[-1])
        codes = bytes(MOVE_CODES[move] for move in moves)
        replay = Replay(terms, GameRecord(1, UNSCHEDULED, codes, 1, *game.ending, False, [], []))
        assert [hand.tricks for hand in replay.hands()] == [state.tricks]
        assert replay.game.ending == game.ending


def test_with_nil_off_nobody_can_bid_0_but_a_stake_of_0_keeps_the_bid():
    assert State.deal(Rules.preset("standard", nil=False)).legal() == [*range(1, 14)]
    assert State.deal(Rules.preset("standard", nil=0)).legal() == [*range(14)]
    assert Rules.preset("standard", nil=False).replace(nil=50).allow_nil


def test_a_nil_may_pass_four_cards():
    state = after(0, 3, 3, 3, nil_pass=4)
    for _ in range(8):
        assert state.is_passing
        state.apply(state.legal()[0])
    assert not state.is_passing and list(map(len, state.hands)) == [13] * 4


@pytest.mark.parametrize("options", [{"jokers": True}, {"jokers": True, "deuces": "both"}])
def test_three_players_get_17_cards_each_from_a_house_deck(options):
    rules = Rules.preset(players=3, **options)
    cards = [card for hand in State.deal(rules).hands for card in hand]
    assert len(set(cards)) == 51 and set(rules.deck[-2:]) <= set(cards)
