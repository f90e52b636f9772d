"""Whoever holds a seat: a process, or a person."""

from typing import Protocol

from arena.records.record import FaultKind, Timing, Trail
from protocol.messages import Hello, Move, Notice, Request


class BotFault(Exception):
    """`problem` follows the bot's name in a sentence."""

    def __init__(
        self, kind: FaultKind, problem: str, request: Request | Hello, reply: str | None = None
    ) -> None:
        super().__init__(problem)
        self.kind: FaultKind = kind
        self.problem = problem
        self.request = request
        self.reply = reply


class Player(Protocol):
    name: str
    thinking_s: float
    """In the game so far."""

    def tell(self, notice: Notice) -> None: ...

    async def ask(self, request: Request) -> Move:
        """One of the request's legal moves, or `BotFault`."""

    def report(self) -> tuple[Timing, Trail]:
        """What the game that has just ended left behind."""
