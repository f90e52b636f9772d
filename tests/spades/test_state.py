"""`State`, as a bot's author uses it."""

import copy
import json
import pickle
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena import ArenaError, IllegalMove, InputError, Rules, State
from tests.games import any_move, any_rules, asked, new_game

pytestmark = [pytest.mark.quick, pytest.mark.smoke]

SUITED = [[rank + suit for rank in "23456789TJQKA"] for suit in "CDHS"]


def whole(state):
    return pickle.dumps([repr(state), state.legal(), state.tricks, state.discards, state.points])


@settings(max_examples=40)
@given(any_rules, st.integers(0, 10**6))
def test_a_copy_and_a_pickle_go_their_own_way_and_a_request_stays_as_it_was(rules, seed):
    dice = random.Random(seed)
    state = State.deal(rules, dice, scores=[200 * team for team in range(rules.layout.teams)])
    sent = []
    while not state.is_over:
        request = state.request()
        sent.append((request, json.dumps(request)))
        if dice.random() < 0.1:
            before = pickle.loads(whole(state))
            for other in (state.copy(), copy.deepcopy(state), pickle.loads(pickle.dumps(state))):
                assert other.request() == request
                while not other.is_over:
                    other.apply(dice.choice(other.legal()))
            state.legal().clear()
            state.hands[state.seat].clear()
            assert pickle.loads(whole(state)) == before
        state.apply(any_move(request, dice))
    assert all(json.dumps(request) == text for request, text in sent)
    assert state.legal() == []
    assert state.scores == [200 * team + points for team, points in enumerate(state.points)]


@pytest.mark.parametrize("players", [2, 3, 4, 6, 8])
def test_a_request_is_the_referees_less_the_id_the_seed_and_the_clock(players):
    game, dice = new_game(players=players, blind_nil=200, blind_nil_behind=0), random.Random(1)
    while not game.state.is_over:
        sent = asked(game)
        for key in ("id", "seed", "time_ms", "bank_ms"):
            del sent[key]
        assert game.state.request() == sent
        game.state.apply(any_move(sent, dice))


@pytest.mark.parametrize(
    ("moves", "wrong", "reason"),
    [
        ([], 14, "14"),
        ([], True, "True"),
        ([], "2D", "2D"),
        ([], [3], r"\[3\]"),
        ([1] * 4, "AS", "hold"),
        ([1] * 4, 3, "3"),
        ([1] * 4, None, "None"),
        ([1] * 4, np.array([1, 2]), "array"),
    ],
)
def test_an_illegal_move_says_why_and_changes_nothing(moves, wrong, reason):
    state = State.from_hands("classic", SUITED)
    for move in moves:
        state.apply(move)
    before = whole(state)
    with pytest.raises(IllegalMove, match=f"Seat 1 can't .*{reason}"):
        state.apply(wrong)
    assert whole(state) == before


@pytest.mark.parametrize(("target", "places"), [(500, None), (100, [2, 1])])
def test_a_finished_hand_gives_scores_bags_and_places(target, places):
    rules = Rules.preset("standard", target=target)
    state = State.from_hands(rules, SUITED, dealer=3, scores=[30, 150], bags=[0, 8])
    for bid in (1, 0, 1, np.int64(10)):
        state.apply(bid)
    assert (state.winner, state.beats(["2C"])) == (None, ["2C"])
    state.apply("5C")
    assert (state.winner, state.beats(["2C", "6C", "AH", "2S"])) == (0, ["6C", "2S"])
    while not state.is_over:
        state.apply(state.legal()[0])
    # A nil, ten tricks and three bags, which reach the limit.
    assert (state.points, state.scores, state.bags) == ([-20, 103], [10, 253], [0, 1])
    assert state.places == places
    with pytest.raises(IllegalMove, match="over"):
        state.apply("2C")


def test_rules_are_taken_in_every_form():
    rules = Rules.preset("standard", players=3)
    for form in (rules, dict(rules), dict(rules.items()), {"preset": "standard", "players": 3}):
        assert State.deal(form, 1).rules == rules
    assert State.deal("standard", np.random.default_rng(1)).rules.bag_limit == 10
    assert (
        State.deal(rules, np.int64(1)).hands
        == State.deal(rules, 1).hands
        != State.deal(rules, 2).hands
    )


def test_two_players_start_from_their_hands_with_the_draw_made():
    state = State.from_hands({"players": 2}, SUITED[:2])
    assert (state.hands, state.request()["type"]) == (SUITED[:2], "bid")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Rules.preset("house"), '"standard" or "street"'),
        (lambda: Rules.preset("classic", tagret=5), "no option `tagret`"),
        (lambda: Rules.preset("classic", players=5), "2, 3, 4, 6 or 8"),
        (lambda: State.deal(4), "a preset's name"),
        (lambda: State.deal("classic", []), "`rng`"),
        (lambda: State.deal("classic", 1, dealer=4), "0 to 3"),
        (lambda: State.deal("classic", 1, scores=[0] * 4), "2 teams"),
        (lambda: State.deal("classic", 1, bags=[-1, 0]), "`bags`"),
        (lambda: State.from_hands("classic", SUITED[:3]), "4 hands"),
        (lambda: State.from_hands("classic", [*SUITED[:3], ["2S"]]), "Seat 3 has 1"),
        (lambda: State.from_hands("classic", [*SUITED[:3], SUITED[0]]), "so many of 2C"),
        (lambda: State.from_hands("classic", [["10S"]] * 4), '"TH"'),
        (lambda: State.sample("{}", "classic"), "the dict"),
        (lambda: State.sample({"type": "hand_end"}, "classic"), "`type`"),
        (lambda: State.sample({"type": "bid"}, "classic"), "no 'seat'"),
        (lambda: State.sample(State.deal("classic").request(), {"players": 3}), "4 players"),
    ],
)
def test_a_bad_argument_raises_our_error(call, message, capsys):
    with pytest.raises(InputError, match=message) as caught:
        call()
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), ArenaError)
    assert capsys.readouterr() == ("", "")
