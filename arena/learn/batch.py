"""A batch of many hands, in numpy. This is the public interface, and `rows.py` has the rules."""

import copy
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.learn import bits, dealing
from arena.learn.bits import Array
from arena.learn.encoding import DECK, encoding_for
from arena.learn.observing import observations
from arena.learn.rows import Rows
from arena.spades.decisions import DRAW, PASS
from arena.spades.errors import IllegalMove, WrongValue
from arena.spades.positions import whole
from arena.spades.rules import Rules, RulesLike
from arena.spades.sampling import Sampler, sampler_for
from arena.spades.state import State

# An observation takes about 2 kB a row.
MAX_SIZE = 2**20
# The bit of `Rows.options` for each offset. An offset that is negative or too large has none.
_OPTION = np.array([1 << offset for offset in range(DECK + 1)] + [0] * 2 * DECK, np.uint64)


class Batch:
    """A batch of `size` fresh hands, which are played in step."""

    def __init__(
        self, rules: RulesLike, size: int, seed: Any = None, *, dealer: int = 0,
        scores: Iterable[int] | None = None, bags: Iterable[int] | None = None,
    ) -> None:  # fmt: skip
        rows = self._start(State.deal(rules, 0, dealer, scores, bags), size, seed)
        layout = self.rules.layout
        cards = dealing.shuffled(rows.deck, layout.deck, self.size, self._generator)
        if layout.drawn:
            rows.stock = cards.T.copy()
        else:
            rows.held = rows.deck.packed(
                cards.reshape(self.size, layout.players, -1).swapaxes(0, 1)
            )
        rows.look()

    @classmethod
    def sample(cls, request: Any, rules: RulesLike, size: int, seed: Any = None) -> Self:
        """Return a batch of the request's position. Each row's hidden cards are dealt anew."""
        batch, sampler = cls.__new__(cls), sampler_for(State, request, rules)
        rows = batch._start(sampler.example, size, seed)
        _deal_hidden_cards(rows, sampler, batch._generator)
        rows.look()
        return batch

    @classmethod
    def from_state(cls, state: State, size: int, seed: Any = None) -> Self:
        """Return a batch with the same position in every row."""
        if not isinstance(state, State):
            raise WrongValue("state", state, "a State")
        batch = cls.__new__(cls)
        batch._start(state, size, seed).look()
        return batch

    def _start(self, state: State, size: int, seed: Any) -> Rows:
        self.rules: Rules = state.rules
        self.size = whole("size", size, 1, MAX_SIZE)
        try:
            self._generator = np.random.default_rng(seed)
        except (TypeError, ValueError):
            raise WrongValue("seed", seed, "a whole number from 0, or a numpy Generator") from None
        self._encoding, self._rows = encoding_for(self.rules), Rows(state, self.size)
        return self._rows

    def copy(self) -> Self:
        """Return an independent copy. It has its own generator, so its random actions differ."""
        other = copy.copy(self)
        other._rows = self._rows.copy()
        [other._generator] = self._generator.spawn(1)
        return other

    @property
    def seat(self) -> Array:
        """The seat to move, in each row."""
        return self._rows.seat

    @property
    def done(self) -> NDArray[np.bool_]:
        """Whether each row's hand is over. They all end at the same step."""
        return np.full(self.size, not self._rows.tricks_left)

    @property
    def waiting(self) -> NDArray[np.bool_]:
        """Whether each row only waits for the others. Its one legal action then does nothing."""
        return self._rows.waiting

    @property
    def legal(self) -> NDArray[np.bool_]:
        """A row of flags for each hand, one for each of `arena.learn.actions`."""
        flags = np.zeros((self.size, len(self._encoding.actions)), np.bool_)
        rows = self._rows
        open_flags = flags[:, rows.first_action :][:, :DECK]
        open_flags[:] = bits.unpacked(rows.options)[:, : open_flags.shape[1]]
        if rows.kind is PASS:
            flags[:, DECK] = rows.waiting
        return flags

    @property
    def taken(self) -> Array:
        """The tricks so far, by row and seat."""
        return self._rows.taken.T.copy()

    @property
    def points(self) -> Array:
        """The points by row and team. All are 0 until the hands are over."""
        teams = self.rules.layout.teams
        if self._rows.tricks_left:
            return np.zeros((self.size, teams), np.intp)
        return np.stack([self._rows.points_of(team) for team in range(teams)], 1)

    def hands(self, row: int) -> list[list[str]]:
        """Return the cards that each seat holds now, in one row."""
        words = self._rows.held[..., whole("row", row, 0, self.size - 1)]
        cards, counts = self._rows.deck.cards, bits.unpacked(words).sum(0, int)
        return [[cards[place] for place in np.repeat(range(DECK), held)] for held in counts]

    def observe(self) -> NDArray[np.float32]:
        """Return what `encode` gives for each row's request. All is 0 once the hands are over."""
        if not self._rows.tricks_left:
            return np.zeros((self.size, self._encoding.size), np.float32)
        return observations(self._rows, self._encoding)

    def random_actions(self) -> Array:
        """Return a uniformly random legal action for each row. This is quicker than by `legal`."""
        dice = self._generator.random(self.size, np.float32)
        actions = bits.any_bit(self._rows.options, dice)
        first = self._rows.first_action
        return actions + first if first else actions

    def step(self, actions: ArrayLike) -> None:
        """Make an action in each row, or raise `IllegalMove` and change nothing."""
        rows, moves = self._rows, self._encoding.actions
        if not rows.tricks_left:
            raise IllegalMove("The hands are over.")
        try:
            chosen = np.asarray(actions)
        except ValueError:  # as for a ragged list
            chosen = np.empty(0)
        if chosen.shape != (self.size,) or chosen.dtype.kind not in "iu":
            raise WrongValue("actions", actions, f"{self.size} whole numbers, one for each row")
        chosen = chosen.astype(np.intp)
        if chosen.min() < 0 or chosen.max() >= len(moves):
            raise WrongValue("actions", actions, f"from 0 to {len(moves) - 1}")
        is_legal = _OPTION.take(chosen - rows.first_action) & rows.options
        if not is_legal.all():
            row = int(np.argmin(is_legal != 0))
            legal = " ".join(str(moves[number]) for number in np.flatnonzero(self.legal[row]))
            raise IllegalMove(
                f"In row {row}, action {chosen[row]} is the move {moves[chosen[row]]!r}, and seat "
                f"{self.seat[row]} may make only these: {legal}."
            )
        rows.apply(chosen)


