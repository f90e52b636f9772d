"""The monitor, which holds a table's sandboxed bots to their memory limits and their own turns.

Stopping every bot after every move would cost more than an instant bot's move. So a bot is stopped
whenever another thinks for long, and after each move once it has been seen to compute out of turn.
That never faults anyone, so the compiler and collector threads of a JVM or of Node are safe. Only a
bot that runs *while stopped*, which takes a deliberate trick, gets a `cpu` fault.

A bot that has a memory limit and no sandbox, as on Windows, is held only to that limit.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NoReturn

import trio

from arena.records.fault import Cause, FaultKind
from arena.referee.pipes import Pipes
from arena.system import monotonic, system

_ROUND_S, _RESTING_ROUND_S = 0.1, 0.5
# The kernel counts CPU time in ticks of 10 ms, so both bounds stay well above that.
_RESTRAIN_AFTER_S = 0.05
_FAULT_AFTER_S = 0.3


@dataclass
class Account:
    """The monitor's figures for one bot. `turns_s` is the time that the bot has been billed for,
    which its seat keeps up to date."""

    turns_s: float = 0.0
    looked_at: float = field(default_factory=monotonic)
    cpu_s: float = 0.0
    stopped_s: float = 0.0
    seen_turns_s: float = 0.0
    out_of_turn_s: float = 0.0
    stolen_s: float = 0.0
    memory_mb: float = 0.0


class Monitor:
    def __init__(self) -> None:
        self.seated: dict[int, Callable[[], float]] = {}
        """A function for each seat that reads the CPU time of a bot which may be running in its
        partner's turn."""
        self._accounts: dict[Pipes, Account] = {}
        self._resting: dict[Pipes, Account] = {}
        self._capped: set[Pipes] = set()
        self._thinking: Pipes | None = None

    def watch(self, pipes: Pipes) -> Account:
        account = Account()
        if pipes.child.confinement:
            self._accounts[pipes] = account
        elif pipes.child.limit_mb:
            self._capped.add(pipes)
        return account

    def release(self, pipes: Pipes) -> None:
        self._accounts.pop(pipes, None)
        self._resting.pop(pipes, None)
        self._capped.discard(pipes)

    def let_rest(self, pipes: Pipes) -> float:
        """Stop a bot that waits for another pairing, and return its memory in MB."""
        pipes.stop()
        self._capped.discard(pipes)
        if not (account := self._accounts.pop(pipes, None)):
            return pipes.group.resident_mb()
        self._resting[pipes] = account
        # A short sitting is over before the first round of `keep_watch`.
        if not account.memory_mb or monotonic() > account.looked_at + _RESTING_ROUND_S:
            self.inspect(pipes)
        self._inspect_a_rester()
        return account.memory_mb

    def wake(self, pipes: Pipes) -> None:
        if account := self._resting.pop(pipes, None):
            self._accounts[pipes] = account
        elif pipes.child.limit_mb and not pipes.child.confinement:
            self._capped.add(pipes)

    def _inspect_a_rester(self) -> None:
        for pipes, account in self._resting.items():
            if monotonic() > account.looked_at + _RESTING_ROUND_S and not pipes.breach:
                self._resting[pipes] = self._resting.pop(pipes)  # to the back of the queue
                self.inspect(pipes)
                return

    def give_floor(self, pipes: Pipes | None) -> None:
        """Stop every other bot, since this one is taking its time. Pass None when it is done."""
        self._thinking = pipes
        if pipes:
            for other in self._accounts:
                if other is not pipes:
                    other.stop()

    async def keep_watch(self) -> NoReturn:
        while True:
            await trio.sleep(_ROUND_S)
            for pipes in (*self._accounts, *self._capped):
                self.inspect(pipes)
            self._inspect_a_rester()

    def inspect(self, pipes: Pipes) -> None:
        account = self._accounts.get(pipes) or self._resting.get(pipes)
        if pipes in self._capped and not pipes.breach:
            _is_over_memory(pipes, pipes.group.resident_mb())
        if not account or pipes.breach or not (usage := pipes.child.usage()):
            return
        account.memory_mb = usage.memory_mb
        if _is_over_memory(pipes, usage.memory_mb):
            return

        now, stopped_s = monotonic(), pipes.stopped_s()
        # A child that is reaped in mid-count is missed for one round, and must not be billed again.
        cpu_s = max(usage.cpu_s, account.cpu_s)
        used = cpu_s - account.cpu_s
        free = now - account.looked_at - (stopped_s - account.stopped_s)
        allowed = free * len(system.our_cores())
        account.stolen_s = max(0.0, account.stolen_s + used - allowed)
        if pipes is not self._thinking:
            billed = account.turns_s - account.seen_turns_s
            account.seen_turns_s = account.turns_s
            account.out_of_turn_s = max(0.0, account.out_of_turn_s + used - billed)
        else:
            account.out_of_turn_s += used
        account.looked_at, account.cpu_s, account.stopped_s = now, cpu_s, stopped_s

        if account.stolen_s > _FAULT_AFTER_S:
            _fault(pipes, "cpu", "ran_while_stopped")
        elif pipes is not self._thinking and account.out_of_turn_s > _RESTRAIN_AFTER_S:
            pipes.restrained = True
            pipes.stop()


def _is_over_memory(pipes: Pipes, used_mb: float) -> bool:
    """Return whether a bot is over its memory limit, and fault it if so."""
    if not (limit_mb := pipes.child.limit_mb) or used_mb <= limit_mb:
        return False
    _fault(pipes, "memory", "over_memory", used_mb=math.ceil(used_mb), limit_mb=limit_mb)
    return True


def _fault(pipes: Pipes, kind: FaultKind, cause: Cause, **facts: int) -> None:
    """Kill the bot now. Its seat reports the fault when the bot is next asked for a move."""
    pipes.breach = (kind, cause, facts)
    pipes.at_ease = False
    pipes.group.kill()
