"""A game between a person, in seat 0, and bots.

To take a move back, the game is played again from its start, with the moves before that one
already known. So it is refereed like any other, and its record shows no trace of the detour.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from arena.bots.sandbox.launch import Launch
from arena.records.fault import Fault
from arena.records.key import GameKey
from arena.records.messages import plain
from arena.records.record import GameRecord, Timing, Trail
from arena.records.replay import Decision
from arena.records.terms import Terms
from arena.referee.faults import BotFault
from arena.referee.seating import open_seats
from arena.referee.table import Player, play_game, settled
from arena.referee.tasks import run_interruptibly
from arena.spades.decisions import Move
from arena.spades.game import Game
from protocol.messages import Notice, Request

PERSON_SEAT = 0


class TakeBack(Exception):
    """A person's request, raised in place of a move, to go back to just before their last move."""


class Watcher(Protocol):
    def begin(self, game: Game) -> None:
        """Note that the game is starting. This is called again after each take-back."""

    def waiting(self) -> None:
        """Note that a bot is about to be asked for a move."""

    def moved(self, decision: Decision) -> None:
        """Note a decision, before its move is applied.

        After a fault the decision has no move, and it is not yet known whether the referee will
        make one.
        """


class _Answer(NamedTuple):
    seat: int
    given: Move | BotFault
    thinking_s: float


class _Script:
    """The answers that the seats have given so far, and how far the game has got through them."""

    def __init__(self, watcher: Watcher | None) -> None:
        self.answers: list[_Answer] = []
        self.reached = 0
        self.watcher = watcher

    def begin(self, game: Game) -> None:
        self.game, self.reached = game, 0
        if self.watcher:
            self.watcher.begin(game)

    def cut(self) -> None:
        own = [number for number, answer in enumerate(self.answers) if answer.seat == PERSON_SEAT]
        del self.answers[own[-1] if own else len(self.answers) :]


class _Scripted:
    """A player that is asked only what the script does not already have."""

    def __init__(self, player: Player, seat: int, script: _Script) -> None:
        self.name, self.thinking_s = player.name, 0.0
        self.tell: Callable[[Notice], None] = player.tell
        self._player, self._seat, self._script = player, seat, script
        self._kept, self._skipped = Trail(), 0

    async def ask(self, request: Request) -> Move:
        script = self._script
        answer: Move | BotFault
        if script.reached == len(script.answers):
            if script.watcher and self._seat != PERSON_SEAT:
                script.watcher.waiting()
            before = self._player.thinking_s
            try:
                answer = await settled(self._player.ask(request))
            except BotFault as fault:
                answer = fault
            script.answers.append(_Answer(self._seat, answer, self._player.thinking_s - before))
        _, answer, thinking_s = script.answers[script.reached]
        self.thinking_s += thinking_s
        if script.watcher:
            move = None if isinstance(answer, BotFault) else answer
            state, number = script.game.state, script.reached
            script.watcher.moved(Decision(state, plain(request), move, None, None, {}, number))
        script.reached += 1
        if isinstance(answer, BotFault):
            raise answer
        return answer

    def report(self) -> tuple[Timing, Trail]:
        """Return the whole game's timing and trail. The player's own cover only the decisions since
        the last take-back."""
        (timing, new), old, skipped = self._player.report(), self._kept, self._skipped
        return replace(timing, decisions=timing.decisions + skipped), Trail(
            notes=old.notes | {skipped + n: note for n, note in new.notes.items()},
            banks=old.banks | {skipped + n: bank for n, bank in new.banks.items()},
            values=old.values | {skipped + n: values for n, values in new.values.items()},
            log=old.log + new.log,
        )

    def rewind(self, bank_ms: int) -> None:
        """Forget the decisions that were cut from the script. The player starts the game again,
        with a full bank."""
        _, trail = self.report()
        self.thinking_s = 0
        self._skipped = last = sum(answer.seat == self._seat for answer in self._script.answers)
        banks = {n: bank for n, bank in trail.banks.items() if n <= last}
        self._kept = Trail(
            notes={n: note for n, note in trail.notes.items() if n <= last},
            banks=banks | {last + 1: bank_ms} if banks else {},
            values={n: values for n, values in trail.values.items() if n <= last},
            log=trail.log,
        )


def play_with_person(
    person: Player,
    bots: Sequence[tuple[str, Launch]],
    key: GameKey,
    terms: Terms,
    faults_allowed: int,
    watcher: Watcher | None = None,
) -> GameRecord | Fault:
    """Play the game and return its record, or return the fault of a bot that won't start.

    A bot's clock runs only while it is asked, so the person may think for ever.
    """

    async def play() -> GameRecord | Fault:
        async with open_seats(bots, terms.clock) as seats:
            for seat in seats:  # now, and not when the person has already bid
                try:
                    await seat.start()
                except BotFault as fault:
                    return fault.as_fault(seat.name)
            script = _Script(watcher)
            players = [_Scripted(player, n, script) for n, player in enumerate([person, *seats])]
            is_confined = all(launch.confinement for _, launch in bots)
            while True:
                try:
                    return await play_game(
                        key.set_number + 1, key, terms.rules, terms.deals_of(key), players,
                        faults_allowed, is_confined, script.begin,
                    )  # fmt: skip
                except TakeBack:
                    script.cut()
                    for player in players:
                        player.rewind(terms.clock.bank_ms)

    return run_interruptibly(play)
