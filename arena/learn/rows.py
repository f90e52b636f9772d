"""The rules of a hand, for many rows at once. Arrays have the row as their last axis.

The rows keep in step: all are at the same kind of decision, and the same card of the same trick.
A row that has no such decision to make waits. This states the rules a second time, for speed, and
property tests hold it to `State`.
"""

import copy
from functools import cache
from typing import Any, Self

import numpy as np

from arena.learn import bits
from arena.learn.bits import BIT, Array
from arena.learn.encoding import DECK, encoding_for
from arena.spades.bidding import legal_bids, pass_size
from arena.spades.decisions import BID, BLIND, DRAW, PASS, PLAY, Kind
from arena.spades.deck import SPADES
from arena.spades.rules import Rules
from arena.spades.state import State
from arena.spades.view import played_in, voids_in

NO_BID = -1
# A row that waits makes this action, which is the bid of 0.
WAIT = DECK


class Rows:
    """A state, copied into `size` rows. Call `look` once any hidden cards have been dealt anew.

    Sets of cards are by copy, seat and row: a card that is held twice is in both copies. `options`
    has a bit for each legal move, counted from the first action of the `kind` that is due.
    """

    kind: Kind
    seat: Array
    options: Array
    best: Array
    winner: Array

    def __init__(self, state: State, size: int) -> None:
        self.rules, self.size, self.first = state.rules, size, state.copy()
        layout, players = state.rules.layout, state.rules.players
        self.deck, self.numbers = bits.deck_of(layout), np.arange(size)
        self._actions = encoding_for(self.rules).numbers

        tricks: list[Any] = [*state.tricks, {"leader": state.leader, "cards": state.trick}]
        voids = voids_in(tricks, players, not self.rules.break_spades)
        self.held, self.played = self._sets(state.hands), self._sets(played_in(tricks, players))
        self.voids = self._of([sum(1 << suit for suit in each) for each in voids], np.uint8)
        self.bids = self._of([NO_BID if bid is None else bid for bid in state.bids])
        self.blind = self._of([seat in state.blind for seat in range(players)], np.bool_)
        self.taken, self.leader = self._of(state.taken), self._of(state.leader)
        self.broken = self._of(state.spades_broken, np.bool_)
        self.tricks_left = layout.cards_each - len(state.tricks)
        self.table: list[Array] = []
        for seat, card in enumerate(state.trick, state.leader):
            self._put_on_table(self._of(layout.order[card]), self._of(seat % players))

        # The two-player draw. `stock` has the cards that are still to come, the top one first.
        self.discards = self._sets(state.discards)
        self.stock = self._of(
            [layout.order[c] for c in state.stock[2 * len(state.draws) :]], np.uint8
        )
        passers = players if PASS.is_asked(self.rules) else 0
        self.passed = self._sets(state.passed or [[]] * passers)
        self._passers = self._to_pass = np.empty((0, size), np.intp)

        # The turns that every row has before the passing.
        is_bidding = state.kind not in (PASS, PLAY)
        self._turns = [(state.kind, state.seat), *state.agenda] if is_bidding else []
        self.seat = self._of(state.seat)
        if state.kind is PASS:
            self._plan_passes()

    def _of(self, values: Any, kind: type = np.intp) -> Array:
        return np.repeat(np.array(values, kind)[..., None], self.size, -1)

    def _sets(self, hands: list[list[str]]) -> Array:
        return self._of(self.deck.words_of(hands), np.uint64)

    def copy(self) -> Self:
        other = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray | list):
                setattr(other, name, value.copy())
        return other

    def look(self) -> None:
        """Work out whose turn it is in each row, and what they may do."""
        if self._turns:
            self.kind, seat = self._turns[0]
            self.seat = np.full(self.size, seat)
        elif self._to_pass.any():
            self.kind = PASS
            self.seat = np.where(self._to_pass, self._passers, 2 * DECK).argmin(0)
        else:
            self.kind = PLAY
        self.at = self.seat * self.size + self.numbers
        self.hand = hand = self.held[0].reshape(-1).take(self.at)
        if self.kind is PLAY:
            cards = hand & (self._led_cards if self.table else self._leads())
            self.options = cards | hand * (cards == 0)
        elif self.kind is PASS:
            self.options = np.where(self.waiting, np.uint64(1 << WAIT), hand)
        elif self.kind is BID:
            self.options = np.where(self.waiting, np.uint64(1), self._bids_open(seat))
        else:
            self.options = np.where(self.waiting, np.uint64(0b01), np.uint64(0b11))

    @property
    def first_action(self) -> int:
        """The action that the lowest bit of `options` stands for."""
        return 0 if self.kind in (PLAY, PASS) else self._actions[next(iter(self.kind.codes))]

    @property
    def waiting(self) -> Array:
        """Whether each row has no decision at this step."""
        if self.kind is PASS:
            waits: Array = self._to_pass.sum(0) == 0
        elif self.kind is BID:
            waits = self.blind[self._turns[0][1]].copy()
        elif self.kind is BLIND:
            waits = self._bids_open(self._turns[0][1]) & np.uint64(1) == 0
        else:
            waits = np.zeros(self.size, np.bool_)
        return waits

    def _leads(self) -> Array:
        unbroken = ~self.broken if self.rules.break_spades else False
        barred: Array = self.deck.suit_words[SPADES] * unbroken
        return ~barred

    def _bids_open(self, seat: int) -> Array:
        spades = np.bitwise_count(self.held[:, seat] & self.deck.suit_words[SPADES]).sum(0)
        partners = self.bids[self.rules.layout.partner_of(seat)]
        words: Array = _bid_words(self.rules)[partners, spades]
        return words

    def apply(self, actions: Array) -> None:
        """Make a legal action in each row."""
        if self.kind is PLAY:
            self._play(actions)
        elif self.kind is PASS:
            self._pass(actions)
        else:
            self._choose(actions - self.first_action)
        self.look()

    def _choose(self, choices: Array) -> None:
        kind, seat = self._turns.pop(0)
        if kind is BID:
            self.bids[seat] = choices
        elif kind is DRAW:
            top, under = BIT.take(self.stock[:2])
            self.held[0, seat] |= np.where(choices, under, top)
            self.discards[0, seat] |= np.where(choices, top, under)
            self.stock = self.stock[2:]
        else:
            self.blind[seat] = choices
            self.bids[seat] = np.where(choices, 0, NO_BID)
        if not self._turns:
            self.seat = self.leader.copy()
            self._plan_passes()

    def _plan_passes(self) -> None:
        """Count the cards that each seat has still to pass. `_passers` ranks the seats by turn."""
        rules, layout = self.rules, self.rules.layout
        if not PASS.is_asked(rules):
            return
        self._passers, sizes = np.zeros((2, rules.players, self.size), np.intp)
        for turn in range(rules.players):
            seat = (self.first.dealer + 1 + turn) % rules.players
            size = np.where(self.blind[seat], pass_size(rules, True), pass_size(rules, False))
            begins = (self.bids[seat] == 0) & (size > 0) & (sizes[seat] == 0)
            for place, passer in enumerate((seat, layout.partner_of(seat))):
                sizes[passer] += size * begins
                self._passers[passer] += (2 * turn + place) * begins
        self._to_pass = sizes - np.bitwise_count(self.passed).sum(0, np.intp)

    def _pass(self, actions: Array) -> None:
        is_passing = actions != WAIT
        bit = BIT.take(actions)
        partner = (self.seat + self.rules.layout.teams) % self.rules.players
        bits.take(self.held, self.at, bit)
        bits.put(self.held, partner * self.size + self.numbers, bit)
        bits.put(self.passed, self.at, bit)
        self._to_pass.reshape(-1)[self.at] -= is_passing
        self.seat = self.leader.copy()

    def _play(self, cards: Array) -> None:
        at, bit, suits = self.at, BIT.take(cards), self.deck.suit.take(cards)
        if self.deck.copies == 1:  # the hand is known already, which saves looking it up
            self.held.reshape(-1)[at] = self.hand ^ bit
        else:
            bits.take(self.held, at, bit)
        bits.put(self.played, at, bit)

        is_spade = suits == SPADES
        if self.table:
            self.voids.reshape(-1)[at] |= (suits != self._led) * self._led_flag
        elif self.rules.break_spades:  # an early spade shows that it has nothing else
            self.voids.reshape(-1)[at] |= (is_spade & ~self.broken) * np.uint8(2**SPADES - 1)
        self.broken |= is_spade
        self._put_on_table(cards, self.seat)
        if len(self.table) < self.rules.players:
            self.seat = self.seat + 1
            self.seat *= self.seat != self.rules.players
        else:
            self.taken.reshape(-1)[self.winner * self.size + self.numbers] += 1
            self.leader, self.seat, self.table = self.winner, self.winner.copy(), []
            self.tricks_left -= 1

    def _put_on_table(self, cards: Array, seats: Array) -> None:
        if self.table:
            wins = self.deck.beats.take(self.best * DECK + cards)
            self.best = self.best + (cards - self.best) * wins
            self.winner = self.winner + (seats - self.winner) * wins
        else:
            self.best, self.winner, self._led = cards, seats.copy(), self.deck.suit.take(cards)
            self._led_flag = np.uint8(1) << self._led
            self._led_cards = self.deck.suit_words.take(self._led)
        self.table.append(cards)

    def points_of(self, team: int) -> Array:
        """Score the team's finished hand in each row."""
        rules, seats = self.rules, list(self.rules.layout.partners[team])
        bids, taken, blind = self.bids[seats], self.taken[seats], self.blind[seats]
        is_nil = bids == 0
        stakes = np.where(blind, rules.blind_nil or 0, rules.nil) * is_nil
        points = np.where(taken, -stakes, stakes).sum(0)
        nil_tricks, contract = (taken * is_nil).sum(0), bids.sum(0)
        if rules.double_nil is not None and len(seats) == 2:
            is_double = is_nil.all(0) & ~blind.any(0)
            points = np.where(is_double, rules.double_nil * (nil_tricks == 0), points)
        bags = nil_tricks * (rules.failed_nil_tricks == "bags")
        over = taken.sum(0) - bags - contract
        bags = bags + np.maximum(over, 0)
        stake = np.where(rules.ten_for_200 & (contract >= 10), 200, 10 * contract)
        points += np.where(over >= 0, stake, -stake) + bags
        if rules.bag_limit:
            points -= (bags + self.first.bags_before[team]) // rules.bag_limit * rules.bag_penalty
        result: Array = points
        return result


@cache
def _bid_words(rules: Rules) -> Array:
    """Return a bit for each legal bid, by the partner's bid and the number of spades held. The
    last row, at NO_BID, is for a partner who has yet to bid."""
    counts = range(rules.layout.cards_each + 1)
    return np.array(
        [
            [sum(1 << bid for bid in legal_bids(rules, [partners] * rules.players, 0, spades))
             for spades in counts]
            for partners in (*counts, None)
        ],
        np.uint64,
    )  # fmt: skip
