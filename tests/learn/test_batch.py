"""`Batch` states the rules a second time, so it is held to `State`."""

import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena import IllegalMove, InputError, Rules, State
from arena.learn import Batch, actions, encode, fields, mask
from arena.spades.dealing import Deal
from arena.spades.deck import CARDS, CODES
from tests.games import any_move, any_rules

ROWS = 4


def play_both(batch, states, dice):
    rules, moves = batch.rules, actions(batch.rules)
    while not batch.done.all():
        assert not batch.done.any() and not batch.points.any()
        seen, legal, chosen = batch.observe(), batch.legal, batch.random_actions()
        assert legal[range(ROWS), chosen].all()
        for row, state in enumerate(states):
            if batch.waiting[row]:
                assert legal[row].sum() == 1
                continue
            request = state.request()
            assert batch.seat[row] == state.seat
            assert legal[row].tolist() == mask(request, rules).tolist()
            assert seen[row].tolist() == encode(request, rules).tolist()
            if request["type"] == "bid":
                chosen[row] = moves.index(any_move(request, dice))
            state.apply(moves[chosen[row]])
        batch.step(chosen)
    assert batch.points.tolist() == [state.points for state in states]
    assert batch.taken.tolist() == [state.taken for state in states]
    assert not batch.legal.any()


def state_of(batch, row, start):
    rules = batch.rules
    if not rules.layout.drawn:
        return State.from_hands(rules, batch.hands(row), **start)
    stock = bytes(CODES[rules.deck[place]] for place in batch._rows.stock[:, row])
    return State(rules, Deal(start["dealer"], stock), 1, start["scores"], start["bags"])


@settings(max_examples=120)
@given(any_rules, st.integers(0, 10**6))
def test_fresh_hands_agree_with_state_at_every_step(rules, seed):
    dice, teams = random.Random(seed), range(rules.layout.teams)
    start = {
        "dealer": dice.randrange(rules.players),
        "scores": [dice.randrange(-99, 200) for _ in teams],
        "bags": [dice.randrange(rules.bag_limit or 10) for _ in teams],
    }
    batch = Batch(rules, ROWS, seed, **start)
    play_both(batch, [state_of(batch, row, start) for row in range(ROWS)], dice)


@settings(max_examples=120)
@given(any_rules, st.integers(0, 10**6))
def test_a_batch_goes_on_from_any_position(rules, seed):
    dice = random.Random(seed)
    state = State.deal(rules, dice)
    # Half of them stop early, in the draw, the bids or the passing.
    moves = rules.players * (rules.layout.cards_each + 1) if dice.random() < 0.5 else 12
    for _ in range(dice.randrange(moves)):
        state.apply(any_move(state.request(), dice))
    sampled = Batch.sample(state.request(), rules, ROWS, seed)
    assert (sampled.observe() == encode(state.request(), rules)).all()
    for row in range(ROWS):
        assert list(map(len, sampled.hands(row))) == list(map(len, state.hands))
        held = Counter(card for hand in sampled.hands(row) for card in hand) + Counter(state.plays)
        assert held <= Counter(CARDS[code] for code in rules.layout.deck)
    while not sampled.done.all():
        sampled.step(sampled.random_actions())
    assert (sampled.taken.sum(1) == rules.layout.cards_each).all()
    batch = Batch.from_state(state, ROWS, seed)
    spare = batch.copy()
    for each in (batch, spare):
        play_both(each, [state.copy() for _ in range(ROWS)], dice)


def test_a_seed_repeats_and_deals_and_random_actions_are_even():
    batch = Batch("classic", 20_000, 1)
    seen = batch.observe()
    assert (seen == Batch("classic", 20_000, 1).observe()).all()
    batch.copy().random_actions()
    assert (batch.random_actions() == Batch("classic", 20_000, 1).random_actions()).all()
    assert np.abs(seen[:, fields("classic")["hand"]].mean(0) - 0.25).max() < 0.015
    for _ in range(6):
        legal, chosen = batch.legal, batch.random_actions()
        expected = (legal / legal.sum(1, keepdims=True)).sum(0)
        counts = np.bincount(chosen, minlength=legal.shape[1])
        assert (np.abs(counts - expected) <= 5 * np.sqrt(expected)).all()
        batch.step(chosen)


def test_one_illegal_action_changes_no_row():
    batch = Batch("classic", ROWS, 1)
    for _ in range(6):
        before, chosen = batch.observe(), batch.random_actions()
        wrong = chosen.copy()
        wrong[2] = batch.legal[2].argmin()
        with pytest.raises(IllegalMove, match="In row 2"):
            batch.step(wrong)
        assert (batch.observe() == before).all()
        batch.step(chosen)


def test_the_observation_is_laid_out_as_trained_policies_expect():
    sizes = {name: part.stop - part.start for name, part in fields("classic").items()}
    assert list(sizes.items()) == [
        ("hand", 52), ("winners", 52), ("trick", 156), ("played", 208), ("voids", 16), ("kind", 2),
        ("has_bid", 4), ("bid", 4), ("nil", 4), ("blind", 4), ("taken", 4), ("leader", 4),
        ("winning", 4), ("spades_broken", 1), ("scores", 2), ("bags", 2), ("hands_left", 1),
    ]  # fmt: skip
    moves = actions(Rules(players=2, blind_nil=200))
    assert moves[:2] + moves[51:54] == ("2C", "3C", "AS", 0, 1)
    assert moves[65:] == (13, "look", "blind_nil", "keep", "discard")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Batch("classic", 0), "`size`"),
        (lambda: Batch("classic", 10**9), "`size`"),
        (lambda: Batch("classic", 2, -1), "`seed`"),
        (lambda: Batch("classic", 2).step([55]), "2 whole numbers"),
        (lambda: Batch("classic", 2).step([55.0, 55.0]), "2 whole numbers"),
        (lambda: Batch("classic", 2).step([55, -1]), "0 to 65"),
        (lambda: Batch("classic", 2).step([55, [1]]), "2 whole numbers"),
        (lambda: Batch.from_state({}, 2), "a State"),
        (lambda: encode({}, "classic"), "not a request"),
        (lambda: encode(State.deal("classic").request(), {"players": 3}), "3-player"),
        (lambda: mask(None, "classic"), "not a request"),
    ],
)
def test_a_bad_argument_raises_our_error(call, message):
    with pytest.raises(InputError, match=message):
        call()
