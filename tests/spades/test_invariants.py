"""Properties of every table size and option."""

import json
import pickle
import random
import re
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.check.casual import casual_move
from arena.records.messages import HandMessages, game_start, plain
from arena.spades.dealing import Deal, Deals
from arena.spades.decisions import KINDS, MOVE_CODES, MOVES
from arena.spades.deck import CARDS, CODES
from arena.spades.errors import IllegalMove
from arena.spades.game import Game
from protocol.limits import MAX_SEED
from tests.games import any_move, any_rules, asked
from tests.support import ROOT

pytestmark = [pytest.mark.quick, pytest.mark.smoke]


def cards_in(message):
    return Counter(re.findall(r'"([2-9TJQKABLD][CDHS])"', json.dumps(message)))


def new_game(rules, seed, first=None):
    return Game(rules, Deals(str(seed), "x", 0, first))


def random_play(game, seed):
    """Yields each state and its request, and then moves at random."""
    dice = random.Random(seed)
    while not game.ending:
        state, messages = game.state, HandMessages(game)
        while not state.is_over:
            yield state, (request := plain(messages.request()))
            state.apply(any_move(request, dice))
        assert cards_in(plain(messages.hand_end())) == Counter(state.plays)
        game.finish_hand()


@given(any_rules, st.integers())
def test_cards_are_conserved_legal_is_never_empty_and_every_game_ends(rules, seed):
    game, hands = new_game(rules, seed), {}
    deck = Counter(CARDS[code] for code in rules.layout.deck)
    for state, request in random_play(game, seed):
        hands[state.hand_number], legal = state, request["legal"]
        assert legal and len(set(legal)) == len(legal) and state.kind.default(request) in legal
        assert casual_move(request) in legal and 0 <= request["seed"] <= MAX_SEED
        undrawn = state.stock[2 * len(state.draws) :]
        piles = [*state.hands, *state.discards, state.plays, undrawn]
        assert Counter(card for pile in piles for card in pile) == deck
        if request["type"] == "play":
            for cards in (request["hand"], legal):
                assert cards == sorted(cards, key=rules.deck.index)
            assert set(legal) <= set(request["hand"])
    totals = [0] * rules.layout.teams
    for state in hands.values():
        totals = [old + new for old, new in zip(totals, state.points, strict=True)]
        assert (sum(state.taken), state.scores) == (rules.layout.cards_each, totals)
        assert all(0 <= bags < (rules.bag_limit or 99) for bags in state.bags)
        assert state.places == (game.ending.places if state is game.state else None)
    assert len(hands) <= rules.max_hands and game.ending.places[totals.index(max(totals))] == 1


@given(any_rules, st.integers())
def test_no_message_tells_a_seat_a_card_that_it_may_not_know(rules, seed):
    assert cards_in(plain(game_start(rules, 0))) == Counter(rules.deck)
    for state, request in random_play(new_game(rules, seed), seed):
        seat = state.seat
        known = {*state.plays, *state.dealt[seat]}
        known |= {*state.passed[rules.layout.partner_of(seat)]} if state.passed else set()
        if state.stock:  # it has seen both cards of each of its turns, and the top one of this
            first = 2 * (seat == state.dealer)
            seen = state.stock[: 2 * len(state.draws) + 1]
            known = {*state.plays, *seen[first::4], *seen[first + 1 :: 4]}
        assert set(cards_in(request)) <= (set() if request["type"] == "blind" else known)


@settings(max_examples=25)
@given(any_rules, st.integers())
def test_moving_the_hidden_cards_changes_nothing_that_a_seat_is_told(rules, seed):
    """With two decks, a card's name alone can't show whose it is. So at each decision of a hand,
    the same moves are made again with what that seat has not seen dealt otherwise."""
    game, dice, moves = new_game(rules, seed), random.Random(seed), []
    state, messages, compared = game.state, HandMessages(game), Counter()
    while not state.is_over:
        request = plain(messages.request())
        twin = new_game(rules, seed, Deal(state.dealer, redealt(state, dice)))
        for move in moves:
            twin.apply(move)
        assert asked(twin) == request
        compared[request["type"]] += twin.state.hands != state.hands
        moves.append(any_move(request, dice))
        state.apply(moves[-1])
    assert compared["play"] > rules.layout.cards_each


def redealt(state, dice):
    """Unseen cards change places within their suits, which keeps every earlier move legal."""
    cards = state.stock[:] or [card for hand in state.dealt for card in hand]
    if state.stock:
        seen = {*state.plays, *state.dealt[state.seat], *state.discards[state.seat]}
        seen |= set(state.stock[2 * len(state.draws) :][:1])
        hidden = [place for place, card in enumerate(cards) if card not in seen]
    else:
        each, hidden = state.rules.layout.cards_each, []
        for seat, hand in enumerate(state.hands):
            moved = {card for cards in state.passed for card in cards}
            for place in range(seat * each, (seat + 1) * each):
                if (
                    cards[place] in hand
                    and cards[place] not in moved
                    and (seat != state.seat or state.kind.tag == "blind")
                ):
                    hand.remove(cards[place])
                    hidden.append(place)
    for suit in "CDHS":
        places = [place for place in hidden if cards[place][1] == suit]
        shuffled = dice.sample([cards[place] for place in places], len(places))
        for place, card in zip(places, shuffled, strict=True):
            cards[place] = card
    return bytes(CODES[card] for card in cards)


@settings(max_examples=25)
@given(any_rules, st.integers())
def test_copies_are_independent_and_a_wrong_move_changes_nothing(rules, seed):
    dice = random.Random(seed)
    for state, request in random_play(new_game(rules.replace(max_hands=1), seed), seed):
        before, own = pickle.dumps(state), state.request()
        assert own == {k: v for k, v in request.items() if k not in WIRE_ONLY}
        for wrong in (True, None, [], "10H", dice.choice([*MOVE_CODES.keys() - state.legal()])):
            with pytest.raises(IllegalMove, match=f"Seat {state.seat} can't"):
                state.apply(wrong)
        state.legal().clear(), state.hands[state.seat].clear()
        twins = [state.copy(), pickle.loads(before)]
        while not twins[0].is_over:
            assert twins[0].legal() == twins[1].legal()
            move = dice.choice(twins[0].legal())
            twins[0].apply(move), twins[1].apply(move)
        assert twins[0].points == twins[1].points
        assert (pickle.dumps(state), state.request()) == (before, own)


WIRE_ONLY = ("id", "seed", "time_ms", "bank_ms")


def test_no_two_moves_share_a_code():
    assert len(MOVES) == len(MOVE_CODES) == len({m for kind in KINDS.values() for m in kind.codes})


def test_the_rules_need_nothing_but_the_standard_library():
    code = "import sys, arena.spades.game; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-ES", "-c", code], cwd=ROOT, capture_output=True)
    loaded = done.stdout.decode().split()
    others = {name for name in loaded if name.partition(".")[0] not in sys.stdlib_module_names}
    assert {name for name in others if not name.startswith("arena.spades")} == {"arena", "__main__"}
