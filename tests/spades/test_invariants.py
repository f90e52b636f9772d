"""Properties of every table size and option."""

import random
import re
from collections import Counter

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.spades.dealing import Deal, Deals
from arena.spades.deck import CARDS
from arena.spades.game import Game
from protocol.limits import MAX_SEED
from protocol.messages import Bid, Blind, Draw, Play
from tests.games import any_move, any_rules


def in_order(cards):
    return sorted(cards, key=lambda card: ("CDHS".index(card[1]), "23456789TJQKA".index(card[0])))


def cards_in(message):
    return Counter(re.findall(r'"([2-9TJQKA][CDHS])"', msgspec.json.encode(message).decode()))


@given(any_rules, st.integers())
def test_cards_are_conserved_legal_is_never_empty_and_every_game_ends(rules, seed):
    game, dice = Game(rules, Deals(str(seed), "x", 0)), random.Random(seed)
    deck = Counter(CARDS[code] for code in game.layout.deck)
    totals = [0] * game.layout.teams
    while not game.ending:
        hand, request = game.hand, game.decision()
        assert request.legal and len(set(request.legal)) == len(request.legal)
        assert 0 <= request.seed <= MAX_SEED
        if isinstance(request, Play):
            assert (request.hand, request.legal) == (
                in_order(request.hand),
                in_order(request.legal),
            )
            assert set(request.legal) <= set(request.hand)
            discards = hand.drawing.discards if hand.drawing else []
            assert Counter(c for pile in [*hand.held, *discards, hand.plays] for c in pile) == deck
        if notices := game.apply(any_move(request, dice)):
            assert sum(notices[0].taken) == game.layout.cards_each
            totals = [a + b for a, b in zip(totals, notices[0].points, strict=True)]
            assert notices[0].scores == totals
            assert all(0 <= bags < (rules.bag_limit or 99) for bags in notices[0].bags)
        assert game.finished_hands <= rules.max_hands
    assert game.ending.places[totals.index(max(totals))] == 1


@given(any_rules, st.integers())
def test_no_message_tells_a_seat_a_card_that_it_may_not_know(rules, seed):
    game, dice = Game(rules, Deals(str(seed), "x", 0)), random.Random(seed)
    assert not cards_in(game.opening(0))
    played, drawn = set(), {0: set(), 1: set()}
    while not game.ending:
        hand, request = game.hand, game.decision()
        if isinstance(request, Draw):
            turn = 2 * len(hand.drawing.choices)
            known = drawn[request.seat] | {hand.drawing.stock[turn]}
            drawn[request.seat] = known | {hand.drawing.stock[turn + 1]}
        elif isinstance(request, Blind):
            known = set()
        else:
            known = played | (drawn[request.seat] if hand.drawing else set(hand.deal[request.seat]))
        assert set(cards_in(request)) <= known

        move = any_move(request, dice)
        played |= {move}
        for notice in game.apply(move):
            assert set(cards_in(notice)) <= played
        if game.hand is not hand:
            played, drawn = set(), {0: set(), 1: set()}


@settings(max_examples=40)
@given(any_rules.filter(lambda rules: rules.players > 2), st.integers())
def test_moving_the_hidden_cards_changes_nothing_that_a_seat_is_told(rules, seed):
    """With two decks, a card's name alone can't show whose it is. This covers seeds too."""
    game = Game(rules, Deals(str(seed), "x", 0))
    deal, each = Deals(str(seed), "x", 0).deal(game.layout, 1), game.layout.cards_each
    hidden = list(deal.cards[each:])
    random.Random(seed).shuffle(hidden)
    other = Game(rules, Deals(str(seed), "x", 0, Deal(0, deal.cards[:each] + bytes(hidden))))
    while isinstance(request := game.decision(), Bid | Blind):
        if request.seat == 0 or isinstance(request, Blind):
            assert request == other.decision()
        game.apply(request.legal[0])
        other.apply(request.legal[0])
