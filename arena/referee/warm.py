"""Bots that a table keeps from one pairing to the next, since starting one costs many games.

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
        for each in self.waiting:
            is_same = each.seat.name == name and (each.launch, each.clock) == (launch, clock)
            if is_same and each.deals_met.isdisjoint(deals):
                self.waiting.remove(each)
                each.seat.wake()
                return each
        return None

    def keep(self, seated: Iterable[Warm], awaited: Sequence[str], each_bot: int) -> list[Seat]:
        """Keep those that are needed soonest, as far as there is room. Returns the rest."""
        leaving, turns = [], {name: turn for turn, name in enumerate(awaited)}
        for each in seated:
            if each.seat.name in turns and (memory_mb := each.seat.rest()) is not None:
                each.memory_mb = memory_mb
                self.waiting.insert(0, each)
            else:
                leaving.append(each.seat)
        candidates = sorted(self.waiting, key=lambda each: turns.get(each.seat.name, 0))
        self.waiting, used_mb = [], 0.0
        kept: Counter[str] = Counter()
        for each in candidates:
            has_room = len(self.waiting) < self._most and used_mb + each.memory_mb <= self._most_mb
            if has_room and (name := each.seat.name) in turns and kept[name] < each_bot:
                self.waiting.append(each)
                kept[name], used_mb = kept[name] + 1, used_mb + each.memory_mb
            else:
                leaving.append(each.seat)
        return leaving
