"""Many hands at once, in numpy. A set of cards is a 64-bit word, with a bit for each code.

The rows keep in step: all are at the same kind of decision, and the same card of the same trick.
This states the rules a second time, for speed, and property tests hold it to `State`.
"""

import copy
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.learn import bits
from arena.learn.dealing import sampled_hands, shuffled_hands
from arena.learn.encoding import DECK, encoding_for
from arena.spades.decisions import BID, BLIND, PLAY, Request
from arena.spades.deck import CODES, PLAIN_CARDS, SPADES, SUITS
from arena.spades.errors import IllegalMove, InputError, WrongValue
from arena.spades.positions import whole
from arena.spades.rules import Rules, RulesLike
from arena.spades.sampling import sampler_for
from arena.spades.state import State
from arena.spades.view import played_in, voids_in

# An observation takes about 2 kB a row.
MAX_SIZE = 2**20
_NO_BID = -1

Array = NDArray[Any]


class Batch:
    """`size` fresh hands. `seat` gives each row's seat to move."""

    _best: Array
    _winner: Array

    def __init__(
        self, rules: RulesLike, size: int, seed: Any = None, *, dealer: int = 0,
        scores: Iterable[int] | None = None, bags: Iterable[int] | None = None,
    ) -> None:  # fmt: skip
        self._start(State.deal(rules, 0, dealer, scores, bags), size, seed)
        self._held = shuffled_hands(self.rules.layout, self.size, self._generator)
        self._find_legal()

    @classmethod
    def sample(cls, request: Request, rules: RulesLike, size: int, seed: Any = None) -> Self:
        """The request's position in every row, each with the hidden cards dealt anew."""
        batch, sampler = cls.__new__(cls), sampler_for(request, rules)
        batch._start(sampler.example, size, seed)
        sampled_hands(sampler.split, batch._held, batch._generator)
        batch._find_legal()
        return batch

    @classmethod
    def from_state(cls, state: State, size: int, seed: Any = None) -> Self:
        """The same position in every row."""
        if not isinstance(state, State):
            raise WrongValue("state", state, "a State")
        (batch := cls.__new__(cls))._start(state, size, seed)
        batch._find_legal()
        return batch

    def _start(self, state: State, size: int, seed: Any) -> None:
        self.rules: Rules = state.rules
        if self.rules.layout.drawn:
            raise InputError("Batch does not play the two-player draw. Use State, or `env`.")
        if unknown := [key for key in self.rules.house_rules if key != "ten_for_200"]:
            raise InputError(
                f"Batch does not play the house rule `{unknown[0]}`. Use State, or `env`."
            )
        self.size = size = whole("size", size, 1, MAX_SIZE)
        try:
            self._generator = np.random.default_rng(seed)
        except (TypeError, ValueError):
            raise WrongValue("seed", seed, "a whole number from 0, or a numpy Generator") from None
        self._encoding, self._first = encoding_for(self.rules), state.copy()
        players, self._rows = self.rules.players, np.arange(size)

        def rows_of(values: Any, kind: type = np.intp) -> Array:
            return np.repeat(np.array(values, kind)[..., None], size, -1)

        tricks: list[Any] = [*state.tricks, {"leader": state.leader, "cards": state.trick}]
        played = played_in(tricks, players)
        decks = -(-len(self.rules.layout.deck) // DECK)
        voids = [sum(1 << suit for suit in each) for each in voids_in(tricks, players)]
        # By seat and row. The first two are by copy too: a card held twice is in both.
        self._held = rows_of(bits.words_of(state.held, decks), np.uint64)
        self._played = rows_of(bits.words_of(played, decks), np.uint64)
        self._voids = rows_of(voids, np.uint8)
        self._bids = rows_of([_NO_BID if bid is None else bid for bid in state.bids])
        self._blind = rows_of([seat in state.blind for seat in range(players)], np.bool_)
        self._taken = rows_of(state.taken)
        self._leader, self._broken = rows_of(state.leader), rows_of(state.spades_broken, np.bool_)
        self._turns = [] if state.kind is PLAY else [(state.kind, state.seat), *state.agenda]
        self._tricks_left = self.rules.layout.cards_each - len(state.tricks)
        self._table: list[Array] = []
        for seat, card in enumerate(state.trick, state.leader):
            self._put_on_table(rows_of(CODES[card]), rows_of(seat % players))
        self.seat: Array = rows_of(state.seat)

    def copy(self) -> Self:
        """An independent batch. It has dice of its own, so the two roll differently."""
        other = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray | list):
                setattr(other, name, value.copy())
        [other._generator] = self._generator.spawn(1)
        return other

    @property
    def done(self) -> NDArray[np.bool_]:
        """For each row. They all end at the same step."""
        return np.full(self.size, not self._tricks_left)

    @property
    def legal(self) -> NDArray[np.bool_]:
        """A row of flags for each hand, one for each of `arena.learn.actions`."""
        flags = np.zeros((self.size, len(self._encoding.actions)), np.bool_)
        if not self._turns:
            flags[:, :DECK] = bits.unpacked(self._cards)
        elif self._turns[0][0] is BLIND:
            flags[:, [self._encoding.numbers[move] for move in BLIND.codes]] = True
        else:
            flags[:, DECK] = True
            has_looked = ~self._blind[self._turns[0][1], :, None]
            flags[:, DECK + 1 : DECK + 1 + self.rules.layout.cards_each] = has_looked
        return flags

    @property
    def taken(self) -> Array:
        """Tricks so far, by row and seat."""
        return self._taken.T.copy()

    def hands(self, row: int) -> list[list[str]]:
        """The cards that each seat holds now, in one row."""
        counts = bits.unpacked(self._held[..., whole("row", row, 0, self.size - 1)]).sum(0, int)
        return [[PLAIN_CARDS[code] for code in np.repeat(range(DECK), each)] for each in counts]

    def random_actions(self) -> Array:
        """A legal action for each row, all equally likely. It is far quicker than by `legal`."""
        dice = self._generator.random(self.size, np.float32)
        if not self._turns:
            return bits.any_bit(self._cards, dice)
        kind, seat = self._turns[0]
        first = self._encoding.numbers[next(iter(kind.codes))]
        count = len(kind.codes) if kind is BLIND else self.rules.layout.cards_each + 1
        return np.where(self._blind[seat], first, first + (dice * count).astype(np.intp))

    def step(self, actions: ArrayLike) -> None:
        """Make an action in each row, or raise `IllegalMove` and change nothing."""
        if not self._tricks_left:
            raise IllegalMove("The hands are over.")
        try:
            chosen = np.asarray(actions)
        except ValueError:  # as for a ragged list
            chosen = np.empty(0)
        if chosen.shape != (self.size,) or chosen.dtype.kind not in "iu":
            raise WrongValue("actions", actions, f"{self.size} whole numbers, one for each row")
        chosen = chosen.astype(np.intp)
        if chosen.min() < 0 or chosen.max() >= len(self._encoding.actions):
            raise WrongValue("actions", actions, f"from 0 to {len(self._encoding.actions) - 1}")
        if self._turns:
            self._refuse_unless(self.legal[self._rows, chosen], chosen)
            self._before_play(chosen)
        else:
            bit = bits.BIT.take(chosen)
            self._refuse_unless(bit & self._cards, chosen)
            self._play(chosen, bit)
        self._find_legal()

    def _refuse_unless(self, allowed: Array, chosen: Array) -> None:
        if not allowed.all():
            row, moves = int(np.argmin(allowed != 0)), self._encoding.actions
            legal = " ".join(str(moves[number]) for number in np.flatnonzero(self.legal[row]))
            raise IllegalMove(
                f"In row {row}, action {chosen[row]} is the move {moves[chosen[row]]!r}, and seat "
                f"{self.seat[row]} may make only these: {legal}."
            )

    def _before_play(self, chosen: Array) -> None:
        kind, seat = self._turns.pop(0)
        if kind is BID:
            self._bids[seat] = chosen - DECK
        else:
            self._blind[seat] = chosen == self._encoding.numbers["blind_nil"]
            self._bids[seat] = np.where(self._blind[seat], 0, _NO_BID)
        self.seat = np.full(self.size, self._turns[0][1]) if self._turns else self._leader.copy()

    def _play(self, cards: Array, bit: Array) -> None:
        at, suits = self._at, bits.SUIT.take(cards)
        held, played = (each.reshape(len(each), -1) for each in (self._held, self._played))
        if len(held) == 1:
            held[0][at] = self._hand ^ bit
            played[0][at] |= bit
        else:
            second = held[1][at] & bit
            held[1][at] ^= second
            held[0][at] ^= bit ^ second
            played[1][at] |= played[0][at] & bit
            played[0][at] |= bit

        is_spade = suits == SPADES
        if self._table:
            shown = (suits != self._led) * self._led_flag
        else:  # an early spade shows that it has nothing else
            shown = (is_spade & ~self._broken) * np.uint8(2**SPADES - 1)
        self._voids.reshape(-1)[at] |= shown
        self._broken |= is_spade
        self._put_on_table(cards, self.seat)
        if len(self._table) < self.rules.players:
            self.seat = self.seat + 1
            self.seat *= self.seat != self.rules.players
        else:
            self._taken.reshape(-1)[self._winner * self.size + self._rows] += 1
            self._leader, self.seat, self._table = self._winner, self._winner.copy(), []
            self._tricks_left -= 1

    def _put_on_table(self, cards: Array, seats: Array) -> None:
        if self._table:
            wins = bits.BEATS.take(self._best * DECK + cards)
            self._best = self._best + (cards - self._best) * wins
            self._winner = self._winner + (seats - self._winner) * wins
        else:
            self._best, self._winner, self._led = cards, seats.copy(), bits.SUIT.take(cards)
            self._led_flag = np.uint8(1) << self._led
            self._led_cards = bits.SUIT_WORDS.take(self._led)
        self._table.append(cards)

    def _find_legal(self) -> None:
        self._at = self.seat * self.size + self._rows
        self._hand = hand = self._held[0].reshape(-1).take(self._at)
        if self._table:
            cards = hand & self._led_cards
        else:
            cards = hand & ~(bits.SUIT_WORDS[SPADES] * ~self._broken)
        self._cards = cards | hand * (cards == 0)

    @property
    def points(self) -> Array:
        """By row and team. All 0 until the hands are over."""
        if self._tricks_left:
            return np.zeros((self.size, self.rules.layout.teams), np.intp)
        teams = enumerate(self.rules.layout.partners)
        return np.stack([self._score(team, list(seats)) for team, seats in teams], 1)

    def _score(self, team: int, seats: list[int]) -> Array:
        rules, bids, taken, blind = (
            self.rules,
            self._bids[seats],
            self._taken[seats],
            self._blind[seats],
        )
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
        stake = np.where(self.rules.ten_for_200 & (contract >= 10), 200, 10 * contract)
        points += np.where(over >= 0, stake, -stake) + bags
        if rules.bag_limit:
            points -= (bags + self._first.bags_before[team]) // rules.bag_limit * rules.bag_penalty
        result: Array = points
        return result

    def observe(self) -> NDArray[np.float32]:
        """What `encode` gives for each row's request. All 0 once the hands are over."""
        encoding, players, size = self._encoding, self.rules.players, self.size
        if not self._tricks_left:
            return np.zeros((size, encoding.size), np.float32)
        kind = self._turns[0][0] if self._turns else PLAY
        turns = np.arange(players)[:, None]
        seats = (self.seat + turns) % players
        at = seats * size + self._rows

        words = np.zeros((len(self._held), 2 * players + 1, size), np.uint64)
        if kind is not BLIND:
            words[:, 0] = self._held.reshape(len(words), -1)[:, self._at]
        if self._table:
            words[0, 1] = self._cards & bits.BEATING.take(self._best)
            words[0, players + 1 - len(self._table) : players + 1] = bits.BIT.take(self._table)
        words[:, players + 1 :] = self._played.reshape(len(words), -1)[:, at]

        rest = np.zeros((encoding.size - encoding.at["voids"], size), np.float32)

        def field(name: str) -> Array:
            part, start = encoding.fields[name], encoding.at["voids"]
            return rest[part.start - start : part.stop - start]

        bids, each = self._bids.take(at), self.rules.layout.cards_each
        suits = np.arange(len(SUITS), dtype=np.uint8)[:, None]
        field("voids")[:] = (self._voids.take(at)[:, None] >> suits & 1).reshape(-1, size)
        field("kind")[encoding.kinds[kind.tag]] = 1
        field("has_bid")[:] = bids != _NO_BID
        field("bid")[:] = np.maximum(bids, 0) * (1 / each)
        field("nil")[:] = bids == 0
        field("blind")[:] = self._blind.take(at)
        field("taken")[:] = self._taken.take(at) * (1 / each)
        field("leader")[:] = seats == self._leader
        if self._table:
            field("winning")[:] = seats == self._winner
        field("spades_broken")[:] = self._broken
        first = self._first
        before = first.scores_before, first.bags_before, first.hand_number
        standings = np.array([encoding.standing(first.team_of(n), *before) for n in range(players)])
        rest[-standings.shape[1] :] = standings.take(self.seat, 0).T

        out = np.empty((size, encoding.size), np.float32)
        planes = [bits.unpacked(plane.T) for plane in words]
        out[:, : encoding.at["voids"]].reshape(planes[0].shape)[:] = sum(planes[1:], planes[0])
        out[:, encoding.at["voids"] :] = rest.T
        return out
