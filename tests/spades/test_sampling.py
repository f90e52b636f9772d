"""Samples fit what the seat knows, and every deal that fits is as likely."""

import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena import IllegalMove, InputError, Rules, State
from arena.learn import Batch
from arena.spades.view import played_in
from tests.games import any_move, any_rules

pytestmark = [pytest.mark.quick, pytest.mark.smoke]


@settings(max_examples=30)
@given(any_rules, st.integers(0, 10**6))
def test_a_sample_gives_the_same_request_from_the_same_deck_and_can_be_played_out(rules, seed):
    dice = random.Random(seed)
    state = State.deal(rules, dice, dice.randrange(rules.players))
    while not state.is_over:
        request = state.request()
        if dice.random() < 0.3 or request["type"] == "blind":
            world = State.sample(request, rules, dice)
            assert world.request() == request
            assert list(map(len, world.hands)) == list(map(len, state.hands))
            if request["type"] == "play":
                played = played_in([*request["tricks"], request["trick"]], rules.players)
                assert is_possible(rules, request, list(map(list.__add__, world.hands, played)))
            if rules.bidding == "mirror" and not world.passers:
                for bid, hand in zip(world.bids, world.dealt, strict=True):
                    assert bid in (None, sum(card[1] == "S" for card in hand))
            while not world.is_over:
                world.apply(dice.choice(world.legal()))
        state.apply(any_move(request, dice))


def is_possible(rules, request, dealt):
    """Whether every card so far was legal with these hands. It knows nothing of voids."""
    plain = dict.fromkeys(["blind_nil", "blind_nil_pass", "nil_pass", "bidding", "min_team_bid"])
    state = State.from_hands(rules.replace(**plain), dealt, request["dealer"])
    try:
        for _ in dealt:
            state.apply(1)
        for trick in (*request["tricks"], request["trick"]):
            for card in trick["cards"]:
                state.apply(card)
    except IllegalMove:
        return False
    return True


def sharings(cards, sizes):
    if not sizes:
        yield ()
        return
    for hand in combinations(cards, sizes[0]):
        rest = [card for card in cards if card not in hand]
        yield from ((frozenset(hand), *others) for others in sharings(rest, sizes[1:]))


def ending(rules, seed, hidden):
    """A late position, and each way for its hidden cards to lie, by trying them all."""
    dice = random.Random(seed)
    state = State.deal(rules, dice)
    while sum(map(len, state.hands)) - len(state.hands[state.seat]) > hidden:
        state.apply(dice.choice(state.legal()))
    request, now, me = state.request(), state.hands, state.seat
    played = [set(dealt) - set(held) for dealt, held in zip(state.dealt, now, strict=True)]
    others = now[:me] + now[me + 1 :]
    every = [
        (*way[:me], frozenset(now[me]), *way[me:])
        for way in sharings([card for hand in others for card in hand], list(map(len, others)))
    ]
    fitting = {
        way
        for way in every
        if is_possible(rules, request, [a | b for a, b in zip(way, played, strict=True)])
    }
    return request, fitting, len(every)


def by_state(request, rules, size):
    dice = random.Random(1)
    return [State.sample(request, rules, dice).hands for _ in range(size)]


def by_batch(request, rules, size):
    return list(map(Batch.sample(request, rules, size, 1).hands, range(size)))


@pytest.mark.slow
@pytest.mark.parametrize("players", [3, 4])
def test_every_deal_that_fits_comes_up_equally_often_and_no_other(players):
    rules, narrowed = Rules(players=players), 0
    for seed in range(12):
        request, fitting, every = ending(rules, seed, hidden=7)
        narrowed += 1 < len(fitting) < every
        for sampler in (by_state, by_batch):
            hands = sampler(request, rules, 20 * len(fitting))
            seen = Counter(tuple(map(frozenset, each)) for each in hands)
            assert seen.keys() == fitting
            chi_squared, freedom = sum((n - 20) ** 2 / 20 for n in seen.values()), len(fitting) - 1
            assert chi_squared <= freedom + 5 * (2 * freedom) ** 0.5
    assert narrowed >= 3


def test_a_spade_led_unbroken_shows_a_hand_of_spades():
    clubs, diamonds, hearts, spades = ([r + s for r in "23456789TJQKA"] for s in "CDHS")
    state = State.from_hands("classic", [clubs, spades, hearts, diamonds])
    for move in (1, 1, 1, 1, "2S"):
        state.apply(move)
    # Dealing at random would find this once in ten million tries.
    worlds = [State.sample(state.request(), "classic", seed).hands for seed in range(20)]
    assert all(hands[1] == spades[1:] for hands in worlds)
    assert len({tuple(hands[0]) for hands in worlds}) == 20


def test_a_request_that_is_changed_in_place_is_read_again():
    request = State.deal("classic", 1).request()
    State.sample(request, "classic")
    request["scores"][0] = 70
    assert State.sample(request, "classic").scores == [70, 0]
    assert State.sample(request, "classic", 0, 0, bags=(3, 4)).bags == [3, 4]
    with pytest.raises(InputError, match="`dealer`"):
        State.sample(request, "classic", dealer=2)
    request["hand"].pop()
    with pytest.raises(InputError):
        State.sample(request, "classic")
