"""The queue for practice. Contestants take turns.

Practice has half of the site's groups of cores, from the end that the tables use last, and borrows
the rest while the contest has no game to play. A table keeps off a group while practice is on it.

Each group has a few lanes, so that a slow bot or a long build holds nobody up. If slow turns have
taken every lane, the latest goes back to the queue.
"""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

import msgspec

from arena.contest.contest import Contest
from arena.contest.running.jobs import JobProcess
from arena.contest.workbench.messages import PracticeJob, Progress, Reviewing
from arena.executors.job_pipes import Share

TURNED_OFF = "The organiser has turned practice games off."
LANES_PER_GROUP = 3
# A turn that has run for LONG_S comes after all that have not. At MOST_S it is ended.
LONG_S, MOST_S = 20, 600
# Practice gets half the usual share, so with every lane busy a check has two fifths of its core.
_NICENESS = 3
_LOOK_S = 0.5
# An idle process is closed after this long, to free its memory and its claims on the cache.
_IDLE_S = 600
_TROUBLE = "The site is in trouble. Try again, or tell the organiser."


@dataclass(eq=False)
class Turn:
    """A contestant's practice job, waiting or running.

    `end` is called once, with why the turn was cut short, or else with an empty string.
    """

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
    """A process that takes one turn at a time.

    `stopping` ends the turn early, with `why_stop` as the reason. If that is None, the turn goes
    back to the queue.
    """

    def __init__(self, group: int, process: JobProcess, is_borrowed: bool) -> None:
        self.group, self.process, self.is_borrowed = group, process, is_borrowed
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
        self.may_borrow = False
        own = len(cores) // 2
        groups = range(len(cores) - 1, -1, -1)
        self._lanes = [
            _Lane(group, JobProcess(warn, Share(cores[group], _NICENESS)), is_borrowed)
            for is_borrowed, part in ((False, groups[:own]), (True, groups[own:]))
            for _ in range(LANES_PER_GROUP)
            for group in part
        ]
        self._waiting: list[Turn] = []
        self._served_at: dict[str, float] = {}
        self._changed = asyncio.Event()

    @property
    def free_groups(self) -> int:
        """The number of groups of cores, counting from the first, that no practice is using."""
        return min((lane.group for lane in self._lanes if lane.turn), default=self._groups)

    @property
    def _usable(self) -> list[_Lane]:
        return [lane for lane in self._lanes if self.may_borrow or not lane.is_borrowed]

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
        """Count a contestant's unfinished turns, other than reviews."""
        return sum(t.name == name and not t.is_review for t in (*self._waiting, *self._running))

    def place_of(self, turn: Turn | None) -> int | None:
        return self._in_order().index(turn) + 1 if turn and turn in self._waiting else None

    def _in_order(self) -> list[Turn]:
        seen = Counter(turn.name for turn in self._running if not turn.is_review)

        def order(turn: Turn) -> tuple[bool, bool, int, float]:
            if turn.is_review:
                return True, False, 0, 0
            seen[turn.name] += 1
            return False, turn.is_long, seen[turn.name], self._served_at.get(turn.name, 0)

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
        for lane in self._lanes:
            if lane.is_borrowed and not self.may_borrow and lane.turn and lane.turn.is_long:
                lane.stopping.set()
        is_jammed = all(lane.turn and lane.turn.is_long for lane in self._usable)
        short = (turn for turn in self._waiting if not (turn.is_long or turn.is_review))
        if is_jammed and any(self._lane_for(turn, self._usable) for turn in short):
            min(self._usable, key=lambda lane: lane.turn.ran_s if lane.turn else 0).stopping.set()

    def _lane_for(self, turn: Turn, free: list[_Lane]) -> _Lane | None:
        """Choose a lane for a turn, or return None if it must wait.

        A contestant may use one lane for each kind of task.
        """
        running = self._running
        if turn.is_review:
            return self._lane_for_review([lane for lane in free if not lane.is_borrowed])
        kind = type(turn.job.task)
        has_one = any(other.name == turn.name and type(other.job.task) is kind for other in running)
        # The lane that is warming up will be ready sooner than a cold one.
        is_warming = any(other.job.task is None for other in running)
        return None if has_one or is_warming or not free else free[0]

    def _lane_for_review(self, free: list[_Lane]) -> _Lane | None:
        """Choose the last lane of a quiet group, which leaves the warm lane free, or else None."""
        busy = {
            lane.group
            for lane in self._lanes
            if lane.turn and (lane.turn.is_review or not lane.turn.is_long)
        }
        quiet = [lane for lane in free if lane.group not in busy]
        return quiet[-1] if quiet and len(free) > 1 else None

    def _fill_lanes(self, tasks: asyncio.TaskGroup) -> None:
        for turn in self._in_order():
            if lane := self._lane_for(turn, [usable for usable in self._usable if usable.is_free]):
                self._waiting.remove(turn)
                if not turn.is_review:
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
