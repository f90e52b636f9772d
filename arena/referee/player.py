"""Whoever holds a seat: a process, or a person."""

import re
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

    def renumber(self, number: int) -> None:
        """Give the exchange the id that a replay does. A process's own count depends on how
        the run was split up, which a stored game must not. A fault about the id is left be."""
        sent = re.compile(rf"""(["']id["']\s*:\s*){self.request.id}\b""")
        if "`id` that was never sent" not in self.problem:
            self.problem = sent.sub(rf"\g<1>{number}", self.problem)
            self.reply = self.reply and sent.sub(rf"\g<1>{number}", self.reply)
            self.request.id = number


class Player(Protocol):
    name: str
    thinking_s: float
    """In the game so far."""

    def tell(self, notice: Notice) -> None: ...

    async def ask(self, request: Request) -> Move:
        """One of the request's legal moves, or `BotFault`."""

    def report(self) -> tuple[Timing, Trail]:
        """What the game that has just ended left behind."""
