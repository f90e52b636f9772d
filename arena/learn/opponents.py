"""The bots in an environment. They are made ready and seated as in a tournament."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from arena.bots.field import ready_field, refuse_broken
from arena.errors import InputError
from arena.library.settings import PlainErrors, tournament_of, warn
from arena.records.messages import HandMessages, game_end, game_start, plain
from arena.referee.faults import BotFault
from arena.referee.function import FunctionPlayer
from arena.referee.monitor import Monitor
from arena.referee.seat import Seat
from arena.referee.table import Player, settled
from arena.referee.tasks import run_briefly
from arena.spades.decisions import Move
from arena.spades.game import Game
from arena.spades.rules import Rules
from arena.views.faults import AUTHOR, fault_message
from protocol.messages import Notice


class Opponents:
    """The bots at a learning table.

    A bot's fault raises InputError. If it were a forfeit, a learner would learn to wait for one.
    """

    _game: Game

    def __init__(self, rules: Rules, bots: Mapping[int, Any], limits: Mapping[str, Any]) -> None:
        self._players: dict[int, Player] = {}
        with PlainErrors():
            for seat, bot in bots.items():
                settings = tournament_of("arena.learn.env", [bot], rules, limits)
                field = ready_field(settings.entries[:1], settings.limits, [], warn)
                refuse_broken(settings.entries, field)
                for name, function in field.functions.items():
                    self._players[seat] = FunctionPlayer(name, function, rules, settings.clock)
                for name, launch in field.launches.items():
                    self._players[seat] = Seat(name, launch, settings.clock, Monitor())
        self._seats = [player for player in self._players.values() if isinstance(player, Seat)]
        self._is_in_a_game = False

    def __getstate__(self) -> dict[str, Any]:
        if self._seats:
            raise InputError("An environment with programs in it can't be copied. Make another.")
        return vars(self)

    def start(self, game: Game) -> None:
        if self._is_in_a_game:  # a program is promised a game's end before the next one's start
            if not self._game.ending:
                self._game.forfeit(self._game.state.seat)
            self._end_game()
        self._game, self._messages, self._is_in_a_game = game, HandMessages(game), True
        for seat, player in self._players.items():
            player.tell(game_start(game.rules, seat))

    def tell_of_hand(self) -> None:
        self._tell(self._messages.hand_end())
        if self._game.ending:
            self._end_game()
        else:
            self._messages = HandMessages(self._game)

    def _end_game(self) -> None:
        self._tell(game_end(self._game))
        self._is_in_a_game = False

    def _tell(self, notice: Notice) -> None:
        for player in self._players.values():
            player.tell(notice)

    def play(self, apply: Callable[[Move], None]) -> None:
        """Make the bots' moves, until a learner is to move or the game ends."""
        game = self._game

        async def take_turns() -> None:
            while not game.ending and (player := self._players.get(game.state.seat)):
                request = self._messages.request()
                try:
                    apply(await settled(player.ask(request)))
                except BotFault as fault:
                    made = fault.as_fault(player.name, plain(request))
                    raise InputError(fault_message(made, AUTHOR)) from None

        with PlainErrors():
            if self._seats:
                run_briefly(take_turns)
            else:  # functions never wait, and so need no event loop
                with suppress(StopIteration):
                    take_turns().send(None)

    def close(self) -> None:
        for seat in self._seats:
            seat.kill()
