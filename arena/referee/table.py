"""A game between players. It knows no phase of Spades and no table size."""

from collections.abc import Awaitable, Callable, Sequence
from time import monotonic
from typing import Protocol

import trio

from arena.records.fault import Fault
from arena.records.key import GameKey, Pairing
from arena.records.messages import HandMessages, game_end, game_start, plain
from arena.records.record import GameRecord, Timing, Trail
from arena.records.tally import Tally, add_hand
from arena.referee.faults import BotFault
from arena.spades.dealing import Deals
from arena.spades.decisions import MOVE_CODES, Move
from arena.spades.game import Game
from arena.spades.rules import Rules
from protocol.messages import Notice, Request

# Quick bots never make us wait, so other tasks get a turn between hands, at most this often.
_PAUSE_EVERY_S = 0.01
_MOVE_TYPES = (str, int)
# The key of a game that belongs to no tournament.
UNSCHEDULED = GameKey(Pairing(()), 0, 0)


class Player(Protocol):
    """The holder of a seat: a process, or a person."""

    name: str
    thinking_s: float
    """The time that the player has thought for in this game so far."""

    def tell(self, notice: Notice, /) -> None: ...

    def ask(self, request: Request, /) -> Move | Awaitable[Move]:
        """Return a legal move for the request, or something to await for one. Raises `BotFault`."""

    def report(self) -> tuple[Timing, Trail]:
        """Return the player's timing and trail for the game that has just ended."""


async def settled(answer: Move | Awaitable[Move]) -> Move:
    """Return the move from `Player.ask`, awaiting it if need be."""
    return answer if isinstance(answer, _MOVE_TYPES) else await answer


async def play_game(
    game_id: int,
    key: GameKey,
    rules: Rules,
    deals: Deals,
    players: Sequence[Player],
    faults_allowed: int = 0,
    sandboxed: bool = False,
    on_start: Callable[[Game], None] | None = None,
) -> GameRecord:
    game = Game(rules, deals, lambda: sum(player.thinking_s for player in players))
    if on_start:
        on_start(game)
    moves = bytearray()
    faults: list[Fault] = []
    tallies = [Tally() for _ in players]
    for seat, player in enumerate(players):
        player.tell(game_start(rules, seat))

    pause_at = 0.0
    while not game.ending:
        state, messages = game.state, HandMessages(game)
        while not state.is_over:
            request = messages.request()
            try:
                move = players[state.seat].ask(request)
                if not isinstance(move, _MOVE_TYPES):
                    move = await move
            except BotFault as fault:
                due = plain(request)
                faults.append(fault.as_fault(players[state.seat].name, due, len(moves)))
                its_faults = sum(earlier.seat == state.seat for earlier in faults)
                if its_faults > faults_allowed or fault.kind == "resigned":
                    game.forfeit(state.seat)
                    break
                move = state.kind.default(due)
            moves.append(MOVE_CODES[move])
            state.apply(move)
        else:
            game.finish_hand()
            add_hand(tallies, state)
            _tell_all(players, messages.hand_end())
        if monotonic() >= pause_at:
            await trio.lowlevel.checkpoint()
            pause_at = monotonic() + _PAUSE_EVERY_S
    _tell_all(players, game_end(game))

    reports = [player.report() for player in players]
    return GameRecord(
        id=game_id,
        key=key,
        moves=bytes(moves),
        hands=game.finished_hands,
        scores=game.ending.scores,
        places=game.ending.places,
        end=game.ending.end,
        sandboxed=sandboxed,
        tallies=tallies,
        timings=[timing for timing, _ in reports],
        trails={seat: trail for seat, (_, trail) in enumerate(reports) if trail},
        faults=faults,
    )


def _tell_all(players: Sequence[Player], notice: Notice) -> None:
    for player in players:
        player.tell(notice)
