"""Holds a table's sandboxed bots to their memory, and to their own turns.

Stopping every bot after every move would cost more than an instant bot's move. So a bot is
stopped whenever another thinks for long, and after each move once it has been seen to compute
out of turn. That never faults anyone, so the compiler and collector threads of a JVM or of Node
are safe. Only a bot that runs *while stopped*, which takes a deliberate trick, gets a `cpu` fault.
"""

import os
import signal
from dataclasses import dataclass, field
from time import monotonic
from typing import NoReturn

import trio

from arena.records.record import FaultKind
from arena.referee.pipes import Link

_ROUND_S = 0.1
# The kernel counts CPU time in ticks of 10 ms, so both bounds stay well above that.
_RESTRAIN_AFTER_S = 0.05
_FAULT_AFTER_S = 0.3


@dataclass
class Account:
    """`turns_s` is the time that the bot has been billed for; its seat keeps that up."""

    turns_s: float = 0.0
    looked_at: float = field(default_factory=monotonic)
    cpu_s: float = 0.0
    stopped_s: float = 0.0
    seen_turns_s: float = 0.0
    out_of_turn_s: float = 0.0
    stolen_s: float = 0.0


class Warden:
    def __init__(self) -> None:
        self._accounts: dict[Link, Account] = {}
        self._thinking: Link | None = None

    def watch(self, link: Link) -> Account:
        account = Account()
        if link.child.confinement:
            self._accounts[link] = account
        return account

    def release(self, link: Link) -> None:
        self._accounts.pop(link, None)

    def give_floor(self, link: Link | None) -> None:
        """This bot is taking its time, so no other may run. None when it is done."""
        self._thinking = link
        if link:
            for other in self._accounts:
                if other is not link:
                    other.stop()

    async def patrol(self) -> NoReturn:
        while True:
            await trio.sleep(_ROUND_S)
            for link in self._accounts:
                self.inspect(link)

    def inspect(self, link: Link) -> None:
        account, confinement = self._accounts.get(link), link.child.confinement
        if not (account and confinement) or link.breach or not (usage := link.child.usage()):
            return
        if usage.memory_mb > confinement.memory_mb:
            problem = f"took {usage.memory_mb:,.0f} MB of memory, over the limit of "
            _convict(link, "memory", f"{problem}{confinement.memory_mb:,} MB (`memory_mb`)")
            return

        now, stopped_s = monotonic(), link.stopped_s()
        # A child that is reaped in mid-count is missed for one round, and must not be billed again.
        cpu_s = max(usage.cpu_s, account.cpu_s)
        used = cpu_s - account.cpu_s
        free = now - account.looked_at - (stopped_s - account.stopped_s)
        allowed = free * len(os.sched_getaffinity(0))
        account.stolen_s = max(0.0, account.stolen_s + used - allowed)
        if link is not self._thinking:
            billed = account.turns_s - account.seen_turns_s
            account.seen_turns_s = account.turns_s
            account.out_of_turn_s = max(0.0, account.out_of_turn_s + used - billed)
        else:
            account.out_of_turn_s += used
        account.looked_at, account.cpu_s, account.stopped_s = now, cpu_s, stopped_s

        if account.stolen_s > _FAULT_AFTER_S:
            _convict(link, "cpu", "kept computing outside its turn, although it had been stopped")
        elif link is not self._thinking and account.out_of_turn_s > _RESTRAIN_AFTER_S:
            link.restrained = True
            link.stop()


def _convict(link: Link, kind: FaultKind, problem: str) -> None:
    """It is killed now, and its seat reports the fault when it is next asked."""
    link.breach = (kind, problem)
    link.at_ease = False
    link.child.send(signal.SIGKILL)
