"""Bots that a table keeps from one pairing to the next, since a start takes as long as many games.

They are stopped while they wait, and none is given a deal that its process has met.
"""

import os
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence, Set
from dataclasses import dataclass, field

from arena.bots.sandbox.launch import Launch
from arena.records.terms import Clock
from arena.referee.monitor import Monitor
from arena.referee.seat import Seat
from arena.system import system

_MOST_PROCESSES = 56
_FILES_EACH, _FILES_TO_SPARE = 5, 120
_MOST_MB = 1000


@dataclass(eq=False)
class Warm:
    seat: Seat
    launch: Launch
    clock: Clock
    deals_met: set[Hashable] = field(default_factory=set)
    memory_mb: float = 0


class WarmBots:
    def __init__(self) -> None:
        self.monitor = Monitor()
        self.waiting: list[Warm] = []
        files = system.most_open_files()
        room = _MOST_PROCESSES if files is None else (files - _FILES_TO_SPARE) // _FILES_EACH
        self._most = min(_MOST_PROCESSES, room)
        # All the tables together take no more than a quarter of the machine's memory.
        self._most_mb = min(_MOST_MB, system.memory_mb() / 4 / (os.cpu_count() or 1))

    def take(self, name: str, launch: Launch, clock: Clock, deals: Set[Hashable]) -> Warm | None:
        for bot in self.waiting:
            is_same = bot.seat.name == name and (bot.launch, bot.clock) == (launch, clock)
            if is_same and bot.deals_met.isdisjoint(deals):
                self.waiting.remove(bot)
                bot.seat.wake()
                return bot
        return None

    def keep(self, seated: Iterable[Warm], awaited: Sequence[str], each_bot: int) -> list[Seat]:
        """Keep the bots that are needed soonest, as far as there is room. Return the other seats.

        `awaited` names the bots that are needed, soonest first. At most `each_bot` processes of any
        one bot are kept.
        """
        leaving, turns = [], {name: turn for turn, name in enumerate(awaited)}
        for bot in seated:
            if bot.seat.name in turns and (memory_mb := bot.seat.rest()) is not None:
                bot.memory_mb = memory_mb
                self.waiting.insert(0, bot)
            else:
                leaving.append(bot.seat)
        candidates = sorted(self.waiting, key=lambda bot: turns.get(bot.seat.name, 0))
        self.waiting, used_mb = [], 0.0
        kept: Counter[str] = Counter()
        for bot in candidates:
            has_room = len(self.waiting) < self._most and used_mb + bot.memory_mb <= self._most_mb
            if has_room and (name := bot.seat.name) in turns and kept[name] < each_bot:
                self.waiting.append(bot)
                kept[name], used_mb = kept[name] + 1, used_mb + bot.memory_mb
            else:
                leaving.append(bot.seat)
        return leaving
