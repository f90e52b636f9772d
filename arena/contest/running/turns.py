"""The queue for practice. Contestants take turns, and all give way to uploads' checks.

It has up to half of the site's groups of cores, from the end that the tables use last, and a table
leaves a group while practice is on it. Each group has a few lanes, so that a slow bot or a long
build holds nobody up. If slow ones have taken every lane, the latest goes back to the queue.
"""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

import msgspec

from arena.contest.contest import Contest
from arena.contest.running.jobs import JobProcess, Share
from arena.contest.workbench.messages import PracticeJob, Progress, Reviewing

TURNED_OFF = "The organiser has turned practice games off."
LANES_PER_GROUP = 3
# A turn that has run for LONG_S comes after all that have not. At MOST_S it is ended.
LONG_S, MOST_S = 20, 600
# Half the usual share. So with every lane busy, a check still has two fifths of its core.
_NICENESS = 3
_LOOK_S = 0.5
# A process that stays keeps its memory, and its claims on the cache.
_IDLE_S = 600
_TROUBLE = "The site is in trouble. Try again, or tell the organiser."


@dataclass(eq=False)
class Turn:
    """`end` is called once, with why it was cut short, or else with nothing."""

    name: str
    job: PracticeJob
    hear: Callable[[Progress], None]
    end: Callable[[str], None]
    ran_s: float = 0

    @property
    def is_review(self) -> bool:
        return isinstance(self.job.task, Reviewing)

    @property
    def is_long(self) -> bool:
        return self.ran_s > LONG_S


class _Lane:
    """`why_stop` ends its turn early. With None, a turn that is stopped goes back to the queue."""

    def __init__(self, group: int, process: JobProcess) -> None:
        self.group, self.process = group, process
        self.turn: Turn | None = None
        self.is_closing = False
        self.stopping = asyncio.Event()
        self.why_stop: str | None = None
        self.used_at = monotonic()

    @property
    def is_free(self) -> bool:
        return not (self.turn or self.is_closing)


class Turns:
    def __init__(
        self, contest: Contest, cores: list[list[int]], warn: Callable[[str], None]
    ) -> None:
        self._contest, self._warn, self._groups = contest, warn, len(cores)
        groups = range(len(cores) - 1, (len(cores) - 1) // 2, -1)
        self._lanes = [
            _Lane(group, JobProcess(warn, Share(cores[group], _NICENESS)))
            for _ in range(LANES_PER_GROUP)
            for group in groups
        ]
        self._waiting: list[Turn] = []
        self._served_at: dict[str, float] = {}
        self._changed = asyncio.Event()

    @property
    def free_groups(self) -> int:
        """How many of the first groups of cores no practice is using."""
        return min((lane.group for lane in self._lanes if lane.turn), default=self._groups)

    @property
    def _running(self) -> list[Turn]:
        return [lane.turn for lane in self._lanes if lane.turn]

    def add(self, turn: Turn) -> None:
        self._waiting.append(turn)
        self._changed.set()

    def warm_up(self, job: PracticeJob) -> None:
        first = self._lanes[0]
        first.used_at = monotonic()
        if first.is_free and not (first.process.has_started or self._waiting):
            self.add(Turn("", job, lambda _: None, lambda _: None))

    def stop(self, turn: Turn, why: str, if_waiting: bool = False) -> None:
        if turn in self._waiting:
            self._waiting.remove(turn)
            turn.end(why)
        for lane in self._lanes:
            if lane.turn is turn and not if_waiting:
                lane.why_stop = why
                lane.stopping.set()

    def count(self, name: str) -> int:
        """Count a contestant's unfinished turns, but for reviews."""
        return sum(t.name == name and not t.is_review for t in (*self._waiting, *self._running))

    def place_of(self, turn: Turn | None) -> int | None:
        return self._in_order().index(turn) + 1 if turn and turn in self._waiting else None

    def _in_order(self) -> list[Turn]:
        seen = Counter(turn.name for turn in self._running if not turn.is_review)

        def order(turn: Turn) -> tuple[bool, bool, int, float]:
            seen[turn.name] += not turn.is_review
            return turn.is_review, turn.is_long, seen[turn.name], self._served_at.get(turn.name, 0)

        return sorted(self._waiting, key=order)

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                while True:
                    self._changed.clear()
                    self._cut_short()
                    self._fill_lanes(tasks)
                    looked_at, running = monotonic(), self._running
                    with suppress(TimeoutError):
                        async with asyncio.timeout(_LOOK_S):
                            await self._changed.wait()
                    for turn in running:
                        turn.ran_s += monotonic() - looked_at
        finally:
            await asyncio.gather(*(lane.process.close() for lane in self._lanes))

    def _cut_short(self) -> None:
        for turn in (*self._waiting, *self._running):
            if not self._contest.contents.facts.allows_practice:
                self.stop(turn, TURNED_OFF)
            elif turn.ran_s > MOST_S:
                self.stop(turn, f"It was stopped after {MOST_S // 60} minutes, which is the limit.")
        is_jammed = all(lane.turn and lane.turn.is_long for lane in self._lanes)
        if is_jammed and any(not t.is_long and self._may_begin(t) for t in self._waiting):
            min(self._lanes, key=lambda lane: lane.turn.ran_s if lane.turn else 0).stopping.set()

    def _may_begin(self, turn: Turn) -> bool:
        """A contestant has one lane for each kind of task. Reviews have one, in quiet moments."""
        running = self._running
        if turn.is_review:
            has_room = sum(lane.is_free for lane in self._lanes) > 1
            return has_room and all(each.is_long and not each.is_review for each in running)
        kind = type(turn.job.task)
        return not any(each.name == turn.name and type(each.job.task) is kind for each in running)

    def _fill_lanes(self, tasks: asyncio.TaskGroup) -> None:
        for turn in self._in_order():
            if (free := [each for each in self._lanes if each.is_free]) and self._may_begin(turn):
                # A review keeps out of the first lane, which is the likeliest to be warm.
                lane = min(free[::-1], key=lambda each: -each.group) if turn.is_review else free[0]
                if not turn.is_review and self._lanes[0].turn and not self._lanes[0].turn.name:
                    break  # a lane that is warming up will be ready sooner than a cold one
                self._waiting.remove(turn)
                self._served_at[turn.name] = monotonic()
                lane.turn, lane.why_stop = turn, None
                lane.stopping.clear()
                tasks.create_task(self._take(lane, turn))
        for lane in self._lanes:
            if lane.is_free and lane.process.has_started and monotonic() > lane.used_at + _IDLE_S:
                lane.is_closing = True
                tasks.create_task(self._close(lane))

    async def _take(self, lane: _Lane, turn: Turn) -> None:
        def hear(value: object) -> None:
            turn.hear(msgspec.convert(value, Progress))

        working = asyncio.create_task(lane.process.run(turn.job, on_value=hear))
        stopping = asyncio.create_task(lane.stopping.wait())
        try:
            await asyncio.wait([working, stopping], return_when=asyncio.FIRST_COMPLETED)
        finally:
            working.cancel()
            stopping.cancel()
            await asyncio.wait([working, stopping])
        if working.cancelled():
            await lane.process.close()
            why = lane.why_stop
        elif trouble := working.result().trouble:
            self._warn(f"A practice game failed: {trouble}")  # that is for the organiser alone
            why = _TROUBLE
        else:
            why = ""
        lane.turn, lane.used_at = None, monotonic()
        if why is None:
            self._waiting.append(turn)
        else:
            turn.end(why)
        self._changed.set()

    async def _close(self, lane: _Lane) -> None:
        await lane.process.close()
        lane.is_closing = False
        self._changed.set()