def _deal_hidden_cards(rows: Rows, sampler: Sampler[State], generator: np.random.Generator) -> None:
    """Deal anew all that the example's seat can't see, as `Sampler.sample` does for one row."""
    state, deck, layout = sampler.example, rows.deck, rows.rules.layout
    dealt = dealing.sampled(deck, sampler.split, rows.size, generator)
    partner = layout.partner_of(state.seat)

    def with_known(seat: int, codes: list[int]) -> Array:
        known = np.tile(deck.place_of_code.take(codes), (rows.size, 1))
        return np.hstack([dealt[seat], known]) if seat in dealt else known

    if layout.drawn:
        spare, opponent = dealt.pop(rows.rules.players), 1 - state.seat
        discarded, known = len(state.discards[opponent]), int(state.kind is DRAW)
        rows.discards[:, opponent] = deck.packed(spare[:, :discarded])
        rows.stock[known:] = spare[:, discarded:].T
    for seat in dealt:
        known_cards = sampler.with_partner if seat == partner else []
        rows.held[:, seat] = deck.packed(with_known(seat, known_cards))
    # Another team is taken to have passed some of its first passer's cards, and the same back.
    for seat, size in state.passers[::2]:
        if seat not in (state.seat, partner) and state.passed[seat]:
            cards = deck.packed(with_known(seat, sampler.played[seat])[:, :size])
            rows.passed[:, seat] = rows.passed[:, layout.partner_of(seat)] = cards
