"""The game under an environment. Bots make their moves, and it stops when a learner is to move."""

import weakref
from collections.abc import Mapping
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from arena.learn.encoding import Observer, encoding_for
from arena.spades.dealing import Deals
from arena.spades.decisions import Move
from arena.spades.errors import InputError, WrongValue
from arena.spades.game import Game
from arena.spades.rules import MAX_POINTS, Rules

if TYPE_CHECKING:
    from arena.learn.opponents import Opponents

# This scale makes a hand's reward about as large as a win's.
_POINTS_PER_REWARD = 100


class LearningTable:
    """A game between learners and bots. `rewards` are by team, since a learner's last move."""

    def __init__(
        self, rules: Rules, bots: Mapping[int, Any], reward: str, limits: Mapping[str, Any]
    ) -> None:
        self.rules = rules
        self.encoding = encoding_for(rules)
        self.learners = [seat for seat in range(rules.players) if seat not in bots]
        self.rewards: list[float] | None = None
        self._by_points = reward == "points"
        self._game: Game | None = None
        self._opponents: Opponents | None = None
        if bots:
            from arena.learn import opponents  # only now, since it loads the referee

            self._opponents = opponents.Opponents(rules, bots, limits)
            weakref.finalize(self, self._opponents.close)

    @property
    def game(self) -> Game:
        if self._game is None:
            raise InputError("Call reset() first.")
        return self._game

    def reset(self, generator: np.random.Generator) -> None:
        seed, first_dealer = generator.bytes(16).hex(), int(generator.integers(self.rules.players))
        self._game, self.rewards = Game(self.rules, Deals(seed, "learn", first_dealer)), None
        self._observer = Observer(self.encoding)
        if self._opponents:
            self._opponents.start(self._game)
            self._let_play(self._opponents)

    def _let_play(self, opponents: "Opponents") -> None:
        try:
            opponents.play(self._apply)
        except BaseException:
            self._game = None  # it is still a bot's turn, so only a reset can follow
            raise

    def move_for(self, action: Any) -> Move:
        if self.game.ending:
            raise InputError("The game is over. Call reset().")
        moves = self.encoding.actions
        is_whole = type(action) is int or isinstance(action, Integral) or _is_one_integer(action)
        if not (is_whole and 0 <= action < len(moves)):
            raise WrongValue("action", action, f"a whole number from 0 to {len(moves) - 1}")
        return moves[int(action)]

    def step(self, move: Move) -> None:
        self.rewards = None
        self._apply(move)
        if self._opponents:
            self._let_play(self._opponents)

    def forfeit(self) -> None:
        """Forfeit the game for the seat that is to move.

        If rewards are by points, this costs more than the worst play could in all the hands that
        are left.
        """
        rules, state = self.rules, self.game.state
        self.rewards = None
        self.game.forfeit(state.seat)
        if not self._by_points:
            return self._reward_places()
        stakes = max(rules.nil, rules.blind_nil or 0, rules.double_nil or 0)
        bags = rules.bag_penalty * -(-rules.layout.cards_each // (rules.bag_limit or MAX_POINTS))
        worst = 4 * stakes + bags + 31 * rules.layout.cards_each  # two bids set, and one made
        if rules.ten_for_200:
            worst += 400
        cost = worst * (rules.max_hands - state.hand_number + 1) / _POINTS_PER_REWARD
        self.rewards = [
            -cost * (team == state.team_of(state.seat)) for team in range(len(state.scores))
        ]

    def _apply(self, move: Move) -> None:
        game = self.game
        state = game.state
        state.apply(move)
        if state.is_over:
            game.finish_hand()
            self._observer = Observer(self.encoding)
            if self._opponents:
                self._opponents.tell_of_hand()
            if self._by_points:
                self._reward([[(own - other) / _POINTS_PER_REWARD for other in state.points]
                              for own in state.points])  # fmt: skip
            elif game.ending:
                self._reward_places()

    def _reward_places(self) -> None:
        assert self.game.ending
        places = self.game.ending.places
        self._reward([[(own < other) - (own > other) for other in places] for own in places])

    def _reward(self, leads: list[list[float]]) -> None:
        """Add to each team's reward its mean lead over the other teams."""
        before = self.rewards or [0.0] * len(leads)
        means = (sum(team_leads) / (len(leads) - 1) for team_leads in leads)
        self.rewards = [old + new for old, new in zip(before, means, strict=True)]

    def observe(self) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
        """Return the observation and the action mask of the seat that is to move."""
        state = self.game.state
        return self._observer.observation(state.view()), self.encoding.mask(state.moves)

    def last_observation(self, seat: int) -> NDArray[np.float32]:
        """Return what the seat sees once the game is over, with the final scores."""
        last = self.game.state.copy()
        last.seat = seat
        view = last.view() | {"scores": last.scores, "bags": last.bags, "legal": []}
        return Observer(self.encoding).observation(view)

    def render(self, mode: str | None) -> str | None:
        if mode == "human":
            print(self.game.state)
        return repr(self.game.state) if mode == "ansi" else None

    def close(self) -> None:
        if self._opponents:
            self._opponents.close()


def _is_one_integer(value: object) -> bool:
    """Return whether this is an integer array of no dimensions, as a trainer's `predict` gives."""
    return isinstance(value, np.ndarray) and value.shape == () and value.dtype.kind in "iu"
